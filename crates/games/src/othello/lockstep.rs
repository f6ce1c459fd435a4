//! Random games side by side, one to a vector lane. The loops over lanes are written to be vectorised.

use base::simd::Simd;

use super::geometry::{FLIPPABLE, STEPS};
use super::portable::{falling, rising};
use crate::{LOCKSTEP, Move};

type Lanes = [u64; LOCKSTEP];

/// Keeps a vector from straddling two cache lines, which makes a load wait for the store before it.
#[repr(align(64))]
struct Aligned<T>(T);

/// The squares beyond square 0 along a column and the two diagonals. They may wrap, but no run reaches that far.
const RAYS: [u64; 3] = [0x0101_0101_0101_0100, 0x0002_0408_1020_4080, 0x8040_2010_0804_0200];

/// What a disc on `square` turns in the rows below it. Subtraction finds where each ray leaves its `anchored` discs.
#[inline(always)]
fn turned_below(square: u64, anchored: [u64; 3]) -> u64 {
    (0..3).fold(0, |turned, line| {
        let ray = if square < 64 { RAYS[line] << square } else { 0 };
        turned | (ray & !anchored[line]).wrapping_sub(1) & ray & anchored[line]
    })
}

/// Plays until every game is over. One that ends early goes on passing.
/// `first` has the discs of the seats that are to move at the outset, and `second` those of the others.
#[inline(always)]
pub fn play_out(
    simd: Simd,
    [first, second]: &mut [Lanes; 2],
    mut random_bits: impl FnMut(usize) -> [u32; LOCKSTEP],
    moves: &mut Vec<[Move; LOCKSTEP]>,
) {
    // Their discs that lie in a row from one of mine: by direction, then towards higher bits and lower.
    let Aligned(anchored) = &mut Aligned([[[0u64; LOCKSTEP]; 2]; 4]);
    let Aligned(mine) = &mut Aligned(*first);
    let Aligned(theirs) = &mut Aligned(*second);
    // The plies in a row in which no game had a move. After two, all are over.
    let mut idle = 0;
    while idle < 2 {
        let Aligned(open) = &mut Aligned([0; LOCKSTEP]);
        for lane in 0..LOCKSTEP {
            for direction in 0..4 {
                let step = STEPS[direction];
                let through = theirs[lane] & FLIPPABLE[direction];
                let up = rising(mine[lane], through, step);
                let down = falling(mine[lane], through, step);
                anchored[direction][0][lane] = up;
                anchored[direction][1][lane] = down;
                open[lane] |= up << step | down >> step;
            }
            open[lane] &= !(mine[lane] | theirs[lane]);
        }
        // With no square to pick, this is 64: the pass.
        let chosen = simd.any_bits(open, &random_bits(moves.len() & 1));
        for lane in 0..LOCKSTEP {
            // A run from the new disc is turned when it is also a run from an old one, the other way.
            let up = |direction: usize| anchored[direction][0][lane];
            let down = |direction: usize| anchored[direction][1][lane];
            let square = u64::from(chosen[lane]);
            let placed = if square < 64 { 1 << square } else { 0 };
            // Upside down, the rows above are below and the diagonals change places.
            let above =
                turned_below(square ^ 56, [up(1).swap_bytes(), up(3).swap_bytes(), up(2).swap_bytes()]);
            let turned = rising(placed, down(0), 1)
                | falling(placed, up(0), 1)
                | turned_below(square, [down(1), down(2), down(3)])
                | above.swap_bytes();
            // The other seat moves next.
            let movers_discs = mine[lane] | turned | placed;
            mine[lane] = theirs[lane] ^ turned;
            theirs[lane] = movers_discs;
        }
        let empty = (0..LOCKSTEP).fold(0, |empty, lane| empty | !(mine[lane] | theirs[lane]));
        idle = if empty == 0 {
            2
        } else if open.iter().fold(0, |any, open| any | open) == 0 {
            idle + 1
        } else {
            0
        };
        moves.push(chosen);
    }
    // Written as two branches of assignments, this keeps the test for empty squares above from being vectorised.
    (*first, *second) = if moves.len() & 1 == 0 { (*mine, *theirs) } else { (*theirs, *mine) };
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_path_plays_the_same_games() {
        let play = |simd: Simd, seed| {
            let mut rng = base::Stream::new(seed).rng();
            let random_bits = |_| std::array::from_fn(|_| rng.bits() as u32);
            let mut discs = [[0x0008_1000_0000; LOCKSTEP], [0x0010_0800_0000; LOCKSTEP]];
            let mut moves = Vec::new();
            simd.run_wide(
                #[inline(always)]
                || play_out(simd, &mut discs, random_bits, &mut moves),
            );
            (discs, moves)
        };
        for seed in 0..50 {
            assert!(Simd::all().all(|simd| play(simd, seed) == play(Simd::OFF, seed)));
        }
    }
}
