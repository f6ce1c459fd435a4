//! The Go Text Protocol, version 2: other programs as our players, and ours as engines for others.

mod player;
mod process;
mod server;

pub use player::{Outsider, command_of};
pub use process::kill_all;
pub use server::Server;
