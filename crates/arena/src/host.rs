//! A game with its type erased.

use std::ops::Range;
use std::sync::Arc;

use base::{Cancel, Result, Rng};
use games::inspection::{self, Findings};
use games::position::{self, Line, Position};
use games::{Description, Game, Move, Turn};

use crate::referee::{Referee, Seated};
use crate::search::{MOST_OPINION, Search, Workspace};
use crate::solver::{Solution, Solver};
use crate::{Audit, Fixture, GameResult, Inputs, Lesson, Player, Transcript, audit, perft};

pub trait Arena: Send + Sync {
    fn description(&self) -> &Description;

    fn position(&self, line: &Line) -> Result<Box<dyn Position + '_>>;

    /// Plays one set of games for each trial on this thread, and appends the results.
    fn play(&self, fixture: &Fixture<'_>, trials: Range<u64>, results: &mut Vec<GameResult>) -> Result<()>;

    /// The next move of a game that is not over: the player's choice, or a roll of the dice. `None` is a forfeit.
    fn choose(&self, line: &Line, player: &Player, rng: &mut Rng) -> Result<Option<Move>>;

    /// Every legal move with the value that the player gives it. Empty for a player that has no values.
    fn rate_moves(&self, line: &Line, player: &Player) -> Result<Vec<(Move, f64)>>;

    /// What an evaluator makes of a position for a seat, without looking ahead.
    fn opinion(&self, line: &Line, player: &Player, seat: usize) -> Result<Option<f64>>;

    /// Fills `lesson` with a game as an evaluator of the seat `owner` saw it. With a partner in the other
    /// seats, only its own views count, and random moves are part of what it must learn to expect.
    fn review(
        &self,
        transcript: &Transcript,
        inputs: &Inputs,
        owner: usize,
        has_partner: bool,
        lesson: &mut Lesson,
    ) -> Result<()>;

    fn solve(&self, line: &Line, solver: &mut Solver) -> Result<Solution>;

    /// Whether the player is perfect, where it is an evaluator and the game is small enough to tell.
    fn audit(&self, player: &Player, cancel: &Cancel) -> Result<Option<Audit>>;

    /// Everything wrong with the rules that this many random games bring to light.
    fn inspect(&self, games: u64) -> Findings;

    fn perft(&self, depth: u32) -> Result<u64>;
}

/// Compiles everything that plays `game`.
pub fn host<G: Game>(game: G) -> Arc<dyn Arena> {
    Arc::new(Host { game })
}

struct Host<G> {
    game: G,
}

impl<G: Game> Arena for Host<G> {
    fn description(&self) -> &Description {
        self.game.description()
    }

    fn position(&self, line: &Line) -> Result<Box<dyn Position + '_>> {
        position::open(&self.game, line)
    }

    fn play(&self, fixture: &Fixture<'_>, trials: Range<u64>, results: &mut Vec<GameResult>) -> Result<()> {
        Referee::new(&self.game, Line { setup: None, moves: Vec::with_capacity(128) }, fixture.cancel)
            .play(fixture, trials, results)
    }

    fn choose(&self, line: &Line, player: &Player, rng: &mut Rng) -> Result<Option<Move>> {
        let state = line.state(&self.game)?;
        let chosen = match self.game.turn(&state) {
            Turn::Over => None,
            Turn::Chance => Some(games::roll(&self.game, &state, rng, &mut Vec::new())),
            Turn::Seat(seat) => {
                let mut seated = Seated::new(player, seat, base::Stream::new(rng.bits()).rng())?;
                Referee::choose_after(&self.game, line, seat, &mut seated, rng.bits() as u32)?
            }
        };
        self.game.take_fault().map(|()| chosen)
    }

    fn rate_moves(&self, line: &Line, player: &Player) -> Result<Vec<(Move, f64)>> {
        let (game, state) = (&self.game, line.state(&self.game)?);
        let rated = match (player, game.turn(&state)) {
            (&Player::Search(ref evaluator, lookahead), Turn::Seat(owner)) => {
                let (inputs, work, about) =
                    (evaluator.inputs(), &mut Workspace::new(Cancel::never()), game.description());
                // Search has already put values in units where it averages them with real results.
                let unit = if about.has_dice || about.seats.len() == 1 || inputs.lead {
                    1.0
                } else {
                    evaluator.unit()
                };
                let rated =
                    Search { game, evaluator: &**evaluator, inputs, lookahead, owner, work }.rate(&state, 0);
                rated
                    .into_iter()
                    .map(|(rated, value)| {
                        (rated, if value.abs() < MOST_OPINION { value / unit } else { value })
                    })
                    .collect()
            }
            (Player::Program(_), Turn::Seat(seat)) => {
                let (mut seated, mut moves) =
                    (Seated::new(player, seat, base::Stream::new(0).rng())?, Vec::new());
                Referee::choose_after(game, line, seat, &mut seated, 0)?;
                game.sensible_moves(&state, &mut moves);
                moves.into_iter().zip(seated.values().iter().copied()).collect()
            }
            _ => Vec::new(),
        };
        game.take_fault().map(|()| rated)
    }

    fn opinion(&self, line: &Line, player: &Player, owner: usize) -> Result<Option<f64>> {
        let &Player::Search(ref evaluator, lookahead) = player else { return Ok(None) };
        let (game, inputs, work) = (&self.game, evaluator.inputs(), &mut Workspace::new(Cancel::never()));
        let opinion = Search { game, evaluator: &**evaluator, inputs, lookahead, owner, work }
            .opinion(&line.state(game)?);
        game.take_fault().map(|()| Some(opinion))
    }

    fn review(
        &self,
        transcript: &Transcript,
        inputs: &Inputs,
        owner: usize,
        has_partner: bool,
        lesson: &mut Lesson,
    ) -> Result<()> {
        lesson.review(&self.game, transcript, inputs, owner, has_partner)
    }

    fn solve(&self, line: &Line, solver: &mut Solver) -> Result<Solution> {
        solver.solve(&self.game, &line.state(&self.game)?, line, Cancel::never())
    }

    fn audit(&self, player: &Player, cancel: &Cancel) -> Result<Option<Audit>> {
        match player {
            Player::Search(evaluator, lookahead) if !evaluator.inputs().luck && lookahead.mistakes == 0 => {
                audit::audit(&self.game, &**evaluator, *lookahead, cancel)
            }
            _ => Ok(None),
        }
    }

    fn inspect(&self, games: u64) -> Findings {
        inspection::inspect(&self.game, games)
    }

    fn perft(&self, depth: u32) -> Result<u64> {
        perft::leaves(&self.game, &Line::default(), depth)
    }
}
