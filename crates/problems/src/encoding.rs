//! How a case's inputs are given to a genome.

use std::sync::Arc;

use base::{Result, refuse};
use games::{Cell, Contents, Description, Feature};
use genomes::Model;
use luau::ProblemFile;
use search::Lookahead;
use serde::{Deserialize, Serialize};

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
    /// The same, and last a feature that is always 1, so that a weighted sum has an intercept.
    NumbersAndOne,
    /// Each input is also a cell, which holds its level within the range that it had in training.
    Levels,
}

/// What a solution's file holds besides its genome.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Encoding {
    pub form: Form,
    pub inputs: Vec<Input>,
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
}

impl Input {
    pub fn top_level(&self) -> f64 {
        let span = self.range[1] - self.range[0];
        if self.is_whole { span.clamp(1.0, TOP_LEVEL) } else { TOP_LEVEL }
    }

    /// How many levels one unit is.
    pub fn levels_in_a_unit(&self) -> f64 {
        self.top_level() / (self.range[1] - self.range[0]).max(1e-100)
    }

    fn level(&self, value: f64) -> Cell {
        (((value - self.range[0]) * self.levels_in_a_unit()).clamp(0.0, self.top_level()) + 0.5) as Cell
    }
}

impl Encoding {
    /// The encoding that suits a kind of genome.
    pub fn fit(file: &ProblemFile, training: &[usize], kind: &str) -> Self {
        let form = match kind {
            "weights" => Form::NumbersAndOne,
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
        Self { form, inputs: file.inputs.iter().enumerate().map(input).collect() }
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
        let constant = (self.form == Form::NumbersAndOne).then(|| CONSTANT.to_owned());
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
        let mut encoded = Encoded { features: Vec::new(), cells: Vec::new() };
        for values in cases {
            encoded.features.push(
                values.iter().copied().chain((self.form == Form::NumbersAndOne).then_some(1.0)).collect(),
            );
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
        genomes::agent(model, Lookahead::default()).predict(&rows, &self.cells, &vec![0; rows.len()])
    }
}
