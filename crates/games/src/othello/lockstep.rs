//! Random games side by side, one to a vector lane. The loops over lanes are written to be vectorised.

use base::simd::Simd;

use super::kernel::{FLIPPABLE, STEPS};
use crate::{LOCKSTEP, Move};

type Lanes = [u64; LOCKSTEP];

/// The opponent's discs that lie in a row from `from`, towards higher bits and towards lower.
#[inline(always)]
fn runs(from: u64, theirs: u64, direction: usize) -> [u64; 2] {
    let (step, through) = (STEPS[direction], theirs & FLIPPABLE[direction]);
    let (mut up, mut down) = (through & from << step, through & from >> step);
    (up, down) = (up | through & up << step, down | through & down >> step);
    let pairs = through & through << step;
    (up, down) = (up | pairs & up << (2 * step), down | pairs >> step & down >> (2 * step));
    // Along a row, a carry runs through them all at once.
    let up = if step == 1 {
        through & !through.wrapping_add(through & from << 1)
    } else {
        up | pairs & up << (2 * step)
    };
    [up, down | pairs >> step & down >> (2 * step)]
}

/// Plays until every game is over. One that ends early goes on passing.
/// The discs are those of the seats that were to move and to wait at first.
#[inline(always)]
pub fn play_out(
    simd: Simd,
    [first, second]: &mut [Lanes; 2],
    mut luck: impl FnMut(usize) -> [u32; LOCKSTEP],
    moves: &mut Vec<[Move; LOCKSTEP]>,
) {
    let mut anchored = [[[0; LOCKSTEP]; 2]; 4];
    let (mut mine, mut theirs, mut idle) = (*first, *second, 0);
    while idle < 2 {
        let (mut open, mut placed, mut chosen) = ([0; LOCKSTEP], [0; LOCKSTEP], [0; LOCKSTEP]);
        for lane in 0..LOCKSTEP {
            for direction in 0..4 {
                let [up, down] = runs(mine[lane], theirs[lane], direction);
                (anchored[direction][0][lane], anchored[direction][1][lane]) = (up, down);
                open[lane] |= up << STEPS[direction] | down >> STEPS[direction];
            }
            open[lane] &= !(mine[lane] | theirs[lane]);
        }
        let luck = luck(moves.len() & 1);
        for lane in 0..LOCKSTEP {
            placed[lane] = simd.any_one(open[lane], luck[lane]);
            // With no square to pick, this is 64: the pass.
            chosen[lane] = placed[lane].trailing_zeros();
        }
        for lane in 0..LOCKSTEP {
            let mut turned = 0;
            for (direction, [rising, falling]) in anchored.iter().enumerate() {
                // A run from the new disc is turned when it is also a run from an old one, the other way.
                let [up, down] = runs(placed[lane], theirs[lane], direction);
                turned |= up & falling[lane] | down & rising[lane];
            }
            (mine[lane], theirs[lane]) = (theirs[lane] ^ turned, mine[lane] | turned | placed[lane]);
        }
        let empty = (0..LOCKSTEP).fold(0, |empty, lane| empty | !(mine[lane] | theirs[lane]));
        idle = if empty == 0 {
            2
        } else if open == [0; LOCKSTEP] {
            idle + 1
        } else {
            0
        };
        moves.push(chosen);
    }
    (*first, *second) = if moves.len() & 1 == 0 { (mine, theirs) } else { (theirs, mine) };
}
