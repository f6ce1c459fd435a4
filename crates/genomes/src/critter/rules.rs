//! The rules that a critter runs under. The defaults are the classic ones.

use base::{Error, Options, Result, settings, within};
use funge::meter::Prices;
use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The limit on a budget of tokens, and on each cost.
const MAX_TOKENS: u64 = 10_000_000;

/// A window of this reach has coordinates that are each one digit.
const MAX_WINDOW: usize = 7;
/// The scale of a critter that does not state one.
const HUNDREDTHS: u32 = 100;

/// How a critter chooses its move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Mode {
    /// It runs once a turn, and names its move with `M`.
    Mover,
    /// It runs once for each legal move, and leaves a score on its stack.
    Scorer,
}

/// How pieces are written in a critter's space.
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
    /// A mover's budget for a whole game, or a scorer's for each run.
    pub tokens: u64,
    /// What each cell of the code costs at the start of a game. A scorer does not pay it.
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
    /// Whether a scorer's stack holds, lowest of all, how many replies the move leaves.
    pub replies: bool,
    /// Whether the critter sees the board, and names its moves, mirrored left to right.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub mirrored: bool,
    /// Whether a scorer is shown the board as it is after the move that it is scoring.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub after_move: bool,
    /// Whether the game's symmetries turn the board: for a scorer so that the move is as early a cell as it can be,
    /// and for a mover so that all symmetric positions look alike.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub turned: bool,
    /// Unless this is 0, a scorer is shown only the square that reaches this far from the move.
    #[serde(skip_serializing_if = "settings::is_default")]
    pub window: usize,
    /// Whether the board is shown empty, but for the piece that a scorer's move has placed.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub blind: bool,
    /// Outside a game, inputs are multiplied by this and rounded, and the answer is divided by it.
    #[serde(skip_serializing_if = "is_hundredths")]
    pub scale: u32,
}

#[expect(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
fn is_hundredths(scale: &u32) -> bool {
    *scale == HUNDREDTHS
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
            after_move: false,
            turned: false,
            window: 0,
            blind: false,
            scale: HUNDREDTHS,
        }
    }
}

impl Rules {
    pub fn check(&self) -> Result<()> {
        within("tokens", self.tokens, 1..=MAX_TOKENS)?;
        within("instruction_cost", self.instruction_cost, 1..=MAX_TOKENS)?;
        within("code_cost", self.code_cost, 0..=MAX_TOKENS)?;
        within("push_cost", self.push_cost, 0..=MAX_TOKENS)?;
        within("repeat_cost", self.repeat_cost, 0..=MAX_TOKENS)?;
        within("thread_cost", self.thread_cost, 0..=MAX_TOKENS)?;
        within("window", self.window, 0..=MAX_WINDOW)?;
        within("scale", self.scale, 1..=1_000_000)?;
        if self.mirrored && (self.turned || self.has_move_views()) {
            let reason = "a mirrored board cannot also be `turned`, `after_move` or in a `window`; drop one";
            return Err(Error::input(reason).under("mirrored"));
        }
        Ok(())
    }

    /// Whether it is a scorer that is shown a view of its own for each move.
    pub fn has_move_views(&self) -> bool {
        self.mode == Mode::Scorer && (self.after_move || self.turned || self.window > 0)
    }

    /// The classic rules, changed by the options of an imported player.
    pub fn from_options(options: &mut Options, mirrored: bool) -> Result<Self> {
        let mut table = settings::encode(&Self::default());
        // These are left out while they have their defaults.
        table["mirrored"] = mirrored.into();
        table["after_move"] = false.into();
        table["turned"] = false.into();
        table["window"] = 0.into();
        // An option is JSON, such as a number or `true`, or else a plain word.
        let read = |text: &str| Ok(text.to_lowercase().parse().unwrap_or_else(|_| Value::from(text)));
        for (key, value) in table.as_object_mut().expect("a struct is encoded as a table") {
            *value = options.take(key, value.clone(), read)?;
        }
        let rules: Self = settings::decode(table)?;
        rules.check()?;
        Ok(rules)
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
