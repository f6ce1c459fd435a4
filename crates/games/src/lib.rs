//! The [`Game`] trait, the built-in games, and the description through which players see them.
//!
//! - The contract: [`Game`], [`Description`], and the [`formula`]s of features.
//! - The built-in games: [`othello`], [`go`], [`kalah`], [`nim`] and [`in_a_row`].
//! - One game at a time, whatever its type: [`position`], [`diagram`], [`setup`] and [`record`].
//! - What people are shown: a game's [`drawing`], its [`tableau`], and a [`scene`] in text.
//! - Hidden information and simultaneous moves: [`secrets`].
//! - A game of placing stones, for pattern playouts: [`stones`].
//! - Checks of rules: [`conformance`], [`inspection`] and [`transposition`]. Their cost: [`profile`].
//!
//! Internal to playbreed. Nothing here is a stable API.

pub mod conformance;
mod declarations;
mod description;
pub mod diagram;
pub mod drawing;
mod fast_paths;
pub mod formula;
mod game;
pub mod go;
mod grid;
pub mod in_a_row;
pub mod inspection;
pub mod kalah;
mod landing;
pub mod nim;
pub mod othello;
mod phase;
mod placements;
mod playthrough;
pub mod position;
pub mod profile;
pub mod quiet;
pub mod record;
pub mod scene;
mod scoring;
pub mod secrets;
pub mod setup;
pub mod stones;
pub mod tableau;
mod topology;
pub mod transposition;
mod types;
mod walk;

pub use declarations::{Information, NotCompiled, RecordFormat, RulesLanguage, StandardGame};
pub use description::{Contents, Description, Feature, Layout};
pub use fast_paths::{FastPaths, LOCKSTEP, NoFastPaths};
pub use game::{Game, SolverHints};
pub use grid::Grid;
pub use landing::landing;
pub use phase::Phase;
pub use placements::{PlacementSink, Placements};
pub use playthrough::playthrough;
pub use record::sgf;
pub use scoring::{Scoring, lead, share, with_bonus};
pub use secrets::Audience;
pub use topology::Topology;
pub use types::{Cell, Edit, MAX_SEATS, Move, PASS, Scores, Turn};
pub use walk::{any_move, child, fingerprint, place_of_draw, roll};
