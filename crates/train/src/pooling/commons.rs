//! The weights that pooled learners have in common, and the three-way merge that adds one learner's changes to them.

use std::sync::Arc;

use base::parallel;
use evolve::Genes;
use genomes::Representation;
use serde::{Deserialize, Serialize};

/// A round that was granted is given up after each learner has had about this many generations.
const PATIENCE: f64 = 40.0;
/// No count in a sound ledger comes near this, and sums of those below it cannot overflow.
const MAX_COUNT: u64 = 1 << 48;

#[derive(Clone, Serialize, Deserialize)]
pub struct Commons {
    pub genes: Arc<Genes>,
    pub ledger: Ledger,
}

/// What has gone into the commons.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
pub struct Ledger {
    /// A number that is equal for commons of which one has grown out of the other.
    pub(super) line: u64,
    /// Those of all the learners together.
    pub generations: u64,
    pub games: u64,
    /// The generation of the last round of evolution.
    pub(super) last_round: u64,
    /// The learner that has been granted the next, and in which generation.
    pub(super) grant: Option<(u64, u64)>,
}

impl Ledger {
    pub fn is_sound(&self) -> bool {
        let (_, granted) = self.grant.unwrap_or_default();
        [self.generations, self.games, self.last_round, granted].iter().all(|&count| count < MAX_COUNT)
    }
}

/// What a learner has to add.
#[derive(Clone)]
pub struct Contribution {
    /// A number that tells the learner from all others.
    pub(super) learner: u64,
    /// The commons that it went on from, unless it has had no part in any.
    pub(super) base: Option<Commons>,
    /// Their weights as its own rounds of evolution have changed them, if it has held any since.
    pub(super) grafted: Option<Arc<Genes>>,
    /// Its weights, with the ledger that they have if they become the commons.
    pub(super) own: Commons,
    /// The line of commons that it has beaten, and may take the place of.
    pub(super) beaten: Option<u64>,
}

/// What comes of a contribution.
pub enum Merged {
    /// The new commons, which hold it.
    Into(Commons),
    /// The commons as they were, since they cannot be merged with it. The stronger of the two should go on.
    Unrelated(Commons),
}

impl Contribution {
    /// Merges this into the commons as they now are, if there are any. The representation must admit their genes.
    pub fn merge(&self, representation: &dyn Representation, current: Option<Commons>) -> Merged {
        let Some(theirs) = current else { return self.with_grant(representation, self.own.clone(), 1.0) };
        if self.beaten == Some(theirs.ledger.line) {
            // It must not count as the younger, or those who knew the old line would put that back.
            let generations = self.own.ledger.generations.max(theirs.ledger.generations + 1);
            let line = base::mix(theirs.ledger.line, self.learner);
            let ledger = Ledger { line, generations, ..self.own.ledger };
            return self.with_grant(representation, Commons { ledger, ..self.own.clone() }, 1.0);
        }
        let Some(base) = self.base.as_ref().filter(|base| base.ledger.line == theirs.ledger.line) else {
            return Merged::Unrelated(theirs);
        };
        if self.grafted.is_some() && theirs.genes.code != base.genes.code {
            return Merged::Unrelated(theirs);
        }

        let own_games = self.own.ledger.games.saturating_sub(base.ledger.games);
        let their_games = theirs.ledger.games.saturating_sub(base.ledger.games);
        let learners = 1.0 + their_games as f64 / own_games.max(1) as f64;
        let ledger = Ledger {
            generations: theirs.ledger.generations + (self.own.ledger.generations - base.ledger.generations),
            games: theirs.ledger.games + own_games,
            last_round: theirs.ledger.last_round.max(self.own.ledger.last_round),
            grant: theirs.ledger.grant.filter(|_| self.grafted.is_none()),
            ..theirs.ledger
        };
        let genes = Arc::new(self.merge_genes(representation, &base.genes, &theirs.genes, learners));
        self.with_grant(representation, Commons { genes, ledger }, learners)
    }

    fn merge_genes(
        &self,
        representation: &dyn Representation,
        base: &Genes,
        theirs: &Genes,
        learners: f64,
    ) -> Genes {
        let own = &*self.own.genes;
        let shaped = if self.grafted.is_some() { own } else { theirs };
        let start = self.grafted.as_deref().unwrap_or(base);
        let own_changes = changes(representation, start, own, shaped);
        let share = share_of_changes(learners);
        let mut reals = match &self.grafted {
            Some(grafted) => sum(&grafted.reals, &changes(representation, base, theirs, shaped)),
            None => parallel::copy(&theirs.reals),
        };
        parallel::for_each_chunk(&mut reals, |first, weights| {
            weights
                .iter_mut()
                .zip(&own_changes[first..])
                .for_each(|(weight, change)| *weight += share * change);
        });
        with_weights(representation, shaped, reals)
    }

    /// Grants this learner the next round of evolution, if one is due and no other is at it.
    fn with_grant(&self, representation: &dyn Representation, mut commons: Commons, learners: f64) -> Merged {
        let Ledger { generations, last_round, grant, .. } = commons.ledger;
        let is_taken = grant.is_some_and(|(learner, granted)| {
            learner != self.learner
                && generations < granted + (PATIENCE * learners).min(MAX_COUNT as f64) as u64
        });
        let is_due = representation
            .tuple_evolution()
            .is_some_and(|evolution| evolution.is_due(last_round, generations + 1));
        if is_due && !is_taken {
            commons.ledger.grant = Some((self.learner, generations));
        }
        Merged::Into(commons)
    }
}

/// How much of its changes each of so many equal learners adds.
///
/// They all correct the same errors, and each correction arrives after those of the others. Beyond a share of about
/// π / (2n - 1), an error that each corrects in full would swing ever wider (Levin and May, 1976).
fn share_of_changes(learners: f64) -> f32 {
    (3.0 / (2.0 * learners - 1.0)).min(1.0) as f32
}

/// By how much each weight has changed from `before` to `after`, laid out as `shaped` has its weights.
///
/// A table that is not in all three has not changed.
pub(super) fn changes(
    representation: &dyn Representation,
    before: &Genes,
    after: &Genes,
    shaped: &Genes,
) -> Vec<f32> {
    let mut changes = parallel::copy(&after.reals);
    let earlier = match representation.tuple_evolution().filter(|_| before.code != after.code) {
        Some(evolution) => &evolution.matching(before, after).overlay(&before.reals, &after.reals),
        None => &before.reals,
    };
    parallel::for_each_chunk(&mut changes, |first, changes| {
        changes.iter_mut().zip(&earlier[first..]).for_each(|(change, earlier)| *change -= earlier);
    });
    match representation.tuple_evolution().filter(|_| after.code != shaped.code) {
        Some(evolution) => evolution.matching(after, shaped).carry_over(&changes),
        None => changes,
    }
}

pub(super) fn sum(weights: &[f32], changes: &[f32]) -> Vec<f32> {
    let mut sums = parallel::copy(weights);
    parallel::for_each_chunk(&mut sums, |first, sums| {
        sums.iter_mut().zip(&changes[first..]).for_each(|(sum, change)| *sum += change);
    });
    sums
}

/// Genes like `model`, with these weights brought within their limit.
pub(super) fn with_weights(representation: &dyn Representation, model: &Genes, reals: Vec<f32>) -> Genes {
    let space = representation.space().expect("the optimiser `averaging` needs a space");
    Genes {
        code: model.code.clone(),
        log_rates: model.log_rates,
        lineage: model.lineage.clone(),
        ..space.confine(reals)
    }
}

#[cfg(test)]
mod tests {
    use super::share_of_changes;

    #[test]
    fn an_error_that_every_learner_nearly_corrects_dies_away() {
        for learners in [1, 2, 3, 4, 16, 100] {
            // The error of the commons after each turn. A learner corrects the one that it saw at its last.
            let mut errors = vec![1.0; learners];
            for turn in 0..1000 * learners {
                let correction = share_of_changes(learners as f64) * 0.95 * errors[turn];
                errors.push(errors[errors.len() - 1] - correction);
            }
            assert!(errors.iter().rev().take(4 * learners).all(|error| error.abs() < 1e-3), "{learners}");
        }
    }
}
