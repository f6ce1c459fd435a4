//! A position as a person in one seat may be shown it.

use std::ops::Range;

use base::Result;

use crate::position::Position;
use crate::tableau::Tableau;
use crate::{Cell, Turn};

/// What stands for a move or a roll that a seat has not seen.
pub const UNSEEN: &str = "?";

/// Once the game is over nothing is secret, and a sight shows what any seat sees.
pub struct Sight {
    /// The seats whose views it joins.
    pub viewers: Range<usize>,
    /// The contents of the game's [`Tableau`].
    pub contents: Vec<Option<Cell>>,
    /// The name of each move so far, or [`UNSEEN`].
    pub history: Vec<String>,
}

impl Sight {
    pub fn of(position: &dyn Position, seat: usize) -> Result<Self> {
        if position.turn() == Turn::Over {
            return Self::of_all(position);
        }
        let seen = position.history().iter().zip(position.seen_moves(seat));
        let history = seen.map(|(name, is_seen)| if is_seen { name } else { UNSEEN }.to_owned()).collect();
        Self::of_seats(position, seat..seat + 1, history)
    }

    /// What the seats see between them, for one who holds the whole record anyway.
    pub fn of_all(position: &dyn Position) -> Result<Self> {
        Self::of_seats(position, 0..position.description().seats.len(), position.history().to_vec())
    }

    fn of_seats(position: &dyn Position, viewers: Range<usize>, history: Vec<String>) -> Result<Self> {
        let contents = Tableau::of(position.description()).contents(position, viewers.clone())?;
        Ok(Self { viewers, contents, history })
    }
}
