//! The method `replay`: one learner with adaptive steps, fed by games on all threads and by experience replay
//! (Lin, 1992).
//!
//! Games come in rounds. While one round is played with a copy of the weights, the round before it is learned, so
//! the result does not depend on the threads.

use std::ops::Range;
use std::sync::Arc;

use arena::episode::Episode;
use arena::parallel::in_parallel;
use arena::{GameResult, Practice, Practised, Studied};
use base::{Result, Rng, Stream};
use evolve::Genes;
use genomes::learning::Learner;
use search::{Agent, Examples, Lookahead};

use super::memory::ReplayBuffer;
use super::trainer::{Experience, Rates, TdTrainer, Trained};
use super::{returns, tree};
use crate::settings::LEARNING_SAMPLES;

/// However short the game, at least this share of moves is the learner's own.
const MAX_EPSILON: f64 = 0.5;

/// A game of a round.
struct Played {
    result: GameResult,
    /// What it was worth to the learner.
    worth: f64,
    /// What is to be learned from it: its episodes, or if it was played by search its trees.
    episodes: Vec<Episode>,
    trees: Vec<Examples>,
}

/// Games that wait to be learned from.
#[derive(Default)]
struct Round {
    /// How many were played without search.
    games: u64,
    episodes: Vec<Arc<Episode>>,
    trees: Vec<Examples>,
}

impl TdTrainer<'_> {
    pub(super) fn learn_with_replay(&self, genes: &Genes, rates: Rates, stream: Stream) -> Result<Trained> {
        let learning = self.learning;
        let settings = learning.replay_settings();
        let learner = self.representation.adaptive_learner(genes, &self.memory.history);
        let mut learner = learner.expect("checked when the run was set up");
        let rate = rates.learning * learning.rate / (1.0 + 3.0 * self.decay()).sqrt();
        let lookahead = Lookahead { depth: learning.depth, mistakes: 0, ..self.lookahead };
        let mut buffer = self.memory.buffer.clone();
        let mut rng = stream.purpose("replay").rng();

        let mut waiting = Round::default();
        let mut experience = Experience { episodes: Vec::new(), score: 0.0 };
        let mut largest_result: f64 = 0.0;
        let mut games = 0;
        let mut plies = 0;
        while games < learning.games && plies < settings.plies {
            let trials = games..learning.games.min(games + settings.round);
            games = trials.end;
            let agent = Agent::new(learner.policy(), lookahead).with_samples(LEARNING_SAMPLES);
            let for_its_length = buffer.mean_length().map_or(0.0, |length| settings.random_moves / length);
            let epsilon = rates.epsilon * for_its_length.min(MAX_EPSILON).max(self.conditions.noise);
            // Epsilon follows from the length of the episodes, so there must be some first.
            let may_search = buffer.mean_length().is_some();
            let (learned, played) = rayon::join(
                || self.learn_round(&mut *learner, &waiting, &buffer, rate, &mut rng),
                || self.play_round(&agent, epsilon, may_search, trials, stream),
            );
            waiting = Round::default();
            for Played { result, worth, episodes, trees } in played? {
                // Each position that a search expands costs what a ply does without search.
                plies += trees.iter().map(|tree| tree.batch.rows()).sum::<usize>().max(result.plies) as u64;
                largest_result = largest_result.max(result.share.abs());
                experience.score += worth;
                waiting.games += u64::from(trees.is_empty());
                waiting.episodes.extend(episodes.into_iter().map(Arc::new));
                waiting.trees.extend(trees);
            }
            learned?;
            waiting.episodes.iter().for_each(|episode| buffer.add(episode.clone()));
            experience.episodes.extend_from_slice(&waiting.episodes);
        }
        self.learn_round(&mut *learner, &waiting, &buffer, rate, &mut rng)?;
        experience.score /= games as f64;
        Ok(Trained { learned: learner.finish(), games, largest_result, experience: Some(experience) })
    }

    fn play_round(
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
                    result,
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
            Ok(Played { worth: mean_worth(&result), result, episodes, trees: Vec::new() })
        })
    }

    /// Learns from a round's games, and from some episodes out of the buffer.
    fn learn_round(
        &self,
        learner: &mut dyn Learner,
        round: &Round,
        buffer: &ReplayBuffer,
        rate: f64,
        rng: &mut Rng,
    ) -> Result<()> {
        let seats = self.game.description().seats.len();
        let replayed = buffer.sample(round.games * self.learning.replay_settings().replay, rng);
        let needs_shuffling = learner.needs_shuffling();
        let mut put_off = Vec::new();
        let mut learn = |learner: &mut dyn Learner, batch, row, target, rate| {
            if needs_shuffling {
                put_off.push((batch, row, target, rate));
            } else {
                tree::learn(learner, batch, row, target, rate, seats);
            }
        };
        for episode in round.episodes.iter().chain(&replayed) {
            self.cancel.check()?;
            returns::for_each_example(learner, episode, self.learning.lambda, seats, |learner, example| {
                learn(learner, &episode.batch, example.row, example.target, rate);
            });
        }
        for Examples { batch, targets } in &round.trees {
            self.cancel.check()?;
            for &(row, target) in targets {
                learn(learner, batch, row, target, rate * self.rate_for_trees());
            }
        }
        rng.shuffle(&mut put_off);
        for (batch, row, target, rate) in put_off {
            self.cancel.check()?;
            tree::learn(learner, batch, row, target, rate, seats);
        }
        Ok(())
    }
}
