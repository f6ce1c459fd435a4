//! What a game declares itself to be, so that no other code has to guess it from a name or a side effect.

#![warn(missing_docs)]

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
