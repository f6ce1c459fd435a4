//! Scores placements for any network on a bitboard, by incremental update of its indices.
//!
//! The indices of all the images are kept side by side, and each changed cell adds one precomputed
//! vector to them.

use base::simd::{Simd, bits};
use games::Placements;

use super::gather::{Bank, LANES};
use super::plan::{Plan, Tuple};

/// How many vectors of indices stay in registers at once.
const MAX_VECTORS: usize = 12;

type Vector = [u32; LANES];

/// Up to `MAX_VECTORS` vectors of images.
struct Block {
    vectors: usize,
    /// For each moment, the indices on an empty board. Spare lanes point past the bank, where they count as 0.
    empty: Vec<Vector>,
    /// For each of 64 cells, what my piece there adds to every index. Theirs adds twice that.
    steps: Vec<Vector>,
}

/// All the images of a network whose digits are empty 0, mine 1 and theirs 2.
pub struct Patterns {
    simd: Simd,
    blocks: Vec<Block>,
}

/// Calls a method of a block with the block's length as a constant, so that its loops are unrolled.
macro_rules! unrolled {
    ($block:ident.$method:ident $arguments:tt) => {
        match $block.vectors {
            2 => $block.$method::<2> $arguments,
            4 => $block.$method::<4> $arguments,
            6 => $block.$method::<6> $arguments,
            8 => $block.$method::<8> $arguments,
            10 => $block.$method::<10> $arguments,
            _ => $block.$method::<MAX_VECTORS> $arguments,
        }
    };
}

impl Patterns {
    pub fn new(plan: &Plan, offsets: &[usize], bank_size: usize) -> Self {
        let mut images = Vec::new();
        for (tuple, &offset) in plan.tuples.iter().zip(offsets) {
            images.extend(tuple.images.iter().map(|image| (&image[..], tuple, offset)));
        }
        let block = |images| Block::new(images, plan.moments(), bank_size);
        Self { simd: Simd::detect(), blocks: images.chunks(MAX_VECTORS * LANES).map(block).collect() }
    }

    /// Writes the value after each placement. `bank` has one spare weight in front.
    pub fn score(&self, bank: &[i16], moment: usize, placements: &Placements, values: &mut [i32; 64]) {
        values[..placements.count].fill(0);
        self.simd.run(
            #[inline(always)]
            || {
                for block in &self.blocks {
                    unrolled!(block.add_scores(Bank::new(self.simd, bank), moment, placements, values));
                }
            },
        );
    }
}

impl Block {
    /// Each image comes with its tuple, and the offset of that one's table.
    fn new(images: &[(&[usize], &Tuple, usize)], moments: usize, bank_size: usize) -> Self {
        // An even number, so that `unrolled!` has half as many cases.
        let vectors = images.len().div_ceil(2 * LANES) * 2;
        let mut empty = vec![[bank_size as u32; LANES]; moments * vectors];
        let mut steps = vec![[0; LANES]; 64 * vectors];
        for (index, &(image, tuple, offset)) in images.iter().enumerate() {
            let vector = index / LANES;
            let lane = index % LANES;
            for moment in 0..moments {
                empty[moment * vectors + vector][lane] = (offset + tuple.offset_at(moment)) as u32;
            }
            for (power, &cell) in image.iter().rev().enumerate() {
                steps[cell * vectors + vector][lane] += 3u32.pow(power as u32);
            }
        }
        Self { vectors, empty, steps }
    }

    /// Applies one cell's steps to every index.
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
    fn indices<const N: usize>(&self, mine: u64, theirs: u64, moment: usize) -> [Vector; N] {
        let mut indices: [Vector; N] = self.empty.as_chunks().0[moment];
        for cell in bits(mine) {
            self.shift(&mut indices, cell, u32::wrapping_add);
        }
        for cell in bits(theirs) {
            self.shift(&mut indices, cell, |index, step| index.wrapping_add(step << 1));
        }
        indices
    }

    #[inline(always)]
    fn add_scores<const N: usize>(
        &self,
        bank: Bank<'_>,
        moment: usize,
        placements: &Placements,
        values: &mut [i32; 64],
    ) {
        let before = self.indices::<N>(placements.mine, placements.theirs, moment);
        for (value, (cell, turned)) in values.iter_mut().zip(placements.iter()) {
            let mut after = before;
            self.shift(&mut after, cell, u32::wrapping_add);
            // A turned piece goes from digit 2 to digit 1.
            for piece in bits(turned) {
                self.shift(&mut after, piece, u32::wrapping_sub);
            }
            *value += bank.sum(&after);
        }
    }
}
