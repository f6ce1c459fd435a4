//! Games whose rules are a Luau file, and problems that are one.
//!
//! - `game` implements [`games::Game`] on a `state`, which is `compiled` where it can be, and else a `node` of the interpreter.
//!   A position's `history` leads from the one to the other.
//! - `declaration`, `layout`, `topology`, `symmetries` and `reader` turn what the rules declare into a description and views.
//! - `drawing` reads how they are drawn. Both read tables as `plain_data`.
//! - `secrets` and `cards.luau` give rules their decks, hidden moves and simultaneous choices.
//! - `machine` is one thread's copy of the rules in a `sandbox`, driven by `driver.luau`.
//! - `state.luau`, `native` and `templates` copy states, `key` compares them, and `survey` checks that games repeat.
//! - `portable` writes rules out so that they run without playbreed.
//! - `problem_file` is a problem in the same sandbox, and `problem_declaration` reads what it returns.
//!
//! Internal to playbreed. Nothing here is a stable API.

mod compiled;
mod complaint;
mod declaration;
mod drawing;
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
mod plain_data;
mod portable;
mod problem_declaration;
mod problem_file;
mod reader;
mod sandbox;
mod seat_field;
mod secrets;
mod state;
mod survey;
mod symmetries;
mod templates;
mod topology;
mod trace;

pub use game::LuauGame;
pub use portable::{rules_as_javascript, rules_as_luau};
pub use problem_file::{ProblemFile, is_problem};
pub use state::State;
