//! How a player of patterns ends a game of Go against a person or a controller: it resigns what is lost, passes when all
//! is settled, and takes dead stones off for the count. The referee knows none of this, so matches keep the strict rules.

use base::{Result, Rng, Stream};
use games::go::{Count, Status};
use games::position::{Line, Position};
use games::{Edit, Move, PASS, StandardGame, Turn};
use search::{Agent, Analysis, SearchMemory};

use crate::any_game::{AnyGame, Consultation};

/// The playouts of a count. A glance at a few comes first, since most positions are plainly not settled.
const PLAYOUTS: u32 = 400;
const GLANCE: u32 = 8;
/// A game is settled when this share of the playouts bears out the count at every point. Less will do after a pass.
const SETTLED: f32 = 0.85;
const SETTLED_AFTER_A_PASS: f32 = 0.7;
const WORTH_A_COUNT: f32 = 0.3;
/// It resigns below this value, a chance of one in twenty, if its choice has had so many visits, and once this share of
/// the board has been played on. Until then a handicap may only seem hopeless.
const HOPELESS: f64 = -0.9;
const VISITS_TO_RESIGN: u32 = 25;
const PLAYED_TO_RESIGN: f64 = 0.3;

#[derive(Clone, Copy)]
pub struct Manners {
    pub may_resign: bool,
    /// Whether it plays on until it has taken off the other side's dead stones.
    pub captures_all_dead: bool,
}

impl Manners {
    pub const USUAL: Self = Self { may_resign: true, captures_all_dead: false };
}

/// Whether an agent has manners in a game. Any other plays to the end, and counts every stone as alive.
pub fn applies(game: &dyn AnyGame, agent: &Agent) -> bool {
    game.description().standard_game == Some(StandardGame::Go) && agent.patterns().is_some()
}

/// The count of a position of Go, as an agent sees it. It is always the same.
pub fn count(game: &dyn AnyGame, line: &Line, agent: &Agent) -> Result<Count> {
    count_by(game, line, agent, PLAYOUTS)
}

fn count_by(game: &dyn AnyGame, line: &Line, agent: &Agent, playouts: u32) -> Result<Count> {
    let mut ownership = None;
    if let Some(policy) = agent.patterns() {
        let mut rng = Stream::new(0).purpose("count").rng();
        game.with_patterns(line, policy, &mut |board| ownership = Some(board.ownership(playouts, &mut rng)))?;
    }
    Count::new(&*game.position(line)?, ownership.as_deref())
}

fn has_dead_stones_of(count: &Count, position: &dyn Position, seat: usize) -> Result<bool> {
    let cells = position.cells(seat)?;
    Ok(count.with_status(Status::Dead).any(|chain| cells[chain[0]] == 1))
}

/// Like [`AnyGame::consult`], with manners where they apply. There no choice is a resignation.
pub fn consult(
    game: &dyn AnyGame,
    consultation: Consultation<'_>,
    manners: Manners,
    rng: &mut Rng,
) -> Result<Analysis> {
    let Consultation { line, agent, cancel, .. } = consultation;
    let mut position = game.position(line)?;
    let (Turn::Seat(seat), true) = (position.turn(), applies(game, agent)) else {
        return game.consult(consultation, rng);
    };
    let pass: Option<Move> =
        position.legal()?.into_iter().find(|(_, name)| name == PASS).map(|(pass, _)| pass);
    let follows_a_pass = position.history().last().is_some_and(|last| last == PASS);
    let is_worth_a_count = count_by(game, line, agent, GLANCE)?.agreement >= WORTH_A_COUNT;
    let mut must_capture = false;
    let mut is_settled = false;
    if is_worth_a_count || manners.captures_all_dead && follows_a_pass {
        let count = count(game, line, agent)?;
        must_capture = manners.captures_all_dead && has_dead_stones_of(&count, &*position, seat ^ 1)?;
        is_settled = count.agreement >= if follows_a_pass { SETTLED_AFTER_A_PASS } else { SETTLED };
        if is_settled && !must_capture {
            return Ok(Analysis::of_choice(pass));
        }
    }

    // Giving the turn forgets a pass, after which the search would end an open game to win by the strict count.
    position.edit(Edit::Turn(seat))?;
    let memory = &mut SearchMemory::default();
    let mut analysis =
        game.consult(Consultation { line: position.line(), agent, memory, rates_moves: true, cancel }, rng)?;
    let Some(best) = analysis.moves.first() else { return Ok(analysis) };
    let is_hopeless =
        best.value.is_some_and(|value| value.get() < HOPELESS) && best.visits >= Some(VISITS_TO_RESIGN);
    let stones = position.cells(0)?.into_iter().filter(|&cell| cell != 0).count();
    let has_begun = stones.max(position.history().len()) as f64
        >= PLAYED_TO_RESIGN * game.description().cells.len() as f64;
    if manners.may_resign && is_hopeless && has_begun && !is_settled {
        analysis.choice = None;
    } else if must_capture && analysis.choice == pass {
        analysis.choice = analysis.moves.get(1).map(|next| next.chosen).or(pass);
    }
    Ok(analysis)
}
