//! The trait that joins genes, which optimisers breed, to models, which play.
#![warn(missing_docs)]

use std::sync::Arc;

use evolve::{Genes, Genome};
use serde_json::Value;

use crate::learning::{BatchLearner, Learner, StepHistory};
use crate::model::Model;
use crate::ntuple::evolution::TupleEvolution;
use crate::patterns::Patterns;

/// A genome fitted to one game: its operators, and the mapping from genotype ([`Genes`]) to phenotype ([`Model`]).
pub trait Representation: Genome {
    /// The settings in force, defaults included, as the `[genome]` section of a recipe would give them.
    ///
    /// A run stores these and is built again from them, so a setting that is left out has no effect.
    fn settings(&self) -> Value;

    /// A value that is equal for two representations whose genes mean the same, however they are bred.
    ///
    /// By default it is all the settings.
    fn shape(&self) -> Value {
        self.settings()
    }

    /// Compiles genes into a model. They must be genes that [`Genome::admits`] accepts.
    fn express(&self, genes: &Genes) -> Arc<dyn Model>;

    /// The genes of [`Blueprint::start`](crate::Blueprint::start), if the run starts from a player.
    ///
    /// Unless this is implemented, a recipe's `start` has no effect.
    fn start(&self) -> Option<&Genes> {
        None
    }

    /// These genes as a model that learns, if this genome can.
    #[doc(hidden)]
    fn learner(&self, _genes: &Genes) -> Option<Box<dyn Learner + '_>> {
        None
    }

    /// The same with a step size for each weight, which adapts from `history` on, if this genome has such a rule.
    #[doc(hidden)]
    fn adaptive_learner(&self, genes: &Genes, _history: &StepHistory) -> Option<Box<dyn Learner + '_>> {
        self.learner(genes)
    }

    /// The same on all threads, if this genome can.
    #[doc(hidden)]
    fn batch_learner(&self, _genes: &Genes, _history: &StepHistory) -> Option<Box<dyn BatchLearner + '_>> {
        None
    }

    /// What breeds its tuples beside learning, if anything does.
    #[doc(hidden)]
    fn tuple_evolution(&self) -> Option<&TupleEvolution> {
        None
    }

    /// The same representation, if it is of patterns, whose knowledge an island keeps apart from its optimiser.
    #[doc(hidden)]
    fn patterns(&self) -> Option<&Patterns> {
        None
    }

    /// What the user should know of how its settings were taken.
    #[doc(hidden)]
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// Whether its models ask how far a game has got.
    #[doc(hidden)]
    fn has_phases(&self) -> bool {
        false
    }

    /// An individual in one line, if this genome is so short.
    #[doc(hidden)]
    fn headline(&self, _genes: &Genes) -> Option<String> {
        None
    }

    /// One line that shows what a population agrees on, if this genome has one.
    #[doc(hidden)]
    fn consensus(&self, _population: &[&Genes]) -> Option<String> {
        None
    }
}
