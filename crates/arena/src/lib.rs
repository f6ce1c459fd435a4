//! The referee, matches and their statistics, and outside programs as players.
//!
//! Everything that depends on a game's type is compiled once for each game, behind [`AnyGame`].
//!
//! Internal to playbreed. Nothing here is a stable API.

mod any_game;
mod catalogue;
pub mod episode;
pub mod etiquette;
mod match_config;
pub mod matches;
pub mod openings;
pub mod outside;
mod perft;
mod poker;
mod referee;
pub mod stats;
mod tally;
mod trajectory;

pub use any_game::{AnyGame, Consultation, any_game, any_game_with_fast_paths};
pub use catalogue::GameCatalogue;
pub use match_config::{Conditions, Ending, GameResult, MatchConfig, MoveTimes, Openings, Transcript};
pub use referee::{Choice, Experience, Practice, Practised, Rollout, Rollouts, Studied, TreeSettings};
pub use tally::{Counts, Evidence, Gains, Summary, Tally, mean_share};
pub use trajectory::{Step, Trajectory, Watch};
