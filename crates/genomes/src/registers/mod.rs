//! Register programs, after b!Gollem: a straight line of atoms, each a function and a pair of registers.

mod families;
mod globals;
mod locals;
mod program;
mod sources;
mod species;
mod table;

pub use table::reference_page;

use crate::Kind;

pub const KIND: Kind = Kind::new("registers", species::build, program::load);
