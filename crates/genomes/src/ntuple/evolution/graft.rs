//! What a round did to a network, as a change that fits any weights of the old shape.
//!
//! An optimiser keeps both the latest weights and their average, and a learner a history for each weight. All of them
//! must follow.

use evolve::Genes;
use evolve::vector::Space;

use crate::learning::StepHistory;

/// Steps that have slowed over a long history could not follow a new shape, so only this share of it is kept.
const HISTORY_KEPT: f32 = 0.1;

pub struct Graft {
    /// The code of the new shape.
    pub(super) code: Vec<u32>,
    pub(super) banks: usize,
    /// The parts of a new bank, in order.
    pub(super) scions: Vec<Scion>,
}

/// One table of the new shape.
pub struct Scion {
    /// Where it began in an old bank, unless it is new.
    pub old_offset: Option<usize>,
    /// What is added to its weights, in each bank in turn.
    pub changes: Vec<f32>,
}

impl Graft {
    /// Genes of the old shape in the new one, within the limit that `space` sets.
    pub fn apply(&self, genes: &Genes, space: &Space) -> Genes {
        let mut reals = self.carry_over(&genes.reals);
        let changes = (0..self.banks).flat_map(|bank| {
            self.scions
                .iter()
                .flat_map(move |scion| &scion.changes[bank * self.length(scion)..][..self.length(scion)])
        });
        let mut weights = reals.iter_mut();
        changes.for_each(|change| *weights.next().expect("each weight has a change") += change);
        Genes {
            code: self.code.clone(),
            log_rates: genes.log_rates,
            lineage: genes.lineage.clone(),
            ..space.confine(reals)
        }
    }

    /// A history of the old shape in the new one. New weights have none.
    pub fn apply_to_history(&self, history: &StepHistory) -> StepHistory {
        if history.sums.is_empty() {
            return history.clone();
        }
        let (sums, _) = history.sums.as_chunks::<2>();
        let mut sums = self.carry_over(sums).into_flattened();
        sums.iter_mut().for_each(|sum| *sum *= HISTORY_KEPT);
        StepHistory { sums, ..*history }
    }

    fn length(&self, scion: &Scion) -> usize {
        scion.changes.len() / self.banks
    }

    /// Something for each weight of the new shape, from the same for the old.
    fn carry_over<T: Copy + Default>(&self, old: &[T]) -> Vec<T> {
        let mut new = Vec::new();
        for bank in old.chunks(old.len() / self.banks) {
            for scion in &self.scions {
                match scion.old_offset {
                    Some(offset) => new.extend_from_slice(&bank[offset..][..self.length(scion)]),
                    None => new.resize(new.len() + self.length(scion), T::default()),
                }
            }
        }
        new
    }
}
