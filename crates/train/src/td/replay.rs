//! The method `replay`: one learner with adaptive steps, fed by games on all threads and by experience replay
//! (Lin, 1992).
//!
//! Games come in rounds. While one round is played with a copy of the weights, the round before it is learned, so
//! the result does not depend on the threads.

use std::ops::Range;
use std::sync::Arc;

use arena::episode::Episode;
use arena::parallel::in_parallel;
use arena::{Practice, Practised};
use base::{Result, Rng, Stream};
use evolve::Genes;
use genomes::learning::Learner;
use search::{Agent, Lookahead};

use super::memory::ReplayBuffer;
use super::returns;
use super::trainer::{Experience, Rates, TdTrainer, Trained};
use crate::settings::LEARNING_SAMPLES;

/// However short the game, at least this share of moves is the learner's own.
const MAX_EPSILON: f64 = 0.5;

/// A game of a round.
struct Played {
    game: Practised,
    /// What it was worth to the learner.
    worth: f64,
    is_studied: bool,
}

/// Games that wait to be learned from.
#[derive(Default)]
struct Round {
    games: u64,
    episodes: Vec<Arc<Episode>>,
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
            let (learned, played) = rayon::join(
                || self.learn_round(&mut *learner, &waiting, &buffer, rate, &mut rng),
                || self.play_round(&agent, epsilon, trials, stream),
            );
            waiting = Round::default();
            for Played { game, worth, is_studied } in played? {
                plies += game.result.plies as u64;
                largest_result = largest_result.max(game.result.share.abs());
                experience.score += worth;
                waiting.games += 1;
                waiting.episodes.extend(game.episodes.into_iter().filter(|_| is_studied).map(Arc::new));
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
        trials: Range<u64>,
        stream: Stream,
    ) -> Result<Vec<Played>> {
        let seats = self.game.description().seats.len();
        let worth = |game: &_, seat: usize| self.training.worth(game, seat, seats);
        in_parallel((trials.end - trials.start) as usize, |index| {
            let trial = trials.start + index as u64;
            let partner = self.draw_partner(&mut stream.purpose("sparring").at(trial).rng());
            let game = self.game.practise(&Practice {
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
            let own_seats = partner.map_or(0..seats, |(seat, _)| seat..seat + 1);
            let worth =
                own_seats.clone().map(|seat| worth(&game.result, seat)).sum::<f64>() / own_seats.len() as f64;
            Ok(Played {
                is_studied: partner.is_none() || self.studies(&game.result, stream, trial),
                worth,
                game,
            })
        })
    }

    /// Learns from a round's episodes, and from some out of the buffer.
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
        for episode in round.episodes.iter().chain(&replayed) {
            self.cancel.check()?;
            returns::for_each_example(learner, episode, self.learning.lambda, seats, |learner, example| {
                if needs_shuffling {
                    put_off.push((episode, example));
                } else {
                    returns::learn(learner, episode, example, rate, seats);
                }
            });
        }
        rng.shuffle(&mut put_off);
        for (episode, example) in put_off {
            self.cancel.check()?;
            returns::learn(learner, episode, example, rate, seats);
        }
        Ok(())
    }
}
