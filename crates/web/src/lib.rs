//! The web page over a folder of runs, and the report in each run folder. The rules run only here, in Rust.
//!
//! Internal to playbreed. Nothing here is a stable API.

mod api;
mod assets;
mod board;
mod cache;
mod catalogue;
mod charts;
mod guard;
mod library;
mod listings;
mod report;
mod run_pages;
mod server;
mod table;
#[cfg(test)]
mod typescript;
mod veil;

pub use report::report;
pub use server::Server;
