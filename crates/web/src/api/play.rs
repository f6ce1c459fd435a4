//! What is asked and said of a game in play.

use games::Cell;
use games::drawing::Shape;
use games::tableau::Entry;
use serde::{Deserialize, Serialize};

/// A position, as the first seat sees it. With secrets it has only what its viewer has seen, until the game is over.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Position {
    /// With secrets, only those of the grid.
    pub cells: Vec<Cell>,
    /// The cells of the board and then the game's `counts`, with null for what the viewer cannot see.
    pub contents: Vec<Option<Cell>>,
    /// What the game's own function draws.
    pub shapes: Vec<Shape>,
    /// The error of that function, which does not stop the game.
    pub drawing_error: Option<String>,
    /// How the game has ended, such as "Black wins".
    pub result: Option<String>,
    /// With secrets, the hands and the other counts.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub entries: Option<Vec<Entry>>,
    /// With secrets, the result in a sentence once there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[cfg_attr(test, ts(optional))]
    pub outcome: Option<String>,
    /// With secrets, 0 until the game is over.
    pub scores: Vec<f64>,
    pub over: bool,
    /// Whether the game is over because it reached its limit on length.
    pub capped: bool,
    /// The seat to move, unless the dice roll or the game has ended.
    pub seat: Option<usize>,
    pub legal: Vec<LegalMove>,
    pub history: Vec<PlayedMove>,
    /// Once the game has ended, the seat that owns each cell, in a game that has territory.
    pub territory: Vec<Option<usize>>,
    /// Once a game of Go has ended with `etiquette`, the cells of the stones that its scores count as dead.
    pub dead: Vec<usize>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct LegalMove {
    pub name: String,
    /// The cell that the move is played on, if there is one.
    pub cell: Option<usize>,
    /// What it adds to its mover's score, if it names a row of a score sheet.
    pub gain: Option<f64>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct PlayedMove {
    pub name: String,
    /// The seat that moved, unless the dice did.
    pub seat: Option<usize>,
    /// Whose roll it was, if the rules say.
    pub roller: Option<usize>,
    /// Whether it is a pass, and was the only move.
    pub is_forced: bool,
    /// Each place of `contents` that it changed, with the number before and after.
    pub changes: Vec<(usize, Cell, Cell)>,
    /// What it added to each seat's score. Empty if nothing, or while that is secret.
    pub gains: Vec<f64>,
}

/// The body of a request to `/api/position` or `/api/move`.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(rename = "TableRequest"))]
#[serde(deny_unknown_fields)]
pub struct Request {
    pub game: String,
    /// The game's options, as in `size=9,swap=true`.
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<String>", optional))]
    pub options: String,
    /// The names of all the moves so far, or with secrets the tokens that the server gave for some.
    pub moves: Vec<String>,
    /// With secrets, the seat whose view is wanted. It is the first by default, and cannot change during a game.
    #[cfg_attr(test, ts(optional))]
    pub viewer: Option<usize>,
    #[cfg_attr(test, ts(optional))]
    pub player: Option<Choice>,
    #[serde(default)]
    #[cfg_attr(test, ts(as = "Option<u64>", optional))]
    pub seed: u64,
    /// Whether a player of patterns ends a game of Go as people do. It then also counts the finished game.
    #[cfg_attr(test, ts(optional))]
    pub etiquette: Option<bool>,
    /// Who is in each seat, for the record. Null is a person.
    #[cfg_attr(test, ts(optional))]
    pub seats: Option<Vec<Option<Choice>>>,
    /// Whether `/api/position` stops before the first illegal move, and does not refuse it.
    #[cfg_attr(test, ts(optional))]
    pub lenient: Option<bool>,
}

/// The player that a request names.
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(deny_unknown_fields)]
pub struct Choice {
    /// A built-in name, `run:NAME` or `file:NAME`.
    pub id: String,
    /// For a run, the generation of a past champion.
    pub generation: Option<u64>,
    pub depth: Option<u32>,
    /// Whether a bred player that is given no depth thinks for a moment.
    pub think: Option<bool>,
    /// For how long it thinks, unless it is given a depth.
    pub milliseconds: Option<u64>,
    /// A level of difficulty from 1. Below the highest it does not search, and may make mistakes.
    pub level: Option<usize>,
}

/// The answer of `/api/position`.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct TablePosition {
    #[serde(flatten)]
    pub position: Position,
    /// The cell of the last move, if it has one.
    pub last: Option<usize>,
    pub record: GameRecord,
    /// What there is to say of each of the request's `seats`.
    pub seated: Vec<Seated>,
}

#[derive(Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Seated {
    /// Whether it takes `milliseconds`.
    pub can_think: bool,
    /// Whether it takes `level` and, without secrets, `depth`.
    pub has_levels: bool,
    /// Why it may play badly, or not at all.
    pub warning: Option<String>,
}

/// The game so far, as a file to download.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct GameRecord {
    pub extension: &'static str,
    pub text: String,
}

/// The answer of `/api/move`.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Advice {
    /// The player's move, or the roll of the dice. A player that has none forfeits. With secrets it is a token, unless
    /// the move is the viewer's.
    #[serde(rename = "move")]
    pub chosen: Option<String>,
    /// Whether it has no move because it resigns.
    pub resigns: bool,
    /// The player's score for each move, the best first, if it scores moves.
    pub values: Vec<MoveValue>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct MoveValue {
    pub name: Option<String>,
    /// The move's score, unless it is not finite.
    pub value: Option<f64>,
}
