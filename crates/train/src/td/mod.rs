//! Temporal-difference (TD) learning by self-play, with epsilon-greedy moves.
//!
//! Each candidate learns from games of its own before it is scored, and its children inherit what it learned.
//! `trainer` does what the two methods share, `per_game` and `replay` are the methods, `self_play` plays the rounds
//! of the second, and `lessons` learns them. `tree` lets either learn from search, `errors` samples what evolving tuples go by, and `memory` is
//! what an island keeps from one generation to the next. With secrets `policy_gradient` takes the place of both methods.

mod errors;
mod lessons;
mod memory;
mod per_game;
mod policy_gradient;
mod replay;
mod returns;
mod self_play;
#[cfg(test)]
mod test_table;
mod trainer;
mod tree;

pub use errors::ErrorSampler;
pub use memory::Memory;
pub use trainer::{LearningReport, TdTrainer};

use std::sync::Mutex;

use crate::settings::LearningMethod;
use base::{Result, Stream};
use evolve::{Candidate, Genes};

impl TdTrainer<'_> {
    /// Replaces each candidate's genes by those that it has after its games. `sampler` is shown those of the first,
    /// where the method keeps them.
    pub fn train(
        &self,
        candidates: &mut [Candidate],
        sampler: Option<&mut ErrorSampler>,
        stream: Stream,
    ) -> Result<LearningReport> {
        // Candidates learn on any thread, and only the first takes it.
        let sampler = Mutex::new(sampler);
        let learn = |index: usize, genes: &Genes, rates, stream| match self.learning.method {
            LearningMethod::PerGame => self.learn_per_game(genes, rates, stream),
            LearningMethod::PolicyGradient => self.learn_by_policy_gradient(genes, rates, stream),
            LearningMethod::Replay => {
                let sampler = sampler.lock().expect("nothing panics under this lock").take_if(|_| index == 0);
                self.learn_with_replay(genes, rates, sampler, stream)
            }
        };
        self.train_by(learn, candidates, stream)
    }
}
