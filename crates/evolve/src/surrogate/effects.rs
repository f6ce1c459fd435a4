//! Which parameters matter. The model's own prior expects each to, so this fits again under one that expects nothing.

use serde::{Deserialize, Serialize};

use super::axis::Axis;
use super::fit::Likelihood;
use super::model::{GREATEST_DEPTH, Link, Model, moments};
use super::trials::Trial;
use super::window::{BEND, OWN_TERMS, SLOPE};

/// The half-width of a cost's interval, in standard errors. It is wide because the results themselves picked the two
/// points, and are looked at again and again.
const INTERVAL: f64 = 3.3;
/// The prior of a slope and of a bend is this many times as wide as the largest scale.
const BREADTH: f64 = 1.5;

/// What one parameter does, while the others are at their best.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Effect {
    /// The lowest and the highest gene that were being tried.
    pub searched: [f32; 2],
    /// What the more clearly worse of those costs, with the half-width of its interval: in logits for games, and otherwise in score.
    pub cost: f64,
    pub margin: f64,
    pub matters: bool,
}

pub fn of(model: &Model, axes: &[Axis], trials: &[Trial<'_>]) -> Option<Vec<Effect>> {
    if trials.is_empty() {
        return None;
    }
    let (mut means, mut deviations) = model.prior.moments(&model.window);
    means.fill(0.0);
    let scale = model.prior.scales.iter().copied().fold(0.0, f64::max);
    for parameter in 0..axes.len() {
        deviations[OWN_TERMS * parameter + SLOPE] = BREADTH * scale;
        deviations[OWN_TERMS * parameter + BEND] = BREADTH * scale;
    }
    // Results far from the top say little of where it is, but much of what matters.
    let wide = Model { depth: GREATEST_DEPTH, ..model.clone() };
    let (weights, covariance) = Likelihood::under(&wide, trials).posterior((means, deviations))?;
    let unit = if let Link::Scores { unit } = model.link { unit } else { 1.0 };
    let effect = |(parameter, axis): (usize, &Axis)| {
        let span = model.window.spans[parameter];
        let ends = [-span.radius, span.radius].map(|step| axis.snap(span.centre + step));
        let gains =
            ends.map(|end| moments(&model.window.change(&model.best, parameter, end), &weights, &covariance));
        // An end at which the best value lies says nothing.
        let others = (0..2).filter(|&end| ends[end] != model.best[parameter]).map(|end| gains[end]);
        let (gain, error) =
            others.min_by(|one, other| (one.0 / one.1).total_cmp(&(other.0 / other.1))).unwrap_or_default();
        Effect {
            searched: ends.map(|end| end as f32),
            cost: -gain * unit,
            margin: INTERVAL * error * unit,
            matters: -gain > INTERVAL * error,
        }
    };
    Some(axes.iter().enumerate().map(effect).collect())
}
