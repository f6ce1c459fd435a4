//! A run: the breeder, with a folder to keep it in and a clock to stop it.

mod amend;
mod archive;
mod breeder;
mod folder;
mod inputs;
mod island;
mod lifetime;
mod play;
mod port;
mod recipe_file;
mod rescue;
mod setup;
mod sitting;
mod stop;
mod store;
mod validation;

use std::path::{Path, PathBuf};
use std::time::Duration;

use base::{Cancel, Result};
use serde::Serialize;

pub use archive::Archive;
pub use breeder::{Breeder, Generation};
pub(crate) use folder::is_part_of_a_run;
pub use folder::{CHAMPION_FILE, store_of};
pub use play::Play;
pub use setup::Setup;
pub(crate) use setup::Task;
pub(crate) use stop::Deadline;
pub use stop::{Interrupt, StopReason, TIME_TO_FINISH};
pub use store::{Amendment, MigrantRecord, Store};
pub use validation::compare;

use crate::players::Roster;
use crate::recipe::{Budget, Source};

use crate::cluster::{Address, Link, node_name};
use crate::verdict::{self, Verdict};
use crate::{Registry, files, forecast};
use breeder::{Checkpoint, Leaders};
use folder::Folder;
use port::Port;
use sitting::Sitting;
use store::Journal;

/// Rules from a file are tried on this many random games first.
const RULES_TRIAL_GAMES: u64 = 10;
/// A player that was never bred is not worth a longer verdict than this.
const TIME_TO_TEST_A_FOUNDER: Duration = Duration::from_secs(1);

pub struct Run {
    pub setup: Setup,
    /// Besides those of its setup.
    warnings: Vec<String>,
    // Before the folder, which may remove it when it is dropped.
    store: Store,
    folder: Folder,
    link: Option<Link>,
    registry: Registry,
}

/// The cluster that a run is to join, and under what name.
pub struct Membership {
    pub address: Address,
    pub node: Option<String>,
}

/// What a finished run reports.
#[derive(Serialize)]
pub struct Outcome {
    #[serde(serialize_with = "files::as_text")]
    pub run: PathBuf,
    #[serde(serialize_with = "files::as_text")]
    pub champion: PathBuf,
    pub seed: u64,
    pub generations: u64,
    pub games: u64,
    /// Training time, over all sittings.
    pub seconds: f64,
    pub stopped_by: StopReason,
    pub verdict: Verdict,
    #[serde(flatten)]
    pub forecast: Option<forecast::Report>,
}

/// Told of a run's progress.
pub trait Watcher {
    /// `left` is an estimate of the training time to come.
    fn generation(&mut self, generation: &Generation, left: Duration);

    /// Training is over and the verdict's games begin.
    fn testing(&mut self);

    fn note(&mut self, _line: &str) {}

    fn warn(&mut self, warning: &str) {
        self.note(&format!("warning: {warning}"));
    }
}

pub struct Unwatched;

impl Watcher for Unwatched {
    fn generation(&mut self, _: &Generation, _: Duration) {}

    fn testing(&mut self) {}
}

impl Membership {
    fn join(&self, last_name: Option<&str>, setup: &Setup) -> Result<(String, Link)> {
        let node = node_name(self.node.as_deref().or(last_name))?;
        Link::join(&self.address, &node, setup.kinship()).map(|link| (node, link))
    }
}

impl Run {
    /// Checks the recipe and makes its folder: `out`, or else `runs/NAME-SEED`.
    pub fn create(
        registry: &Registry,
        source: &Source,
        out: Option<&Path>,
        cluster: Option<&Membership>,
    ) -> Result<Self> {
        let mut setup = source.setup(registry)?;
        // Breeding on rules that are wrong would only waste the run.
        let arena = setup.play().map(|play| play.arena.clone());
        let untried = arena.iter().filter(|arena| arena.description().source.is_some());
        let mut warnings = Vec::new();
        for findings in untried.map(|arena| arena.inspect(RULES_TRIAL_GAMES)) {
            if let Some(fault) = findings.problems.iter().find(|problem| problem.is_fault()) {
                return Err(fault.clone());
            }
            warnings.extend(findings.problems.iter().map(ToString::to_string).chain(findings.warnings));
        }
        // A server that cannot be reached leaves no folder behind.
        let joined = cluster.map(|cluster| cluster.join(None, &setup)).transpose()?;
        let recipe = &mut setup.recipe;
        let is_free = |&seed: &u64| out.is_some() || !folder::default_path(&recipe.name, seed).exists();
        let seed = recipe.seed.or_else(|| (1..).find(is_free)).unwrap_or(1);
        recipe.seed = Some(seed);
        let folder =
            Folder::create(&out.map_or_else(|| folder::default_path(&recipe.name, seed), Path::to_owned))?;
        let inputs = gather_inputs(registry, &mut setup, &source.home, &folder)?;
        let store = Store::create(&folder.path.join(folder::STORE_FILE), &setup.recipe.to_toml(), &inputs)?;
        // From here on only the folder counts, just as it does on resuming.
        let mut run = Self::from_folder(registry, folder, store)?;
        run.warnings.extend(warnings);
        if let (Some(joined), Some(cluster)) = (joined, cluster) {
            run.enrol(joined, cluster)?;
        }
        Ok(run)
    }

    pub fn open(registry: &Registry, path: &Path) -> Result<Self> {
        let folder = Folder::open(path)?;
        let store = Store::open(&path.join(folder::STORE_FILE))?;
        Self::from_folder(registry, folder, store)
    }

    fn from_folder(registry: &Registry, folder: Folder, store: Store) -> Result<Self> {
        let mut warnings = inputs::verify(&store.inputs()?, &folder.path)?;
        let setup = stored_setup(registry, &folder.path, &store)?;
        warnings.extend(rescue::edits_and_losses(&folder.path, &store, &setup)?);
        Ok(Self { setup, warnings, folder, store, link: None, registry: registry.clone() })
    }

    /// The address of the cluster that it was last in.
    pub fn last_cluster(&self) -> Result<Option<String>> {
        Ok(self.store.membership()?.map(|(_, address)| address))
    }

    pub fn join(&mut self, cluster: &Membership) -> Result<()> {
        self.enrol(cluster.join(self.setup.node.as_deref(), &self.setup)?, cluster)
    }

    fn enrol(&mut self, (node, link): (String, Link), cluster: &Membership) -> Result<()> {
        self.store.set_membership(&node, &cluster.address.public)?;
        (self.setup.node, self.link) = (Some(node.into()), Some(link));
        Ok(())
    }

    /// About its recipe, its inputs and its folder.
    pub fn warnings(&self) -> Vec<String> {
        [&self.setup.warnings[..], &self.warnings].concat()
    }

    pub fn path(&self) -> &Path {
        &self.folder.path
    }

    /// Sets the budget for resuming. In `more`, generations and games are totals and time is extra.
    ///
    /// Without it the last budget holds, and if that was all time and is spent, it is granted again.
    pub fn extend(&mut self, more: Option<Budget>) -> Result<()> {
        let (spent, last) = (self.store.time()?, self.setup.recipe.budget);
        let again = last
            .time
            .filter(|&limit| limit <= spent)
            .map(|_| Budget { time: Budget::default().time.min(last.time), ..last });
        if let Some(more) = more.or(again) {
            more.check()?;
            self.setup.recipe.budget = Budget { time: more.time.map(|time| spent + time), ..more };
            self.store.set_recipe(&self.setup.recipe.to_toml())?;
        }
        Ok(())
    }

    /// Trains until the budget is spent or it is interrupted, then picks and tests the champion.
    pub fn finish(mut self, interrupt: &Interrupt, watcher: &mut dyn Watcher) -> Result<Outcome> {
        let (setup, time_before) = (&self.setup, self.store.time()?);
        let mut breeder = Breeder::new(setup, self.store.checkpoint()?)?;
        let mut sitting = Sitting {
            setup,
            folder: &mut self.folder,
            store: &mut self.store,
            journal: Journal::default(),
            port: self.link.take().map(|link| Port::new(link, &mut breeder)),
        };
        sitting.write_recipe(&breeder)?;
        let stopped_by = sitting.train(&mut breeder, interrupt, watcher)?;
        let Checkpoint { generations, games, .. } = breeder.checkpoint;
        let time = sitting.store.time()?;

        watcher.testing();
        let (parent, mut limit) = match (interrupt.request(), setup.recipe.budget.time) {
            (Some(request), _) => (Cancel::never(), Some(request.grace)),
            (None, None) => (&interrupt.cancel, None),
            (None, Some(budget)) => {
                let again = budget.saturating_sub(time_before).max(TIME_TO_FINISH);
                (&interrupt.cancel, Some(budget.saturating_sub(time) + again))
            }
        };
        if generations == 0 {
            watcher.warn("it stopped before generation 0 was scored, so nothing has been bred. Give it more time, or make a generation smaller");
            limit = limit.map(|limit| limit.min(TIME_TO_TEST_A_FOUNDER));
        }
        let deadline = Deadline::new(parent, limit);
        let leaders = pick_champion(&breeder, &deadline.cancel, limit, watcher)?;
        sitting.write_champion(&leaders.champion)?;
        sitting.leave(&mut breeder, &leaders.champion, watcher)?;
        let (verdict, forecast) = self.judge(&leaders, &deadline.cancel)?;
        self.store.set_verdict(&verdict, &leaders.champion)?;
        setup.play().iter().flat_map(|play| play.incidents()).for_each(|incident| watcher.warn(&incident));
        // The report needs the memory.
        drop((breeder, leaders));
        drop(self.store);
        let path = &self.folder.path;
        let write_report = |report: crate::registry::Reporter| {
            files::write(
                &path.join(folder::REPORT_FILE),
                report(&self.registry, path, &deadline.cancel)?.as_bytes(),
            )
        };
        // The run is whole without it.
        if let Some(Err(error)) = self.registry.report.map(write_report) {
            watcher.warn(&format!("there is no report: {error}"));
        }
        Ok(Outcome {
            champion: path.join(CHAMPION_FILE),
            run: path.clone(),
            seed: setup.recipe.seed.unwrap_or(1),
            generations,
            games,
            seconds: time.as_secs_f64(),
            stopped_by,
            verdict,
            forecast,
        })
    }

    fn judge(&self, leaders: &Leaders, cancel: &Cancel) -> Result<(Verdict, Option<forecast::Report>)> {
        let (setup, champion) = (&self.setup, &leaders.champion.genes);
        match &setup.task {
            Task::Play(play) => Ok((verdict::judge(setup, play, champion, &leaders.start, cancel)?, None)),
            Task::Forecast(contest) => {
                let report = contest.report(setup.species.express(champion));
                files::write(&self.folder.path.join(forecast::CHART_FILE), report.chart.as_bytes())?;
                Ok((report.verdict(), Some(report)))
            }
        }
    }
}

/// Holds the last challenge, in no more than half of the time that there is to finish.
fn pick_champion(
    breeder: &Breeder<'_>,
    cancel: &Cancel,
    time_to_finish: Option<Duration>,
    watcher: &mut dyn Watcher,
) -> Result<Leaders> {
    let Deadline { cancel, .. } = &Deadline::new(cancel, time_to_finish.map(|time| time / 2));
    Ok(cancel.unless_cancelled(breeder.conclude(cancel))?.unwrap_or_else(|| {
        watcher.warn("the last validation was cut short, so the champion was picked without it");
        breeder.conclude_unchallenged()
    }))
}

/// Copies the files that the recipe names into the folder, and points the recipe at the copies.
fn gather_inputs(
    registry: &Registry,
    setup: &mut Setup,
    home: &Path,
    folder: &Folder,
) -> Result<Vec<inputs::Input>> {
    let arena = setup.play().map(|play| play.arena.clone());
    let roster = arena.as_deref().map(|arena| Roster { registry, arena, home });
    inputs::gather(roster, home, &mut setup.recipe, &folder.path)
}

fn stored_source(folder: &Path, store: &Store) -> Result<Source> {
    Ok(Source::new(format!("the recipe in {}", folder.display()), "run", &store.recipe()?, folder))
}

/// The setup of the run in `folder`.
fn stored_setup(registry: &Registry, folder: &Path, store: &Store) -> Result<Setup> {
    let registry = Registry { is_for_stored_run: true, ..registry.clone() };
    let mut setup = stored_source(folder, store)?.setup(&registry)?;
    setup.node = store.membership()?.map(|(node, _)| node.into());
    if let Task::Play(play) = &mut setup.task {
        play.former_opponents =
            store.amendments()?.into_iter().flat_map(|amendment| amendment.trained_against).collect();
    }
    Ok(setup)
}
