//! Fitting the model afresh to all the trials: a new window, the noise, the prior and the weights.

use nalgebra::{DMatrix, DVector};

use super::axis::Axis;
use super::model::{Link, Model, SCORE_VARIANCE, logistic};
use super::trials::Trial;
use super::window::{BEND, OWN_TERMS, Window};

/// A trial that counts for less than this is left out.
const LEAST_WEIGHT: f64 = 0.01;
/// The unit of scores is at least this share of the usual lead.
const LEAST_NOISE: f64 = 0.05;
/// A lead of this many usual ones comes of a penalty, such as -1e9, and counts as a failure does.
const PENALTY: f64 = 1000.0;
const LEAST_RADIUS: f64 = 1e-4;
/// Trials are summed this many at a time, which bounds the memory.
const BATCH: usize = 512;

/// A trial that counts, with the difference in height that the latest weights predict for it.
struct Row<'a> {
    trial: Trial<'a>,
    weight: f64,
    difference: f64,
}

/// The log-likelihood of the weights, as a quadratic around the latest predictions.
pub struct Likelihood {
    information: DMatrix<f64>,
    pull: DVector<f64>,
}

impl Likelihood {
    /// What `model` makes of the trials.
    pub fn under(model: &Model, trials: &[Trial<'_>]) -> Self {
        Self::of(&rows(model, &model.window, trials), &model.window, model.link)
    }

    fn of(rows: &[Row<'_>], window: &Window, link: Link) -> Self {
        let terms = window.term_count();
        let mut information = DMatrix::zeros(terms, terms);
        let mut pull = DVector::zeros(terms);
        for batch in rows.chunks(BATCH) {
            let mut columns = DMatrix::zeros(terms, batch.len());
            for (row, mut column) in batch.iter().zip(columns.column_iter_mut()) {
                let contrast = window.contrast(row.trial.points);
                let (curvature, slope) = link.linearise(row.difference, row.trial.lead);
                pull.axpy(row.weight * (curvature * row.difference + slope), &contrast, 1.0);
                column.axpy((row.weight * curvature).sqrt(), &contrast, 0.0);
            }
            information.gemm(1.0, &columns, &columns.transpose(), 1.0);
        }
        Self { information, pull }
    }

    /// The mean and the covariance of the weights, under a prior of these means and standard deviations.
    pub fn posterior(
        &self,
        (means, deviations): (DVector<f64>, DVector<f64>),
    ) -> Option<(DVector<f64>, DMatrix<f64>)> {
        // In units of the prior's deviations the matrix is well conditioned.
        let scaled = |matrix: &DMatrix<f64>| {
            matrix.map_with_location(|row, column, entry| entry * deviations[row] * deviations[column])
        };
        let precision = scaled(&self.information) + DMatrix::identity(means.len(), means.len());
        let covariance = scaled(&precision.cholesky()?.inverse());
        let weights = &means + &covariance * (&self.pull - &self.information * &means);
        weights.iter().all(|weight| weight.is_finite()).then_some((weights, covariance))
    }
}

/// The trials that count in `window`, as `model` predicts them.
fn rows<'a>(model: &Model, window: &Window, trials: &[Trial<'a>]) -> Vec<Row<'a>> {
    let top = model.height(&model.best);
    let row = |&trial: &Trial<'a>| {
        let inside = window.weight(trial.points[0]).min(window.weight(trial.points[1]));
        if inside < LEAST_WEIGHT {
            return None;
        }
        let [first, second] = trial.points.map(|point| model.height(point));
        Some(Row {
            trial,
            weight: inside * model.weight_in_fit(top - first.min(second)),
            difference: first - second,
        })
    };
    let mut rows: Vec<Row<'a>> = trials.iter().filter_map(row).collect();
    if let (Link::Scores { .. }, Some(usual)) = (model.link, usual_lead(rows.iter().map(|row| row.trial))) {
        for Row { trial, .. } in rows.iter_mut().filter(|row| row.trial.lead.abs() > PENALTY * usual) {
            trial.lead *= f64::INFINITY;
        }
    }
    rows
}

/// For each parameter, the share of the cost of moving it that is left when the others follow, as along a ridge.
fn shares_along_ridges(model: &Model) -> Vec<f64> {
    let count = model.best.len();
    let bends = DVector::from_fn(count, |parameter, _| -model.weights[OWN_TERMS * parameter + BEND]);
    let bends = bends.map(|bend| bend.max(1e-9));
    let mut correlations = DMatrix::identity(count, count);
    for ([one, other], term) in model.window.products().zip(model.window.first_product()..) {
        let correlation = -model.weights[term] / (2.0 * (bends[one] * bends[other]).sqrt());
        correlations[(one, other)] = correlation;
        correlations[(other, one)] = correlation;
    }
    // A surface with no top falls off nowhere.
    let inverse = correlations.cholesky().map(|factor| factor.inverse());
    (0..count)
        .map(|parameter| {
            inverse.as_ref().map_or(0.0, |inverse| 1.0 / inverse[(parameter, parameter)]).max(0.05)
        })
        .collect()
}

/// The radius for each parameter at which its ends are about as far down as is still relevant.
fn radii(model: &Model, axes: &[Axis]) -> Vec<f64> {
    // Many parameters must share the depth.
    let wanted = model.depth * (4.0 / axes.len() as f64).min(1.0);
    let shares = shares_along_ridges(model);
    let radius = |(parameter, axis): (usize, &Axis)| {
        let span = model.window.spans[parameter];
        let best = model.best[parameter];
        let height = model.slice(&model.best, parameter);
        let ends = [-span.radius, span.radius].map(|step| (best + step).clamp(-1.0, 1.0));
        let loss = |end: f64| {
            let end = end.clamp(span.centre - span.radius, span.centre + span.radius);
            let reach = ((end - best).abs() / span.radius).max(0.3);
            (height(&span.terms(best)) - height(&span.terms(end))) / (reach * reach)
        };
        // A side that the range cuts short says nothing.
        let open = ends.into_iter().filter(|end| (end - best).abs() > 0.3 * span.radius);
        let gentlest = open.map(loss).reduce(f64::min).unwrap_or(0.0) * shares[parameter];
        let factor = (wanted / gentlest.max(1e-9)).sqrt().clamp(0.85, 1.2);
        // The top may lie beyond an end of the span.
        let is_at_an_end = (best - span.centre).abs() > 0.9 * span.radius && best.abs() < 0.999;
        // The hill under a peak is too narrow for this span to show.
        let is_on_a_peak = model.prior.peaks[parameter] && best == span.start;
        let factor = if is_on_a_peak {
            0.6
        } else if is_at_an_end {
            1.3
        } else {
            factor
        };
        (span.radius * factor).max(LEAST_RADIUS).max(axis.step(best)).min(1.0)
    };
    axes.iter().enumerate().map(radius).collect()
}

/// The link with its noise measured on these rows, of which the fit has used up `freedom`.
fn measure_noise(link: Link, rows: &[Row<'_>], freedom: f64) -> Link {
    let total: f64 = rows.iter().map(|row| row.weight).sum();
    let left = ((total - freedom) / total).max(0.2);
    match link {
        Link::Games { .. } => {
            // Twenty imagined pairs of even games without draws come first.
            let mut squares = 20.0 * 0.125;
            let mut expected = 20.0 * 0.25;
            for Row { trial, weight, difference } in rows {
                let share = logistic(*difference);
                squares += weight * ((1.0 + trial.lead) / 2.0 - share).powi(2) / left;
                expected += weight * share * (1.0 - share);
            }
            Link::Games { dispersion: squares / expected }
        }
        Link::Scores { unit } => {
            let square = |row: &Row<'_>| {
                let (_, slope) = link.linearise(row.difference, row.trial.lead);
                row.weight * slope * (row.trial.lead / unit - row.difference)
            };
            let scored = || rows.iter().filter(|row| row.trial.lead.is_finite());
            let ratio =
                scored().map(square).sum::<f64>() / (scored().map(|row| row.weight).sum::<f64>() * left);
            // Exact scores that the model fits exactly would otherwise have ever less noise, until the arithmetic fails.
            let lead = usual_lead(rows.iter().map(|row| row.trial)).filter(|_| ratio > 0.0);
            let measured = |lead: f64| (unit * ratio.sqrt().clamp(0.6, 3.0)).max(LEAST_NOISE * lead);
            Link::Scores { unit: lead.map_or(unit, measured) }
        }
    }
}

/// The lower quartile of the sizes of the leads, of those that are neither ties nor failures.
fn usual_lead<'a>(trials: impl Iterator<Item = Trial<'a>>) -> Option<f64> {
    let mut leads: Vec<f64> =
        trials.map(|trial| trial.lead.abs()).filter(|&lead| lead > 0.0 && lead.is_finite()).collect();
    leads.sort_by(f64::total_cmp);
    leads.get(leads.len() / 4).copied()
}

/// The link of the first scores, whose usual lead is taken for noise.
pub fn first_link(trials: &[Trial<'_>]) -> Option<Link> {
    usual_lead(trials.iter().copied()).map(|lead| Link::Scores { unit: lead / SCORE_VARIANCE.sqrt() })
}

/// The next model. There is none if its arithmetic fails, and then the last one serves on.
pub fn refit(last: &Model, axes: &[Axis], trials: &[Trial<'_>]) -> Option<Model> {
    let radii = radii(last, axes);
    let window = Window::around(axes, &last.best, &radii);
    let mut prior = last.prior.clone();
    for (parameter, (span, radius)) in last.window.spans.iter().zip(radii).enumerate() {
        prior.rescale(parameter, (radius / span.radius).powi(2));
    }
    let mut rows = rows(last, &window, trials);

    let likelihood = Likelihood::of(&rows, &window, last.link);
    let (weights, covariance) = likelihood.posterior(prior.moments(&window))?;
    prior.learn(&window, &weights, &covariance);
    let (mut weights, mut covariance) = likelihood.posterior(prior.moments(&window))?;
    for row in &mut rows {
        row.difference = window.contrast(row.trial.points).dot(&weights);
    }
    let link = measure_noise(last.link, &rows, likelihood.information.dot(&covariance));
    if let (Link::Scores { unit: old }, Link::Scores { unit: new }) = (last.link, link) {
        (0..axes.len()).for_each(|parameter| prior.rescale(parameter, old / new));
        rows.iter_mut().for_each(|row| row.difference *= old / new);
        weights *= old / new;
        covariance *= (old / new).powi(2);
    }
    prior.learn(&window, &weights, &covariance);
    let (weights, covariance) = Likelihood::of(&rows, &window, link).posterior(prior.moments(&window))?;
    let support = rows.iter().map(|row| row.weight).sum();
    let depth = Model::depth_for(axes.len(), support);
    Some(Model { window, prior, link, weights, covariance, best: last.best.clone(), support, depth })
}
