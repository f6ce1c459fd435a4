//! How rows become features. Everything here is worked out from the training rows alone.

use std::f64::consts::TAU;

use arena::stats::Moments;
use base::{Result, names, refuse, within};
use games::{Clock, Contents, Description, Feature};
use nalgebra::{SMatrix, SVector};
use serde::{Deserialize, Serialize};

use super::Data;
use super::series::Series;

const YEAR: f64 = 365.25;
/// The clock runs through this many readings in a season's round, so phases are parts of it.
pub const CLOCK_SPAN: i32 = 360;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Design {
    /// The target first.
    pub columns: Vec<String>,
    pub date: Option<String>,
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
            .is_dated
            .then_some(if series.step < 0.3 { 1.0 } else { YEAR })
            .filter(|&period| period > 2.5 * series.step);
        let period = data.season.map(|rows| rows * series.step).or(natural);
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
        let is_early = |index: usize| index == 0 || !series.columns[index].values[training.end / 4].is_nan();
        let columns = (0..series.columns.len())
            .filter(|&index| is_early(index))
            .map(|index| series.columns[index].name.clone())
            .collect();
        let (horizon, lags) = (data.horizon, data.lags);
        let mut design =
            Self { columns, date: data.date.clone(), horizon, lags, period, seasonal, scaling: Vec::new() };
        let view = design.view(series)?;
        let rows = view.examples(training);
        if [&rows, &view.examples(series.validation()), &view.examples(series.test())]
            .iter()
            .any(|rows| rows.len() < 4)
        {
            refuse!(
                "there are too few rows with a value of the target in one of the first three fifths, the fourth and the last"
            );
        }
        if is_scaled {
            let (mut moments, mut features) = (vec![Moments::default(); design.width()], Vec::new());
            for row in rows {
                view.features(row, &mut features);
                moments.iter_mut().zip(features.drain(..)).for_each(|(moments, value)| moments.add(value));
            }
            design.scaling = moments
                .iter()
                .map(|moments| [moments.mean(), moments.variance().sqrt().max(1e-12)])
                .collect();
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
            while names.contains(&name) {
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
        let column = |name: &String| {
            names::find("column of numbers", name, &known).map(|index| &series.columns[index].values[..])
        };
        let columns: Vec<&[f64]> = self.columns.iter().map(column).collect::<Result<_>>()?;
        let filled =
            columns.iter().map(|values| values.partition_point(|value| value.is_nan())).max().unwrap_or(0);
        Ok(View { design: self, series, columns, first: filled + self.lags + self.horizon - 1 })
    }
}

/// A series as a design sees it. A row is the one whose target is to be forecast.
pub(super) struct View<'a> {
    design: &'a Design,
    pub series: &'a Series,
    columns: Vec<&'a [f64]>,
    /// The first row with enough rows before it.
    pub first: usize,
}

impl View<'_> {
    /// The rows that can be scored.
    pub fn examples(&self, rows: std::ops::Range<usize>) -> Vec<usize> {
        rows.filter(|&row| row >= self.first && !self.series.actual[row].is_nan()).collect()
    }

    pub fn persistence(&self, row: usize) -> f64 {
        self.columns[0][row - self.design.horizon]
    }

    pub fn seasonal_mean(&self, row: usize) -> f64 {
        self.design.seasonal_mean(self.series.time(row))
    }

    pub fn clock(&self, row: usize) -> i64 {
        self.design.clock(self.series.time(row))
    }

    pub fn features(&self, row: usize, features: &mut Vec<f64>) {
        let Design { horizon, lags, .. } = self.design;
        let values =
            (0..*lags).flat_map(|lag| self.columns.iter().map(move |values| values[row - horizon - lag]));
        self.design.features(values, self.series.time(row), features);
    }
}
