//! Agents, and the searches by which they choose moves: alpha-beta with expectimax, MCTS and an exact solver.
//!
//! An [`Agent`] is a model and a search. Only this crate knows which searches there are, so a new one needs a file
//! here, a case in `agent` and a case in `searcher` and `secret_searcher`. Search is compiled once for each game.
//!
//! Internal to playbreed. Nothing here is a stable API.

mod agent;
mod alpha_beta;
mod analysis;
mod audit;
mod bot;
mod calibration;
mod dice;
mod effort;
mod evaluator;
mod expansion;
mod expectimax;
mod greedy;
mod guide;
mod lookahead;
mod mcts;
mod meter;
mod pattern_board;
mod pattern_player;
pub mod patterns;
pub mod placements;
mod player;
mod policy;
mod pvs;
mod scale;
mod searcher;
mod secret_searcher;
mod secrets;
pub mod solver;
mod thinking;
mod transposition_table;
mod tree;
mod value;
mod workspace;

pub use agent::Agent;
pub use analysis::{Analysis, Question, RatedMove};
pub use audit::Audit;
pub use bot::{Bot, BotFactory, Incident, Observation, RulesQuery};
pub use effort::{Effort, MAX_NODES, MAX_SIMULATIONS, Method};
pub use evaluator::{Batch, Evaluator, Inputs, Viewpoint};
pub use lookahead::{Lookahead, Ties};
pub use mcts::mercy;
pub use pattern_board::{PatternBoard, Searched, open_board};
pub use player::Player;
pub use policy::Policy;
pub use searcher::{Searcher, SeatedAgent};
pub use secret_searcher::{SecretSearcher, Strategy};
pub use secrets::ismcts::payoffs;
pub use secrets::softmax::{Softmax, place_of_draw, to_chances};
pub use secrets::whole_game::WholeGame;
pub use thinking::SearchMemory;
pub use tree::{Examples, Study};
pub use value::{MAX_EVAL, Value, any_best};
