//! `bench --recipe`: a recipe's total work over its longest chain of jobs, which is the most cores that it can keep busy.

use std::process::ExitCode;
use std::time::Duration;

use base::Result;
use base::span::{self, Measurement, Timing};
use base::text::{counted, table};
use runs::RecipeSource;
use serde::Serialize;
use serde_json::json;
use train::{Budget, Stopwatch, Trainer};

use crate::commands::shared::context::Context;
use crate::output;
use crate::signals::{self, Work};

#[derive(Serialize)]
struct Stage {
    stage: &'static str,
    work_seconds: f64,
    chain_seconds: f64,
    parallelism: f64,
}

impl Stage {
    fn new(stage: &'static str, Timing { work, chain }: Timing) -> Self {
        let parallelism = work.div_duration_f64(chain.max(Duration::from_nanos(1)));
        Self { stage, work_seconds: work.as_secs_f64(), chain_seconds: chain.as_secs_f64(), parallelism }
    }

    fn row(&self) -> Vec<String> {
        let Self { stage, work_seconds, chain_seconds, parallelism } = self;
        vec![
            stage.to_string(),
            format!("{work_seconds:.2} s"),
            format!("{chain_seconds:.3} s"),
            format!("{parallelism:.1}"),
        ]
    }
}

/// Trains in memory on one thread, for `time` or else the recipe's budget, and reports the timing of each stage.
pub fn run(recipe: &str, settings: &[String], time: Option<Duration>, context: &Context) -> Result<ExitCode> {
    let mut source = RecipeSource::find(&context.registry, recipe)?;
    for assignment in settings {
        source.set(assignment)?;
    }
    let setup = source.setup(&context.registry)?;
    let budget = if time.is_some() { Budget { time, ..Budget::NONE } } else { setup.recipe.budget };
    budget.check()?;
    let interrupt = signals::stop_cleanly(Work::Run);
    output::note(&format!(
        "Timing every job of {} on one thread. Ctrl-C reports what there is.",
        setup.recipe.name
    ));
    let mut trainer = Trainer::new(&setup.config, budget, None)?;
    let (outcome, Measurement { whole, stages }) =
        span::measure(|| train::train(&mut trainer, Stopwatch::start(Duration::ZERO), interrupt, &mut ()));
    outcome?;

    let rest = stages.iter().fold(whole, |rest, (_, stage)| Timing {
        work: rest.work.saturating_sub(stage.work),
        chain: rest.chain.saturating_sub(stage.chain),
    });
    let stages: Vec<Stage> = stages
        .into_iter()
        .chain([("the rest", rest)])
        .map(|(name, timing)| Stage::new(name, timing))
        .collect();
    let whole = Stage::new("all", whole);
    let mut rows = vec![["", "work", "longest chain", "ratio"].map(str::to_owned).to_vec()];
    rows.extend(stages.iter().chain([&whole]).map(Stage::row));
    let generations = trainer.checkpoint().generations;
    let text = format!(
        "{}Over {}, no number of cores could be more than {:.1} times as fast as one.\n",
        table(&rows, 1),
        counted(generations, "generation"),
        whole.parallelism
    );
    let fields = json!({
        "recipe": setup.recipe.name,
        "generations": generations,
        "work_seconds": whole.work_seconds,
        "chain_seconds": whole.chain_seconds,
        "parallelism": whole.parallelism,
        "stages": stages,
    });
    context.report(&fields, &text)
}
