//! What a game says of how it is drawn. Whatever is empty or absent is left to the defaults.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::colour::Colour;

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Drawing {
    pub title: String,
    /// The rules in a paragraph.
    pub rules: String,
    /// A colour for each seat.
    pub colours: Vec<Colour>,
    pub board: Option<BoardStyle>,
    pub background: Option<Colour>,
    pub borders: Borders,
    /// On a board of points, runs of cells that are joined.
    pub lines: Vec<Vec<usize>>,
    /// On a board of points, where each cell is.
    pub places: Vec<[f64; 2]>,
    /// Sets of cells with an outline around each.
    pub regions: Vec<Vec<usize>>,
    pub unused: Vec<usize>,
    /// What people call the cells of the grid.
    pub cell_names: Vec<String>,
    /// How each content of a cell looks, from 1.
    pub pieces: Vec<Piece>,
    /// A line of this many of the winner's pieces is marked at the end.
    pub winning_line: Option<usize>,
    /// How counts look, by their names.
    pub counts: BTreeMap<String, CountHints>,
    /// What is shown for some faces of the dice or cards, by their names.
    pub faces: BTreeMap<String, String>,
    /// Whether the digits in a face's name are drawn as dice.
    pub pips: Option<bool>,
    /// What is shown for some moves, by their names.
    pub moves: BTreeMap<String, String>,
    /// The width and height of a picture of shapes that takes the board's place. Without it they lie on the board.
    pub canvas: Option<[f64; 2]>,
    /// Whether a rules file has a function that draws.
    #[serde(skip)]
    pub has_shapes: bool,
}

/// How a grid is drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum BoardStyle {
    Squares,
    #[serde(alias = "checkered")]
    Chequered,
    /// Each row lies half a cell to the right of the one above.
    Hexagons,
    /// Points, with lines between them.
    Points,
    /// Dots in the odd rows and columns, counting from 1, with edges between them and boxes between those.
    Edges,
    /// Squares in the odd rows and columns, with edges between them.
    Walls,
    /// An upright frame with a round hole for each cell.
    Holes,
}

/// The colour of each side of a board that has one.
#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Borders {
    pub top: Option<Colour>,
    pub bottom: Option<Colour>,
    pub left: Option<Colour>,
    pub right: Option<Colour>,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Piece {
    pub shape: Option<PieceShape>,
    pub colour: Option<Colour>,
    /// What is written on it.
    pub label: Option<String>,
    /// What it is called, without its owner.
    pub name: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum PieceShape {
    Disc,
    Square,
    /// It fills its cell.
    Tile,
    Triangle,
    Diamond,
    Cross,
    Ring,
    /// Its label alone.
    Text,
}

#[derive(Clone, Debug, Default, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct CountHints {
    pub style: Option<CountStyle>,
    pub label: Option<String>,
    /// The names of a list's items, of an index's places, or of a single number's values from 1.
    pub names: Vec<String>,
    /// The length of each track.
    pub lengths: Vec<u32>,
    pub colour: Option<Colour>,
    /// The word with which the moves that are made by clicking its dice or cards begin.
    pub verb: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum CountStyle {
    Numbers,
    /// Each number is a place on a track.
    Track,
    /// Each number is the face of a die, or 0 for none.
    Dice,
    /// Each number is how many dice show that face.
    DiceByFace,
    /// Each number is a row of a score sheet.
    Sheet,
    /// Cards that their owner plays by clicking them.
    Hand,
    /// Cards side by side.
    Cards,
    /// Cards in a heap, of which the latest shows.
    Pile,
    /// Each number says whether a region of the board is taken.
    Regions,
    Hidden,
}
