//! One of our players as an engine that speaks the Go Text Protocol (GTP), version 2.
//!
//! It answers a line at a time, and reads only the files of `loadsgf`. `clock` shares out the time among the moves.

mod clock;
mod go;
mod protocol;
mod server;
mod state;

pub use server::Server;
pub use state::GameState;
