//! The command line: the global flags, and the exit status.

use std::process::ExitCode;

use base::Result;
use clap::{CommandFactory, Parser};
use runs::{Engines, Registry};

use crate::commands::{Command, Context};
use crate::{output, signals};

/// Breeds game-playing programs, and says honestly how strong they are.
#[derive(Parser)]
#[command(
    version,
    after_help = "Example:\n  playbreed evolve othello\n  playbreed match othello runs/othello-1 swh"
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object and nothing else
    #[arg(long, global = true, display_order = 100)]
    json: bool,
    /// How many threads to use [default: one for each core]. Results do not depend on it
    #[arg(long, global = true, display_order = 100, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Let a recipe, a run or a league start the outside programs that it names
    #[arg(long, global = true, display_order = 100)]
    allow_engines: bool,
}

fn run(cli: Cli, registry: &Registry) -> Result<ExitCode> {
    base::parallel::start_global_pool(cli.threads.unwrap_or(0).into())?;
    signals::install()?;
    let engines = if cli.allow_engines { Engines::Allowed } else { Engines::Refused };
    let context = Context { registry: registry.with_engines(engines), json: cli.json, grammar: Cli::command };
    match cli.command {
        // The server only waits, and would keep a worker from the games that its pages ask for.
        #[cfg(feature = "server")]
        command @ Command::Serve(_) => command.run(&context),
        // A worker has the larger stack, and hands out work without waking anyone.
        command => rayon::scope(|_| command.run(&context)),
    }
}

/// Runs the command that the process was given. The status is 2 for bad input, and 1 for any other error.
pub fn main(registry: &Registry) -> ExitCode {
    run(Cli::parse(), registry).unwrap_or_else(|error| {
        output::note(&format!("error: {error}"));
        ExitCode::from(if error.is_fault() { 1 } else { 2 })
    })
}
