//! A genome's output, turned into a forecast.

use std::collections::HashSet;
use std::sync::Arc;

use base::text::rounded;
use base::{Result, settings, under};
use genomes::{Kind, Model, PlayerFile};
use search::{Agent, Lookahead};
use serde::{Deserialize, Serialize};

use crate::design::{Design, View};
use crate::linear_scaling::LinearScaling;

/// The features of at most this many rows are held at once while forecasting.
const MAX_BATCH_ROWS: usize = 4096;

/// Rows made ready for scoring.
pub(crate) struct Examples {
    /// The features, row after row.
    features: Vec<f64>,
    phases: Vec<i64>,
    /// The target less its latest known value.
    pub changes: Vec<f64>,
}

impl Examples {
    pub fn new(view: &View<'_>, rows: &[usize]) -> Self {
        let mut features = Vec::new();
        let mut phases = Vec::with_capacity(rows.len());
        let mut changes = Vec::with_capacity(rows.len());
        for &row in rows {
            view.features(row, &mut features);
            phases.push(view.phase(row));
            // A row that is still to come has no actual value.
            changes
                .push(view.series.actual.get(row).map_or(f64::NAN, |actual| actual - view.persistence(row)));
        }
        Self { features, phases, changes }
    }

    /// The genome's output for each row.
    pub fn outputs(&self, model: Arc<dyn Model>) -> Vec<f64> {
        let width = self.features.len().checked_div(self.phases.len()).unwrap_or(1);
        let rows: Vec<&[f64]> = self.features.chunks_exact(width).collect();
        genomes::agent(&model, Lookahead::default()).predict(&rows, &[], &self.phases)
    }
}

/// What a forecaster's file holds besides its genome.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Fitting {
    pub design: Design,
    #[serde(rename = "line")]
    pub linear_scaling: LinearScaling,
}

impl Fitting {
    /// The fitting in a forecaster's file, checked.
    pub fn of(file: &PlayerFile) -> Result<Self> {
        let fitting: Self =
            settings::decode(file.fitting.clone().unwrap_or_default()).map_err(under("forecast"))?;
        fitting.design.check()?;
        Ok(fitting)
    }
}

/// A model, with all that turns rows into its inputs and its output into a forecast.
pub struct Forecaster {
    pub fitting: Fitting,
    pub model: Arc<dyn Model>,
}

impl Forecaster {
    pub(crate) fn load(file: PlayerFile, kinds: &[Kind]) -> Result<Self> {
        let fitting = Fitting::of(&file)?;
        let (model, _) = file.load_model(kinds, &fitting.design.description())?;
        Ok(Self { fitting, model })
    }

    /// The forecast of each of these rows.
    pub(crate) fn forecasts(&self, view: &View<'_>, rows: &[usize]) -> Vec<f64> {
        let mut forecasts = Vec::with_capacity(rows.len());
        for rows in rows.chunks(MAX_BATCH_ROWS) {
            let outputs = Examples::new(view, rows).outputs(self.model.clone());
            for (&row, output) in rows.iter().zip(outputs) {
                forecasts.push(view.persistence(row) + self.fitting.linear_scaling.change(output));
            }
        }
        forecasts
    }

    /// The forecast for `time`, from the values of the latest rows, the newest first.
    pub(crate) fn forecast_one(&self, rows: &[f64], time: f64) -> f64 {
        let Fitting { design, linear_scaling } = &self.fitting;
        let mut features = Vec::new();
        design.features(rows.iter().copied(), time, &mut features);
        let example = Examples { features, phases: vec![design.phase(time)], changes: Vec::new() };
        rows[0] + linear_scaling.change(example.outputs(self.model.clone())[0])
    }

    fn agent(&self) -> Agent {
        genomes::agent(&self.model, Lookahead::default())
    }

    /// The features that the model reads, if it is an evaluator.
    pub(crate) fn features_read(&self) -> HashSet<usize> {
        self.agent().evaluator().iter().flat_map(|evaluator| &evaluator.inputs().features).copied().collect()
    }

    /// What the model's raw value is divided by to give its output.
    pub(crate) fn unit(&self) -> f64 {
        self.agent().evaluator().map_or(1.0, |evaluator| evaluator.unit())
    }

    /// The forecast as a formula in the names of the columns.
    pub fn describe(&self) -> String {
        let Fitting { design, linear_scaling } = &self.fitting;
        let game = design.description();
        let names = design.feature_names();
        let target = &names[names.len() - design.columns.len() * design.lags];
        let signed =
            |number: f64| format!("{} {}", if number < 0.0 { '-' } else { '+' }, rounded(number.abs()));
        let offset = signed(linear_scaling.offset);
        let gain = signed(linear_scaling.gain);
        let ahead = base::text::counted(design.horizon as u64, "row");
        let start = format!("{target}, {ahead} ahead = {target} {offset} {gain} * f");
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
