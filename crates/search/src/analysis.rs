//! A position that an agent is asked about, and what it makes of it.

use games::position::Line;
use games::{Game, Move};

use crate::value::Value;

/// A position to think about.
pub struct Question<'a, G: Game> {
    pub game: &'a G,
    pub state: &'a G::State,
    /// The game up to there.
    pub line: &'a Line,
    pub seat: usize,
    /// Whether the value of every move and the expected line are wanted, besides the choice.
    pub rates_moves: bool,
}

/// An agent's move, with its reasons as far as it has any.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Analysis {
    /// `None` is a forfeit.
    pub choice: Option<Move>,
    /// The moves that it considered, the best first. Empty for an agent that rates none, or was not asked to.
    pub moves: Vec<RatedMove>,
    /// The chance of each move that it might choose. Empty where that is not known.
    pub odds: Vec<(Move, f64)>,
    /// The play that it expects, from its choice up to any dice.
    pub line: Vec<Move>,
    /// The positions that it judged to make its choice, where it counts them.
    pub nodes: Option<u64>,
    /// The plies of its last whole iteration, where it deepens.
    pub depth: Option<u32>,
    /// Whether the value of its choice is certain, because it has seen to the end of the game.
    pub is_proven: bool,
}

/// What an agent makes of one legal move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RatedMove {
    pub chosen: Move,
    /// The number by which the agent orders its moves. Only those of one position can be compared.
    pub rank: f64,
    /// Absent for a program, whose numbers have no scale.
    pub value: Option<Value>,
    /// How many simulations of a tree search began with it.
    pub visits: Option<u32>,
}

impl RatedMove {
    /// A move that is ranked by its value.
    pub(crate) fn of_value(chosen: Move, value: f64) -> Self {
        Self { chosen, rank: value, value: Some(Value(value)), visits: None }
    }
}

impl Analysis {
    /// A move with no reasons.
    pub fn of_choice(choice: Option<Move>) -> Self {
        Self { choice, line: choice.into_iter().collect(), ..Self::default() }
    }

    /// The chance that the agent plays a move. A search that samples is taken at its word for this seed.
    pub fn probability(&self, chosen: Move) -> f64 {
        if self.odds.is_empty() {
            return f64::from(self.choice == Some(chosen));
        }
        self.odds.iter().find(|&&(other, _)| other == chosen).map_or(0.0, |&(_, chance)| chance)
    }

    /// Puts the choice first, and the other moves in the order of their ranks.
    pub(crate) fn sort(&mut self) {
        let is_passed_over = |rated: &RatedMove| Some(rated.chosen) != self.choice;
        self.moves.sort_by(|a, b| is_passed_over(a).cmp(&is_passed_over(b)).then(b.rank.total_cmp(&a.rank)));
    }
}
