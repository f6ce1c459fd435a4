//! An episode: a played game as an evaluator saw it, with the moves that were passed over.
//!
//! It holds no values but the results of games, so it can be learned from again under later weights.

use games::Cell;
use search::Batch;
use serde::{Deserialize, Serialize};

/// One game, for the seat that owns it. Its fields are stored in checkpoints by name.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Episode {
    /// The positions that the outcomes name.
    #[serde(with = "StoredBatch")]
    pub batch: Batch,
    /// The outcomes of each step in turn.
    pub outcomes: Vec<Outcome>,
    pub steps: Vec<Decision>,
    /// What the game was worth to the owner, as a value.
    pub result: f64,
}

/// What a move led to, or would have led to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Outcome {
    /// This row of the batch, which shows the owner's view.
    Own(u32),
    /// This row, which shows the other of two seats' view.
    Other(u32),
    /// The end of the game, which has this value for the owner.
    End(f64),
}

/// One move of a game: who chose it, and how many outcomes it has. The first of them is that of the move played.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Decision(pub Chooser, pub u8);

/// How the value before a move follows from the move's outcomes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Chooser {
    /// The owner, who would take the highest.
    Max,
    /// The other of two seats, who would take the lowest.
    Min,
    /// A seat with aims of its own, who would take the last.
    Last,
    /// Chance, and what the seat would have done is not known.
    Imposed,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Batch")]
struct StoredBatch {
    cells: Vec<Cell>,
    features: Vec<f64>,
    leads: Vec<f64>,
    clocks: Vec<i64>,
    to_move: Vec<usize>,
    #[serde(skip)]
    luck: u32,
    #[serde(skip)]
    spare: Vec<Cell>,
}

impl Episode {
    /// About how many numbers it holds.
    pub fn size(&self) -> usize {
        let Batch { cells, features, leads, .. } = &self.batch;
        cells.len() + 4 * (features.len() + leads.len() + self.outcomes.len() + self.steps.len())
    }
}
