//! One file for each command.

mod balance;
mod bench;
mod best;
mod check;
mod completions;
mod engine;
mod evolve;
mod experiment;
mod export;
mod faults;
mod forecast;
mod funge;
mod levels;
mod r#match;
mod new;
mod perft;
mod play;
mod rate;
mod recipes;
mod replay;
mod resume;
mod serve;
mod show;
mod solve;

use std::process::ExitCode;

use arena::solver::{Limits, Solver};
use arena::{Arena, Player};
use base::Result;
use games::position::Line;
use lab::Registry;
use lab::players::{Contestant, Roster};
use serde::Serialize;

use crate::output;

macro_rules! commands {
    ($($variant:ident $module:ident),* $(,)?) => {
        #[derive(clap::Subcommand)]
        pub enum Command {
            $($variant($module::Args)),*
        }

        impl Command {
            pub fn run(self, context: &Context) -> Result<ExitCode> {
                match self {
                    $(Self::$variant(args) => $module::run(args, context)),*
                }
            }
        }
    };
}

commands! {
    Evolve evolve,
    Resume resume,
    Recipes recipes,
    Show show,
    Match r#match,
    Rate rate,
    Best best,
    Play play,
    Serve serve,
    Engine engine,
    Replay replay,
    Solve solve,
    Perft perft,
    New new,
    Check check,
    Balance balance,
    Levels levels,
    Export export,
    Experiment experiment,
    Forecast forecast,
    Funge funge,
    Bench bench,
    Completions completions,
}

/// What every command is given.
pub struct Context {
    pub registry: Registry,
    pub json: bool,
}

impl Context {
    /// Prints a command's result in the form that the user asked for.
    fn report(&self, fields: &impl Serialize, text: &str) -> Result<ExitCode> {
        let json = || {
            serde_json::to_string(fields)
                .map_err(|error| base::Error::fault(format!("cannot write JSON: {error}")))
        };
        if self.json { output::print(&(json()? + "\n")) } else { output::print(text) }
            .map(|()| ExitCode::SUCCESS)
    }

    /// Finds a player, and passes on any warning about it.
    fn player(&self, arena: &dyn Arena, spec: &str) -> Result<Contestant> {
        let contestant = Roster::new(&self.registry, arena).find(spec)?;
        contestant.warning.iter().for_each(|warning| output::warn(warning));
        if matches!(contestant.player, Player::Perfect(_)) {
            note_if_slow_to_solve(arena, &Line::default());
        }
        Ok(contestant)
    }
}

/// The solver is silent while it works, which could be taken for a hang.
fn note_if_slow_to_solve(arena: &dyn Arena, line: &Line) {
    let mut probe = Solver::new(Limits::quick(arena.description()));
    if arena.solve(line, &mut probe).is_err_and(|error| !error.is_fault()) && probe.has_given_up() {
        output::note("This needs a long search. The solver may take half a minute to answer or to give up.");
    }
}

/// A count with or without commas between the thousands.
fn count(text: &str, most: u64) -> Result<u64> {
    match text.trim().replace([',', '_'], "").parse() {
        Ok(count) if (1..=most).contains(&count) => Ok(count),
        _ => base::refuse!("give a whole number from 1 to {}", base::text::grouped(most)),
    }
}

/// The size of a match.
fn games_count(text: &str) -> Result<u64> {
    count(text, 100_000_000)
}

/// A limit on work, which may be too high ever to be reached.
fn work_limit(text: &str) -> Result<u64> {
    count(text, 1_000_000_000_000_000)
}

/// A number for JSON, with no decimal point when it is whole.
fn whole(number: f64) -> serde_json::Value {
    if number.fract() == 0.0 && number.abs() < 1e15 { (number as i64).into() } else { number.into() }
}

/// A seed that differs each time.
fn fresh_seed() -> u64 {
    std::time::SystemTime::UNIX_EPOCH.elapsed().map_or(0, |time| time.as_nanos() as u64)
}
