//! Temporal-difference (TD) learning by self-play, with epsilon-greedy moves.
//!
//! Each candidate learns from games of its own before it is scored, and its children inherit what it learned.
//! `trainer` does what the two methods share, `per_game` and `replay` are the methods, `tree` lets either learn from search, and `memory` is what an
//! island keeps from one generation to the next.

mod memory;
mod per_game;
mod replay;
mod returns;
#[cfg(test)]
mod test_table;
mod trainer;
mod tree;

pub use memory::Memory;
pub use trainer::{LearningReport, TdTrainer};

use crate::settings::LearningMethod;
use base::{Result, Stream};
use evolve::Candidate;

impl TdTrainer<'_> {
    /// Replaces each candidate's genes by those that it has after its games.
    pub fn train(&self, candidates: &mut [Candidate], stream: Stream) -> Result<LearningReport> {
        let method = match self.learning.method {
            LearningMethod::PerGame => Self::learn_per_game,
            LearningMethod::Replay => Self::learn_with_replay,
        };
        self.train_by(method, candidates, stream)
    }
}
