//! Backpropagation for a perceptron on one thread, in minibatches under Adam. Each example is learned in one symmetric image.

use std::sync::Arc;

use base::simd::Simd;
use evolve::Genes;
use evolve::vector::Space;
use search::{Batch, Inputs, Policy};

use super::adam::Adam;
use super::pass::{DEAD_AFTER, Pass, STEP_AT_FULL_RATE, add_scaled, note_target, spread};
use super::perceptron::Perceptron;
use super::shape::Shape;
use crate::learning::{Learned, Learner, StepHistory, ValueFunction};

const MINIBATCH: usize = 64;

pub struct NetworkLearner<'a> {
    shape: Arc<Shape>,
    space: &'a Space,
    symmetries: &'a [Vec<usize>],
    /// Whether outputs are scores, which may be of any size.
    learns_scores: bool,
    simd: Simd,
    weights: Vec<f32>,
    /// The sums of Adam's means, and then those of its squares.
    history: StepHistory,
    /// The gradient of the minibatch so far, how many examples that is, and their learning rate.
    gradients: Vec<f32>,
    pending: usize,
    rate: f64,
    /// How many examples in a row have turned on no hidden unit.
    silent_examples: usize,
    pass: Pass,
}

impl<'a> NetworkLearner<'a> {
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
            space,
            symmetries,
            learns_scores,
            simd: Simd::detect(),
            weights: genes.reals.clone(),
            history,
            gradients: vec![0.0; genes.reals.len()],
            pending: 0,
            rate: 0.0,
            silent_examples: 0,
            pass: Pass::new(&shape),
            shape,
        }
    }

    fn spread(&self) -> f64 {
        if self.learns_scores { spread(&self.history) } else { 1.0 }
    }

    fn finish_minibatch(&mut self) {
        self.history.steps += 1;
        self.pending = 0;
        let adam = Adam::at_step(self.history.steps);
        let size = self.rate * STEP_AT_FULL_RATE;
        let split = self.shape.first_layer();
        let layers = [(0..split, size), (split..self.weights.len(), size * self.spread())];
        let Self { weights, gradients, history, .. } = self;
        let (means, squares) = history.sums.split_at_mut(weights.len());
        self.simd.run(
            #[inline(always)]
            || {
                for (layer, size) in layers {
                    let [weights, gradients, means, squares] =
                        [&mut **weights, gradients, means, squares].map(|all| &mut all[layer.clone()]);
                    adam.step(size as f32, weights, gradients, means, squares);
                }
            },
        );
    }
}

impl ValueFunction for NetworkLearner<'_> {
    fn inputs(&self) -> &Inputs {
        &self.shape.inputs
    }

    fn forward(&mut self, batch: &Batch, row: usize) -> f64 {
        let symmetry = (self.history.examples % self.symmetries.len() as u64) as usize;
        self.pass.feed(&self.shape, &self.weights, &self.symmetries[symmetry], batch, row)
    }

    fn evaluate(&mut self, batch: &Batch, row: usize) -> f64 {
        self.pass.feed(&self.shape, &self.weights, &self.symmetries[0], batch, row)
    }

    fn backward(&mut self, error: f64, rate: f64) {
        note_target(&mut self.history, f64::from(self.pass.output) + error);
        self.silent_examples = if self.pass.is_silent() { self.silent_examples + 1 } else { 0 };
        let spread = self.spread();
        let error = error / spread / MINIBATCH as f64;
        let Self { shape, weights, gradients, pass, .. } = self;
        let (to_hidden, to_output) = gradients.split_at_mut(shape.first_layer());
        pass.propagate(shape, weights, [error as f32, (error / spread) as f32], to_output);
        self.simd.run(
            #[inline(always)]
            || {
                for &(first, amount) in &pass.active {
                    add_scaled(&mut to_hidden[first..][..pass.hidden.len()], &pass.hidden, amount);
                }
            },
        );
        self.rate = rate;
        self.pending += 1;
        if self.pending == MINIBATCH {
            self.finish_minibatch();
        }
    }
}

impl Learner for NetworkLearner<'_> {
    fn policy(&self) -> Policy {
        Policy::from_evaluator(Arc::new(Perceptron::new(self.shape.clone(), &self.weights)))
    }

    fn needs_shuffling(&self) -> bool {
        true
    }

    fn finish(mut self: Box<Self>) -> Learned {
        if self.pending > 0 {
            self.finish_minibatch();
        }
        let learned = Learned::new(self.space, self.weights, self.history);
        Learned { has_broken: learned.has_broken || self.silent_examples >= DEAD_AFTER, ..learned }
    }
}
