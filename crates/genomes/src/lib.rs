//! The representations of players, one folder each. All are written against a game's view.
//!
//! Internal to playbreed. Nothing here is a stable API.

pub mod bits;
pub mod critter;
pub mod export;
pub mod learning;
pub mod ntuple;
mod numbers;
pub mod picture;
pub mod registers;
mod species;
pub mod trees;
pub mod weights;

pub use species::{Blueprint, Format, Import, Imported, Kind, Model, Species, not_exportable};

/// The built-in representations. The first is the default.
pub const KINDS: &[Kind] =
    &[ntuple::KIND, weights::KIND, bits::KIND, trees::KIND, critter::KIND, registers::KIND];
