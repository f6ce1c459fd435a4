//! The differences between the variants of a sweep. Each variant is tested against the one before it.

use arena::stats::comparison::holm;
use arena::stats::{Estimate, Z95};
use serde::Serialize;

use crate::balance::measurement::Measurement;
use crate::balance::survey::Balance;

/// The chance of reporting a change in fairness where there is none, and that of reporting any other.
const SIGNIFICANCE: f64 = 0.05;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Measure {
    /// How far the seat that does best is above an even share.
    Imbalance,
    /// A seat's score. With two seats only the first's is compared.
    Score,
    Draws,
    Length,
    LeadChanges,
    Comebacks,
}

/// One measure in two variants.
#[derive(Clone, Debug, Serialize)]
pub struct Comparison {
    pub from: String,
    pub to: String,
    pub measure: Measure,
    /// Whose score it is.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seat: Option<usize>,
    pub before: f64,
    pub after: f64,
    pub difference: Estimate,
    /// The two-sided p-value, corrected by Holm's method among the sweep's tests of imbalance, or among its others.
    pub p: f64,
    pub significant: bool,
}

impl Measure {
    const ALL: [Self; 6] =
        [Self::Imbalance, Self::Score, Self::Draws, Self::Length, Self::LeadChanges, Self::Comebacks];

    /// The measure of a game, where `top` are the games that fairness goes by.
    fn of(self, balance: &Balance, top: &Measurement, seat: usize) -> Option<Estimate> {
        let seats = balance.seats.len();
        match self {
            Self::Imbalance if seats > 1 => {
                let Estimate { score, low, high } = top.seats[top.best_seat()];
                let even = balance.even;
                Some(Estimate { score: score - even, low: low - even, high: high - even })
            }
            Self::Draws if top.nodes.is_none() => Some(Estimate::exact(top.share_of(top.draws))),
            Self::Draws if seats > 1 => Some(balance.draws),
            Self::Imbalance | Self::Draws => None,
            Self::Score => Some(top.seats[seat]),
            Self::Length => Some(balance.length),
            Self::LeadChanges => Some(balance.leads.as_ref()?.changes),
            Self::Comebacks => balance.leads.as_ref()?.comebacks,
        }
    }
}

pub fn compare(variants: &[Balance]) -> Vec<Comparison> {
    let mut comparisons = Vec::new();
    for pair in variants.windows(2) {
        let [from, to] = [&pair[0], &pair[1]];
        let tops = match (from.perfect(), to.perfect()) {
            (Some(before), Some(after)) => [before, after],
            _ => [from.top(), to.top()],
        };
        // A seat's score falls with the number of seats, whatever the rules do.
        let seats = match (from.seats.len(), to.seats.len()) {
            (2, 2) => 1,
            (before, after) if before == after => before,
            _ => 0,
        };
        let measures = Measure::ALL.into_iter().flat_map(|measure| match measure {
            Measure::Score => (0..seats).map(|seat| (measure, Some(seat))).collect(),
            _ => vec![(measure, None)],
        });
        for (measure, seat) in measures {
            let of = |balance, top| measure.of(balance, top, seat.unwrap_or(0));
            let (Some(before), Some(after)) = (of(from, tops[0]), of(to, tops[1])) else { continue };
            let change = after.score - before.score;
            // Only the sides of the two intervals that face each other bear on whether they differ.
            let (lower, upper) = if change > 0.0 { (before, after) } else { (after, before) };
            let error = libm::hypot(lower.high - lower.score, upper.score - upper.low) / Z95;
            comparisons.push(Comparison {
                from: from.game.clone(),
                to: to.game.clone(),
                measure,
                seat,
                before: before.score,
                after: after.score,
                difference: Estimate { score: change, low: change - Z95 * error, high: change + Z95 * error },
                p: libm::erfc(change.abs() / error.max(1e-12) / std::f64::consts::SQRT_2),
                significant: false,
            });
        }
    }
    // Fairness is what a sweep asks about, so it does not pay for the tests of everything else.
    let (fairness, others): (Vec<&mut Comparison>, Vec<_>) =
        comparisons.iter_mut().partition(|comparison| comparison.measure == Measure::Imbalance);
    for family in [fairness, others] {
        let corrected = holm(&family.iter().map(|comparison| comparison.p).collect::<Vec<_>>());
        for (comparison, p) in family.into_iter().zip(corrected) {
            comparison.p = p;
            comparison.significant = p < SIGNIFICANCE;
        }
    }
    comparisons
}
