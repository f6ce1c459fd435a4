//! Players, search, matches and their statistics.
//!
//! Everything that depends on a game's type is compiled once per game, behind [`Arena`].
//!
//! Internal to playbreed. Nothing here is a stable API.

mod audit;
mod evaluator;
mod fixture;
mod host;
mod lesson;
pub mod matches;
mod mcts;
mod perft;
mod player;
mod program;
pub mod ranker;
mod referee;
mod search;
pub mod solver;
pub mod stats;

pub use audit::Audit;
pub use evaluator::{Batch, Evaluator, Greedy, Inputs, Viewpoint, squash};
pub use fixture::{Conditions, Ending, Fixture, GameResult, Openings, Transcript};
pub use host::{Arena, host};
pub use lesson::Lesson;
pub use player::{Lookahead, Player, Ties};
pub use program::{Incident, Inquiry, Mind, Program, Situation, any_best};
pub use search::MOST_OPINION;
