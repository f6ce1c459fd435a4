//! The generation loop, and the objectives that it trains for. Nothing here reads or writes a file or a socket.
//!
//! [`train`] is the one loop. It steps a [`Trainer`], which breeds each island's candidates and has an
//! [`Objective`] score them. [`GameObjective`] is the objective of playing a game, by contests and TD learning.
//!
//! Internal to playbreed. Nothing here is a stable API.

mod budget;
mod checkpoint;
mod checksum;
mod config;
mod contest;
mod contestant;
mod game_objective;
mod hall_of_fame;
mod imitation;
mod island;
mod migrant;
mod node;
mod objective;
mod objective_kind;
mod policy_gradient;
pub mod pooling;
pub mod settings;
mod stop;
mod td;
mod trainer;
mod training_loop;
mod verdict;

pub use budget::Budget;
pub use checkpoint::{Champion, Checkpoint, Leaders};
pub use checksum::checksum;
pub use config::TrainConfig;
pub use contestant::{Contestant, FindPlayer, NO_CLOCK_IN_TRAINING, incident_lines, split_player};
pub use game_objective::search_trial::SearchTrial;
pub use game_objective::{GameObjective, GameSections, START, findings, test_rows};
pub use migrant::Migrant;
pub use node::{Cluster, MigrationLog, Node};
pub use objective::{
    Artifact, Challenge, Examination, Finalists, Fitness, Judgement, Labels, Objective, Pacing, Population,
    Thoroughness,
};
pub use objective_kind::{InputKey, ObjectiveKind, ObjectiveRequest, Solution};
pub use policy_gradient::MAGNET_STEPS;
pub use stop::{Deadline, Interrupt, StopReason, TIME_TO_FINISH};
pub use trainer::{Generation, Trainer};
pub use training_loop::{Observer, Stopwatch, pick_champion, train};
pub use verdict::{Exploitability, Level, MadeBy, Outcome, Test, Verdict};
