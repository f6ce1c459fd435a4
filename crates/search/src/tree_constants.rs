//! The constants of tree search, which a run may breed for its champion.

use base::{Result, within};
use serde::{Deserialize, Serialize};

/// Each is in steps of value: a tenth, or in a game with dice or one seat what a move typically changes.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TreeConstants {
    /// The temperature of the priors.
    pub temperature: f64,
    /// The constant c of PUCT.
    pub exploration: f64,
    /// The doubt in a value that has had no visit.
    pub doubt: f64,
}

impl Default for TreeConstants {
    fn default() -> Self {
        Self { temperature: 2.0, exploration: 4.5, doubt: 3.0 }
    }
}

impl TreeConstants {
    pub fn check(&self) -> Result<()> {
        within("temperature", self.temperature, 0.001..=1000.0)?;
        within("exploration", self.exploration, 0.001..=1000.0)?;
        within("doubt", self.doubt, 0.001..=1000.0)
    }
}
