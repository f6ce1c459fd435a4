//! The verdict: the champion on evidence that played no part in breeding or picking it.

use arena::Summary;
use arena::stats::Estimate;
use arena::stats::tail::HeavyTail;
use search::Audit;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::game_objective::search_trial::SearchTrial;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Verdict {
    /// Whether the outcome is [`Outcome::Improved`].
    pub improved: bool,
    #[serde(default)]
    pub outcome: Outcome,
    /// The verdict in a sentence.
    pub summary: String,
    /// Whether it was stopped before all its games were played. Opponents who had none yet are left out.
    #[serde(default)]
    pub cut_short: bool,
    /// The test that decides `improved` comes first.
    pub tests: Vec<Test>,
    /// The level of the run's player as it is saved. It is one of the next two.
    #[serde(default)]
    pub level: Option<Level>,
    #[serde(default)]
    pub level_without_search: Option<Level>,
    #[serde(default)]
    pub level_with_search: Option<Level>,
    #[serde(default)]
    pub made_by: Option<MadeBy>,
    /// The same in a sentence.
    #[serde(default)]
    pub origin: Option<String>,
    /// With one seat, a rare score that makes the intervals unsafe.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub heavy_tail: Option<HeavyTail>,
    /// Whether the champion is perfect, where the game is small enough to solve.
    pub audit: Option<Audit>,
    /// In a game with secrets, what the run's player stands to lose to an opponent who knows how it plays.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub exploitability: Option<Exploitability>,
    /// The match that chose the champion's search, if there was one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub search: Option<SearchTrial>,
    /// The nodes a move with which the champion and the start played the tests, if the recipe set them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub nodes: Option<u64>,
    /// Fields that only its objective can read.
    #[serde(flatten)]
    pub details: Map<String, Value>,
}

/// How the champion compares with the start.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum Outcome {
    Improved,
    #[default]
    NoEvidence,
    /// The start is better, and takes the champion's place.
    Worse,
}

/// The plain `mcts` that a player matches.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Level {
    pub sims: u32,
    /// Whether the player was still holding its own when there was no time for more simulations.
    pub at_least: bool,
    /// Otherwise, the 95% interval of the simulations.
    pub range: Option<[u32; 2]>,
    pub games: u64,
    /// The options that make the saved player into the one that was measured.
    pub options: String,
}

/// Half of NashConv: half the sum of what each seat could gain by a better strategy against the player.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Exploitability {
    pub value: f64,
    /// Otherwise it is what a bred exploiter or a test opponent gained, and so a lower bound.
    pub exact: bool,
    /// The 95% interval of that gain, and the games for which the exploiter was bred, if it was one.
    pub range: Option<[f64; 2]>,
    pub games: Option<u64>,
    /// Whether it is in the game's own amounts, and not in shares of first place.
    pub is_amount: bool,
}

/// What made a run's player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub enum MadeBy {
    Selection,
    Learning,
    Both,
    /// It is the start.
    Nothing,
}

/// The champion against one opponent or baseline.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Test {
    pub opponent: String,
    pub trained_against: bool,
    #[serde(flatten)]
    pub result: Summary,
    /// With one seat: how much more the champion scores than this opponent does on the same dice.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub difference: Option<Estimate>,
    /// Where there are stakes: what the champion wins in a game, beyond the mean of all sides.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub amount: Option<Estimate>,
    /// With one seat, this opponent's own score.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub opponent_score: Option<Estimate>,
    /// What the start scores in the champion's place.
    #[serde(default)]
    pub start_score: Option<f64>,
    /// The most random plies that opened its games, where they were added because the games repeated.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub added_opening: Option<usize>,
}

impl Verdict {
    /// A verdict that has nothing but its tests.
    pub fn new(outcome: Outcome, summary: String, tests: Vec<Test>) -> Self {
        Self {
            improved: outcome == Outcome::Improved,
            outcome,
            summary,
            cut_short: false,
            tests,
            level: None,
            level_without_search: None,
            level_with_search: None,
            made_by: None,
            origin: None,
            heavy_tail: None,
            audit: None,
            exploitability: None,
            search: None,
            nodes: None,
            details: Map::new(),
        }
    }

    /// Reads a stored verdict. One of version 1 has `improved` and no `outcome`.
    pub fn from_json(text: &str) -> Option<Self> {
        let verdict: Self = serde_json::from_str(text).ok()?;
        Some(Self { outcome: if verdict.improved { Outcome::Improved } else { verdict.outcome }, ..verdict })
    }
}

impl Test {
    pub fn new(opponent: &str, result: Summary) -> Self {
        Self {
            opponent: opponent.to_owned(),
            trained_against: false,
            result,
            difference: None,
            amount: None,
            opponent_score: None,
            start_score: None,
            added_opening: None,
        }
    }
}
