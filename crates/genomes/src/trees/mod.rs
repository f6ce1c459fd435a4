//! Expression trees over a game's features and cells, bred by genetic programming (Koza, 1992).
//!
//! Every function takes two branches, and there are no types or automatically defined functions.

mod forest;
mod import;
mod infix;
mod model;
mod operators;
mod primitives;
mod representation;
mod simplify;
mod syntax;
#[cfg(test)]
mod tests;
mod tree;
mod turned;

pub use forest::{Combine, Forest};
pub use simplify::simplify;
pub use tree::{Node, branches};

use crate::{Format, Kind};

pub const KIND: Kind = Kind {
    name: "trees",
    species: representation::build,
    load: model::load,
    imports: &[Format::new("trees", import::read)],
};
