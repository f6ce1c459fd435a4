//! Evolving the tuples of a network while it learns.
//!
//! Games are too noisy to tell two networks apart by one tuple. So a candidate tuple's fitness is the error that it
//! explains: its table is fitted to the network's errors in some games, and tested on those in others. A round breeds
//! a population of candidates, lets the fittest join the network one by one, and then prunes the network to its
//! limits. That is stagewise regression (Friedman, 2001) with a genetic algorithm to find each term.
//!
//! Once a round has been held, the code of the genes is the list of tuples as JSON, a byte to a gene.

mod draft;
mod graft;
mod operators;
mod pruning;
mod residuals;
mod round;
mod sample;
mod settings;

use std::sync::Arc;

use base::{Cancel, Result, Stream};
use evolve::Genes;
use games::Description;

pub use self::graft::{Graft, Matching};
pub use self::round::{Pool, Round};
pub use self::sample::Errors;
pub use self::settings::Settings;
use super::geometry::Geometry;
use super::plan::{Plan, Tuple};
use super::shape::Shape;

pub struct TupleEvolution {
    pub settings: Settings,
    game: Description,
    geometry: Geometry,
    /// The shape of genes that have no code.
    first_shape: Arc<Shape>,
}

/// When and where a round is held.
#[derive(Clone, Copy)]
pub struct Occasion<'a> {
    /// What the names of the tuples that are born in it begin with.
    pub island: &'a str,
    pub generation: u64,
    pub stream: Stream,
    pub cancel: &'a Cancel,
}

impl TupleEvolution {
    pub(super) fn new(
        settings: Settings,
        game: &Description,
        geometry: Geometry,
        first_shape: Arc<Shape>,
    ) -> Result<Self> {
        settings.check(&first_shape)?;
        Ok(Self { settings, game: game.clone(), geometry, first_shape })
    }

    /// Whether a round is held in this generation, after one in the generation `last`.
    pub fn is_due(&self, last: u64, generation: u64) -> bool {
        generation >= self.next_round(last)
    }

    /// The generation in which a round is due, after one in the generation `last`.
    pub fn next_round(&self, last: u64) -> u64 {
        last + self.settings.every + (self.settings.slowing * last as f64) as u64
    }

    /// Holds a round for the network with these genes, on the errors that it made in fresh games.
    pub fn round(
        &self,
        genes: &Genes,
        errors: &Errors,
        pool: &Pool,
        occasion: Occasion<'_>,
    ) -> Result<Round> {
        let shape = self.shape(genes).expect("these genes were admitted");
        round::hold(self, &shape, &genes.reals, errors, pool, occasion)
    }

    /// Which tables of the network with the genes `new` are in that with the genes `old`.
    pub fn matching(&self, old: &Genes, new: &Genes) -> Matching {
        let [old, new] = [old, new].map(|genes| self.shape(genes).expect("these genes were admitted"));
        Matching::between(&old, &new)
    }

    /// The shape of some genes, unless their code is not a list of tuples that fit the game.
    pub(super) fn shape(&self, genes: &Genes) -> Option<Arc<Shape>> {
        if genes.code.is_empty() {
            return Some(self.first_shape.clone());
        }
        let text: Vec<u8> = genes.code.iter().map(|&byte| byte.try_into().ok()).collect::<Option<_>>()?;
        let plan = Plan { tuples: serde_json::from_slice(&text).ok()?, ..self.first_shape.plan.clone() };
        Shape::new(plan, &self.game).ok().map(Arc::new)
    }

    pub(super) fn max_weights(&self) -> usize {
        self.settings.widest_limits(&self.first_shape).weights
    }

    pub(super) fn admits(&self, genes: &Genes) -> bool {
        let count = genes.reals.len();
        count <= self.max_weights() && self.shape(genes).is_some_and(|shape| shape.weight_count() == count)
    }
}

/// The code of genes that have these tuples.
fn code_of(tuples: &[&Tuple]) -> Vec<u32> {
    serde_json::to_vec(tuples).expect("writing to memory cannot fail").into_iter().map(u32::from).collect()
}
