//! Lifetime learning: a player adjusts its weights after each game that it plays, by TD(lambda) (Sutton, 1988).

use arena::{Batch, Inputs, Lesson, Lookahead, Player, squash};
use evolve::Genes;

/// A player whose weights can change. Values are in the evaluator's units.
pub trait Learner {
    /// It plays with the weights as they are now. Drop it before they are adjusted.
    fn player(&mut self, lookahead: Lookahead) -> Player;

    fn inputs(&self) -> &Inputs;

    /// The value of one row, which the next adjustment will apply to.
    fn recall(&mut self, batch: &Batch, row: usize) -> f64;

    /// Moves the value of the recalled row by about this much.
    fn adjust(&mut self, change: f64);

    fn into_genes(self: Box<Self>) -> Genes;
}

#[derive(Clone, Copy)]
pub struct Teaching {
    /// The share of each error that is corrected.
    pub rate: f64,
    /// How far back the result is credited, from 0 for one step to 1 for the whole game.
    pub lambda: f64,
    /// Whether values are expected results between -1 and 1, and not plain scores.
    pub is_squashed: bool,
}

/// Learns from one game, from its end to its start. `result` is what it was worth to the seat `owner`.
pub fn study(learner: &mut dyn Learner, lesson: &Lesson, owner: usize, result: f64, teaching: Teaching) {
    let mut target = result;
    for (row, step) in lesson.steps.iter().enumerate().rev() {
        let sign = if step.viewer == owner { 1.0 } else { -1.0 };
        let value = learner.recall(&lesson.batch, row);
        let value = sign * if teaching.is_squashed { squash(value) } else { value };
        // What follows a move that the player did not choose says nothing about the position before it.
        if step.is_imposed {
            target = value;
        } else {
            learner.adjust(sign * teaching.rate * (target - value));
            target = teaching.lambda * target + (1.0 - teaching.lambda) * value;
        }
    }
}
