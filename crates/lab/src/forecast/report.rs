//! A forecaster on the last fifth of a series, beside two forecasts that take no skill.

use std::fmt;

use arena::matches::{Counts, Summary};
use arena::stats::{Estimate, Moments, mean_interval};
use base::text::{counted, table};
use serde::{Deserialize, Serialize};

use super::Forecaster;
use super::design::View;
use crate::verdict::{Test, Verdict};

#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// In the file.
    pub rows: usize,
    /// Absent when the file is too short to score.
    pub test: Option<Errors>,
    pub next: f64,
    /// Its date, or its row.
    pub next_at: String,
    pub target: String,
    pub formula: String,
    /// The forecast against the actual values, as SVG.
    #[serde(skip)]
    pub chart: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Errors {
    pub rows: u64,
    pub rmse: f64,
    pub persistence_rmse: f64,
    pub seasonal_rmse: f64,
    /// Against persistence, and against the seasonal mean.
    pub skill: [Estimate; 2],
    /// Without a season, the seasonal mean is the plain mean of the training rows.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub no_season: bool,
}

const BASELINES: [&str; 2] = ["persistence", "seasonal mean"];

fn mean_square(errors: &[f64]) -> f64 {
    errors.iter().map(|error| error * error).sum::<f64>() / errors.len() as f64
}

/// The share of a baseline's squared error that is removed.
///
/// Errors on neighbouring rows are alike, so the unit of evidence is a block of rows (the method of batch means).
pub(super) fn skill(errors: &[f64], baseline: &[f64], horizon: usize) -> Estimate {
    // The interval takes fourth powers, which would overflow or vanish in an extreme unit.
    // Dividing by a power of two changes no digit of the result.
    let largest = errors.iter().chain(baseline).map(|error| error.abs()).fold(0.0, f64::max);
    let unit = libm::ldexp(1.0, libm::frexp(largest).1);
    let [errors, baseline] =
        &[errors, baseline].map(|errors| errors.iter().map(|error| error / unit).collect::<Vec<f64>>());
    let count = errors.len();
    let blocks = (count / count.isqrt().max(4 * horizon)).clamp(2, 30).min(count);
    let gain = |block: usize| {
        let rows = block * count / blocks..(block + 1) * count / blocks;
        mean_square(&baseline[rows.clone()]) - mean_square(&errors[rows])
    };
    let interval = mean_interval(&(0..blocks).map(gain).collect::<Moments>(), blocks as u64);
    let scale = mean_square(baseline).max(1e-100);
    let score = (mean_square(baseline) - mean_square(errors)) / scale;
    let reach = (interval.high - interval.score) / scale;
    Estimate { score, low: score - reach, high: (score + reach).min(1.0) }
}

/// With four significant digits, or more before the point.
pub(super) fn rounded(number: f64) -> String {
    match number.abs() {
        0.0 => "0".to_owned(),
        1e-4..1e12 => format!("{number:.*}", (3.0 - libm::log10(number.abs()).floor()).max(0.0) as usize),
        _ => format!("{number:.3e}"),
    }
}

impl Report {
    pub(super) fn new(forecaster: &Forecaster, view: &View<'_>) -> Self {
        let (series, design) = (view.series, &forecaster.fitting.design);
        let rows = view.examples(series.test());
        let forecasts = forecaster.forecasts(view, &rows);
        let errors = |guess: &dyn Fn(usize) -> f64| {
            (0..rows.len()).map(|at| guess(at) - series.actual[rows[at]]).collect::<Vec<f64>>()
        };
        let test = (rows.len() >= 4).then(|| {
            let ours = errors(&|at| forecasts[at]);
            let baselines =
                [errors(&|at| view.persistence(rows[at])), errors(&|at| view.seasonal_mean(rows[at]))];
            let [rmse, persistence_rmse, seasonal_rmse] =
                [&ours, &baselines[0], &baselines[1]].map(|errors| mean_square(errors).sqrt());
            let skill = baselines.map(|baseline| skill(&ours, &baseline, design.horizon));
            let no_season = design.period.is_none();
            Errors { rows: rows.len() as u64, rmse, persistence_rmse, seasonal_rmse, skill, no_season }
        });
        let next_row = series.times.len() - 1 + design.horizon;
        Self {
            rows: series.rows,
            test,
            next: forecaster.forecasts(view, &[next_row])[0],
            next_at: series.label(next_row),
            target: design.columns[0].clone(),
            formula: forecaster.describe(),
            chart: super::chart::draw(series, &rows, &forecasts),
        }
    }

    pub(crate) fn verdict(&self) -> Verdict {
        let errors = self.test.clone().expect("a series that is bred on has test rows");
        let test = |(name, estimate): (&str, Estimate)| {
            let result = Summary {
                counts: Counts { games: errors.rows, ..Counts::default() },
                distinct_games: errors.rows,
                estimate,
            };
            Test { opponent: name.to_owned(), trained_against: false, result, difference: None }
        };
        let tests = BASELINES.into_iter().zip(errors.skill).map(test).collect();
        Verdict {
            improved: errors.skill[0].low > 0.0,
            summary: errors.summary(),
            tests,
            cut_short: false,
            audit: None,
            errors: Some(errors),
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            f,
            "{}\nThe forecast of {} for {} is {}.",
            self.formula,
            base::names::clip(&self.target),
            self.next_at,
            rounded(self.next)
        )
    }
}

impl Errors {
    fn baselines(&self) -> [&'static str; 2] {
        if self.no_season { ["persistence", "training mean"] } else { BASELINES }
    }

    fn summary(&self) -> String {
        let [_, mean] = self.baselines();
        match self.skill.map(|skill| skill.low > 0.0) {
            [true, true] => format!("Improved: it beats both persistence and the {mean}."),
            [true, false] => {
                format!("Improved: it beats persistence, but there is no evidence that it beats the {mean}.")
            }
            [false, true] => {
                format!("There is no evidence that it beats persistence, though it beats the {mean}.")
            }
            [false, false] => format!("There is no evidence that it beats persistence or the {mean}."),
        }
    }
}

impl fmt::Display for Errors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header = format!("on the last {}", counted(self.rows, "row"));
        let mut rows = vec![
            [&header, "RMSE", "share of its squared error removed (95% interval)"]
                .map(str::to_owned)
                .to_vec(),
        ];
        rows.push(vec!["the forecaster".to_owned(), rounded(self.rmse)]);
        for ((name, rmse), skill) in
            self.baselines().into_iter().zip([self.persistence_rmse, self.seasonal_rmse]).zip(self.skill)
        {
            rows.push(vec![name.to_owned(), rounded(rmse), skill.to_string()]);
        }
        write!(f, "{}\n{}\n", table(&rows, 3), self.summary())
    }
}
