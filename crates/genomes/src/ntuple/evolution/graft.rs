//! What a round did to a network, as a change that fits any weights of the old shape.
//!
//! An optimiser keeps both the latest weights and their average, and a learner a history for each weight. All of them
//! must follow.

use base::parallel;
use evolve::Genes;
use evolve::vector::Space;

use crate::learning::StepHistory;
use crate::ntuple::plan::Tuple;
use crate::ntuple::shape::Shape;

/// Steps that have slowed over a long history could not follow a new shape, so only this share of it is kept.
const HISTORY_KEPT: f32 = 0.1;

pub struct Graft {
    /// The code of the new shape.
    pub(super) code: Vec<u32>,
    pub(super) matching: Matching,
    /// For each table of the new shape, what is added to its weights in each bank in turn, if anything is.
    pub(super) changes: Vec<Option<Vec<f32>>>,
}

/// Which tables of a new shape were in an old one.
pub struct Matching {
    pub(super) banks: usize,
    /// For each part of a new bank in order, its length, and where it began in an old bank unless it is new.
    pub(super) tables: Vec<(usize, Option<usize>)>,
}

impl Graft {
    /// Genes of the old shape in the new one, within the limit that `space` sets.
    pub fn apply(&self, genes: &Genes, space: &Space) -> Genes {
        let mut reals = self.matching.carry_over(&genes.reals);
        self.matching.for_each_table(&mut reals, |bank, table, weights| {
            let Some(changes) = &self.changes[table] else { return };
            let changes = &changes[bank * weights.len()..];
            weights.iter_mut().zip(changes).for_each(|(weight, change)| *weight += change);
        });
        Genes {
            code: self.code.clone(),
            log_rates: genes.log_rates,
            lineage: genes.lineage.clone(),
            ..space.confine(reals)
        }
    }

    pub fn matching(&self) -> &Matching {
        &self.matching
    }
}

impl Matching {
    pub(super) fn between(old: &Shape, new: &Shape) -> Self {
        let mut unmatched: Vec<(&Tuple, &usize)> = old.plan.tuples.iter().zip(&old.offsets).collect();
        let mut tables = Vec::new();
        for tuple in &new.plan.tuples {
            let is_same = |(other, _): &(&Tuple, &usize)| {
                other.images == tuple.images && other.digits == tuple.digits && other.timing == tuple.timing
            };
            let old_offset = unmatched.iter().position(is_same).map(|place| *unmatched.remove(place).1);
            tables.push((tuple.entries(), old_offset));
        }
        tables.push((new.plan.other_weights(), old.offsets.last().copied()));
        Self { banks: new.plan.banks(), tables }
    }

    /// A history of the old shape in the new one. New weights have none.
    pub fn apply_to_history(&self, history: &StepHistory) -> StepHistory {
        if history.sums.is_empty() {
            return history.clone();
        }
        let (sums, _) = history.sums.as_chunks::<2>();
        let mut sums = self.carry_over(sums).into_flattened();
        parallel::for_each_chunk(&mut sums, |_, sums| sums.iter_mut().for_each(|sum| *sum *= HISTORY_KEPT));
        StepHistory { sums, ..*history }
    }

    /// Something for each weight of the new shape, from the same for the old. New tables get the default.
    pub fn carry_over<T: Copy + Default + Send + Sync>(&self, old: &[T]) -> Vec<T> {
        let bank_size: usize = self.tables.iter().map(|(length, _)| length).sum();
        self.copy_into(old, vec![T::default(); self.banks * bank_size])
    }

    /// The same, where new tables get what `new` has.
    pub fn overlay(&self, old: &[f32], new: &[f32]) -> Vec<f32> {
        self.copy_into(old, parallel::copy(new))
    }

    fn copy_into<T: Copy + Send + Sync>(&self, old: &[T], mut new: Vec<T>) -> Vec<T> {
        self.for_each_table(&mut new, |bank, table, items| {
            if let (length, Some(offset)) = self.tables[table] {
                items.copy_from_slice(&old[bank * (old.len() / self.banks) + offset..][..length]);
            }
        });
        new
    }

    /// Calls `job` with each table of each bank in a list of the new shape, after their numbers.
    fn for_each_table<T: Send>(
        &self,
        mut list: &mut [T],
        job: impl Fn(usize, usize, &mut [T]) + Sync + Send,
    ) {
        let mut parts = Vec::new();
        for bank in 0..self.banks {
            for (table, &(length, _)) in self.tables.iter().enumerate() {
                parts.extend(list.split_off_mut(..length).map(|items| (bank, table, items)));
            }
        }
        parallel::map(parts, |(bank, table, items)| job(bank, table, items));
    }
}
