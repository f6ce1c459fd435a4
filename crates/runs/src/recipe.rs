//! A recipe: everything that decides a run.

use search::Lookahead;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use train::settings::{
    Imitation, Learning, Migration, ProgressSettings, Restarts, Training, Validation, VerdictSettings,
};
use train::{Budget, ObjectiveKind};

use crate::released_keys;

/// Version 2 differs from 1 only in the default of `training.pool_identical`.
pub const VERSION: u64 = 2;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Recipe {
    #[serde(default = "version")]
    pub version: u64,
    /// Names the run folder.
    #[serde(default)]
    pub name: String,
    /// The game with its options, unless a section below names another objective.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub game: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// The player to begin from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<String>,
    /// Whom `start` was trained against: names, and for a file `#` and its checksum.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub start_trained_against: Vec<String>,
    /// For each player that is a run's own copy of a file, that and what the user called it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub given_names: Vec<[String; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub data: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tune: Option<Value>,
    #[serde(default)]
    pub budget: Budget,
    #[serde(default = "empty")]
    pub genome: Value,
    #[serde(default)]
    pub player: Lookahead,
    #[serde(default = "empty")]
    pub contest: Value,
    #[serde(default)]
    pub training: Training,
    #[serde(default = "empty")]
    pub optimiser: Value,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub learning: Option<Learning>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub imitation: Option<Imitation>,
    #[serde(default)]
    pub migration: Migration,
    #[serde(default)]
    pub validation: Validation,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub restarts: Option<Restarts>,
    #[serde(default)]
    pub progress: ProgressSettings,
    #[serde(default)]
    pub verdict: VerdictSettings,
}

fn version() -> u64 {
    VERSION
}

fn empty() -> Value {
    json!({})
}

impl Recipe {
    /// Whether candidates with the same genes share the mean of their fitness. A run that began without goes on
    /// without, so that its recipe still repeats it.
    pub fn pools_identical(&self) -> bool {
        self.training.pool_identical.unwrap_or(self.version >= 2)
    }

    /// The section that asks for an objective other than a game, with that objective's kind.
    pub(crate) fn objective_section(&mut self) -> Option<(&'static ObjectiveKind, &mut Value)> {
        let sections = [
            (&forecast::KIND, &mut self.data),
            (&problems::KIND, &mut self.problem),
            (&tuning::KIND, &mut self.tune),
        ];
        sections.into_iter().find_map(|(kind, section)| Some((kind, section.as_mut()?)))
    }

    /// Text that is equal for equal settings, whichever release wrote them.
    pub fn identity(&self) -> String {
        let verdict = VerdictSettings { in_full: false, ..self.verdict.clone() };
        released_keys::as_first_released(&Self { version: 1, verdict, ..self.clone() }.to_toml())
    }

    pub fn to_toml(&self) -> String {
        toml::to_string(self).expect("a recipe holds only what TOML can")
    }
}
