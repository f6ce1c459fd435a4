//! The method `replay`: one learner with adaptive steps, fed by games on all threads and by experience replay
//! (Lin, 1992).
//!
//! Games come in rounds. While one round is played with a copy of the weights, the round before it is learned, so
//! the result does not depend on the threads.

use std::sync::Arc;

use arena::episode::Episode;
use base::{Result, Rng, Stream};
use evolve::Genes;
use genomes::learning::Learner;
use search::Examples;

use super::errors::ErrorSampler;
use super::memory::{Memento, ReplayBuffer};
use super::self_play::Played;
use super::trainer::{Experience, Rates, TdTrainer, Trained};
use super::{returns, tree};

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
