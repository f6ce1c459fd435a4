//! Matches on all threads. The results do not depend on how many there are.

use std::ops::{ControlFlow, Range};

use base::{Cancel, Result, Stream, parallel};
use games::Description;
use search::Agent;

use crate::any_game::AnyGame;
use crate::match_config::{Conditions, GameResult, MatchConfig};
use crate::stats::tail::HeavyTail;
use crate::stats::{Estimate, Moments};
use crate::tally::{Gains, Tally, mean_share};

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

/// Where there are stakes, the amount a game that a score stands for.
pub fn amount(game: &Description, score: Estimate) -> Option<Estimate> {
    let amount = |share: f64| game.scoring.amount(share, game.seats.len());
    Some(Estimate { score: amount(score.score)?, low: amount(score.low)?, high: amount(score.high)? })
}

/// For a game with one seat: how much more A scores than B, when both get the same dice.
pub fn difference(game: &dyn AnyGame, config: &MatchConfig<'_>, games: u64) -> Result<Estimate> {
    let ours = play_sets(game, config, 0..games)?;
    let theirs = play_sets(game, &MatchConfig { a: config.b, ..*config }, 0..games)?;
    let mut gains = Gains::default();
    gains.add(&ours, &theirs, 1);
    Ok(gains.estimate())
}

/// For a game with one seat: a rare score that is far enough out to make the interval of these scores unsafe.
pub fn heavy_tail(game: &dyn AnyGame, scores: &Moments, cancel: &Cancel) -> Result<Option<HeavyTail>> {
    const PROBE_SECONDS: f64 = 0.1;
    const MAX_PROBE_GAMES: u64 = 20_000;
    let about = game.description();
    if about.seats.len() > 1 || !about.has_dice {
        return Ok(None);
    }
    // A sample that has missed the rare score shows no sign of it, but random games are cheap enough to find it.
    let games = ((PROBE_SECONDS / game.profile()?.random_game_seconds) as u64).min(MAX_PROBE_GAMES);
    let conditions = Conditions::new(0.0, 0);
    let stream = Stream::new(0).purpose("tail");
    let config = MatchConfig::new(Agent::random(), Agent::random(), &conditions, stream).until(cancel);
    let mut results = Vec::new();
    // Rules that break only in games that nobody asked for leave the scores as they are.
    let _ = games::quiet::quietly(|| game.play(&config, 0..games, &mut results));
    cancel.check()?;
    Ok(HeavyTail::find(scores, &results.iter().map(|result| result.share).collect()))
}

/// Plays the trials, and says for each how A fared against B, from 0 to 1: its mean share of first place. With one
/// seat both play the same dice, and the higher score wins.
pub fn duel(game: &dyn AnyGame, config: &MatchConfig<'_>, trials: Range<u64>) -> Result<Vec<Duel>> {
    let seats = game.description().seats.len();
    let ours = play_sets(game, config, trials.clone())?;
    if seats > 1 {
        let duel = |set: &[GameResult]| Duel {
            share: mean_share(set),
            plies: set.iter().map(|game| game.plies).sum(),
        };
        return Ok(ours.chunks(config.conditions.rotation(seats)).map(duel).collect());
    }
    let theirs = play_sets(game, &MatchConfig { a: config.b, ..*config }, trials)?;
    let duel = |(ours, theirs): (&GameResult, &GameResult)| Duel {
        share: games::share(&[ours.share, theirs.share], 0),
        plies: ours.plies + theirs.plies,
    };
    Ok(ours.iter().zip(&theirs).map(duel).collect())
}

/// One trial of a [`duel`].
#[derive(Clone, Copy)]
pub struct Duel {
    pub share: f64,
    /// The plies of all its games.
    pub plies: usize,
}

impl Duel {
    /// What an equal of its opponent gets.
    pub fn even(game: &Description) -> f64 {
        game.even_share().min(0.5)
    }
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
