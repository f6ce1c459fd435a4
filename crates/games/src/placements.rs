//! The fast lane for games such as Othello, in which a move fills one empty cell and may turn others.

use crate::Move;

/// Every legal move of a two-seat position of at most 64 cells. Bit `n` is cell `n` of the mover's view.
///
/// Each of these moves hands the turn to the other seat or ends the game.
#[derive(Clone, Debug)]
pub struct Placements {
    pub mine: u64,
    pub theirs: u64,
    pub count: usize,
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
    /// Is given the cells in `open`. `describe` gives a cell's move, what it turns, and whether it ends the game.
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
        let (mut count, mut endings) = (0, 0);
        for cell in open {
            let (chosen, turned, ends) = describe(cell);
            (self.moves[count & 63], self.cells[count & 63], self.turned[count & 63]) =
                (chosen, cell as u8, turned);
            endings |= u64::from(ends) << (count & 63);
            count += 1;
        }
        (self.mine, self.theirs, self.count, self.endings) = (mine, theirs, count, endings);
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
#[inline]
pub(crate) fn spread(mine: u64, theirs: u64, cells: &mut [crate::Cell]) {
    for (at, cell) in cells.iter_mut().enumerate() {
        *cell = (mine >> at & 1 | (theirs >> at & 1) << 1) as crate::Cell;
    }
}
