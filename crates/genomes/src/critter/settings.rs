//! A critter's `[genome]` section. The defaults are the classic ones.

use base::{Result, within};
use funge::MAX_DIMENSIONS;
use serde::{Deserialize, Serialize};

use super::code::MAX_SIDE;
use super::rules::Rules;

#[derive(Clone, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub dimensions: usize,
    /// The side of new code.
    pub side: usize,
    /// The chance that a mutation adds a layer, and again that it removes one.
    pub resize: f64,
    /// `classic`, `lean`, or the instructions themselves, each as often as it should be drawn.
    pub alphabet: String,
    /// The share of cells that are not spaces in new code.
    pub fill: f64,
    /// The same share among the cells that a mutation writes.
    pub mutation_fill: f64,
    /// The longest side of a mutated box.
    pub mutation_side: usize,
    /// Whether the code is a tape that is bred by phrases, and not by boxes.
    pub phrases: bool,
    /// The share of a tape's edits that add a branch, once it has filled a quarter of its room.
    pub steering: f64,
    pub rules: Rules,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            dimensions: 3,
            side: 4,
            resize: 0.1,
            alphabet: "classic".to_owned(),
            fill: 0.9,
            mutation_fill: 0.7,
            mutation_side: MAX_SIDE,
            phrases: false,
            steering: 0.0,
            rules: Rules::default(),
        }
    }
}

impl Settings {
    pub fn check(&self) -> Result<()> {
        within("dimensions", self.dimensions, 1..=MAX_DIMENSIONS)?;
        within("side", self.side, 1..=MAX_SIDE)?;
        within("mutation_side", self.mutation_side, 1..=MAX_SIDE)?;
        within("resize", self.resize, 0.0..=0.5)?;
        within("fill", self.fill, 0.0..=1.0)?;
        within("mutation_fill", self.mutation_fill, 0.0..=1.0)?;
        within("steering", self.steering, 0.0..=1.0)?;
        self.rules.check().map_err(|error| error.under("rules"))
    }
}
