//! The record of one individual's birth, for the study of ancestry.

use serde::Serialize;

/// What an individual is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Subject {
    /// A candidate of the optimiser.
    Player,
    /// A candidate for a place in a player's network.
    Tuple,
}

impl Subject {
    pub fn name(self) -> &'static str {
        match self {
            Self::Player => "player",
            Self::Tuple => "tuple",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Birth {
    #[serde(rename = "kind")]
    pub subject: Subject,
    pub generation: u64,
    pub name: String,
    /// Its parents' names. The line of descent goes through the first.
    pub parents: Vec<String>,
    /// How it was made from them.
    pub operator: String,
    /// Its fitness when it was first scored.
    pub fitness: Option<f64>,
    pub size: f64,
    /// Its genes in words, where they are that few.
    pub genes: Option<String>,
}
