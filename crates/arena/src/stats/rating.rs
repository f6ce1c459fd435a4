//! Bradley-Terry ratings from a round robin, with a mean of 0.

use nalgebra::{DMatrix, DVector};

use super::{Estimate, Z95};
use crate::matches::Summary;

const ELO_PER_LOGIT: f64 = 400.0 / std::f64::consts::LN_10;

/// The match between two players, as the first saw it.
pub struct Pairing {
    pub players: [usize; 2],
    pub result: Summary,
}

/// Each player's Elo with its 95% interval. `even` is what an equal player scores.
///
/// Every pairing gets one imagined drawn game, which keeps a perfect score finite. The intervals come from
/// the sandwich estimator, so they reflect draws, paired openings and repeated games.
pub fn ratings(count: usize, pairings: &[Pairing], even: f64) -> Vec<Estimate> {
    let games = |pairing: &Pairing| pairing.result.distinct_games as f64 + 1.0;
    let expected = |strengths: &DVector<f64>, pairing: &Pairing| {
        let [a, b] = pairing.players;
        1.0 / (1.0 + (1.0 / even - 1.0) * libm::exp(strengths[b] - strengths[a]))
    };
    let laplacian = |weight: &dyn Fn(&Pairing) -> f64| {
        let mut matrix = DMatrix::zeros(count, count);
        for pairing in pairings {
            let ([a, b], weight) = (pairing.players, weight(pairing));
            for (row, column, sign) in [(a, a, 1.0), (b, b, 1.0), (a, b, -1.0), (b, a, -1.0)] {
                matrix[(row, column)] += sign * weight;
            }
        }
        matrix
    };
    // Adding 1 everywhere pins down the common offset, which no game measures.
    let inverse_information = |strengths: &DVector<f64>| {
        let information = laplacian(&|pairing| {
            games(pairing) * expected(strengths, pairing) * (1.0 - expected(strengths, pairing))
        });
        information.add_scalar(1.0).try_inverse().unwrap_or_else(|| DMatrix::zeros(count, count))
    };

    let mut strengths = DVector::zeros(count);
    for _ in 0..100 {
        let mut gradient = DVector::zeros(count);
        for pairing in pairings {
            let points = (games(pairing) - 1.0) * pairing.result.estimate.score + even;
            let surprise = points - games(pairing) * expected(&strengths, pairing);
            gradient[pairing.players[0]] += surprise;
            gradient[pairing.players[1]] -= surprise;
        }
        let step = inverse_information(&strengths) * gradient;
        // Newton's method overshoots far from the answer unless its steps are kept short.
        strengths += &step / step.amax().max(1.0);
    }
    let noise = laplacian(&|pairing| {
        let Estimate { low, high, .. } = pairing.result.estimate;
        (games(pairing) * (high - low) / (2.0 * Z95)).powi(2)
    });
    let inverse = inverse_information(&strengths);
    let covariance = &inverse * noise * &inverse;
    let rating = |player: usize| {
        let (score, reach) = (
            ELO_PER_LOGIT * strengths[player],
            ELO_PER_LOGIT * Z95 * covariance[(player, player)].max(0.0).sqrt(),
        );
        Estimate { score, low: score - reach, high: score + reach }
    };
    (0..count).map(rating).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::matches::Counts;
    use crate::stats::share_interval;

    fn pairing(players: [usize; 2], results: Vec<f64>) -> Pairing {
        let games = results.len() as u64;
        let estimate = share_interval(&results.into_iter().collect(), games);
        Pairing { players, result: Summary { counts: Counts::default(), distinct_games: games, estimate } }
    }

    #[test]
    fn intervals_cover_the_true_ratings() {
        let (truth, mut rng) = ([200.0, -50.0, -150.0], base::Stream::new(1).rng());
        let mut covered = 0;
        for _ in 0..300 {
            let pairings = [[0, 1], [0, 2], [1, 2]].map(|[a, b]: [usize; 2]| {
                let chance = 1.0 / (1.0 + libm::exp10((truth[b] - truth[a]) / 400.0));
                pairing([a, b], (0..400).map(|_| f64::from(rng.chance(chance))).collect())
            });
            covered += ratings(3, &pairings, 0.5)
                .iter()
                .zip(truth)
                .filter(|(found, elo)| (found.low..found.high).contains(elo))
                .count();
        }
        assert!((835..880).contains(&covered), "{covered} of 900");
    }

    #[test]
    fn a_perfect_score_is_finite() {
        let found = ratings(2, &[pairing([0, 1], vec![1.0; 1000])], 0.5);
        assert_eq!(found[0].score.round(), 660.0, "half of 400 log10(1000.5 / 0.5)");
        assert!(found[0].high.is_finite() && found[0].low > found[1].high);
    }
}
