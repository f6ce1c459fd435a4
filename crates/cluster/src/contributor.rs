//! When a learner adds to its cluster's commons, and what it does with the answer.

use std::time::{Duration, Instant};

use base::text::counted;
use base::{Cancel, Result};
use train::pooling::{Contribution, Merged, Offer, Settlement};
use train::{MigrationLog, Trainer};

use crate::commons::Receipt;
use crate::pace;
use crate::server::{Answer, Failure};

/// How long it waits to contribute again after the server was silent, and after it refused.
const AFTER_SILENCE: Duration = Duration::from_secs(1);
const AFTER_REFUSAL: Duration = Duration::from_secs(20);

pub struct Contributor {
    /// What tells its commons from those of other recipes.
    key: u64,
    /// Whether the last contribution failed, and whether any has had an answer.
    has_failed: bool,
    has_joined: bool,
    /// The contribution that is under way, and when it was offered.
    offer: Option<(Offer, Instant)>,
    /// How many there have been. The islands take turns.
    turn: usize,
    /// When the next may be made if there is a round of evolution at stake, and when it is made otherwise.
    earliest: Instant,
    due: Instant,
}

impl Contributor {
    pub fn new(key: u64) -> Self {
        let now = Instant::now();
        Self { key, has_failed: false, has_joined: false, offer: None, turn: 0, earliest: now, due: now }
    }

    /// The key of the commons that hold this node's learning, unless it is out of touch with them.
    pub fn commons(&self) -> Option<u64> {
        (!self.has_failed).then_some(self.key)
    }

    pub fn is_waiting(&self) -> bool {
        self.offer.is_some()
    }

    /// The next contribution, if it is time for one.
    pub fn offer(&mut self, trainer: &mut Trainer<'_>, ticket: u64) -> Option<Contribution> {
        let now = Instant::now();
        let is_time = now >= self.due || (now >= self.earliest && trainer.is_pressed_to_pool());
        if self.is_waiting() || !is_time {
            return None;
        }
        self.turn += 1;
        let (offer, _) = self.offer.insert((trainer.offer(self.turn, ticket)?, now));
        Some(offer.contribution.clone())
    }

    /// Goes on from the commons that the last contribution met, or alone if it could not be made.
    pub fn take_receipt(
        &mut self,
        answer: Answer<Receipt>,
        age: Duration,
        trainer: &mut Trainer<'_>,
        log: &mut dyn MigrationLog,
        cancel: &Cancel,
    ) -> Result<()> {
        let Some((offer, offered)) = self.offer.take() else { return Ok(()) };
        self.has_failed = answer.is_err();
        let Receipt { merged, bytes, was_unfit, was_first } = match answer {
            Ok(receipt) => receipt,
            Err(failure) => {
                let pause =
                    if matches!(failure, Failure::Refused(_)) { AFTER_REFUSAL } else { AFTER_SILENCE };
                self.due = Instant::now() + pause;
                self.earliest = self.due;
                trainer.go_alone();
                return Ok(());
            }
        };
        let (least, usual) = pace::between_contributions(bytes, age);
        self.earliest = offered + least;
        self.due = offered + usual;
        if was_unfit {
            log.dropped();
        }
        let has_joined = std::mem::replace(&mut self.has_joined, true);
        let (Merged::Into(commons) | Merged::Unrelated(commons)) = &merged;
        let is_untrained = commons.ledger.games == 0;
        let games = counted(commons.ledger.games, "game");
        match cancel.unless_cancelled(trainer.take_back(&offer, merged, cancel))? {
            Some(Settlement::Merged) if was_first => log.note(
                "The cluster has no weights for these rules and this recipe, so this node's are the first. Only nodes with the same will pool with it.",
            ),
            Some(Settlement::Merged) if !has_joined => {
                log.note(&format!("This node pools with the cluster again, whose weights have learned from {games}."));
            }
            Some(Settlement::Adopted) if is_untrained => log.note("This node pools with another that has just begun."),
            Some(Settlement::Adopted) => {
                log.note(&format!("This node goes on from the cluster's weights, which have learned from {games}."));
            }
            Some(Settlement::Prevailed) => {
                log.note("This node's weights cannot be merged with the cluster's, and after a match take their place.");
            }
            _ => {}
        }
        Ok(())
    }
}
