//! Backpropagation for a perceptron on one thread, in minibatches under Adam. Each example is learned in one symmetric image.

use base::simd::Simd;
use search::{Batch, Inputs, Policy};

use super::adam::Adam;
use super::pass::{Pass, add_scaled};
use super::trainee::{STEP_AT_FULL_RATE, Trainee};
use crate::learning::{Learned, Learner, ValueFunction};

const MINIBATCH: usize = 64;

pub struct NetworkLearner<'a> {
    trainee: Trainee<'a>,
    simd: Simd,
    /// How many examples the minibatch has so far, and their learning rate.
    pending: usize,
    rate: f64,
    pass: Pass,
}

impl<'a> NetworkLearner<'a> {
    pub fn new(trainee: Trainee<'a>) -> Self {
        Self { simd: Simd::detect(), pending: 0, rate: 0.0, pass: Pass::new(&trainee.shape), trainee }
    }

    fn finish_minibatch(&mut self) {
        let spread = self.trainee.spread();
        let Trainee { shape, weights, gradients, history, .. } = &mut self.trainee;
        history.steps += 1;
        self.pending = 0;
        let adam = Adam::at_step(history.steps);
        let size = self.rate * STEP_AT_FULL_RATE;
        let split = shape.first_layer();
        let layers = [(0..split, size), (split..weights.len(), size * spread)];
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
        &self.trainee.shape.inputs
    }

    fn forward(&mut self, batch: &Batch, row: usize) -> f64 {
        let Trainee { shape, weights, symmetries, history, .. } = &self.trainee;
        let symmetry = (history.examples % symmetries.len() as u64) as usize;
        self.pass.feed(shape, weights, &symmetries[symmetry], batch, row)
    }

    fn evaluate(&mut self, batch: &Batch, row: usize) -> f64 {
        let Trainee { shape, weights, symmetries, .. } = &self.trainee;
        self.pass.feed(shape, weights, &symmetries[0], batch, row)
    }

    fn backward(&mut self, error: f64, rate: f64) {
        let Self { trainee, pass, .. } = self;
        trainee.note_target(f64::from(pass.output) + error);
        trainee.silent_examples = if pass.is_silent() { trainee.silent_examples + 1 } else { 0 };
        let spread = trainee.spread();
        let error = error / spread / MINIBATCH as f64;
        let Trainee { shape, weights, gradients, .. } = trainee;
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
        self.trainee.policy()
    }

    fn needs_shuffling(&self) -> bool {
        true
    }

    fn finish(mut self: Box<Self>) -> Learned {
        if self.pending > 0 {
            self.finish_minibatch();
        }
        self.trainee.finish()
    }
}
