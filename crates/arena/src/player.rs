//! The kinds of player. A player is immutable and shared among threads.

use std::sync::{Arc, Mutex};

use base::{Options, Result, within};
use serde::{Deserialize, Serialize};

use crate::solver::Solver;
use crate::{Evaluator, Incident, Program};

/// A way of choosing moves.
#[derive(Clone)]
pub enum Player {
    Random,
    /// Plays the move whose outcome the evaluator likes best.
    Search(Arc<dyn Evaluator>, Lookahead),
    /// Monte Carlo tree search with this many simulations for each move.
    Mcts(u32),
    /// Any of the moves that the solver finds best.
    Perfect(Arc<Mutex<Solver>>),
    /// One of the strategies that come with the rules.
    Scripted(usize),
    /// Chooses its own move.
    Program(Arc<dyn Program>),
}

impl Player {
    /// The ways in which it has misbehaved so far.
    #[doc(hidden)]
    pub fn incidents(&self) -> Vec<Incident> {
        match self {
            Self::Program(program) => program.incidents(),
            _ => Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lookahead {
    /// Plies searched. Passes and extra turns count; dice do not.
    pub depth: u32,
    /// Whether a finished game gets its true result instead of the evaluator's opinion.
    pub endings: bool,
    pub ties: Ties,
    /// In per cent, how likely each move is beside the next better one. At 100 it plays at random.
    pub mistakes: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ties {
    Random,
    First,
}

impl Default for Lookahead {
    fn default() -> Self {
        Self { depth: 1, endings: true, ties: Ties::Random, mistakes: 0 }
    }
}

impl Lookahead {
    const DEEPEST: u32 = 30;

    pub fn check(self) -> Result<()> {
        within("mistakes", self.mistakes, 0..=100)?;
        within("depth", self.depth, 1..=Self::DEEPEST)
    }

    /// These settings, changed by a player's options.
    pub fn with(self, options: &mut Options) -> Result<Self> {
        let depth = options.number("depth", self.depth, 1..=Self::DEEPEST)?;
        let endings = options.flag("endings", self.endings)?;
        let choices = if self.ties == Ties::First { ["first", "random"] } else { ["random", "first"] };
        let ties = if options.choice("ties", &choices)? == "first" { Ties::First } else { Ties::Random };
        Ok(Self { depth, endings, ties, mistakes: options.number("mistakes", self.mistakes, 0..=100)? })
    }
}
