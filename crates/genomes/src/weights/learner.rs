//! TD learning of linear weights, by normalised least mean squares (NLMS).
//!
//! Features come in any units, so each step is divided by the squared length of the gradient.

use std::sync::Arc;

use evolve::Genes;
use evolve::vector::Space;
use search::{Batch, Evaluator, Inputs, Policy};

use super::linear::Linear;
use super::sharing::Sharing;
use crate::learning::{Learned, Learner, StepHistory, ValueFunction};

/// About how many steps the running mean of the gradient's squared length covers.
const AVERAGED_STEPS: f64 = 100.0;

pub struct TdLearner<'a> {
    sharing: &'a Sharing,
    space: &'a Space,
    genes: Vec<f32>,
    /// The model before any learning. Only its way of reading a position is used.
    reader: Linear,
    /// What each gene multiplies in the row last given to `forward`.
    gradient: Vec<f64>,
    /// A running mean of the gradient's squared length, which keeps a short gradient from causing a long step.
    mean_squared_length: f64,
}

impl<'a> TdLearner<'a> {
    pub fn new(sharing: &'a Sharing, space: &'a Space, genes: &Genes) -> Self {
        Self {
            sharing,
            space,
            genes: genes.reals.clone(),
            reader: sharing.express(&genes.reals),
            gradient: Vec::new(),
            mean_squared_length: 0.0,
        }
    }
}

impl ValueFunction for TdLearner<'_> {
    fn inputs(&self) -> &Inputs {
        self.reader.inputs()
    }

    fn forward(&mut self, batch: &Batch, row: usize) -> f64 {
        self.gradient.clear();
        self.gradient.resize(self.genes.len(), 0.0);
        for (weight, &gene) in self.sharing.gene_of.iter().enumerate() {
            self.gradient[gene] += self.reader.input(batch, row, weight);
        }
        self.genes.iter().zip(&self.gradient).map(|(&gene, input)| f64::from(gene) * input).sum()
    }

    fn backward(&mut self, error: f64, rate: f64) {
        let squared_length: f64 = self.gradient.iter().map(|input| input * input).sum();
        self.mean_squared_length += (squared_length - self.mean_squared_length) / AVERAGED_STEPS;
        let step = rate * error / squared_length.max(self.mean_squared_length).max(1e-9);
        for (index, (gene, input)) in self.genes.iter_mut().zip(&self.gradient).enumerate() {
            if self.space.is_free(index) {
                *gene = self.space.bounded(f64::from(*gene) + step * input) as f32;
            }
        }
    }
}

impl Learner for TdLearner<'_> {
    fn policy(&self) -> Policy {
        Policy::from_placement_evaluator(Arc::new(self.sharing.express(&self.genes)))
    }

    fn finish(self: Box<Self>) -> Learned {
        Learned::new(self.space, self.genes, StepHistory::default())
    }
}
