//! What the network and a round's winners so far leave unexplained, and how much of it a candidate would explain.

use std::ops::Range;

use base::{Cancel, Result};

use super::sample::Sample;
use crate::ntuple::plan::Tuple;

/// An entry that is met this often is fitted half way. The network's own entries need more, so that they take up only
/// what is common to both folds.
const SHRINKAGE: f32 = 40.0;
const NOISE_SHRINKAGE: f32 = 300.0;
/// A winner's predictions must agree with the errors by this many standard errors. It is the best of many, so
/// fewer would often be chance.
const SIGNIFICANCE: f64 = 3.6;
/// Its shrunken table is scaled up by this at most.
const MAX_FACTOR: f32 = 2.0;

pub struct Residuals<'a> {
    sample: &'a Sample,
    errors: Vec<f32>,
    /// The rows that a candidate's table is fitted to, and those that it is tested on.
    fitted: Range<usize>,
    tested: Range<usize>,
}

/// A winner's table, and the share of the squared error that it explained in the tested rows.
pub struct Term {
    pub table: Vec<f32>,
    pub explains: f64,
}

impl<'a> Residuals<'a> {
    /// The errors, less what the network's own tuples could explain.
    ///
    /// Weights that are still learning are noisy, and lag behind. Any tuple that overlaps theirs would explain that
    /// too, and with few games there is so much of it that selection would be little better than chance.
    pub fn new(sample: &'a Sample, mut errors: Vec<f32>, tuples: &[Tuple], cancel: &Cancel) -> Result<Self> {
        sample.centre(&mut errors, sample.all());
        for tuple in tuples {
            cancel.check()?;
            let table = sample.fit(tuple, &errors, sample.all(), NOISE_SHRINKAGE);
            let predictions = sample.predict(tuple, &table, sample.all());
            let factor = sample.agreement(&predictions, &errors, sample.all()).factor().min(1.0);
            sample.correct(&predictions, factor, &mut errors, sample.all());
        }
        let [fitted, tested] = sample.folds.clone();
        Ok(Self { sample, errors, fitted, tested })
    }

    pub fn swap_folds(&mut self) {
        std::mem::swap(&mut self.fitted, &mut self.tested);
    }

    /// The loss that a tuple saves in each tested position.
    pub fn gain(&self, tuple: &Tuple) -> f64 {
        let agreement = self.sample.agreement(&self.predictions(tuple), &self.errors, self.tested.clone());
        agreement.gain() / self.tested.len().max(1) as f64
    }

    /// Fits a tuple to all the rows and takes off what it explains, unless that may be chance.
    pub fn take_term(&mut self, tuple: &Tuple) -> Option<Term> {
        let Self { sample, tested, .. } = &*self;
        let predictions = self.predictions(tuple);
        let before = &self.errors[tested.clone()];
        let agreement = sample.agreement(&predictions, &self.errors, tested.clone());
        let products = predictions.iter().zip(before).map(|(prediction, error)| prediction * error);
        let is_significant = agreement.covariance > SIGNIFICANCE * sum_of_squares(products).sqrt();
        if !is_significant {
            return None;
        }
        let factor = agreement.factor().min(MAX_FACTOR);
        let mut after = self.errors.clone();
        sample.correct(&predictions, factor, &mut after, tested.clone());
        let left = sum_of_squares(after.drain(tested.clone())) / sum_of_squares(before.iter().copied());

        let sample = self.sample;
        let mut table = sample.fit(tuple, &self.errors, sample.all(), 2.0 * SHRINKAGE);
        sample.correct(&sample.predict(tuple, &table, sample.all()), factor, &mut self.errors, sample.all());
        table.iter_mut().for_each(|weight| *weight *= factor);
        Some(Term { table, explains: (1.0 - left).max(0.0) })
    }

    /// What a tuple adds to the output in the tested rows, once it is fitted to the others.
    fn predictions(&self, tuple: &Tuple) -> Vec<f32> {
        let table = self.sample.fit(tuple, &self.errors, self.fitted.clone(), SHRINKAGE);
        self.sample.predict(tuple, &table, self.tested.clone())
    }
}

fn sum_of_squares(numbers: impl Iterator<Item = f32>) -> f64 {
    numbers.map(|number| f64::from(number) * f64::from(number)).sum()
}
