//! Positions from random games, with the player's value of each, for an exported file's self-test.

use arena::AnyGame;
use base::{Result, Rng, Stream, refuse};
use games::position::Line;
use games::{Cell, Turn};
use search::Agent;

/// The arguments of one call to the exported function, and its right result.
pub struct Case {
    pub cells: Vec<Cell>,
    pub seat: usize,
    /// A seat, or where dice are next their roller plus the number of seats.
    pub to_move: usize,
    pub lead: f64,
    pub value: f64,
}

pub struct Sample {
    /// At least one case.
    pub cases: Vec<Case>,
    /// Whether the seat that moved last won the first game.
    pub last_mover_wins: bool,
}

/// Up to `count` cases: the positions to which the moves lead from some positions of random games.
pub fn sample(arena: &dyn AnyGame, player: &Agent, count: usize) -> Result<Sample> {
    let game = arena.description();
    let mut rng = Stream::new(1).purpose("export").rng();
    let scores_afterstates = player.evaluator().is_some_and(|evaluator| evaluator.inputs().afterstates);
    let mut cases = Vec::new();
    let mut last_mover_wins = None;
    // A few cases should come from different positions, and many should hold whole sets of rival moves.
    let is_few = count < 100;
    let sampling_chance = if is_few { 0.15 } else { 0.5 };
    let max_siblings = if is_few { 1 } else { usize::MAX };
    for _ in 0..100 + count {
        let mut position = arena.position(&Line::default())?;
        while position.history().len() < game.ply_cap
            && let Some(chosen) = arena.choose(position.line(), Agent::random(), &mut rng)?
        {
            let is_of_use = !scores_afterstates || position.turn() != Turn::Chance;
            if cases.len() < count && is_of_use && rng.chance(sampling_chance) {
                for (sibling, _) in position.legal()?.into_iter().take(max_siblings) {
                    let mut next = arena.position(position.line())?;
                    next.play(sibling)?;
                    let seat = match position.turn() {
                        Turn::Seat(mover) => mover,
                        _ => rng.below(game.seats.len()),
                    };
                    let to_move = match next.turn() {
                        Turn::Seat(to_move) => to_move,
                        Turn::Chance if scores_afterstates => {
                            game.seats.len() + next.roller().unwrap_or(seat)
                        }
                        _ => continue,
                    };
                    if let Some(value) = arena.static_eval(next.line(), player, seat)? {
                        cases.push(Case {
                            cells: next.cells(0)?,
                            seat,
                            to_move,
                            lead: next.lead(seat)?,
                            value,
                        });
                    }
                }
            }
            position.play(chosen)?;
        }
        if let Some(&Turn::Seat(mover)) = position.movers().last() {
            last_mover_wins.get_or_insert(games::lead(&position.scores()?, mover) > 0.0);
        }
        if cases.len() >= count {
            break;
        }
    }
    cases.truncate(count);
    if cases.is_empty() {
        cases.extend(first_decision(arena, player, &mut rng)?);
    }
    if cases.is_empty() {
        refuse!("no position of {} has a seat to move, so there is nothing to evaluate", game.name);
    }
    Ok(Sample { cases, last_mover_wins: last_mover_wins.unwrap_or(false) })
}

/// The case for a game that its first move ends.
fn first_decision(arena: &dyn AnyGame, player: &Agent, rng: &mut Rng) -> Result<Option<Case>> {
    let mut position = arena.position(&Line::default())?;
    while position.turn() == Turn::Chance
        && position.history().len() < arena.description().ply_cap
        && let Some(face) = arena.choose(position.line(), Agent::random(), rng)?
    {
        position.play(face)?;
    }
    let Turn::Seat(seat) = position.turn() else { return Ok(None) };
    let Some(value) = arena.static_eval(position.line(), player, seat)? else { return Ok(None) };
    Ok(Some(Case { cells: position.cells(0)?, seat, to_move: seat, lead: position.lead(seat)?, value }))
}
