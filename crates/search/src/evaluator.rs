//! How search asks a player what positions are worth.
//!
//! One call scores all the moves of a position, so the dynamic dispatch costs next to nothing.
#![warn(missing_docs)]

use games::{Cell, Game, Turn};
use serde::{Deserialize, Serialize};

use crate::value::Value;

/// Whose view of a position an evaluator is shown. When it is not the player's own, the value is negated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Viewpoint {
    /// The player's own.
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
    /// Whose view it is shown.
    pub viewpoint: Viewpoint,
    /// Whether it reads the cells of the view.
    pub cells: bool,
    /// The features that it reads, by their places in the description.
    pub features: Vec<usize>,
    /// Whether it reads the viewer's lead in the game's plain score.
    pub lead: bool,
    /// Whether it reads how far the game has got.
    pub clock: bool,
    /// Whether its values depend on the batch's random bits.
    #[doc(alias = "random_bits")]
    pub luck: bool,
    /// Whether it scores afterstates: positions straight after a move, before any dice. Search then rolls no dice
    /// to choose a move.
    ///
    /// The seat whose roll it is counts as the one to move. With one seat its output stands for the score still to
    /// come, to which search adds the score so far.
    pub afterstates: bool,
}

impl Inputs {
    /// The seat whose view of `state` is scored for `owner`, after a move by `mover`.
    #[doc(hidden)]
    #[inline(always)]
    pub fn viewer<G: Game>(&self, game: &G, state: &G::State, owner: usize, mover: usize) -> usize {
        let turn = match game.turn(state) {
            Turn::Chance if self.afterstates => Turn::Seat(game.roller(state).unwrap_or(mover)),
            turn => turn,
        };
        self.viewpoint.viewer(owner, mover, turn)
    }

    /// Whether an output is the score still to come, and each row's lead the score so far.
    #[doc(hidden)]
    #[inline(always)]
    pub fn predicts_score_to_come(&self, seats: usize) -> bool {
        self.afterstates && seats == 1
    }

    /// The value for its viewer of a row of `batch`, given the evaluator's output for that row in its units.
    #[doc(hidden)]
    #[inline(always)]
    pub fn value(&self, batch: &Batch, row: usize, output: f64, seats: usize) -> Value {
        if self.predicts_score_to_come(seats) {
            return Value::of_estimate(batch.leads[row] + output, seats);
        }
        Value::of_estimate(output, seats)
    }
}

/// Positions to score, one row each. What was not asked for is empty.
#[derive(Clone, Debug, Default)]
pub struct Batch {
    /// Every cell of each row's view.
    pub cells: Vec<Cell>,
    /// Each row's values of the features that were asked for, in that order.
    pub features: Vec<f64>,
    /// The viewer's lead in each row.
    pub leads: Vec<f64>,
    /// The reading of the description's clock in each row.
    pub clocks: Vec<i64>,
    /// How many seats after the viewer the seat to move sits.
    ///
    /// For an afterstate in which dice are next, it is the number of seats plus how many seats after the viewer
    /// their roller sits.
    pub to_move: Vec<usize>,
    /// Random bits that stay the same while one move is chosen.
    #[doc(alias = "random_bits")]
    pub luck: u32,
    /// Room to work in.
    #[doc(hidden)]
    pub spare: Vec<Cell>,
}

impl Batch {
    /// How many positions it holds.
    pub fn rows(&self) -> usize {
        self.to_move.len()
    }

    /// Removes every row.
    #[inline(always)]
    pub fn clear(&mut self) {
        self.cells.clear();
        self.features.clear();
        self.leads.clear();
        self.clocks.clear();
        self.to_move.clear();
    }

    /// Appends a position as `viewer` sees it.
    #[doc(hidden)]
    #[inline(always)]
    pub fn push<G: Game>(&mut self, game: &G, state: &G::State, viewer: usize, inputs: &Inputs) {
        self.push_after(game, state, viewer, viewer, inputs);
    }

    /// Appends a position as `viewer` sees it, after a move by `mover`.
    #[doc(hidden)]
    #[inline(always)]
    pub fn push_after<G: Game>(
        &mut self,
        game: &G,
        state: &G::State,
        mover: usize,
        viewer: usize,
        inputs: &Inputs,
    ) {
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
        if inputs.lead || inputs.predicts_score_to_come(seats) {
            self.leads.push(games::lead(&game.standing(state)[..seats], viewer));
        }
        self.to_move.push(match game.turn(state) {
            Turn::Seat(next) if next >= viewer => next - viewer,
            Turn::Seat(next) => next + seats - viewer,
            Turn::Chance if inputs.afterstates => {
                seats + (game.roller(state).unwrap_or(mover) + seats - viewer) % seats
            }
            Turn::Chance => 0,
            Turn::Over => 1.min(seats - 1),
        });
    }
}

/// A static evaluation function. Search calls it on the positions at which it stops.
pub trait Evaluator: Send + Sync {
    /// What it reads of a position. This must not change.
    fn inputs(&self) -> &Inputs;

    /// Appends each row's value for its viewer. Higher is better.
    fn score(&self, batch: &Batch, values: &mut Vec<f64>);

    /// The output that counts as 1 where outputs meet real results, as they do over dice.
    ///
    /// With two or more seats an output of x units stands for an expected result of x / sqrt(1 + x²), between a loss
    /// at -1 and a win at 1. With one seat it stands for a final score of x.
    fn unit(&self) -> f64 {
        1.0
    }
}
