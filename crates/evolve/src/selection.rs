//! Ranking individuals and choosing parents. Higher fitness is better, and NaN is worst of all.

use base::Rng;
use serde::{Deserialize, Serialize};

/// How the genetic algorithm chooses a parent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Selection {
    /// The fittest of a few that are drawn with replacement.
    Tournament,
    /// In proportion to fitness. If some fitness is negative, all are raised until none is.
    Roulette,
    /// Any, whatever its fitness.
    Uniform,
    /// By its errors on single cases, and not by their mean.
    Lexicase,
}

/// Indices from the fittest down. Equals keep their order.
pub fn ranking(fitness: &[f64]) -> Vec<usize> {
    // Adding zero turns -0 into 0, which `total_cmp` would tell apart.
    let key = |index: usize| if fitness[index].is_nan() { f64::NEG_INFINITY } else { fitness[index] + 0.0 };
    let mut order: Vec<usize> = (0..fitness.len()).collect();
    order.sort_by(|&a, &b| key(b).total_cmp(&key(a)));
    order
}

/// Draws parents from a population that is sorted fittest first.
pub struct Selector {
    selection: Selection,
    tournament: usize,
    /// Each individual's share of the roulette wheel.
    weights: Vec<f64>,
    /// The parents that lexicase selection drew when the population was scored.
    mating_pool: Vec<u32>,
}

impl Selector {
    pub fn new(selection: Selection, tournament: usize, sorted_fitness: &[f64], mating_pool: &[u32]) -> Self {
        let floor = sorted_fitness.iter().copied().filter(|fitness| fitness.is_finite()).fold(0.0, f64::min);
        let weight = |&fitness: &f64| if fitness.is_finite() { fitness - floor } else { 0.0 };
        Self {
            selection,
            tournament,
            weights: sorted_fitness.iter().map(weight).collect(),
            mating_pool: mating_pool.to_vec(),
        }
    }

    /// The position of one parent.
    pub fn draw(&self, rng: &mut Rng) -> usize {
        let count = self.weights.len();
        match self.selection {
            Selection::Lexicase if !self.mating_pool.is_empty() => *rng.pick(&self.mating_pool) as usize,
            // A run that has just been changed to lexicase has no pool yet.
            Selection::Tournament | Selection::Lexicase => {
                (0..self.tournament).map(|_| rng.below(count)).min().unwrap_or(0)
            }
            Selection::Roulette => rng.weighted(&self.weights),
            Selection::Uniform => rng.below(count),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shares(selection: Selection, fitness: &[f64]) -> Vec<f64> {
        let selector = Selector::new(selection, 2, fitness, &[]);
        let mut rng = base::Stream::new(1).rng();
        let mut counts = vec![0.0f64; fitness.len()];
        for _ in 0..200_000 {
            counts[selector.draw(&mut rng)] += 1.0;
        }
        counts.iter().map(|count| (count / 2000.0).round()).collect()
    }

    #[test]
    fn nan_ranks_last() {
        assert_eq!(ranking(&[f64::NAN, -1.0, 2.0, 2.0]), [2, 3, 1, 0]);
    }

    #[test]
    fn selection_has_the_textbook_odds() {
        assert_eq!(shares(Selection::Tournament, &[9.0, 1.0]), [75.0, 25.0]);
        assert_eq!(shares(Selection::Roulette, &[3.0, 2.0, f64::NAN]), [60.0, 40.0, 0.0]);
        assert_eq!(shares(Selection::Roulette, &[1.0, -2.0, -3.0]), [80.0, 20.0, 0.0]);
    }
}
