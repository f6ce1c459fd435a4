//! Backpropagation for a perceptron, in minibatches under Adam. Each example is learned in one symmetric image.
//!
//! Every sum has a fixed order, and none is fused with a product, so the weights are the same on every machine.

use std::sync::Arc;

use base::simd::Simd;
use evolve::Genes;
use evolve::vector::Space;
use search::{Batch, Inputs, Policy};

use super::adam::Adam;
use super::perceptron::Perceptron;
use super::shape::Shape;
use crate::learning::{Learned, Learner, StepHistory};

const MINIBATCH: usize = 64;
/// Adam's step size at a learning rate of 1.
const STEP_AT_FULL_RATE: f64 = 0.006;
/// About how many examples the spread of the targets is measured over.
const SPREAD_WINDOW: f64 = 20_000.0;
/// A network is dead if no hidden unit was on for this many examples in a row. No gradient can then revive one.
const DEAD_AFTER: usize = 256;
/// The output is summed in this many lanes, whatever the processor has.
const LANES: usize = 8;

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
    /// Of the row last read: its levels, its inputs that are on with how far, its hidden units and its output.
    levels: Vec<u32>,
    active: Vec<(usize, f32)>,
    hidden: Vec<f32>,
    output: f32,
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
            levels: vec![0; shape.channels.len()],
            active: Vec::new(),
            hidden: vec![0.0; shape.plan.hidden],
            output: 0.0,
            shape,
        }
    }

    /// The output for a row under the symmetry with this index.
    fn feed(&mut self, batch: &Batch, row: usize, symmetry: usize) -> f64 {
        let Self { shape, weights, levels, active, hidden, .. } = self;
        let units = hidden.len();
        shape.read(batch, row, levels);
        active.clear();
        active.push((0, 1.0));
        for (index, &level) in levels.iter().enumerate().filter(|&(_, &level)| level > 0) {
            let channel = &shape.channels[self.symmetries[symmetry].get(index).copied().unwrap_or(index)];
            let top = channel.top();
            channel.visit(level.min(top), |input, amount| {
                active.push((input * units, amount as f32 / top as f32))
            });
        }
        self.output = self.simd.run(
            #[inline(always)]
            || {
                hidden.fill(0.0);
                for &(first, amount) in &*active {
                    add_scaled(hidden, &weights[first..][..units], amount);
                }
                for unit in hidden.iter_mut() {
                    *unit = if *unit > 0.0 { *unit } else { 0.0 };
                }
                dot(hidden, &weights[shape.first_layer()..][..units]) + weights[weights.len() - 1]
            },
        );
        self.output.into()
    }

    /// About how far the outputs should vary. Errors are divided by it, and the output's steps multiplied.
    fn spread(&self) -> f64 {
        if !self.learns_scores {
            return 1.0;
        }
        let [mean, square] = self.history.target_moments;
        (square - mean * mean).max(square / 16.0).sqrt().max(1e-12)
    }

    fn note_target(&mut self, target: f64) {
        self.history.examples += 1;
        let window = (self.history.examples as f64).min(SPREAD_WINDOW);
        for (moment, value) in self.history.target_moments.iter_mut().zip([target, target * target]) {
            *moment += (value - *moment) / window;
        }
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

#[inline(always)]
fn add_scaled(sums: &mut [f32], terms: &[f32], factor: f32) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term * factor;
    }
}

#[inline(always)]
fn dot(left: &[f32], right: &[f32]) -> f32 {
    let (left_chunks, left_rest) = left.as_chunks::<LANES>();
    let (right_chunks, right_rest) = right.as_chunks::<LANES>();
    let mut lanes = [0.0; LANES];
    for (left, right) in left_chunks.iter().zip(right_chunks) {
        for lane in 0..LANES {
            lanes[lane] += left[lane] * right[lane];
        }
    }
    lanes.into_iter().chain(left_rest.iter().zip(right_rest).map(|(left, right)| left * right)).sum()
}

impl Learner for NetworkLearner<'_> {
    fn policy(&self) -> Policy {
        Policy::from_evaluator(Arc::new(Perceptron::new(self.shape.clone(), &self.weights)))
    }

    fn inputs(&self) -> &Inputs {
        &self.shape.inputs
    }

    fn forward(&mut self, batch: &Batch, row: usize) -> f64 {
        self.feed(batch, row, (self.history.examples % self.symmetries.len() as u64) as usize)
    }

    fn evaluate(&mut self, batch: &Batch, row: usize) -> f64 {
        self.feed(batch, row, 0)
    }

    fn backward(&mut self, error: f64, rate: f64) {
        self.note_target(f64::from(self.output) + error);
        let is_silent = self.hidden.iter().all(|&unit| unit == 0.0);
        self.silent_examples = if is_silent { self.silent_examples + 1 } else { 0 };
        let spread = self.spread();
        let error = error / spread / MINIBATCH as f64;
        let inner_error = (error / spread) as f32;
        let Self { shape, weights, gradients, active, hidden, .. } = self;
        let units = hidden.len();
        let (to_hidden, to_output) = gradients.split_at_mut(shape.first_layer());
        self.simd.run(
            #[inline(always)]
            || {
                add_scaled(to_output, hidden, error as f32);
                to_output[units] += error as f32;
                // From here on `hidden` holds each unit's share of the error.
                for (unit, outgoing) in hidden.iter_mut().zip(&weights[shape.first_layer()..]) {
                    *unit = if *unit > 0.0 { outgoing * inner_error } else { 0.0 };
                }
                for &(first, amount) in &*active {
                    add_scaled(&mut to_hidden[first..][..units], hidden, amount);
                }
            },
        );
        self.rate = rate;
        self.pending += 1;
        if self.pending == MINIBATCH {
            self.finish_minibatch();
        }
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
