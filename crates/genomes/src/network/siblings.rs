//! Rows that differ in few cells. The inputs that they share are added up once, and get one gradient between them.

use std::ops::Range;

use base::simd::Simd;
use search::Batch;

use super::pass::{BIAS, Pass, add_inputs, switch_on};
use super::shape::Shape;

#[derive(Default)]
pub struct Siblings {
    /// The levels of each row in turn.
    levels: Vec<u32>,
    /// For each channel, the bits in which some row's level is not the first's.
    differences: Vec<u32>,
    differing: Vec<usize>,
    /// The inputs that are on in all the rows, and their sum for each hidden unit.
    pub active: Vec<(usize, f32)>,
    sums: Vec<f32>,
}

impl Siblings {
    /// Finds what these rows share. There must be at least one.
    pub fn read(&mut self, shape: &Shape, weights: &[f32], batch: &Batch, rows: Range<usize>) {
        let Self { levels, differences, differing, active, sums } = self;
        let channels = shape.channels.len();
        levels.resize(rows.len() * channels, 0);
        levels.chunks_exact_mut(channels).zip(rows).for_each(|(levels, row)| shape.read(batch, row, levels));
        let (firsts, others) = levels.split_at(channels);
        differences.clear();
        differences.resize(channels, 0);
        for other in others.chunks_exact(channels) {
            for ((difference, first), other) in differences.iter_mut().zip(firsts).zip(other) {
                *difference |= first ^ other;
            }
        }
        differing.clear();
        active.clear();
        active.push(BIAS);
        for (channel, (&level, &difference)) in firsts.iter().zip(&*differences).enumerate() {
            if difference != 0 {
                differing.push(channel);
            } else if level > 0 {
                switch_on(shape, channel, level, active);
            }
        }
        sums.clear();
        sums.resize(shape.plan.hidden, 0.0);
        Simd::detect().run(
            #[inline(always)]
            || add_inputs(sums, weights, active),
        );
    }

    /// Feeds the row at this place among them. The pass then has only that row's own inputs as active.
    pub fn feed(&self, shape: &Shape, weights: &[f32], place: usize, pass: &mut Pass) {
        let levels = &self.levels[place * shape.channels.len()..];
        pass.active.clear();
        for &channel in &self.differing {
            switch_on(shape, channel, levels[channel], &mut pass.active);
        }
        pass.hidden.copy_from_slice(&self.sums);
        pass.finish(shape, weights);
    }
}
