//! A shape and its integer weights, as an evaluator.

use std::sync::Arc;

use games::Placements;
use search::placements::{PlacementEvaluator, Ranker};
use search::{Batch, Evaluator, Inputs};

use super::afresh::MAX_READINGS;
use super::shape::Shape;
use super::{rankers, siblings};
use crate::quantise::{quantise_into, to_real};

pub struct Network {
    pub(super) shape: Arc<Shape>,
    /// A spare weight, which the gather kernel needs, and then bank after bank.
    padded: Vec<i16>,
    /// What each integer is divided by to give the real weight.
    pub(super) scale: f64,
    /// A ranker for each bank, or none.
    rankers: Vec<Ranker>,
}

impl Network {
    pub(super) fn new(shape: Arc<Shape>, weights: &[f32]) -> Self {
        let mut padded = vec![0; 1 + weights.len()];
        let scale = quantise_into(&mut padded[1..], weights);
        Self { shape, padded, scale, rankers: Vec::new() }.with_rankers()
    }

    pub(super) fn from_integers(shape: Arc<Shape>, weights: &[i16], scale: f64) -> Self {
        Self::changeable(shape, weights.iter().copied(), scale).with_rankers()
    }

    fn with_rankers(self) -> Self {
        let banks = self.weights().chunks(self.shape.bank_size());
        Self { rankers: banks.filter_map(|bank| rankers::compile(&self.shape, bank)).collect(), ..self }
    }

    /// A network with no tables derived from its weights, so that they can be changed in place.
    pub(super) fn changeable(shape: Arc<Shape>, weights: impl Iterator<Item = i16>, scale: f64) -> Self {
        Self { shape, padded: std::iter::once(0).chain(weights).collect(), scale, rankers: Vec::new() }
    }

    /// Changes one weight of a [changeable](Self::changeable) network.
    #[inline(always)]
    pub(super) fn set_weight(&mut self, index: usize, weight: i16) {
        self.padded[index + 1] = weight;
    }

    pub fn shape(&self) -> &Shape {
        &self.shape
    }

    /// The weights as integers, bank after bank.
    pub fn weights(&self) -> &[i16] {
        &self.padded[1..]
    }

    /// The weights as reals.
    pub(super) fn reals(&self) -> Vec<f32> {
        self.weights().iter().map(|&weight| to_real(weight, self.scale)).collect()
    }

    /// Adds the weights for each side's number of pieces after each placement.
    #[inline]
    fn add_tallies(&self, bank: &[i16], placements: &Placements, values: &mut [i32; 64]) {
        let mine = placements.mine.count_ones() as usize;
        let theirs = placements.theirs.count_ones() as usize;
        for (value, (_, turned)) in values.iter_mut().zip(placements.iter()) {
            let turned = turned.count_ones() as usize;
            let [my_index, their_index] = self.shape.tally_indices(mine + turned + 1, theirs - turned);
            *value += i32::from(bank[my_index]) + i32::from(bank[their_index]);
        }
    }
}

impl Evaluator for Network {
    fn inputs(&self) -> &Inputs {
        &self.shape.inputs
    }

    fn score(&self, batch: &Batch, values: &mut Vec<f64>) {
        let weights = self.weights();
        let Some(afresh) = &self.shape.afresh else {
            return siblings::score(&self.shape, weights, batch, values);
        };
        let mut digits = [0; MAX_READINGS];
        for (row, cells) in batch.cells.chunks_exact(self.shape.plan.cells).enumerate() {
            let mut sum = 0;
            let bank = self.shape.visit_besides_images(batch, row, |index| sum += i32::from(weights[index]));
            let moment = self.shape.moment(|| self.shape.plan.read_clock(cells));
            values.push((sum + afresh.sum(cells, moment, &weights[bank..], &mut digits)).into());
        }
    }

    fn unit(&self) -> f64 {
        self.scale
    }
}

impl PlacementEvaluator for Network {
    fn scores_placements(&self) -> bool {
        self.shape.patterns.is_some()
    }

    fn score_placements(&self, placements: &Placements, values: &mut [i32; 64]) {
        let plan = &self.shape.plan;
        let pieces_after = || i64::from((placements.mine | placements.theirs).count_ones()) + 1;
        let stage = plan.stage(pieces_after);
        if let Some(Ranker::Squares(squares)) = self.rankers.get(stage) {
            squares.score(placements, values);
            return;
        }
        let size = self.shape.bank_size();
        let padded_bank = &self.padded[stage * size..=(stage + 1) * size];
        let patterns = self.shape.patterns.as_ref().expect("only a network with patterns scores placements");
        patterns.score(padded_bank, self.shape.moment(pieces_after), placements, values);
        if plan.tally > 0 {
            self.add_tallies(&padded_bank[1..], placements, values);
        }
    }

    fn ranker(&self, reading: i64) -> Option<&Ranker> {
        if self.rankers.is_empty() { None } else { self.rankers.get(self.shape.plan.stage(|| reading)) }
    }
}
