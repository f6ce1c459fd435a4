//! The web page over a folder of runs, and the report in each run folder. The rules run only here, in Rust.
//!
//! Internal to playbreed. Nothing here is a stable API.

mod assets;
mod catalogue;
mod guard;
mod library;
mod runs;
mod server;
mod table;

pub use assets::report;
pub use server::Server;
