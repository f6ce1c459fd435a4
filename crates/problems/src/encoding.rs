//! How a case's inputs are given to a genome.

use std::sync::Arc;

use base::{Result, refuse};
use games::{Cell, Contents, Description, Feature};
use genomes::Model;
use search::Lookahead;
use serde::{Deserialize, Serialize};

use crate::formula::with_digits;
use crate::problem::Problem;

/// What a problem's player files have in place of a game.
pub const GAME: &str = "problem";
/// The feature that is always 1.
const CONSTANT: &str = "1";
/// The highest level of an input that is not a small whole number.
const TOP_LEVEL: f64 = 128.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Form {
    /// Each input is a feature.
    Numbers,
    /// Each input is a feature in its own [unit](Input::unit) and from its own centre, since all weights have one
    /// precision. Last is a feature that is always 1, so that a weighted sum has an intercept.
    Scaled,
    /// Each input is also a cell, which holds its level within the range that it had in training.
    Levels,
}

/// What a solution's file holds besides its genome.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Encoding {
    pub form: Form,
    pub inputs: Vec<Input>,
    pub output: Output,
}

/// The answer is the `centre` and so many of the `unit` as the model says.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Output {
    pub centre: f64,
    pub unit: f64,
}

impl Output {
    /// A program's own number is its answer.
    pub const PLAIN: Self = Self { centre: 0.0, unit: 1.0 };
}

/// The power of ten that is nearest to a size, or for no size 1.
fn power_of_ten(size: f64) -> f64 {
    if size < 1e-30 { 1.0 } else { with_digits(libm::exp10(libm::log10(size).round()), 1) }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Input {
    pub name: String,
    /// Its least and greatest value in the training cases.
    pub range: [f64; 2],
    /// Whether all those are whole numbers.
    pub is_whole: bool,
}

/// Cases as a genome reads them.
pub struct Encoded {
    features: Vec<Vec<f64>>,
    cells: Vec<Cell>,
    output: Output,
}

impl Input {
    /// A round number near the width of its range. Round numbers keep a weight that is round exact.
    pub fn unit(&self) -> f64 {
        power_of_ten(self.range[1] - self.range[0])
    }

    /// The multiple of that which is nearest to the middle of its range.
    pub fn centre(&self) -> f64 {
        let units = self.range[0].midpoint(self.range[1]) / self.unit();
        units.round_ties_even() * self.unit() + 0.0
    }

    pub fn top_level(&self) -> f64 {
        let span = self.range[1] - self.range[0];
        if self.is_whole { span.clamp(1.0, TOP_LEVEL) } else { TOP_LEVEL }
    }

    /// How many levels one unit is.
    pub fn levels_in_a_unit(&self) -> f64 {
        self.top_level() / (self.range[1] - self.range[0]).max(1e-100)
    }

    /// A warning if a critter with this scale could not tell its values apart.
    pub fn misfit_in_a_critter(&self, scale: f64) -> Option<String> {
        let [least, greatest] = self.range.map(|end| (end * scale).round());
        let flaw = if greatest.max(-least) > f64::from(i32::MAX) {
            "is beyond its 32 bits"
        } else if least == greatest && self.range[0] < self.range[1] {
            "always rounds to the same whole number"
        } else {
            return None;
        };
        Some(format!(
            "a critter sees `{}` times {scale}, which {flaw}; give it in another unit, or change `genome.rules.scale`",
            self.name
        ))
    }

    fn level(&self, value: f64) -> Cell {
        (((value - self.range[0]) * self.levels_in_a_unit()).clamp(0.0, self.top_level()) + 0.5) as Cell
    }
}

impl Encoding {
    /// The encoding that suits a kind of genome.
    pub fn fit(problem: &Problem, kind: &str) -> Self {
        let (file, training) = (&problem.file, &problem.split.training);
        let form = match kind {
            "weights" => Form::Scaled,
            "trees" | "registers" => Form::Numbers,
            // A critter reads the numbers themselves, but its view has a place for each cell.
            _ => Form::Levels,
        };
        let input = |(index, name): (usize, &String)| {
            let values = || training.iter().map(|&case| file.cases[case][index]);
            Input {
                name: name.clone(),
                range: [values().fold(f64::INFINITY, f64::min), values().fold(f64::NEG_INFINITY, f64::max)],
                is_whole: values().all(|value| value.fract() == 0.0),
            }
        };
        // Real genes begin near 0, and so with answers near the best constant.
        let constant = problem.baseline.answer;
        let output = match kind {
            "weights" | "network" => {
                Output { centre: with_digits(constant, 4), unit: power_of_ten(constant.abs()) }
            }
            _ => Output::PLAIN,
        };
        Self { form, inputs: file.inputs.iter().enumerate().map(input).collect(), output }
    }

    /// Refuses what a file says, if it cannot be used.
    pub fn check(&self) -> Result<()> {
        let is_sound = |input: &Input| {
            input.range[0] <= input.range[1] && input.range.iter().all(|end| end.abs() <= 1e12)
        };
        if !(1..=1000).contains(&self.inputs.len()) || !self.inputs.iter().all(is_sound) {
            refuse!(
                "there must be from 1 to 1,000 inputs, each with a range from its least value to its greatest"
            );
        }
        Ok(())
    }

    pub fn names(&self) -> Vec<String> {
        self.inputs.iter().map(|input| input.name.clone()).collect()
    }

    /// What genomes are told of their inputs.
    pub fn description(&self) -> Description {
        let constant = (self.form == Form::Scaled).then(|| CONSTANT.to_owned());
        let (cells, tops) = match self.form {
            Form::Levels => {
                (self.names(), self.inputs.iter().map(|input| input.top_level() as Cell).collect())
            }
            _ => Default::default(),
        };
        Description {
            seats: vec!["Solver".to_owned()],
            features: self.names().into_iter().chain(constant).map(Feature::computed).collect(),
            ..Description::new(GAME, cells, Contents::counts(tops), 1)
        }
    }

    pub fn encode<'a>(&self, cases: impl Iterator<Item = &'a [f64]>) -> Encoded {
        let mut encoded = Encoded { features: Vec::new(), cells: Vec::new(), output: self.output };
        let scales: Vec<[f64; 2]> = self.inputs.iter().map(|input| [input.centre(), input.unit()]).collect();
        for values in cases {
            let scaled = values.iter().zip(&scales).map(|(value, [centre, unit])| (value - centre) / unit);
            encoded.features.push(match self.form {
                Form::Scaled => scaled.chain([1.0]).collect(),
                _ => values.to_vec(),
            });
            if self.form == Form::Levels {
                encoded
                    .cells
                    .extend(self.inputs.iter().zip(values).map(|(input, &value)| input.level(value)));
            }
        }
        encoded
    }
}

impl Encoded {
    /// A model's answer to each case. NaN is no answer.
    pub fn answers(&self, model: &Arc<dyn Model>) -> Vec<f64> {
        let rows: Vec<&[f64]> = self.features.iter().map(Vec::as_slice).collect();
        let values =
            genomes::agent(model, Lookahead::default()).predict(&rows, &self.cells, &vec![0; rows.len()]);
        values.into_iter().map(|value| self.output.centre + self.output.unit * value).collect()
    }
}
