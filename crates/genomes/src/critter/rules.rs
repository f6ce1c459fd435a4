//! The rules that a critter lives by. The defaults are the classic ones.

use base::{Options, Result, settings, within};
use funge::meter::Prices;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// It runs once a turn, and names its move with `M`.
    Mover,
    /// It runs once for each legal move, and leaves a score on its stack.
    Scorer,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Board {
    /// `.`, and `x` and `o` for the first and second seat.
    Classic,
    /// 0, 1 for mine and -1 for theirs.
    Relative,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Rules {
    pub mode: Mode,
    /// For a game, or for a scorer for each run.
    pub tokens: u64,
    /// For each cell, at birth. A scorer does not pay it.
    pub code_cost: u64,
    pub instruction_cost: u64,
    pub push_cost: u64,
    pub repeat_cost: u64,
    pub thread_cost: u64,
    pub board: Board,
    /// Whether `M` takes its coordinates modulo the board.
    pub wrap_moves: bool,
    /// Whether `N` works. It is like `M`, but plays the nearest legal move and so never reflects.
    pub nearest_moves: bool,
    /// A mover forfeits after this many instructions in which it tries no new cell, unless this is 0.
    pub patience: u64,
    /// Whether a scorer's `g` and `p` count from the move that it is scoring.
    pub relative_reads: bool,
    /// Whether a scorer's stack also holds what the move adds to its lead in the game's plain score.
    pub gain: bool,
    /// Whether it holds, lowest of all, how many replies the move leaves.
    pub replies: bool,
    /// Whether it sees the board, and names its moves, mirrored left to right.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub mirrored: bool,
}

impl Default for Rules {
    fn default() -> Self {
        Self {
            mode: Mode::Mover,
            tokens: 2000,
            code_cost: 1,
            instruction_cost: 2,
            push_cost: 1,
            repeat_cost: 1,
            thread_cost: 10,
            board: Board::Classic,
            wrap_moves: false,
            nearest_moves: false,
            patience: 0,
            relative_reads: false,
            gain: false,
            replies: false,
            mirrored: false,
        }
    }
}

impl Rules {
    pub fn check(&self) -> Result<()> {
        const MOST: u64 = 10_000_000;
        within("tokens", self.tokens, 1..=MOST)?;
        within("instruction_cost", self.instruction_cost, 1..=MOST)?;
        let costs = [self.code_cost, self.push_cost, self.repeat_cost, self.thread_cost];
        let keys = ["code_cost", "push_cost", "repeat_cost", "thread_cost"];
        keys.into_iter().zip(costs).try_for_each(|(key, cost)| within(key, cost, 0..=MOST))
    }

    /// The classic rules, changed by the options of an imported player.
    pub fn from_options(options: &mut Options, mirrored: bool) -> Result<Self> {
        let mut table = settings::encode(&Self::default());
        table["mirrored"] = mirrored.into();
        for (key, value) in table.as_object_mut().into_iter().flatten() {
            let read = |text: &str| Ok(text.to_lowercase().parse().unwrap_or_else(|_| Value::from(text)));
            *value = options.take(key, value.clone(), read)?;
        }
        let rules: Self = settings::decode(table)?;
        rules.check().map(|()| rules)
    }

    pub fn prices(&self) -> Prices {
        Prices {
            instruction: self.instruction_cost,
            push: self.push_cost,
            repeat: self.repeat_cost,
            thread: self.thread_cost,
        }
    }
}
