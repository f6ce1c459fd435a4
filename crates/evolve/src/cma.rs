//! CMA-ES with active covariance updates, as in Hansen, "The CMA Evolution Strategy: A Tutorial" (2016),
//! whose equation numbers are cited. The diagonal form is that of Ros and Hansen (2008).

use std::sync::Arc;

use base::{Error, Result, Stream, within};
use nalgebra::DMatrix;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::optimiser::{checked_space, space_of};
use crate::selection::ranking;
use crate::{Candidate, Genes, Genome, Optimiser};

const MOST_FULL_DIMENSIONS: usize = 1000;
/// Variances and step sizes stay between this and its inverse, however flat or noisy the fitness.
const TINY: f64 = 1e-30;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// 0 takes the tutorial's 4 + 3 ln(genes).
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
    /// Row after row, or just the diagonal.
    covariance: Vec<f64>,
    /// The covariance's eigenvectors one after another; none for the diagonal form.
    axes: Vec<f64>,
    /// The square roots of its eigenvalues.
    lengths: Vec<f64>,
}

/// The tutorial's table 1.
struct Constants {
    weights: Vec<f64>,
    mu_eff: f64,
    c_sigma: f64,
    d_sigma: f64,
    c_c: f64,
    c_1: f64,
    c_mu: f64,
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}

/// `target = keep * target + add * source`.
fn blend(target: &mut [f64], keep: f64, add: f64, source: &[f64]) {
    target.iter_mut().zip(source).for_each(|(target, source)| *target = keep * *target + add * source);
}

impl Settings {
    fn population(&self, dimensions: usize) -> usize {
        if self.population == 0 { 4 + (3.0 * libm::log(dimensions as f64)) as usize } else { self.population }
    }

    fn constants(&self, dimensions: usize) -> Constants {
        let (n, lambda) = (dimensions as f64, self.population(dimensions));
        let raw: Vec<f64> =
            (1..=lambda).map(|rank| libm::log((lambda + 1) as f64 / 2.0 / rank as f64)).collect(); // (49)
        let (good, bad) = raw.split_at(lambda / 2);
        let [good_sum, bad_sum] = [good, bad].map(|weights| weights.iter().sum::<f64>());
        let (mu_eff, mu_eff_bad) = (good_sum * good_sum / dot(good, good), bad_sum * bad_sum / dot(bad, bad));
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
        self.axes
            .chunks(point.len())
            .zip(along_axes)
            .for_each(|(axis, amount)| blend(&mut point, 1.0, amount, axis));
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
            self.covariance
                .iter_mut()
                .zip(step)
                .for_each(|(variance, step)| *variance += weight * step * step);
        } else {
            self.covariance
                .chunks_mut(step.len())
                .zip(step)
                .for_each(|(row, own)| blend(row, 1.0, weight * own, step));
        }
    }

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
        let mean = space_of(genome)?.point(&crate::genome::founder(genome, start, 0, stream));
        let n = mean.len();
        within("population", self.population(n), 4..=100_000)?;
        within("sigma", self.sigma, 1e-9..=1e9)?;
        crate::genome::check_room(genome, self.population(n)).map_err(|error| error.under("population"))?;
        if !self.diagonal && n > MOST_FULL_DIMENSIONS {
            let mend = format!(
                "a full covariance suits up to {MOST_FULL_DIMENSIONS} genes, and there are {n}; set this to true"
            );
            return Err(Error::input(mend).under("diagonal"));
        }
        let identity = || (0..n * n).map(|entry| f64::from(entry % (n + 1) == 0)).collect::<Vec<_>>();
        let (covariance, axes) =
            if self.diagonal { (vec![1.0; n], Vec::new()) } else { (identity(), identity()) };
        let (sigma_path, covariance_path, lengths) = (vec![0.0; n], vec![0.0; n], vec![1.0; n]);
        Ok(State {
            generation: 0,
            mean,
            sigma: self.sigma,
            sigma_path,
            covariance_path,
            covariance,
            axes,
            lengths,
        })
    }

    fn ask(&self, state: &State, genome: &dyn Genome, stream: Stream) -> Vec<Candidate> {
        let sample = |index: usize| {
            let mut rng = stream.at(index as u64).rng();
            let mut point = state.rotate(state.lengths.iter().map(|length| length * rng.normal()).collect()); // (39)
            blend(&mut point, state.sigma, 1.0, &state.mean); // (40)
            Arc::new(checked_space(genome).genes(point))
        };
        Candidate::rivals(
            (0..self.population(state.mean.len())).into_par_iter().map(sample).collect::<Vec<_>>(),
        )
    }

    fn tell(&self, state: &mut State, genome: &dyn Genome, candidates: &[Candidate], fitness: &[f64]) {
        let n = state.mean.len() as f64;
        let Constants { weights, mu_eff, c_sigma, d_sigma, c_c, c_1, c_mu } =
            self.constants(state.mean.len());
        let step_of = |index: usize| {
            let mut step = checked_space(genome).point(&candidates[index].genes);
            blend(&mut step, 1.0 / state.sigma, -1.0 / state.sigma, &state.mean);
            // Limits and rounding move a sample, and it must not then look far longer than it was drawn.
            let white = state.whiten(&step);
            let shrink = ((n.sqrt() + 6.0) / dot(&white, &white).sqrt()).min(1.0);
            step.iter_mut().for_each(|part| *part *= shrink);
            (step, shrink * shrink * dot(&white, &white))
        };
        let steps: Vec<(Vec<f64>, f64)> = ranking(fitness).into_iter().map(step_of).collect();

        let mut shift = vec![0.0; state.mean.len()];
        steps
            .iter()
            .zip(&weights)
            .for_each(|((step, _), weight)| blend(&mut shift, 1.0, weight.max(0.0), step)); // (41)
        blend(&mut state.mean, 1.0, state.sigma, &shift); // (42)

        state.generation += 1;
        let white = state.rotate(state.whiten(&shift));
        blend(&mut state.sigma_path, 1.0 - c_sigma, (c_sigma * (2.0 - c_sigma) * mu_eff).sqrt(), &white); // (43)
        let expected_length = n.sqrt() * (1.0 - 1.0 / (4.0 * n) + 1.0 / (21.0 * n * n));
        let stretch = dot(&state.sigma_path, &state.sigma_path).sqrt() / expected_length;
        let growth = libm::exp((c_sigma / d_sigma * (stretch - 1.0)).min(1.0)); // (44)
        state.sigma = (state.sigma * growth).clamp(TINY, 1.0 / TINY);

        let warmth = (1.0 - libm::pow(1.0 - c_sigma, 2.0 * state.generation as f64)).sqrt();
        let h_sigma = f64::from(stretch / warmth < 1.4 + 2.0 / (n + 1.0));
        blend(&mut state.covariance_path, 1.0 - c_c, h_sigma * (c_c * (2.0 - c_c) * mu_eff).sqrt(), &shift); // (45)

        let keep = 1.0 + c_1 * (1.0 - h_sigma) * c_c * (2.0 - c_c) - c_1 - c_mu * weights.iter().sum::<f64>(); // (47)
        state.covariance.iter_mut().for_each(|entry| *entry *= keep);
        state.add_outer(c_1, &state.covariance_path.clone());
        for ((step, white_square), &weight) in steps.iter().zip(&weights) {
            state.add_outer(
                c_mu * if weight < 0.0 { weight * n / (white_square + 1e-12) } else { weight },
                step,
            ); // (46)
        }
        // The covariance changes slowly when there are many genes, and decomposing it is the costly part.
        let lag = if self.diagonal { 1 } else { (1.0 / (10.0 * n * (c_1 + c_mu))).ceil() as u64 };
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
