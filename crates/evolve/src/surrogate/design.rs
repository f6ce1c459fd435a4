//! Choosing the next trials: those that most reduce the doubt about where the top is.
//!
//! For each parameter, the doubts are whether a lower and whether a higher value beats the best. A pair of points is
//! improved one parameter at a time (coordinate exchange), for the variance that it takes from those comparisons.

use base::Rng;
use nalgebra::{DMatrix, DVector};

use super::axis::Axis;
use super::model::{Model, moments};
use super::window::{Change, Span};

/// How many values of a parameter are tried as rivals of the best.
const RIVALS: usize = 33;
/// A trial's value is picked among the ends of the span, and a random one from each of this many parts.
const PARTS: usize = 6;
/// A pair begins on opposite sides of the best point, with this standard deviation in radii.
const FIRST_STEP: f64 = 0.25;
/// These shares of the trials stay near the best point, and have that point itself as a side. Otherwise a model that
/// took a hill on a plain for a gentle slope would only ever try the plain, and never learn better.
const NEAR_TRIALS: f64 = 0.4;
const TRIALS_OF_THE_BEST: f64 = 0.05;
/// So often a parameter goes back to its start, which is the only way to find a peak there.
const VALUES_AT_THE_START: f64 = 0.05;
const TAIL_FREEDOM: f64 = 20.0;

/// The comparison of the best with its likeliest rival among some genes, scaled by what a little less doubt is worth.
fn doubt(model: &Model, parameter: usize, genes: impl Iterator<Item = f64>) -> Option<Change> {
    let rival = |gene: f64| {
        let change = model.window.change(&model.best, parameter, gene);
        let (gain, deviation) = moments(&change, &model.weights, &model.covariance);
        let z = (-gain / deviation).max(0.0);
        // Student's tails keep some doubt of what the model has ruled out.
        let density = libm::pow(1.0 + z * z / TAIL_FREEDOM, -0.5 - 0.5 * TAIL_FREEDOM);
        // This is close to the expected improvement, whose derivative by the variance is `density / deviation`.
        let improvement = deviation * density * (1.0 + 0.5 * z) / (1.0 + z).powi(2);
        (improvement, (density / deviation).sqrt(), change)
    };
    let (_, worth, change) = genes.map(rival).max_by(|one, other| one.0.total_cmp(&other.0))?;
    Some(change.into_iter().map(|(term, by)| (term, worth * by)).collect())
}

/// The trials of one generation, while they are chosen.
pub struct Design<'a> {
    model: &'a Model,
    axes: &'a [Axis],
    /// The height of the best point.
    top: f64,
    /// The covariance of the weights, as it will be after the trials that are chosen so far.
    covariance: DMatrix<f64>,
    /// The covariance of each doubt with each weight.
    doubts: DMatrix<f64>,
}

/// What the model makes of a point.
struct Prospect {
    height: f64,
    /// The covariance of that height with each doubt.
    doubts: DVector<f64>,
}

impl<'a> Design<'a> {
    pub fn new(model: &'a Model, axes: &'a [Axis]) -> Self {
        let mut changes = Vec::new();
        for (parameter, (span, axis)) in model.window.spans.iter().zip(axes).enumerate() {
            let best = model.best[parameter];
            let genes = span.ladder(axis, RIVALS);
            changes.extend(doubt(model, parameter, genes.iter().copied().filter(|&gene| gene < best)));
            changes.extend(doubt(model, parameter, genes.iter().copied().filter(|&gene| gene > best)));
        }
        let mut doubts = DMatrix::zeros(model.weights.len(), changes.len());
        for (change, mut column) in changes.iter().zip(doubts.column_iter_mut()) {
            for &(term, by) in change {
                column.axpy(by, &model.covariance.column(term), 1.0);
            }
        }
        let top = model.height(&model.best);
        Self { model, axes, top, covariance: model.covariance.clone(), doubts: doubts.transpose() }
    }

    pub fn next_pair(&mut self, rng: &mut Rng) -> [Vec<f64>; 2] {
        let model = self.model;
        let reach = if rng.chance(NEAR_TRIALS) { 0.6 * libm::exp(-0.8 * rng.unit()) } else { 2.0 };
        let reaches = [reach, if rng.chance(TRIALS_OF_THE_BEST) { 0.0 } else { reach }];
        let mut points = [model.best.clone(), model.best.clone()];
        for (parameter, span) in model.window.spans.iter().enumerate() {
            let step = FIRST_STEP * reach.min(1.0) * span.radius * rng.normal();
            points[0][parameter] = self.axes[parameter].snap(model.best[parameter] + step);
            points[1][parameter] = self.axes[parameter].snap(model.best[parameter] - step);
        }
        let mut prospects = points.each_ref().map(|point| {
            let terms = DVector::from(model.window.terms(point));
            Prospect { height: terms.dot(&model.weights), doubts: &self.doubts * terms }
        });
        let mut order: Vec<usize> = (0..self.axes.len()).collect();
        rng.shuffle(&mut order);
        for parameter in order {
            self.exchange(&mut points, &mut prospects, parameter, reaches, rng);
        }

        // What this trial will show does not depend on its result, so the next can allow for it.
        let contrast = model.window.contrast([&points[0], &points[1]]);
        let direction = &self.covariance * &contrast;
        let information = self.information(prospects.each_ref());
        let gain = information / (1.0 + information * direction.dot(&contrast));
        self.doubts.ger(-gain, &(&prospects[0].doubts - &prospects[1].doubts), &direction, 1.0);
        self.covariance.ger(-gain, &direction, &direction, 1.0);
        points
    }

    /// Gives one parameter of both points the two genes that are worth most.
    fn exchange(
        &self,
        points: &mut [Vec<f64>; 2],
        prospects: &mut [Prospect; 2],
        parameter: usize,
        reaches: [f64; 2],
        rng: &mut Rng,
    ) {
        let mut genes = reaches.map(|reach| self.genes(parameter, reach, rng));
        let span = self.model.window.spans[parameter];
        if rng.chance(VALUES_AT_THE_START) && span.has_the_start() {
            genes[1] = vec![span.start];
        }
        let mut options = [0, 1].map(|side| -> Vec<Prospect> {
            let change = |&gene: &f64| self.model.window.change(&points[side], parameter, gene);
            genes[side].iter().map(|gene| self.changed(&prospects[side], &change(gene))).collect()
        });
        let choices =
            (0..genes[0].len()).flat_map(|first| (0..genes[1].len()).map(move |second| [first, second]));
        let rated = choices
            .map(|[first, second]| ([first, second], self.worth([&options[0][first], &options[1][second]])));
        let Some((choice, _)) = rated.max_by(|one, other| one.1.total_cmp(&other.1)) else { return };
        for side in 0..2 {
            points[side][parameter] = genes[side][choice[side]];
            prospects[side] = options[side].swap_remove(choice[side]);
        }
    }

    /// Some genes of a parameter, within its span and within so many radii of the best.
    fn genes(&self, parameter: usize, reach: f64, rng: &mut Rng) -> Vec<f64> {
        let Span { centre, radius, .. } = self.model.window.spans[parameter];
        let best = self.model.best[parameter];
        let lowest = (centre - radius).max(best - reach * radius);
        let highest = (centre + radius).min(best + reach * radius);
        let inner = (0..PARTS).map(|part| (part as f64 + rng.unit()) / PARTS as f64);
        let places = [0.0].into_iter().chain(inner).chain([1.0]);
        let mut genes: Vec<f64> =
            places.map(|place| self.axes[parameter].snap(lowest + place * (highest - lowest))).collect();
        genes.dedup();
        genes
    }

    fn changed(&self, prospect: &Prospect, change: &Change) -> Prospect {
        let mut changed = Prospect { height: prospect.height, doubts: prospect.doubts.clone() };
        for &(term, by) in change {
            changed.height += by * self.model.weights[term];
            changed.doubts.axpy(by, &self.doubts.column(term), 1.0);
        }
        changed
    }

    /// The information in a trial between two points. A foregone result has little.
    fn information(&self, [first, second]: [&Prospect; 2]) -> f64 {
        let depth = self.top - first.height.min(second.height);
        self.model.link.information(first.height - second.height) * self.model.relevance(depth)
    }

    /// How much variance a trial would take from the doubts, to first order.
    fn worth(&self, pair: [&Prospect; 2]) -> f64 {
        let [first, second] = pair.map(|prospect| prospect.doubts.as_slice());
        let squares: f64 = first.iter().zip(second).map(|(one, other)| (one - other).powi(2)).sum();
        squares * self.information(pair)
    }
}
