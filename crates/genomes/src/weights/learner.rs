//! Weights that learn. Features come in any units, so each step is divided by their size (normalised least mean squares).

use std::sync::Arc;

use arena::{Batch, Inputs, Lookahead, Player};
use evolve::Genes;

use super::Linear;
use super::species::Weights;
use crate::learning::Learner;

pub struct Student<'a> {
    species: &'a Weights,
    genes: Vec<f32>,
    /// As it was born. Only its way of reading a position is used.
    reader: Linear,
    /// What each gene multiplies in the recalled position.
    amounts: Vec<f64>,
    /// A running mean of their sum of squares.
    energy: f64,
}

impl<'a> Student<'a> {
    pub fn new(species: &'a Weights, genes: &Genes) -> Self {
        Self {
            species,
            genes: genes.reals.clone(),
            reader: species.linear(&genes.reals),
            amounts: Vec::new(),
            energy: 0.0,
        }
    }
}

impl Learner for Student<'_> {
    fn player(&mut self, lookahead: Lookahead) -> Player {
        Player::Search(Arc::new(self.species.linear(&self.genes)), lookahead)
    }

    fn inputs(&self) -> &Inputs {
        arena::Evaluator::inputs(&self.reader)
    }

    fn recall(&mut self, batch: &Batch, row: usize) -> f64 {
        self.amounts.clear();
        self.amounts.resize(self.genes.len(), 0.0);
        for (weight, &gene) in self.species.gene_of.iter().enumerate() {
            self.amounts[gene] += self.reader.input(batch, row, weight);
        }
        self.genes.iter().zip(&self.amounts).map(|(&gene, amount)| f64::from(gene) * amount).sum()
    }

    fn adjust(&mut self, change: f64) {
        let energy: f64 = self.amounts.iter().map(|amount| amount * amount).sum();
        self.energy += (energy - self.energy) / 100.0;
        let step = change / energy.max(self.energy).max(1e-9);
        for (index, (gene, amount)) in self.genes.iter_mut().zip(&self.amounts).enumerate() {
            if self.species.space.is_free(index) {
                *gene = self.species.space.bounded(f64::from(*gene) + step * amount) as f32;
            }
        }
    }

    fn into_genes(self: Box<Self>) -> Genes {
        Genes::from_reals(self.genes)
    }
}
