//! A player as one file of source code, with a test of itself.
//!
//! Each genome's value is written once, in terms of [`Code`], for all the languages. Exported code does the same
//! arithmetic in the same order as playbreed, so its values are equal to the last bit.
//!
//! Internal to playbreed. Nothing here is a stable API.

mod cases;
mod code;
mod context;
mod formulas;
mod header;
mod language;
mod move_scorer;
mod player;
mod request;
mod self_test;
mod view;
mod writers;

pub use code::Code;
pub use context::Export;
pub use header::wrapped;
pub use language::{Language, Type};
pub use player::player;
pub use request::Request;
pub use self_test::write_self_test;
pub use writers::critter::write_answer as write_answer_of_critter;
pub use writers::write_model;
