//! A perceptron while it learns, whether from one example at a time or in batches.

use std::sync::Arc;

use evolve::Genes;
use evolve::vector::Space;
use search::Policy;

use super::perceptron::Perceptron;
use super::shape::Shape;
use crate::learning::{Learned, StepHistory};

/// Adam's step size at a learning rate of 1.
pub const STEP_AT_FULL_RATE: f64 = 0.006;
/// A network is dead if no hidden unit was on for this many examples in a row. No gradient can then revive one.
const DEAD_AFTER: usize = 256;
/// About how many examples the spread of the targets is measured over.
const SPREAD_WINDOW: f64 = 20_000.0;

pub struct Trainee<'a> {
    pub shape: Arc<Shape>,
    space: &'a Space,
    pub symmetries: &'a [Vec<usize>],
    /// Whether outputs are scores, which may be of any size.
    learns_scores: bool,
    pub weights: Vec<f32>,
    /// The sums of Adam's means, and then those of its squares.
    pub history: StepHistory,
    /// What has been summed since the last step.
    pub gradients: Vec<f32>,
    /// How many examples in a row have turned on no hidden unit.
    pub silent_examples: usize,
}

impl<'a> Trainee<'a> {
    pub fn new(
        shape: Arc<Shape>,
        space: &'a Space,
        symmetries: &'a [Vec<usize>],
        learns_scores: bool,
        genes: &Genes,
        history: &StepHistory,
    ) -> Self {
        let mut history = history.clone();
        history.sums.resize(2 * genes.reals.len(), 0.0);
        Self {
            shape,
            space,
            symmetries,
            learns_scores,
            weights: genes.reals.clone(),
            history,
            gradients: vec![0.0; genes.reals.len()],
            silent_examples: 0,
        }
    }

    pub fn note_target(&mut self, target: f64) {
        let history = &mut self.history;
        history.examples += 1;
        let window = (history.examples as f64).min(SPREAD_WINDOW);
        for (moment, value) in history.target_moments.iter_mut().zip([target, target * target]) {
            *moment += (value - *moment) / window;
        }
    }

    /// About how far its outputs should vary. Errors are divided by it, and the output's steps multiplied.
    pub fn spread(&self) -> f64 {
        if !self.learns_scores {
            return 1.0;
        }
        let [mean, square] = self.history.target_moments;
        (square - mean * mean).max(square / 16.0).sqrt().max(1e-12)
    }

    pub fn policy(&self) -> Policy {
        Policy::from_evaluator(Arc::new(Perceptron::new(self.shape.clone(), &self.weights)))
    }

    pub fn finish(self) -> Learned {
        let learned = Learned::new(self.space, self.weights, self.history);
        Learned { has_broken: learned.has_broken || self.silent_examples >= DEAD_AFTER, ..learned }
    }
}
