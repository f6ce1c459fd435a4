//! A round of learning games on all threads, all with the same weights.

use std::ops::Range;
use std::sync::Arc;

use arena::episode::Episode;
use arena::{Practice, Practised, Studied};
use base::parallel::in_parallel;
use base::{Result, Stream};
use search::{Agent, Examples, Lookahead, Policy};

use super::memory::ReplayBuffer;
use super::trainer::TdTrainer;
use crate::settings::LEARNING_SAMPLES;

/// However short the game, at least this share of moves is the learner's own.
const MAX_EPSILON: f64 = 0.5;

/// A game of a round.
pub struct Played {
    /// The first owner's share of first place, or its score, and the length of the game.
    pub share: f64,
    pub plies: usize,
    /// What it was worth to the learner.
    pub worth: f64,
    /// What is to be learned from it: its episodes, or if it was played by search its trees.
    pub episodes: Vec<Arc<Episode>>,
    pub trees: Vec<Examples>,
}

impl TdTrainer<'_> {
    pub(super) fn agent(&self, policy: Policy) -> Agent {
        let lookahead = Lookahead { depth: self.learning.depth, mistakes: 0, ..self.lookahead };
        Agent::new(policy, lookahead).with_samples(LEARNING_SAMPLES)
    }

    /// The chance of a random move, in games as long as those of the buffer.
    pub(super) fn epsilon(&self, buffer: &ReplayBuffer) -> f64 {
        let random_moves = self.learning.replay_settings().random_moves;
        let for_its_length = buffer.mean_length().map_or(0.0, |length| random_moves / length);
        for_its_length.min(MAX_EPSILON).max(self.conditions.noise)
    }

    pub(super) fn play_round(
        &self,
        learner: &Agent,
        epsilon: f64,
        may_search: bool,
        trials: Range<u64>,
        stream: Stream,
    ) -> Result<Vec<Played>> {
        let seats = self.game.description().seats.len();
        let worth = |game: &_, seat: usize| self.training.worth(game, seat, seats);
        in_parallel((trials.end - trials.start) as usize, |index| {
            let trial = trials.start + index as u64;
            let partner = self.draw_partner(&mut stream.purpose("sparring").at(trial).rng());
            let own_seats = partner.map_or(0..seats, |(seat, _)| seat..seat + 1);
            let mean_worth = |result: &_| {
                own_seats.clone().map(|seat| worth(result, seat)).sum::<f64>() / own_seats.len() as f64
            };
            if may_search
                && partner.is_none()
                && let Some(Studied { result, examples }) =
                    self.play_by_search(learner, epsilon, stream, trial)?
            {
                return Ok(Played {
                    worth: mean_worth(&result),
                    share: result.share,
                    plies: result.plies,
                    episodes: Vec::new(),
                    trees: examples,
                });
            }
            let Practised { result, mut episodes } = self.game.practise(&Practice {
                learner,
                partner,
                openings: &self.conditions.openings,
                epsilon,
                moves_kept: self.learning.replay_settings().moves_kept,
                worth: &worth,
                stream,
                trial,
                cancel: self.cancel,
            })?;
            if partner.is_some() && !self.studies(&result, stream, trial) {
                episodes.clear();
            }
            let episodes = episodes.into_iter().map(Arc::new).collect();
            Ok(Played {
                worth: mean_worth(&result),
                share: result.share,
                plies: result.plies,
                episodes,
                trees: Vec::new(),
            })
        })
    }
}
