//! Counting the results of a match. The unit of evidence is a set of games with the seats rotated.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

use crate::match_config::{Ending, GameResult};
use crate::stats::{self, Estimate, Moments};

/// A's results so far.
#[derive(Clone, Debug, Default)]
pub struct Tally {
    seats: usize,
    counts: Counts,
    /// The mean share in each set.
    sets: Moments,
    game_fingerprints: Vec<u64>,
    evidence: Evidence,
}

/// Counts independent sets. Each that chance had a part in is one, and a repeat of any other adds nothing.
#[derive(Clone, Debug, Default)]
pub struct Evidence {
    random: u64,
    fixed: HashSet<u64>,
}

impl Evidence {
    /// Adds one set, or the sets of several players on one trial.
    pub fn add(&mut self, games: &[&[GameResult]]) {
        if games.iter().copied().flatten().any(|game| game.is_random) {
            self.random += 1;
        } else {
            self.fixed.insert(games.iter().map(|set| set_fingerprint(set)).fold(0, base::mix));
        }
    }

    pub fn count(&self) -> u64 {
        self.random + self.fixed.len() as u64
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Counts {
    pub games: u64,
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
    pub capped: u64,
    /// The games that A forfeited, and those that B did.
    pub forfeits: [u64; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Summary {
    #[serde(flatten)]
    pub counts: Counts,
    pub distinct_games: u64,
    /// The games that are independent evidence. It is not stored.
    #[serde(skip)]
    pub independent_games: u64,
    #[serde(flatten)]
    pub estimate: Estimate,
}

impl Tally {
    pub fn new(seats: usize) -> Self {
        Self { seats, ..Self::default() }
    }

    pub fn games(&self) -> u64 {
        self.counts.games
    }

    pub fn add(&mut self, set: &[GameResult]) {
        let counts = &mut self.counts;
        for game in set {
            counts.games += 1;
            // One seat has nobody to beat. Results cannot be predicted, so they are counted without a branch.
            let place =
                game.scoring.stakes().map_or(game.share, |_| game.first_place_of(game.seat, self.seats));
            let [is_win, is_loss] = [1.0, 0.0].map(|share| u64::from((place == share) & (self.seats > 1)));
            counts.wins += is_win;
            counts.losses += is_loss;
            counts.draws += 1 - is_win - is_loss;
            match game.ending {
                Ending::Finished => {}
                Ending::Capped => counts.capped += 1,
                Ending::Forfeit(seat) => {
                    counts.forfeits[usize::from(!game.scoring.are_allies(seat, game.seat))] += 1
                }
            }
            self.game_fingerprints.push(game.fingerprint);
        }
        self.sets.add(mean_share(set));
        self.evidence.add(&[set]);
    }

    /// The mean share, or with one seat the score, of each set.
    pub fn sets(&self) -> &Moments {
        &self.sets
    }

    /// How many of the sets are independent.
    pub fn independent_sets(&self) -> u64 {
        self.evidence.count()
    }

    /// The score so far. It is quicker than a summary, which may find a little less evidence in repeated games.
    pub fn estimate(&self) -> Estimate {
        self.estimate_from(self.independent_sets())
    }

    fn estimate_from(&self, evidence: u64) -> Estimate {
        match self.seats {
            1 => stats::mean_interval(&self.sets, evidence),
            _ => stats::share_interval(&self.sets, evidence),
        }
    }

    /// The interval counts the repeats of a deterministic set only once, since they add no evidence.
    pub fn summary(mut self) -> Summary {
        let distinct_games = distinct(&mut self.game_fingerprints);
        let rotation = (self.counts.games / self.sets.count().max(1)).max(1);
        let is_all_random = self.evidence.fixed.is_empty();
        let independent_games = if is_all_random {
            self.counts.games
        } else {
            distinct_games.max(rotation * self.evidence.random)
        };
        // Ties that are broken at random can pair a few games in many ways.
        let evidence = self.evidence.count().min(independent_games.div_ceil(rotation));
        let estimate = self.estimate_from(evidence);
        Summary { counts: self.counts, distinct_games, independent_games, estimate }
    }
}

/// How much more one player scores than another in each set, when both play the same trials.
#[derive(Clone, Default)]
pub struct Gains {
    pub sets: Moments,
    evidence: Evidence,
    fingerprints: Vec<u64>,
}

impl Gains {
    /// Adds both players' results, which come in sets of `rotation` games.
    pub fn add(&mut self, ours: &[GameResult], theirs: &[GameResult], rotation: usize) {
        for (ours, theirs) in ours.chunks(rotation).zip(theirs.chunks(rotation)) {
            self.sets.add(mean_share(ours) - mean_share(theirs));
            self.evidence.add(&[ours, theirs]);
            self.fingerprints.push(base::mix(set_fingerprint(ours), set_fingerprint(theirs)));
        }
    }

    /// How many of the pairs of sets are distinct.
    pub fn distinct(&mut self) -> u64 {
        distinct(&mut self.fingerprints)
    }

    /// How many of them are independent.
    pub fn evidence(&self) -> u64 {
        self.evidence.count()
    }

    pub fn estimate(&self) -> Estimate {
        stats::mean_interval(&self.sets, self.evidence())
    }
}

/// A's mean share of first place.
pub fn mean_share(set: &[GameResult]) -> f64 {
    set.iter().map(|game| game.share).sum::<f64>() / set.len() as f64
}

fn set_fingerprint(set: &[GameResult]) -> u64 {
    set.iter().map(|game| game.fingerprint).fold(0, base::mix)
}

fn distinct(fingerprints: &mut Vec<u64>) -> u64 {
    fingerprints.sort_unstable();
    fingerprints.dedup();
    fingerprints.len() as u64
}
