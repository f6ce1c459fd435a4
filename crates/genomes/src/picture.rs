//! What the web page draws of a genome.

use serde::Serialize;

#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Picture {
    pub title: String,
    #[serde(flatten)]
    pub view: View,
}

/// One way to draw a genome. The names of the variants and fields are those that the page reads.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(tag = "view", rename_all = "lowercase")]
pub enum View {
    /// Heat maps over the board, in one unit, and how many more there were no room for.
    Heat { maps: Vec<Map>, left_out: usize },
    /// The tuples that evolution found, and how to read their rules.
    Findings { findings: Vec<Finding>, legend: String, left_out: usize },
    /// A labelled bar for each weight.
    Bars { bars: Vec<(String, f64)> },
    /// A string of `0` and `1`.
    Bits { bits: String },
    /// An expression tree, and the same in infix notation.
    Tree { formula: String, tree: Branch },
    /// The lines of a register program: each one's registers, its function, and whether it is live.
    Listing { lines: Vec<(String, &'static str, bool)> },
    /// A value for each cell of the sample position.
    Field { values: Vec<f32> },
    /// A policy's chance of a move on each cell of the sample position.
    Policy { chances: Vec<f32> },
    /// Shapes around a move.
    Shapes { shapes: Vec<Shape> },
    /// A critter's code, row after row, with the steps of one run, how that ended, and the move that it chose.
    Critter { side: usize, code: String, frames: Vec<Frame>, ending: &'static str, chosen: Option<String> },
}

impl View {
    pub fn titled(self, title: impl Into<String>) -> Picture {
        Picture { title: title.into(), view: self }
    }
}

/// A value for some of a game's cells.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(rename = "HeatMap"))]
pub struct Map {
    pub title: String,
    pub values: Vec<Option<f64>>,
}

/// One tuple that evolution found.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Finding {
    pub map: Map,
    /// When it appeared, and how much it explained.
    pub history: String,
    /// What it likes and dislikes, in words.
    pub rules: Vec<String>,
}

/// A shape, with a mark for each point as player files have them.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Shape {
    pub rows: Vec<String>,
    pub weight: f32,
}

/// A node of a tree, with all that is below it.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Branch {
    pub label: String,
    pub branches: Vec<Branch>,
}

/// A critter just before an instruction.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Frame {
    pub pointers: Vec<Arrow>,
    /// The running pointer's stack, the top first.
    pub stack: Vec<i32>,
    pub tokens: u64,
    pub instruction: char,
}

/// An instruction pointer: where it is, and where it is heading.
#[derive(Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Arrow {
    /// The pointer's cell of the code, unless it is outside the code.
    pub cell: Option<usize>,
    pub delta: [i32; 4],
}
