//! What an optimiser needs to know about the things that it breeds.
#![warn(missing_docs)]

use base::{Rng, Stream};

use crate::genes::Genes;
use crate::surrogate::Axis;
use crate::vector::Space;

/// A search space with its operators. They must draw all their randomness from `rng`.
///
/// For a fixed number of real genes, keep a [`Space`] and pass each call on to it.
pub trait Genome: Send + Sync {
    /// The genes of a new individual with no parents.
    fn random(&self, rng: &mut Rng) -> Genes;

    /// A child of two parents.
    fn cross(&self, first: &Genes, second: &Genes, rng: &mut Rng) -> Genes;

    /// Changes genes a little, in place.
    fn mutate(&self, genes: &mut Genes, rng: &mut Rng);

    /// The space of the real genes, when they are all that there is.
    ///
    /// CMA-ES and the evolution strategy need it. They draw their samples from it, and make no use of
    /// [`Self::cross`] or [`Self::mutate`].
    fn space(&self) -> Option<&Space> {
        None
    }

    /// The range that each real gene stands for, where the genes are the parameters of a program.
    #[doc(hidden)]
    fn axes(&self) -> Option<&[Axis]> {
        None
    }

    /// One individual that stands for a whole population better than its fittest member does, if there is one.
    fn typical(&self, _population: &[&Genes]) -> Option<Genes> {
        None
    }

    /// Whether genes from outside are safe to breed and to play with.
    ///
    /// By default they must be as long as a new individual's, and lie in [`Self::space`] if there is one.
    fn admits(&self, genes: &Genes) -> bool {
        let usual = self.random(&mut Stream::new(0).rng());
        genes.reals.len() == usual.reals.len()
            && genes.code.len() == usual.code.len()
            && self.space().is_none_or(|space| space.admits(genes))
    }

    /// The most genes that an individual may come to have. By default it is as many as a new one has.
    #[doc(hidden)]
    fn max_genes(&self) -> usize {
        let Genes { reals, code, .. } = self.random(&mut Stream::new(0).rng());
        reals.len() + code.len()
    }

    /// The size that a size penalty counts. By default it is the number of genes.
    fn size(&self, genes: &Genes) -> f64 {
        (genes.reals.len() + genes.code.len()) as f64
    }
}

impl Genome for Space {
    fn random(&self, rng: &mut Rng) -> Genes {
        Space::random(self, rng)
    }

    fn cross(&self, first: &Genes, second: &Genes, rng: &mut Rng) -> Genes {
        Space::cross(self, first, second, rng)
    }

    fn mutate(&self, genes: &mut Genes, rng: &mut Rng) {
        Space::mutate(self, genes, rng);
    }

    fn space(&self) -> Option<&Space> {
        Some(self)
    }

    fn admits(&self, genes: &Genes) -> bool {
        Space::admits(self, genes)
    }
}
