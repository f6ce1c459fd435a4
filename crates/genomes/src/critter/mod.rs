//! Funge-98 critters: metered programs that read the board from their own space, after Mark Glines's
//! AI::Evolve::Befunge.
//!
//! A critter pays tokens for all that it does. It chooses its own moves, so it has no evaluator and is not searched.
//!
//! - `bot` and `host` run one on the interpreter, in a `world` and under `rules`. `sight` is what a scorer is shown.
//! - `trace` turns a scorer into a `formula`, which `lanes` compiles and `lane_bot` plays by, with the same results.
//! - `boxes` are the classic `variation`. `tapes` are the other: a `tape` of `phrases`.
//! - `profile`, `reading`, `blinding`, `stepper` and `standalone` show one to a person.

mod answers;
mod blinding;
mod blueprint_line;
mod bot;
mod boxes;
mod cached_bot;
mod code;
mod forfeit_cache;
pub mod formula;
mod host;
mod import;
mod lane_bot;
mod lanes;
mod model;
mod observer;
mod phrases;
mod profile;
mod program;
mod reading;
mod representation;
mod rules;
mod settings;
mod sight;
mod standalone;
mod stepper;
mod tape;
mod tapes;
mod trace;
#[cfg(test)]
mod trace_tests;
mod variation;
mod world;

pub use program::Critter;
pub use sight::Fact;
pub use trace::Trace;

use crate::{Format, Kind};

pub const KIND: Kind = Kind {
    name: "critter",
    species: representation::build,
    load: model::load,
    imports: &[
        Format::new("b98", import::source),
        Format { openings: &["[I", "generation=", "popid="], ..Format::new("blueprint", import::blueprint) },
    ],
};
