//! The kernels with one direction in each of four vector lanes.
#![allow(unsafe_code)]

use std::arch::x86_64::{
    __m256i, _mm_cvtsi128_si64, _mm_or_si128, _mm_unpackhi_epi64, _mm256_add_epi64 as add,
    _mm256_and_si256 as and, _mm256_andnot_si256 as not_and, _mm256_castsi256_si128,
    _mm256_cmpeq_epi64 as equal, _mm256_extracti128_si256, _mm256_or_si256 as or,
    _mm256_set1_epi64x as splat, _mm256_sllv_epi64 as up, _mm256_srlv_epi64 as down,
    _mm256_sub_epi64 as subtract,
};

use super::kernel::{FLIPPABLE, RAYS, STEPS};

#[inline(always)]
fn lanes(values: [u64; 4]) -> __m256i {
    // SAFETY: both types are 32 bytes with no invalid values.
    unsafe { std::mem::transmute(values) }
}

#[inline]
#[target_feature(enable = "avx2")]
fn union(vector: __m256i) -> u64 {
    let half = _mm_or_si128(_mm256_castsi256_si128(vector), _mm256_extracti128_si256::<1>(vector));
    _mm_cvtsi128_si64(_mm_or_si128(half, _mm_unpackhi_epi64(half, half))) as u64
}

#[inline]
#[target_feature(enable = "avx2")]
pub fn moves(mine: u64, theirs: u64) -> u64 {
    let (step, double) = (lanes(STEPS), lanes(STEPS.map(|step| 2 * step)));
    let (friends, foes) = (splat(mine as i64), and(splat(theirs as i64), lanes(FLIPPABLE)));
    // Runs of their discs that start beside one of mine, grown to a length of 1, 2, 4 and then 6.
    macro_rules! beyond_runs {
        ($shift:ident) => {{
            let doubled = and(foes, $shift(foes, step));
            let mut run = and(foes, $shift(friends, step));
            run = or(run, and(foes, $shift(run, step)));
            run = or(run, and(doubled, $shift(run, double)));
            run = or(run, and(doubled, $shift(run, double)));
            $shift(run, step)
        }};
    }
    union(or(beyond_runs!(up), beyond_runs!(down))) & !(mine | theirs)
}

#[inline]
#[target_feature(enable = "avx2")]
pub fn flips(mine: u64, theirs: u64, square: usize) -> u64 {
    let [rising, falling] = RAYS.0[square].map(lanes);
    let (friends, foes, zero) = (splat(mine as i64), splat(theirs as i64), splat(0));

    // Upwards the run ends at the lowest square that is not theirs, which subtraction isolates.
    let stops = not_and(foes, rising);
    let anchor = and(and(stops, subtract(zero, stops)), friends);
    let above = not_and(equal(anchor, zero), and(add(anchor, splat(-1)), rising));

    // Downwards there is no such trick, so the stops are smeared over all that lies behind them.
    let mut shadow = not_and(foes, falling);
    for distance in [1, 2, 4] {
        shadow = or(shadow, down(shadow, lanes(STEPS.map(|step| distance * step))));
    }
    let run = not_and(shadow, falling);
    let anchor = and(down(run, lanes(STEPS)), and(falling, friends));
    union(or(above, not_and(equal(anchor, zero), run)))
}
