//! Experiments: several methods, each run on several seeds with the same budget, and compared.

mod chart;
mod plan;
mod report;
mod trials;

pub use plan::Plan;
pub use report::Report;
pub use trials::{Trial, carry_out};
