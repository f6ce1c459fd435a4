//! What a game declares itself to be, so that no other code has to guess it from a name or a side effect.

#![warn(missing_docs)]

use serde::Serialize;

/// How much of the state each seat can see.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Information {
    /// Every seat sees all of the state.
    #[default]
    Perfect,
    /// A seat knows only its views and the moves that it has seen. Players then mix their moves, and search in worlds
    /// that fit what they know. Only they understand teams and stakes, so a game with either counts as one of these.
    Imperfect,
}

/// The language that a game's rules are written in.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RulesLanguage {
    /// The rules are compiled into the program.
    #[default]
    Rust,
    /// The rules are a user's file, which runs in a sandbox.
    Luau,
}

/// Why a rules file runs in the interpreter.
#[derive(Clone, Debug, PartialEq, Eq)]
#[doc(hidden)]
#[non_exhaustive]
pub struct NotCompiled {
    /// The line that stood in the way, where one did.
    pub line: Option<u32>,
    pub cause: &'static str,
    pub mend: &'static str,
}

impl NotCompiled {
    pub fn new(line: Option<u32>, cause: &'static str, mend: &'static str) -> Self {
        Self { line, cause, mend }
    }
}

/// The format in which a game is saved when nobody names one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum RecordFormat {
    /// The names of the moves, separated by spaces.
    #[default]
    Plain,
    /// The Smart Game Format, which needs the game to be a [`StandardGame`].
    Sgf,
}

/// A game that outside formats and protocols, such as SGF and GTP, have conventions for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StandardGame {
    /// Go, with handicap stones, komi and territory.
    Go,
    /// Othello, also called Reversi.
    Othello,
}

impl StandardGame {
    /// The game that a name stands for, in either case. SGF's numbers for games count as names.
    pub(crate) fn from_name(name: &str) -> Option<Self> {
        match name.to_lowercase().as_str() {
            "1" | "go" => Some(Self::Go),
            "2" | "othello" | "reversi" => Some(Self::Othello),
            _ => None,
        }
    }
}

/// How the web page draws a game and offers its moves.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Appearance {
    /// How a grid is drawn.
    pub board: BoardStyle,
    /// How the seats' pieces are drawn.
    pub pieces: PieceStyle,
    /// How the count in the first cell is drawn.
    pub counts: CountStyle,
    /// The word that goes before a move's name on its button, such as `Take`.
    pub move_verb: Option<String>,
    /// Whether a seat may pass while it has other moves. Undo stops at such a pass, and skips a forced one.
    pub pass_is_choice: bool,
}

/// How a grid is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum BoardStyle {
    /// Plain squares.
    #[default]
    Squares,
    /// Squares of green felt.
    Felt,
    /// An upright blue frame with a round hole for each cell.
    Holes,
    /// Lines on wood, with the pieces on their crossings.
    Crossings,
}

/// How the seats' pieces are drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum PieceStyle {
    /// Discs, in a colour for each seat.
    #[default]
    Coloured,
    /// Black stones for the first seat, and white for the second.
    BlackAndWhite,
    /// Red discs for the first seat, and yellow for the second.
    RedAndYellow,
    /// Crosses for the first seat, and noughts for the second.
    CrossesAndNoughts,
}

/// How a count is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum CountStyle {
    /// A number.
    #[default]
    Number,
    /// A number, and a heap of that many matches.
    Matches,
}
