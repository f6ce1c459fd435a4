//! When a run stops. The budget never changes what a generation does.

use std::time::Duration;

use base::{Result, parse_time, refuse, within};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::stop::StopReason;

/// The first limit reached stops the run.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Budget {
    #[serde(
        default,
        skip_serializing_if = "Option::is_none",
        serialize_with = "write_time",
        deserialize_with = "read_time"
    )]
    pub time: Option<Duration>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub generations: Option<u64>,
    /// A limit on training games.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub games: Option<u64>,
    /// A target for the best training fitness of a generation, which must hold on fresh games.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fitness: Option<f64>,
    /// A limit on the restarts that have reached their own target of fitness.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub good_runs: Option<u64>,
}

impl Default for Budget {
    fn default() -> Self {
        Self { time: Some(Duration::from_secs(50)), ..Self::NONE }
    }
}

impl Budget {
    pub const NONE: Self =
        Self { time: None, generations: None, games: None, fitness: None, good_runs: None };

    pub fn check(&self) -> Result<()> {
        if (Self { fitness: None, good_runs: None, ..*self }) == Self::NONE {
            refuse!("set at least one of time, generations and games");
        }
        within("generations", self.generations.unwrap_or(1), 1..=i64::MAX as u64)?;
        within("good_runs", self.good_runs.unwrap_or(1), 1..=i64::MAX as u64)?;
        within("games", self.games.unwrap_or(1), 1..=i64::MAX as u64)
    }

    /// The nearest limit, and the share of it that these totals use up.
    pub fn spent(
        &self,
        time: Duration,
        generations: u64,
        games: u64,
        fitness: Option<f64>,
        good_runs: u64,
    ) -> (StopReason, f64) {
        let shares = [
            (StopReason::Fitness, self.fitness.zip(fitness).map(|(target, best)| f64::from(best >= target))),
            (StopReason::GoodRuns, self.good_runs.map(|limit| good_runs as f64 / limit as f64)),
            (StopReason::Generations, self.generations.map(|limit| generations as f64 / limit as f64)),
            (StopReason::Games, self.games.map(|limit| games as f64 / limit as f64)),
            (StopReason::Time, self.time.map(|limit| time.div_duration_f64(limit))),
        ];
        let mut nearest = (StopReason::Time, 0.0);
        for (limit, share) in shares {
            if let Some(share) = share.filter(|&share| share.min(1.0) > nearest.1) {
                nearest = (limit, share.min(1.0));
            }
        }
        nearest
    }
}

fn write_time<S: Serializer>(time: &Option<Duration>, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(&humantime::format_duration(time.unwrap_or_default()))
}

fn read_time<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<Duration>, D::Error> {
    let value = serde_json::Value::deserialize(deserializer)?;
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    parse_time(&text).map(Some).map_err(serde::de::Error::custom)
}
