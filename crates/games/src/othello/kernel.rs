//! Move generation and flips, by whichever path the processor allows.
#![allow(unsafe_code)]

use base::simd::Simd;

use super::portable;

/// The squares on which the seat with the discs `mine` can play.
#[inline(always)]
pub fn moves(simd: Simd, mine: u64, theirs: u64) -> u64 {
    if simd.is_on() {
        // SAFETY: `simd` is on only where AVX2 was detected.
        #[cfg(target_arch = "x86_64")]
        return unsafe { super::avx2::moves(mine, theirs) };
    }
    portable::moves(mine, theirs)
}

/// The discs that a move on `square` turns.
#[inline(always)]
pub fn flips(simd: Simd, mine: u64, theirs: u64, square: usize) -> u64 {
    if simd.is_on() {
        // SAFETY: `simd` is on only where AVX2 was detected.
        #[cfg(target_arch = "x86_64")]
        return unsafe { super::avx2::flips(mine, theirs, square) };
    }
    portable::flips(mine, theirs, square)
}

/// The flips of any square, for when many will be asked for.
#[inline(always)]
#[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
pub fn flipper(simd: Simd, mine: u64, theirs: u64) -> impl Fn(usize) -> u64 {
    // SAFETY: `simd` is on only where AVX2 was detected.
    #[cfg(target_arch = "x86_64")]
    let runs = simd.is_on().then(
        #[inline(always)]
        || unsafe { super::avx2::runs(mine, theirs) },
    );
    #[inline(always)]
    move |square| {
        #[cfg(target_arch = "x86_64")]
        if let Some(runs) = runs {
            // SAFETY: there are runs only where `simd` is on.
            return unsafe { super::avx2::flips_in(runs, square) };
        }
        portable::flips(mine, theirs, square)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Grid;

    /// The rule as a person would apply it.
    fn walked_flips(mine: u64, theirs: u64, square: usize) -> u64 {
        let grid = Grid { width: 8, height: 8 };
        let along = |(across, down)| {
            let mut run = 0;
            for cell in (1..).map_while(|n| grid.step(square, n * across, n * down)) {
                if theirs >> cell & 1 == 0 {
                    return if mine >> cell & 1 == 1 { run } else { 0 };
                }
                run |= 1 << cell;
            }
            0
        };
        Grid::DIRECTIONS.into_iter().map(|(x, y)| along((x, y)) | along((-x, -y))).sum()
    }

    #[test]
    fn all_paths_follow_the_rule_on_any_board() {
        let mut rng = base::Stream::new(1).rng();
        for _ in 0..3000 {
            let occupied = rng.bits() | rng.bits();
            let colours = rng.bits() & (rng.bits() | rng.bits());
            let mine = occupied & colours;
            let theirs = occupied & !colours;
            for simd in Simd::all() {
                let mut legal = 0;
                for square in base::simd::bits(!occupied) {
                    let expected = walked_flips(mine, theirs, square);
                    assert_eq!(flips(simd, mine, theirs, square), expected);
                    assert_eq!(flipper(simd, mine, theirs)(square), expected);
                    legal |= u64::from(expected != 0) << square;
                }
                assert_eq!(moves(simd, mine, theirs), legal);
            }
        }
    }
}
