//! Flags: cells that are not in a view, and are 1 while a count has one value.
//!
//! A symmetry moves cells, and cannot change what they hold. So a count that names a place, such as the small board
//! that must be played next, can turn with the board only as a flag for each place.

use std::borrow::Cow;

use games::{Cell, Description};
use serde::{Deserialize, Serialize};

use super::plan::Digit;

/// A network's flags are numbered after the cells of a view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Flag {
    pub cell: usize,
    pub value: Cell,
}

/// How one digit of an index comes from a view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading {
    pub cell: usize,
    pub digit: Digit,
    /// For a flag, the content that makes it 1.
    pub flagged: Option<Cell>,
}

impl Reading {
    /// The digit's value while its cell has this content.
    #[inline(always)]
    pub fn of(self, content: Cell) -> u32 {
        self.digit.of(self.flagged.map_or(content, |value| Cell::from(content == value)))
    }
}

/// A game as tuples see it, with a count for each flag.
pub fn game_with<'a>(flags: &[Flag], game: &'a Description) -> Cow<'a, Description> {
    let mut widened = Cow::Borrowed(game);
    for &Flag { cell, value } in flags {
        let widened = widened.to_mut();
        let flag = widened.cells.len();
        widened.cells.push(format!("{}={value}", game.cells[cell]));
        widened.contents.usual.push(1);
        widened.symmetries.iter_mut().for_each(|to| to.push(flag));
    }
    widened
}
