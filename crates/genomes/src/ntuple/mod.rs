//! N-tuple networks: a sum of table entries, each chosen by what a few cells hold.

mod export;
mod families;
mod gather;
mod import;
mod learner;
mod network;
mod pairs;
mod patterns;
mod reshaping;
mod rows;
mod shape;
mod species;

use games::{Contents, Description};

pub use network::Network;

use crate::Kind;

pub const KIND: Kind = Kind {
    name: "ntuple",
    species: species::build,
    load: network::load,
    imports: &[crate::Format::new("player", import::read)],
};

/// Whether two 64-bit sets can hold a view of this game.
pub(crate) fn fits_bitboards(game: &Description) -> bool {
    game.contents == Contents::pieces(game.cells.len(), 1)
        && game.seats.len() == 2
        && game.cells.len() <= 64
        && !game.has_dice
}
