//! Funge-98 critters: metered programs that read the board from their own space, after Mark Glines's
//! AI::Evolve::Befunge.

mod code;
mod dead_ends;
mod import;
mod life;
mod model;
mod rules;
mod species;
mod study;
mod trace;

pub use model::Critter;

use crate::{Format, Kind};

pub const KIND: Kind = Kind {
    name: "critter",
    species: species::build,
    load: model::load,
    imports: &[
        Format::new("b98", import::source),
        Format { openings: &["[I", "generation=", "popid="], ..Format::new("blueprint", import::blueprint) },
    ],
};
