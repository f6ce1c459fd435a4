//! Optimisers and selection over the [`Genome`] trait. This crate knows no game and does no I/O.
//!
//! Each optimiser is an [`Optimiser`] in a module of its own: the genetic algorithm ([`ga`]), an evolution strategy
//! ([`strategy`]), CMA-ES ([`cma`]), weight averaging ([`averaging`]), a fitted [`surrogate`] and
//! [`random_search`]. [`Method`] is any of them.
//!
//! Internal to playbreed. Nothing here is a stable API.

pub mod averaging;
mod birth;
pub mod cma;
pub mod ga;
mod genes;
mod genome;
mod lexicase;
mod lineage;
mod method;
mod optimiser;
pub mod packed;
mod population;
mod race;
pub mod random_search;
pub mod selection;
pub mod strategy;
pub mod surrogate;
pub mod vector;

pub use birth::{Birth, Subject};
pub use genes::Genes;
pub use genome::Genome;
pub use lineage::{Lineage, Name};
pub use method::{Method, MethodState};
pub use optimiser::{Candidate, Optimiser};
pub use population::{check_room_of_islands, diversity, room_of_islands};
