//! What a scorer is shown of the legal moves of one turn. The interpreter and the lanes both read it.

use funge::Cell;
use search::{Batch, Inputs, Observation};

use super::rules::Rules;
use super::world::World;

/// What a scorer is told of a move besides the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fact {
    /// On a grid, the distances from the nearest edges: across, and then down.
    Place(usize),
    Gain,
    Replies,
}

impl Fact {
    /// In the order in which they lie under a move's view.
    pub const ALL: [Self; 4] = [Self::Place(0), Self::Place(1), Self::Gain, Self::Replies];
    /// In the order in which they are pushed.
    const PUSHED: [Self; 4] = [Self::Replies, Self::Gain, Self::Place(0), Self::Place(1)];

    /// What formulas call it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Place(0) => "X",
            Self::Place(_) => "Y",
            Self::Gain => "gain",
            Self::Replies => "replies",
        }
    }

    pub(super) fn is_told(self, rules: &Rules) -> bool {
        match self {
            Self::Place(_) => true,
            Self::Gain => rules.gain,
            Self::Replies => rules.replies,
        }
    }

    /// The facts that a scorer's stack begins with, the lowest first.
    pub(super) fn on_stack(rules: &Rules) -> impl Iterator<Item = Self> {
        Self::PUSHED.into_iter().filter(|fact| fact.is_told(rules))
    }

    /// Its value for the legal move with this index.
    #[inline(always)]
    pub(super) fn of(self, world: &World, observation: &Observation<'_>, index: usize) -> Cell {
        match self {
            Self::Place(axis) => world.place(observation.targets[index], index)[axis & 1],
            Self::Gain => observation.rules.gain(observation.legal[index]) as Cell,
            Self::Replies => observation.rules.replies(observation.legal[index]) as Cell,
        }
    }
}

/// The board that goes with each legal move, before it is turned.
#[derive(Default)]
pub struct Boards {
    batch: Batch,
    /// How far apart they lie. With 0 all moves have the same.
    stride: usize,
    cells: usize,
}

impl Boards {
    #[inline(always)]
    pub fn look(&mut self, rules: &Rules, observation: &Observation<'_>) {
        let is_after_move = rules.after_move && rules.has_move_views();
        self.cells = observation.cells.len();
        self.stride = if is_after_move { self.cells } else { 0 };
        if is_after_move {
            let inputs = Inputs { cells: true, ..Inputs::default() };
            observation.rules.afterstates(observation.legal, &inputs, &mut self.batch);
        } else {
            self.batch.cells.clear();
            self.batch.cells.extend_from_slice(observation.cells);
        }
        if rules.blind {
            self.hide(observation.targets);
        }
    }

    /// Empties the boards, but for the cell of the move that each has had played on it.
    #[cold]
    fn hide(&mut self, targets: &[Option<usize>]) {
        for (board, &target) in self.batch.cells.chunks_mut(self.cells.max(1)).zip(targets) {
            for (cell, content) in board.iter_mut().enumerate() {
                if self.stride == 0 || Some(cell) != target {
                    *content = 0;
                }
            }
        }
    }

    /// The board for the legal move with this index.
    #[inline(always)]
    pub fn of(&self, index: usize) -> &[games::Cell] {
        &self.batch.cells[index * self.stride..][..self.cells]
    }
}
