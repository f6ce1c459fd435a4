//! Tables that rank placements so cheaply that a call for each position would show. Search inlines them into
//! the game's own loop over its moves.

mod pairs;
mod squares;

use games::{Game, Move, PlacementSink};

pub use pairs::{Gains, Pairs};
pub use squares::{Squares, subset_sums};

pub enum Ranker {
    Squares(Box<Squares>),
    Pairs(Pairs),
}

/// Lists a position's placements in `moves`, and returns a bit for each of the best. There is none if some move
/// ends the game, which search must then judge. `gain` is given the pieces, the cell, and the pieces that are turned.
#[inline(always)]
pub(crate) fn pick<G: Game>(
    game: &G,
    state: &G::State,
    endings: bool,
    moves: &mut [Move; 64],
    gain: impl Fn([u64; 2], usize, u64) -> i32,
) -> u64 {
    let mut picker = Picker { gain, moves, best: 0 };
    if game.placements(state, endings, &mut picker) { picker.best } else { 0 }
}

/// Keeps track of the best placements as they are listed.
struct Picker<'a, F> {
    gain: F,
    moves: &'a mut [Move; 64],
    best: u64,
}

impl<F: Fn([u64; 2], usize, u64) -> i32> PlacementSink for Picker<'_, F> {
    #[inline(always)]
    fn fill(
        &mut self,
        mine: u64,
        theirs: u64,
        open: impl Iterator<Item = usize>,
        describe: impl Fn(usize) -> (Move, u64, bool),
    ) {
        let (mut count, mut highest, mut best, mut can_end) = (0, i32::MIN, 0, false);
        for cell in open {
            let (chosen, turned, ends) = describe(cell);
            let gain = (self.gain)([mine, theirs], cell, turned);
            self.moves[count & 63] = chosen;
            // Masks, because a branch here could not be predicted.
            best =
                best & u64::from(gain > highest).wrapping_sub(1) | u64::from(gain >= highest) << (count & 63);
            (count, highest, can_end) = (count + 1, highest.max(gain), can_end | ends);
        }
        self.best = if can_end { 0 } else { best };
    }
}
