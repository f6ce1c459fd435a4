//! A player as one file of source code, with a test of itself.
//!
//! Each genome's value is written once for all the languages, by calls to [`Code`] or as `portable` source. Exported
//! code does the same arithmetic in the same order as playbreed, so its values are equal to the last bit. A [`Bot`] adds
//! a search, which is a plain source file for each language in `templates`.
//!
//! Internal to playbreed. Nothing here is a stable API.

mod assembly;
mod bot;
mod cases;
mod code;
mod context;
mod formulas;
mod header;
mod language;
mod move_scorer;
mod packing;
mod player;
mod portable;
mod request;
mod rounding;
mod sections;
mod self_test;
mod statements;
mod view;
mod writers;

pub use bot::{Bot, LEVELS, Level};
pub use code::Code;
pub use context::Export;
pub use header::wrapped;
pub use language::{Language, Type, plain_text};
pub use player::player;
pub use request::{Request, USUAL_TESTS};
pub use rounding::{CHARACTERS_A_WEIGHT, Rounded};
pub use self_test::write_self_test;
pub use writers::critter::write_answer as write_answer_of_critter;
pub use writers::write_model;
