//! Pooled learning between generations: among a run's own islands, or for a cluster to drive.

use base::{Cancel, Result};

use super::commons::{Contribution, Merged};
use super::island::Settlement;
use crate::trainer::Trainer;

/// One island's contribution, on its way to the commons.
#[derive(Clone)]
pub struct Offer {
    island: usize,
    pub contribution: Contribution,
}

impl Trainer<'_> {
    /// Each island in turn adds to the commons that the checkpoint holds.
    pub(crate) fn pool_islands(&mut self, cancel: &Cancel) -> Result<()> {
        for turn in 0..self.checkpoint.islands.len() {
            let Some(offer) = self.offer(turn, 0) else { continue };
            let merged =
                offer.contribution.merge(&*self.config.representation, self.checkpoint.commons.clone());
            if let Merged::Into(commons) = &merged {
                self.checkpoint.commons = Some(commons.clone());
            }
            self.take_back(&offer, merged, cancel)?;
        }
        Ok(())
    }

    /// Whether an island's next contribution should not wait for its usual time.
    pub fn is_pressed_to_pool(&self) -> bool {
        let generation = self.checkpoint.generations;
        self.checkpoint.islands.iter().any(|island| island.is_pressed_to_pool(self.config, generation))
    }

    /// The contribution of the island whose turn it is, if it has one. No other session may have this number.
    ///
    /// Until [`Self::take_back`] or [`Self::go_alone`], that island holds no round of evolution.
    pub fn offer(&mut self, turn: usize, session: u64) -> Option<Offer> {
        let island = turn % self.checkpoint.islands.len();
        let contribution = self.checkpoint.islands[island].offer(self.config, session)?;
        Some(Offer { island, contribution })
    }

    /// Takes in what came of an offer. There may have been generations since.
    pub fn take_back(&mut self, offer: &Offer, merged: Merged, cancel: &Cancel) -> Result<Settlement> {
        let checkpoint = &mut self.checkpoint;
        let island = &mut checkpoint.islands[offer.island];
        let (settlement, games) =
            island.take_back(self.config, &offer.contribution, merged, checkpoint.generations, cancel)?;
        checkpoint.games += games;
        Ok(settlement)
    }

    /// Lets every island hold its own rounds of evolution again, since the commons cannot be reached.
    pub fn go_alone(&mut self) {
        self.checkpoint.islands.iter_mut().for_each(|island| island.share.go_alone());
    }
}
