//! Tuning the numbers of an outside program.
//!
//! - `parameter` reads what is tuned, and `genome` makes it a representation.
//! - `section` is the recipe's `[tune]`. From it `command` fills in values, and `judge` has a `trial` played, by
//!   calls or in a `game_venue`.
//! - `objective` scores pairs of candidates, `verdict` tests the result against the start, and `report` shows it.
//!
//! The method is `evolve::surrogate`. Internal to playbreed. Nothing here is a stable API.

mod command;
mod game_venue;
mod genome;
mod judge;
mod kind;
mod objective;
mod parameter;
mod report;
mod section;
mod trial;
mod verdict;

pub use kind::KIND;
pub use parameter::Parameter;
