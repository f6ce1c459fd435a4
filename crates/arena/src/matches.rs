//! Matches on all threads, and their tallies.

use std::ops::{ControlFlow, Range};

use base::Result;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::stats::{self, Estimate, Moments};
use crate::{Arena, Ending, Fixture, GameResult};

/// Sets are played in rounds that grow to this size, which bounds the memory and the delay before a stop.
pub const LARGEST_ROUND: u64 = 8192;

/// Plays the trials on all threads. The results are in the order of the trials.
pub fn play_sets(arena: &dyn Arena, fixture: &Fixture<'_>, trials: Range<u64>) -> Result<Vec<GameResult>> {
    Ok(play_parts(arena, fixture, trials)?.into_iter().flatten().collect())
}

/// The same in runs of whole sets, which spares copying them.
fn play_parts(arena: &dyn Arena, fixture: &Fixture<'_>, trials: Range<u64>) -> Result<Vec<Vec<GameResult>>> {
    let length = ((trials.end - trials.start) as usize / (32 * rayon::current_num_threads())).max(1);
    // Whole multiples of the games that can be played side by side.
    let length = if length > games::LOCKSTEP { length.next_multiple_of(games::LOCKSTEP) } else { length };
    let rotation = fixture.conditions.rotation(arena.description().seats.len());
    let starts: Vec<u64> = trials.clone().step_by(length).collect();
    let play = |start: u64| {
        let mut results = Vec::with_capacity(length * rotation);
        arena.play(fixture, start..trials.end.min(start + length as u64), &mut results).map(|()| results)
    };
    // Errors are taken in order, so that the one reported does not depend on the threads.
    let parts: Vec<Result<Vec<GameResult>>> = starts.into_par_iter().with_max_len(1).map(play).collect();
    parts.into_iter().collect()
}

/// Plays at least `games` games, in whole sets.
pub fn play(arena: &dyn Arena, fixture: &Fixture<'_>, games: u64) -> Result<Tally> {
    let mut tally = Tally::new(arena.description().seats.len());
    let sets = games.div_ceil(fixture.conditions.rotation(tally.seats) as u64);
    play_into(&mut tally, arena, fixture, sets, LARGEST_ROUND, &mut |_, _| Ok(ControlFlow::Continue(())))?;
    Ok(tally)
}

/// For a game with one seat: how much more A scores than B, when both get the same dice.
pub fn difference(arena: &dyn Arena, fixture: &Fixture<'_>, games: u64) -> Result<Estimate> {
    let ours = play_sets(arena, fixture, 0..games)?;
    let theirs = play_sets(arena, &Fixture { a: fixture.b, ..*fixture }, 0..games)?;
    let mut gains = Gains::default();
    gains.add(&ours, &theirs, 1);
    Ok(gains.estimate())
}

/// How much more one player scores than another in each set, when both play the same trials.
#[derive(Default)]
pub struct Gains {
    pub sets: Moments,
    fingerprints: Vec<u64>,
}

impl Gains {
    /// Adds both players' results, which come in sets of `rotation` games.
    pub fn add(&mut self, ours: &[GameResult], theirs: &[GameResult], rotation: usize) {
        for (ours, theirs) in ours.chunks(rotation).zip(theirs.chunks(rotation)) {
            self.sets.add(mean_share(ours) - mean_share(theirs));
            self.fingerprints.push(base::mix(set_fingerprint(ours), set_fingerprint(theirs)));
        }
    }

    /// How many of the pairs of sets are distinct.
    pub fn evidence(&mut self) -> u64 {
        distinct(&mut self.fingerprints)
    }

    pub fn estimate(mut self) -> Estimate {
        let evidence = self.evidence();
        stats::mean_interval(&self.sets, evidence)
    }
}

/// Sees the tally after each set, and that set's games. It may end the match.
pub type Observer<'a> = dyn FnMut(&Tally, &[GameResult]) -> Result<ControlFlow<()>> + 'a;

/// Like [`play`], with an observer that sees every set in order.
pub fn play_observed(
    arena: &dyn Arena,
    fixture: &Fixture<'_>,
    games: u64,
    observer: &mut Observer<'_>,
) -> Result<Tally> {
    let mut tally = Tally::new(arena.description().seats.len());
    let sets = games.div_ceil(fixture.conditions.rotation(tally.seats) as u64);
    play_into(&mut tally, arena, fixture, sets, 8 * rayon::current_num_threads() as u64, observer)?;
    Ok(tally)
}

fn play_into(
    tally: &mut Tally,
    arena: &dyn Arena,
    fixture: &Fixture<'_>,
    sets: u64,
    first_round: u64,
    observer: &mut Observer<'_>,
) -> Result<()> {
    let mut played = 0;
    while played < sets {
        let end = sets.min(played + (played / 4).min(LARGEST_ROUND).max(first_round));
        let (parts, rotation) =
            (play_parts(arena, fixture, played..end)?, fixture.conditions.rotation(tally.seats));
        for set in parts.iter().flat_map(|part| part.chunks(rotation)) {
            tally.add(set);
            if observer(tally, set)?.is_break() {
                return Ok(());
            }
        }
        played = end;
    }
    Ok(())
}

/// A's results so far.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    seats: usize,
    counts: Counts,
    /// The mean share in each set.
    sets: Moments,
    game_fingerprints: Vec<u64>,
    set_fingerprints: Vec<u64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub capped: u64,
    /// By A and by B.
    pub forfeits: [u64; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Summary {
    #[serde(flatten)]
    pub counts: Counts,
    pub distinct_games: u64,
    #[serde(flatten)]
    pub estimate: Estimate,
}

impl Tally {
    pub fn new(seats: usize) -> Self {
        Self { seats, ..Self::default() }
    }

    pub fn games(&self) -> u64 {
        self.counts.games
    }

    pub fn add(&mut self, set: &[GameResult]) {
        let counts = &mut self.counts;
        for game in set {
            counts.games += 1;
            // One seat has nobody to beat. Results cannot be predicted, so they are counted without a branch.
            let [is_win, is_loss] =
                [1.0, 0.0].map(|share| u64::from((game.share == share) & (self.seats > 1)));
            (counts.wins, counts.losses, counts.draws) =
                (counts.wins + is_win, counts.losses + is_loss, counts.draws + 1 - is_win - is_loss);
            match game.ending {
                Ending::Finished => {}
                Ending::Capped => counts.capped += 1,
                Ending::Forfeit(seat) => counts.forfeits[usize::from(seat != game.seat)] += 1,
            }
            self.game_fingerprints.push(game.fingerprint);
        }
        self.sets.add(mean_share(set));
        self.set_fingerprints.push(set_fingerprint(set));
    }

    /// The interval counts a repeated set only once, since repeating a game adds no evidence.
    pub fn summary(mut self) -> Summary {
        let distinct_games = distinct(&mut self.game_fingerprints);
        let rotation = (self.counts.games / self.sets.count().max(1)).max(1);
        let evidence = distinct(&mut self.set_fingerprints).min(distinct_games.div_ceil(rotation));
        let estimate = match self.seats {
            1 => stats::mean_interval(&self.sets, evidence),
            _ => stats::share_interval(&self.sets, evidence),
        };
        Summary { counts: self.counts, distinct_games, estimate }
    }
}

pub fn mean_share(set: &[GameResult]) -> f64 {
    set.iter().map(|game| game.share).sum::<f64>() / set.len() as f64
}

pub(crate) fn set_fingerprint(set: &[GameResult]) -> u64 {
    set.iter().map(|game| game.fingerprint).fold(0, base::mix)
}

fn distinct(fingerprints: &mut Vec<u64>) -> u64 {
    fingerprints.sort_unstable();
    fingerprints.dedup();
    fingerprints.len() as u64
}
