//! A data set as a contest: training rows give the fitness, validation rows pick the champion, and test rows judge it.

use std::collections::HashSet;
use std::path::Path;
use std::sync::Arc;

use arena::stats::Estimate;
use base::{Cancel, Result, Stream};
use games::Description;
use genomes::Model;

use super::dates::Search;
use super::design::View;
use super::forecaster::{Examples, Fitting, Line};
use super::report::skill;
use super::series::Series;
use super::{Data, Design, Forecaster, Report};
use crate::contest::{Scores, in_parallel};
use crate::files;
use crate::run::{CHAMPION_FILE, store_of};
use crate::saved::SavedPlayer;

/// Lines are fitted, and champions picked, on at most this many rows, spread evenly.
const MOST_ROWS: usize = 20_000;

pub struct DataContest {
    series: Series,
    pub design: Design,
    pub description: Description,
    training_rows: Vec<usize>,
    /// How many of them score a generation.
    sample: usize,
    training: Examples,
    validation: Examples,
}

fn thinned(rows: &[usize]) -> Vec<usize> {
    rows.iter().copied().step_by(rows.len().div_ceil(MOST_ROWS).max(1)).collect()
}

/// The design of a run's champion, if the same file and settings gave it other features than `fitted` has.
/// Genomes know features by their place in the list, so the run can go on with no others.
fn earlier_design(run: &Path, fitted: &Design, series: &Series) -> Option<Design> {
    let stored = SavedPlayer::read(&run.join(CHAMPION_FILE)).ok()?.forecast?.design;
    stored.check().ok()?;
    let is_same_task = (&stored.columns[0], stored.lags, stored.horizon)
        == (&fitted.columns[0], fitted.lags, fitted.horizon);
    let has_other_features = stored.columns != fitted.columns || stored.width() != fitted.width();
    let is_usable = || stored.view(series).is_ok_and(|view| view.has_enough_examples());
    (is_same_task && has_other_features && is_usable()).then_some(stored)
}

impl DataContest {
    /// Fills in `data.date` where the recipe must name the columns that were found.
    pub fn new(data: &mut Data, is_scaled: bool, home: &Path) -> Result<Self> {
        let path = files::locate(home, &data.file).unwrap_or_else(|| home.join(&data.file));
        let is_copy_in_run = data.file.starts_with("inputs/") && store_of(home).is_ok();
        let search = if is_copy_in_run { Search::Plain } else { Search::Full };
        let mut series = Series::for_breeding(&path, data, search)?;
        if series.date_to_record.is_some() {
            data.date.clone_from(&series.date_to_record);
        }
        let mut design = Design::fit(&series, data, is_scaled).map_err(|error| error.at(path.display()))?;
        if is_copy_in_run && let Some(earlier) = earlier_design(home, &design, &series) {
            design = earlier;
            series.warnings.push(
                "this run began on another reading of its file, and keeps the features that it had then. \
                 Start a new run to breed on this reading"
                    .to_owned(),
            );
        }
        let view = design.view(&series)?;
        let training_rows = view.examples(series.training());
        let [training, validation] = [&training_rows, &view.examples(series.validation())]
            .map(|rows| Examples::new(&view, &thinned(rows)));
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

    pub fn warnings(&self) -> Vec<String> {
        let used: HashSet<&String> = self.design.columns.iter().collect();
        let unused = self
            .series
            .columns
            .iter()
            .filter(|column| column.values[0].is_nan() && !used.contains(&column.name));
        let unused = unused.map(|column| {
            format!("`{}` is set aside, because its values begin too late", base::names::clip(&column.name))
        });
        self.series.warnings.iter().cloned().chain(unused).collect()
    }

    fn view(&self) -> View<'_> {
        self.design.view(&self.series).expect("the design was fitted to this series")
    }

    /// Fitness is the share of persistence's squared error that a candidate removes. A row counts as a game.
    pub fn score(
        &self,
        count: usize,
        express: &(dyn Fn(usize) -> Arc<dyn Model> + Sync),
        stream: Stream,
        cancel: &Cancel,
    ) -> Result<Scores> {
        let mut rng = stream.rng();
        let drawn = (self.training_rows.len() > self.sample).then(|| {
            Examples::new(
                &self.view(),
                &(0..self.sample).map(|_| *rng.pick(&self.training_rows)).collect::<Vec<_>>(),
            )
        });
        let examples @ Examples { changes, .. } = drawn.as_ref().unwrap_or(&self.training);
        let baseline = Line::default().mean_square_error(changes, changes).max(f64::MIN_POSITIVE);
        let fitness = in_parallel(count, |index| {
            cancel.check()?;
            let outputs = examples.outputs(express(index));
            Ok(1.0 - Line::fit(&outputs, changes).mean_square_error(&outputs, changes) / baseline)
        })?;
        Ok(Scores { fitness, games: (count * changes.len()) as u64 })
    }

    pub fn forecaster(&self, model: Arc<dyn Model>) -> Forecaster {
        let line = Line::fit(&self.training.outputs(model.clone()), &self.training.changes);
        Forecaster { fitting: Fitting { design: self.design.clone(), line }, model }
    }

    /// The skill against persistence on the validation rows.
    pub fn validate(&self, model: Arc<dyn Model>) -> Estimate {
        let (outputs, changes) = (self.validation.outputs(model.clone()), &self.validation.changes);
        let line = self.forecaster(model).fitting.line;
        let errors: Vec<f64> =
            outputs.iter().zip(changes).map(|(&output, change)| line.change(output) - change).collect();
        skill(&errors, changes, self.design.horizon)
    }

    pub fn report(&self, model: Arc<dyn Model>) -> Report {
        Report::new(&self.forecaster(model), &self.view())
    }
}
