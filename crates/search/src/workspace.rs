//! The memory that searches work in.

use base::Cancel;
use base::simd::Simd;
use games::{Game, Move, Placements};

use crate::dice::Dice;
use crate::evaluator::{Batch, Inputs};

/// Buffers that outlive one search, so that choosing a move allocates nothing.
pub struct Workspace {
    pub simd: Simd,
    /// Once this is cancelled a search returns at once, with a result that must not be used.
    pub cancel: Cancel,
    /// The moves of every node on the current path.
    pub moves: Vec<Move>,
    /// The rank of each of those moves, or the weight of a die face.
    pub values: Vec<f64>,
    pub batch: Batch,
    /// For each row of the batch, where its value goes and whether it is negated.
    pub rows: Vec<(usize, bool)>,
    pub outputs: Vec<f64>,
    pub placements: Placements,
    pub gains: [i32; 64],
    pub dice: Dice,
    /// How many outcomes a roll may look at that follows straight on another.
    pub outcomes_left: f64,
}

impl Workspace {
    pub fn new(cancel: &Cancel) -> Self {
        Self {
            simd: Simd::detect(),
            cancel: cancel.clone(),
            moves: Vec::new(),
            values: Vec::new(),
            batch: Batch::default(),
            rows: Vec::new(),
            outputs: Vec::new(),
            placements: Placements::default(),
            gains: [0; 64],
            dice: Dice::exact(0),
            outcomes_left: 0.0,
        }
    }

    /// Adds to the batch the position after a move by `mover`, whose value for `owner` is to go in `slot`.
    #[inline(always)]
    pub fn enqueue<G: Game>(
        &mut self,
        game: &G,
        state: &G::State,
        inputs: &Inputs,
        owner: usize,
        mover: usize,
        slot: usize,
    ) {
        let viewer = inputs.viewer(game, state, owner, mover);
        self.batch.push_after(game, state, mover, viewer, inputs);
        self.rows.push((slot, viewer != owner));
    }

    #[inline(always)]
    pub fn clear_queue(&mut self) {
        self.batch.clear();
        self.rows.clear();
        self.outputs.clear();
    }
}
