//! Learning curves as SVG: each arm's mean over its runs, in a band that is its 95% interval.

use arena::stats::{Estimate, Moments, mean_interval};
use base::chart::{Chart, ticks};
use base::text::grouped;

use crate::experiment::plan::Plan;
use crate::experiment::replicates::{Measured, Replicate, finished_runs};

/// How many straight pieces each curve is drawn with.
const SEGMENTS: u64 = 60;

/// The chart of an experiment, with a curve for each arm.
pub fn learning_curves(plan: &Plan, replicates: &[Replicate]) -> String {
    let budget = plan.allowance.amount();
    let mut curves = Vec::new();
    for arm in 0..plan.arms.len() {
        let runs: Vec<&Measured> = finished_runs(replicates, arm).collect();
        curves.push(mean_curve(&runs, budget));
    }
    let title = format!("{}: the champion against {}, mean and 95% interval", plan.name, plan.opponents[0]);
    let marks = ticks(0.0, budget)
        .into_iter()
        .filter(|&spent| spent <= budget && spent.fract() == 0.0)
        .map(|spent| (spent / budget, grouped(spent as u64)));
    let all_scores = curves.iter().flatten().map(|point| point.score);
    let mut chart = Chart::new(&title, all_scores, marks, plan.allowance.unit());
    for (curve, arm) in curves.iter().zip(&plan.arms) {
        let scores: Vec<f64> = curve.iter().map(|point| point.score).collect();
        let band: Vec<[f64; 2]> = curve.iter().map(|point| [point.low, point.high]).collect();
        chart.line(&arm.name, &scores, Some(&band));
    }
    chart.finish()
}

/// The runs' mean score at even steps through the budget. Empty if there are no runs.
fn mean_curve(runs: &[&Measured], budget: f64) -> Vec<Estimate> {
    if runs.is_empty() {
        return Vec::new();
    }
    let point = |step: u64| {
        let spent = budget * step as f64 / SEGMENTS as f64;
        let scores: Moments = runs.iter().map(|run| score_at(&run.curve, spent)).collect();
        mean_interval(&scores, runs.len() as u64)
    };
    (0..=SEGMENTS).map(point).collect()
}

/// A run's score after this much training, interpolated between its two nearest measurements.
fn score_at(curve: &[(f64, f64)], spent: f64) -> f64 {
    let later = curve.partition_point(|&(measured, _)| measured <= spent);
    let (from, score_before) = curve[later.saturating_sub(1)];
    let (to, score_after) = curve[later.min(curve.len() - 1)];
    if from >= to {
        return score_before;
    }
    score_before + (score_after - score_before) * (spent - from) / (to - from)
}
