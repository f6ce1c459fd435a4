//! A run: the breeder, with a folder to keep it in and a clock to stop it.

mod archive;
mod breeder;
mod folder;
mod inputs;
mod island;
mod lifetime;
mod play;
mod port;
mod setup;
mod sitting;
mod store;
mod validation;

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use base::Result;
use serde::Serialize;

pub use archive::Archive;
pub use breeder::{Breeder, Generation};
pub use folder::{CHAMPION_FILE, store_of};
pub use play::Play;
pub use setup::Setup;
pub(crate) use setup::Task;
pub use store::{MigrantRecord, Store};
pub use validation::compare;

use crate::players::Roster;
use crate::recipe::{Budget, Source};

use crate::cluster::{Address, Link, node_name};
use crate::verdict::{self, Verdict};
use crate::{Registry, files, forecast};
use breeder::Checkpoint;
use folder::Folder;
use port::Port;
use sitting::Sitting;
use store::Journal;

/// Rules from a file are tried on this many random games first.
const RULES_TRIAL_GAMES: u64 = 10;

pub struct Run {
    pub setup: Setup,
    folder: Folder,
    store: Store,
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
    pub run: PathBuf,
    pub champion: PathBuf,
    pub seed: u64,
    pub generations: u64,
    pub games: u64,
    /// Training time, over all sittings.
    pub seconds: f64,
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
        for problem in untried.flat_map(|arena| arena.problems(RULES_TRIAL_GAMES)) {
            if problem.is_fault() {
                return Err(problem);
            }
            warnings.push(problem.to_string());
        }
        // A server that cannot be reached leaves no folder behind.
        let joined = cluster.map(|cluster| cluster.join(None, &setup)).transpose()?;
        let recipe = &mut setup.recipe;
        let is_free = |&seed: &u64| out.is_some() || !folder::default_path(&recipe.name, seed).exists();
        let seed = recipe.seed.or_else(|| (1..).find(is_free)).unwrap_or(1);
        recipe.seed = Some(seed);
        let folder =
            Folder::create(&out.map_or_else(|| folder::default_path(&recipe.name, seed), Path::to_owned))?;
        let inputs = inputs::gather(
            arena.as_deref().map(|arena| Roster { registry, arena, home: &source.home }),
            &source.home,
            recipe,
            &folder.path,
        )?;
        let store = Store::create(&folder.path.join(folder::STORE_FILE), &recipe.to_toml(), &inputs)?;
        // From here on only the folder counts, just as it does on resuming.
        let mut run = Self::from_folder(registry, folder, store)?;
        run.setup.warnings.extend(warnings);
        joined.zip(cluster).map(|(joined, cluster)| run.enrol(joined, cluster)).transpose()?;
        Ok(run)
    }

    pub fn open(registry: &Registry, path: &Path) -> Result<Self> {
        let folder = Folder::open(path)?;
        let store = Store::open(&path.join(folder::STORE_FILE))?;
        Self::from_folder(registry, folder, store)
    }

    fn from_folder(registry: &Registry, folder: Folder, store: Store) -> Result<Self> {
        let edits = inputs::verify(&store.inputs()?, &folder.path)?;
        let mut setup = stored_setup(registry, &folder.path, &store)?;
        setup.warnings.extend(edits);
        setup.node = store.membership()?.map(|(node, _)| node.into());
        Ok(Self { setup, folder, store, link: None, registry: registry.clone() })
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

    /// Trains until the budget is spent or `stop` is set, then picks and tests the champion.
    pub fn finish(mut self, stop: &AtomicBool, watcher: &mut dyn Watcher) -> Result<Outcome> {
        let setup = &self.setup;
        let mut breeder = Breeder::new(setup, self.store.checkpoint()?)?;
        let mut sitting = Sitting {
            setup,
            path: &self.folder.path,
            store: &mut self.store,
            journal: Journal::default(),
            port: self.link.take().map(|link| Port::new(link, &mut breeder)),
        };
        sitting.write_recipe(&breeder)?;
        sitting.train(&mut breeder, stop, watcher)?;

        watcher.testing();
        let leaders = breeder.conclude()?;
        sitting.write_champion(&leaders.champion)?;
        sitting.leave(&mut breeder, &leaders.champion, watcher)?;
        let (verdict, forecast) = match &setup.task {
            Task::Play(play) => (verdict::judge(setup, play, &leaders.champion.genes, &leaders.start)?, None),
            Task::Forecast(contest) => {
                let report = contest.report(setup.species.express(&leaders.champion.genes));
                files::write(&self.folder.path.join(forecast::CHART_FILE), report.chart.as_bytes())?;
                (report.verdict(), Some(report))
            }
        };
        self.store.set_verdict(&verdict, &leaders.champion)?;
        let Checkpoint { generations, games, .. } = breeder.checkpoint;
        // The report needs the memory.
        drop((breeder, leaders));
        let seconds = self.store.time()?.as_secs_f64();
        self.store.close();
        let write_report = |report: crate::registry::Reporter| {
            files::write(
                &self.folder.path.join(folder::REPORT_FILE),
                report(&self.registry, &self.folder.path)?.as_bytes(),
            )
        };
        // The run is whole without it.
        if let Some(Err(error)) = self.registry.report.map(write_report) {
            watcher.warn(&format!("there is no report: {error}"));
        }
        Ok(Outcome {
            champion: self.folder.path.join(CHAMPION_FILE),
            run: self.folder.path,
            seed: setup.recipe.seed.unwrap_or(1),
            generations,
            games,
            seconds,
            verdict,
            forecast,
        })
    }
}

/// The setup of the run in `folder`.
fn stored_setup(registry: &Registry, folder: &Path, store: &Store) -> Result<Setup> {
    let source = Source::new(format!("the recipe in {}", folder.display()), "run", &store.recipe()?, folder);
    source.setup(registry)
}
