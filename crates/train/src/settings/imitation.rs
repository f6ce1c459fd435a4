//! A recipe's `[imitation]` section.

use base::{Result, within};
use serde::{Deserialize, Serialize};

/// A pattern policy's learning from the choices of its own search.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Imitation {
    /// The games of self-play in each generation.
    pub games: u64,
    /// The simulations for each move of those.
    pub sims: u32,
    /// The chance that a random move is played in place of the search's choice.
    pub noise: f64,
    /// About how many positions each generation learns from, at most.
    pub positions: usize,
    /// How often it learns each of them, on average.
    pub passes: f64,
    pub rate: f64,
}

impl Default for Imitation {
    fn default() -> Self {
        Self { games: 8, sims: 400, noise: 0.05, positions: 10_000, passes: 3.0, rate: 0.2 }
    }
}

impl Imitation {
    pub fn check(&self) -> Result<()> {
        within("games", self.games, 1..=2000)?;
        within("sims", self.sims, 2..=search::MAX_SIMULATIONS)?;
        within("noise", self.noise, 0.0..=1.0)?;
        within("positions", self.positions, 1..=100_000)?;
        within("passes", self.passes, 0.1..=20.0)?;
        within("rate", self.rate, 1e-9..=10.0)
    }
}
