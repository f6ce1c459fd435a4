//! Genomes that are a fixed number of real genes, with uniform mutation and the classic crossovers.
#![warn(missing_docs)]

use base::{Error, Result, Rng, parallel, within};
use serde::{Deserialize, Serialize};

use crate::genes::Genes;

/// How a child takes its genes from two parents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Crossover {
    /// The first parent's genes up to a random cut, and the second's after it.
    OnePoint,
    /// The second parent's genes between two random cuts, and the first's around them.
    TwoPoint,
    /// Each gene from either parent, with equal odds.
    Uniform,
    /// The mean of the parents.
    Average,
}

impl Crossover {
    /// A child of two parents of equal length. `average` merges two genes.
    #[doc(hidden)]
    pub fn apply<T: Copy>(self, first: &[T], second: &[T], rng: &mut Rng, average: fn(T, T) -> T) -> Vec<T> {
        let length = first.len();
        let pairs = first.iter().zip(second);
        let splice = |from: usize, to: usize| [&first[..from], &second[from..to], &first[to..]].concat();
        match self {
            Self::OnePoint => splice(rng.between(0, length), length),
            Self::TwoPoint => {
                let one = rng.between(0, length);
                let other = rng.between(0, length);
                splice(one.min(other), one.max(other))
            }
            Self::Uniform => pairs.map(|(&a, &b)| if rng.chance(0.5) { a } else { b }).collect(),
            Self::Average => pairs.map(|(&a, &b)| average(a, b)).collect(),
        }
    }
}

/// How real genes begin and change. It reads and writes as a recipe's `[genome.variation]` table.
///
/// Every optimiser obeys `spread` and `limit`. The other three are the genetic algorithm's operators.
/// Start from the default, since there may be more fields: `Variation::default().with_spread(0.1)`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Variation {
    /// New genes are uniform within plus or minus this. From 0 to `limit`; the default is 1.
    pub spread: f64,
    /// No gene goes beyond plus or minus this. From 0.001 to 10⁹; the default is 10⁶.
    pub limit: f64,
    /// How two parents make a child. The default is [`Crossover::Uniform`].
    pub crossover: Crossover,
    /// The chance that a mutation changes each gene. From 0 to 1; the default is 0.2.
    pub rate: f64,
    /// A mutated gene moves by up to this much. From 0 to 10⁹; the default is 0.3.
    pub step: f64,
}

impl Default for Variation {
    fn default() -> Self {
        Self { spread: 1.0, limit: 1e6, crossover: Crossover::Uniform, rate: 0.2, step: 0.3 }
    }
}

impl Variation {
    /// Sets how far from 0 a new gene may be.
    #[must_use]
    pub fn with_spread(self, spread: f64) -> Self {
        Self { spread, ..self }
    }

    /// Sets how far from 0 a gene may ever go.
    #[must_use]
    pub fn with_limit(self, limit: f64) -> Self {
        Self { limit, ..self }
    }

    /// Sets how two parents make a child.
    #[must_use]
    pub fn with_crossover(self, crossover: Crossover) -> Self {
        Self { crossover, ..self }
    }

    /// Sets the chance that a mutation changes each gene, and the most that it moves it by.
    #[must_use]
    pub fn with_mutation(self, rate: f64, step: f64) -> Self {
        Self { rate, step, ..self }
    }
}

/// The search space of a fixed number of real genes, which are all in [`Genes::reals`].
///
/// A genome that keeps one, and returns it from [`Genome::space`](crate::Genome::space), can be bred by CMA-ES
/// and the evolution strategy as well as by the genetic algorithm.
///
/// ```
/// # use base::Rng;
/// # use playbreed_evolve::vector::{Space, Variation};
/// # use playbreed_evolve::{Genes, Genome};
/// struct Weights(Space);
///
/// impl Genome for Weights {
///     fn random(&self, rng: &mut Rng) -> Genes {
///         self.0.random(rng)
///     }
///
///     fn cross(&self, first: &Genes, second: &Genes, rng: &mut Rng) -> Genes {
///         self.0.cross(first, second, rng)
///     }
///
///     fn mutate(&self, genes: &mut Genes, rng: &mut Rng) {
///         self.0.mutate(genes, rng);
///     }
///
///     fn space(&self) -> Option<&Space> {
///         Some(&self.0)
///     }
/// }
///
/// let weights = Weights(Space::new(64, Variation::default().with_spread(0.1))?);
/// assert_eq!(weights.space().map(Space::dimensions), Some(64));
/// # Ok::<(), base::Error>(())
/// ```
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Space {
    variation: Variation,
    /// The positions of the genes that never change, in order, with their values.
    frozen: Vec<(usize, f32)>,
    /// The positions of the other genes.
    free: Vec<usize>,
}

impl Space {
    /// The space of `length` real genes.
    ///
    /// # Errors
    ///
    /// If a field of `variation` is out of its range. The error names the field.
    pub fn new(length: usize, variation: Variation) -> Result<Self> {
        within("limit", variation.limit, 0.001..=1e9)?;
        within("spread", variation.spread, 0.0..=variation.limit)?;
        within("rate", variation.rate, 0.0..=1.0)?;
        within("step", variation.step, 0.0..=1e9)?;
        Ok(Self { variation, frozen: Vec::new(), free: (0..length).collect() })
    }

    /// How many genes can change.
    pub fn dimensions(&self) -> usize {
        self.free.len()
    }

    /// New genes, each uniform within plus or minus [`Variation::spread`].
    pub fn random(&self, rng: &mut Rng) -> Genes {
        self.genes(std::iter::repeat_with(|| self.variation.spread * (2.0 * rng.unit() - 1.0)))
    }

    /// A child of two parents, by [`Variation::crossover`].
    ///
    /// # Panics
    ///
    /// It may, if the parents differ in length.
    pub fn cross(&self, first: &Genes, second: &Genes, rng: &mut Rng) -> Genes {
        let reals = self.variation.crossover.apply(&first.reals, &second.reals, rng, |a, b| (a + b) / 2.0);
        Genes::from_reals(reals)
    }

    /// Moves each gene by up to [`Variation::step`], with a chance of [`Variation::rate`].
    ///
    /// # Panics
    ///
    /// It may, if there are fewer genes than the space has.
    pub fn mutate(&self, genes: &mut Genes, rng: &mut Rng) {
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

    /// Whether the real genes are as many as the space has, and all within [`Variation::limit`].
    pub fn admits(&self, genes: &Genes) -> bool {
        genes.reals.len() == self.length()
            && genes.reals.iter().all(|gene| gene.abs() <= self.variation.limit as f32)
            && self.frozen.iter().all(|&(gene, value)| genes.reals[gene] == value)
    }

    /// Checks that `start` lies in the space, and holds the genes that `is_frozen` picks at its values.
    #[doc(hidden)]
    pub fn begin_at(&mut self, start: &[f32], is_frozen: impl Fn(usize) -> bool) -> Result<()> {
        if let Some(beyond) = start.iter().find(|gene| gene.abs() > self.variation.limit as f32) {
            let mend = format!("the starting player has a weight of {beyond}; raise the limit above that");
            return Err(Error::input(mend).under("variation.limit"));
        }
        self.frozen = start.iter().copied().enumerate().filter(|&(gene, _)| is_frozen(gene)).collect();
        self.free.retain(|&gene| !is_frozen(gene));
        if self.free.is_empty() {
            return Err(Error::input("every weight is frozen, which leaves nothing to breed").under("freeze"));
        }
        Ok(())
    }

    /// The genes that can change, as a point.
    #[doc(hidden)]
    pub fn point(&self, genes: &Genes) -> Vec<f64> {
        self.free.iter().map(|&gene| genes.reals[gene].into()).collect()
    }

    /// The inverse of [`Self::point`], kept within the limit.
    #[doc(hidden)]
    pub fn genes(&self, point: impl IntoIterator<Item = f64>) -> Genes {
        let mut reals = vec![0.0; self.length()];
        for (&gene, value) in self.free.iter().zip(point) {
            reals[gene] = self.bounded(value) as f32;
        }
        self.restore_frozen(&mut reals);
        Genes::from_reals(reals)
    }

    /// Gives the genes that never change their values, as far as there are so many.
    #[doc(hidden)]
    pub fn restore_frozen(&self, reals: &mut [f32]) {
        let count = reals.len();
        for &(gene, value) in self.frozen.iter().filter(|&&(gene, _)| gene < count) {
            reals[gene] = value;
        }
    }

    /// Whether the gene at this position can change.
    #[doc(hidden)]
    #[inline]
    pub fn is_free(&self, gene: usize) -> bool {
        self.frozen.is_empty() || self.frozen.binary_search_by_key(&gene, |&(frozen, _)| frozen).is_err()
    }

    /// Brings genes that have learned back within the limit.
    #[doc(hidden)]
    pub fn confine(&self, mut reals: Vec<f32>) -> Genes {
        let limit = self.variation.limit as f32;
        parallel::for_each_chunk(&mut reals, |_, genes| {
            for gene in genes {
                *gene = if gene.is_nan() { 0.0 } else { gene.clamp(-limit, limit) };
            }
        });
        Genes::from_reals(reals)
    }

    /// The nearest value within the limit, or 0 for NaN.
    #[doc(hidden)]
    pub fn bounded(&self, value: f64) -> f64 {
        if value.is_nan() { 0.0 } else { value.clamp(-self.variation.limit, self.variation.limit) }
    }

    fn length(&self) -> usize {
        self.free.len() + self.frozen.len()
    }
}
