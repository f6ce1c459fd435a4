//! Optimisers and selection over the [`Genome`] trait. This crate knows no game and does no I/O.
//!
//! Internal to playbreed. Nothing here is a stable API.

pub mod blend;
pub mod cma;
pub mod ga;
mod genome;
mod lineage;
mod optimiser;
mod packed;
pub mod random_search;
pub mod selection;
pub mod strategy;
pub mod vector;

pub use genome::{Genes, Genome, check_room, diversity};
pub use lineage::{Lineage, Name};
pub use optimiser::{Candidate, Method, Optimiser, Progress};
