//! A game of placing stones, as a pattern policy sees it: points, the shapes around them, and the tactics of a move.
//!
//! Any game for two seats on a grid has such a board, which `viewed` works out from its views. A game may supply a
//! quicker one with tactics of its own, as Go does, through [`FastPaths`](crate::FastPaths).

mod lattice;
mod viewed;

use base::{Result, refuse};

pub use self::lattice::{Lattice, NOWHERE, Offset, SURROUNDINGS, turned};
pub(crate) use self::viewed::Viewed;
use crate::{Description, Move};

/// What a point holds, in two bits. On a board 1 and 2 are the seats, and in a shape the mover and the other seat.
pub const EMPTY: u8 = 0;
pub const OWN: u8 = 1;
pub const THEIRS: u8 = 2;
/// Beyond the edge, an unused cell, or a piece that belongs to nobody.
pub const OFF_BOARD: u8 = 3;

/// A policy has a number for each pair of points.
const MAX_CELLS: usize = 1024;

/// Something that a move may do, such as capturing one stone.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Tactic {
    pub name: String,
    /// The tactics of a family are made more or less likely in playouts together. One without a family takes too long
    /// to work out for playouts, and is among a move's [`Stones::consequences`].
    pub family: Option<&'static str>,
}

/// What the mover sees at a point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Sight {
    /// Whether a stone there is a sensible move. If not, the rest means nothing.
    pub is_open: bool,
    /// Two bits for each of the first eight [`SURROUNDINGS`]. In a game with tactics of its own, a bit follows for each
    /// of the first four, which is set if the stone there is about to be captured.
    pub shape: u32,
    /// Places among the game's [`tactics`], counted from 1. The rest are 0.
    pub tactics: [u8; 4],
}

/// A move, and the point that it puts a stone on, or [`NOWHERE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    pub chosen: Move,
    pub point: u16,
}

/// A position. Its points are those of the game's [`Lattice`].
pub trait Stones: Clone {
    /// The seat to move, until the game is over.
    fn mover(&self) -> Option<usize>;

    /// What a point holds.
    fn colour(&self, point: usize) -> u8;

    /// How many points are empty.
    fn room(&self) -> usize;

    /// The points of the last move and of the one before it.
    fn last_points(&self) -> [usize; 2];

    /// Reports each point whose sight may have changed since the mover last asked. The point of a move is closed to both
    /// seats until it is reported again. This must come before [`Self::replies`].
    fn refresh(&mut self, report: impl FnMut(usize, Sight));

    fn sight(&self, point: usize) -> Sight;

    /// Reports each point that answers the last move, with the tactic by which it does.
    fn replies(&self, _report: impl FnMut(usize, u8)) {}

    /// An open point that is barred for this move only, as a ko is, or [`NOWHERE`].
    fn barred(&self) -> usize {
        NOWHERE
    }

    /// Appends the moves that are worth searching.
    fn choices(&self, choices: &mut Vec<Choice>);

    /// Reports the tactics of a move that are too dear for playouts.
    fn consequences(&self, choice: Choice, report: impl FnMut(u8));

    /// Whether a stone on an open point would only break a stand-off, such as a seki, to the mover's own loss.
    fn is_futile(&self, _point: usize) -> bool {
        false
    }

    fn play(&mut self, choice: Choice);

    /// Plays on an open point, or for [`NOWHERE`] elsewhere. `random_bits` choose among several such moves.
    fn place(&mut self, point: usize, random_bits: u32);

    /// By how much the first seat has won, if the game ends here.
    fn lead(&self) -> f32;

    /// That lead, if a move that places no stone would end the game now.
    fn lead_after_passing(&self) -> Option<f32> {
        None
    }

    /// A quick guess at that lead, in a game that is as good as won by whoever has far more stones.
    fn lead_in_stones(&self) -> Option<f32> {
        None
    }

    /// The colour that a point counts for if the game ends here.
    fn owners(&self, report: impl FnMut(usize, u8));

    /// Lets a game that passes have ended go on, and gives the move to a seat.
    fn resume(&mut self, _seat: usize) {}
}

/// Work on a board of any type.
pub trait StonesVisitor<'a> {
    type Output;

    fn visit<S: Stones + 'a>(self, stones: S) -> Self::Output;
}

/// Refuses a game that has no such board.
pub fn check(game: &Description) -> Result<()> {
    let name = &game.name;
    if game.grid().is_none_or(|grid| game.contents.pieces < grid.cells()) {
        refuse!("patterns are for a game of placing pieces on a grid, and {name} has no grid of pieces");
    }
    if game.grid().is_some_and(|grid| grid.cells() > MAX_CELLS) {
        refuse!("patterns are for a grid of up to {MAX_CELLS} cells, and {name} has more");
    }
    if game.seats.len() != 2 || game.has_dice {
        refuse!("patterns are for a game of two seats without dice, which {name} is not");
    }
    Ok(())
}

/// The tactics that a game supplies, or else those that follow from its scores and its features.
pub fn tactics(game: &Description) -> Vec<Tactic> {
    if game.tactics.is_empty() { viewed::tactics(game) } else { game.tactics.clone() }
}

/// The same points as the other seat sees them, where each has two bits.
#[inline(always)]
pub fn swap_sides(shape: u32) -> u32 {
    (shape & 0x5555_5555) << 1 | shape >> 1 & 0x5555_5555
}
