//! What is expected of the model's weights before any result, and how that is learned from the results too.
//!
//! Each parameter is expected to bend down, with its top near the anchor. Its scale says by how much, and so how much it
//! matters. The scales, the distance of the tops, the waves and the products are all sized by their marginal likelihood
//! (empirical Bayes), which is why there is nothing to set.

use nalgebra::{DMatrix, DVector, SMatrix, SVector};
use serde::{Deserialize, Serialize};

use super::window::{BEND, OWN_TERMS, PEAK, SLOPE, Window};

type Block = SMatrix<f64, OWN_TERMS, OWN_TERMS>;
type Column = SVector<f64, OWN_TERMS>;

// These were chosen on the simulated bots of the example `tuning`, with other seeds than its figures have.
/// The standard deviation of a bend and of each wave, as shares of the parameter's scale and of its roughness.
const BEND_DEVIATION: f64 = 0.27;
const WAVES: [f64; 3] = [1.0, 0.3, 0.09];
const DISTANCE: Size = Size { usual: 0.4, spread: 0.4 };
const ROUGHNESS: Size = Size { usual: 0.055, spread: 0.9 };
/// The typical scale, times the root of the number of parameters.
const SCALE: Size = Size { usual: 4.5, spread: 1.7 };
/// The spread of the scales around the typical one.
const SCALE_SPREAD: f64 = 0.7;
const USUAL_INTERACTION: f64 = 0.17;
/// A start may sit on a hill far narrower than its range. These are the odds of that, and the mean and the standard
/// deviation of the peak with such a hill and without.
const ODDS_OF_A_PEAK: f64 = 0.03;
const PEAKS: [[f64; 2]; 2] = [[0.0, 0.005], [1.0, 1.0]];
const SCALES: [f64; 2] = [1e-3, 1e3];

/// A log-normal belief about a positive size: its median, and the standard deviation of its logarithm.
#[derive(Clone, Copy)]
struct Size {
    usual: f64,
    spread: f64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Prior {
    /// For each parameter, what it is expected to cost to move it one radius from its best value.
    pub scales: Vec<f64>,
    /// For each parameter, whether the results show a peak at its start.
    pub peaks: Vec<bool>,
    /// The usual distance from an anchor to the best value, in radii.
    distance: f64,
    /// The size of the waves.
    roughness: f64,
    /// The size of the products.
    interaction: f64,
}

/// What the results say of one parameter's own weights, with all other weights integrated out.
struct Evidence {
    information: Block,
    pull: Column,
}

impl Evidence {
    /// The log marginal likelihood of a prior with these means and standard deviations, up to a constant.
    fn likelihood(&self, (means, deviations): (Column, Column)) -> f64 {
        let spread = Block::from_diagonal(&deviations);
        let Some(factor) = (Block::identity() + spread * self.information * spread).cholesky() else {
            return f64::NEG_INFINITY;
        };
        let surprise = spread * (self.pull - self.information * means);
        let at_the_means = self.pull.dot(&means) - 0.5 * means.dot(&(self.information * means));
        at_the_means + 0.5 * (surprise.dot(&factor.solve(&surprise)) - libm::log(factor.determinant()))
    }
}

impl Size {
    /// The next guess: half way from `now` to the root mean square of the posterior.
    ///
    /// All sizes move at once, and whole steps would make them swing. A scale that is too small sends the best guess
    /// much too far, where one that is too large only holds it back.
    fn revise(self, now: f64, likelihood: impl Fn(f64) -> f64) -> f64 {
        let sizes = (-10..=10).map(|step| now * libm::exp(0.25 * f64::from(step)));
        let posterior =
            |size: f64| likelihood(size) - 0.5 * (libm::log(size / self.usual) / self.spread).powi(2);
        let scored: Vec<(f64, f64)> = sizes.map(|size| (size, posterior(size))).collect();
        let highest = scored.iter().map(|&(_, score)| score).fold(f64::NEG_INFINITY, f64::max);
        let moment = |power: i32| -> f64 {
            scored.iter().map(|&(size, score)| size.powi(power) * libm::exp(score - highest)).sum()
        };
        let guess = (moment(2) / moment(0)).sqrt();
        if guess.is_finite() { (now * guess).sqrt() } else { now }
    }
}

impl Prior {
    fn usual_scale(parameters: usize) -> f64 {
        SCALE.usual / (parameters as f64).sqrt()
    }

    pub fn new(parameters: usize) -> Self {
        Self {
            scales: vec![Self::usual_scale(parameters); parameters],
            peaks: vec![false; parameters],
            distance: DISTANCE.usual,
            roughness: ROUGHNESS.usual,
            interaction: USUAL_INTERACTION,
        }
    }

    /// The means and standard deviations of one parameter's own weights.
    fn block((scale, has_peak): (f64, bool), distance: f64, roughness: f64) -> (Column, Column) {
        let mut means = Column::zeros();
        means[BEND] = -scale;
        let mut deviations = Column::zeros();
        deviations[SLOPE] = 2.0 * distance;
        deviations[BEND] = BEND_DEVIATION;
        for (deviation, wave) in deviations.iter_mut().skip(PEAK + 1).zip(WAVES) {
            *deviation = roughness * wave;
        }
        deviations *= scale;
        [means[PEAK], deviations[PEAK]] = PEAKS[usize::from(has_peak)];
        (means, deviations)
    }

    /// The mean and the standard deviation of every weight.
    pub fn moments(&self, window: &Window) -> (DVector<f64>, DVector<f64>) {
        let mut means = Vec::new();
        let mut deviations = Vec::new();
        for (&scale, &has_peak) in self.scales.iter().zip(&self.peaks) {
            let (own_means, own_deviations) = Self::block((scale, has_peak), self.distance, self.roughness);
            means.extend(own_means.iter());
            deviations.extend(own_deviations.iter());
        }
        // Larger products among many parameters would leave the surface with no top.
        let size = self.interaction * 2.0 / (self.scales.len() as f64).sqrt();
        for [one, other] in window.products() {
            means.push(0.0);
            deviations.push(size * (self.scales[one] * self.scales[other]).sqrt());
        }
        (means.into(), deviations.into())
    }

    /// Multiplies a parameter's scale, as when its radius changes.
    pub fn rescale(&mut self, parameter: usize, factor: f64) {
        self.scales[parameter] = (self.scales[parameter] * factor).clamp(SCALES[0], SCALES[1]);
    }

    /// Moves towards the prior that best explains the results, given the posterior under this one.
    pub fn learn(&mut self, window: &Window, weights: &DVector<f64>, covariance: &DMatrix<f64>) {
        let (means, deviations) = self.moments(window);
        let evidence = |parameter: usize| {
            let first = OWN_TERMS * parameter;
            let posterior = covariance.fixed_view::<OWN_TERMS, OWN_TERMS>(first, first).into_owned();
            let posterior = posterior.cholesky()?.inverse();
            let prior =
                Block::from_diagonal(&deviations.fixed_rows::<OWN_TERMS>(first).map(|size| size.powi(-2)));
            let pull = posterior * weights.fixed_rows(first) - prior * means.fixed_rows(first);
            Some(Evidence { information: posterior - prior, pull })
        };
        let Some(evidence) = (0..self.scales.len()).map(evidence).collect::<Option<Vec<_>>>() else { return };
        let Self { scales, peaks, distance, roughness, interaction } = self.clone();
        let of_all = |factor: f64, distance: f64, roughness: f64| -> f64 {
            let own = |(parameter, own): (usize, &Evidence)| {
                own.likelihood(Self::block(
                    (factor * scales[parameter], peaks[parameter]),
                    distance,
                    roughness,
                ))
            };
            evidence.iter().enumerate().map(own).sum()
        };
        self.distance = DISTANCE.revise(distance, |size| of_all(1.0, size, roughness));
        self.roughness = ROUGHNESS.revise(roughness, |size| of_all(1.0, distance, size));

        // Each scale is held near the others, so they could hardly move unless they also moved together.
        let powers: f64 = scales.iter().map(|&scale| libm::pow(scale, 0.75)).sum();
        let typical = libm::pow(powers / scales.len() as f64, 1.0 / 0.75);
        let of_typical = Size { usual: Self::usual_scale(scales.len()), ..SCALE };
        let factor = of_typical.revise(typical, |size| of_all(size / typical, distance, roughness)) / typical;
        // A median lies a little below such a mean.
        let of_one = Size { usual: 0.94 * typical, spread: SCALE_SPREAD };
        for (parameter, own) in evidence.iter().enumerate() {
            let likelihood =
                |size, has_peak| own.likelihood(Self::block((size, has_peak), distance, roughness));
            let scale = scales[parameter];
            self.peaks[parameter] =
                likelihood(scale, true) + libm::log(ODDS_OF_A_PEAK) > likelihood(scale, false);
            self.scales[parameter] = of_one.revise(scale, |size| likelihood(size, peaks[parameter]));
            self.rescale(parameter, factor);
        }

        // MacKay's update, with two imagined products of the usual size.
        let mut squares = 2.0 * USUAL_INTERACTION.powi(2);
        let mut determined = 2.0;
        for term in window.first_product()..window.term_count() {
            squares += (weights[term] * interaction / deviations[term]).powi(2);
            determined += 1.0 - covariance[(term, term)] / deviations[term].powi(2);
        }
        self.interaction = (interaction * (squares / determined).sqrt()).sqrt();
    }
}
