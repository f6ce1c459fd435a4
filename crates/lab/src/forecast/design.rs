//! How rows become features. Everything here is worked out from the training rows alone.

use std::collections::{HashMap, HashSet};
use std::f64::consts::TAU;

use arena::stats::Moments;
use base::{Result, names, refuse, within};
use games::{Clock, Contents, Description, Feature};
use nalgebra::{SMatrix, SVector};
use serde::{Deserialize, Serialize};

use super::Data;
use super::calendar::Calendar;
use super::series::Series;
use super::table::Column;

const YEAR: f64 = 365.25;
/// The clock runs through this many readings in a season's round, so phases are parts of it.
pub const CLOCK_SPAN: i32 = 360;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Design {
    /// The target first.
    pub columns: Vec<String>,
    pub date: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub date_format: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub missing: Vec<String>,
    /// Kept where a short file could not show it, as for working days.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) calendar: Option<Calendar>,
    pub horizon: usize,
    pub lags: usize,
    /// In days, or without dates in rows. There is none unless the training rows go all the way round it.
    pub period: Option<f64>,
    /// The seasonal mean: a constant, then the sine and cosine of the first two harmonics.
    pub seasonal: [f64; 5],
    /// What is taken from each feature and what it is then divided by. Empty when features are as they come.
    pub scaling: Vec<[f64; 2]>,
}

fn harmonics(period: Option<f64>, time: f64) -> [f64; 5] {
    let Some(angle) = period.map(|period| TAU * (time / period).fract()) else {
        return [1.0, 0.0, 0.0, 0.0, 0.0];
    };
    [1.0, libm::sin(angle), libm::cos(angle), libm::sin(2.0 * angle), libm::cos(2.0 * angle)]
}

impl Design {
    pub(super) fn fit(series: &Series, data: &Data, is_scaled: bool) -> Result<Self> {
        let training = series.training();
        let natural = series
            .dating
            .is_some()
            .then_some(if series.step < 0.3 { 1.0 } else { YEAR })
            .filter(|&period| period > 2.5 * series.step);
        let period = data.season.map(|rows| rows * series.mean_step()).or(natural);
        let period =
            period.filter(|&period| series.times[training.end - 1] - series.times[0] + series.step >= period);
        // The small ridge settles the terms that a short period, or none, leaves undecided.
        let (mut squares, mut products) =
            (SMatrix::<f64, 5, 5>::identity() * 1e-9, SVector::<f64, 5>::zeros());
        for row in training.clone().filter(|&row| !series.actual[row].is_nan()) {
            let terms = SVector::from(harmonics(period, series.times[row]));
            (squares, products) =
                (squares + terms * terms.transpose(), products + terms * series.actual[row]);
        }
        let seasonal = squares.lu().solve(&products).unwrap_or_default().into();
        // A column that begins late would cost every earlier row.
        let is_input = |column: &&Column| !column.is_date && !column.values[training.end / 4].is_nan();
        let columns = series.columns[..1].iter().chain(series.columns[1..].iter().filter(is_input));
        let calendar = series.dating.as_ref().map(|dating| &dating.calendar);
        let mut design = Self {
            columns: columns.map(|column| column.name.clone()).collect(),
            date: data.date.clone(),
            date_format: data.date_format.clone(),
            missing: data.missing.clone(),
            calendar: calendar.filter(|calendar| calendar.is_hard_to_learn()).cloned(),
            horizon: data.horizon,
            lags: data.lags,
            period,
            seasonal,
            scaling: Vec::new(),
        };
        let view = design.view(series)?;
        if !view.has_enough_examples() {
            refuse!(
                "there are too few rows with a value of the target in one of the first three fifths, the fourth and the last"
            );
        }
        if is_scaled {
            let (mut moments, mut features) = (vec![Moments::default(); design.width()], Vec::new());
            for row in view.examples(training) {
                view.features(row, &mut features);
                moments.iter_mut().zip(features.drain(..)).for_each(|(moments, value)| moments.add(value));
            }
            let scaling = |(feature, moments): (usize, &Moments)| {
                let (mean, spread) = (moments.mean(), moments.variance().sqrt());
                // A tiny spread is rounding, unless the feature is in a tiny unit. The season's waves never are.
                let is_wave = period.is_some() && (1..3).contains(&feature);
                let is_real = !is_wave && spread > 1e-6 * mean.abs();
                [mean, if is_real { spread } else { spread.max(1e-12) }]
            };
            design.scaling = moments.iter().enumerate().map(scaling).collect();
        }
        Ok(design)
    }

    pub(crate) fn check(&self) -> Result<()> {
        Data { horizon: self.horizon, lags: self.lags, ..Data::default() }.check()?;
        within("columns", self.columns.len(), 1..=1000)?;
        if ![0, self.width()].contains(&self.scaling.len()) {
            refuse!("`scaling` needs a pair of numbers for each of the {} features, or none", self.width());
        }
        Ok(())
    }

    pub fn width(&self) -> usize {
        self.columns.len() * self.lags + if self.period.is_some() { 3 } else { 0 }
    }

    /// The season, and then the latest row, the one before it, and so on. Each name is one word.
    pub fn feature_names(&self) -> Vec<String> {
        let season = ["seasonal_mean", "season_sin", "season_cos"].map(str::to_owned);
        let mut names: Vec<String> = season.into_iter().filter(|_| self.period.is_some()).collect();
        let mut taken: HashSet<String> = names.iter().cloned().collect();
        for (lag, column) in
            (0..self.lags).flat_map(|lag| self.columns.iter().map(move |column| (lag, column)))
        {
            let words: Vec<&str> =
                column.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
            let mut name = words.join("_") + &if lag == 0 { String::new() } else { format!("_lag{lag}") };
            if !name.starts_with(char::is_alphabetic)
                || name.parse::<f64>().is_ok()
                || name.starts_with("if") && words.len() == 1
            {
                name.insert_str(0, "column_");
            }
            while !taken.insert(name.clone()) {
                name.push('_');
            }
            names.push(name);
        }
        names
    }

    fn seasonal_mean(&self, time: f64) -> f64 {
        harmonics(self.period, time).iter().zip(self.seasonal).map(|(term, weight)| term * weight).sum()
    }

    pub(super) fn clock(&self, time: f64) -> i64 {
        self.period.map_or(0, |period| ((time / period).rem_euclid(1.0) * f64::from(CLOCK_SPAN)) as i64)
    }

    /// Appends the features of the latest rows' values, for a forecast at `time`.
    pub(super) fn features(&self, values: impl Iterator<Item = f64>, time: f64, features: &mut Vec<f64>) {
        let first = features.len();
        if self.period.is_some() {
            features.push(self.seasonal_mean(time));
            features.extend(&harmonics(self.period, time)[1..3]);
        }
        features.extend(values);
        features[first..]
            .iter_mut()
            .zip(&self.scaling)
            .for_each(|(value, [mean, spread])| *value = (*value - mean) / spread);
    }

    /// What genomes are told: features, and no cells.
    pub fn description(&self) -> Description {
        let feature = |name: String| Feature { name, formula: None, classic_name: None };
        Description {
            seats: vec!["Forecaster".to_owned()],
            features: self.feature_names().into_iter().map(feature).collect(),
            clock: Clock { cells: Vec::new(), first: 0, span: CLOCK_SPAN },
            ..Description::new(super::GAME, Vec::new(), Contents::counts(Vec::new()), 1)
        }
    }

    pub(super) fn view<'a>(&'a self, series: &'a Series) -> Result<View<'a>> {
        let known: Vec<&str> = series.columns.iter().map(|column| column.name.as_str()).collect();
        let by_name: HashMap<&str, &Column> = known.iter().copied().zip(&series.columns).collect();
        let column = |name: &String| {
            by_name
                .get(name.as_str())
                .copied()
                .ok_or_else(|| names::unknown("column of numbers", name, &known))
        };
        let columns: Vec<&Column> = self.columns.iter().map(column).collect::<Result<_>>()?;
        // A design that was fitted without dates has their columns as inputs, or a period too short to be in days.
        let counts_rows = columns.iter().any(|column| column.is_date)
            || self.period.is_some_and(|period| period < series.mean_step() / 2.0);
        let columns: Vec<&[f64]> = columns.iter().map(|column| &column.values[..]).collect();
        let filled =
            columns.iter().map(|values| values.partition_point(|value| value.is_nan())).max().unwrap_or(0);
        Ok(View { design: self, series, columns, counts_rows, first: filled + self.lags + self.horizon - 1 })
    }
}

/// A series as a design sees it. A row is the one whose target is to be forecast.
pub(super) struct View<'a> {
    design: &'a Design,
    pub series: &'a Series,
    columns: Vec<&'a [f64]>,
    /// Whether the design's time is the row's number, even if the series has dates.
    counts_rows: bool,
    /// The first row with enough rows before it.
    pub first: usize,
}

impl View<'_> {
    /// The rows that can be scored.
    pub fn examples(&self, rows: std::ops::Range<usize>) -> Vec<usize> {
        rows.filter(|&row| row >= self.first && !self.series.actual[row].is_nan()).collect()
    }

    pub fn has_enough_examples(&self) -> bool {
        let parts = [self.series.training(), self.series.validation(), self.series.test()];
        parts.into_iter().all(|rows| self.examples(rows).len() >= 4)
    }

    fn time(&self, row: usize) -> f64 {
        if self.counts_rows { row as f64 } else { self.series.time(row) }
    }

    pub fn persistence(&self, row: usize) -> f64 {
        self.columns[0][row - self.design.horizon]
    }

    pub fn seasonal_mean(&self, row: usize) -> f64 {
        self.design.seasonal_mean(self.time(row))
    }

    pub fn clock(&self, row: usize) -> i64 {
        self.design.clock(self.time(row))
    }

    pub fn features(&self, row: usize, features: &mut Vec<f64>) {
        let Design { horizon, lags, .. } = self.design;
        let values =
            (0..*lags).flat_map(|lag| self.columns.iter().map(move |values| values[row - horizon - lag]));
        self.design.features(values, self.time(row), features);
    }
}
