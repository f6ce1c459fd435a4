//! A session: one stretch of training, from a start or a resume to a stop. It saves the run as it goes.

use std::time::{Duration, Instant};

use base::{Cancel, Result, files};
use train::{
    Champion, Generation, Interrupt, Migrant, MigrationLog, Node, Observer, SearchTrial, StopReason,
    Stopwatch, Trainer,
};

use crate::ancestry::Ancestry;
use crate::folder::{CHAMPION_FILE, Folder};
use crate::recipe_file;
use crate::setup::Setup;
use crate::store::{Journal, Store};
use crate::watcher::Watcher;

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(2);
/// Checkpoints of big genomes are spaced out until they take about this share of the time.
const CHECKPOINT_SHARE: f64 = 0.01;

pub struct Session<'a> {
    setup: &'a Setup,
    folder: &'a mut Folder,
    log: Log<'a>,
    ancestry: Ancestry,
    node: Option<Box<dyn Node>>,
    stopwatch: Stopwatch,
    next_checkpoint: Instant,
}

/// Where a session's events go.
struct Log<'a> {
    store: &'a mut Store,
    journal: Journal,
    watcher: &'a mut dyn Watcher,
}

impl<'a> Session<'a> {
    pub fn new(
        setup: &'a Setup,
        folder: &'a mut Folder,
        store: &'a mut Store,
        node: Option<Box<dyn Node>>,
        watcher: &'a mut dyn Watcher,
    ) -> Result<Self> {
        Ok(Self {
            setup,
            folder,
            stopwatch: Stopwatch::start(store.time()?),
            ancestry: store.ancestry()?,
            log: Log { store, journal: Journal::default(), watcher },
            node,
            next_checkpoint: Instant::now() + CHECKPOINT_INTERVAL / 2,
        })
    }

    pub fn store(&self) -> &Store {
        self.log.store
    }

    pub fn watcher(&mut self) -> &mut dyn Watcher {
        self.log.watcher
    }

    /// Trains until a limit of the budget is reached or it is interrupted, and says which.
    pub fn train(&mut self, trainer: &mut Trainer<'_>, interrupt: &Interrupt) -> Result<StopReason> {
        if let Some(node) = &mut self.node {
            node.begin(trainer, &mut self.log);
        }
        self.write_recipe(trainer)?;
        let (_, spent) = trainer.spent(self.store().time()?);
        let has_work = spent < 1.0 || trainer.checkpoint().generations == 0;
        let reason = train::train(trainer, self.stopwatch, interrupt, self)?;
        if has_work {
            self.save(trainer, self.stopwatch.total())?;
        }
        Ok(reason)
    }

    /// Writes the champion's file, and sends the champion to the cluster if there is one.
    pub fn publish(
        &mut self,
        trainer: &mut Trainer<'_>,
        champion: &Champion,
        trial: Option<&SearchTrial>,
    ) -> Result<()> {
        self.write_champion(champion, trial)?;
        let Some(mut node) = self.node.take() else { return Ok(()) };
        node.leave(trainer, champion.genes.clone(), &mut self.log)?;
        self.save(trainer, self.store().time()?)
    }

    fn save(&mut self, trainer: &Trainer<'_>, time: Duration) -> Result<()> {
        self.folder.keep();
        let journal = std::mem::take(&mut self.log.journal);
        self.log.store.save(trainer.checkpoint(), time, &journal, &mut self.ancestry, &self.setup.config)?;
        if let Some(champion) = journal.champions.last() {
            self.write_champion(champion, None)?;
        }
        let artifacts = trainer.surrogate().map(|surrogate| self.setup.config.objective.artifacts(surrogate));
        for artifact in artifacts.unwrap_or_default() {
            files::write(&self.folder.path.join(artifact.file), artifact.contents.as_bytes())?;
        }
        self.write_recipe(trainer)
    }

    fn write_recipe(&self, trainer: &Trainer<'_>) -> Result<()> {
        let generations = trainer.checkpoint().generations;
        recipe_file::write(&self.folder.path, &self.setup.recipe, generations, &self.store().amendments()?)
    }

    fn write_champion(&self, champion: &Champion, trial: Option<&SearchTrial>) -> Result<()> {
        let text = self.setup.config.tried_player_file(&champion.genes, trial).into_json();
        files::write(&self.folder.path.join(CHAMPION_FILE), text.as_bytes())
    }
}

impl Observer for Session<'_> {
    fn after_generation(
        &mut self,
        trainer: &mut Trainer<'_>,
        generation: Generation,
        left: Duration,
        cancel: &Cancel,
    ) -> Result<()> {
        self.log.watcher.generation(&generation, left);
        for warning in trainer.take_warnings() {
            self.log.watcher.warn(&warning);
        }
        let births = trainer.take_births();
        let champion = &trainer.leaders().champion;
        let name = champion.genes.lineage.name.as_ref().map(|name| self.setup.config.written(name));
        self.ancestry.extend(births, name.as_deref());
        if champion.generation == generation.generation {
            self.log.journal.champions.push(champion.clone());
        }
        self.log.journal.generations.push(generation);
        for migrant in trainer.take_migrants() {
            self.log.received(migrant);
        }
        if let Some(node) = &mut self.node {
            node.trade(trainer, &mut self.log, cancel)?;
        }
        if Instant::now() >= self.next_checkpoint {
            let saving = Instant::now();
            self.save(trainer, self.stopwatch.total())?;
            let interval = saving.elapsed().div_f64(CHECKPOINT_SHARE);
            self.next_checkpoint =
                Instant::now() + interval.clamp(CHECKPOINT_INTERVAL, 5 * CHECKPOINT_INTERVAL);
        }
        Ok(())
    }
}

impl MigrationLog for Log<'_> {
    fn has(&self, migrant: &Migrant) -> Result<bool> {
        let content = migrant.content();
        let is_in_journal = self.journal.migrants.iter().any(|(known, _)| known.content() == content);
        Ok(is_in_journal || self.store.has_migrant(content)?)
    }

    fn sent(&mut self, migrant: Migrant) {
        self.journal.migrants.push((migrant, false));
    }

    fn received(&mut self, migrant: Migrant) {
        self.journal.migrants.push((migrant, true));
    }

    fn dropped(&mut self) {
        self.journal.dropped += 1;
    }

    fn note(&mut self, line: &str) {
        self.watcher.note(line);
    }

    fn warn(&mut self, warning: &str) {
        self.watcher.warn(warning);
    }
}
