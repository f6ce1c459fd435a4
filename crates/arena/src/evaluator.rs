//! How search asks a player what positions are worth.
//!
//! One call scores all the moves of a position, so the dynamic dispatch costs next to nothing.

use games::{Cell, Game, Placements, Turn};
use serde::{Deserialize, Serialize};

/// Whose view of a position an evaluator is shown. When it is not the player's own, the value is negated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Viewpoint {
    #[default]
    Own,
    /// Of two seats, the one that is not to move. The evaluator then always knows who has the move.
    Waiting,
    /// Of two seats, the first.
    First,
}

impl Viewpoint {
    /// The seat whose view is scored for `owner`, after a move by `mover` has made it `turn`.
    #[inline(always)]
    pub fn viewer(self, owner: usize, mover: usize, turn: Turn) -> usize {
        match (self, turn) {
            (Self::Own, _) => owner,
            (Self::Waiting, Turn::Seat(next)) => next ^ 1,
            (Self::Waiting, _) => mover,
            (Self::First, _) => 0,
        }
    }
}

/// What an evaluator reads. Search works out nothing else.
#[derive(Clone, Debug, Default)]
pub struct Inputs {
    pub viewpoint: Viewpoint,
    pub cells: bool,
    pub features: Vec<usize>,
    /// The viewer's lead in the game's plain score.
    pub lead: bool,
    pub clock: bool,
    /// Whether its values depend on the batch's random bits.
    pub luck: bool,
    /// Whether [`Evaluator::score_placements`] is implemented.
    #[doc(hidden)]
    pub placements: bool,
}

/// Positions to score, one row each. What was not asked for is empty.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    pub cells: Vec<Cell>,
    pub features: Vec<f64>,
    pub leads: Vec<f64>,
    pub clocks: Vec<i64>,
    /// How many seats after the viewer the seat to move sits.
    pub to_move: Vec<usize>,
    /// Random bits that stay the same while one move is chosen.
    pub luck: u32,
    /// Room to work in.
    #[doc(hidden)]
    pub spare: Vec<Cell>,
}

impl Batch {
    pub fn rows(&self) -> usize {
        self.to_move.len()
    }

    #[inline(always)]
    pub fn clear(&mut self) {
        self.cells.clear();
        self.features.clear();
        self.leads.clear();
        self.clocks.clear();
        self.to_move.clear();
    }

    #[inline(always)]
    pub(crate) fn push<G: Game>(&mut self, game: &G, state: &G::State, viewer: usize, inputs: &Inputs) {
        let about = game.description();
        let seats = about.seats.len();
        if inputs.cells {
            let first = self.cells.len();
            self.cells.resize(first + about.cells.len(), 0);
            game.view(state, viewer, &mut self.cells[first..]);
        }
        if !inputs.features.is_empty() {
            game.features(state, viewer, &inputs.features, &mut self.features);
        }
        if inputs.clock {
            self.clocks.push(game.clock(state, &mut self.spare));
        }
        if inputs.lead {
            self.leads.push(games::lead(&game.standing(state)[..seats], viewer));
        }
        self.to_move.push(match game.turn(state) {
            Turn::Seat(next) if next >= viewer => next - viewer,
            Turn::Seat(next) => next + seats - viewer,
            Turn::Chance => 0,
            Turn::Over => 1.min(seats - 1),
        });
    }
}

pub trait Evaluator: Send + Sync {
    fn inputs(&self) -> &Inputs;

    /// Appends each row's value for its viewer. Higher is better.
    fn score(&self, batch: &Batch, values: &mut Vec<f64>);

    /// The same values as [`Self::score`] gives the mover after each placement, but faster.
    #[doc(hidden)]
    fn score_placements(&self, _placements: &Placements, _values: &mut [i32; 64]) {
        unreachable!("only called when the inputs say that it is implemented")
    }

    /// Tables that put placements in the same order, for the position with this clock reading after them.
    #[doc(hidden)]
    fn ranker(&self, _reading: i64) -> Option<&crate::ranker::Ranker> {
        None
    }

    /// The value that counts as 1 where values are averaged with real results, as they are over dice.
    fn unit(&self) -> f64 {
        1.0
    }
}

/// Maps a value, in units, to an expected result between a loss at -1 and a win at 1.
#[inline]
pub fn squash(value: f64) -> f64 {
    let value = value.clamp(-1e4, 1e4);
    value / (1.0 + value * value).sqrt()
}

/// Values a position by the game's plain score.
pub struct Greedy {
    inputs: Inputs,
    unit: f64,
}

impl Greedy {
    pub fn new(seats: usize) -> Self {
        // Against other seats a large unit keeps averages over dice close to plain averages of the lead.
        Self {
            inputs: Inputs { lead: true, ..Inputs::default() },
            unit: if seats == 1 { 1.0 } else { 1000.0 },
        }
    }
}

impl Evaluator for Greedy {
    fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    fn score(&self, batch: &Batch, values: &mut Vec<f64>) {
        values.extend(&batch.leads);
    }

    fn unit(&self) -> f64 {
        self.unit
    }
}
