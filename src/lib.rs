//! Breeds game-playing programs, and says honestly how strong they are.
//!
//! [`Playbreed`] breeds and matches players. Give it a [game](game::Game) or a [genome](genome::Species) of your
//! own, and everything else works with it: `examples/own_game.rs` and `examples/own_genome.rs` show how.
//!
//! ```
//! let (playbreed, folder) = (playbreed::Playbreed::new(), tempfile::tempdir()?);
//! let run = playbreed.evolve("nim", &["seed=1"], folder.path())?;
//! let score = playbreed.play_match("nim", &run.champion.to_string_lossy(), "random", 200)?;
//! assert!(score.low > 0.5);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Only what this crate exports is supported. The other `playbreed-` crates are internal.
#![warn(missing_docs)]

mod cli;
mod commands;
mod input;
mod library;
mod output;
mod progress;
mod recipes;
mod signals;

pub use base::{Error, Result};
pub use library::{Bred, Playbreed, Score};

/// What it takes to write a game in Rust. Build a [`Description`](game::Description) with one of its
/// constructors, since it may gain fields.
pub mod game {
    pub use base::Options;
    pub use games::{Cell, Contents, Description, Game, Grid, Move, Scores, Turn};
}

/// What it takes to write a genome: a [`Species`](genome::Species) breeds genes and expresses them as a
/// [`Model`](genome::Model), which plays as an [`Evaluator`](genome::Evaluator). Build [`Genes`](genome::Genes)
/// with a constructor and [`Inputs`](genome::Inputs) from its default, since both may gain fields.
pub mod genome {
    pub use arena::{Batch, Evaluator, Inputs, Lookahead, Player};
    pub use base::Rng;
    pub use evolve::{Genes, Genome};
    pub use genomes::{Blueprint, Kind, Model, Species};
    pub use serde_json::Value;
}
