//! Changes of lead and comebacks.
//!
//! With two seats the lead goes by a player's estimate of the chances, since a score may say nothing or mislead. With
//! more, or with secrets, it goes by the score so far.

use std::time::{Duration, Instant};

use arena::stats::Estimate;
use arena::{AnyGame, Consultation};
use base::{Result, Stream, parallel};
use games::Turn;
use games::position::{Line, Position};
use search::{Agent, SearchMemory};
use serde::Serialize;

use crate::balance::cross_play::{Played, Scale, over_players};

/// A game is looked at this many times, evenly from its start to its end.
pub const LOOKS: usize = 20;
/// A seat takes the lead when its value is above this, which is a chance of 60%.
const AHEAD: f64 = 0.2;
/// Games are looked at in batches of this many, until the time is up.
const BATCH: usize = 32;
const MAX_GAMES: usize = 640;
/// The simulations of the tree search that judges for players that give no values.
const SIMULATIONS: u32 = 200;

#[derive(Clone, Debug, Serialize)]
pub struct Leads {
    /// How often the lead changes hands in a game.
    pub changes: Estimate,
    /// The share of won games in which another seat led at half way. It is absent if none was won.
    pub comebacks: Option<Estimate>,
    /// At each look, the share of won games in which the winner already led.
    pub winner_leads: Vec<f64>,
}

impl Leads {
    /// Looks at games for about this long. There is no result with one seat, or where nothing tells who leads.
    pub fn measure(
        game: &dyn AnyGame,
        games: &[Played],
        judges: &[Agent],
        time: Duration,
    ) -> Result<Option<Self>> {
        let seats = game.description().seats.len();
        if seats == 1 {
            return Ok(None);
        }
        let began = Instant::now();
        let plain = Agent::mcts(SIMULATIONS);
        let mut judges: Vec<&Agent> = judges.iter().filter(|judge| judge.evaluator().is_some()).collect();
        if judges.is_empty() {
            judges.push(&plain);
        }
        let recorded =
            games.iter().filter_map(|played| Some((played, &played.result.transcript.as_ref()?.line)));
        let recorded: Vec<(&Played, &Line)> = recorded.take(MAX_GAMES).collect();
        let mut courses = Vec::new();
        for (batch, judge) in recorded.chunks(BATCH).zip(judges.iter().cycle()) {
            for (&(played, _), leaders) in
                batch.iter().zip(parallel::map(batch, |&(_, line)| leaders(game, line, judge)))
            {
                courses.push((played, leaders?));
            }
            if began.elapsed() >= time {
                break;
            }
        }
        if goes_by_the_score(game) && courses.iter().all(|(_, leaders)| leaders.iter().all(Option::is_none)) {
            return Ok(None);
        }

        let mut changes = Vec::new();
        let mut comebacks = Vec::new();
        let mut winner_leads = [0.0; LOOKS];
        for &(played, ref leaders) in &courses {
            let winner = played.winner(seats);
            let mut holders: Vec<usize> = leaders.iter().flatten().copied().chain(winner).collect();
            holders.dedup();
            changes.push((played, holders.len().saturating_sub(1) as f64));
            if winner.is_some() {
                comebacks
                    .push((played, f64::from(leaders[LOOKS / 2].is_some() && leaders[LOOKS / 2] != winner)));
                for (count, leader) in winner_leads.iter_mut().zip(leaders) {
                    *count += f64::from(*leader == winner);
                }
            }
        }
        let changes = over_players(&changes, Scale::Unbounded);
        Ok(Some(Self {
            changes: Estimate { low: changes.low.max(0.0), ..changes },
            comebacks: (!comebacks.is_empty()).then(|| over_players(&comebacks, Scale::Share)),
            winner_leads: winner_leads.iter().map(|count| count / comebacks.len().max(1) as f64).collect(),
        }))
    }
}

fn goes_by_the_score(game: &dyn AnyGame) -> bool {
    game.description().seats.len() > 2 || game.description().has_secrets()
}

/// The seat that leads at each look, if any does.
fn leaders(game: &dyn AnyGame, line: &Line, judge: &Agent) -> Result<Vec<Option<usize>>> {
    let mut position = game.position(&line.origin())?;
    let mut leaders: Vec<Option<usize>> = Vec::new();
    // A deal of hands can be half of a game's plies.
    let mut moves = &line.moves[..];
    while game.description().has_secrets()
        && position.turn() == Turn::Chance
        && let Some(&card) = moves.split_off_first()
    {
        position.play(card)?;
    }
    for (ply, &chosen) in moves.iter().enumerate() {
        let looks_due = ((ply + 1) * LOOKS).div_ceil(moves.len());
        if let Turn::Seat(seat) = position.turn()
            && leaders.len() < looks_due
        {
            leaders.resize(looks_due, leader(game, &*position, seat, judge)?);
        }
        position.play(chosen)?;
    }
    leaders.resize(LOOKS, leaders.last().copied().flatten());
    Ok(leaders)
}

fn leader(game: &dyn AnyGame, position: &dyn Position, mover: usize, judge: &Agent) -> Result<Option<usize>> {
    let seats = game.description().seats.len();
    if goes_by_the_score(game) {
        let leads = (0..seats).map(|seat| position.lead(seat)).collect::<Result<Vec<_>>>()?;
        return Ok(leads.iter().position(|&lead| lead > 0.0));
    }
    let line = position.line();
    let memory = &mut SearchMemory::default();
    let consultation = Consultation::new(line, judge, memory).rating_moves();
    let analysis = game.consult(consultation, &mut Stream::new(line.moves.len() as u64).rng())?;
    let value = analysis.moves.first().and_then(|best| best.value).map_or(0.0, |value| value.get());
    Ok((value.abs() > AHEAD).then_some(if value > 0.0 { mover } else { 1 - mover }))
}
