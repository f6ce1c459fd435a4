//! Tables that rank placements so cheaply that a call for each position would show. Search inlines them into
//! the game's own loop over its moves.

mod pairs;
mod squares;

use std::hint::select_unpredictable;

use base::simd::Simd;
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
    simd: Simd,
    game: &G,
    state: &G::State,
    endings: bool,
    moves: &mut [Move; 64],
    gain: impl Fn([u64; 2], usize, u64) -> i32,
) -> u64 {
    let mut picker = Picker { gain, moves, best: 0 };
    simd.run_apart(
        #[inline(always)]
        move || {
            // Spelled out, so that each loop is compiled without the test.
            let has_placements = match endings {
                true => game.placements(state, true, &mut picker),
                false => game.placements(state, false, &mut picker),
            };
            if has_placements { picker.best } else { 0 }
        },
    )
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
        let (mut bit, mut highest, mut best, mut can_end) = (1u64, i32::MIN, 0, false);
        for (cell, slot) in open.zip(self.moves.iter_mut()) {
            let (chosen, turned, ends) = describe(cell);
            let gain = (self.gain)([mine, theirs], cell, turned);
            *slot = chosen;
            best = select_unpredictable(gain == highest, best | bit, best);
            best = select_unpredictable(gain > highest, bit, best);
            (bit, highest, can_end) = (bit << 1, highest.max(gain), can_end | ends);
        }
        self.best = if can_end { 0 } else { best };
    }
}
