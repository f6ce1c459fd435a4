//! What every command is given, and how it hands back its result.

use std::process::ExitCode;

use arena::AnyGame;
use base::{Cancel, Error, Result};
use games::position::Line;
use runs::Registry;
use runs::players::Roster;
use search::solver::{Limits, Solver};
use serde::Serialize;
use train::Contestant;

use crate::output;

/// What every command is given.
pub struct Context {
    pub registry: Registry,
    /// Whether the user asked for JSON.
    pub json: bool,
    /// Builds the description of the whole command line.
    pub grammar: fn() -> clap::Command,
}

impl Context {
    /// Prints a command's result in the form that the user asked for.
    pub fn report(&self, fields: &impl Serialize, text: &str) -> Result<ExitCode> {
        if self.json {
            let json = serde_json::to_string(fields)
                .map_err(|error| Error::fault(format!("cannot write JSON: {error}")))?;
            output::print(&(json + "\n"))?;
        } else {
            output::print(text)?;
        }
        Ok(ExitCode::SUCCESS)
    }

    /// Finds a player, and passes on any warning about it.
    pub fn player(&self, game: &dyn AnyGame, spec: &str) -> Result<Contestant> {
        let contestant = Roster::new(&self.registry, game).find(spec)?;
        if let Some(warning) = &contestant.warning {
            output::warn(warning);
        }
        if contestant.agent.needs_exact_values() {
            note_if_slow_to_solve(game, &Line::default());
        }
        Ok(contestant)
    }
}

/// Tells the user if a quick search cannot solve a position. The solver is silent while it works, which could be
/// taken for a hang.
pub fn note_if_slow_to_solve(game: &dyn AnyGame, line: &Line) {
    let mut probe = Solver::new(Limits::quick(game.description()));
    if game.solve(line, &mut probe, Cancel::never()).is_err_and(|error| !error.is_fault())
        && probe.has_given_up()
    {
        output::note("This needs a long search. The solver may take half a minute to answer or to give up.");
    }
}
