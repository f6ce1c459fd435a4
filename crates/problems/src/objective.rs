//! A problem as an objective: training cases give the fitness, validation cases pick the champion, and held-out cases
//! judge it.

use std::any::Any;
use std::sync::Arc;

use arena::stats::Estimate;
use base::parallel::in_parallel;
use base::{Cancel, Options, Result, Stream, settings};
use games::Description;
use genomes::critter::Critter;
use genomes::{Model, Representation};
use serde_json::{Map, Value};
use train::{Challenge, Examination, Finalists, Fitness, Judgement, Labels, Objective, Population, Verdict};

use crate::baseline::mean;
use crate::encoding::{Encoded, Encoding};
use crate::problem::Problem;
use crate::report::{Report, error_removed};
use crate::solution::Answerer;

pub const LABELS: Labels<'static> = Labels {
    work: "scored case",
    speed: "cases",
    score: "error removed",
    yardstick: Some("the best constant"),
};

/// Champions are picked on at most this many cases of a part.
const MAX_VALIDATION_CASES: usize = 5000;

pub struct ProblemObjective {
    problem: Problem,
    encoding: Encoding,
    description: Description,
    /// How many of the training cases score a generation.
    sample: usize,
    training: Cases,
    validation: Cases,
}

/// Some of the cases, ready to be answered.
struct Cases {
    indices: Vec<usize>,
    encoded: Encoded,
}

impl Cases {
    fn new(problem: &Problem, encoding: &Encoding, indices: &[usize]) -> Self {
        let encoded = encoding.encode(indices.iter().map(|&case| &problem.file.cases[case][..]));
        Self { indices: indices.to_vec(), encoded }
    }
}

impl ProblemObjective {
    pub fn new(problem: Problem, kind: &str, sample: usize) -> Self {
        let encoding = Encoding::fit(&problem, kind);
        // The parts are in random order, so their first cases are a fair sample.
        let [training, validation] = [&problem.split.training, &problem.split.validation].map(|part| {
            Cases::new(&problem, &encoding, &part[..part.len().min(MAX_VALIDATION_CASES.max(sample))])
        });
        Self { description: encoding.description(), problem, encoding, sample, training, validation }
    }

    fn errors(&self, model: &Arc<dyn Model>, cases: &Cases) -> Result<Vec<f64>> {
        self.problem.file.errors(&cases.indices, &cases.encoded.answers(model))
    }

    fn errors_of_baseline(&self, cases: &Cases) -> Result<Vec<f64>> {
        self.problem.file.errors(&cases.indices, &vec![self.problem.baseline.answer; cases.indices.len()])
    }

    /// The share of the best constant's error that these errors remove. Where that has no sound error, the error negated.
    fn fitness(&self, errors: &[f64]) -> f64 {
        let baseline = self.problem.baseline.error;
        if baseline > 0.0 && baseline.is_finite() { 1.0 - mean(errors) / baseline } else { -mean(errors) }
    }
}

impl Objective for ProblemObjective {
    fn description(&self) -> &Description {
        &self.description
    }

    fn identity(&self) -> String {
        let file = &self.problem.file;
        format!("{}{}{}", file.source, Options::tail(&file.spec), settings::encode(&self.encoding))
    }

    fn labels(&self) -> Labels<'_> {
        LABELS
    }

    fn warnings(&self, representation: &dyn Representation) -> Vec<String> {
        let model = representation.express(&representation.random(&mut Stream::new(0).rng()));
        let critter = (&*model as &dyn Any).downcast_ref::<Critter>();
        let scale = critter.map(|critter| f64::from(critter.rules().scale));
        let misfits = self.encoding.inputs.iter().filter_map(|input| input.misfit_in_a_critter(scale?));
        self.problem.warnings().into_iter().chain(misfits).collect()
    }

    fn lacks_cases(&self) -> Option<&'static str> {
        None
    }

    /// A case counts as a game.
    fn score(&self, population: &Population<'_>) -> Result<Fitness> {
        let training = &self.problem.split.training;
        let drawn = (training.len() > self.sample).then(|| {
            let mut rng = population.stream.rng();
            let indices: Vec<usize> = (0..self.sample).map(|_| *rng.pick(training)).collect();
            Cases::new(&self.problem, &self.encoding, &indices)
        });
        let cases = drawn.as_ref().unwrap_or(&self.training);
        let candidates = population.candidates;
        let results = in_parallel(candidates.len(), |index| {
            population.cancel.check()?;
            let errors = self.errors(&population.representation.express(&candidates[index].genes), cases)?;
            Ok((self.fitness(&errors), errors.iter().map(|&error| error as f32).collect()))
        })?;
        let (scores, errors) = results.into_iter().unzip();
        Ok(Fitness { scores, errors, games: (candidates.len() * cases.indices.len()) as u64 })
    }

    fn compare(
        &self,
        entrants: &[Arc<dyn Model>],
        _: &[Arc<dyn Model>],
        _: u64,
        _: Stream,
        _: &Cancel,
    ) -> Result<Fitness> {
        let scores = entrants.iter().map(|model| Ok(self.fitness(&self.errors(model, &self.validation)?)));
        Ok(Fitness::new(scores.collect::<Result<_>>()?, 0))
    }

    /// The lower error on the training and validation cases together wins, each part counting as much as the other. A few
    /// validation cases alone would crown whoever is lucky on them. A tie goes to the challenger, which selection has had
    /// longer to shorten.
    fn beats_champion(&self, challenge: &Challenge<'_>) -> Result<bool> {
        let error = |model| -> Result<f64> {
            Ok(mean(&self.errors(model, &self.validation)?) + mean(&self.errors(model, &self.training)?))
        };
        Ok(error(&challenge.challenger)? <= error(&challenge.champion)?)
    }

    fn measure(&self, champion: &Arc<dyn Model>, _: Stream, _: &Cancel) -> Result<Option<Estimate>> {
        let removed = error_removed(
            &self.errors(champion, &self.validation)?,
            &self.errors_of_baseline(&self.validation)?,
        );
        Ok(Some(removed.map_or(Estimate::exact(0.0), |(estimate, _)| estimate)))
    }

    fn judge(&self, finalists: &Finalists, _: &Examination<'_>) -> Result<Judgement> {
        let split = &self.problem.split;
        let test = Cases::new(&self.problem, &self.encoding, &split.test);
        let errors = [
            self.errors(&finalists.champion, &test)?,
            self.errors_of_baseline(&test)?,
            self.errors(&finalists.start, &test)?,
        ];
        let in_training = self.errors(&finalists.champion, &self.training)?;
        let verdict = Report::verdict(&errors, &in_training, self.problem.baseline.answer, split.holds_out);
        let formula = Answerer { encoding: self.encoding.clone(), model: finalists.champion.clone() }.text();
        let remarks = format!("\n{formula}\n");
        Ok(Judgement {
            fields: Map::from_iter([("formula".to_owned(), formula.into())]),
            remarks,
            ..verdict.into()
        })
    }

    fn describe(&self, verdict: &Verdict) -> String {
        Report::describe(verdict)
    }

    fn fitting(&self, _: &Arc<dyn Model>) -> Option<Value> {
        Some(settings::encode(&self.encoding))
    }
}
