//! The Go Text Protocol, version 2: other programs as our players, and ours as engines for others.

mod command_line;
mod player;
mod process;
mod server;

pub use command_line::{command_of, split_timeout};
pub use player::Outsider;
pub use process::kill_all;
pub use server::Server;
