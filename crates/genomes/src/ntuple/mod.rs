//! N-tuple networks (Bledsoe and Browning, 1959; for games, Lucas, 2008): a sum of table entries, each chosen by
//! what a few cells hold.
//!
//! A tuple is one table. Its images are the lists of cells that look that table up, usually one list under all the
//! game's symmetries (symmetric sampling); messages call them placings. A bank holds every table once, and a network
//! has a bank for each phase of the game and each turn that can be next.

mod afresh;
mod batch;
mod coherence;
mod describe;
pub mod evolution;
mod families;
mod findings;
mod flags;
mod gather;
mod geometry;
mod import;
mod indices;
mod learner;
mod model;
mod network;
mod patterns;
mod plan;
mod rankers;
mod representation;
mod reshaping;
mod rules;
mod shape;
mod siblings;
mod undeclared;

pub use families::MAX_SIZE as MAX_TUPLE;
pub use flags::Reading;
pub use network::Network;
pub use plan::{Digit, MAX_IMAGES, TWELFTHS};
pub use shape::{MAX_WEIGHTS, Shape};

use crate::{Format, Kind};

pub const KIND: Kind = Kind {
    name: "ntuple",
    species: representation::build,
    load: model::load,
    imports: &[Format::new("player", import::read)],
};
