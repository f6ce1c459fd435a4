//! Learning curves as SVG: each arm's mean over its runs, in a band that is its 95% interval.

use arena::stats::{Estimate, Moments, mean_interval};
use base::text::grouped;

use super::Plan;
use crate::chart::{Chart, ticks};

const POINTS: u64 = 60;

type Curve<'a> = &'a [(u64, f64)];

/// A run's score after this many games, between its two nearest measurements.
fn score_at(curve: Curve<'_>, games: u64) -> f64 {
    let later = curve.partition_point(|&(measured, _)| measured <= games);
    match (curve[later.saturating_sub(1)], curve[later.min(curve.len() - 1)]) {
        ((from, low), (to, high)) if from < to => {
            low + (high - low) * (games - from) as f64 / (to - from) as f64
        }
        ((_, score), _) => score,
    }
}

/// `curves` holds each arm's finished runs.
pub fn learning_curves(plan: &Plan, curves: &[Vec<Curve<'_>>]) -> String {
    let summary = |runs: &Vec<Curve<'_>>| -> Vec<Estimate> {
        let point = |point: u64| {
            let games = (plan.games as f64 * point as f64 / POINTS as f64) as u64;
            mean_interval(
                &runs.iter().map(|run| score_at(run, games)).collect::<Moments>(),
                runs.len() as u64,
            )
        };
        (0..=POINTS).filter(|_| !runs.is_empty()).map(point).collect()
    };
    let series: Vec<Vec<Estimate>> = curves.iter().map(summary).collect();
    let title = format!("{}: the champion against {}, mean and 95% interval", plan.name, plan.opponents[0]);
    let marks = ticks(0.0, plan.games as f64).into_iter().filter(|&games| games <= plan.games as f64);
    let marks = marks.map(|games| (games / plan.games as f64, grouped(games as u64)));
    let mut chart =
        Chart::new(&title, series.iter().flatten().map(|point| point.score), marks, "training games");
    for (points, arm) in series.iter().zip(&plan.arms) {
        chart.line(&arm.name, &points.iter().map(|point| point.score).collect::<Vec<_>>(), Some(points));
    }
    chart.finish()
}
