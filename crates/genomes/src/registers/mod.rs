//! Register programs, after b!Gollem: linear genetic programming, with no branches or loops.
//!
//! A program is a straight line of instructions, called atoms. Each is a function and a pair of registers.

mod advice;
mod chains;
mod families;
mod function;
mod globals;
mod goban;
mod ladders;
mod measures;
mod model;
mod program;
mod register;
mod representation;
mod shapes;
mod small_edits;
mod sources;
mod table;

pub(crate) use advice::{adviser, advisers};
pub use model::answer_listing;
pub(crate) use model::read_genes;
pub(crate) use program::Program;
pub use table::reference_page;

use crate::Kind;

pub const KIND: Kind = Kind::new("registers", representation::build, model::load);
