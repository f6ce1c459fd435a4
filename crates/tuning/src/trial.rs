//! A trial: the games in which two sets of values are compared.

use std::sync::{Mutex, PoisonError};

use arena::{GameResult, mean_share};
use base::Stream;
use search::Agent;

use crate::genome::Values;

/// What the results of a trial are.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Form {
    /// The first's shares of games between the two, one in each seat.
    Duel { seats: usize },
    /// With more than two sides, one against many differs from many against one, so each has a set against the other.
    Crowd { seats: usize },
    /// A score for each, on the same seed.
    Solo,
}

impl Form {
    /// How many games or calls a trial takes.
    pub fn games(self) -> usize {
        match self {
            Self::Duel { seats } => seats,
            Self::Crowd { seats } => 2 * seats,
            Self::Solo => 2,
        }
    }

    /// Whose result a trial's game is, and in which seat.
    pub fn place(self, game: usize) -> (usize, usize) {
        let seats = if let Self::Duel { seats } = self { seats } else { self.games() / 2 };
        (game / seats, game % seats)
    }

    /// Whether every game of a trial has a result.
    pub fn is_whole(self, [first, second]: &Trial) -> bool {
        first.len() + second.len() == self.games()
    }

    /// The fitness of the two sides. In games between them they add up to 1, and a failed call is nobody's fault.
    pub fn fitness(self, trial @ [first, second]: &Trial) -> [f64; 2] {
        let share = match self {
            Self::Solo => {
                return trial
                    .each_ref()
                    .map(|side| side.first().map_or(f64::NEG_INFINITY, |game| game.share));
            }
            _ if !self.is_whole(trial) => f64::NAN,
            Self::Duel { .. } => mean_share(first),
            Self::Crowd { .. } => (1.0 + mean_share(first) - mean_share(second)) / 2.0,
        };
        [share, 1.0 - share]
    }
}

/// The games of each of two sets of values. In a duel they are all the first's.
pub type Trial = [Vec<GameResult>; 2];

/// A trial in play. Starting a bot may take longer than a game, so one game hands its bots on to the next.
pub struct Sitting<'a> {
    pub values: [&'a Values; 2],
    pub stream: Stream,
    /// How many of its games have not begun, and the two sides' bots if they are free.
    rest: Mutex<(usize, Option<[Agent; 2]>)>,
}

impl<'a> Sitting<'a> {
    pub fn new(values: [&'a Values; 2], stream: Stream, games: usize) -> Self {
        Self { values, stream, rest: Mutex::new((games, None)) }
    }

    /// The free bots for a game that begins, this side's first.
    pub fn take_bots(&self, side: usize) -> Option<[Agent; 2]> {
        let (games, bots) = &mut *self.rest.lock().unwrap_or_else(PoisonError::into_inner);
        *games -= 1;
        let mut bots = bots.take()?;
        bots.rotate_left(side);
        Some(bots)
    }

    pub fn leave_bots(&self, side: usize, mut bots: [Agent; 2]) {
        let (games, free) = &mut *self.rest.lock().unwrap_or_else(PoisonError::into_inner);
        bots.rotate_left(side);
        if *games > 0 {
            free.get_or_insert(bots);
        }
    }
}
