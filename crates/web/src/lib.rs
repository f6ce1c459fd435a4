//! The web page over a folder of runs, and the report in each run folder. The rules run only here, in Rust.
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
mod players;
mod queue;
mod report;
mod run_pages;
mod server;
mod table;
mod terms;
#[cfg(test)]
mod typescript;
mod veil;

pub use report::report;
pub use server::Server;
