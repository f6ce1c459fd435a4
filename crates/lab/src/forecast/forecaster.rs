//! A genome's number, turned into a forecast.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use arena::{Batch, Lookahead, Player};
use base::{Result, refuse};
use genomes::Model;
use serde::{Deserialize, Serialize};

use super::design::View;
use super::series::Series;
use super::{Data, Design, Report};
use crate::saved::{self, SavedPlayer};
use crate::{Registry, files};

/// Rows made ready for scoring.
pub(super) struct Examples {
    features: Vec<f64>,
    clocks: Vec<i64>,
    /// The target less its latest known value.
    pub changes: Vec<f64>,
}

impl Examples {
    pub fn new(view: &View<'_>, rows: &[usize]) -> Self {
        let mut features = Vec::new();
        rows.iter().for_each(|&row| view.features(row, &mut features));
        let change = |&row: &usize| {
            view.series.actual.get(row).map_or(f64::NAN, |actual| actual - view.persistence(row))
        };
        Self {
            features,
            clocks: rows.iter().map(|&row| view.clock(row)).collect(),
            changes: rows.iter().map(change).collect(),
        }
    }

    /// The genome's number for each row.
    pub fn outputs(&self, model: Arc<dyn Model>) -> Vec<f64> {
        let rows =
            self.features.chunks_exact(self.features.len().checked_div(self.clocks.len()).unwrap_or(1));
        match model.player(Lookahead::default()) {
            Player::Search(evaluator, _) => {
                let wanted = &evaluator.inputs().features;
                let mut batch = Batch {
                    clocks: self.clocks.clone(),
                    to_move: vec![0; self.clocks.len()],
                    ..Batch::default()
                };
                rows.for_each(|row| batch.features.extend(wanted.iter().map(|&feature| row[feature])));
                let mut values = Vec::with_capacity(self.clocks.len());
                evaluator.score(&batch, &mut values);
                values.iter_mut().for_each(|value| *value /= evaluator.unit());
                values
            }
            Player::Program(program) => rows.map(|row| program.appraise(row)).collect(),
            _ => unreachable!("a genome is an evaluator or a program"),
        }
    }
}

/// The forecast is the latest value, plus `offset`, plus `gain` times the genome's number. Fitting these two by
/// least squares leaves evolution only the shape to find (Keijzer, 2003).
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Line {
    pub offset: f64,
    pub gain: f64,
}

impl Line {
    pub(super) fn fit(outputs: &[f64], changes: &[f64]) -> Self {
        let mean = |values: &[f64]| values.iter().sum::<f64>() / values.len() as f64;
        let (x, y) = (mean(outputs), mean(changes));
        let sums = |(xx, xy), (output, change): (&f64, &f64)| {
            (xx + (output - x) * (output - x), xy + (output - x) * (change - y))
        };
        let (xx, xy): (f64, f64) = outputs.iter().zip(changes).fold((0.0, 0.0), sums);
        let line = Self { offset: y - xy / xx * x, gain: xy / xx };
        // A number that hardly varies is a constant, and its slope would only magnify rounding.
        let varies = xx > 1e-18 * x * x * outputs.len() as f64;
        if varies && line.offset.is_finite() && line.gain.is_finite() { line } else { Self::default() }
    }

    /// A number that has overflowed forecasts no change.
    pub(super) fn change(self, output: f64) -> f64 {
        Some(self.offset + self.gain * output).filter(|change| change.abs() < 1e120).unwrap_or(0.0)
    }

    pub(super) fn mean_square_error(self, outputs: &[f64], changes: &[f64]) -> f64 {
        outputs
            .iter()
            .zip(changes)
            .map(|(&output, change)| (self.change(output) - change).powi(2))
            .sum::<f64>()
            / changes.len() as f64
    }
}

/// What a forecaster's file holds besides its genome.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fitting {
    pub design: Design,
    pub line: Line,
}

pub struct Forecaster {
    pub fitting: Fitting,
    pub model: Arc<dyn Model>,
}

impl Forecaster {
    /// The forecaster in a file or a run folder, or nothing if that holds none.
    pub fn read(registry: &Registry, path: &Path) -> Result<Option<Self>> {
        let path = if path.is_dir() { path.join(crate::run::CHAMPION_FILE) } else { path.to_owned() };
        // A player's file may be large, or no JSON at all, so only a likely file is parsed.
        let is_likely = |text: String| text.trim_start().starts_with('{') && text.contains("\"forecast\"");
        if !files::read_text(&path, saved::SIZE_LIMIT).is_ok_and(is_likely) {
            return Ok(None);
        }
        let saved = SavedPlayer::read(&path)?;
        let Some(fitting) = saved.forecast.clone() else { return Ok(None) };
        let model = fitting.design.check().and_then(|()| saved.fit(registry, &fitting.design.description()));
        Ok(Some(Self { model: model.map_err(|error| error.at(path.display()))?.0, fitting }))
    }

    pub(super) fn forecasts(&self, view: &View<'_>, rows: &[usize]) -> Vec<f64> {
        const CHUNK: usize = 4096;
        let chunk = |rows: &'_ [usize]| {
            let outputs = Examples::new(view, rows).outputs(self.model.clone());
            rows.iter()
                .zip(outputs)
                .map(|(&row, output)| view.persistence(row) + self.fitting.line.change(output))
                .collect::<Vec<_>>()
        };
        rows.chunks(CHUNK).flat_map(chunk).collect()
    }

    /// From the values of the latest rows, the newest first.
    pub(crate) fn forecast_one(&self, rows: &[f64], time: f64) -> f64 {
        let (Fitting { design, line }, mut features) = (&self.fitting, Vec::new());
        design.features(rows.iter().copied(), time, &mut features);
        rows[0]
            + line.change(
                Examples { features, clocks: vec![design.clock(time)], changes: Vec::new() }
                    .outputs(self.model.clone())[0],
            )
    }

    fn evaluator(&self) -> Option<Arc<dyn arena::Evaluator>> {
        if let Player::Search(evaluator, _) = self.model.clone().player(Lookahead::default()) {
            Some(evaluator)
        } else {
            None
        }
    }

    pub(crate) fn features_read(&self) -> HashSet<usize> {
        self.evaluator().iter().flat_map(|evaluator| &evaluator.inputs().features).copied().collect()
    }

    pub(crate) fn unit(&self) -> f64 {
        self.evaluator().map_or(1.0, |evaluator| evaluator.unit())
    }

    /// Forecasts a newer file. Its last fifth is scored, and its warnings are returned too.
    pub fn apply(&self, path: &Path, data: &Data) -> Result<(Report, Vec<String>)> {
        let design = &self.fitting.design;
        if !data.target.is_empty() && super::sheet::tidy(&data.target) != design.columns[0] {
            refuse!("this forecaster is for `{}`, not for `{}`", design.columns[0], data.target);
        }
        let data = Data {
            target: design.columns[0].clone(),
            date: data.date.clone().or(design.date.clone()),
            // --dates says that this file's dates are in another form.
            date_format: data
                .date_format
                .clone()
                .or(design.date_format.clone().filter(|_| data.dates.is_none())),
            missing: [&design.missing[..], &data.missing[..]].concat(),
            horizon: design.horizon,
            lags: design.lags,
            ..data.clone()
        };
        let series = Series::for_forecasting(path, &data, design.calendar.as_ref())?;
        let view = design.view(&series).map_err(|error| error.at(path.display()))?;
        if view.first >= series.times.len() + design.horizon {
            refuse!(
                "{}: there are too few rows; each column needs a value at least {} rows from the end",
                path.display(),
                design.lags
            );
        }
        Ok((Report::new(self, &view), series.warnings.clone()))
    }

    /// The forecast as a formula in the names of the columns.
    pub fn describe(&self) -> String {
        let (Fitting { design, line }, game) = (&self.fitting, self.fitting.design.description());
        let names = design.feature_names();
        let target = &names[names.len() - design.columns.len() * design.lags];
        let term = |number: f64| {
            format!("{} {}", if number < 0.0 { '-' } else { '+' }, super::report::rounded(number.abs()))
        };
        let ahead = base::text::counted(design.horizon as u64, "row");
        let start =
            format!("{target}, {ahead} ahead = {target} {} {} * f", term(line.offset), term(line.gain));
        let body = match self.model.formula(&game) {
            Some(formula) => format!("f = {formula}\n"),
            None => {
                let inputs: Vec<String> =
                    names.iter().zip(1..).map(|(name, number)| format!("{number} {name}")).collect();
                format!(
                    "f is the result of this, on the inputs {}.\n{}",
                    inputs.join(", "),
                    self.model.describe(&game)
                )
            }
        };
        let scaled = if design.scaling.is_empty() {
            ""
        } else {
            " In f, each is in standard deviations from its training mean."
        };
        format!(
            "{start}\n{body}A column's name is its latest value, and _lag1 the one before. x / 0 is 1.{scaled}\n"
        )
    }
}
