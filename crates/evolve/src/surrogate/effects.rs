//! Which parameters matter. The model's own prior expects each to, so this fits again under one that expects nothing.

use super::axis::Axis;
use super::fit::Likelihood;
use super::model::{Link, Model, moments};
use super::trials::Trial;
use super::window::{BEND, OWN_TERMS, SLOPE};

/// A parameter matters when an end of its span costs this many standard errors.
const PROOF: f64 = 3.0;
/// The prior of a slope and of a bend is this many times as wide as the parameter's scale.
const BREADTH: f64 = 3.0;

/// What one parameter does, while the others are at their best.
#[derive(Clone, Copy, Debug)]
pub struct Effect {
    /// The lowest and the highest gene that are being tried.
    pub searched: [f32; 2],
    /// What the worse of those costs, with its standard error: in logits for games, and otherwise in score.
    pub cost: f64,
    pub error: f64,
    pub matters: bool,
}

pub fn of(model: &Model, axes: &[Axis], trials: &[Trial<'_>]) -> Option<Vec<Effect>> {
    if trials.is_empty() {
        return None;
    }
    let (mut means, mut deviations) = model.prior.moments(&model.window);
    means.fill(0.0);
    for (parameter, scale) in model.prior.scales.iter().enumerate() {
        deviations[OWN_TERMS * parameter + SLOPE] = BREADTH * scale;
        deviations[OWN_TERMS * parameter + BEND] = BREADTH * scale;
    }
    let (weights, covariance) = Likelihood::under(model, trials).posterior((means, deviations))?;
    let unit = if let Link::Scores { unit } = model.link { unit } else { 1.0 };
    let effect = |(parameter, axis): (usize, &Axis)| {
        let span = model.window.spans[parameter];
        let ends = [-span.radius, span.radius].map(|step| axis.snap(span.centre + step));
        let gains =
            ends.map(|end| moments(&model.window.change(&model.best, parameter, end), &weights, &covariance));
        // An end at which the best value lies says nothing.
        let others = (0..2).filter(|&end| ends[end] != model.best[parameter]).map(|end| gains[end]);
        let (gain, error) = others.min_by(|one, other| one.0.total_cmp(&other.0)).unwrap_or_default();
        Effect {
            searched: ends.map(|end| end as f32),
            cost: -gain * unit,
            error: error * unit,
            matters: gains.iter().any(|(gain, error)| -gain > PROOF * error),
        }
    };
    Some(axes.iter().enumerate().map(effect).collect())
}
