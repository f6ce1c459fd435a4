//! One of our players as an engine that speaks the Go Text Protocol (GTP), version 2.
//!
//! It answers a line at a time, and reads only the files of `loadsgf`. Time controls are accepted and ignored.

mod clock;
mod go;
mod protocol;
mod server;
mod state;

pub use server::Server;
pub use state::GameState;
