//! The verdict: the champion on evidence that played no part in breeding or picking it.

use arena::Summary;
use arena::stats::Estimate;
use search::Audit;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::game_objective::search_trial::SearchTrial;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Verdict {
    pub improved: bool,
    /// The verdict in a sentence.
    pub summary: String,
    /// Whether it was stopped before all its games were played. Opponents who had none yet are left out.
    #[serde(default)]
    pub cut_short: bool,
    /// The test that decides `improved` comes first.
    pub tests: Vec<Test>,
    /// Whether the champion is perfect, where the game is small enough to solve.
    pub audit: Option<Audit>,
    /// The match that chose the champion's search, if there was one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[cfg_attr(feature = "typescript", ts(optional))]
    pub search: Option<SearchTrial>,
    /// Fields that only its objective can read.
    #[serde(flatten)]
    pub details: Map<String, Value>,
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
}
