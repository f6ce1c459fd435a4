//! Patterns: a softmax policy over the shapes around a move and its features, which guides a tree search.
//!
//! An individual has two parts. Its `tuning` is a few genes, which any optimiser breeds by games. Its `knowledge` is the
//! weights, the large shapes and any program, and an island's individuals share that. It comes from the search's own
//! choices: `fitting` sets the weights, and `growth` and `advisers` breed what explains the choices that are left over.

mod advisers;
mod describe;
mod fitting;
mod growth;
mod knowledge;
mod model;
mod notation;
mod representation;
mod tuning;

pub use fitting::{Fitting, Lesson};
pub use knowledge::Knowledge;
pub use model::PatternModel;
pub use representation::Patterns;

use crate::Kind;

pub const KIND: Kind = Kind::new("patterns", representation::build, model::load);
