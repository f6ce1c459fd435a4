//! Genomes that are a fixed number of real genes.

use base::{Error, Result, Rng, within};
use serde::{Deserialize, Serialize};

use crate::{Genes, Genome};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Crossover {
    OnePoint,
    TwoPoint,
    Uniform,
    /// The mean of the parents.
    Average,
}

impl Crossover {
    /// A child of two parents of equal length. `average` merges two genes.
    pub fn apply<T: Copy>(self, first: &[T], second: &[T], rng: &mut Rng, average: fn(T, T) -> T) -> Vec<T> {
        let pairs = first.iter().zip(second);
        let (one, other) = match self {
            Self::Uniform => return pairs.map(|(&a, &b)| if rng.chance(0.5) { a } else { b }).collect(),
            Self::Average => return pairs.map(|(&a, &b)| average(a, b)).collect(),
            Self::OnePoint => (rng.between(0, first.len()), first.len()),
            Self::TwoPoint => (rng.between(0, first.len()), rng.between(0, first.len())),
        };
        let (from, to) = (one.min(other), one.max(other));
        [&first[..from], &second[from..to], &first[to..]].concat()
    }
}

/// How real genes begin and change.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Variation {
    /// New genes are uniform within plus or minus this.
    pub spread: f64,
    /// No gene goes beyond plus or minus this.
    pub limit: f64,
    pub crossover: Crossover,
    /// The chance that a mutation changes each gene.
    pub rate: f64,
    /// A mutated gene moves by up to this much.
    pub step: f64,
}

impl Default for Variation {
    fn default() -> Self {
        Self { spread: 1.0, limit: 1e6, crossover: Crossover::Uniform, rate: 0.2, step: 0.3 }
    }
}

#[derive(Clone, Debug)]
pub struct Space {
    variation: Variation,
    /// Genes that never change, with their values.
    frozen: Vec<(usize, f32)>,
    /// The positions of the others.
    free: Vec<usize>,
}

impl Space {
    pub fn new(length: usize, variation: Variation) -> Result<Self> {
        within("limit", variation.limit, 0.001..=1e9)?;
        within("spread", variation.spread, 0.0..=variation.limit)?;
        within("rate", variation.rate, 0.0..=1.0)?;
        within("step", variation.step, 0.0..=1e9)?;
        Ok(Self { variation, frozen: Vec::new(), free: (0..length).collect() })
    }

    /// Checks that `start` lies in the space, and holds the genes that `is_frozen` picks at its values.
    pub fn begin_at(&mut self, start: &[f32], is_frozen: impl Fn(usize) -> bool) -> Result<()> {
        if let Some(beyond) = start.iter().find(|gene| gene.abs() > self.variation.limit as f32) {
            let mend = format!("the starting player has a weight of {beyond}; raise the limit above that");
            return Err(Error::input(mend).under("variation.limit"));
        }
        self.frozen =
            (0..start.len()).filter(|&gene| is_frozen(gene)).map(|gene| (gene, start[gene])).collect();
        self.free.retain(|&gene| !is_frozen(gene));
        if self.free.is_empty() {
            return Err(Error::input("every weight is frozen, which leaves nothing to breed").under("freeze"));
        }
        Ok(())
    }

    /// How many genes can change.
    pub fn dimensions(&self) -> usize {
        self.free.len()
    }

    /// The genes that can change, as a point.
    pub fn point(&self, genes: &Genes) -> Vec<f64> {
        self.free.iter().map(|&gene| genes.reals[gene].into()).collect()
    }

    /// The inverse of [`Self::point`], kept within the limit.
    pub fn genes(&self, point: impl IntoIterator<Item = f64>) -> Genes {
        let mut reals = vec![0.0; self.free.len() + self.frozen.len()];
        for (&gene, value) in self.free.iter().zip(point) {
            reals[gene] = self.bounded(value) as f32;
        }
        self.restore_frozen(&mut reals);
        Genes::from_reals(reals)
    }

    #[inline]
    pub fn is_free(&self, gene: usize) -> bool {
        self.frozen.is_empty() || self.frozen.binary_search_by_key(&gene, |&(frozen, _)| frozen).is_err()
    }

    /// Brings genes that have learned back within the limit.
    pub fn confine(&self, mut reals: Vec<f32>) -> Genes {
        let limit = self.variation.limit as f32;
        reals.iter_mut().for_each(|gene| *gene = if gene.is_nan() { 0.0 } else { gene.clamp(-limit, limit) });
        Genes::from_reals(reals)
    }

    fn restore_frozen(&self, reals: &mut [f32]) {
        self.frozen.iter().for_each(|&(gene, value)| reals[gene] = value);
    }

    pub fn bounded(&self, value: f64) -> f64 {
        if value.is_nan() { 0.0 } else { value.clamp(-self.variation.limit, self.variation.limit) }
    }
}

impl Genome for Space {
    fn random(&self, rng: &mut Rng) -> Genes {
        self.genes(std::iter::repeat_with(|| self.variation.spread * (2.0 * rng.unit() - 1.0)))
    }

    fn cross(&self, first: &Genes, second: &Genes, rng: &mut Rng) -> Genes {
        Genes::from_reals(
            self.variation.crossover.apply(&first.reals, &second.reals, rng, |a, b| (a + b) / 2.0),
        )
    }

    fn mutate(&self, genes: &mut Genes, rng: &mut Rng) {
        if self.variation.rate == 0.0 {
            return;
        }
        for &gene in &self.free {
            if rng.chance(self.variation.rate) {
                let moved = f64::from(genes.reals[gene]) + self.variation.step * (2.0 * rng.unit() - 1.0);
                genes.reals[gene] = self.bounded(moved) as f32;
            }
        }
    }

    fn admits(&self, genes: &Genes) -> bool {
        genes.reals.len() == self.free.len() + self.frozen.len()
            && genes.reals.iter().all(|gene| gene.abs() <= self.variation.limit as f32)
            && self.frozen.iter().all(|&(gene, value)| genes.reals[gene] == value)
    }

    fn space(&self) -> Option<&Space> {
        Some(self)
    }
}
