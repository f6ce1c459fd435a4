//! The `solve` command: works out a position's exact value.

use std::process::ExitCode;

use base::{Cancel, Result, refuse};
use games::position::Line;
use games::{Turn, record};
use search::solver::{Limits, Solver};
use serde_json::json;

use crate::commands::shared::context::{Context, note_if_slow_to_solve};
use crate::commands::shared::counts::work_limit;
use crate::commands::shared::json::whole;

/// Work out a position's exact value and all its best moves
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
        playbreed solve kalah,pits=4,seeds=3\n  \
        playbreed solve tictactoe --moves 'b2 a2'")]
pub struct Args {
    /// The game, with any options
    game: String,
    /// The moves that lead to the position
    #[arg(long, value_name = "LIST")]
    moves: Option<String>,
    /// The position itself: an OBF line for Othello, pile=N for Nim
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    position: Option<String>,
    /// Give up after visiting this many positions
    #[arg(long, value_name = "N", default_value_t = Limits::default().positions, value_parser = work_limit)]
    positions: u64,
    /// The size of the table of known positions, in megabytes
    #[arg(long, value_name = "MB", default_value_t = Limits::default().megabytes as u16)]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=16_384))]
    memory: u16,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    let game = context.registry.game(&args.game)?;
    if game.description().has_secrets() {
        refuse!(
            "with secrets a position has no one value; `playbreed show perfect --game {}` prints an equilibrium of a small game",
            args.game
        );
    }
    let mut position = game
        .position(&Line { setup: args.position, moves: Vec::new() })
        .map_err(|error| error.at("--position"))?;
    record::play_moves(&mut *position, &args.moves.unwrap_or_default())
        .map_err(|error| error.at("--moves"))?;
    if args.positions >= Limits::default().positions {
        note_if_slow_to_solve(&*game, position.line());
    }
    let mut solver = Solver::new(Limits { positions: args.positions, megabytes: args.memory.into() });
    let solution = match game.solve(position.line(), &mut solver, Cancel::never()) {
        Ok(solution) => solution,
        Err(error) if solver.has_given_up() && !error.is_fault() => {
            refuse!("{error}. Solve a later position, or raise --positions and --memory")
        }
        Err(error) => return Err(error),
    };

    let best: Vec<String> = position
        .legal()?
        .into_iter()
        .filter(|(legal, _)| solution.best.contains(legal))
        .map(|(_, name)| name)
        .collect();
    let mover =
        if let Turn::Seat(seat) = position.turn() { &game.description().seats[seat] } else { "Nobody" };
    let result = match solution.value {
        0.0 => "draws",
        ..0.0 => "loses",
        _ => "wins",
    };
    let text = format!(
        "{mover} is to move and {result} with best play: the value is {}.\nBest moves: {}\n",
        solution.value,
        best.join(" ")
    );
    context.report(&json!({"value": whole(solution.value), "best": best}), &text)
}
