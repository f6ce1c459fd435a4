//! The web page over a folder of runs, the report in each run folder, and a game as one HTML file.
//!
//! Internal to playbreed. Nothing here is a stable API.

mod api;
mod appearance;
mod assets;
mod board;
mod cache;
mod catalogue;
mod charts;
mod family;
mod guard;
mod history;
mod inside;
mod library;
mod listings;
mod loaded_game;
mod naming;
mod one_file;
mod players;
mod queue;
mod report;
mod run_pages;
mod server;
mod standalone;
mod table;
mod terms;
#[cfg(test)]
mod typescript;
mod veil;

pub use report::report;
pub use server::Server;
pub use standalone::Standalone;
