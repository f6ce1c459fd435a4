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
use crate::learning::{Learned, Learner, StepHistory, ValueFunction};

/// The lead and the tally are a few look-ups among hundreds, but see what no tuple can. So each takes at least this
/// share of a step.
const SHARE_OF_THE_LEAD: f32 = 0.1;
const SHARE_OF_A_TALLY: f32 = 0.05;

/// For the lead, the tally and the tuples in turn: how many weights count in a position, and each one's share of a step.
pub fn shares(shape: &Shape) -> [(usize, f32); 3] {
    let equal_share = 1.0 / shape.active_weights as f32;
    let of_the_lead = usize::from(shape.inputs.lead);
    let of_the_tally = if shape.plan.tally > 0 { 2 } else { 0 };
    [
        (of_the_lead, equal_share.max(SHARE_OF_THE_LEAD)),
        (of_the_tally, equal_share.max(SHARE_OF_A_TALLY)),
        (shape.active_weights - of_the_lead - of_the_tally, equal_share),
    ]
}

/// The factor on the steps of a weight with these sums.
#[inline(always)]
pub fn coherence([signed, absolute]: [f32; 2]) -> f32 {
    if absolute > 0.0 { signed.abs() / absolute } else { 1.0 }
}

/// The sum of the weights with these indices, of which `weights` begins with the one numbered `first`.
#[inline(always)]
pub fn sum_at(weights: &[f32], indices: &[u32], first: usize) -> f32 {
    let weight = |index: u32| weights[index as usize - first];
    // Several sums at once, since each addition to one must wait for the last.
    let mut sums = [0.0_f32; 4];
    let (groups, rest) = indices.as_chunks::<4>();
    for group in groups {
        sums = std::array::from_fn(|lane| sums[lane] + weight(group[lane]));
    }
    rest.iter().map(|&index| weight(index)).chain(sums).sum()
}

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

impl ValueFunction for CoherenceLearner<'_> {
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
        sum_at(&self.weights, &self.active, 0).into()
    }

    fn backward(&mut self, error: f64, rate: f64) {
        let step = (rate * error) as f32;
        let error = error as f32;
        let (sums, _) = self.sums.as_chunks_mut();
        let mut active = self.active.iter().map(|&index| index as usize);
        for (count, share) in shares(&self.shape) {
            let step = step * share;
            for index in active.by_ref().take(count).filter(|&index| self.space.is_free(index)) {
                self.weights[index] += step * coherence(sums[index]);
                let [signed, absolute] = &mut sums[index];
                *signed += error;
                *absolute += error.abs();
            }
        }
    }
}

impl Learner for CoherenceLearner<'_> {
    fn policy(&self) -> Policy {
        Policy::from_placement_evaluator(Arc::new(Network::new(self.shape.clone(), &self.weights)))
    }

    fn finish(self: Box<Self>) -> Learned {
        Learned::new(self.space, self.weights, StepHistory { sums: self.sums, ..StepHistory::default() })
    }
}
