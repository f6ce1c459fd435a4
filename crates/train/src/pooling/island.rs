//! How an island that learns adds to the commons, and goes on from them.

use std::sync::Arc;

use base::{Cancel, Result};
use evolve::{Genes, MethodState};

use super::commons::{Commons, Contribution, Merged};
use crate::config::TrainConfig;
use crate::island::{Island, stream};
use crate::objective::Challenge;

/// Weights that have learned for no more generations than this give way to the commons without a match.
const NEWBORN: u64 = 2;

/// How an island has taken in what came of its contribution.
#[derive(Clone, Copy)]
pub enum Settlement {
    Merged,
    /// The commons were unrelated to its weights. It has gone on from them, or has won the right to replace them.
    Adopted,
    Prevailed,
    /// It had given up the weights that it offered.
    Ignored,
}

impl Island {
    /// The latest weights, and their average.
    fn weights_mut(&mut self) -> [&mut Arc<Genes>; 2] {
        match &mut self.optimiser {
            MethodState::Averaging(state) => state.weights_mut(),
            _ => unreachable!("only the optimiser `averaging` pools"),
        }
    }

    /// Whether its next contribution should not wait for its usual time.
    pub fn is_pressed_to_pool(&self, config: &TrainConfig, generation: u64) -> bool {
        self.share.is_pressing(self.is_round_due(config, generation))
    }

    /// What it has to add to the commons, unless it must first see to the round that it was granted.
    /// `session` tells it from an island of the same number anywhere else.
    pub fn offer(&mut self, config: &TrainConfig, session: u64) -> Option<Contribution> {
        if self.share.is_busy_with_a_round() {
            return None;
        }
        let learner = stream(config, self.number, "pooling", session).rng().bits();
        let [latest, _] = self.weights_mut();
        let latest = latest.clone();
        Some(self.share.offer(learner, latest, self.pool.last_round))
    }

    /// Takes in what came of its contribution, and returns how, and how many games that took.
    pub fn take_back(
        &mut self,
        config: &TrainConfig,
        offered: &Contribution,
        merged: Merged,
        generation: u64,
        cancel: &Cancel,
    ) -> Result<(Settlement, u64)> {
        if !self.share.awaits_an_answer() {
            return Ok((Settlement::Ignored, 0));
        }
        let [latest, average] = self.weights_mut().map(|genes| genes.clone());
        let mut games = 0;
        let settlement =
            if matches!(merged, Merged::Into(_)) { Settlement::Merged } else { Settlement::Adopted };
        let (weights, last_round) = match merged {
            Merged::Into(commons) => {
                self.share.settle(&*config.representation, offered, commons, [&latest, &average])
            }
            Merged::Unrelated(commons) => {
                if generation > NEWBORN || config.representation.start().is_some() {
                    games = 2 * config.migration.games;
                    if self.is_stronger(config, &latest, &commons, generation, cancel)? {
                        self.share.replace(&commons);
                        return Ok((Settlement::Prevailed, games));
                    }
                }
                let genes = Arc::new(Genes { log_rates: latest.log_rates, ..Genes::clone(&commons.genes) });
                ([genes.clone(), genes], self.share.adopt(commons))
            }
        };
        if let Some(evolution) =
            config.representation.tuple_evolution().filter(|_| latest.code != weights[0].code)
        {
            self.memory.follow(&evolution.matching(&latest, &weights[0]));
        }
        self.pool.last_round = last_round;
        self.weights_mut().into_iter().zip(weights).for_each(|(old, new)| *old = new);
        Ok((settlement, games))
    }

    /// Whether its weights should take the place of commons that they cannot be merged with.
    ///
    /// The older of the two gives way only to proof, so that learners of equal strength do not take turns.
    fn is_stronger(
        &self,
        config: &TrainConfig,
        own: &Genes,
        commons: &Commons,
        generation: u64,
        cancel: &Cancel,
    ) -> Result<bool> {
        let is_older = self.share.is_older_than(commons);
        let [older, younger] = if is_older { [own, &commons.genes] } else { [&commons.genes, own] };
        let challenge = Challenge {
            champion: config.model(older),
            challenger: config.model(younger),
            needs_proof: true,
            games: Some(config.migration.games),
            hall_of_fame: &[],
            stream: stream(config, self.number, "migration", generation),
            cancel,
        };
        Ok(config.objective.beats_champion(&challenge)? != is_older)
    }
}
