//! The sequential probability ratio test on pairs of games, with logistic Elo.
//!
//! This is the generalised test of Van den Bergh, "Comments on normalized Elo": the likelihood under each
//! hypothesis is maximised over all distributions of the five pair results with that mean.

use std::collections::HashSet;

use serde::Serialize;

use crate::GameResult;
use crate::matches::{mean_share, set_fingerprint};

/// The log-likelihood ratio at which both kinds of error have a chance of 5%: ln(0.95 / 0.05).
pub const BOUND: f64 = 2.944_438_979_166_440_5;

#[derive(Clone, Debug, Serialize)]
pub struct Sprt {
    pub elo0: f64,
    pub elo1: f64,
    /// How many pairs scored 0, 0.5, 1, 1.5 and 2.
    pub pairs: [u64; 5],
    pub llr: f64,
    /// `H0` or `H1`, once the test has decided.
    pub accepted: Option<&'static str>,
    #[serde(skip)]
    distinct: HashSet<u64>,
}

impl Sprt {
    pub fn new(elo0: f64, elo1: f64) -> Self {
        Self { elo0, elo1, pairs: [0; 5], llr: 0.0, accepted: None, distinct: HashSet::new() }
    }

    /// A repeated pair shapes the distribution but does not add to the weight of evidence.
    pub fn add(&mut self, pair: &[GameResult]) {
        self.pairs[(4.0 * mean_share(pair)).round() as usize] += 1;
        self.distinct.insert(set_fingerprint(pair));
        let evidence = self.distinct.len() as f64 / self.pairs.iter().sum::<u64>() as f64;
        self.llr = evidence * llr(self.pairs, self.elo0, self.elo1);
        self.accepted = (self.llr.abs() >= BOUND).then_some(if self.llr > 0.0 { "H1" } else { "H0" });
    }
}

pub fn llr(pairs: [u64; 5], elo0: f64, elo1: f64) -> f64 {
    // A result that has not been seen keeps a little weight, so that the maximum exists.
    let counts = pairs.map(|count| (count as f64).max(1e-3));
    let log_likelihood = |elo: f64| {
        let mean = 1.0 / (1.0 + libm::exp10(-elo / 400.0));
        let terms = || {
            counts.iter().zip([0.0, 0.25, 0.5, 0.75, 1.0]).map(move |(count, score)| (count, score - mean))
        };
        // The best distribution is the observed one divided by 1 + tilt * (score - mean).
        let (mut low, mut high) = (-1.0 / (1.0 - mean), 1.0 / mean);
        for _ in 0..48 {
            let tilt = (low + high) / 2.0;
            let excess: f64 = terms().map(|(count, gap)| count * gap / (1.0 + tilt * gap)).sum();
            (low, high) = if excess > 0.0 { (tilt, high) } else { (low, tilt) };
        }
        -terms().map(|(count, gap)| count * libm::log1p((low + high) / 2.0 * gap)).sum::<f64>()
    };
    log_likelihood(elo1) - log_likelihood(elo0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ratio_is_what_fastchess_computes() {
        assert!((llr([223, 9863, 21279, 10037, 246], 0.5, 2.5) / -3.07 - 1.0).abs() < 0.01);
        assert!((llr([871, 26175, 55983, 26678, 821], 0.0, 2.0) / -4.98 - 1.0).abs() < 0.01);
    }

    #[test]
    fn a_few_wins_decide_nothing() {
        assert!((0.0..1.0).contains(&llr([0, 0, 0, 0, 5], 0.0, 10.0)));
    }
}
