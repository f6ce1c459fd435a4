//! A forecaster on the last fifth of a series, beside two forecasts that take no skill.

use std::fmt;

use arena::stats::Estimate;
use arena::{Counts, Summary};
use base::text::rounded;
use base::text::{counted, table};
use serde::{Deserialize, Serialize};

use crate::chart;
use crate::design::{Design, MIN_EXAMPLES, View};
use crate::forecaster::Forecaster;
use crate::skill::{mean_square, skill};
use train::{Outcome, Test, Verdict};

/// What a forecaster says of a series, and how well it did on the end of it.
#[derive(Clone, Debug, Serialize)]
pub struct Report {
    /// How many rows of data the file has.
    pub rows: usize,
    /// The errors on the test rows. Absent when the file is too short to score.
    pub test: Option<Errors>,
    /// The forecast, at the horizon from the last row.
    pub next: f64,
    /// The date or the row that `next` is for.
    pub next_at: String,
    /// The name of the column that is forecast.
    pub target: String,
    /// The forecaster as a person reads it.
    pub formula: String,
    /// The forecast against the actual values, as SVG.
    #[serde(skip)]
    pub chart: String,
}

/// Root mean square errors on the test rows, of the forecaster and of the two baselines.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Errors {
    /// How many rows were scored.
    pub rows: u64,
    pub rmse: f64,
    pub persistence_rmse: f64,
    pub seasonal_rmse: f64,
    /// The skill against persistence, and against the seasonal mean.
    pub skill: [Estimate; 2],
    /// Without a season, the seasonal mean is the plain mean of the training rows.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub no_season: bool,
}

/// The field of a verdict that holds the [`Errors`].
const ERRORS_FIELD: &str = "errors";
const BASELINES: [&str; 2] = ["persistence", "seasonal mean"];

impl Report {
    pub(crate) fn new(forecaster: &Forecaster, view: &View<'_>) -> Self {
        let series = view.series;
        let design = &forecaster.fitting.design;
        let rows = view.examples(series.test());
        let forecasts = forecaster.forecasts(view, &rows);
        let test = (rows.len() >= MIN_EXAMPLES).then(|| Errors::measure(design, view, &rows, &forecasts));
        let next_row = series.times.len() - 1 + design.horizon;
        Self {
            rows: series.rows,
            test,
            next: forecaster.forecasts(view, &[next_row])[0],
            next_at: series.label(next_row),
            target: design.columns[0].clone(),
            formula: forecaster.describe(),
            chart: chart::draw(series, &rows, &forecasts),
        }
    }

    /// The verdict of a run, with each baseline as an opponent and each row as a game.
    pub(crate) fn verdict(&self) -> Verdict {
        let errors = self.test.clone().expect("a series that is bred on has test rows");
        let test = |(name, estimate): (&str, Estimate)| {
            let result = Summary {
                counts: Counts { games: errors.rows, ..Counts::default() },
                distinct_games: errors.rows,
                independent_games: errors.rows,
                estimate,
            };
            Test::new(name, result)
        };
        let tests = BASELINES.into_iter().zip(errors.skill).map(test).collect();
        let outcome = if errors.skill[0].low > 0.0 { Outcome::Improved } else { Outcome::NoEvidence };
        Verdict {
            details: serde_json::Map::from_iter([(ERRORS_FIELD.to_owned(), base::settings::encode(&errors))]),
            ..Verdict::new(outcome, errors.summary(), tests)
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
    /// A verdict as people read it.
    pub fn describe(verdict: &Verdict) -> String {
        Self::of(verdict).map_or_else(|| format!("{}\n", verdict.summary), |errors| errors.to_string())
    }

    /// Scores the forecasts of these rows, and those of the baselines.
    fn measure(design: &Design, view: &View<'_>, rows: &[usize], forecasts: &[f64]) -> Self {
        let actual = &view.series.actual;
        let own: Vec<f64> =
            rows.iter().zip(forecasts).map(|(&row, forecast)| forecast - actual[row]).collect();
        let persistence: Vec<f64> = rows.iter().map(|&row| view.persistence(row) - actual[row]).collect();
        let seasonal: Vec<f64> = rows.iter().map(|&row| view.seasonal_mean(row) - actual[row]).collect();
        Self {
            rows: rows.len() as u64,
            rmse: mean_square(&own).sqrt(),
            persistence_rmse: mean_square(&persistence).sqrt(),
            seasonal_rmse: mean_square(&seasonal).sqrt(),
            skill: [skill(&own, &persistence, design.horizon), skill(&own, &seasonal, design.horizon)],
            no_season: design.period.is_none(),
        }
    }

    /// The errors in a forecast's verdict, unless a figure overflowed and was stored as null.
    pub(crate) fn of(verdict: &Verdict) -> Option<Self> {
        Self::deserialize(verdict.details.get(ERRORS_FIELD)?).ok()
    }

    fn baselines(&self) -> [&'static str; 2] {
        if self.no_season { ["persistence", "training mean"] } else { BASELINES }
    }

    fn summary(&self) -> String {
        let [_, mean] = self.baselines();
        let [beats_persistence, beats_mean] = self.skill.map(|skill| skill.low > 0.0);
        if beats_persistence && beats_mean {
            format!("Improved: it beats both persistence and the {mean}.")
        } else if beats_persistence {
            format!("Improved: it beats persistence, but there is no evidence that it beats the {mean}.")
        } else if beats_mean {
            format!("There is no evidence that it beats persistence, though it beats the {mean}.")
        } else {
            format!("There is no evidence that it beats persistence or the {mean}.")
        }
    }
}

impl fmt::Display for Errors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header = vec![
            format!("on the last {}", counted(self.rows, "row")),
            "RMSE".to_owned(),
            "share of its squared error removed (95% interval)".to_owned(),
        ];
        let mut rows = vec![header, vec!["the forecaster".to_owned(), rounded(self.rmse)]];
        let [persistence, mean] = self.baselines();
        rows.push(vec![persistence.to_owned(), rounded(self.persistence_rmse), self.skill[0].to_string()]);
        rows.push(vec![mean.to_owned(), rounded(self.seasonal_rmse), self.skill[1].to_string()]);
        write!(f, "{}\n{}\n", table(&rows, 3), self.summary())
    }
}
