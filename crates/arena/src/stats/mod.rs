//! Means, intervals and ratings.

pub mod comparison;
pub mod rating;
pub mod sprt;
pub mod student;

use serde::{Deserialize, Serialize};

/// The normal quantile of a two-sided 95% interval.
pub const Z95: f64 = 1.959_963_984_540_054;
pub const MOST_ELO: f64 = 1200.0;

/// A running mean and variance, by Welford's method.
#[derive(Clone, Copy, Debug, Default)]
pub struct Moments {
    count: u64,
    sum: f64,
    squares: f64,
}

impl Moments {
    pub fn add(&mut self, value: f64) {
        let before = self.mean();
        self.count += 1;
        self.sum += value;
        self.squares += (value - before) * (value - self.mean());
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    pub fn mean(&self) -> f64 {
        self.sum / self.count.max(1) as f64
    }

    /// The sample variance.
    pub fn variance(&self) -> f64 {
        self.squares.max(0.0) / (self.count.max(2) - 1) as f64
    }
}

impl FromIterator<f64> for Moments {
    fn from_iter<I: IntoIterator<Item = f64>>(values: I) -> Self {
        let mut moments = Self::default();
        values.into_iter().for_each(|value| moments.add(value));
        moments
    }
}

/// A score with its 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Estimate {
    pub score: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// With the interval cut to the values that a share can have.
    #[must_use]
    pub fn as_share(self) -> Self {
        Self { low: self.low.clamp(0.0, self.score), high: self.high.clamp(self.score, 1.0), ..self }
    }
}

impl std::fmt::Display for Estimate {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let digits = f.precision().unwrap_or(3);
        write!(f, "{:.digits$} ({:.digits$} to {:.digits$})", self.score, self.low, self.high)
    }
}

/// The interval of a mean of values between 0 and 1, of which `evidence` are independent.
///
/// As in Agresti and Coull (1998), about two imagined zeros and two imagined ones join the sample, so
/// that a short or one-sided sample never gets a narrow interval.
pub fn share_interval(values: &Moments, evidence: u64) -> Estimate {
    let (score, real, imagined) = (values.mean(), evidence as f64, Z95 * Z95);
    let total = real + imagined;
    let mean = (real * score + imagined / 2.0) / total;
    let mean_square = values.squares / values.count.max(1) as f64 + score * score;
    let variance = (real * mean_square + imagined / 2.0) / total - mean * mean;
    let reach = Z95 * (variance.max(0.0) / total).sqrt();
    Estimate { score, low: mean - reach, high: mean + reach }.as_share()
}

/// Student's interval for a mean of unbounded values, of which `evidence` are independent.
pub fn mean_interval(values: &Moments, evidence: u64) -> Estimate {
    let count = evidence.max(2) as f64;
    student::interval(values.mean(), (values.variance() / count).sqrt(), count - 1.0)
}

/// The logistic Elo difference that a score against one opponent implies, where `even` is an equal player's score.
pub fn elo(score: f64, even: f64) -> f64 {
    let odds = |share: f64| share / (1.0 - share);
    (400.0 * libm::log10(odds(score) / odds(even))).clamp(-MOST_ELO, MOST_ELO)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wins(won: usize, of: usize) -> Estimate {
        share_interval(&(0..of).map(|game| f64::from(game < won)).collect(), of as u64)
    }

    #[test]
    fn wins_and_losses_give_the_agresti_coull_interval() {
        assert_eq!(format!("{:.4}", wins(81, 263)), "0.3080 (0.2552 to 0.3663)");
        assert_eq!(format!("{:.4}", wins(0, 20)), "0.0000 (0.0000 to 0.1898)");
    }

    #[test]
    fn one_set_repeated_says_little() {
        let repeated = share_interval(&std::iter::repeat_n(1.0, 5000).collect(), 1);
        assert!(repeated.low < 0.2, "{repeated}");
    }

    #[test]
    fn intervals_cover_the_truth() {
        let mut rng = base::Stream::new(1).rng();
        for (truth, sets) in [(0.5, 10), (0.7, 50), (0.97, 100), (0.3, 1000)] {
            let mut covers = || {
                let mut set = || (f64::from(rng.chance(truth)) + f64::from(rng.chance(truth))) / 2.0;
                let estimate = share_interval(&(0..sets).map(|_| set()).collect(), sets);
                (estimate.low..=estimate.high).contains(&truth)
            };
            let covered = (0..2000).filter(|_| covers()).count();
            assert!(covered > 1870, "{covered} of 2000 at {truth}");
        }
    }

    #[test]
    fn elo_has_the_known_values_and_stays_finite() {
        assert_eq!([0.5, 0.76, 1.0, 0.0].map(|score| elo(score, 0.5).round()), [0.0, 200.0, 1200.0, -1200.0]);
    }
}
