//! A series as an objective: training rows give the fitness, validation rows pick the champion, and test rows judge it.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use arena::stats::Estimate;
use base::parallel::in_parallel;
use base::{Cancel, Result, Stream, files, settings};
use games::Description;
use genomes::{Model, PlayerFile, Representation};
use serde_json::Value;
use train::{
    Artifact, Challenge, Examination, Finalists, Fitness, Judgement, Labels, Objective, Population, Verdict,
};

use crate::chart::CHART_FILE;
use crate::design::{Design, View};
use crate::forecaster::{Examples, Fitting, Forecaster};
use crate::linear_scaling::LinearScaling;
use crate::recipe::Data;
use crate::report::{Errors, Report};
use crate::series::Series;
use crate::skill::skill;
use crate::timeline::DateSearch;

pub const LABELS: Labels<'static> =
    Labels { work: "scored row", speed: "rows", score: "skill", yardstick: Some("persistence") };

/// Linear scalings are fitted, and champions picked, on at most this many rows, spread evenly.
const MAX_ROWS: usize = 20_000;

/// Symbolic regression of the next value of a series on its latest rows.
pub struct ForecastObjective {
    series: Series,
    pub design: Design,
    pub description: Description,
    training_rows: Vec<usize>,
    /// How many of the training rows score a generation.
    sample: usize,
    training: Examples,
    validation: Examples,
}

/// At most [`MAX_ROWS`] of these rows.
fn thinned(rows: &[usize]) -> Vec<usize> {
    rows.iter().copied().step_by(rows.len().div_ceil(MAX_ROWS).max(1)).collect()
}

/// The design of a run's champion, if the same file and settings gave it other features than `fitted` has.
/// Genomes know features by their place in the list, so the run can go on with no others.
fn earlier_design(champion: &Path, fitted: &Design, series: &Series) -> Option<Design> {
    let stored = Fitting::of(&PlayerFile::read(champion).ok()?).ok()?.design;
    let is_same_task = stored.columns[0] == fitted.columns[0]
        && stored.lags == fitted.lags
        && stored.horizon == fitted.horizon;
    let has_other_features = stored.columns != fitted.columns || stored.width() != fitted.width();
    let is_usable = || stored.view(series).is_ok_and(|view| view.has_enough_examples());
    (is_same_task && has_other_features && is_usable()).then_some(stored)
}

impl ForecastObjective {
    /// Fills in `data.date` where the recipe must name the columns that were found.
    pub fn new(
        data: &mut Data,
        is_scaled: bool,
        home: &Path,
        stored_champion: Option<&Path>,
    ) -> Result<Self> {
        let path = files::locate(home, &data.file).unwrap_or_else(|| home.join(&data.file));
        let search = if stored_champion.is_some() { DateSearch::Plain } else { DateSearch::Full };
        let mut series = Series::for_breeding(&path, data, search)?;
        if series.date_to_record.is_some() {
            data.date.clone_from(&series.date_to_record);
        }
        let mut design = Design::fit(&series, data, is_scaled).map_err(|error| error.in_file(&path))?;
        if let Some(champion) = stored_champion
            && let Some(earlier) = earlier_design(champion, &design, &series)
        {
            design = earlier;
            series.warnings.push(
                "this run began on another reading of its file, and keeps the features that it had then. \
                 Start a new run to breed on this reading"
                    .to_owned(),
            );
        }
        let view = design.view(&series)?;
        let training_rows = view.examples(series.training());
        let training = Examples::new(&view, &thinned(&training_rows));
        let validation = Examples::new(&view, &thinned(&view.examples(series.validation())));
        Ok(Self {
            description: design.description(),
            series,
            design,
            training_rows,
            sample: data.sample,
            training,
            validation,
        })
    }

    fn view(&self) -> View<'_> {
        self.design.view(&self.series).expect("the design was fitted to this series")
    }

    /// A model with its linear scaling fitted to the training rows.
    pub fn forecaster(&self, model: Arc<dyn Model>) -> Forecaster {
        let linear_scaling =
            LinearScaling::fit(&self.training.outputs(model.clone()), &self.training.changes);
        Forecaster { fitting: Fitting { design: self.design.clone(), linear_scaling }, model }
    }

    /// The skill against persistence on the validation rows.
    pub fn validate(&self, model: Arc<dyn Model>) -> Estimate {
        let outputs = self.validation.outputs(model.clone());
        let changes = &self.validation.changes;
        let scaling = self.forecaster(model).fitting.linear_scaling;
        let errors: Vec<f64> =
            outputs.iter().zip(changes).map(|(&output, change)| scaling.change(output) - change).collect();
        skill(&errors, changes, self.design.horizon)
    }
}

impl Objective for ForecastObjective {
    fn description(&self) -> &Description {
        &self.description
    }

    fn identity(&self) -> String {
        settings::encode(&self.design).to_string()
    }

    fn labels(&self) -> Labels<'_> {
        LABELS
    }

    fn warnings(&self, _: &dyn Representation) -> Vec<String> {
        let used: HashSet<&String> = self.design.columns.iter().collect();
        let mut warnings = self.series.warnings.clone();
        for column in &self.series.columns {
            if column.values[0].is_nan() && !used.contains(&column.name) {
                let name = base::names::clip(&column.name);
                warnings.push(format!("`{name}` is set aside, because its values begin too late"));
            }
        }
        warnings
    }

    /// Fitness is the share of persistence's squared error that a candidate removes. A row counts as a game.
    fn score(&self, population: &Population<'_>) -> Result<Fitness> {
        let mut rng = population.stream.rng();
        let drawn = (self.training_rows.len() > self.sample).then(|| {
            let rows: Vec<usize> = (0..self.sample).map(|_| *rng.pick(&self.training_rows)).collect();
            Examples::new(&self.view(), &rows)
        });
        let examples = drawn.as_ref().unwrap_or(&self.training);
        let changes = &examples.changes;
        let baseline = LinearScaling::default().mean_square_error(changes, changes).max(f64::MIN_POSITIVE);
        let candidates = population.candidates;
        let scores = in_parallel(candidates.len(), |index| {
            population.cancel.check()?;
            let outputs = examples.outputs(population.representation.express(&candidates[index].genes));
            Ok(1.0 - LinearScaling::fit(&outputs, changes).mean_square_error(&outputs, changes) / baseline)
        })?;
        Ok(Fitness::new(scores, (candidates.len() * changes.len()) as u64))
    }

    fn compare(
        &self,
        entrants: &[Arc<dyn Model>],
        _: &[Arc<dyn Model>],
        _: u64,
        _: Stream,
        _: &Cancel,
    ) -> Result<Fitness> {
        let scores = entrants.iter().map(|model| self.validate(model.clone()).score).collect();
        Ok(Fitness::new(scores, 0))
    }

    fn beats_champion(&self, challenge: &Challenge<'_>) -> Result<bool> {
        Ok(self.validate(challenge.challenger.clone()).score
            > self.validate(challenge.champion.clone()).score)
    }

    fn measure(&self, champion: &Arc<dyn Model>, _: Stream, _: &Cancel) -> Result<Option<Estimate>> {
        Ok(Some(self.validate(champion.clone())))
    }

    fn judge(&self, finalists: &Finalists, _: &Examination<'_>) -> Result<Judgement> {
        let report = Report::new(&self.forecaster(finalists.champion.clone()), &self.view());
        let Value::Object(fields) = settings::encode(&report) else { unreachable!("a report is a struct") };
        let verdict = report.verdict();
        Ok(Judgement {
            fields,
            remarks: format!("\n{report}"),
            artifacts: vec![Artifact { file: CHART_FILE, title: "chart", contents: report.chart }],
            ..verdict.into()
        })
    }

    fn describe(&self, verdict: &Verdict) -> String {
        Errors::describe(verdict)
    }

    fn fitting(&self, model: &Arc<dyn Model>) -> Option<Value> {
        Some(settings::encode(&self.forecaster(model.clone()).fitting))
    }
}
