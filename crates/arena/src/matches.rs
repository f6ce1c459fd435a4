//! Matches on all threads. The results do not depend on how many there are.

use std::ops::{ControlFlow, Range};

use base::{Result, parallel};

use crate::any_game::AnyGame;
use crate::match_config::{Conditions, GameResult, MatchConfig};
use crate::stats::Estimate;
use crate::tally::{Gains, Tally};

/// Sets are played in rounds that grow to this size, which bounds the memory and the delay before a stop.
pub const MAX_ROUND: u64 = 8192;

/// Plays the trials on all threads. The results are in the order of the trials.
pub fn play_sets(
    game: &dyn AnyGame,
    config: &MatchConfig<'_>,
    trials: Range<u64>,
) -> Result<Vec<GameResult>> {
    Ok(play_parts(game, config, trials)?.into_iter().flatten().collect())
}

/// The same in runs of whole sets, which spares copying them.
fn play_parts(
    game: &dyn AnyGame,
    config: &MatchConfig<'_>,
    trials: Range<u64>,
) -> Result<Vec<Vec<GameResult>>> {
    let length = ((trials.end - trials.start) as usize / (32 * parallel::threads())).max(1);
    // Whole multiples of the games that can be played side by side.
    let length = if length > games::LOCKSTEP { length.next_multiple_of(games::LOCKSTEP) } else { length };
    let rotation = config.conditions.rotation(game.description().seats.len());
    let play = |start: u64| {
        let mut results = Vec::with_capacity(length * rotation);
        game.play(config, start..trials.end.min(start + length as u64), &mut results).map(|()| results)
    };
    // Errors are taken in order, so that the one reported does not depend on the threads.
    parallel::map(trials.clone().step_by(length), play).into_iter().collect()
}

/// Plays at least `games` games, in whole sets.
pub fn play(game: &dyn AnyGame, config: &MatchConfig<'_>, games: u64) -> Result<Tally> {
    play_in_rounds(game, config, games, MAX_ROUND, &mut |_, _| Ok(ControlFlow::Continue(())))
}

/// How many games of a match fit in a limit on plies: `games` at most, and at least 2.
///
/// It goes by a pilot of other games, so the number played does not depend on their results.
pub fn affordable(
    game: &dyn AnyGame,
    config: &MatchConfig<'_>,
    games: u64,
    plies: Option<u64>,
) -> Result<u64> {
    const PILOT_GAMES: u64 = 2;
    let Some(plies) = plies.filter(|_| games > PILOT_GAMES) else { return Ok(games) };
    let conditions = &Conditions { seat: Some(0), ..config.conditions.clone() };
    let pilot = MatchConfig { conditions, stream: config.stream.purpose("pilot"), ..*config };
    let spent: usize = play_sets(game, &pilot, 0..PILOT_GAMES)?.iter().map(|result| result.plies).sum();
    Ok((plies.saturating_mul(PILOT_GAMES) / spent.max(1) as u64).clamp(2, games))
}

/// For a game with one seat: how much more A scores than B, when both get the same dice.
pub fn difference(game: &dyn AnyGame, config: &MatchConfig<'_>, games: u64) -> Result<Estimate> {
    let ours = play_sets(game, config, 0..games)?;
    let theirs = play_sets(game, &MatchConfig { a: config.b, ..*config }, 0..games)?;
    let mut gains = Gains::default();
    gains.add(&ours, &theirs, 1);
    Ok(gains.estimate())
}

/// Sees the tally after each set, and that set's games. It may end the match.
pub type Observer<'a> = dyn FnMut(&Tally, &[GameResult]) -> Result<ControlFlow<()>> + 'a;

/// Like [`play`], with an observer that sees every set in order.
pub fn play_observed(
    game: &dyn AnyGame,
    config: &MatchConfig<'_>,
    games: u64,
    observer: &mut Observer<'_>,
) -> Result<Tally> {
    play_in_rounds(game, config, games, 8 * parallel::threads() as u64, observer)
}

fn play_in_rounds(
    game: &dyn AnyGame,
    config: &MatchConfig<'_>,
    games: u64,
    first_round: u64,
    observer: &mut Observer<'_>,
) -> Result<Tally> {
    let seats = game.description().seats.len();
    let rotation = config.conditions.rotation(seats);
    let sets = games.div_ceil(rotation as u64);
    let mut tally = Tally::new(seats);
    let mut played = 0;
    while played < sets {
        let end = sets.min(played + (played / 4).min(MAX_ROUND).max(first_round));
        let parts = play_parts(game, config, played..end)?;
        for set in parts.iter().flat_map(|part| part.chunks(rotation)) {
            tally.add(set);
            if observer(&tally, set)?.is_break() {
                return Ok(tally);
            }
        }
        played = end;
    }
    Ok(tally)
}
