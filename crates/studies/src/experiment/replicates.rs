//! Carries out an experiment's runs. Each has an ordinary run folder, so an interrupted one resumes.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};

use arena::stats::Estimate;
use base::{Error, Result, refuse};
use runs::{Recipe, RecipeSource, Registry, Run, Store, Unwatched, store_of};
use train::{Generation, Interrupt};

use crate::experiment::allowance::Allowance;
use crate::experiment::plan::{Arm, Plan};

/// One arm's run on one seed.
pub struct Replicate {
    /// The arm's index in the plan.
    pub arm: usize,
    pub seed: u64,
    pub result: Result<Measured>,
}

/// What a finished run achieved.
pub struct Measured {
    /// The training games that it played.
    pub games: u64,
    /// The champion's score against each test opponent.
    pub scores: Vec<Estimate>,
    /// The champion's score against the first of them, by the allowance spent.
    pub curve: Vec<(f64, f64)>,
    pub warnings: Vec<String>,
}

/// Runs whatever is not yet done, and tells `finished` of each replicate. After an interrupt, some are missing.
pub fn carry_out(
    registry: &Registry,
    plan: &Plan,
    out: &Path,
    interrupt: &Interrupt,
    finished: &(dyn Fn(&Replicate) + Sync),
) -> Result<Vec<Replicate>> {
    let jobs = jobs(plan);
    let next_job = AtomicUsize::new(0);
    let threads = rayon::current_num_threads();
    let workers = threads.min(jobs.len());
    // Whole runs side by side never wait for one another at the end of a generation.
    let work = || -> Result<Vec<Replicate>> {
        let pool = base::parallel::thread_pool(threads / workers)?;
        let mut done = Vec::new();
        while let Some(&(arm, seed)) = jobs.get(next_job.fetch_add(1, Ordering::Relaxed)) {
            let folder = out.join(&plan.arms[arm].folder).join(format!("seed-{seed}"));
            let result = pool.install(|| {
                let run = open_or_create(registry, &plan.arms[arm], seed, &folder)?;
                measure(run, &folder, plan.allowance, interrupt)
            });
            if interrupt.cancel().is_cancelled() {
                break;
            }
            let replicate = Replicate { arm, seed, result };
            finished(&replicate);
            done.push(replicate);
        }
        Ok(done)
    };
    let mut replicates = Vec::new();
    std::thread::scope(|scope| -> Result<()> {
        let handles: Vec<_> = (0..workers).map(|_| scope.spawn(work)).collect();
        for handle in handles {
            let done = handle.join().map_err(|_| Error::fault("a run crashed"))?;
            replicates.extend(done?);
        }
        Ok(())
    })?;
    replicates.sort_by_key(|replicate| (replicate.arm, replicate.seed));
    Ok(replicates)
}

/// The finished runs of one arm.
pub fn finished_runs(replicates: &[Replicate], arm: usize) -> impl Iterator<Item = &Measured> {
    replicates
        .iter()
        .filter(move |replicate| replicate.arm == arm)
        .filter_map(|replicate| replicate.result.as_ref().ok())
}

/// Every arm with every seed. They go seed by seed, so that an interruption leaves the arms level.
fn jobs(plan: &Plan) -> Vec<(usize, u64)> {
    let mut jobs = Vec::new();
    for (index, arm) in plan.arms.iter().enumerate() {
        jobs.extend(arm.seeds.iter().map(|&seed| (index, seed)));
    }
    jobs.sort_by_key(|&(arm, seed)| (seed, arm));
    jobs
}

fn open_or_create(registry: &Registry, arm: &Arm, seed: u64, folder: &Path) -> Result<Run> {
    let mut run = if store_of(folder).is_ok() {
        Run::open(registry, folder)?
    } else {
        let text = Recipe { seed: Some(seed), ..arm.recipe.clone() }.to_toml();
        let source = RecipeSource::new(&arm.name, &arm.recipe.name, &text, &arm.home);
        Run::create(registry, &source, Some(folder), None)?
    };
    if run.setup.recipe.budget != arm.recipe.budget || !read_store(folder)?.amendments()?.is_empty() {
        refuse!(
            "{} was resumed with another budget or other settings, so it cannot be compared; delete it",
            folder.display()
        );
    }
    run.is_for_comparison = true;
    Ok(run)
}

/// Finishes a run, unless it has already spent its allowance and has a whole verdict.
fn measure(run: Run, folder: &Path, allowance: Allowance, interrupt: &Interrupt) -> Result<Measured> {
    let warnings = run.warnings();
    let mut history = read_store(folder)?.history()?;
    let thinks = run.setup.recipe.verdict.nodes.is_some();
    let (_, spent) =
        allowance.budget().spent(read_store(folder)?.time()?, 0, games_played(&history), None, 0);
    let stored_verdict = read_store(folder)?.verdict()?;
    let verdict = match stored_verdict {
        Some(verdict) if !verdict.cut_short && spent >= 1.0 => verdict,
        _ => {
            let outcome = run.finish(interrupt, &mut Unwatched)?;
            history = read_store(folder)?.history()?;
            outcome.verdict
        }
    };
    let games = games_played(&history);
    // A verdict's first test is against the run's own start, which is not a test opponent.
    let scores: Vec<Estimate> = verdict.tests.iter().skip(1).map(|test| test.result.estimate).collect();
    let mut curve = Vec::new();
    for generation in &history {
        if (generation.games < games || thinks)
            && let Some(estimate) = generation.yardstick
        {
            curve.push((allowance.spent(generation), estimate.score));
        }
    }
    // The yardstick meets a champion that does not think, so a test of one that does would be no part of its curve.
    if let Some(tested) = scores.first().filter(|_| !thinks || curve.is_empty()) {
        let spent = history.last().map_or(0.0, |last| allowance.spent(last));
        curve.push((spent.min(allowance.amount()), tested.score));
    }
    Ok(Measured { games, scores, curve, warnings })
}

fn games_played(history: &[Generation]) -> u64 {
    history.last().map_or(0, |last| last.games)
}

fn read_store(folder: &Path) -> Result<Store> {
    Store::read_only(&store_of(folder)?)
}
