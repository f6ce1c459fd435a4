//! Records of games: lists of moves, SGF, GGF and PGN.
//!
//! A [`Collection`] only finds where each game of a file begins. A game is parsed when [`Record::play`] replays it.

mod collection;
mod moves;
mod opening;
mod pgn;
mod plain;
mod replay;
pub mod sgf;
mod source;

pub use collection::Collection;
pub use moves::{list, play_moves, read_move};
pub use opening::{is_table_header, play_opening};
pub use plain::{heading, setup_line, spelled_moves, write, write_alone};
pub use source::{Format, Record, Remarks};

pub use crate::PASS;
