//! A run: a recipe with a folder to keep it in, from its start or a resume to its verdict.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use base::text::counted;
use base::{Cancel, Result, files, settings};
use serde::Serialize;
use serde_json::{Map, Value};
use train::{
    Budget, Champion, Checkpoint, Cluster, Deadline, Examination, Finalists, Interrupt, Judgement, Leaders,
    Node, StopReason, Thoroughness, Trainer, Verdict,
};

use crate::archive::Archive;
use crate::finishing::{Finishing, Stop};
use crate::folder::{self, CHAMPION_FILE, Folder, REPORT_FILE, STORE_FILE};
use crate::recipe_source::RecipeSource;
use crate::registry::Registry;
use crate::session::Session;
use crate::setup::Setup;
use crate::store::Store;
use crate::watcher::Watcher;
use crate::{inputs, origin, rescue, stored_recipe, trial};

pub struct Run {
    pub setup: Setup,
    /// The warnings about its rules, its inputs and its folder.
    warnings: Vec<String>,
    // Before the folder, which may remove it when it is dropped.
    pub(crate) store: Store,
    pub(crate) folder: Folder,
    node: Option<Box<dyn Node>>,
    pub(crate) registry: Registry,
    /// Whether its tests are to be compared with other runs', and so must be played just as its recipe says.
    pub is_for_comparison: bool,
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
    /// Training time, over all sessions.
    pub seconds: f64,
    pub stopped_by: StopReason,
    /// In how many generations learning diverged, and was undone.
    #[serde(skip_serializing_if = "settings::is_default")]
    pub divergences: u64,
    /// How many games the weights have learned from, with those of other islands and nodes, where learning was pooled.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pooled_games: Option<u64>,
    /// How many restarts reached their target of fitness, where the recipe has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub good_runs: Option<u64>,
    pub verdict: Verdict,
    /// What the objective adds.
    #[serde(flatten)]
    pub fields: Map<String, Value>,
    /// The verdict as people read it.
    #[serde(skip)]
    pub verdict_text: String,
    /// What the objective says besides, and where its files are.
    #[serde(skip)]
    pub remarks: String,
}

impl Run {
    /// Checks the recipe and makes its folder: `out`, or else `runs/NAME-SEED`.
    pub fn create(
        registry: &Registry,
        source: &RecipeSource,
        out: Option<&Path>,
        cluster: Option<&dyn Cluster>,
    ) -> Result<Self> {
        let mut setup = source.setup(registry)?;
        let warnings = trial::warnings(registry, &setup)?;
        // A server that cannot be reached leaves no folder behind.
        let node = match cluster {
            Some(cluster) => Some(cluster.join(&setup.config)?),
            None => None,
        };
        let recipe = &mut setup.recipe;
        if let Some(start) = &recipe.start {
            recipe.start_trained_against.extend(Archive::opponents_of(registry, start, &source.home)?);
        }
        let is_free = |&seed: &u64| out.is_some() || !folder::default_path(&recipe.name, seed).exists();
        let seed = recipe.seed.or_else(|| (1..).find(is_free)).unwrap_or(1);
        recipe.seed = Some(seed);
        let folder =
            Folder::create(&out.map_or_else(|| folder::default_path(&recipe.name, seed), Path::to_owned))?;
        let inputs = inputs::gather(registry, &mut setup, &source.home, &folder.path)?;
        let store = Store::create(&folder.path.join(STORE_FILE), &setup.recipe.to_toml(), &inputs)?;
        // From here on only the folder counts, just as it does on resuming.
        let mut run = Self::from_folder(registry, folder, store)?;
        run.warnings.extend(warnings);
        if let Some(node) = node {
            run.enrol(node)?;
        }
        Ok(run)
    }

    /// Opens a run to resume it.
    pub fn open(registry: &Registry, path: &Path) -> Result<Self> {
        let folder = Folder::open(path)?;
        let store = Store::open(&path.join(STORE_FILE))?;
        Self::from_folder(registry, folder, store)
    }

    fn from_folder(registry: &Registry, folder: Folder, store: Store) -> Result<Self> {
        inputs::migrate_encodings(&store.inputs()?, &folder.path)?;
        let mut warnings = inputs::verify(&store.inputs()?, &folder.path)?;
        let setup = stored_recipe::setup(registry, &folder.path, &store)?;
        warnings.extend(rescue::edits_and_losses(&folder.path, &store, &setup)?);
        Ok(Self {
            setup,
            warnings,
            folder,
            store,
            node: None,
            registry: registry.clone(),
            is_for_comparison: false,
        })
    }

    /// The address of the cluster that the run was last in.
    pub fn last_cluster(&self) -> Result<Option<String>> {
        Ok(self.store.membership()?.map(|(_, address)| address))
    }

    pub fn join(&mut self, cluster: &dyn Cluster) -> Result<()> {
        self.enrol(cluster.join(&self.setup.config)?)
    }

    fn enrol(&mut self, node: Box<dyn Node>) -> Result<()> {
        self.store.set_membership(node.name(), node.address())?;
        self.setup.config.node = Some(node.name().into());
        self.setup.config.is_in_cluster = true;
        self.node = Some(node);
        Ok(())
    }

    /// The warnings about its recipe, its rules, its inputs and its folder.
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
        let spent = self.store.time()?;
        let last = self.setup.recipe.budget;
        let is_out_of_time = last.time.is_some_and(|limit| limit <= spent);
        let again = is_out_of_time.then(|| Budget { time: Budget::default().time.min(last.time), ..last });
        if let Some(more) = more.or(again) {
            more.check()?;
            self.setup.recipe.budget = Budget { time: more.time.map(|time| spent + time), ..more };
            self.store.set_recipe(&self.setup.recipe.to_toml())?;
        }
        Ok(())
    }

    /// Trains until the budget is spent or it is interrupted, then picks and tests the champion.
    pub fn finish(mut self, interrupt: &Interrupt, watcher: &mut dyn Watcher) -> Result<Outcome> {
        let config = &self.setup.config;
        let budget = self.setup.recipe.budget;
        let time_before = self.store.time()?;
        let mut trainer = Trainer::new(config, budget, self.store.checkpoint()?)?;
        let generations_before = trainer.checkpoint().generations;
        let mut session =
            Session::new(&self.setup, &mut self.folder, &mut self.store, self.node.take(), watcher)?;
        let stopped_by = session.train(&mut trainer, interrupt)?;
        let &Checkpoint { generations, games, restarts, .. } = trainer.checkpoint();
        let divergences = trainer.checkpoint().divergences();
        let pooled_games = trainer.checkpoint().pooled_games();
        let time = session.store().time()?;

        session.watcher().testing();
        if generations == 0 {
            session.watcher().warn(
                "it stopped before generation 0 was scored, so nothing has been bred. Give it more time, or make a generation smaller",
            );
        } else if generations == generations_before && stopped_by == StopReason::Time {
            session.watcher().warn(
                "the time ran out before one more generation was finished. Give it more time, or make a generation smaller",
            );
        }
        let stop = Stop { reason: stopped_by, budget, time_before, time, has_bred: generations > 0 };
        let thoroughness = if self.is_for_comparison {
            Thoroughness::ForComparison
        } else if self.setup.recipe.verdict.in_full
            || generations == generations_before && stop.is_by_counts()
        {
            // A resume with nothing to breed can only be for the verdict.
            Thoroughness::InFull
        } else {
            Thoroughness::InTime
        };
        let finishing = Finishing::new(interrupt, &stop, thoroughness);
        let (leaders, is_cut_short) =
            train::pick_champion(&trainer, finishing.cancel(), finishing.share(0.5))?;
        if is_cut_short {
            session
                .watcher()
                .warn("the last validation was cut short, so the champion was picked without it");
        }
        session.watcher().test_step("choosing its search");
        let for_trial = Deadline::new(finishing.cancel(), finishing.share(0.25));
        let champion = config.model(&leaders.champion.genes);
        let trial =
            config.objective.try_searches(&champion, games, config.stream("search"), &for_trial.cancel);
        let trial = for_trial.cancel.unless_cancelled(trial)?.flatten();
        session.publish(&mut trainer, &leaders.champion, trial.as_ref())?;
        let surrogate = trainer.surrogate().cloned();
        // The report needs the memory.
        drop(trainer);
        let watching = RefCell::new(&mut *watcher);
        let examination = Examination {
            pacing: finishing.pacing(games),
            thoroughness,
            stream: config.stream("verdict"),
            cancel: finishing.cancel(),
            progress: &|step| watching.borrow_mut().test_step(step),
        };
        let finalists = Finalists {
            champion,
            start: config.model(&leaders.start),
            are_the_same: leaders.champion.genes == leaders.start,
            search: trial,
            surrogate,
        };
        let Judgement { verdict, fields, mut remarks, .. } =
            self.judge(leaders, generations, finalists, &examination)?;
        match pooled_games.filter(|_| config.is_in_cluster) {
            Some(pooled) if pooled > games => {
                remarks += &format!(
                    "With those of other nodes, its weights have learned from {}.\n",
                    counted(pooled, "game")
                );
            }
            Some(_) => remarks += "Little or nothing that other nodes learned has reached its weights.\n",
            None => {}
        }
        let good_runs = config.restarts.fitness.map(|_| restarts.good);
        if let Some(good) = good_runs {
            let ended = counted(restarts.ended, "run");
            remarks +=
                &format!("Of {ended} from new founders, {good} reached `restarts.fitness` in training.\n");
        }
        if divergences > 0 {
            remarks += &format!(
                "Learning diverged in {}, and was undone there.\n",
                counted(divergences, "generation")
            );
        }
        for incident in config.objective.incidents() {
            watcher.warn(&incident);
        }
        drop(self.store);
        // The run is whole without it.
        if let Err(error) = write_report(&self.registry, &self.folder.path, &finishing.for_report().cancel) {
            watcher.warn(&format!("there is no report: {error}"));
        }
        Ok(Outcome {
            run: self.folder.path.clone(),
            champion: self.folder.path.join(CHAMPION_FILE),
            seed: config.seed,
            generations,
            games,
            seconds: time.as_secs_f64(),
            stopped_by,
            divergences,
            pooled_games,
            good_runs,
            verdict_text: config.objective.describe(&verdict),
            verdict,
            fields,
            remarks,
        })
    }

    /// Has the objective test the champion of a run of this many generations, and stores all that comes of it.
    fn judge(
        &self,
        leaders: Leaders,
        generations: u64,
        finalists: Finalists,
        examination: &Examination<'_>,
    ) -> Result<Judgement> {
        let config = &self.setup.config;
        let mut judgement = config.objective.judge(&finalists, examination)?;
        let keeps_the_start = judgement.keeps_the_start;
        if self.setup.game().is_some() {
            let bred = Some(&*finalists.champion).filter(|_| !keeps_the_start && !finalists.are_the_same);
            (judgement.verdict.made_by, judgement.verdict.origin) =
                Some(origin::of(&self.setup, bred)).unzip();
        }
        for artifact in &judgement.artifacts {
            let path = self.folder.path.join(artifact.file);
            files::write(&path, artifact.contents.as_bytes())?;
            judgement.remarks += &format!("The {} is in {}\n", artifact.title, path.display());
        }
        // It is entered after the last generation, so that every champion that was bred stays in the run.
        let successor = keeps_the_start.then_some(Champion {
            genes: leaders.start,
            generation: generations,
            is_given: false,
        });
        if let Some(start) = &successor {
            let file = config.tried_player_file(&start.genes, finalists.search.as_ref());
            files::write(&self.folder.path.join(CHAMPION_FILE), file.into_json().as_bytes())?;
        }
        if keeps_the_start && self.setup.game().is_some() {
            judgement.remarks += &format!(
                "The player that it bred is `{},generation={}`.\n",
                self.folder.path.display(),
                leaders.champion.generation
            );
        }
        self.store.set_verdict(&judgement.verdict, &leaders.champion, successor.as_ref(), config)?;
        Ok(judgement)
    }
}

fn write_report(registry: &Registry, folder: &Path, cancel: &Cancel) -> Result<()> {
    let Some(report) = registry.report else { return Ok(()) };
    files::write(&folder.join(REPORT_FILE), report(registry, folder, cancel)?.as_bytes())
}
