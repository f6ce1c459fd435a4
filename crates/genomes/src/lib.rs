//! The representations of players, one folder each. All are written against a game's view.
//!
//! A folder's `representation.rs` breeds genes and expresses them as a [`Model`]. Its `model.rs` saves and loads that
//! model, and gives the [`search::Policy`] that an agent plays by. No genome chooses how it is searched.
//!
//! Internal to playbreed. Nothing here is a stable API.

mod bitboards;
pub mod bits;
mod blueprint;
pub mod critter;
mod json_layout;
mod kind;
pub mod learning;
mod model;
pub mod move_view;
pub mod network;
pub mod ntuple;
mod number_reader;
mod own_play;
pub mod patterns;
pub mod perspective;
pub mod picture;
mod player_file;
pub mod quantise;
pub mod registers;
mod representation;
mod rows;
pub mod trees;
pub mod weights;

pub use blueprint::Blueprint;
pub use kind::{Format, Import, Imported, Kind, take_kind};
pub use model::{Model, agent};
pub use player_file::PlayerFile;
pub use representation::Representation;

/// The built-in representations. The first is the default.
pub const KINDS: &[Kind] = &[
    ntuple::KIND,
    network::KIND,
    weights::KIND,
    bits::KIND,
    trees::KIND,
    critter::KIND,
    registers::KIND,
    patterns::KIND,
];
