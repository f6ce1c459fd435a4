//! The budget that every run of an experiment gets.

use std::fmt;
use std::time::Duration;

use base::text::grouped;
use serde_json::{Map, Value};
use train::{Budget, Generation};

/// Games repeat on any machine. Time is the fair measure where the arms' games differ in cost.
#[derive(Clone, Copy)]
pub enum Allowance {
    Games(u64),
    Time(Duration),
}

impl Allowance {
    pub(super) fn budget(self) -> Budget {
        match self {
            Self::Games(games) => Budget { games: Some(games), ..Budget::NONE },
            Self::Time(time) => Budget { time: Some(time), ..Budget::NONE },
        }
    }

    /// The whole of it, in its [unit](Self::unit).
    pub(super) fn amount(self) -> f64 {
        match self {
            Self::Games(games) => games as f64,
            Self::Time(time) => time.as_secs_f64(),
        }
    }

    pub(super) fn unit(self) -> &'static str {
        match self {
            Self::Games(_) => "training games",
            Self::Time(_) => "seconds of training",
        }
    }

    /// How much a run had spent by the end of a generation.
    pub(super) fn spent(self, generation: &Generation) -> f64 {
        match self {
            Self::Games(_) => generation.games as f64,
            Self::Time(_) => generation.seconds,
        }
    }

    /// Its field of a report's JSON.
    pub fn fields(self) -> Map<String, Value> {
        Map::from_iter([match self {
            Self::Games(games) => ("games".to_owned(), games.into()),
            Self::Time(time) => ("seconds".to_owned(), time.as_secs_f64().into()),
        }])
    }
}

impl fmt::Display for Allowance {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Games(games) => write!(f, "{} {}", grouped(games), self.unit()),
            Self::Time(_) => write!(f, "{} {}", self.amount(), self.unit()),
        }
    }
}
