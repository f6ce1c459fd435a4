//! Moves as bitboards, for games such as Othello in which a move fills one empty cell and may turn others.
//!
//! An evaluator can score such moves without playing them.

use crate::{Cell, Move};

/// Every legal move of a two-seat position of at most 64 cells. Bit `n` is cell `n` of the mover's view.
///
/// Each of these moves hands the turn to the other seat or ends the game.
#[derive(Clone, Debug)]
pub struct Placements {
    /// The pieces of the seat to move.
    pub mine: u64,
    /// The other seat's pieces.
    pub theirs: u64,
    /// How many moves there are. The arrays mean nothing beyond that.
    pub count: usize,
    /// The number of each move.
    pub moves: [Move; 64],
    /// The cell that each move fills.
    pub cells: [u8; 64],
    /// The other seat's pieces that each move takes over.
    pub turned: [u64; 64],
    /// Bit `n` is set when move `n` ends the game.
    pub endings: u64,
}

impl Default for Placements {
    fn default() -> Self {
        Self { mine: 0, theirs: 0, count: 0, moves: [0; 64], cells: [0; 64], turned: [0; 64], endings: 0 }
    }
}

/// Takes the placements of a position.
pub trait PlacementSink {
    /// Takes a move for each cell in `open`. `describe` gives a cell's move, what it turns, and whether it ends the game.
    fn fill(
        &mut self,
        mine: u64,
        theirs: u64,
        open: impl Iterator<Item = usize>,
        describe: impl Fn(usize) -> (Move, u64, bool),
    );
}

impl PlacementSink for Placements {
    #[inline(always)]
    fn fill(
        &mut self,
        mine: u64,
        theirs: u64,
        open: impl Iterator<Item = usize>,
        describe: impl Fn(usize) -> (Move, u64, bool),
    ) {
        let mut count = 0;
        let mut endings = 0;
        for cell in open {
            let (chosen, turned, ends) = describe(cell);
            // The mask changes nothing, but spares the bounds checks.
            let index = count & 63;
            self.moves[index] = chosen;
            self.cells[index] = cell as u8;
            self.turned[index] = turned;
            endings |= u64::from(ends) << index;
            count += 1;
        }
        self.mine = mine;
        self.theirs = theirs;
        self.count = count;
        self.endings = endings;
    }
}

impl Placements {
    /// Each move's cell and the pieces that it turns.
    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (usize, u64)> {
        self.cells[..self.count]
            .iter()
            .zip(&self.turned)
            .map(|(&cell, &turned)| (usize::from(cell & 63), turned))
    }
}

/// Writes two bitboards as cells: 0 empty, 1 mine, 2 theirs.
#[inline(always)]
pub(crate) fn spread(mine: u64, theirs: u64, cells: &mut [Cell]) {
    // In halves as wide as a cell, so that each vector lane needs only a shift of its own.
    for (cells, first) in cells.chunks_mut(32).zip([0, 32]) {
        let [mine, theirs] = [mine, theirs].map(|discs| (discs >> first) as u32);
        for (cell, at) in cells.iter_mut().zip(0u32..) {
            *cell = (mine >> at & 1 | (theirs >> at & 1) << 1) as Cell;
        }
    }
}
