//! A shape and its integer weights, as an evaluator.
//!
//! What each level of each channel adds to the hidden sums is worked out once. The sums are then carried from one
//! position of a batch to the next, which as the children of one parent differ in only a few cells.

use std::sync::Arc;

use base::simd::Simd;
use search::{Batch, Evaluator, Inputs};

use super::shape::Shape;
use crate::quantise::{quantise, to_real};

pub struct Perceptron {
    pub(super) shape: Arc<Shape>,
    pub(super) weights: Vec<i16>,
    /// What the integers of each of the two layers are divided by to give the real weights.
    pub(super) scales: [f64; 2],
    /// For each level of each channel, what it adds to the sum of each hidden unit.
    table: Vec<i32>,
    simd: Simd,
}

impl Perceptron {
    pub(super) fn new(shape: Arc<Shape>, reals: &[f32]) -> Self {
        let (first, second) = reals.split_at(shape.first_layer());
        let (mut weights, first_scale) = quantise(first);
        let (outgoing, second_scale) = quantise(second);
        weights.extend(outgoing);
        Self::from_integers(shape, weights, [first_scale, second_scale])
    }

    pub(super) fn from_integers(shape: Arc<Shape>, weights: Vec<i16>, scales: [f64; 2]) -> Self {
        let simd = Simd::detect();
        let table = simd.run(
            #[inline(always)]
            || tabulate(&shape, &weights),
        );
        Self { shape, weights, scales, table, simd }
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// For each level of each channel, what it adds to the sum of each hidden unit.
    pub(super) fn table(&self) -> &[i32] {
        &self.table
    }

    /// For each input, its weight to each hidden unit.
    pub fn incoming(&self) -> &[i16] {
        &self.weights[self.shape.plan.hidden..self.shape.first_layer()]
    }

    /// The sum of each hidden unit when every channel is at level 0.
    pub fn biases(&self) -> &[i16] {
        &self.weights[..self.shape.plan.hidden]
    }

    /// The weight from each hidden unit to the output.
    pub fn outgoing(&self) -> &[i16] {
        &self.weights[self.shape.first_layer()..][..self.shape.plan.hidden]
    }

    /// The output when no hidden unit is on.
    pub fn offset(&self) -> f64 {
        f64::from(self.weights[self.weights.len() - 1]) * self.scales[0]
    }

    /// The weights as reals.
    pub(super) fn reals(&self) -> Vec<f32> {
        let scale = |index: usize| self.scales[usize::from(index >= self.shape.first_layer())];
        self.weights.iter().enumerate().map(|(index, &weight)| to_real(weight, scale(index))).collect()
    }

    /// Calls `visit` with the hidden sums of each row of a batch.
    #[inline(always)]
    pub(super) fn for_each_row(&self, batch: &Batch, mut visit: impl FnMut(&[i32])) {
        let Shape { plan, channels, .. } = &*self.shape;
        let mut sums: Vec<i32> = self.biases().iter().map(|&bias| bias.into()).collect();
        let mut both = vec![0; 2 * channels.len()];
        let (mut old_levels, mut new_levels) = both.split_at_mut(channels.len());
        for row in 0..batch.cells.len() / plan.highest.len() {
            self.shape.read(batch, row, new_levels);
            for ((channel, &old), &new) in channels.iter().zip(&*old_levels).zip(&*new_levels) {
                if old != new {
                    let at = |level: u32| {
                        &self.table[(channel.first_level + level as usize) * plan.hidden..][..plan.hidden]
                    };
                    for ((sum, gone), come) in sums.iter_mut().zip(at(old)).zip(at(new)) {
                        *sum += come - gone;
                    }
                }
            }
            visit(&sums);
            std::mem::swap(&mut old_levels, &mut new_levels);
        }
    }
}

#[inline(always)]
fn tabulate(shape: &Shape, weights: &[i16]) -> Vec<i32> {
    let hidden = shape.plan.hidden;
    let levels: usize = shape.channels.iter().map(|channel| channel.digit.base as usize).sum();
    let mut table = vec![0; levels * hidden];
    for channel in &shape.channels {
        let top = channel.top();
        for level in 1..=top {
            let sums = &mut table[(channel.first_level + level as usize) * hidden..][..hidden];
            channel.visit(
                level,
                #[inline(always)]
                |input, amount| {
                    for (sum, &weight) in sums.iter_mut().zip(&weights[input * hidden..][..hidden]) {
                        *sum += i32::from(weight) * amount as i32;
                    }
                },
            );
            // Dividing as reals is exact enough to round as integers would, and is done several at a time.
            for sum in sums {
                *sum = (f64::from(*sum) / f64::from(top)) as i32;
            }
        }
    }
    table
}

impl Evaluator for Perceptron {
    fn inputs(&self) -> &Inputs {
        &self.shape.inputs
    }

    fn score(&self, batch: &Batch, values: &mut Vec<f64>) {
        let outgoing = self.outgoing();
        let offset = self.offset();
        self.simd.run(
            #[inline(always)]
            || {
                self.for_each_row(
                    batch,
                    #[inline(always)]
                    |sums| {
                        let terms = sums
                            .iter()
                            .zip(outgoing)
                            .map(|(&sum, &weight)| i64::from(sum.max(0)) * i64::from(weight));
                        values.push(terms.sum::<i64>() as f64 + offset);
                    },
                );
            },
        );
    }

    fn unit(&self) -> f64 {
        self.scales[0] * self.scales[1]
    }
}
