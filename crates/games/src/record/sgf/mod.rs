//! The Smart Game Format, FF[1] to FF[4], for Go and Othello. Of several variations, the first is followed.
//!
//! The Generic Game Format of Othello's servers is read as a dialect of it.

mod charset;
mod ggf;
mod info;
mod point;
mod read;
mod syntax;
mod write;

use base::{Result, refuse};

pub(super) use charset::decode;
pub(super) use info::options;
pub use read::play;
pub(super) use syntax::{first_game, starts};
pub use write::write;

use super::Record;
use crate::{Description, Grid};

const COLOURS: [&str; 2] = ["B", "W"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Go,
    Othello,
}

impl Kind {
    /// The game that a `GM` value stands for. GGF gives a name where SGF gives a number.
    fn of(value: &str) -> Option<Self> {
        match value.to_lowercase().as_str() {
            "1" | "go" => Some(Self::Go),
            "2" | "othello" | "reversi" => Some(Self::Othello),
            _ => None,
        }
    }

    fn number(self) -> u8 {
        match self {
            Self::Go => 1,
            Self::Othello => 2,
        }
    }
}

fn board_of(game: &Description) -> Result<(Grid, Kind)> {
    match (game.grid(), Kind::of(&game.name)) {
        (Some(grid), Some(kind)) if game.moves_are_cells && game.seats.len() == 2 => Ok((grid, kind)),
        _ => refuse!("SGF holds games of go and othello, not of {}", game.name),
    }
}

/// Refuses a game that SGF cannot hold.
pub fn check_game(game: &Description) -> Result<()> {
    board_of(game).map(drop)
}

pub(super) fn check_syntax(record: &Record<'_>) -> Result<()> {
    syntax::parse(record).map(drop)
}

/// `B+3.5`, `W+2` or `0`, as SGF and GTP both write it.
pub fn result(scores: &[f64]) -> String {
    match scores[0] - scores[1] {
        0.0 => "0".to_owned(),
        lead => format!("{}+{}", COLOURS[usize::from(lead < 0.0)], lead.abs()),
    }
}
