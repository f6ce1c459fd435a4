//! Backpropagation for a perceptron on all threads, with one step of Adam for each batch of lessons.
//!
//! Each lesson works out the errors of its examples' hidden units. Then each shard of the first layer sums its own
//! gradient, in the order of the lessons, and takes its step.

use base::simd::Simd;
use base::{Result, parallel};
use search::{Batch, Inputs, Policy};

use super::adam::Adam;
use super::pass::{Pass, add_scaled};
use super::shape::Shape;
use super::siblings::Siblings;
use super::trainee::{STEP_AT_FULL_RATE, Trainee};
use crate::learning::{BatchLearner, Learned, Lesson, ValueFunction};

/// The first layer is divided into this many shards, each for one job to change.
const SHARDS: usize = 24;

pub struct NetworkBatches<'a> {
    trainee: Trainee<'a>,
    /// Those of each lesson of the batch. They are kept for their memory.
    notes: Vec<Notes>,
}

/// What one lesson found.
#[derive(Default)]
struct Notes {
    targets: Vec<f64>,
    rate: f64,
    /// Whether any hidden unit was on.
    is_alive: bool,
    /// The gradient of the weights that lead to the output.
    to_output: Vec<f32>,
    /// For each example in turn, each hidden unit's share of its error.
    shares: Vec<f32>,
    /// For each shard, its inputs that were on: where their weights begin in it, how far, and where the shares begin.
    inputs: [Vec<(u32, f32, u32)>; SHARDS],
}

/// The perceptron as one lesson sees it.
struct Recorder<'a> {
    shape: &'a Shape,
    weights: &'a [f32],
    symmetries: &'a [Vec<usize>],
    /// Examples take the symmetries in turn, from this one.
    first_symmetry: usize,
    /// How many weights of the first layer a shard has.
    shard_size: usize,
    pass: Pass,
    siblings: Siblings,
    notes: &'a mut Notes,
}

impl ValueFunction for Recorder<'_> {
    fn inputs(&self) -> &Inputs {
        &self.shape.inputs
    }

    fn forward(&mut self, batch: &Batch, row: usize) -> f64 {
        let symmetry = (self.first_symmetry + self.notes.targets.len()) % self.symmetries.len();
        self.pass.feed(self.shape, self.weights, &self.symmetries[symmetry], batch, row)
    }

    fn evaluate(&mut self, batch: &Batch, row: usize) -> f64 {
        self.pass.feed(self.shape, self.weights, &self.symmetries[0], batch, row)
    }

    fn backward(&mut self, error: f64, rate: f64) {
        let Self { shape, weights, pass, notes, .. } = self;
        notes.targets.push(f64::from(pass.output) + error);
        notes.rate = rate;
        notes.is_alive |= !pass.is_silent();
        pass.propagate(shape, weights, [error as f32; 2], &mut notes.to_output);
        notes.add(&pass.active, &pass.hidden, self.shard_size);
    }

    fn backward_siblings(&mut self, batch: &Batch, first: usize, errors: &[f64], rate: f64) {
        self.siblings.read(self.shape, self.weights, batch, first..first + errors.len());
        let mut shares = vec![0.0; self.shape.plan.hidden];
        for (place, &error) in errors.iter().enumerate() {
            self.siblings.feed(self.shape, self.weights, place, &mut self.pass);
            self.backward(error, rate);
            add_scaled(&mut shares, &self.pass.hidden, 1.0);
        }
        self.notes.add(&self.siblings.active, &shares, self.shard_size);
    }
}

impl<'a> NetworkBatches<'a> {
    pub fn new(trainee: Trainee<'a>) -> Self {
        Self { trainee, notes: Vec::new() }
    }

    fn shard_size(&self) -> usize {
        let shape = &self.trainee.shape;
        shape.rows.div_ceil(SHARDS) * shape.plan.hidden
    }

    /// Takes one step by the notes of this many lessons.
    fn step(&mut self, count: usize) {
        let shard_size = self.shard_size();
        let Self { trainee, notes } = self;
        let notes = &notes[..count];
        let examples: usize = notes.iter().map(|notes| notes.targets.len()).sum();
        if examples == 0 {
            return;
        }
        notes.iter().flat_map(|notes| &notes.targets).for_each(|&target| trainee.note_target(target));
        let is_alive = notes.iter().any(|notes| notes.is_alive);
        trainee.silent_examples = if is_alive { 0 } else { trainee.silent_examples + examples };
        let spread = trainee.spread();
        let Trainee { shape, weights, history, gradients, .. } = trainee;
        history.steps += 1;
        let adam = Adam::at_step(history.steps);
        let size = notes.iter().map(|notes| notes.rate).fold(0.0, f64::max) * STEP_AT_FULL_RATE;
        let outer_factor = 1.0 / spread / examples as f64;
        let inner_factor = (outer_factor / spread) as f32;

        let (means, squares) = history.sums.split_at_mut(weights.len());
        let [weights, gradients, means, squares] =
            [&mut **weights, gradients, means, squares].map(|all| all.split_at_mut(shape.first_layer()));
        notes.iter().for_each(|notes| add_scaled(gradients.1, &notes.to_output, outer_factor as f32));
        adam.step((size * spread) as f32, weights.1, gradients.1, means.1, squares.1);

        let units = shape.plan.hidden;
        let [weights, gradients, means, squares] =
            [weights.0, gradients.0, means.0, squares.0].map(|layer| layer.chunks_mut(shard_size));
        let shards = weights.zip(gradients).zip(means.zip(squares)).enumerate();
        parallel::map(shards, |(shard, ((weights, gradients), (means, squares)))| {
            Simd::detect().run(
                #[inline(always)]
                || {
                    for Notes { shares, inputs, .. } in notes {
                        for &(first, amount, example) in &inputs[shard] {
                            let gradients = &mut gradients[first as usize..][..units];
                            add_scaled(
                                gradients,
                                &shares[example as usize..][..units],
                                amount * inner_factor,
                            );
                        }
                    }
                    adam.step(size as f32, weights, gradients, means, squares);
                },
            );
        });
    }
}

impl BatchLearner for NetworkBatches<'_> {
    fn policy(&self) -> Policy {
        self.trainee.policy()
    }

    fn learn(&mut self, count: usize, lesson: &Lesson<'_>) -> Result<()> {
        let shard_size = self.shard_size();
        let Self { trainee: Trainee { shape, symmetries, weights, history, .. }, notes } = self;
        notes.resize_with(count.max(notes.len()), Notes::default);
        let outcomes = parallel::map(notes[..count].iter_mut().enumerate(), |(index, notes)| {
            notes.clear(shape.plan.hidden);
            let first_symmetry = history.steps as usize + index;
            let (pass, siblings) = (Pass::new(shape), Siblings::default());
            lesson(
                index,
                &mut Recorder {
                    shape,
                    weights,
                    symmetries,
                    first_symmetry,
                    shard_size,
                    pass,
                    siblings,
                    notes,
                },
            )
        });
        outcomes.into_iter().collect::<Result<()>>()?;
        self.step(count);
        Ok(())
    }

    fn needs_shuffling(&self) -> bool {
        true
    }

    fn finish(self: Box<Self>) -> Learned {
        self.trainee.finish()
    }
}

impl Notes {
    /// Notes the hidden units' shares of an error, for the inputs that were on.
    fn add(&mut self, active: &[(usize, f32)], shares: &[f32], shard_size: usize) {
        let (shard_size, example) = (shard_size as u32, self.shares.len() as u32);
        for &(first, amount) in active {
            let first = first as u32;
            self.inputs[(first / shard_size) as usize].push((first % shard_size, amount, example));
        }
        self.shares.extend_from_slice(shares);
    }

    fn clear(&mut self, units: usize) {
        self.targets.clear();
        self.rate = 0.0;
        self.is_alive = false;
        self.to_output.clear();
        self.to_output.resize(units + 1, 0.0);
        self.shares.clear();
        self.inputs.iter_mut().for_each(Vec::clear);
    }
}
