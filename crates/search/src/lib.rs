//! Agents, and the searches by which they choose moves: alpha-beta with expectimax, MCTS and an exact solver.
//!
//! An [`Agent`] is a model and a search. Only this crate knows which searches there are, so a new one needs a file
//! here, a case in `agent` and a case in `searcher`. Search is compiled once for each game.
//!
//! Internal to playbreed. Nothing here is a stable API.

mod agent;
mod alpha_beta;
mod audit;
mod bot;
mod dice;
mod evaluator;
mod greedy;
mod lookahead;
mod mcts;
pub mod placements;
mod player;
mod policy;
mod searcher;
pub mod solver;
mod transposition_table;
mod value;
mod workspace;

pub use agent::Agent;
pub use audit::Audit;
pub use bot::{Bot, BotFactory, Incident, Observation, RulesQuery};
pub use evaluator::{Batch, Evaluator, Inputs, Viewpoint};
pub use lookahead::{Lookahead, Ties};
pub use player::Player;
pub use policy::Policy;
pub use searcher::{RatedMove, Searcher, SeatedAgent};
pub use value::{MAX_EVAL, Value, any_best};
