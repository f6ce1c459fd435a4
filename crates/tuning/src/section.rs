//! A recipe's `[tune]` section.

use std::path::Path;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Section {
    /// Exactly one of these three says how the program is judged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub referee: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub score: Option<String>,
    /// The program, for a game or a referee.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bot: Option<String>,
    /// Where the programs run. It is made absolute, so that a run can be resumed from anywhere.
    pub folder: String,
    /// The limit for a call, or in one of our games for a move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeout: Option<serde_json::Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub openings: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub noise: Option<f64>,
    /// The most games of the verdict, in place of a number that goes by the run's length.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict_games: Option<u64>,
}

impl Section {
    /// The folder of the programs, unless the run has been moved to where there is none of that name.
    pub fn existing_folder(&self) -> Option<&Path> {
        Some(Path::new(&self.folder)).filter(|folder| folder.is_dir())
    }
}
