//! Move generation and flips in plain integer code, for any processor. It is written to be vectorised for NEON.

use super::geometry::{FLIPPABLE, RAYS, STEPS};

/// The discs of `through` that lie in a row from `from`, towards higher bits.
#[inline(always)]
pub fn rising(from: u64, through: u64, step: u64) -> u64 {
    let mut run = through & from << step;
    if step == 1 {
        // Along a row, a carry runs through them all at once.
        return through & !through.wrapping_add(run);
    }
    let pairs = through & through << step;
    run |= through & run << step;
    run |= pairs & run << (2 * step);
    run | pairs & run << (2 * step)
}

/// The discs of `through` that lie in a row from `from`, towards lower bits.
#[inline(always)]
pub fn falling(from: u64, through: u64, step: u64) -> u64 {
    let mut run = through & from >> step;
    let pairs = through & through >> step;
    run |= through & run >> step;
    run |= pairs & run >> (2 * step);
    run | pairs & run >> (2 * step)
}

/// The legal squares, by parallel-prefix fills from my discs through theirs.
pub fn moves(mine: u64, theirs: u64) -> u64 {
    let mut reached = 0;
    for (step, flippable) in STEPS.into_iter().zip(FLIPPABLE) {
        let foes = theirs & flippable;
        reached |= rising(mine, foes, step) << step | falling(mine, foes, step) >> step;
    }
    reached & !(mine | theirs)
}

/// The discs that a move on `square` turns.
pub fn flips(mine: u64, theirs: u64, square: usize) -> u64 {
    // ARM reverses bits in one instruction, but NEON cannot count the leading zeros of 64.
    let falling = if cfg!(target_arch = "aarch64") {
        falling_flips_by_reversal(mine, theirs, square)
    } else {
        falling_flips(mine, theirs, square)
    };
    rising_flips(mine, theirs, square) | falling
}

/// The discs that a move on `square` turns towards higher bits.
#[inline(always)]
fn rising_flips(mine: u64, theirs: u64, square: usize) -> u64 {
    let mut turned = 0;
    for ray in RAYS.0[square][0] {
        // The nearest square on the ray that is not theirs ends the run, which flips if that square is mine.
        let stops = ray & !theirs;
        let anchor = stops & stops.wrapping_neg() & mine;
        turned |= anchor.saturating_sub(1) & ray;
    }
    turned
}

/// The discs that a move on `square` turns towards lower bits.
#[inline(always)]
fn falling_flips(mine: u64, theirs: u64, square: usize) -> u64 {
    let mut turned = 0;
    for ray in RAYS.0[square][1] {
        let anchor = (1u64 << 63).unbounded_shr((ray & !theirs).leading_zeros()) & mine;
        turned |= (anchor << 1).wrapping_neg() & ray;
    }
    turned
}

/// The same as [`falling_flips`]: on a board turned half round, the falling rays rise.
#[inline(always)]
fn falling_flips_by_reversal(mine: u64, theirs: u64, square: usize) -> u64 {
    rising_flips(mine.reverse_bits(), theirs.reverse_bits(), square ^ 63).reverse_bits()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reversal_gives_the_same_flips() {
        let mut rng = base::Stream::new(1).rng();
        for _ in 0..3000 {
            let theirs = rng.bits() | rng.bits();
            let mine = rng.bits() & !theirs;
            for square in base::simd::bits(!(mine | theirs)) {
                assert_eq!(
                    falling_flips_by_reversal(mine, theirs, square),
                    falling_flips(mine, theirs, square)
                );
            }
        }
    }
}
