//! A recipe's `[genome.evolution]` section.

use base::text::counted;
use base::{Error, Result, within};
use serde::{Deserialize, Serialize};

use crate::ntuple::plan::{MAX_IMAGES, Tuple};
use crate::ntuple::shape::{MAX_WEIGHTS, Shape};

const USUAL_ROOM: usize = 1_000_000;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The generations before the first round.
    pub every: u64,
    /// The gap after a round is longer than that by this share of the generations so far.
    pub slowing: f64,
    /// How many positions of fresh games a round goes by.
    pub positions: usize,
    /// How far ahead their errors look, as for learning.
    pub lambda: f64,
    /// The most tuples that join in a round.
    pub winners: usize,
    /// How many candidates are bred for each of them.
    pub children: usize,
    /// The most look-ups for one position.
    pub max_lookups: usize,
    /// The most weights in the network. By default there is room for [`USUAL_ROOM`] more than it begins with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_weights: Option<usize>,
    /// The most entries in a new tuple's table.
    pub max_entries: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            every: 3,
            slowing: 0.15,
            positions: 40_000,
            lambda: 0.0,
            winners: 8,
            children: 48,
            max_lookups: 256,
            max_weights: None,
            max_entries: 110_000,
        }
    }
}

impl Settings {
    /// Refuses settings that are out of range, or a limit on weights that the first tuples already break.
    pub(super) fn limits(&self, first_shape: &Shape) -> Result<Limits> {
        within("every", self.every, 1..=1_000_000)?;
        within("slowing", self.slowing, 0.0..=10.0)?;
        within("positions", self.positions, 100..=1_000_000)?;
        within("lambda", self.lambda, 0.0..=1.0)?;
        within("winners", self.winners, 1..=100)?;
        within("children", self.children, 1..=1000)?;
        within("max_lookups", self.max_lookups, 1..=MAX_IMAGES)?;
        within("max_entries", self.max_entries, 2..=MAX_WEIGHTS)?;
        let first = first_shape.weight_count();
        let weights = self.max_weights.unwrap_or((first + USUAL_ROOM).min(MAX_WEIGHTS));
        within("max_weights", weights, 1..=MAX_WEIGHTS)?;
        if first > weights {
            let message = format!(
                "the network begins with {}; allow that many, or begin with smaller `genome.tuples` and no `start`",
                counted(first as u64, "weight")
            );
            return Err(Error::input(message).under("max_weights"));
        }
        Ok(Limits { lookups: self.max_lookups, weights })
    }
}

/// How large a network may be.
#[derive(Clone, Copy)]
pub struct Limits {
    pub lookups: usize,
    pub weights: usize,
}

impl Limits {
    /// The share of both limits that a tuple takes up, in a network with this many banks.
    pub fn cost(self, tuple: &Tuple, banks: usize) -> f64 {
        tuple.images.len() as f64 / self.lookups as f64
            + (banks * tuple.entries()) as f64 / self.weights as f64
    }

    /// The share of the nearer limit that a network has reached.
    pub fn fullness(self, shape: &Shape) -> f64 {
        let by_lookups = shape.plan.images().count() as f64 / self.lookups as f64;
        by_lookups.max(shape.weight_count() as f64 / self.weights as f64).min(1.0)
    }
}
