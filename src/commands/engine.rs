//! The `engine` command: serves a player over GTP.

use std::process::ExitCode;

use arena::etiquette::Manners;
use base::Result;

use crate::commands::shared::context::Context;
use crate::commands::shared::seed::stream_or_fresh;
use crate::gtp_server::{GameState, Server};
use crate::{input, output};

/// Speak the Go Text Protocol on standard input and output
///
/// Any game for two seats without dice will do. Black is the first seat, and moves have the game's own names.
/// Under `time_settings` or `time_left`, a bred player or `mcts` thinks for its share of the time.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  playbreed engine go runs/go-1")]
pub struct Args {
    /// The game, with any options
    game: String,
    /// The player that answers `genmove`
    player: String,
    /// Fixes the player's random choices [default: different each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// In Go, a player of patterns passes only once the other side's dead stones are off the board
    #[arg(long)]
    capture_all_dead: bool,
    /// In Go, a player of patterns plays on in a game that it has lost
    #[arg(long)]
    never_resign: bool,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    let game = context.registry.game(&args.game)?;
    let player = context.player(&*game, &args.player)?;
    let rng = stream_or_fresh(args.seed).purpose("engine").rng();
    let manners = Manners { may_resign: !args.never_resign, captures_all_dead: args.capture_all_dead };
    let mut server = Server::new(GameState::new(&context.registry, game, player, rng)?, manners);
    while !server.has_quit
        && let Some(line) = input::read_line()?
    {
        if let Some(response) = server.respond(&line) {
            output::print(&response)?;
        }
        for warning in server.warnings.drain(..) {
            output::warn(&warning);
        }
    }
    Ok(ExitCode::SUCCESS)
}
