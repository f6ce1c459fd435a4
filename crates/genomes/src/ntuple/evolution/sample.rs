//! A network's errors in fresh games, laid out so that any tuple can be fitted to them quickly.
//!
//! An error is a target less the network's value. The value is a function of the network's output with some slope, so
//! the Newton step for a table's entry is the sum of the errors of the positions that look it up, over that of the slopes.

use std::collections::BTreeMap;
use std::ops::Range;

use base::parallel;
use base::simd::Simd;
use games::Cell;
use search::{Batch, Value};

use crate::ntuple::flags::Reading;
use crate::ntuple::geometry::Geometry;
use crate::ntuple::plan::{Digit, MOMENTS, Plan, Tuple};

/// Indices are worked out for this many positions at a time, so that they stay in the cache.
const CHUNK: usize = 1024;
/// A job has at least this many positions. A table is fitted in a few parts, which meet each entry a few times.
const MIN_PART: usize = 2048;
const MAX_PARTS: usize = 16;
const HITS_AN_ENTRY: usize = 2;
/// Where a game is as good as decided the slope is next to 0, and a Newton step would have no bound.
const MIN_SLOPE: f64 = 0.05;
/// Images look up the same entry in one position about this many times as often as they would by chance.
const CROWDING: f32 = 1.5;

/// Positions with their errors, in two folds that share no game.
#[derive(Clone, Default)]
pub struct Errors {
    folds: [Fold; 2],
}

#[derive(Clone, Default)]
struct Fold {
    cells: Vec<Cell>,
    to_move: Vec<usize>,
    errors: Vec<f32>,
    slopes: Vec<f32>,
}

impl Errors {
    /// Adds a row of the game with this number, whose `value` should have been `target`.
    pub fn push(&mut self, game: u64, batch: &Batch, row: usize, value: Value, target: f64, seats: usize) {
        let fold = &mut self.folds[(game % 2) as usize];
        let width = batch.cells.len() / batch.rows();
        fold.cells.extend_from_slice(&batch.cells[row * width..][..width]);
        fold.to_move.push(batch.to_move[row]);
        fold.errors.push((target - value.get()) as f32);
        fold.slopes.push((value.slope(seats) + if seats == 1 { 0.0 } else { MIN_SLOPE }) as f32);
    }

    /// Adds the rows of others, in order.
    pub fn append(&mut self, others: Vec<Self>) {
        parallel::map(self.folds.iter_mut().enumerate(), |(number, fold)| {
            for other in others.iter().map(|other| &other.folds[number]) {
                fold.cells.extend_from_slice(&other.cells);
                fold.to_move.extend_from_slice(&other.to_move);
                fold.errors.extend_from_slice(&other.errors);
                fold.slopes.extend_from_slice(&other.slopes);
            }
        });
    }

    pub fn positions(&self) -> usize {
        self.folds.iter().map(|fold| fold.errors.len()).sum()
    }
}

/// The positions of both folds, one after the other.
pub struct Sample {
    pub folds: [Range<usize>; 2],
    pub slopes: Vec<f32>,
    /// How many banks the network has. A table here is a tuple's table in each of them in turn.
    pub banks: usize,
    /// For each way in which a cell is read, its digit in every position.
    columns: BTreeMap<(usize, Digit), Vec<u16>>,
    /// Each position's bank times [`MOMENTS`], plus its moment.
    times: Vec<u16>,
}

/// Some positions, as [`Sample`] has them all.
struct Chunk {
    /// For each reading in turn, its digit in every position.
    digits: Vec<u16>,
    times: Vec<u16>,
}

impl Chunk {
    fn new(views: &[Cell], to_move: &[usize], readings: &[Reading], plan: &Plan) -> Self {
        let views = || views.chunks_exact(plan.cells);
        let mut digits = Vec::with_capacity(readings.len() * to_move.len());
        for reading in readings {
            digits.extend(
                views().map(|view| u16::try_from(reading.of(view[reading.cell])).unwrap_or(u16::MAX)),
            );
        }
        let time = |(view, &to_move): (&[Cell], &usize)| {
            let reading = plan.read_clock(view);
            (plan.bank(|| reading, to_move) * MOMENTS + plan.moment(reading)) as u16
        };
        Self { digits, times: views().zip(to_move).map(time).collect() }
    }
}

/// How well some predictions go with the errors.
pub struct Agreement {
    /// The sum of prediction times error.
    pub covariance: f64,
    /// The sum of slope times prediction squared.
    pub curvature: f64,
}

impl Agreement {
    /// The best factor on the predictions.
    pub fn factor(&self) -> f32 {
        if self.curvature > 0.0 { (self.covariance / self.curvature) as f32 } else { 0.0 }
    }

    /// By how much they then lower the loss, or less than 0 if they point the wrong way.
    pub fn gain(&self) -> f64 {
        self.covariance.abs() * f64::from(self.factor())
    }
}

impl Sample {
    /// The sample and its errors.
    pub fn new(errors: &Errors, plan: &Plan, geometry: &Geometry) -> (Self, Vec<f32>) {
        let [first, second] = &errors.folds;
        let mut columns: BTreeMap<(usize, Digit), Vec<u16>> = BTreeMap::new();
        let of_new_tuples = (0..geometry.game.cells.len()).flat_map(|cell| {
            geometry.images(&[cell]).into_iter().map(move |image| (image[0], geometry.digit(cell, 0, 0)))
        });
        let of_old_tuples = plan.tuples.iter().flat_map(|tuple| {
            tuple.images.iter().flat_map(|image| image.iter().copied().zip(tuple.digits.iter().copied()))
        });
        columns.extend(of_new_tuples.chain(of_old_tuples).map(|reading| (reading, Vec::new())));
        let chunks = errors
            .folds
            .iter()
            .flat_map(|fold| fold.cells.chunks(CHUNK * plan.cells).zip(fold.to_move.chunks(CHUNK)));
        let readings: Vec<Reading> = columns.keys().map(|&(cell, digit)| plan.reading(cell, digit)).collect();
        let chunks: Vec<Chunk> =
            parallel::map(chunks, |(views, to_move)| Chunk::new(views, to_move, &readings, plan));
        parallel::map(columns.values_mut().enumerate(), |(place, column)| {
            column.reserve_exact(errors.positions());
            for Chunk { digits, times } in &chunks {
                column.extend_from_slice(&digits[place * times.len()..][..times.len()]);
            }
        });
        let times: Vec<u16> = chunks.iter().flat_map(|chunk| &chunk.times).copied().collect();
        let sample = Self {
            folds: [0..first.errors.len(), first.errors.len()..times.len()],
            slopes: [&first.slopes[..], &second.slopes].concat(),
            banks: plan.banks(),
            columns,
            times,
        };
        (sample, [&first.errors[..], &second.errors].concat())
    }

    pub fn all(&self) -> Range<usize> {
        0..self.times.len()
    }

    /// The table that best explains the errors of some rows. `shrinkage` holds the entries that are seldom met near 0.
    pub fn fit(&self, tuple: &Tuple, errors: &[f32], rows: Range<usize>, shrinkage: f32) -> Vec<f32> {
        let length = self.banks * tuple.entries();
        // The parts decide the order of the sums, so they must not depend on the threads.
        let parts = (rows.len() * tuple.images.len() / (HITS_AN_ENTRY * length)).min(rows.len() / MIN_PART);
        let part = rows.len().div_ceil(parts.clamp(1, MAX_PARTS)).max(1);
        let sums_of_parts = parallel::map(rows.clone().step_by(part), |first| {
            self.sums(tuple, errors, first..rows.end.min(first + part))
        });
        // An entry that is common is looked up by several images at once, and each of them moves the output.
        let images = tuple.images.len() as f32;
        let slopes: f32 = sums_of_parts.iter().map(|(_, slopes)| slopes).sum();
        let crowding = CROWDING * (images - 1.0) / images / slopes.max(1.0);
        let mut table = vec![0.0; length];
        parallel::for_each_chunk(&mut table, |first, weights| {
            let mut totals = vec![[0.0_f32; 2]; weights.len()];
            for (sums, _) in &sums_of_parts {
                for (total, sum) in totals.iter_mut().zip(&sums[first..]) {
                    *total = [total[0] + sum[0], total[1] + sum[1]];
                }
            }
            for (weight, [error, slope]) in weights.iter_mut().zip(totals) {
                *weight = error / (slope * (1.0 + crowding * slope) + shrinkage);
            }
        });
        table
    }

    /// For each entry, the sums of the errors and of the slopes of the rows that look it up, and the sum of all slopes.
    fn sums(&self, tuple: &Tuple, errors: &[f32], rows: Range<usize>) -> (Vec<[f32; 2]>, f32) {
        let mut sums = vec![[0.0_f32; 2]; self.banks * tuple.entries()];
        let terms: Vec<[f32; 2]> = rows.clone().map(|row| [errors[row], self.slopes[row]]).collect();
        self.for_each_image(
            tuple,
            rows,
            #[inline(always)]
            |first, indices| {
                for (&index, term) in indices.iter().zip(&terms[first..]) {
                    let sum = &mut sums[index as usize];
                    *sum = [sum[0] + term[0], sum[1] + term[1]];
                }
            },
        );
        (sums, terms.iter().map(|[_, slope]| slope).sum())
    }

    /// What a tuple with this table adds to the output, in each of some rows.
    pub fn predict(&self, tuple: &Tuple, table: &[f32], rows: Range<usize>) -> Vec<f32> {
        let mut outputs = vec![0.0; rows.len()];
        parallel::map(rows.step_by(MIN_PART).zip(outputs.chunks_mut(MIN_PART)), |(first, outputs)| {
            self.for_each_image(
                tuple,
                first..first + outputs.len(),
                #[inline(always)]
                |first, indices| {
                    for (output, &index) in outputs[first..].iter_mut().zip(indices) {
                        *output += table[index as usize];
                    }
                },
            );
        });
        outputs
    }

    /// `predictions` are those for `rows`.
    pub fn agreement(&self, predictions: &[f32], errors: &[f32], rows: Range<usize>) -> Agreement {
        let end = rows.end;
        let parts = rows.step_by(2 * MIN_PART).zip(predictions.chunks(2 * MIN_PART));
        let parts =
            parts.map(|(first, predictions)| (first, &predictions[..predictions.len().min(end - first)]));
        let parts = parallel::map(parts, |(first, predictions)| {
            let mut agreement = Agreement { covariance: 0.0, curvature: 0.0 };
            for ((&prediction, &error), &slope) in
                predictions.iter().zip(&errors[first..]).zip(&self.slopes[first..])
            {
                let prediction = f64::from(prediction);
                agreement.covariance += prediction * f64::from(error);
                agreement.curvature += prediction * prediction * f64::from(slope);
            }
            agreement
        });
        Agreement {
            covariance: parts.iter().map(|part| part.covariance).sum(),
            curvature: parts.iter().map(|part| part.curvature).sum(),
        }
    }

    /// Takes off the errors of `rows` what the predictions for them, times a factor, explain.
    pub fn correct(&self, predictions: &[f32], factor: f32, errors: &mut [f32], rows: Range<usize>) {
        for ((error, prediction), slope) in
            errors[rows.clone()].iter_mut().zip(predictions).zip(&self.slopes[rows])
        {
            *error -= factor * prediction * slope;
        }
    }

    /// Takes off the errors of `rows` what a constant output explains, and returns that.
    pub fn centre(&self, errors: &mut [f32], rows: Range<usize>) -> f32 {
        let ones = vec![1.0; rows.len()];
        let constant = self.agreement(&ones, errors, rows.clone()).factor();
        self.correct(&ones, constant, errors, rows);
        constant
    }

    /// Calls `visit` with the indices of each image in each chunk of the rows, after that chunk's place among them.
    #[inline(always)]
    fn for_each_image(&self, tuple: &Tuple, rows: Range<usize>, mut visit: impl FnMut(usize, &[u32])) {
        let offset =
            |time: usize| (time / MOMENTS * tuple.entries() + tuple.offset_at(time % MOMENTS)) as u32;
        let offsets: Vec<u32> = (0..self.banks * MOMENTS).map(offset).collect();
        let columns_of = |image: &Vec<usize>| -> Vec<&[u16]> {
            image.iter().zip(&tuple.digits).map(|(&cell, &digit)| &self.columns[&(cell, digit)][..]).collect()
        };
        let images: Vec<Vec<&[u16]>> = tuple.images.iter().map(columns_of).collect();
        let mut beginnings = Vec::with_capacity(CHUNK);
        let mut indices = Vec::with_capacity(CHUNK);
        Simd::detect().run(
            #[inline(always)]
            || {
                for first in rows.clone().step_by(CHUNK) {
                    let chunk = first..rows.end.min(first + CHUNK);
                    beginnings.clear();
                    beginnings
                        .extend(self.times[chunk.clone()].iter().map(|&time| offsets[usize::from(time)]));
                    for columns in &images {
                        indices.clone_from(&beginnings);
                        let mut place_value = 1_u32;
                        for (column, digit) in columns.iter().zip(&tuple.digits).rev() {
                            for (index, &value) in indices.iter_mut().zip(&column[chunk.clone()]) {
                                *index += u32::from(value) * place_value;
                            }
                            place_value *= digit.base;
                        }
                        visit(first - rows.start, &indices);
                    }
                }
            },
        );
    }
}
