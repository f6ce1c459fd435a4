//! One learner's side of the commons: what it went on from, and whether it may hold a round of evolution.

use std::sync::Arc;

use evolve::Genes;
use genomes::Representation;
use serde::{Deserialize, Serialize};

use super::commons::{Commons, Contribution, Ledger, changes, sum, with_weights};
use crate::td::ErrorSampler;

/// Checkpoints store its fields by name.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Share {
    base: Option<Commons>,
    /// The base's weights as the learner's own rounds have changed them since.
    grafted: Option<Arc<Genes>>,
    /// What the learner's own weights have been through, in the commons and since.
    ledger: Ledger,
    beaten: Option<u64>,
    rounds: Rounds,
    /// The errors that a node has collected for its next round. A new session collects them again.
    #[serde(skip)]
    pub(crate) sampler: Option<ErrorSampler>,
}

/// When a learner holds a round of evolution.
#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Rounds {
    /// Whenever one is due, as a learner does alone.
    #[default]
    WhenDue,
    NotUntilGranted,
    Next,
}

impl Share {
    /// The number of a learner's generation, with those that the others have added to its weights.
    pub fn age(&self, generation: u64) -> u64 {
        generation.max(self.ledger.generations)
    }

    /// The games that its weights have learned from, if some were in the commons.
    pub fn pooled_games(&self) -> Option<u64> {
        self.base.is_some().then_some(self.ledger.games)
    }

    pub fn holds_round(&self, is_due: bool) -> bool {
        self.rounds == Rounds::Next || (self.rounds == Rounds::WhenDue && is_due)
    }

    /// Whether others are waiting for its tuples, or it for leave to breed some.
    pub fn is_pressing(&self, is_due: bool) -> bool {
        self.grafted.is_some() || (is_due && self.ledger.grant.is_none())
    }

    pub fn is_granted_a_round(&self) -> bool {
        self.rounds == Rounds::Next
    }

    /// Whether its next generation must hold the round that it was granted, or begin to collect errors for it.
    pub fn is_busy_with_a_round(&self) -> bool {
        self.is_granted_a_round() && self.sampler.as_ref().is_none_or(ErrorSampler::is_full)
    }

    /// Counts a generation that has been learned.
    pub fn count(&mut self, generation: u64, games: u64) {
        self.ledger.generations = self.age(generation) + 1;
        self.ledger.games += games;
    }

    /// Follows a round that the learner has held.
    pub fn follow(&mut self, graft: impl Fn(&Genes) -> Genes) {
        let base = self.base.as_ref().map(|base| &base.genes);
        self.grafted = self.grafted.as_ref().or(base).map(|genes| Arc::new(graft(genes)));
        if self.rounds == Rounds::Next {
            self.rounds = Rounds::NotUntilGranted;
        }
    }

    /// For a learner that cannot reach the commons. It can still add to them later.
    pub fn go_alone(&mut self) {
        self.rounds = Rounds::WhenDue;
    }

    /// For weights that no longer come from the commons.
    pub fn break_off(&mut self) {
        *self = Self { ledger: self.ledger, ..Self::default() };
    }

    /// What the learner has to add. It holds no round until it has the answer, or goes alone.
    pub fn offer(&mut self, learner: u64, genes: Arc<Genes>, last_round: u64) -> Contribution {
        self.rounds = Rounds::NotUntilGranted;
        let line = self.base.as_ref().map_or(learner, |base| base.ledger.line);
        let own = Commons { genes, ledger: Ledger { line, last_round, grant: None, ..self.ledger } };
        Contribution {
            learner,
            base: self.base.clone(),
            grafted: self.grafted.clone(),
            own,
            beaten: self.beaten,
        }
    }

    /// Whether the learner's weights have been through more than these commons.
    pub fn is_older_than(&self, commons: &Commons) -> bool {
        self.ledger.generations > commons.ledger.generations
    }

    /// Has the next contribution take the place of these commons.
    pub fn replace(&mut self, commons: &Commons) {
        self.beaten = Some(commons.ledger.line);
    }

    /// Goes on from commons that the learner has no part in. Returns the generation of their last round.
    pub fn adopt(&mut self, commons: Commons) -> u64 {
        let ledger = commons.ledger;
        *self = Self { base: Some(commons), ledger, rounds: Rounds::NotUntilGranted, ..Self::default() };
        ledger.last_round
    }

    /// Goes on from the commons that hold a contribution, with what has been learned since that was offered.
    /// Takes the learner's latest weights and their average, and returns the new ones, and the commons' last round.
    pub fn settle(
        &mut self,
        representation: &dyn Representation,
        offered: &Contribution,
        commons: Commons,
        [latest, average]: [&Arc<Genes>; 2],
    ) -> ([Arc<Genes>; 2], u64) {
        let shaped = &*commons.genes;
        let since = changes(representation, &offered.own.genes, latest, shaped);
        let in_new_shape = |old: &Genes, reals| {
            Arc::new(Genes { code: shaped.code.clone(), ..with_weights(representation, old, reals) })
        };
        let new_latest = in_new_shape(latest, sum(&shaped.reals, &since));
        // What a round has handed from table to table cannot be told from the rest, so the average moves with it all.
        let new_average = if latest.code == shaped.code {
            average.clone()
        } else {
            in_new_shape(average, sum(&new_latest.reals, &changes(representation, latest, average, shaped)))
        };

        let generations = self.ledger.generations - offered.own.ledger.generations;
        let games = self.ledger.games - offered.own.ledger.games;
        let is_granted = commons.ledger.grant.is_some_and(|(learner, _)| learner == offered.learner);
        let sampler = self.sampler.take();
        let last_round = self.adopt(commons);
        self.ledger.generations += generations;
        self.ledger.games += games;
        if is_granted {
            self.rounds = Rounds::Next;
            self.sampler = sampler;
        }
        ([new_latest, new_average], last_round)
    }

    /// Whether it still waits for an answer to its offer, and has not given up those weights since.
    pub fn awaits_an_answer(&self) -> bool {
        self.rounds == Rounds::NotUntilGranted
    }
}
