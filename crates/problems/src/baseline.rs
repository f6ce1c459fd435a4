//! The best constant answer: what can be had without looking at a case.

use std::fmt;

use base::Result;
use base::text::rounded;
use luau::ProblemFile;

/// It is sought on at most this many cases, spread evenly.
const MAX_CASES: usize = 1000;
/// The step of the search is halved this often.
const HALVINGS: usize = 24;

pub struct Baseline {
    pub answer: f64,
    /// Its mean error on the training cases.
    pub error: f64,
    /// Whether no case's error differed from one answer to another.
    pub is_flat: bool,
}

pub fn mean(errors: &[f64]) -> f64 {
    errors.iter().sum::<f64>() / errors.len() as f64
}

impl Baseline {
    /// Tries small whole numbers and round ones of every size, and then searches around the best of those.
    pub fn find(file: &ProblemFile, training: &[usize]) -> Result<Self> {
        let cases: Vec<usize> =
            training.iter().copied().step_by(training.len().div_ceil(MAX_CASES)).collect();
        let errors_of = |answer: f64| file.errors(&cases, &vec![answer; cases.len()]);
        let at_zero = errors_of(0.0)?;
        let mut best = Self { answer: 0.0, error: mean(&at_zero), is_flat: true };
        let mut try_answer = |answer: f64| -> Result<f64> {
            let errors = errors_of(answer)?;
            best.is_flat &= errors == at_zero;
            if mean(&errors) < best.error {
                (best.answer, best.error) = (answer, mean(&errors));
            }
            Ok(best.answer)
        };
        let round = std::iter::successors(Some(1e-6), |size| Some(size * 10.0)).take(19);
        let mut centre = 0.0;
        for size in (1..=20).map(f64::from).chain(round.flat_map(|size| [size, 3.0 * size])) {
            try_answer(size)?;
            centre = try_answer(-size)?;
        }
        let mut step = centre.abs();
        for _ in 0..HALVINGS {
            try_answer(centre + step)?;
            centre = try_answer(centre - step)?;
            step /= 2.0;
        }
        Ok(best)
    }
}

impl fmt::Display for Baseline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [answer, error] = [self.answer, self.error].map(rounded);
        write!(
            f,
            "The best constant answer that was found is {answer}, with a mean error of {error} in training."
        )
    }
}
