//! Any problem as an objective: a Luau file gives cases, and says how wrong an answer is.
//!
//! - `problem` loads the file, `split` holds cases out, and `baseline` finds the best constant answer.
//! - `encoding` turns a case into what a genome reads. `objective` scores, and `report` is the verdict.
//! - `solution` is a champion, and `formula` and `source_code` write it. `recipe` is the default for each genome.
//!
//! Internal to playbreed. Nothing here is a stable API.

mod baseline;
mod encoding;
mod formula;
mod kind;
mod objective;
mod problem;
mod recipe;
mod report;
mod solution;
mod source_code;
mod split;

pub use kind::KIND;
pub use problem::{Problem, is_problem};
pub use recipe::recipe;
