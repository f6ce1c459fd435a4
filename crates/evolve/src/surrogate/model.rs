//! The fitted surface: a normal posterior over the weights of a window's terms.
//!
//! For games its height is a strength in logits, and a trial's share is the logistic function of the difference. For
//! scores the height is in a unit that keeps the noise of a trial as large as that of games.

use nalgebra::{DMatrix, DVector};
use serde::{Deserialize, Serialize};

use super::axis::Axis;
use super::prior::Prior;
use super::trials::Trial;
use super::window::{Change, OWN_TERMS, SLOPE, Span, Window};

/// How many values of a parameter are tried when the top is sought.
const FINE_LADDER: usize = 81;
const MAX_SWEEPS: usize = 100;
/// About 800 Elo.
pub const GREATEST_DEPTH: f64 = 4.5;
/// The variance of a trial of scores, in the model's unit. Two even games have the same, in logits.
pub const SCORE_VARIANCE: f64 = 2.0;

/// How a trial's lead follows from a difference in height.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Link {
    /// A share has this much of the variance of a single game without draws.
    Games { dispersion: f64 },
    /// A height of 1 is worth this much score.
    Scores { unit: f64 },
}

impl Link {
    /// The information in a trial where this difference is predicted.
    pub fn information(self, difference: f64) -> f64 {
        match self {
            Self::Games { dispersion } => {
                let share = logistic(difference);
                share * (1.0 - share) / dispersion
            }
            Self::Scores { .. } => 1.0 / SCORE_VARIANCE,
        }
    }

    /// A trial's curvature and slope of the log-likelihood, where this difference is predicted.
    pub fn linearise(self, difference: f64, lead: f64) -> (f64, f64) {
        match self {
            Self::Games { dispersion } => {
                // The floor keeps an upset from throwing Newton's step far off.
                let information = self.information(difference).max(0.02 / dispersion);
                (information, ((1.0 + lead) / 2.0 - logistic(difference)) / dispersion)
            }
            // Values with which the program fails lose, as in a game, so that they are tried less.
            Self::Scores { .. } if lead.is_infinite() => {
                Self::Games { dispersion: 1.0 }.linearise(difference, lead.signum())
            }
            Self::Scores { unit } => {
                // Student's t with 5 degrees of freedom, so that a freak score counts for little.
                let residual = lead / unit - difference;
                let information = 6.0 / (5.0 * SCORE_VARIANCE + residual * residual);
                (information, information * residual)
            }
        }
    }
}

/// The mean and the standard deviation of the sum of some weights, each times its number.
pub fn moments(change: &Change, weights: &DVector<f64>, covariance: &DMatrix<f64>) -> (f64, f64) {
    let mean = change.iter().map(|&(term, by)| by * weights[term]).sum();
    let row = |&(one, by): &(usize, f64)| -> f64 {
        change.iter().map(|&(other, and_by)| by * and_by * covariance[(other, one)]).sum()
    };
    (mean, change.iter().map(row).sum::<f64>().max(1e-18).sqrt())
}

pub fn logistic(logits: f64) -> f64 {
    1.0 / (1.0 + libm::exp(-logits))
}

pub fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(one, other)| one * other).sum()
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Model {
    pub window: Window,
    pub prior: Prior,
    pub link: Link,
    pub weights: DVector<f64>,
    pub covariance: DMatrix<f64>,
    /// The highest point of the mean surface.
    pub best: Vec<f64>,
    /// How many trials counted in the last fit.
    pub support: f64,
    /// How far below the top points are still worth trying. Far down, no simple surface fits.
    pub depth: f64,
}

impl Model {
    /// The model before any result, whose best point is `start`.
    pub fn new(axes: &[Axis], start: Vec<f64>) -> Self {
        let window = Window::around(axes, &start, &vec![1.0; axes.len()]);
        let prior = Prior::new(axes.len());
        let (weights, deviations) = prior.moments(&window);
        let covariance = DMatrix::from_diagonal(&deviations.map(|deviation| deviation * deviation));
        Self {
            window,
            prior,
            link: Link::Games { dispersion: 0.5 },
            weights,
            covariance,
            best: start,
            support: 0.0,
            depth: GREATEST_DEPTH,
        }
    }

    pub fn height<T: Copy + Into<f64>>(&self, point: &[T]) -> f64 {
        dot(&self.window.terms(point), self.weights.as_slice())
    }

    /// How the height changes with one parameter, while the others stay at `point`.
    pub fn slice(&self, point: &[f64], parameter: usize) -> impl Fn(&[f64; OWN_TERMS]) -> f64 + use<> {
        let mut own: [f64; OWN_TERMS] =
            std::array::from_fn(|term| self.weights[OWN_TERMS * parameter + term]);
        for (other, term) in self.window.partners(parameter) {
            own[SLOPE] += self.weights[term] * self.window.spans[other].offset(point[other]);
        }
        move |terms| dot(&own, terms)
    }

    /// Moves `best` to the top of the surface, one parameter at a time.
    pub fn climb(&mut self, axes: &[Axis]) {
        let ladder = |(span, axis): (&Span, &Axis)| -> Vec<_> {
            span.ladder(axis, FINE_LADDER).into_iter().map(|gene| (gene, span.terms(gene))).collect()
        };
        let ladders: Vec<_> = self.window.spans.iter().zip(axes).map(ladder).collect();
        for _ in 0..MAX_SWEEPS {
            let before = self.best.clone();
            for (parameter, ladder) in ladders.iter().enumerate() {
                let height = self.slice(&self.best, parameter);
                let heights = ladder.iter().map(|(gene, terms)| (*gene, height(terms)));
                if let Some((gene, _)) = heights.max_by(|one, other| one.1.total_cmp(&other.1)) {
                    self.best[parameter] = gene;
                }
            }
            if self.best == before {
                break;
            }
        }
    }

    /// As in CLOP, the depth shrinks with the error of the fit, so that the error of the model's form shrinks too.
    pub fn depth_for(parameters: usize, support: f64) -> f64 {
        GREATEST_DEPTH.min(5.0 * (parameters + 1) as f64 / support.max(1.0).sqrt())
    }

    /// How much a point that is this far below the top is worth trying.
    pub fn relevance(&self, depth: f64) -> f64 {
        1.0 / (1.0 + (depth.max(0.0) / self.depth).powi(2))
    }

    /// How much such a point counts once it has been tried.
    pub fn weight_in_fit(&self, depth: f64) -> f64 {
        self.relevance(0.45 * depth)
    }

    /// Takes in one more trial without a new fit, by a Kalman step.
    pub fn update(&mut self, trial: Trial<'_>) {
        let contrast = self.window.contrast(trial.points);
        let (information, slope) = self.link.linearise(contrast.dot(&self.weights), trial.lead);
        let [first, second] = trial.points.map(|point| self.height(point));
        let weight = self.weight_in_fit(self.height(&self.best) - first.min(second));
        let direction = &self.covariance * &contrast;
        let damping = 1.0 + weight * information * direction.dot(&contrast);
        self.weights.axpy(weight * slope / damping, &direction, 1.0);
        self.covariance.ger(-weight * information / damping, &direction, &direction, 1.0);
    }
}
