//! The objective of playing a game well.

mod objective;
pub(crate) mod search_trial;
mod validation;
mod verdict;

pub use objective::{GameObjective, GameSections};
pub use verdict::{START, findings, test_rows};
