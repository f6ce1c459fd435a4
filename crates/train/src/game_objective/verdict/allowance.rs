//! How much a verdict may play, and what its games cost.
//!
//! A run that the clock stopped has its verdict sized by the clock. Any other must come out the same on every machine,
//! so its games are priced by the game's profile instead.

use std::cell::Cell;
use std::time::{Duration, Instant};

use arena::MatchConfig;
use base::{Cancel, Result};
use games::profile::Profile;
use search::Agent;

use crate::objective::Pacing;
use crate::stop::Deadline;

/// Priced games get this many seconds of one core, or this share of what training would be priced at. Both leave room
/// for prices that are too low.
const LEAST_SECONDS: f64 = 3.5;
const SHARE_OF_TRAINING: f64 = 0.2;

pub struct Allowance<'a> {
    /// The whole of it, in seconds.
    pub seconds: f64,
    pub profile: Profile,
    is_by_clock: bool,
    /// Its limit by the clock, and when that is reached. Further games are then given up, however they were priced.
    time: Option<Duration>,
    end: Cell<Option<Instant>>,
    cancel: &'a Cancel,
}

/// The result of some games, and what they took of the allowance.
pub struct Paid<T> {
    /// It is absent if the games were given up.
    pub result: Option<T>,
    pub seconds: f64,
}

impl<'a> Allowance<'a> {
    pub fn new(pacing: Pacing, profile: Profile, champion: &Agent, cancel: &'a Cancel) -> Self {
        let (seconds, time) = match pacing {
            Pacing::Clock(time) => (time.as_secs_f64(), Some(time)),
            Pacing::Counts { training_games, backstop } => {
                let game =
                    profile.random_game_seconds + profile.decisions * champion.seconds_a_move(&profile);
                (LEAST_SECONDS.max(SHARE_OF_TRAINING * training_games as f64 * game), backstop)
            }
        };
        let is_by_clock = matches!(pacing, Pacing::Clock(_));
        Self {
            seconds,
            profile,
            is_by_clock,
            time,
            end: Cell::new(time.map(|time| Instant::now() + time)),
            cancel,
        }
    }

    /// Leaves at least this share of its time, after games that had to be played whatever they took.
    pub fn keep_at_least(&self, share: f64) {
        self.end.set(self.end.get().max(self.time.map(|time| Instant::now() + time.mul_f64(share))));
    }

    /// What is left after `spent` seconds of games. By the clock, other work has taken its part too.
    pub fn left(&self, spent: f64) -> f64 {
        match self.end.get().filter(|_| self.is_by_clock) {
            Some(end) => end.saturating_duration_since(Instant::now()).as_secs_f64(),
            None => (self.seconds - spent).max(0.0),
        }
    }

    /// What some work has taken of the allowance: the time since it began, or else its price.
    pub fn cost(&self, began: Instant, price: f64) -> f64 {
        if self.is_by_clock { began.elapsed().as_secs_f64() } else { price }
    }

    /// The fewest sets that are worth playing at once.
    pub fn least_sets(&self) -> u64 {
        if self.is_by_clock { base::parallel::threads().max(2) as u64 } else { 2 }
    }

    /// Whether the verdict has been stopped from outside.
    pub fn is_cancelled(&self) -> bool {
        self.cancel.is_cancelled()
    }

    /// Does work that may take this share of the time that is left, or with no share as long as it needs.
    pub fn within<T>(
        &self,
        share: Option<f64>,
        work: impl FnOnce(&Cancel) -> Result<T>,
    ) -> Result<Option<T>> {
        let limit =
            |(end, share): (Instant, f64)| end.saturating_duration_since(Instant::now()).mul_f64(share);
        let limit: Option<Duration> = self.end.get().zip(share).map(limit);
        let deadline = Deadline::new(self.cancel, limit);
        deadline.cancel.unless_cancelled(work(&deadline.cancel))
    }

    /// The same for games of a match. `play` returns its result and the plies that it played.
    pub fn pay<T>(
        &self,
        config: &MatchConfig<'_>,
        share: Option<f64>,
        play: impl FnOnce(&MatchConfig<'_>) -> Result<(T, usize)>,
    ) -> Result<Paid<T>> {
        let began = Instant::now();
        let played = self.within(share, |cancel| play(&config.until(cancel)))?;
        let seconds = match &played {
            Some((_, plies)) if !self.is_by_clock => {
                let Profile { plies: usual_plies, decisions, random_game_seconds, .. } = self.profile;
                let a_move = f64::midpoint(
                    config.a.seconds_a_move(&self.profile),
                    config.b.seconds_a_move(&self.profile),
                );
                (*plies).max(1) as f64 / usual_plies * (random_game_seconds + decisions * a_move)
            }
            _ => began.elapsed().as_secs_f64(),
        };
        Ok(Paid { result: played.map(|(result, _)| result), seconds })
    }
}
