//! Whether a game is fair, and why: a report for its designer.
//!
//! A `survey` breeds a `panel` of independent players in `stages`. At each stage they play one another and themselves
//! (`cross_play`), and `conclusion` says what all the stages together support. The other modules explain it:
//! `first_moves`, `move_use`, `leads` and `skill`. `comparison` tests the variants of a sweep, and `sentences`, `text`
//! and `report` put it all in words.

mod charts;
mod comparison;
mod conclusion;
mod cross_play;
mod figures;
mod first_moves;
mod leads;
mod measurement;
mod move_use;
mod panel;
mod report;
mod sentences;
mod skill;
mod stages;
mod stakes;
mod survey;
mod text;

pub use comparison::{Comparison, compare};
pub use report::report;
pub use survey::{Balance, Survey};
pub use text::describe;
