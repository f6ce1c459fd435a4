//! An outside program as an agent.

use std::path::Path;
use std::sync::Arc;

use base::{Options, Result, refuse};
use games::Description;
use search::Agent;

use super::command_line::{Protocol, checked_words};
use super::gtp::GtpEngine;
use super::line_bot::LineBot;
use super::program::Program;

/// The program on a command line as a player. It will run in `folder`, but no process starts until the first game.
pub fn player(
    protocol: Protocol,
    command: &str,
    options: &mut Options,
    game: &Description,
    folder: &Path,
) -> Result<Agent> {
    let program = Program::new(checked_words(command)?, folder);
    program.note_inputs();
    Ok(Agent::bot(match protocol {
        Protocol::Gtp if game.has_secrets() => {
            refuse!("an engine of GTP is told every move, and so would see the game's secrets; use `bot:`")
        }
        Protocol::Gtp => Arc::new(GtpEngine::new(program, options, game)?),
        Protocol::Lines => Arc::new(LineBot::new(program, options)?),
    }))
}
