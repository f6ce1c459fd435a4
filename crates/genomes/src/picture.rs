//! What the web page draws of a genome.

use serde::Serialize;

#[derive(Serialize)]
pub struct Picture {
    pub title: String,
    #[serde(flatten)]
    pub view: View,
}

#[derive(Serialize)]
#[serde(tag = "view", rename_all = "lowercase")]
pub enum View {
    Heat {
        maps: Vec<Map>,
    },
    Bars {
        bars: Vec<(String, f64)>,
    },
    Bits {
        bits: String,
    },
    Tree {
        formula: String,
        tree: Branch,
    },
    /// Each line's registers, its words, and whether it is live.
    Listing {
        lines: Vec<(String, &'static str, bool)>,
    },
    /// A value for each cell of the sample position.
    Field {
        values: Vec<f32>,
    },
    Critter {
        side: usize,
        code: String,
        frames: Vec<Frame>,
        ending: &'static str,
    },
}

impl View {
    pub fn titled(self, title: impl Into<String>) -> Picture {
        Picture { title: title.into(), view: self }
    }
}

/// A value for some of a game's cells.
#[derive(Serialize)]
pub struct Map {
    pub title: String,
    pub values: Vec<Option<f64>>,
}

#[derive(Serialize)]
pub struct Branch {
    pub label: String,
    pub branches: Vec<Branch>,
}

/// A critter just before an instruction.
#[derive(Serialize)]
pub struct Frame {
    pub pointers: Vec<Arrow>,
    /// The top first.
    pub stack: Vec<i32>,
    pub tokens: u64,
    pub instruction: char,
}

#[derive(Serialize)]
pub struct Arrow {
    /// Absent outside the code.
    pub cell: Option<usize>,
    pub delta: [i32; 4],
}
