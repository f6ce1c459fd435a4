//! Expression trees over a game's features, bred by genetic programming (Koza, 1992).

mod export;
mod forest;
mod infix;
mod species;
mod syntax;
mod tree;

use crate::Kind;

pub const KIND: Kind = Kind {
    name: "trees",
    species: species::build,
    load: forest::load,
    imports: &[crate::Format::new("trees", forest::import)],
};
