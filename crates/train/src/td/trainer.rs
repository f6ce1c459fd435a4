//! One generation's learning, whatever its method: the rates, the partners, and the watch for divergence.
//!
//! The learning rate and epsilon can be self-adaptive: each candidate mutates their logarithms, and selection keeps
//! those that served.

use std::sync::Arc;

use arena::{AnyGame, Conditions, GameResult};
use base::parallel::in_parallel;
use base::{Cancel, Result, Rng, Stream};
use evolve::{Candidate, Genes};
use genomes::Representation;
use genomes::learning::{BatchLearner, Learned};
use search::{Agent, Lookahead};

use super::memory::{Memento, Memory};
use crate::contestant::Contestant;
use crate::policy_gradient::CriticState;
use crate::settings::{Learning, Training};

/// The logarithm of a self-adaptive rate can move this far from what the recipe says.
const MAX_DRIFT: f32 = 1.5;
/// Learning has diverged once a weight is this many times the largest result of any game.
const DIVERGENCE: f64 = 1000.0;
/// The learning rate is halved at each divergence, this often at most.
const MAX_HALVINGS: u64 = 20;

pub struct TdTrainer<'a> {
    pub game: &'a dyn AnyGame,
    pub representation: &'a dyn Representation,
    pub learning: &'a Learning,
    pub training: &'a Training,
    pub conditions: &'a Conditions,
    pub lookahead: Lookahead,
    /// The opponents of the games that are not self-play.
    pub partners: &'a [Contestant],
    pub memory: &'a Memory,
    pub generation: u64,
    pub cancel: &'a Cancel,
}

/// What a generation's learning has done, besides changing the candidates.
#[derive(Default)]
pub struct LearningReport {
    pub games: u64,
    /// The memory for the next generation.
    pub memory: Memory,
    /// The mean worth of a lone candidate's games, which then serves as its fitness.
    pub lone_score: Option<f64>,
    pub warning: Option<String>,
}

/// The factors on the recipe's learning rate and epsilon.
#[derive(Clone, Copy)]
pub struct Rates {
    pub learning: f64,
    pub epsilon: f64,
}

/// One candidate after its games.
pub struct Trained {
    pub learned: Learned,
    pub games: u64,
    pub largest_result: f64,
    /// Absent for a method that keeps nothing.
    pub experience: Option<Experience>,
}

pub struct Experience {
    pub episodes: Vec<Memento>,
    /// The mean worth of the games to the candidate.
    pub score: f64,
    /// The critic of a policy gradient, as it now is.
    pub critic: Option<CriticState>,
}

impl<'a> TdTrainer<'a> {
    pub(super) fn train_by(
        &self,
        method: impl Fn(usize, &Genes, Rates, Stream) -> Result<Trained> + Sync,
        candidates: &mut [Candidate],
        stream: Stream,
    ) -> Result<LearningReport> {
        let all_trained = in_parallel(candidates.len(), |index| {
            let genes = &candidates[index].genes;
            let stream = stream.at(index as u64);
            let log_rates = self.mutate_rates(genes.log_rates, stream);
            let [learning, epsilon] = log_rates.map(|log_rate| libm::exp(log_rate.into()));
            let learning = learning / f64::from(1 << self.memory.divergences.min(MAX_HALVINGS));
            Ok((log_rates, method(index, genes, Rates { learning, epsilon }, stream)?))
        })?;

        let mut report = LearningReport { memory: self.memory.clone(), ..LearningReport::default() };
        let memory = &mut report.memory;
        if memory.scale == 0.0 {
            let weights = candidates.iter().flat_map(|candidate| &candidate.genes.reals);
            memory.scale = weights.fold(1.0, |largest, &weight| largest.max(weight.abs().into()));
        }
        memory.scale =
            all_trained.iter().fold(memory.scale, |scale, (_, trained)| scale.max(trained.largest_result));
        let is_lone = candidates.len() == 1;
        let mut has_diverged = false;
        for (candidate, (log_rates, trained)) in candidates.iter_mut().zip(all_trained) {
            report.games += trained.games;
            if let Some(Experience { episodes, score, critic }) = trained.experience {
                report.lone_score = is_lone.then_some(score);
                episodes.into_iter().for_each(|episode| memory.buffer.add(episode));
                if let Some(critic) = critic {
                    memory.critic = Arc::new(critic);
                }
            }
            let Learned { genes, history, largest, has_broken } = trained.learned;
            if has_broken || largest > DIVERGENCE * memory.scale {
                has_diverged = true;
                continue;
            }
            // All began from one history, and any one's is as good as another's.
            memory.history = Arc::new(history);
            let Genes { code, lineage, .. } = &*candidate.genes;
            candidate.genes =
                Arc::new(Genes { log_rates, code: code.clone(), lineage: lineage.clone(), ..genes });
        }
        if has_diverged {
            memory.divergences += 1;
            report.warning = (memory.divergences == 1).then(|| self.divergence_warning());
        }
        Ok(report)
    }

    /// These genes as a learner with adaptive steps, which learns `in_batches` if the genome can.
    pub(super) fn batch_learner(&self, genes: &Genes, in_batches: bool) -> Box<dyn BatchLearner + '_> {
        let Self { representation, memory, .. } = self;
        let learner = in_batches.then(|| representation.batch_learner(genes, &memory.history)).flatten();
        learner.unwrap_or_else(|| {
            let learner = representation.adaptive_learner(genes, &memory.history);
            Box::new(learner.expect("checked when the run was set up"))
        })
    }

    fn divergence_warning(&self) -> String {
        format!(
            "learning diverged in generation {}: a weight overflowed or grew far beyond any result of the game, or a network's units all went dead. Each time that happens, what was learned in that generation is dropped and the learning rate is halved. Lower `learning.rate`, or if scores run to billions, scale them down",
            self.generation
        )
    }

    fn mutate_rates(&self, log_rates: [f32; 2], stream: Stream) -> [f32; 2] {
        // A stream's name decides its numbers, so it cannot change.
        let mut rng = stream.purpose("habits").rng();
        log_rates.map(|log_rate| {
            let step = (self.learning.self_adaptation * rng.normal()) as f32;
            (log_rate + step).clamp(-MAX_DRIFT, MAX_DRIFT)
        })
    }

    /// The generation, in units of the one in which the rate has halved. Without one it is 0.
    pub(super) fn decay(&self) -> f64 {
        if self.learning.decay == 0 { 0.0 } else { self.generation as f64 / self.learning.decay as f64 }
    }

    /// The learner's seat and its opponent in the next game, unless that is self-play.
    pub(super) fn draw_partner(&self, draws: &mut Rng) -> Option<(usize, &'a Agent)> {
        if self.partners.is_empty() || !draws.chance(self.learning.sparring) {
            return None;
        }
        let partner = &draws.pick(self.partners).agent;
        Some((draws.below(self.game.description().seats.len()), partner))
    }

    /// Whether a game against a partner is learned from.
    pub(super) fn studies(&self, game: &GameResult, stream: Stream, trial: u64) -> bool {
        let is_win = self.game.description().seats.len() > 1 && game.share >= 1.0;
        !is_win || stream.purpose("wins").at(trial).rng().chance(self.learning.wins_studied)
    }
}
