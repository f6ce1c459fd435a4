//! Random numbers that are the same on every machine and in every release.
//!
//! The generator is xoshiro256++ (Blackman and Vigna), seeded by SplitMix64. The distributions are written out
//! here, because a library's may change between its releases. None of this is fit for secrets.
#![warn(missing_docs)]

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{RngCore, SeedableRng};

/// What SplitMix64 adds to its state at each step.
const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// Folds `value` into `hash` with the SplitMix64 finaliser.
#[inline]
pub fn mix(hash: u64, value: u64) -> u64 {
    let mut x = (hash.rotate_left(23) ^ value).wrapping_add(GOLDEN_GAMMA);
    x = (x ^ x >> 30).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ x >> 27).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ x >> 31
}

/// The address of a random stream, such as (seed, purpose, generation, trial).
///
/// Work takes its stream by address and never from a shared generator, so threads cannot change a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stream(u64);

impl Stream {
    /// The root of all the streams of one seed.
    pub fn new(seed: u64) -> Self {
        Self(mix(0, seed))
    }

    /// The stream below this one that has this name.
    #[must_use]
    pub fn purpose(self, name: &str) -> Self {
        Self(name.bytes().map(u64::from).fold(self.0, mix))
    }

    /// The stream below this one that has this number.
    #[inline]
    #[must_use]
    pub fn at(self, index: u64) -> Self {
        Self(mix(self.0, index))
    }

    /// A generator at the start of this stream.
    #[inline]
    pub fn rng(self) -> Rng {
        Rng(Xoshiro256PlusPlus::seed_from_u64(self.0))
    }
}

/// A source of random numbers, which are the same on every machine and in every release.
///
/// A genome that draws only from the one that it is given keeps its runs repeatable.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rng(Xoshiro256PlusPlus);

impl Rng {
    /// A generator that is a function of its seed, with which to test a genome's operators.
    pub fn from_seed(seed: u64) -> Self {
        Stream::new(seed).rng()
    }

    /// 64 random bits.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A whole number, uniform in `0..count`. It is 0 if `count` is.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        ((u128::from(self.bits()) * count as u128) >> 64) as usize
    }

    /// A whole number, uniform in `low..=high`. `low` must not be above `high`.
    pub fn between(&mut self, low: usize, high: usize) -> usize {
        low + self.below(high - low + 1)
    }

    /// A real number, uniform in `[0, 1)`.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.bits() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// True with this probability.
    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    /// A standard normal number, by Marsaglia's polar method.
    pub fn normal(&mut self) -> f64 {
        loop {
            let x = 2.0 * self.unit() - 1.0;
            let y = 2.0 * self.unit() - 1.0;
            let square = x * x + y * y;
            if square > 0.0 && square < 1.0 {
                return x * (-2.0 * libm::log(square) / square).sqrt();
            }
        }
    }

    /// One of `items`, each as likely as any other.
    ///
    /// # Panics
    ///
    /// If there are no items.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> &'a T {
        &items[self.below(items.len())]
    }

    /// An index drawn in proportion to `weights`, or uniformly when they have no positive, finite sum.
    pub fn weighted(&mut self, weights: &[f64]) -> usize {
        let total: f64 = weights.iter().sum();
        if !(total > 0.0 && total.is_finite()) {
            return self.below(weights.len());
        }
        let mut left = self.unit() * total;
        for (index, weight) in weights.iter().enumerate() {
            left -= weight;
            if left < 0.0 {
                return index;
            }
        }
        // Rounding has left a little over.
        weights.len() - 1
    }

    /// Puts `items` in a random order, by the Fisher-Yates shuffle.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.below(last + 1));
        }
    }
}

/// Several generators side by side, in vector lanes. Each gives just what its stream's [`Rng`] would.
#[repr(align(64))]
pub struct RngLanes<const LANES: usize>([[u64; LANES]; 4]);

impl<const LANES: usize> RngLanes<LANES> {
    /// One generator at the start of each stream.
    #[inline(always)]
    pub fn new(streams: [Stream; LANES]) -> Self {
        let mut words = [[0; LANES]; 4];
        for (words, index) in words.iter_mut().zip(0u64..) {
            for (word, stream) in words.iter_mut().zip(streams) {
                // SplitMix64, which is how the generator is seeded.
                *word = mix(0, stream.0.wrapping_add(index.wrapping_mul(GOLDEN_GAMMA)));
            }
        }
        Self(words)
    }

    /// The low half of each generator's next number.
    #[inline(always)]
    pub fn low_bits(&mut self) -> [u32; LANES] {
        let [a, b, c, d] = &mut self.0;
        let mut bits = [0; LANES];
        for lane in 0..LANES {
            bits[lane] = a[lane].wrapping_add(d[lane]).rotate_left(23).wrapping_add(a[lane]) as u32;
            let shifted = b[lane] << 17;
            let ac = a[lane] ^ c[lane];
            let bd = b[lane] ^ d[lane];
            a[lane] ^= bd;
            b[lane] ^= ac;
            c[lane] = ac ^ shifted;
            d[lane] = bd.rotate_left(45);
        }
        bits
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stored runs replay from these streams, so they must never change.
    #[test]
    fn the_stream_is_pinned() {
        assert_eq!(mix(0, 0), 0xe220_a839_7b1d_cdaf, "the first output of SplitMix64");
        let mut rng = Stream::new(1).purpose("training").at(7).rng();
        assert_eq!(rng.bits(), 6_724_805_622_869_450_155);
        assert_eq!(rng.below(1000), 556);
        assert_eq!(rng.normal(), -0.132_131_000_386_978_03);
    }

    #[test]
    fn each_lane_gives_what_its_stream_would() {
        let streams = [Stream::new(1), Stream::new(2)];
        let mut lanes = RngLanes::new(streams);
        let mut singles = streams.map(Stream::rng);
        for _ in 0..10 {
            assert_eq!(lanes.low_bits(), singles.each_mut().map(|rng| rng.bits() as u32));
        }
    }

    #[test]
    fn normal_numbers_have_unit_variance() {
        let mut rng = Stream::new(2).rng();
        let draws: Vec<f64> = (0..100_000).map(|_| rng.normal()).collect();
        assert!(draws.iter().sum::<f64>().abs() / 1e5 < 0.01);
        assert!((draws.iter().map(|x| x * x).sum::<f64>() / 1e5 - 1.0).abs() < 0.02);
    }

    #[test]
    fn weights_set_the_odds() {
        let mut rng = Stream::new(3).rng();
        let mut counts = [0; 3];
        for _ in 0..40_000 {
            counts[rng.weighted(&[1.0, 0.0, 3.0])] += 1;
        }
        assert_eq!(counts[1], 0);
        assert!((9_600..10_400).contains(&counts[0]), "{counts:?}");
    }
}
