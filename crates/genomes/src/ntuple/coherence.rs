//! Temporal coherence learning (Beal and Smith, 1999). Each weight's share of a step is scaled by |Σδ| / Σ|δ| over
//! the errors δ that it has seen, so it learns fast while they agree, and slows as they turn to noise.

use std::sync::Arc;

use base::simd::Simd;
use evolve::Genes;
use evolve::vector::Space;
use search::{Batch, Inputs, Policy};

use super::indices::Cursor;
use super::network::Network;
use super::shape::Shape;
use crate::learning::{Learned, Learner, StepHistory};

/// The lead and the tally are a few look-ups among hundreds, but see what no tuple can. So each takes at least this
/// share of a step.
const SHARE_OF_THE_LEAD: f32 = 0.1;
const SHARE_OF_A_TALLY: f32 = 0.05;

pub struct CoherenceLearner<'a> {
    shape: Arc<Shape>,
    space: &'a Space,
    weights: Vec<f32>,
    /// Σδ and Σ|δ| for each weight in turn.
    sums: Vec<f32>,
    /// The indices of the weights that count in the row last given to `forward`.
    active: Vec<u32>,
    cursor: Cursor,
}

impl<'a> CoherenceLearner<'a> {
    pub fn new(shape: Arc<Shape>, space: &'a Space, genes: &Genes, history: &StepHistory) -> Self {
        let mut sums = history.sums.clone();
        sums.resize(2 * genes.reals.len(), 0.0);
        Self {
            shape,
            space,
            weights: genes.reals.clone(),
            sums,
            active: Vec::new(),
            cursor: Cursor::default(),
        }
    }
}

impl Learner for CoherenceLearner<'_> {
    fn policy(&self) -> Policy {
        Policy::from_placement_evaluator(Arc::new(Network::new(self.shape.clone(), &self.weights)))
    }

    fn inputs(&self) -> &Inputs {
        &self.shape.inputs
    }

    fn forward(&mut self, batch: &Batch, row: usize) -> f64 {
        Simd::detect().run(
            #[inline(always)]
            || self.shape.list_active(batch, row, &mut self.cursor, &mut self.active),
        );
        self.evaluate_again(batch, row)
    }

    fn evaluate_again(&mut self, _: &Batch, _: usize) -> f64 {
        // Several sums at once, since each addition to one must wait for the last.
        let mut sums = [0.0_f32; 4];
        let (groups, rest) = self.active.as_chunks::<4>();
        for group in groups {
            sums = std::array::from_fn(|lane| sums[lane] + self.weights[group[lane] as usize]);
        }
        rest.iter().map(|&index| self.weights[index as usize]).chain(sums).sum::<f32>().into()
    }

    fn backward(&mut self, error: f64, rate: f64) {
        let step = (rate * error) as f32;
        let error = error as f32;
        let equal_share = 1.0 / self.active.len() as f32;
        let (of_the_lead, rest) = self.active.split_at(usize::from(self.shape.inputs.lead));
        let (of_the_tally, of_tuples) = rest.split_at(if self.shape.plan.tally > 0 { 2 } else { 0 });
        let (sums, _) = self.sums.as_chunks_mut();
        for (indices, least_share) in
            [(of_the_lead, SHARE_OF_THE_LEAD), (of_the_tally, SHARE_OF_A_TALLY), (of_tuples, 0.0)]
        {
            let step = step * equal_share.max(least_share);
            for index in
                indices.iter().map(|&index| index as usize).filter(|&index| self.space.is_free(index))
            {
                let [signed, absolute] = &mut sums[index];
                let coherence = if *absolute > 0.0 { signed.abs() / *absolute } else { 1.0 };
                self.weights[index] += step * coherence;
                *signed += error;
                *absolute += error.abs();
            }
        }
    }

    fn finish(self: Box<Self>) -> Learned {
        Learned::new(self.space, self.weights, StepHistory { sums: self.sums, ..StepHistory::default() })
    }
}
