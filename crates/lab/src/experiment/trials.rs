//! Carries out an experiment's runs. Each has an ordinary run folder, so an interrupted one resumes.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use arena::stats::Estimate;
use base::{Error, Result};

use super::plan::{Arm, Plan};
use crate::Registry;
use crate::recipe::{Recipe, Source};
use crate::run::{Interrupt, Run, Store, Unwatched, store_of};

/// One arm on one seed.
pub struct Trial {
    pub arm: usize,
    pub seed: u64,
    pub folder: PathBuf,
    pub result: Result<Measured>,
}

pub struct Measured {
    pub games: u64,
    /// Against each test opponent.
    pub scores: Vec<Estimate>,
    /// The champion's score against the first of them, by training games.
    pub curve: Vec<(u64, f64)>,
    pub warnings: Vec<String>,
}

/// Runs whatever is not yet done, and tells `finished` of each trial. After an interrupt, trials are missing.
pub fn carry_out(
    registry: &Registry,
    plan: &Plan,
    out: &Path,
    interrupt: &Interrupt,
    finished: &(dyn Fn(&Trial) + Sync),
) -> Result<Vec<Trial>> {
    let mut jobs: Vec<(usize, u64)> = plan
        .arms
        .iter()
        .enumerate()
        .flat_map(|(index, arm)| arm.seeds.iter().map(move |&seed| (index, seed)))
        .collect();
    // Seed by seed, so that an interruption leaves the arms level.
    jobs.sort_by_key(|&(arm, seed)| (seed, arm));
    let (threads, next) = (rayon::current_num_threads(), AtomicUsize::new(0));
    let workers = threads.min(jobs.len());
    // Whole runs side by side never wait for one another at the end of a generation.
    let work = || {
        let pool = crate::thread_pool(threads / workers)
            .build()
            .map_err(|error| Error::fault(format!("cannot start threads: {error}")))?;
        let mut trials = Vec::new();
        while let Some(&(arm, seed)) = jobs.get(next.fetch_add(1, Ordering::Relaxed)) {
            let folder = out.join(&plan.arms[arm].folder).join(format!("seed-{seed}"));
            let result =
                pool.install(|| measure(registry, &plan.arms[arm], seed, &folder, plan.games, interrupt));
            if interrupt.cancel.is_cancelled() {
                break;
            }
            trials.push(Trial { arm, seed, folder, result });
            trials.last().into_iter().for_each(finished);
        }
        Ok(trials)
    };
    let parts: Result<Vec<Vec<Trial>>> = std::thread::scope(|scope| {
        let handles: Vec<_> = (0..workers).map(|_| scope.spawn(work)).collect();
        handles.into_iter().map(|handle| handle.join().map_err(|_| Error::fault("a run crashed"))?).collect()
    });
    let mut trials: Vec<Trial> = parts?.into_iter().flatten().collect();
    trials.sort_by_key(|trial| (trial.arm, trial.seed));
    Ok(trials)
}

fn measure(
    registry: &Registry,
    arm: &Arm,
    seed: u64,
    folder: &Path,
    budget: u64,
    interrupt: &Interrupt,
) -> Result<Measured> {
    let run = if store_of(folder).is_ok() {
        Run::open(registry, folder)?
    } else {
        let recipe = Recipe { seed: Some(seed), ..arm.recipe.clone() }.to_toml();
        Run::create(
            registry,
            &Source::new(&arm.name, &arm.recipe.name, &recipe, &arm.home),
            Some(folder),
            None,
        )?
    };
    if run.setup.recipe.budget != arm.recipe.budget
        || !Store::read_only(&store_of(folder)?)?.amendments()?.is_empty()
    {
        base::refuse!(
            "{} was resumed with another budget or other settings, so it cannot be compared; delete it",
            folder.display()
        );
    }
    let warnings = run.warnings();
    let read =
        || Store::read_only(&store_of(folder)?).and_then(|store| Ok((store.history()?, store.verdict()?)));
    let (history, verdict) = match read()? {
        (history, Some(verdict))
            if !verdict.cut_short && history.last().is_some_and(|last| last.games >= budget) =>
        {
            (history, verdict)
        }
        _ => run.finish(interrupt, &mut Unwatched).and_then(|outcome| Ok((read()?.0, outcome.verdict)))?,
    };
    let games = history.last().map_or(0, |last| last.games);
    let scores: Vec<Estimate> = verdict.tests.iter().skip(1).map(|test| test.result.estimate).collect();
    let measured = history
        .iter()
        .filter(|row| row.games < games)
        .filter_map(|row| Some((row.games, row.yardstick?.score)));
    let curve = measured.chain(scores.first().map(|last| (games.min(budget), last.score))).collect();
    Ok(Measured { games, scores, curve, warnings })
}
