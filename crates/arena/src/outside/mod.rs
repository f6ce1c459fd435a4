//! Outside programs: players that speak GTP or the line protocol, and referees and other commands that are called for
//! one result. No shell runs, and nothing that a program does can block us for longer than its time limit.

mod caller;
mod command_line;
mod gtp;
mod incidents;
mod line_bot;
mod messages;
mod player;
mod process;
mod program;
mod referee;
mod template;

pub use caller::{Caller, USUAL_CALL_TIME};
pub use command_line::{Protocol, bare_command, command_of, program_file, split_options};
pub use gtp::RESIGNED;
pub use incidents::{Incidents, Patience};
pub use player::player;
pub use process::kill_all;
pub use referee::Referee;
pub use template::{Template, seed_of};
