//! Games whose rules are a Luau file.
//!
//! - `game` and `node` implement [`games::Game`] by calling the rules.
//! - `declaration`, `layout`, `topology`, `symmetries` and `reader` turn what the rules declare into a description and views.
//! - `machine` is one thread's copy of the rules in a `sandbox`, driven by `driver.luau`.
//! - `state.luau`, `native` and `templates` copy and compare states, and `survey` checks that games repeat.
//!
//! Internal to playbreed. Nothing here is a stable API.

mod declaration;
mod game;
mod identifier;
mod layout;
mod machine;
mod meter;
mod native;
mod node;
mod options;
mod problem;
mod reader;
mod sandbox;
mod seat_field;
mod survey;
mod symmetries;
mod templates;
mod topology;
mod trace;

pub use game::{LuauGame, State};
