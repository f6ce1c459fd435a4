//! What is said of a game, whatever its position.

use games::drawing::Drawing;
use games::tableau::Count;
use serde::Serialize;

/// The answer of `/api/game`: a game, with everyone who can play it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Offer {
    pub game: Game,
    pub players: Vec<OfferedPlayer>,
    /// The deepest search that a request may ask for.
    #[serde(rename = "deepest")]
    pub max_depth: u32,
    pub options: Vec<Setting>,
    pub version: String,
    /// Whether the solver is still finding out if `perfect` is among the players.
    pub is_solving: bool,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct OfferedPlayer {
    /// A built-in name, `run:NAME` or `file:NAME`.
    pub id: String,
    pub name: String,
    /// For a run, the generations that have a stored champion.
    pub generations: Vec<u64>,
    /// What it is, in a sentence.
    pub summary: String,
}

/// What the page needs to draw a game.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Game {
    pub name: String,
    pub spec: String,
    pub seats: Vec<String>,
    /// The names of the cells.
    pub cells: Vec<String>,
    /// What a drawn position calls the cells.
    pub labels: Vec<String>,
    /// The grid's width, or 0 without a grid.
    pub width: usize,
    /// The grid's height, or 0 without a grid.
    pub height: usize,
    /// How many pits each seat has, or 0 without pits.
    pub pits: usize,
    /// The names of the columns, where they are not the letters of the cells' names.
    pub columns: Vec<String>,
    /// How many of the first cells hold pieces. The rest hold counts.
    pub pieces: usize,
    /// How many kinds of piece each seat has. Pieces that are numbered after all those belong to nobody.
    pub kinds: usize,
    /// The cells of the grid that are no part of the board.
    pub unused: Vec<usize>,
    /// Whether a move is a choice of column.
    pub has_gravity: bool,
    pub appearance: Appearance,
    /// Whether a seat sees only part of the game. A request then names its viewer.
    pub has_secrets: bool,
    /// Whether chance deals cards.
    pub has_cards: bool,
    /// The game's hints, with their defaults.
    pub drawing: Drawing,
    /// Where each count is among a position's `contents`.
    pub counts: Vec<Count>,
    /// The names of the kinds of card.
    pub cards: Vec<String>,
    /// Whether the last roll is shown beside the board.
    pub shows_rolls: bool,
    pub numbering: Option<Numbering>,
    /// The commonest moves that are not played on a cell or a shape, each with the share of choices that offer it.
    pub common_moves: Vec<(String, f64)>,
}

/// The answer of `/api/version`.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Version {
    /// It changes whenever a rules file is saved.
    pub version: String,
}

/// One of a game's options.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Setting {
    pub name: String,
    pub value: String,
    #[serde(flatten)]
    pub control: Control,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Control {
    Number { low: f64, high: f64, is_whole: bool },
    Flag,
    Choice { choices: Vec<String> },
}

/// What the numbers in the names of a game's moves stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Numbering {
    /// Each is a cell, from 1.
    Cells,
    /// There is one, or a letter, and it is a column.
    Columns,
    /// There are two, which are a column and then a row.
    Across,
    /// There are two, which are a row and then a column.
    Down,
}

/// The few words for a game's looks that programs may read. The page draws from [`Drawing`].
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Appearance {
    pub board: &'static str,
    pub pieces: &'static str,
    pub counts: &'static str,
    pub move_verb: Option<&'static str>,
    pub pass_is_choice: bool,
}
