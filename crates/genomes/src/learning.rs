//! What a genome gives temporal-difference (TD) learning: a value function that can take a gradient step.

use base::Result;
use evolve::Genes;
use evolve::vector::Space;
use search::{Batch, Inputs, Policy};
use serde::{Deserialize, Serialize};

use crate::quantise::largest;

/// A limit on genes that is below this was set in order to be reached.
const USUAL_LIMIT: f64 = 1e6;

/// A model that can be corrected. Its outputs are in the evaluator's units.
pub trait ValueFunction {
    /// What the rows given to [`Self::forward`] must hold.
    fn inputs(&self) -> &Inputs;

    /// The output for one row, or for a symmetric image of it. The next call to [`Self::backward`] applies to that.
    fn forward(&mut self, batch: &Batch, row: usize) -> f64;

    /// The output for one row as the model would give it in play.
    fn evaluate(&mut self, batch: &Batch, row: usize) -> f64 {
        self.forward(batch, row)
    }

    /// The same for the row that it has just taken a step for.
    fn evaluate_again(&mut self, batch: &Batch, row: usize) -> f64 {
        self.evaluate(batch, row)
    }

    /// Takes a gradient step for a row whose output is `error` too low. At a `rate` of 1 a table would correct it all.
    fn backward(&mut self, error: f64, rate: f64);

    /// Takes such a step for each of some rows that differ in few cells, as the moves of one decision do. There is an
    /// error for each row from `first`, in a game with no symmetries.
    fn backward_siblings(&mut self, batch: &Batch, first: usize, errors: &[f64], rate: f64) {
        for (row, &error) in (first..).zip(errors) {
            self.forward(batch, row);
            self.backward(error, rate);
        }
    }

    /// Says that the next target comes from the last step: of its target it takes `of_target`, and of its row's value
    /// `of_value`. This is for a model that takes its steps later, when both may have changed.
    fn link(&mut self, _of_target: f64, _of_value: f64) {}
}

/// A value function that takes each step at once.
pub trait Learner: ValueFunction + Send {
    /// The model with the weights as they are now. Unless the learner is adaptive, drop it before the next call to
    /// [`ValueFunction::backward`].
    fn policy(&self) -> Policy;

    /// Whether it needs its examples in random order, because a step for one position changes the value of all.
    fn needs_shuffling(&self) -> bool {
        false
    }

    fn finish(self: Box<Self>) -> Learned;
}

/// Teaches a value function the lesson with this number.
pub type Lesson<'a> = dyn Fn(usize, &mut dyn ValueFunction) -> Result<()> + Sync + 'a;

/// A model that learns a batch of lessons at a time. The result does not depend on the threads.
pub trait BatchLearner: Send {
    /// The model with the weights as they are now.
    fn policy(&self) -> Policy;

    /// Learns this many lessons. One need not see what the others change.
    fn learn(&mut self, count: usize, lesson: &Lesson<'_>) -> Result<()>;

    /// As for a [`Learner`].
    fn needs_shuffling(&self) -> bool {
        false
    }

    fn finish(self: Box<Self>) -> Learned;
}

/// One lesson after another, on one thread.
impl BatchLearner for Box<dyn Learner + '_> {
    fn policy(&self) -> Policy {
        Learner::policy(&**self)
    }

    fn learn(&mut self, count: usize, lesson: &Lesson<'_>) -> Result<()> {
        (0..count).try_for_each(|index| lesson(index, &mut **self))
    }

    fn needs_shuffling(&self) -> bool {
        Learner::needs_shuffling(&**self)
    }

    fn finish(self: Box<Self>) -> Learned {
        Learner::finish(*self)
    }
}

/// What an adaptive learner knows of its past steps, by which it sizes the next. Checkpoints store it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct StepHistory {
    /// Two running sums for each weight. Empty before the first step.
    #[serde(with = "evolve::packed")]
    pub sums: Vec<f32>,
    /// How many examples and how many steps there have been, where that matters.
    pub examples: u64,
    pub steps: u64,
    /// The running means of the targets and of their squares, where steps are scaled by their spread.
    pub target_moments: [f64; 2],
}

/// The outcome of learning.
pub struct Learned {
    /// The weights, within the limit on genes.
    pub genes: Genes,
    pub history: StepHistory,
    /// The size of the largest weight.
    pub largest: f64,
    /// Whether a weight has overflowed, or the model can learn no more.
    pub has_broken: bool,
}

impl Learned {
    pub(crate) fn new(space: &Space, weights: Vec<f32>, history: StepHistory) -> Self {
        let largest = f64::from(largest(&weights));
        let ceiling = f64::from(space.bounded(f64::INFINITY).max(USUAL_LIMIT) as f32);
        Self {
            genes: space.confine(weights),
            history,
            largest,
            has_broken: largest.is_nan() || largest >= ceiling,
        }
    }
}
