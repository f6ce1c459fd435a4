//! Recipes, contests, the run loop, the store and the verdict.
//!
//! Internal to playbreed. Nothing here is a stable API.

pub mod balance;
mod chart;
pub mod cluster;
mod contest;
mod document;
pub mod experiment;
pub mod export;
pub mod files;
pub mod forecast;
pub mod gtp;
pub mod levels;
pub mod openings;
pub mod outputs;
pub mod players;
mod profile;
pub mod rating;
pub mod recipe;
mod registry;
pub mod run;
pub mod saved;
pub mod verdict;

pub use registry::{BuiltInRecipe, Engines, Registry};

/// A pool of this many threads, or with 0 one for each core.
pub fn thread_pool(threads: usize) -> rayon::ThreadPoolBuilder {
    // Search and the solver recurse once for each ply.
    rayon::ThreadPoolBuilder::new().num_threads(threads).stack_size(32 << 20)
}
