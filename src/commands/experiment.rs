//! The `experiment` command: runs and compares the arms of an experiment file.

use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};

use base::text::{counted, table};
use base::{Error, Result};
use serde_json::json;
use studies::experiment::{Plan, Replicate, Report, carry_out};

use crate::commands::shared::context::Context;
use crate::output;
use crate::signals::{self, Work};

/// Compare methods over many seeds, on equal budgets
///
/// Run it again to carry on after an interruption.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  playbreed experiment experiments/combining-trees.toml --dry-run")]
pub struct Args {
    /// A TOML file of arms, seeds, a budget and test opponents
    file: PathBuf,
    /// The folder for the runs and results [default: runs/ and the file's name]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Check the file and list the runs, without starting them
    #[arg(long)]
    dry_run: bool,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    let plan = Plan::read(&context.registry, &args.file)?;
    for warning in &plan.warnings {
        output::warn(warning);
    }
    let runs: usize = plan.arms.iter().map(|arm| arm.seeds.len()).sum();
    if args.dry_run {
        return list(&plan, runs, context);
    }
    let out = args.out.unwrap_or_else(|| Path::new("runs").join(&plan.name));
    let finished = AtomicUsize::new(0);
    let announce = |replicate: &Replicate| {
        let result = match &replicate.result {
            Ok(run) => format!("{:.3} against {}", run.scores[0].score, plan.opponents[0]),
            Err(error) => format!("failed: {error}"),
        };
        let number = finished.fetch_add(1, Ordering::Relaxed) + 1;
        let arm = &plan.arms[replicate.arm].name;
        output::note(&format!("{number} of {runs}: {arm}, seed {}: {result}", replicate.seed));
    };
    let interrupt = signals::stop_cleanly(Work::Experiment);
    let replicates = carry_out(&context.registry, &plan, &out, interrupt, &announce)?;
    if replicates.len() < runs {
        return Err(Error::fault(format!(
            "stopped after {} of {runs} runs; the same command carries on",
            replicates.len()
        )));
    }
    let report = Report::write(&plan, &replicates, &out)?;
    context.report(&report, &report.to_string())?;
    Ok(if report.failures.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Reports what would be run.
fn list(plan: &Plan, runs: usize, context: &Context) -> Result<ExitCode> {
    let rows: Vec<Vec<String>> =
        plan.arms.iter().map(|arm| vec![arm.name.clone(), counted(arm.seeds.len() as u64, "seed")]).collect();
    let text = format!(
        "{}\n{runs} runs of {}, each tested against {}.\n",
        table(&rows, 1),
        plan.allowance,
        plan.opponents.join(" and ")
    );
    let arms: Vec<_> = plan.arms.iter().map(|arm| json!({"name": arm.name, "seeds": arm.seeds})).collect();
    let mut fields = json!({"arms": arms, "runs": runs, "warnings": plan.warnings});
    for (key, value) in plan.allowance.fields() {
        fields[key] = value;
    }
    context.report(&fields, &text)
}
