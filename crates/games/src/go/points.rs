//! Sets of points on a board whose rows have one spare point between them, so that shifts never wrap.

use std::ops::{BitAnd, BitOr, Not};

/// A bitboard of `WORDS` words.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Points<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Points<WORDS> {
    pub const NONE: Self = Self([0; WORDS]);

    #[inline(always)]
    pub fn only(point: usize) -> Self {
        Self(std::array::from_fn(|word| u64::from(word == point / 64) << (point % 64)))
    }

    #[inline(always)]
    pub fn has(&self, point: usize) -> bool {
        self.0[point / 64 % WORDS] >> (point % 64) & 1 == 1
    }

    #[inline(always)]
    pub fn toggle(&mut self, point: usize) {
        let only = Self::only(point);
        self.0 = std::array::from_fn(|word| self.0[word] ^ only.0[word]);
    }

    #[inline(always)]
    pub fn count(self) -> u32 {
        self.0.iter().map(|word| word.count_ones()).sum()
    }

    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = usize> {
        (0..WORDS).flat_map(move |word| base::simd::bits(self.0[word]).map(move |bit| 64 * word + bit))
    }

    /// The lowest of the points.
    #[inline(always)]
    pub fn first(self) -> Option<usize> {
        if let [low, high] = self.0[..] {
            let both = u128::from(high) << 64 | u128::from(low);
            return (both != 0).then(|| both.trailing_zeros() as usize);
        }
        let word = self.0.iter().position(|&word| word != 0)?;
        Some(64 * word + self.0[word].trailing_zeros() as usize)
    }

    /// Visits each point. For two words this is one loop, whose end is mispredicted once and not twice.
    #[inline(always)]
    pub fn for_each(self, mut visit: impl FnMut(usize)) {
        if let [low, high] = self.0[..] {
            let mut both = u128::from(high) << 64 | u128::from(low);
            while both != 0 {
                visit(both.trailing_zeros() as usize);
                both &= both - 1;
            }
            return;
        }
        for (word, mut bits) in self.0.into_iter().enumerate() {
            while bits != 0 {
                visit(64 * word + bits.trailing_zeros() as usize);
                bits &= bits - 1;
            }
        }
    }

    /// One of the points, of which there must be some, chosen uniformly by `random_bits`.
    #[inline(always)]
    pub fn any(self, simd: base::simd::Simd, random_bits: u32) -> usize {
        let mut rank = ((u64::from(random_bits) * u64::from(self.count())) >> 32) as u32;
        // Finds the word that holds the point of that rank, without branches.
        let mut word = 0;
        for earlier in 0..WORDS - 1 {
            let count = self.0[earlier].count_ones();
            let is_past = word == earlier && rank >= count;
            word += usize::from(is_past);
            rank -= count * u32::from(is_past);
        }
        64 * word + simd.nth_bit(self.0[word], rank)
    }

    /// The points that have a member `distance` before them, and those that have one that far after them.
    #[inline(always)]
    pub fn shifted(self, distance: usize) -> [Self; 2] {
        let word = |index: usize| self.0.get(index).copied().unwrap_or(0);
        [
            Self(std::array::from_fn(|at| {
                word(at) << distance | word(at.wrapping_sub(1)) >> (64 - distance)
            })),
            Self(std::array::from_fn(|at| word(at) >> distance | word(at + 1) << (64 - distance))),
        ]
    }

    /// Every point beside a member, on the board or not.
    #[inline(always)]
    pub fn neighbours(self, stride: usize) -> Self {
        let [left, right] = self.shifted(1);
        let [up, down] = self.shifted(stride);
        left | right | up | down
    }

    /// These points, and all of `through` that is connected to them.
    #[inline(always)]
    pub fn flood(mut self, through: Self, stride: usize) -> Self {
        loop {
            let grown = self | self.neighbours(stride) & through;
            if grown == self {
                return self;
            }
            self = grown;
        }
    }
}

impl<const WORDS: usize> BitAnd for Points<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const WORDS: usize> BitOr for Points<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}

impl<const WORDS: usize> Not for Points<WORDS> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}
