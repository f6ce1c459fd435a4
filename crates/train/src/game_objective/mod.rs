//! The objective of playing a game well.

mod objective;
pub(crate) mod search_trial;
mod validation;
mod verdict;
mod verdict_text;

pub use objective::{GameObjective, GameSections};
