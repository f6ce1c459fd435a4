//! Players that choose their own move, and what they are shown.

use base::{Cancel, Result, Rng};
use games::position::{self, Line, Position};
use games::{Cell, Game, Move, Turn};

/// A player that is not an evaluator.
pub trait Program: Send + Sync {
    /// Sits down for one game.
    fn begin(&self, seat: usize) -> Result<Box<dyn Mind + '_>>;

    /// Whether its earlier turns in a game can change its choice, so that it must live through them again
    /// when it is asked about one position.
    fn remembers(&self) -> bool {
        false
    }

    /// The number that it puts on a row of features, outside any game.
    fn appraise(&self, _features: &[f64]) -> f64 {
        f64::NAN
    }

    /// The ways in which it has misbehaved so far.
    fn incidents(&self) -> Vec<Incident> {
        Vec::new()
    }
}

/// One way in which a program has misbehaved.
#[derive(Clone, Debug)]
pub struct Incident {
    /// The end of a sentence about the program, such as "crashed".
    pub what: &'static str,
    pub count: u64,
    /// What it said the first time, and how to mend that, in whole sentences. It may be empty.
    pub detail: String,
}

/// A program during one game.
pub trait Mind {
    /// The index of a legal move, or `None` to forfeit. An error is a fault and ends the match.
    fn choose(&mut self, situation: &Situation<'_>, rng: &mut Rng) -> Result<Option<usize>>;

    /// Shows it a game that has been played to its end.
    fn finish(&mut self, _rules: &dyn Inquiry) -> Result<()> {
        Ok(())
    }

    /// The score that it gave each move in its last turn, if it scores moves.
    fn values(&self) -> &[f64] {
        &[]
    }

    /// Whether it is offered every legal move, and not only the sensible ones.
    fn is_outsider(&self) -> bool {
        false
    }
}

/// What a program is shown when it is its turn.
pub struct Situation<'a> {
    /// Its own view.
    pub cells: &'a [Cell],
    pub legal: &'a [Move],
    /// The cell that each of them is played on, if it has one.
    pub targets: &'a [Option<usize>],
    pub rules: &'a dyn Inquiry,
}

/// What is worked out only when a program asks.
pub trait Inquiry {
    /// What a legal move adds to the mover's lead in the plain score.
    fn gain(&self, chosen: Move) -> f64;

    /// How many moves there are to choose from after a legal move.
    fn replies(&self, chosen: Move) -> usize;

    /// The cell of every move so far, the first move first.
    fn log(&self) -> Vec<Option<usize>>;

    fn position(&self) -> Result<Box<dyn Position + '_>>;

    /// A program that may take long must fail once this is cancelled.
    fn cancel(&self) -> &Cancel;
}

pub(crate) struct Consultation<'a, G: Game> {
    pub game: &'a G,
    pub state: &'a G::State,
    pub line: &'a Line,
    pub seat: usize,
    pub cancel: &'a Cancel,
}

impl<G: Game> Consultation<'_, G> {
    fn after(&self, chosen: Move) -> G::State {
        let mut next = self.state.clone();
        self.game.play(&mut next, chosen);
        next
    }
}

impl<G: Game> Inquiry for Consultation<'_, G> {
    fn gain(&self, chosen: Move) -> f64 {
        let seats = self.game.description().seats.len();
        let lead = |state: &G::State| games::lead(&self.game.standing(state)[..seats], self.seat);
        lead(&self.after(chosen)) - lead(self.state)
    }

    fn replies(&self, chosen: Move) -> usize {
        let (next, mut moves) = (self.after(chosen), Vec::with_capacity(32));
        if self.game.turn(&next) != Turn::Over {
            self.game.sensible_moves(&next, &mut moves);
        }
        moves.len()
    }

    fn log(&self) -> Vec<Option<usize>> {
        let (game, moves) = (self.game, self.line.moves.iter());
        let moves = moves.filter(|&&chosen| !game.is_edit(chosen));
        if game.description().moves_are_cells {
            return moves.map(|&chosen| game.target(self.state, chosen)).collect();
        }
        let Ok(mut state) = self.line.origin().state(game) else { return Vec::new() };
        let step = |&chosen: &Move| {
            let target = game.target(&state, chosen);
            game.play(&mut state, chosen);
            target
        };
        moves.map(step).collect()
    }

    fn position(&self) -> Result<Box<dyn Position + '_>> {
        position::open(self.game, self.line)
    }

    fn cancel(&self) -> &Cancel {
        self.cancel
    }
}

/// The index of one of the highest values, chosen uniformly by `luck`. NaN is lowest.
pub fn any_best(values: &[f64], luck: u32) -> usize {
    let best = values.iter().copied().fold(f64::NAN, f64::max);
    let mut tied = (0..values.len()).filter(|&index| values[index] == best || best.is_nan());
    let rank = (u64::from(luck) * tied.clone().count() as u64) >> 32;
    tied.nth(rank as usize).unwrap_or(0)
}
