//! The settings of alpha-beta.
#![warn(missing_docs)]

use base::{Options, Result, within};
use games::Move;
use serde::{Deserialize, Serialize};

use crate::analysis::RatedMove;

const MAX_DEPTH: u32 = 30;

/// How far a player searches, and how it picks among the moves that it has rated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Lookahead {
    /// Plies searched. Passes and extra turns count; dice do not.
    pub depth: u32,
    /// Whether a finished game gets its true result instead of the evaluator's estimate.
    pub endings: bool,
    /// Which of several best moves is played.
    pub ties: Ties,
    /// In per cent, how likely each move is beside the next better one. At 100 it plays at random.
    pub mistakes: u32,
}

/// How a tie between moves is broken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ties {
    /// Each is as likely as any other.
    Random,
    /// The first in the order of the rules.
    First,
}

impl Default for Lookahead {
    fn default() -> Self {
        Self { depth: 1, endings: true, ties: Ties::Random, mistakes: 0 }
    }
}

impl Lookahead {
    /// Refuses a depth or a rate of mistakes that is out of range.
    pub fn check(self) -> Result<()> {
        within("mistakes", self.mistakes, 0..=100)?;
        within("depth", self.depth, 1..=MAX_DEPTH)
    }

    /// The chance that each move is played. `moves` are in the order of the rules.
    pub(crate) fn odds(self, moves: &[RatedMove]) -> Vec<(Move, f64)> {
        let mut moves = moves.to_vec();
        moves.sort_by(|a, b| (b.rank + 0.0).total_cmp(&(a.rank + 0.0)));
        let ratio = f64::from(self.mistakes) / 100.0;
        let mut weights: Vec<f64> =
            std::iter::successors(Some(1.0), |weight| Some(weight * ratio)).take(moves.len()).collect();
        let total: f64 = weights.iter().sum();
        if self.ties == Ties::Random || self.mistakes > 0 {
            let mut rest = &mut weights[..];
            for tied in moves.chunk_by(|a, b| a.rank == b.rank) {
                let (own, later) = rest.split_at_mut(tied.len());
                let mean = own.iter().sum::<f64>() / tied.len() as f64;
                own.fill(mean);
                rest = later;
            }
        }
        moves.iter().zip(weights).map(|(rated, weight)| (rated.chosen, weight / total)).collect()
    }

    /// These settings, changed by a player's options.
    pub fn with(self, options: &mut Options) -> Result<Self> {
        let depth = options.number("depth", self.depth, 1..=MAX_DEPTH)?;
        let endings = options.flag("endings", self.endings)?;
        let choices = if self.ties == Ties::First { ["first", "random"] } else { ["random", "first"] };
        let ties = if options.choice("ties", &choices)? == "first" { Ties::First } else { Ties::Random };
        let mistakes = options.number("mistakes", self.mistakes, 0..=100)?;
        Ok(Self { depth, endings, ties, mistakes })
    }
}
