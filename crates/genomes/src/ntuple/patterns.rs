//! Scores placements for any network on a bitboard.
//!
//! The indices of all the images are kept side by side, and each changed cell adds one precomputed
//! vector to them.

use base::simd::{Simd, bits};
use games::Placements;

use super::gather::{Bank, LANES};
use super::shape::Tuple;

/// How many vectors of indices stay in registers at once.
const MOST_VECTORS: usize = 12;

type Vector = [u32; LANES];

/// Up to `MOST_VECTORS` vectors of images.
struct Block {
    images: usize,
    /// The indices on an empty board. Spare lanes point past the bank, where they count as 0.
    empty: Vec<Vector>,
    /// For each of 64 cells, what my piece there adds to every index. Theirs adds twice that.
    steps: Vec<Vector>,
}

pub struct Patterns {
    simd: Simd,
    blocks: Vec<Block>,
}

/// Calls a method of a block with the block's length as a constant, so that its loops are unrolled.
macro_rules! unrolled {
    ($block:ident.$method:ident $arguments:tt) => {
        match $block.empty.len() {
            2 => $block.$method::<2> $arguments,
            4 => $block.$method::<4> $arguments,
            6 => $block.$method::<6> $arguments,
            8 => $block.$method::<8> $arguments,
            10 => $block.$method::<10> $arguments,
            _ => $block.$method::<MOST_VECTORS> $arguments,
        }
    };
}

impl Patterns {
    pub fn new(tuples: &[Tuple], offsets: &[usize], bank_size: usize) -> Self {
        let placed = tuples
            .iter()
            .zip(offsets)
            .flat_map(|(tuple, &at)| tuple.images.iter().map(move |image| (image, at)));
        let placed: Vec<_> = placed.collect();
        let block = |images: &[(&Vec<usize>, usize)]| {
            let vectors = images.len().div_ceil(2 * LANES) * 2;
            let mut empty = vec![[bank_size as u32; LANES]; vectors];
            let mut steps = vec![[0; LANES]; 64 * vectors];
            for (lane, &(image, offset)) in images.iter().enumerate() {
                empty[lane / LANES][lane % LANES] = offset as u32;
                for (power, &cell) in image.iter().rev().enumerate() {
                    steps[cell * vectors + lane / LANES][lane % LANES] += 3u32.pow(power as u32);
                }
            }
            Block { images: images.len(), empty, steps }
        };
        Self { simd: Simd::detect(), blocks: placed.chunks(MOST_VECTORS * LANES).map(block).collect() }
    }

    /// Calls `visit` with each image's index within a bank.
    #[inline(always)]
    pub fn visit(&self, mine: u64, theirs: u64, mut visit: impl FnMut(usize)) {
        let mut indices = [[0; LANES]; MOST_VECTORS];
        for block in &self.blocks {
            self.simd.run(
                #[inline(always)]
                || unrolled!(block.write_indices(mine, theirs, &mut indices)),
            );
            indices.as_flattened()[..block.images].iter().for_each(|&index| visit(index as usize));
        }
    }

    /// The value after each placement.
    pub fn score(&self, bank: &[i16], placements: &Placements, values: &mut [i32; 64]) {
        values[..placements.count].fill(0);
        self.simd.run(
            #[inline(always)]
            || {
                for block in &self.blocks {
                    unrolled!(block.add_scores(Bank::new(self.simd, bank), placements, values));
                }
            },
        );
    }
}

impl Block {
    #[inline(always)]
    fn shift<const N: usize>(&self, indices: &mut [Vector; N], cell: usize, apply: impl Fn(u32, u32) -> u32) {
        let steps: &[Vector; N] = &self.steps.as_chunks().0[cell];
        for vector in 0..N {
            for lane in 0..LANES {
                indices[vector][lane] = apply(indices[vector][lane], steps[vector][lane]);
            }
        }
    }

    #[inline(always)]
    fn indices<const N: usize>(&self, mine: u64, theirs: u64) -> [Vector; N] {
        let mut indices: [Vector; N] = self.empty.as_chunks().0[0];
        for cell in bits(mine) {
            self.shift(&mut indices, cell, u32::wrapping_add);
        }
        for cell in bits(theirs) {
            self.shift(&mut indices, cell, |index, step| index.wrapping_add(step << 1));
        }
        indices
    }

    #[inline(always)]
    fn write_indices<const N: usize>(&self, mine: u64, theirs: u64, indices: &mut [Vector]) {
        indices[..N].copy_from_slice(&self.indices::<N>(mine, theirs));
    }

    #[inline(always)]
    fn add_scores<const N: usize>(&self, bank: Bank<'_>, placements: &Placements, values: &mut [i32; 64]) {
        let before = self.indices::<N>(placements.mine, placements.theirs);
        for (value, (cell, turned)) in values.iter_mut().zip(placements.iter()) {
            let mut after = before;
            self.shift(&mut after, cell, u32::wrapping_add);
            for piece in bits(turned) {
                self.shift(&mut after, piece, u32::wrapping_sub);
            }
            *value += bank.sum(&after);
        }
    }
}
