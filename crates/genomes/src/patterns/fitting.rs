//! Fitting the weights to the moves that a search chose, by cross-entropy and Adagrad (Duchi and others, 2011).

use std::ops::Range;

use base::Stream;
use search::patterns::{Example, softmax};

use super::knowledge::MAX_WEIGHT;

/// At each step, the weight of a feature that is present is pulled towards 0 by this share of itself. The search seldom
/// chooses what the policy dislikes, so without that a dislike would feed on itself.
const DECAY: f32 = 0.002;
/// The share of the rate that is left at the last step.
const LAST_RATE: f32 = 0.1;

/// A position, and the place among its moves of the one that the search chose.
pub struct Lesson {
    pub example: Example,
    pub chosen: usize,
}

impl Lesson {
    /// The chance of each move under these weights.
    pub(super) fn chances(&self, weights: &[f32], chances: &mut Vec<f32>) {
        chances.clear();
        chances.resize(self.example.moves.len(), 0.0);
        for &(index, feature) in &self.example.features {
            chances[index as usize] += weights[feature as usize];
        }
        softmax(chances);
    }

    /// For each move that places a stone, the slope of the log-likelihood in its sum of weights, and the curvature.
    pub(super) fn residuals(&self, weights: &[f32]) -> Vec<Residual> {
        let mut chances = Vec::new();
        self.chances(weights, &mut chances);
        let residual = |&(index, _): &(u32, u64)| {
            let chance = chances[index as usize];
            Residual {
                slope: f32::from(index as usize == self.chosen) - chance,
                curvature: chance * (1.0 - chance),
            }
        };
        self.example.placings.iter().map(residual).collect()
    }
}

/// What a new feature of some moves could explain.
#[derive(Clone, Copy, Default)]
pub struct Residual {
    pub slope: f32,
    pub curvature: f32,
}

impl Residual {
    /// Keeps a feature that is seldom seen from seeming to explain much.
    const RIDGE: f32 = 4.0;

    /// The weight that one Newton step would give the feature.
    pub fn weight(self) -> f32 {
        (self.slope / (self.curvature + Self::RIDGE)).clamp(-2.0, 2.0)
    }

    /// About how much the log-likelihood would rise with that weight.
    pub fn gain(self) -> f32 {
        self.weight() * self.slope / 2.0
    }
}

impl std::ops::AddAssign for Residual {
    fn add_assign(&mut self, other: Self) {
        self.slope += other.slope;
        self.curvature += other.curvature;
    }
}

#[derive(Clone, Copy)]
pub struct Fitting {
    pub rate: f64,
    /// How often each lesson is learned, on average.
    pub passes: f64,
}

impl Fitting {
    /// The weights of the `fixed` features stay as they are.
    pub(super) fn fit(self, weights: &mut [f32], lessons: &[Lesson], fixed: &[Range<usize>], stream: Stream) {
        let mut rng = stream.rng();
        // An infinite sum of squares makes every step 0.
        let mut squares = vec![1.0f32; weights.len()];
        fixed.iter().for_each(|features| squares[features.clone()].fill(f32::INFINITY));
        let mut slopes = vec![0.0f32; weights.len()];
        let mut chances = Vec::new();
        let steps = (self.passes * lessons.len() as f64) as usize;
        for step in 0..steps {
            let rate = self.rate as f32 * (1.0 - (1.0 - LAST_RATE) * step as f32 / steps as f32);
            let lesson = rng.pick(lessons);
            lesson.chances(weights, &mut chances);
            chances[lesson.chosen] -= 1.0;
            for &(index, feature) in &lesson.example.features {
                slopes[feature as usize] -= chances[index as usize];
            }
            for &(_, feature) in &lesson.example.features {
                let feature = feature as usize;
                let slope = std::mem::take(&mut slopes[feature]);
                // A feature that several moves have takes its one step when it is first met.
                let pull = if slope != 0.0 { DECAY * weights[feature] } else { 0.0 };
                squares[feature] += slope * slope;
                weights[feature] += rate * (slope - pull) / squares[feature].sqrt();
            }
        }
        weights.iter_mut().for_each(|weight| *weight = weight.clamp(-MAX_WEIGHT, MAX_WEIGHT));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Where one of two moves is chosen four times in five, the likeliest weight for its feature is ln 4.
    #[test]
    fn weights_come_to_the_odds_of_the_choices() {
        let example = Example { moves: vec![0, 1], features: vec![(0, 1), (0, 2)], ..Example::default() };
        let lessons: Vec<Lesson> =
            [0, 0, 0, 0, 1].map(|chosen| Lesson { example: example.clone(), chosen }).into();
        let mut weights = [0.0; 3];
        Fitting { rate: 0.5, passes: 4000.0 }.fit(&mut weights, &lessons, &[0..1, 2..3], Stream::new(1));
        assert!((weights[1] - 4f32.ln()).abs() < 0.1, "{weights:?}");
        assert_eq!(weights[2], 0.0);
    }
}
