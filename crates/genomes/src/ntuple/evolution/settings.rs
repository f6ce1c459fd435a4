//! A recipe's `[genome.evolution]` section.

use base::text::counted;
use base::{Error, Result, within};
use serde::{Deserialize, Serialize};

use crate::ntuple::plan::{MAX_IMAGES, Tuple};
use crate::ntuple::shape::{MAX_WEIGHTS, Shape};

const USUAL_ROOM: usize = 1_000_000;
const MAX_POSITIONS: usize = 1_000_000;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// The generations before the first round.
    pub every: u64,
    /// The gap after a round is longer than that by this share of the generations so far.
    pub slowing: f64,
    /// How many positions of fresh games a round goes by.
    pub positions: usize,
    /// As the gaps lengthen, that number and the usual room for weights grow in step, up to this many times.
    #[serde(skip_serializing_if = "is_one")]
    pub growth: usize,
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

/// A recipe's text is hashed, so one without `growth` is written back without it.
fn is_one(growth: &usize) -> bool {
    *growth == 1
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            every: 3,
            slowing: 0.15,
            positions: 40_000,
            growth: 1,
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
    pub(super) fn check(&self, first_shape: &Shape) -> Result<()> {
        within("every", self.every, 1..=1_000_000)?;
        within("slowing", self.slowing, 0.0..=10.0)?;
        within("positions", self.positions, 100..=MAX_POSITIONS)?;
        within("growth", self.growth, 1..=100)?;
        within("lambda", self.lambda, 0.0..=1.0)?;
        within("winners", self.winners, 1..=100)?;
        within("children", self.children, 1..=1000)?;
        within("max_lookups", self.max_lookups, 1..=MAX_IMAGES)?;
        within("max_entries", self.max_entries, 2..=MAX_WEIGHTS)?;
        let first = first_shape.weight_count();
        let weights = self.widest_limits(first_shape).weights;
        within("max_weights", weights, 1..=MAX_WEIGHTS)?;
        if first > weights {
            let message = format!(
                "the network begins with {}; allow that many, or begin with smaller `genome.tuples` and no `start`",
                counted(first as u64, "weight")
            );
            return Err(Error::input(message).under("max_weights"));
        }
        Ok(())
    }

    /// How many times as large as at first a round is in this generation.
    ///
    /// Once the common patterns are found, the rest are too rare to be told from chance in as few positions. Growing
    /// with the gap keeps evolution's share of the time from rising.
    fn scale(&self, generation: u64) -> usize {
        let gaps = 1 + (self.slowing * generation as f64 / self.every as f64) as usize;
        gaps.min(self.growth)
    }

    /// How many positions a round in this generation goes by.
    pub fn positions_in(&self, generation: u64) -> usize {
        (self.scale(generation) * self.positions).min(MAX_POSITIONS)
    }

    pub(super) fn limits_in(&self, generation: u64, first_shape: &Shape) -> Limits {
        self.limits_at(self.scale(generation), first_shape)
    }

    /// The limits that hold in every generation.
    pub(super) fn widest_limits(&self, first_shape: &Shape) -> Limits {
        self.limits_at(self.growth, first_shape)
    }

    fn limits_at(&self, scale: usize, first_shape: &Shape) -> Limits {
        let usual = (first_shape.weight_count() + scale * USUAL_ROOM).min(MAX_WEIGHTS);
        Limits { lookups: self.max_lookups, weights: self.max_weights.unwrap_or(usual) }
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
