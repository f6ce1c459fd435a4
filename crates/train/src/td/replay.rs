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
use search::{Agent, Examples, Lookahead, Policy};

use super::errors::ErrorSampler;
use super::memory::{Memento, ReplayBuffer};
use super::trainer::{Experience, Rates, TdTrainer, Trained};
use super::{returns, tree};
use crate::settings::LEARNING_SAMPLES;

/// However short the game, at least this share of moves is the learner's own.
const MAX_EPSILON: f64 = 0.5;

/// A game of a round.
pub(super) struct Played {
    result: GameResult,
    /// What it was worth to the learner.
    worth: f64,
    /// What is to be learned from it: its episodes, or if it was played by search its trees.
    pub episodes: Vec<Episode>,
    pub trees: Vec<Examples>,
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
    pub(super) fn learn_with_replay(
        &self,
        genes: &Genes,
        rates: Rates,
        mut sampler: Option<&mut ErrorSampler>,
        stream: Stream,
    ) -> Result<Trained> {
        let learning = self.learning;
        let settings = learning.replay_settings();
        let learner = self.representation.adaptive_learner(genes, &self.memory.history);
        let mut learner = learner.expect("checked when the run was set up");
        let rate = rates.learning * learning.rate / (1.0 + 3.0 * self.decay()).sqrt();
        let mut buffer = self.memory.buffer.clone();
        let mut rng = stream.purpose("replay").rng();

        let mut waiting = Round::default();
        let mut experience = Experience { episodes: Vec::new(), score: 0.0 };
        let mut largest_result: f64 = 0.0;
        let mut games = 0;
        let mut plies = 0;
        loop {
            let trials = if games < learning.games && plies < settings.plies {
                games..learning.games.min(games + settings.round)
            } else if sampler.as_ref().is_some_and(|sampler| !sampler.is_full()) {
                // These games are needed anyway, and may as well be learned from.
                games..games + settings.round
            } else {
                break;
            };
            games = trials.end;
            let agent = self.agent(learner.policy());
            let epsilon = rates.epsilon * self.epsilon(&buffer);
            // Epsilon follows from the length of the episodes, so there must be some first.
            let may_search = buffer.mean_length().is_some();
            let (learned, played) = rayon::join(
                || self.learn_round(&mut *learner, &waiting, &buffer, rate, &mut rng),
                || -> Result<_> {
                    let played = self.play_round(&agent, epsilon, may_search, trials, stream)?;
                    sampler.as_mut().map_or(Ok(()), |sampler| sampler.observe(&played))?;
                    Ok(played)
                },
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
            for episode in &waiting.episodes {
                let memento = Memento {
                    length: episode.steps.len(),
                    episode: (settings.replay > 0).then(|| episode.clone()),
                };
                buffer.add(memento.clone());
                experience.episodes.push(memento);
            }
        }
        self.learn_round(&mut *learner, &waiting, &buffer, rate, &mut rng)?;
        experience.score /= games as f64;
        Ok(Trained { learned: learner.finish(), games, largest_result, experience: Some(experience) })
    }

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
            let value_of = |learner: &mut (dyn Learner + '_), row, was_visited: bool| {
                let batch = &episode.batch;
                let has_just_learned = was_visited && !needs_shuffling;
                let output = if has_just_learned {
                    learner.evaluate_again(batch, row)
                } else {
                    learner.evaluate(batch, row)
                };
                learner.inputs().value(batch, row, output, seats).get()
            };
            returns::for_each_example(
                learner,
                value_of,
                episode,
                self.learning.lambda,
                seats,
                |learner, example| {
                    learn(learner, &episode.batch, example.row, example.target, rate);
                },
            );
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
