//! TD learning of a network's weights. A step is shared equally among the weights that count in the position.
//!
//! The learner plays with integers, as a finished network does, and keeps exact weights beside them.

use std::sync::Arc;

use evolve::Genes;
use evolve::vector::Space;
use search::{Batch, Inputs, Policy};

use super::indices::Cursor;
use super::network::Network;
use super::shape::Shape;
use crate::learning::{Learned, Learner, StepHistory, ValueFunction};
use crate::quantise::{largest, to_integer};

/// Weights can grow to this many times the largest initial one before the integers saturate.
const HEADROOM: f32 = 4.0;

pub struct TdLearner<'a> {
    shape: Arc<Shape>,
    space: &'a Space,
    weights: Vec<f32>,
    network: Arc<Network>,
    /// The indices of the weights that count in the row last given to `forward`.
    active: Vec<u32>,
    cursor: Cursor,
}

impl<'a> TdLearner<'a> {
    pub fn new(shape: Arc<Shape>, space: &'a Space, genes: &Genes) -> Self {
        let scale = f32::from(i16::MAX) / HEADROOM / largest(&genes.reals).max(0.25);
        let integers = genes.reals.iter().map(|&weight| to_integer(weight, scale));
        let network = Arc::new(Network::changeable(shape.clone(), integers, scale.into()));
        Self {
            shape,
            space,
            weights: genes.reals.clone(),
            network,
            active: Vec::new(),
            cursor: Cursor::default(),
        }
    }
}

impl ValueFunction for TdLearner<'_> {
    fn inputs(&self) -> &Inputs {
        &self.shape.inputs
    }

    fn forward(&mut self, batch: &Batch, row: usize) -> f64 {
        self.shape.list_active(batch, row, &mut self.cursor, &mut self.active);
        self.active.iter().map(|&index| self.weights[index as usize]).sum::<f32>().into()
    }

    fn backward(&mut self, error: f64, rate: f64) {
        let network = Arc::get_mut(&mut self.network).expect("the policy is dropped before each step");
        let step = (rate * error / self.active.len() as f64) as f32;
        let scale = network.scale as f32;
        for &index in &self.active {
            let index = index as usize;
            if self.space.is_free(index) {
                self.weights[index] += step;
                network.set_weight(index, to_integer(self.weights[index], scale));
            }
        }
    }
}

impl Learner for TdLearner<'_> {
    fn policy(&self) -> Policy {
        Policy::from_placement_evaluator(self.network.clone())
    }

    fn finish(self: Box<Self>) -> Learned {
        Learned::new(self.space, self.weights, StepHistory::default())
    }
}
