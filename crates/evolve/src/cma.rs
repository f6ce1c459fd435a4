//! CMA-ES with active covariance updates, as in Hansen, "The CMA Evolution Strategy: A Tutorial" (2016),
//! whose equation numbers are cited. The diagonal form is that of Ros and Hansen (2008).
//!
//! It does not restart, and has no handling of noise. A sample beyond the limit of the space is moved onto it.

use std::sync::Arc;

use base::{Error, Result, Stream, parallel, within};
use nalgebra::DMatrix;
use serde::{Deserialize, Serialize};

use crate::optimiser::{checked_space, space_of};
use crate::population::{check_room, founder};
use crate::selection::ranking;
use crate::{Candidate, Genes, Genome, Optimiser};

const MAX_FULL_DIMENSIONS: usize = 1000;
/// Variances and step sizes stay between this and its inverse, however flat or noisy the fitness.
const TINY: f64 = 1e-30;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// How many samples are scored in each generation. 0 takes the tutorial's 4 + 3 ln(genes).
    pub population: usize,
    /// The first step size.
    pub sigma: f64,
    /// Whether to learn only a variance for each gene, which scales to many genes.
    pub diagonal: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { population: 0, sigma: 1.0, diagonal: false }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    generation: u64,
    mean: Vec<f64>,
    sigma: f64,
    sigma_path: Vec<f64>,
    covariance_path: Vec<f64>,
    /// The covariance matrix row after row, or just its diagonal.
    covariance: Vec<f64>,
    /// The covariance's eigenvectors one after another; none for the diagonal form.
    axes: Vec<f64>,
    /// The square roots of its eigenvalues.
    lengths: Vec<f64>,
}

/// The tutorial's table 1.
struct Constants {
    /// The recombination weights, from the fittest down. Those of the worse half are negative.
    weights: Vec<f64>,
    /// The variance effective selection mass.
    mu_eff: f64,
    /// The learning rate of the step size's path, and the damping of the step size.
    c_sigma: f64,
    d_sigma: f64,
    /// The learning rates of the covariance's path, of its rank-one update and of its rank-mu update.
    c_c: f64,
    c_1: f64,
    c_mu: f64,
}

/// How far one sample lies from the mean, in units of sigma.
struct Step {
    offset: Vec<f64>,
    /// The square of its Mahalanobis length.
    white_square: f64,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// `target = keep * target + add * source`.
fn combine(target: &mut [f64], keep: f64, add: f64, source: &[f64]) {
    for (target, source) in target.iter_mut().zip(source) {
        *target = keep * *target + add * source;
    }
}

impl Settings {
    fn population(&self, dimensions: usize) -> usize {
        if self.population == 0 { 4 + (3.0 * libm::log(dimensions as f64)) as usize } else { self.population }
    }

    fn constants(&self, dimensions: usize) -> Constants {
        let n = dimensions as f64;
        let lambda = self.population(dimensions);
        let raw: Vec<f64> =
            (1..=lambda).map(|rank| libm::log((lambda + 1) as f64 / 2.0 / rank as f64)).collect(); // (49)
        let (good, bad) = raw.split_at(lambda / 2);
        let good_sum: f64 = good.iter().sum();
        let bad_sum: f64 = bad.iter().sum();
        let mu_eff = good_sum * good_sum / dot(good, good);
        let mu_eff_bad = bad_sum * bad_sum / dot(bad, bad);
        let speed = if self.diagonal { (n + 2.0) / 3.0 } else { 1.0 };
        let c_1 = speed * 2.0 / ((n + 1.3) * (n + 1.3) + mu_eff); // (57)
        let c_mu =
            (speed * 2.0 * (mu_eff - 2.0 + 1.0 / mu_eff) / ((n + 2.0) * (n + 2.0) + mu_eff)).min(1.0 - c_1); // (58)
        let negative = (1.0 + c_1 / c_mu)
            .min(1.0 + 2.0 * mu_eff_bad / (mu_eff + 2.0))
            .min((1.0 - c_1 - c_mu) / (n * c_mu));
        let weights = raw
            .iter()
            .map(|&raw| if raw >= 0.0 { raw / good_sum } else { -negative * raw / bad_sum })
            .collect(); // (53)
        let c_sigma = (mu_eff + 2.0) / (n + mu_eff + 5.0); // (55)
        let d_sigma = 1.0 + 2.0 * (((mu_eff - 1.0) / (n + 1.0)).sqrt() - 1.0).max(0.0) + c_sigma;
        let c_c = (4.0 + mu_eff / n) / (n + 4.0 + 2.0 * mu_eff / n); // (56)
        Constants { weights, mu_eff, c_sigma, d_sigma, c_c, c_1, c_mu }
    }
}

impl State {
    /// From coordinates along the axes to genes.
    fn rotate(&self, along_axes: Vec<f64>) -> Vec<f64> {
        if self.axes.is_empty() {
            return along_axes;
        }
        let mut point = vec![0.0; along_axes.len()];
        for (axis, amount) in self.axes.chunks(along_axes.len()).zip(along_axes) {
            combine(&mut point, 1.0, amount, axis);
        }
        point
    }

    /// A step along the axes, in standard deviations.
    fn whiten(&self, step: &[f64]) -> Vec<f64> {
        let along = |index: usize| {
            if self.axes.is_empty() { step[index] } else { dot(&self.axes[index * step.len()..], step) }
        };
        self.lengths.iter().enumerate().map(|(index, length)| along(index) / length).collect()
    }

    /// Adds `weight` times the outer product of `step` with itself.
    fn add_outer(&mut self, weight: f64, step: &[f64]) {
        if self.axes.is_empty() {
            for (variance, step) in self.covariance.iter_mut().zip(step) {
                *variance += weight * step * step;
            }
        } else {
            for (row, own) in self.covariance.chunks_mut(step.len()).zip(step) {
                combine(row, 1.0, weight * own, step);
            }
        }
    }

    /// The step from the mean to a sample.
    fn step_to(&self, sample: Vec<f64>) -> Step {
        let n = self.mean.len() as f64;
        let mut offset = sample;
        combine(&mut offset, 1.0 / self.sigma, -1.0 / self.sigma, &self.mean);
        // Limits and rounding move a sample, and it must not then look far longer than it was drawn.
        let white = self.whiten(&offset);
        let white_square = dot(&white, &white);
        let shrink = ((n.sqrt() + 6.0) / white_square.sqrt()).min(1.0);
        for part in &mut offset {
            *part *= shrink;
        }
        Step { offset, white_square: shrink * shrink * white_square }
    }

    /// Moves the mean by the weighted mean of the better steps, and returns that shift in units of sigma.
    fn recombine(&mut self, constants: &Constants, steps: &[Step]) -> Vec<f64> {
        let mut shift = vec![0.0; self.mean.len()];
        for (step, weight) in steps.iter().zip(&constants.weights) {
            combine(&mut shift, 1.0, weight.max(0.0), &step.offset); // (41)
        }
        combine(&mut self.mean, 1.0, self.sigma, &shift); // (42)
        shift
    }

    /// Cumulative step-size adaptation. Returns `h_sigma`: 0 while the path is too long to learn from, and else 1.
    fn adapt_sigma(&mut self, constants: &Constants, shift: &[f64]) -> f64 {
        let &Constants { mu_eff, c_sigma, d_sigma, .. } = constants;
        let n = self.mean.len() as f64;
        let white = self.rotate(self.whiten(shift));
        combine(&mut self.sigma_path, 1.0 - c_sigma, (c_sigma * (2.0 - c_sigma) * mu_eff).sqrt(), &white); // (43)
        let expected_length = n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n));
        let stretch = dot(&self.sigma_path, &self.sigma_path).sqrt() / expected_length;
        let growth = libm::exp((c_sigma / d_sigma * (stretch - 1.0)).min(1.0)); // (44)
        self.sigma = (self.sigma * growth).clamp(TINY, 1.0 / TINY);

        // The path begins at zero, so it is short in the first generations.
        let warm_up = (1.0 - libm::pow(1.0 - c_sigma, 2.0 * self.generation as f64)).sqrt();
        f64::from(stretch / warm_up < 1.4 + 2.0 / (n + 1.0))
    }

    /// The rank-one and rank-mu updates of the covariance.
    fn adapt_covariance(&mut self, constants: &Constants, steps: &[Step], shift: &[f64], h_sigma: f64) {
        let &Constants { ref weights, mu_eff, c_c, c_1, c_mu, .. } = constants;
        let n = self.mean.len() as f64;
        combine(&mut self.covariance_path, 1.0 - c_c, h_sigma * (c_c * (2.0 - c_c) * mu_eff).sqrt(), shift); // (45)

        let keep = 1.0 + c_1 * (1.0 - h_sigma) * c_c * (2.0 - c_c) - c_1 - c_mu * weights.iter().sum::<f64>(); // (47)
        for entry in &mut self.covariance {
            *entry *= keep;
        }
        self.add_outer(c_1, &self.covariance_path.clone());
        for (step, &weight) in steps.iter().zip(weights) {
            let weight = if weight < 0.0 { weight * n / (step.white_square + 1e-12) } else { weight }; // (46)
            self.add_outer(c_mu * weight, &step.offset);
        }
    }

    /// Finds the axes and their lengths from the covariance.
    fn decompose(&mut self) {
        let n = self.mean.len();
        let variances = if self.axes.is_empty() {
            self.covariance.clone()
        } else {
            let matrix = DMatrix::from_row_slice(n, n, &self.covariance);
            // Should it not converge, the last axes serve for a while longer.
            let Some(eigen) = matrix.try_symmetric_eigen(f64::EPSILON, 100 * n) else { return };
            self.axes = eigen.eigenvectors.as_slice().to_vec();
            eigen.eigenvalues.as_slice().to_vec()
        };
        let floor = variances.iter().fold(TINY, |floor: f64, variance| floor.max(variance * 1e-14));
        self.lengths = variances.iter().map(|variance| variance.max(floor).sqrt()).collect();
    }
}

impl Optimiser for Settings {
    type State = State;

    fn begin(&self, genome: &dyn Genome, start: Option<&Genes>, stream: Stream) -> Result<State> {
        let mean = space_of(genome)?.point(&founder(genome, start, 0, stream));
        let n = mean.len();
        within("population", self.population(n), 4..=100_000)?;
        within("sigma", self.sigma, 1e-9..=1e9)?;
        check_room(genome, self.population(n)).map_err(|error| error.under("population"))?;
        if !self.diagonal && n > MAX_FULL_DIMENSIONS {
            let mend = format!(
                "a full covariance suits up to {MAX_FULL_DIMENSIONS} genes, and there are {n}; set this to true"
            );
            return Err(Error::input(mend).under("diagonal"));
        }
        let identity = || (0..n * n).map(|entry| f64::from(entry % (n + 1) == 0)).collect::<Vec<_>>();
        Ok(State {
            generation: 0,
            mean,
            sigma: self.sigma,
            sigma_path: vec![0.0; n],
            covariance_path: vec![0.0; n],
            covariance: if self.diagonal { vec![1.0; n] } else { identity() },
            axes: if self.diagonal { Vec::new() } else { identity() },
            lengths: vec![1.0; n],
        })
    }

    fn ask(&self, state: &State, genome: &dyn Genome, stream: Stream) -> Vec<Candidate> {
        let sample = |index: usize| {
            let mut rng = stream.at(index as u64).rng();
            let mut point = state.rotate(state.lengths.iter().map(|length| length * rng.normal()).collect()); // (39)
            combine(&mut point, state.sigma, 1.0, &state.mean); // (40)
            Arc::new(checked_space(genome).genes(point).made_by("sample"))
        };
        Candidate::rivals(parallel::map(0..self.population(state.mean.len()), sample))
    }

    fn tell(&self, state: &mut State, genome: &dyn Genome, candidates: &[Candidate], fitness: &[f64]) {
        let space = checked_space(genome);
        let constants = self.constants(state.mean.len());
        let step_of = |index: usize| state.step_to(space.point(&candidates[index].genes));
        let steps: Vec<Step> = ranking(fitness).into_iter().map(step_of).collect();

        state.generation += 1;
        let shift = state.recombine(&constants, &steps);
        let h_sigma = state.adapt_sigma(&constants, &shift);
        state.adapt_covariance(&constants, &steps, &shift, h_sigma);

        // The covariance changes slowly when there are many genes, and decomposing it is the costly part.
        let n = state.mean.len() as f64;
        let learning_rate = constants.c_1 + constants.c_mu;
        let lag = if self.diagonal { 1 } else { (1.0 / (10.0 * n * learning_rate)).ceil() as u64 };
        if state.generation.is_multiple_of(lag) {
            state.decompose();
        }
    }

    fn adopt(&self, state: &mut State, genome: &dyn Genome, genes: Arc<Genes>) {
        state.mean = checked_space(genome).point(&genes);
    }

    fn best(&self, state: &State, genome: &dyn Genome) -> Arc<Genes> {
        Arc::new(checked_space(genome).genes(state.mean.iter().copied()))
    }
}
