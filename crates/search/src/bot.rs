//! Bots: programs that choose their own move, and what they are shown.

use base::simd::Simd;
use base::{Cancel, Result, Rng};
use games::position::{self, Line, Position};
use games::{Cell, Game, Move, Turn};
use serde::{Deserialize, Serialize};

use crate::evaluator::{Batch, Inputs};

/// Makes a [`Bot`] for each game, and keeps what lasts from one game to the next.
pub trait BotFactory: Send + Sync {
    /// Begins one game in a seat.
    fn begin(&self, seat: usize) -> Result<Box<dyn Bot + '_>>;

    /// Whether a bot's earlier turns in a game can change its choice, so that it must go through them again
    /// when it is asked about one position.
    fn remembers(&self) -> bool {
        false
    }

    /// Whether its bots give [`Bot::values`], by which they can guide a tree search.
    fn scores_moves(&self) -> bool {
        false
    }

    /// Whether those values depend on the position alone, and its bots play any of the highest. It can then be audited.
    fn scores_by_position(&self) -> bool {
        false
    }

    /// Whether its bots act only on what their seat has seen, and so may play a game with secrets.
    fn keeps_secrets(&self) -> bool {
        false
    }

    /// The number that it puts on each row of features, outside any game.
    fn predict(&self, rows: &[&[f64]]) -> Vec<f64> {
        vec![f64::NAN; rows.len()]
    }

    /// The ways in which it has misbehaved so far.
    fn incidents(&self) -> Vec<Incident> {
        Vec::new()
    }
}

/// One way in which a program has misbehaved.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Incident {
    /// The end of a sentence about the program, such as "crashed".
    pub what: String,
    pub count: u64,
    /// What it said the first time, and how to mend that, in whole sentences. It may be empty.
    pub detail: String,
}

/// A program during one game.
pub trait Bot {
    /// The index of a legal move, or `None` to forfeit. An error is a fault and ends the match.
    fn choose(&mut self, observation: &Observation<'_>, rng: &mut Rng) -> Result<Option<usize>>;

    /// Shows it a game that has been played to its end.
    fn finish(&mut self, _rules: &dyn RulesQuery) -> Result<()> {
        Ok(())
    }

    /// The score that it gave each move in its last turn, if it scores moves.
    fn values(&self) -> &[f64] {
        &[]
    }

    /// Whether its targets are [landings](games::landing), so that a move which is not named after a cell has one too.
    fn wants_landings(&self) -> bool {
        false
    }

    /// Whether it is offered every legal move, and not only the sensible ones.
    fn wants_every_move(&self) -> bool {
        false
    }
}

/// What a program is shown when it is its turn.
pub struct Observation<'a> {
    /// The cells as its own seat sees them.
    pub cells: &'a [Cell],
    pub legal: &'a [Move],
    /// The cell that each of them is played on, if it has one.
    pub targets: &'a [Option<usize>],
    pub rules: &'a dyn RulesQuery,
}

/// What a bot may ask of the rules. It is worked out only when asked for.
pub trait RulesQuery {
    /// What a legal move adds to the mover's lead in the plain score.
    fn gain(&self, chosen: Move) -> f64;

    /// How many moves there are to choose from after a legal move.
    fn replies(&self, chosen: Move) -> usize;

    /// Fills a batch with the position after each of these legal moves, as the mover sees it.
    fn afterstates(&self, moves: &[Move], inputs: &Inputs, batch: &mut Batch);

    /// The cell of every move so far, the first move first.
    fn log(&self) -> Vec<Option<usize>>;

    fn position(&self) -> Result<Box<dyn Position + '_>>;

    /// A program that may take long must fail once this is cancelled.
    fn cancel(&self) -> &Cancel;
}

pub(crate) struct GameQuery<'a, G: Game> {
    pub game: &'a G,
    pub state: &'a G::State,
    pub line: &'a Line,
    pub seat: usize,
    pub cancel: &'a Cancel,
}

impl<G: Game> GameQuery<'_, G> {
    #[inline(always)]
    fn after(&self, chosen: Move) -> G::State {
        let mut next = self.state.clone();
        self.game.play(&mut next, chosen);
        next
    }
}

impl<G: Game> RulesQuery for GameQuery<'_, G> {
    fn gain(&self, chosen: Move) -> f64 {
        let seats = self.game.description().seats.len();
        let lead = |state: &G::State| games::lead(&self.game.standing(state)[..seats], self.seat);
        lead(&self.after(chosen)) - lead(self.state)
    }

    fn replies(&self, chosen: Move) -> usize {
        let next = self.after(chosen);
        let mut moves = Vec::with_capacity(32);
        if self.game.turn(&next) != Turn::Over {
            self.game.sensible_moves(&next, &mut moves);
        }
        moves.len()
    }

    fn afterstates(&self, moves: &[Move], inputs: &Inputs, batch: &mut Batch) {
        batch.clear();
        Simd::detect().run(
            #[inline(always)]
            || {
                for &chosen in moves {
                    batch.push(self.game, &self.after(chosen), self.seat, inputs);
                }
            },
        );
    }

    fn log(&self) -> Vec<Option<usize>> {
        let game = self.game;
        let moves = self.line.moves.iter().filter(|&&chosen| !game.is_edit(chosen));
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
