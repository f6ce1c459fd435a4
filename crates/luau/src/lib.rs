//! Games whose rules are a Luau file.
//!
//! - `game` implements [`games::Game`] on a `state`, which is `compiled` where it can be, and else a `node` of the interpreter.
//!   A position's `history` leads from the one to the other.
//! - `declaration`, `layout`, `topology`, `symmetries` and `reader` turn what the rules declare into a description and views.
//! - `machine` is one thread's copy of the rules in a `sandbox`, driven by `driver.luau`.
//! - `state.luau`, `native` and `templates` copy states, `key` compares them, and `survey` checks that games repeat.
//!
//! Internal to playbreed. Nothing here is a stable API.

mod compiled;
mod declaration;
mod game;
mod history;
mod identifier;
mod key;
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
mod state;
mod survey;
mod symmetries;
mod templates;
mod topology;
mod trace;

pub use game::LuauGame;
pub use state::State;
