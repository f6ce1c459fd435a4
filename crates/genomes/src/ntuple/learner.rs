//! A network that learns. It plays with integers, as a finished one does, and keeps exact weights beside them.

use std::sync::Arc;

use arena::{Batch, Inputs, Lookahead, Player};
use evolve::Genes;
use evolve::vector::Space;

use super::Network;
use super::shape::Shape;
use crate::learning::Learner;
use crate::numbers::to_integer;

/// Weights can grow to this many times the largest at birth before the integers saturate.
const HEADROOM: f32 = 4.0;

pub struct Student<'a> {
    shape: Arc<Shape>,
    space: &'a Space,
    weights: Vec<f32>,
    network: Arc<Network>,
    /// The weights that count in the recalled position.
    active: Vec<u32>,
}

impl<'a> Student<'a> {
    pub fn new(shape: Arc<Shape>, space: &'a Space, genes: &Genes) -> Self {
        let scale = f32::from(i16::MAX) / HEADROOM / crate::numbers::largest(&genes.reals).max(0.25);
        let integers = genes.reals.iter().map(|&weight| to_integer(weight, scale));
        let network = Arc::new(Network::changeable(shape.clone(), integers, scale.into()));
        Self { shape, space, weights: genes.reals.clone(), network, active: Vec::new() }
    }
}

impl Learner for Student<'_> {
    fn player(&mut self, lookahead: Lookahead) -> Player {
        Player::Search(self.network.clone(), lookahead)
    }

    fn inputs(&self) -> &Inputs {
        &self.shape.inputs
    }

    fn recall(&mut self, batch: &Batch, row: usize) -> f64 {
        let cells = self.shape.plan.cells;
        self.active.resize(self.shape.images, 0);
        let mut slots = self.active.iter_mut();
        self.shape.visit(&batch.cells[row * cells..][..cells], batch.to_move[row], |index| {
            slots.next().into_iter().for_each(|slot| *slot = index as u32);
        });
        self.active.iter().map(|&index| self.weights[index as usize]).sum::<f32>().into()
    }

    fn adjust(&mut self, change: f64) {
        let network = Arc::get_mut(&mut self.network).expect("the player is dropped before each adjustment");
        let (step, scale) = ((change / self.active.len() as f64) as f32, network.scale as f32);
        for index in
            self.active.iter().map(|&index| index as usize).filter(|&index| self.space.is_free(index))
        {
            self.weights[index] += step;
            network.padded[index + 1] = to_integer(self.weights[index], scale);
        }
    }

    fn into_genes(self: Box<Self>) -> Genes {
        self.space.confine(self.weights)
    }
}
