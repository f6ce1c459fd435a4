//! How a game is shown to people. None of it reaches a player, so it never changes a result.
//!
//! - `hints` is what a game says of its looks, and `defaults` fills in the rest.
//! - `shape` is a plain shape, for what hints cannot say, and `pits` is a mancala board made of them.

mod colour;
mod defaults;
mod hints;
pub(crate) mod pits;
mod shape;

pub use colour::Colour;
pub use hints::{BoardStyle, Borders, CountHints, CountStyle, Drawing, Piece, PieceShape};
pub use shape::{Figure, Shape};
