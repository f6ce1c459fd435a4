//! What several commands have in common.

pub mod advice;
pub mod breeding;
pub mod context;
pub mod counts;
pub mod faults;
pub mod json;
pub mod match_flags;
pub mod parallelism;
pub mod recorder;
pub mod run_flags;
pub mod seed;
