//! One position's way through a perceptron and back.
//!
//! Every sum has a fixed order, and none is fused with a product, so the weights are the same on every machine.

use base::simd::Simd;
use search::Batch;

use super::shape::Shape;

/// The output is summed in this many lanes, whatever the processor has.
const LANES: usize = 8;
/// The input that is always on.
pub const BIAS: (usize, f32) = (0, 1.0);

/// The row that was last fed through a perceptron.
pub struct Pass {
    simd: Simd,
    levels: Vec<u32>,
    /// For each input that is on, where its weights begin, and how far it is on.
    pub active: Vec<(usize, f32)>,
    pub hidden: Vec<f32>,
    pub output: f32,
}

impl Pass {
    pub fn new(shape: &Shape) -> Self {
        Self {
            simd: Simd::detect(),
            levels: vec![0; shape.channels.len()],
            active: Vec::new(),
            hidden: vec![0.0; shape.plan.hidden],
            output: 0.0,
        }
    }

    /// The output for a row under a symmetry.
    pub fn feed(
        &mut self,
        shape: &Shape,
        weights: &[f32],
        symmetry: &[usize],
        batch: &Batch,
        row: usize,
    ) -> f64 {
        let Self { levels, active, hidden, .. } = self;
        shape.read(batch, row, levels);
        active.clear();
        active.push(BIAS);
        for (index, &level) in levels.iter().enumerate().filter(|&(_, &level)| level > 0) {
            switch_on(shape, symmetry.get(index).copied().unwrap_or(index), level, active);
        }
        hidden.fill(0.0);
        self.finish(shape, weights)
    }

    /// Adds the active inputs to the sums that are in `hidden`, and returns the output.
    pub fn finish(&mut self, shape: &Shape, weights: &[f32]) -> f64 {
        let Self { active, hidden, .. } = self;
        let units = hidden.len();
        self.output = self.simd.run(
            #[inline(always)]
            || {
                add_inputs(hidden, weights, active);
                for unit in hidden.iter_mut() {
                    *unit = if *unit > 0.0 { *unit } else { 0.0 };
                }
                dot(hidden, &weights[shape.first_layer()..][..units]) + weights[weights.len() - 1]
            },
        );
        self.output.into()
    }

    /// Whether no hidden unit is on.
    pub fn is_silent(&self) -> bool {
        self.hidden.iter().all(|&unit| unit == 0.0)
    }

    /// Adds to the gradient of the weights that lead to the output, and leaves in `hidden` each unit's share of the
    /// error. That is given as the output's weights take it, and as the hidden units do.
    pub fn propagate(
        &mut self,
        shape: &Shape,
        weights: &[f32],
        [outer, inner]: [f32; 2],
        to_output: &mut [f32],
    ) {
        let hidden = &mut self.hidden;
        self.simd.run(
            #[inline(always)]
            || {
                add_scaled(to_output, hidden, outer);
                to_output[hidden.len()] += outer;
                for (unit, outgoing) in hidden.iter_mut().zip(&weights[shape.first_layer()..]) {
                    *unit = if *unit > 0.0 { outgoing * inner } else { 0.0 };
                }
            },
        );
    }
}

/// Lists the inputs that are on while a channel is at a level, as in [`Pass::active`].
#[inline(always)]
pub fn switch_on(shape: &Shape, channel: usize, level: u32, active: &mut Vec<(usize, f32)>) {
    let channel = &shape.channels[channel];
    let (top, units) = (channel.top(), shape.plan.hidden);
    channel.visit(level.min(top), |input, amount| active.push((input * units, amount as f32 / top as f32)));
}

#[inline(always)]
pub fn add_inputs(sums: &mut [f32], weights: &[f32], active: &[(usize, f32)]) {
    for &(first, amount) in active {
        add_scaled(sums, &weights[first..][..sums.len()], amount);
    }
}

#[inline(always)]
pub fn add_scaled(sums: &mut [f32], terms: &[f32], factor: f32) {
    for (sum, term) in sums.iter_mut().zip(terms) {
        *sum += term * factor;
    }
}

#[inline(always)]
fn dot(left: &[f32], right: &[f32]) -> f32 {
    let (left_chunks, left_rest) = left.as_chunks::<LANES>();
    let (right_chunks, right_rest) = right.as_chunks::<LANES>();
    let mut lanes = [0.0; LANES];
    for (left, right) in left_chunks.iter().zip(right_chunks) {
        for lane in 0..LANES {
            lanes[lane] += left[lane] * right[lane];
        }
    }
    lanes.into_iter().chain(left_rest.iter().zip(right_rest).map(|(left, right)| left * right)).sum()
}
