//! Imitation: a pattern policy learns to make the choices of the search that it guides (expert iteration: Anthony and
//! others, 2017).
//!
//! In each generation an island's best plays itself, and the island's knowledge is fitted to the newest half of all such
//! games. That goes on beside the contest, whose candidates differ only in their tuning.

mod apprentice;
mod self_play;

pub use apprentice::Apprentice;
pub use self_play::Imitator;
