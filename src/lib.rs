//! Breeds game-playing programs, and says honestly how strong they are.
//!
//! [`Playbreed`] is the way in. It breeds players with a [`RunBuilder`], and loads them as an [`Agent`] that you can
//! ask for a move in a [`Position`].
//!
//! ```
//! let playbreed = playbreed::Playbreed::new();
//! let folder = tempfile::tempdir()?;
//! let outcome = playbreed.run("nim").seed(1).folder(folder.path()).start()?;
//! assert!(outcome.verdict.improved);
//!
//! let champion = playbreed.load_player(&outcome.champion)?;
//! let mut position = champion.start()?;
//! position.play("2")?;
//! // It leaves 17 of the 19, from which the other seat must lose.
//! assert_eq!(champion.choose(&position, 1)?.as_deref(), Some("2"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! Give it a [game](game::Game) or a [genome](genome::Representation) of your own, and everything else works with it.
//! The programs in `examples` show how.
//!
//! # Cargo features
//!
//! All are on by default.
//!
//! | Feature | Adds |
//! |---|---|
//! | `cli` | The `playbreed` program, and `Playbreed::main` |
//! | `server` | `playbreed serve`, and a `report.html` in each run folder |
//! | `cluster` | Migration between machines: `--cluster`, and `RunBuilder::cluster` |
//!
//! Only what this crate exports is supported. The other `playbreed-` crates are internal.
#![warn(missing_docs)]

#[cfg(feature = "cli")]
mod cli;
#[cfg(feature = "cli")]
mod commands;
#[cfg(feature = "cli")]
mod gtp_server;
#[cfg(feature = "cli")]
mod input;
mod library;
mod membership;
#[cfg(feature = "cli")]
mod output;
#[cfg(feature = "cli")]
mod progress;
mod recipes;
#[cfg(feature = "cli")]
mod signals;

pub use base::{Error, ErrorKind, Place, Result};
pub use library::{
    Agent, Bred, CancelToken, Exploitability, Level, MoveValue, Outcome, Playbreed, Position, Progress,
    RunBuilder, Score, Test, Verdict,
};
pub use train::StopReason;

/// The manual's example runs as a doctest.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;

/// What it takes to write a game in Rust. Build a [`Description`](game::Description) with one of its
/// constructors, since it may gain fields.
///
/// A game's features are what the genomes `weights` and `trees` read. One that is a formula needs no other code:
///
/// ```
/// use playbreed::game::{Description, Expr, Feature, Grid};
///
/// let mut description = Description::board("mine", Grid { width: 3, height: 3 }, ["X", "O"], 9);
/// // In a view, 1 is the viewer's piece.
/// description.features.push(Feature::new("corners", Expr::count([0, 2, 6, 8], 1)));
/// assert_eq!(description.feature_names(), ["corners"]);
/// ```
pub mod game {
    pub use base::{Options, Rng};
    pub use games::formula::{Expr, Operator};
    pub use games::{
        Audience, Cell, Contents, Description, Feature, Game, Grid, Layout, MAX_SEATS, Move, Phase, Scores,
        Turn,
    };
}

/// What it takes to write a genome. A [`Representation`](genome::Representation) breeds genes and expresses them as a
/// [`Model`](genome::Model), whose [`Policy`](genome::Policy) is an [`Evaluator`](genome::Evaluator). One that keeps
/// a [`Space`](genome::Space) of real genes can be bred by CMA-ES too.
///
/// Build [`Genes`](genome::Genes) with a constructor and [`Inputs`](genome::Inputs) from its default, since both may
/// gain fields. `Species` is the first release's name for `Representation`.
pub mod genome {
    pub use base::Rng;
    pub use evolve::vector::{Crossover, Space, Variation};
    pub use evolve::{Genes, Genome};
    pub use genomes::{Blueprint, Kind, Model, Representation, Representation as Species};
    pub use search::{Batch, Evaluator, Inputs, Lookahead, Player, Policy, Ties, Viewpoint};
    pub use serde_json::Value;
}
