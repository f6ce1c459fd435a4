//! The public library. Its types are its own, so that the crates below can change.

mod agent;
mod outcome;
mod playbreed;
mod position;
mod run_builder;
mod workers;

pub use self::agent::{Agent, MoveValue};
pub use self::outcome::{Bred, Exploitability, Level, Outcome, Score, Test, Verdict};
pub use self::playbreed::Playbreed;
pub use self::position::Position;
pub use self::run_builder::{CancelToken, Progress, RunBuilder};
