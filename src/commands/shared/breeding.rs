//! Carries a run to its end in the terminal, and reports the outcome.

use std::process::ExitCode;

use base::Result;
use base::simd::Simd;
use base::text::counted;
use runs::{Outcome, Run};
use train::StopReason;

use crate::commands::shared::context::Context;
use crate::output;
use crate::progress::ProgressDisplay;
use crate::signals::{self, Work};

/// Breeds until the budget is spent or a signal comes, and prints the verdict.
pub fn finish(run: Run, context: &Context) -> Result<ExitCode> {
    let interrupt = signals::stop_cleanly(Work::Run);
    announce(&run);
    let mut progress = ProgressDisplay::new(&run.setup);
    let unit_of_work = run.setup.config.objective.labels().work;
    let resume_flags = if run.setup.recipe.tune.is_some() { " --allow-engines" } else { "" };
    let outcome = run.finish(interrupt, &mut progress)?;
    // Its last line must leave the terminal before the outcome is printed.
    drop(progress);
    context.report(&outcome, &describe(&outcome, unit_of_work, resume_flags))
}

fn announce(run: &Run) {
    for warning in run.warnings() {
        output::warn(&warning);
    }
    let recipe = &run.setup.recipe;
    output::note(&format!(
        "{} with seed {} in {}, on {} ({}). Ctrl-C stops cleanly.",
        if recipe.tune.is_some() { "Tuning".to_owned() } else { format!("Breeding {}", recipe.name) },
        recipe.seed.unwrap_or(1),
        run.path().display(),
        counted(rayon::current_num_threads() as u64, "thread"),
        Simd::detect().name(),
    ));
}

fn describe(outcome: &Outcome, unit_of_work: &str, resume_flags: &str) -> String {
    let mut text = format!(
        "{} and {} in {:.1} s. It was stopped by {}.\n\n{}",
        counted(outcome.generations, "generation"),
        counted(outcome.games, unit_of_work),
        outcome.seconds,
        outcome.stopped_by,
        outcome.verdict_text,
    );
    if outcome.verdict.cut_short && outcome.generations > 0 {
        text += &format!(
            "For the whole verdict, use `playbreed resume {} --generations {}{resume_flags}`.\n",
            outcome.run.display(),
            outcome.generations
        );
    }
    if outcome.stopped_by == StopReason::Interrupt && !resume_flags.is_empty() {
        text += &format!("To go on, use `playbreed resume {}{resume_flags}`.\n", outcome.run.display());
    }
    text += &format!("{}The champion is in {}\n", outcome.remarks, outcome.champion.display());
    text
}
