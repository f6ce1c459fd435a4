//! Experiments: several methods, each run on several seeds with the same budget, and compared.
//!
//! A method is an *arm*, and one arm's run on one seed is a *replicate*.

mod allowance;
mod chart;
mod file;
mod plan;
mod replicates;
mod report;
mod results_csv;
mod statistics;
mod text;

pub use plan::Plan;
pub use replicates::{Replicate, carry_out};
pub use report::Report;
