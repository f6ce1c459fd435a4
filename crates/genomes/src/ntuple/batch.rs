//! Temporal coherence learning on all threads, by blocks of tables (after CoCoA+: Ma and others, 2015).
//!
//! First each game of a batch finds its errors under the present weights. Then each block of tables learns all the
//! examples in order. A block cannot see what the others are learning meanwhile, so it takes it that they move the
//! output in proportion to its own. It thus corrects its share of an error, and together they never overshoot.

use std::ops::Range;
use std::sync::Arc;

use base::simd::Simd;
use base::{Result, parallel};
use evolve::Genes;
use evolve::vector::Space;
use search::{Batch, Inputs, Policy, Value};

use super::coherence::{coherence, shares, sum_at};
use super::indices::Cursor;
use super::network::Network;
use super::shape::Shape;
use crate::learning::{BatchLearner, Learned, Lesson, StepHistory, ValueFunction};

/// A block is closed once it has one in this many of the images. With more blocks, each learns more slowly.
const PARTS: usize = 24;
/// How fast each block moves the output is measured on one example in this many.
const SAMPLING: usize = 16;
/// A block that hardly moves the output takes it that all together move it this many times as far, at most.
const MAX_LEVERAGE: f32 = 200.0;
/// A step that corrected more than this many times its error would leave a larger one.
const MAX_CORRECTION: f32 = 2.0;

/// Some tables that lie together.
struct Block {
    /// Its places in the list of the weights that count in a position, and its part of each bank.
    images: Range<usize>,
    weights: Range<usize>,
    /// Each image's share of a step.
    share: f32,
}

/// A position to learn. Its weights are listed apart.
struct Example {
    bank: usize,
    /// Before the batch: the output, the value that it stands for with its slope, and the error.
    output: f32,
    value: f32,
    slope: f32,
    error: f32,
    rate: f32,
    /// What its target takes of the target before it, and of that example's output, with one seat.
    link: [f32; 2],
}

/// What one lesson found.
#[derive(Default)]
struct Notes {
    examples: Vec<Example>,
    /// For each block, what it alone needs.
    blocks: Vec<BlockNotes>,
}

#[derive(Default)]
struct BlockNotes {
    /// For each example in turn, the indices of the block's weights, and what they added to the output.
    indices: Vec<u32>,
    outputs: Vec<f32>,
    /// By how much steps of 1 would have raised the outputs of some examples.
    gain: f32,
}

/// The network as it is before a batch.
struct Tables {
    shape: Arc<Shape>,
    seats: usize,
    blocks: Vec<Block>,
    weights: Vec<f32>,
    /// Σδ and Σ|δ| for each weight in turn.
    sums: Vec<f32>,
}

pub struct TableBatches<'a> {
    tables: Tables,
    space: &'a Space,
    /// Those of each lesson of the batch. They are kept for their memory.
    notes: Vec<Notes>,
}

/// The blocks in the order of their weights.
fn blocks(shape: &Shape) -> Vec<Block> {
    let [(leads, of_the_lead), (tallies, of_a_tally), (images, share)] = shares(shape);
    let mut blocks: Vec<Block> = Vec::new();
    let mut first = leads + tallies;
    for (tuple, ends) in shape.plan.tuples.iter().zip(shape.offsets.windows(2)) {
        let end = first + tuple.images.len();
        match blocks.last_mut() {
            Some(block) if PARTS * block.images.len().max(tuple.images.len()) < images => {
                block.images.end = end;
                block.weights.end = ends[1];
            }
            _ => blocks.push(Block { images: first..end, weights: ends[0]..ends[1], share }),
        }
        first = end;
    }
    let tally = shape.offsets[shape.plan.tuples.len()];
    let lead = tally + 2 * shape.plan.tally;
    blocks.push(Block { images: leads..leads + tallies, weights: tally..lead, share: of_a_tally });
    blocks.push(Block { images: 0..leads, weights: lead..shape.bank_size(), share: of_the_lead });
    blocks.retain(|block| !block.images.is_empty());
    blocks
}

impl<'a> TableBatches<'a> {
    pub fn new(
        shape: Arc<Shape>,
        space: &'a Space,
        seats: usize,
        genes: &Genes,
        history: &StepHistory,
    ) -> Self {
        let mut sums = parallel::copy(&history.sums);
        sums.resize(2 * genes.reals.len(), 0.0);
        let tables =
            Tables { blocks: blocks(&shape), shape, seats, weights: parallel::copy(&genes.reals), sums };
        Self { tables, space, notes: Vec::new() }
    }

    /// Has each block learn the examples of this many lessons.
    fn step(&mut self, count: usize) {
        let Tables { shape, seats, blocks, weights, sums } = &mut self.tables;
        let notes = &self.notes[..count];
        let gains: Vec<f32> =
            (0..blocks.len()).map(|block| notes.iter().map(|notes| notes.blocks[block].gain).sum()).collect();
        let whole_gain: f32 = gains.iter().sum();
        let weights = divide(weights, blocks, shape.bank_size());
        let sums = divide(sums.as_chunks_mut().0, blocks, shape.bank_size());
        let parts = weights.into_iter().zip(sums).zip(gains).zip(&*blocks).enumerate();
        parallel::map(parts, |(number, (((weights, sums), gain), block))| {
            let leverage = whole_gain / gain.max(whole_gain / MAX_LEVERAGE).max(f32::MIN_POSITIVE);
            let mut learner =
                BlockLearner { shape, space: self.space, seats: *seats, block, leverage, weights, sums };
            for notes in notes {
                Simd::detect().run(
                    #[inline(always)]
                    || learner.learn(&notes.examples, &notes.blocks[number]),
                );
            }
        });
    }
}

/// One block while it learns a batch.
struct BlockLearner<'a> {
    shape: &'a Shape,
    space: &'a Space,
    seats: usize,
    block: &'a Block,
    /// How many times as far as this block all of them together move the output.
    leverage: f32,
    /// Its part of each bank.
    weights: Vec<&'a mut [f32]>,
    sums: Vec<&'a mut [[f32; 2]]>,
}

impl BlockLearner<'_> {
    #[inline(always)]
    fn learn(&mut self, examples: &[Example], notes: &BlockNotes) {
        let Self { shape, space, seats, block, leverage, .. } = *self;
        let value = |output: f32| Value::of_estimate(output.into(), seats).get() as f32;
        let bank_size = shape.bank_size();
        // By how much a step of 1 raised the output.
        let mut gain = 0.0;
        // By how much the last example's target and output have moved since the batch began.
        let mut of_target = 0.0;
        let mut of_output = 0.0;
        let indices = notes.indices.chunks_exact(block.images.len());
        for ((example, indices), part) in examples.iter().zip(indices).zip(&notes.outputs) {
            let first = example.bank * bank_size + block.weights.start;
            let weights = &mut *self.weights[example.bank];
            let sums = &mut *self.sums[example.bank];
            let output = example.output + leverage * (sum_at(weights, indices, first) - part);
            of_target = example.link[0] * of_target + example.link[1] * of_output;
            let error = example.error + of_target - (value(output) - example.value);
            // Among rare entries a step may correct far more than the whole error. The last example tells how far.
            let rate = example.rate / (example.slope * example.rate * gain / MAX_CORRECTION).max(1.0);
            let step = rate * block.share * error;
            let mut coherences = 0.0;
            for index in indices.iter().map(|&index| index as usize).filter(|&index| space.is_free(index)) {
                let sums = &mut sums[index - first];
                let coherence = coherence(*sums);
                weights[index - first] += step * coherence;
                *sums = [sums[0] + error, sums[1] + error.abs()];
                coherences += coherence;
            }
            gain = leverage * block.share * coherences;
            of_output = output + rate * gain * error - example.output;
        }
    }
}

/// For each block, its part of each bank of a list.
fn divide<'a, T>(list: &'a mut [T], blocks: &[Block], bank_size: usize) -> Vec<Vec<&'a mut [T]>> {
    let mut parts: Vec<Vec<&mut [T]>> = blocks.iter().map(|_| Vec::new()).collect();
    for mut bank in list.chunks_mut(bank_size) {
        for (block, parts) in blocks.iter().zip(&mut parts) {
            parts.extend(bank.split_off_mut(..block.weights.len()));
        }
    }
    parts
}

impl BatchLearner for TableBatches<'_> {
    fn policy(&self) -> Policy {
        let Tables { shape, weights, .. } = &self.tables;
        Policy::from_placement_evaluator(Arc::new(Network::new(shape.clone(), weights)))
    }

    fn learn(&mut self, count: usize, lesson: &Lesson<'_>) -> Result<()> {
        let Self { tables, notes, .. } = self;
        notes.resize_with(count.max(notes.len()), Notes::default);
        let outcomes = parallel::map(notes[..count].iter_mut().enumerate(), |(index, notes)| {
            lesson(index, &mut Recorder::new(tables, notes))
        });
        outcomes.into_iter().collect::<Result<()>>()?;
        self.step(count);
        Ok(())
    }

    fn finish(self: Box<Self>) -> Learned {
        let Tables { weights, sums, .. } = self.tables;
        Learned::new(self.space, weights, StepHistory { sums, ..StepHistory::default() })
    }
}

/// The network as one lesson sees it.
struct Recorder<'a> {
    tables: &'a Tables,
    notes: &'a mut Notes,
    cursor: Cursor,
    /// Of the row last read: the indices of its weights, and each block's part of its output.
    active: Vec<u32>,
    parts: Vec<f32>,
    output: f32,
    link: [f32; 2],
}

impl<'a> Recorder<'a> {
    fn new(tables: &'a Tables, notes: &'a mut Notes) -> Self {
        notes.examples.clear();
        notes.blocks.resize_with(tables.blocks.len(), BlockNotes::default);
        for BlockNotes { indices, outputs, gain } in &mut notes.blocks {
            indices.clear();
            outputs.clear();
            *gain = 0.0;
        }
        Self {
            tables,
            notes,
            cursor: Cursor::default(),
            active: Vec::new(),
            parts: Vec::new(),
            output: 0.0,
            link: [0.0; 2],
        }
    }
}

impl ValueFunction for Recorder<'_> {
    fn inputs(&self) -> &Inputs {
        &self.tables.shape.inputs
    }

    fn forward(&mut self, batch: &Batch, row: usize) -> f64 {
        let Tables { shape, blocks, weights, .. } = self.tables;
        Simd::detect().run(
            #[inline(always)]
            || shape.list_active(batch, row, &mut self.cursor, &mut self.active),
        );
        self.parts.clear();
        self.parts.extend(blocks.iter().map(|block| sum_at(weights, &self.active[block.images.clone()], 0)));
        self.output = self.parts.iter().sum();
        self.output.into()
    }

    fn evaluate_again(&mut self, _: &Batch, _: usize) -> f64 {
        self.output.into()
    }

    fn link(&mut self, of_target: f64, of_value: f64) {
        // Shares of first place level off, and following them makes learning no faster and less steady.
        if self.tables.seats == 1 {
            self.link = [of_target as f32, of_value as f32];
        }
    }

    fn backward(&mut self, error: f64, rate: f64) {
        let Tables { shape, seats, blocks, sums, .. } = self.tables;
        let examples = &mut self.notes.examples;
        let (sums, _) = sums.as_chunks();
        for ((notes, block), &output) in self.notes.blocks.iter_mut().zip(blocks).zip(&self.parts) {
            let indices = &self.active[block.images.clone()];
            notes.indices.extend_from_slice(indices);
            notes.outputs.push(output);
            if examples.len().is_multiple_of(SAMPLING) {
                notes.gain +=
                    block.share * indices.iter().map(|&index| coherence(sums[index as usize])).sum::<f32>();
            }
        }
        let bank = self.active[0] as usize / shape.bank_size();
        let value = Value::of_estimate(self.output.into(), *seats);
        examples.push(Example {
            bank,
            output: self.output,
            value: value.get() as f32,
            slope: value.slope(*seats) as f32,
            error: error as f32,
            rate: rate as f32,
            link: std::mem::take(&mut self.link),
        });
    }
}
