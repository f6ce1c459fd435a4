//! How much a player may think about one move, and by which search.

use std::fmt;
use std::time::Duration;

use base::{Options, Result, refuse};
use serde::{Deserialize, Serialize};

pub const MAX_NODES: u64 = 1_000_000_000_000;
pub const MAX_SIMULATIONS: u32 = 10_000_000;
/// The simulations of `mcts` and of a player of patterns, unless their options say otherwise.
pub const USUAL_SIMULATIONS: u32 = 1000;
const MAX_TIME: Duration = Duration::from_secs(86_400);

/// Limits on the work for one move. The search stops at the first that it reaches.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Effort {
    /// Positions judged.
    pub nodes: Option<u64>,
    /// Simulations of a tree search.
    pub simulations: Option<u32>,
    pub time: Option<Duration>,
}

impl Effort {
    pub fn nodes(nodes: u64) -> Self {
        Self { nodes: Some(nodes), ..Self::default() }
    }

    pub fn simulations(simulations: u32) -> Self {
        Self { simulations: Some(simulations), ..Self::default() }
    }

    pub fn time(time: Duration) -> Self {
        Self { time: Some(time), ..Self::default() }
    }

    /// Whether it sets no limit at all.
    pub fn is_unset(self) -> bool {
        self == Self::default()
    }

    /// The same limits, and this one on time if it is nearer.
    #[must_use]
    pub fn within(self, time: Duration) -> Self {
        Self { time: Some(self.time.map_or(time, |own| own.min(time))), ..self }
    }

    /// The options `sims` and `time`, which every tree search takes.
    pub(crate) fn of_tree_search(options: &mut Options) -> Result<Self> {
        let simulations = options.number("sims", 0, 1..=MAX_SIMULATIONS)?;
        let mut time = None;
        options.take("time", "", |text| {
            time = Some(parse_move_time(text)?);
            Ok("")
        })?;
        Ok(Self { nodes: None, simulations: (simulations > 0).then_some(simulations), time })
    }

    /// The options `nodes`, `sims` and `time`.
    pub(crate) fn from_options(options: &mut Options) -> Result<Self> {
        let nodes = options.number("nodes", 0, 1..=MAX_NODES)?;
        Ok(Self { nodes: (nodes > 0).then_some(nodes), ..Self::of_tree_search(options)? })
    }
}

fn parse_move_time(text: &str) -> Result<Duration> {
    // A bare `time=100` is as likely to mean milliseconds as seconds.
    if text.parse::<f64>().is_ok_and(|number| number > 0.0 && number.is_finite()) {
        refuse!("give the unit too, as in {text}ms or {text}s");
    }
    match base::parse_time(text) {
        Ok(time) if time <= MAX_TIME => Ok(time),
        _ => refuse!(
            "must be a time above 0 and of up to a day, such as 100ms or 2s, not `{}`",
            base::names::clip(text)
        ),
    }
}

/// The search that spends a player's effort.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Method {
    /// Iterative deepening: of alpha-beta, or with dice or one seat of expectimax.
    #[default]
    Deepening,
    /// Tree search by PUCT.
    Tree,
}

impl Method {
    /// The option `search`, or without it `usual`.
    pub(crate) fn from_options(options: &mut Options, usual: Self) -> Result<Self> {
        let choices = if usual == Self::Tree { ["tree", "deepening"] } else { ["deepening", "tree"] };
        Ok(if options.choice("search", &choices)? == "tree" { Self::Tree } else { Self::Deepening })
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Deepening => "iterative deepening",
            Self::Tree => "tree search",
        })
    }
}
