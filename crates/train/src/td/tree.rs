//! Learning from search, under either method: games of self-play by tree search, and the examples from their trees.

use arena::{Practice, Studied, TreeSettings};
use base::{Result, Stream};
use genomes::learning::ValueFunction;
use search::{Agent, Batch};

use super::trainer::TdTrainer;

/// Moves the value of a row towards its target.
pub fn learn(
    learner: &mut dyn ValueFunction,
    batch: &Batch,
    row: usize,
    target: f64,
    rate: f64,
    seats: usize,
) {
    let output = learner.forward(batch, row);
    let value = learner.inputs().value(batch, row, output, seats);
    learner.backward(target - value.get(), rate);
}

impl TdTrainer<'_> {
    /// Plays this trial of self-play by tree search, if it is one of those that should be.
    pub(super) fn play_by_search(
        &self,
        learner: &Agent,
        epsilon: f64,
        stream: Stream,
        trial: u64,
    ) -> Result<Option<Studied>> {
        let Some(search) = self.learning.search.filter(|search| self.generation >= search.after) else {
            return Ok(None);
        };
        if !stream.purpose("searched").at(trial).rng().chance(search.share) {
            return Ok(None);
        }
        let practice = Practice {
            learner,
            partner: None,
            openings: &self.conditions.openings,
            epsilon,
            moves_kept: 0,
            worth: &|game, seat| self.training.worth(game, seat, 2),
            stream,
            trial,
            cancel: self.cancel,
        };
        let settings = TreeSettings {
            simulations: search.sims,
            least_visits: search.visits,
            lambda: self.learning.lambda,
        };
        self.game.study(&practice, settings).map(Some)
    }

    /// The factor on the learning rate for the examples of a tree.
    pub(super) fn rate_for_trees(&self) -> f64 {
        self.learning.search.map_or(1.0, |search| search.rate)
    }
}
