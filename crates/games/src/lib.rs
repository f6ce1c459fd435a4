//! The [`Game`] trait, the built-in games, and the description through which players see them.
//!
//! Internal to playbreed. Nothing here is a stable API.

pub mod conformance;
mod description;
pub mod diagram;
pub mod formula;
mod game;
pub mod go;
pub mod in_a_row;
pub mod inspection;
pub mod kalah;
pub mod luau;
pub mod nim;
pub mod othello;
mod placements;
pub mod position;
pub mod record;
pub mod setup;
pub mod transposition;

pub use description::{Clock, Contents, Description, Feature, Grid, Layout};
pub use game::{
    Cell, Edit, Game, LOCKSTEP, MOST_SEATS, Move, Outlook, Scores, Turn, fingerprint, lead, roll, share,
    with_bonus,
};
pub use placements::{PlacementSink, Placements};
pub use record::sgf;
