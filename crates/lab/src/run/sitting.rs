//! One stretch of training, from a start or a resume to a stop.

use std::time::{Duration, Instant};

use base::Result;

use super::folder::Folder;
use super::port::Port;
use super::stop::Deadline;
use super::store::Journal;
use super::validation::Champion;
use super::{Breeder, CHAMPION_FILE, Interrupt, Setup, StopReason, Store, Watcher, recipe_file};
use crate::files;

/// Generation 0 gets this long however short the budget, since nothing is bred without it.
const TIME_TO_BEGIN: Duration = Duration::from_secs(1);
const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(2);
/// Checkpoints of big genomes are spaced out until they take about this share of the time.
const CHECKPOINT_SHARE: f64 = 0.01;

pub struct Sitting<'a> {
    pub setup: &'a Setup,
    pub folder: &'a mut Folder,
    pub store: &'a mut Store,
    pub journal: Journal,
    pub port: Option<Port>,
}

impl Sitting<'_> {
    /// Breeds until a limit of the budget is reached or it is interrupted, and says which.
    pub fn train(
        &mut self,
        breeder: &mut Breeder<'_>,
        interrupt: &Interrupt,
        watcher: &mut dyn Watcher,
    ) -> Result<StopReason> {
        let (before, began) = (self.store.time()?, Instant::now());
        let time = || before + began.elapsed();
        let time_left = self.setup.recipe.budget.time.map(|limit| limit.saturating_sub(before));
        let deadline = Deadline::new(&interrupt.cancel, time_left);
        let first_deadline = Deadline::new(&interrupt.cancel, time_left.map(|left| left.max(TIME_TO_BEGIN)));
        let generations_before = breeder.checkpoint.generations;
        let (_, spent_before) = breeder.spent(before);
        let mut next_checkpoint = began + CHECKPOINT_INTERVAL / 2;
        let reason = loop {
            let has_begun = breeder.checkpoint.generations > 0;
            if let (limit, 1.0..) = breeder.spent(time())
                && has_begun
            {
                break limit;
            }
            let cancel = if has_begun { &deadline.cancel } else { &first_deadline.cancel };
            let Some(mut generation) = breeder.step(cancel)? else {
                break interrupt.request().map_or(StopReason::Time, |request| request.reason);
            };
            generation.seconds = time().as_secs_f64();
            let (_, share) = breeder.spent(time());
            let left = began.elapsed().as_secs_f64() * (1.0 - share) / (share - spent_before);
            watcher.generation(&generation, Duration::try_from_secs_f64(left).unwrap_or_default());
            let champion = &breeder.leaders().champion;
            if champion.generation == generation.generation {
                self.journal.champions.push(champion.clone());
            }
            self.journal.generations.push(generation);
            self.journal.migrants.extend(breeder.migrants.drain(..).map(|migrant| (migrant, true)));
            if let Some(port) = &mut self.port {
                port.trade(breeder, self.store, &mut self.journal, watcher, cancel)?;
            }
            if Instant::now() >= next_checkpoint {
                let saving = Instant::now();
                self.checkpoint(breeder, time())?;
                next_checkpoint = Instant::now()
                    + saving
                        .elapsed()
                        .div_f64(CHECKPOINT_SHARE)
                        .clamp(CHECKPOINT_INTERVAL, 5 * CHECKPOINT_INTERVAL);
            }
        };
        if spent_before < 1.0 || generations_before == 0 {
            self.checkpoint(breeder, time())?;
        }
        Ok(reason)
    }

    fn checkpoint(&mut self, breeder: &Breeder<'_>, time: Duration) -> Result<()> {
        self.folder.keep();
        self.store.save(&breeder.checkpoint, time, &self.journal)?;
        if let Some(champion) = std::mem::take(&mut self.journal).champions.last() {
            self.write_champion(champion)?;
        }
        self.write_recipe(breeder)
    }

    /// Sends the cluster its champion.
    pub fn leave(
        &mut self,
        breeder: &mut Breeder<'_>,
        champion: &Champion,
        watcher: &mut dyn Watcher,
    ) -> Result<()> {
        let Some(port) = self.port.take() else { return Ok(()) };
        port.dispatch(breeder.emigrant(0, Some(champion.genes.clone())), &mut self.journal);
        port.close(self.setup, self.store, &mut self.journal, watcher)?;
        self.checkpoint(breeder, self.store.time()?)
    }

    pub fn write_recipe(&self, breeder: &Breeder<'_>) -> Result<()> {
        let amendments = self.store.amendments()?;
        recipe_file::write(&self.folder.path, &self.setup.recipe, breeder.checkpoint.generations, &amendments)
    }

    pub fn write_champion(&self, champion: &Champion) -> Result<()> {
        let saved = self.setup.saved(&champion.genes);
        files::write(&self.folder.path.join(CHAMPION_FILE), saved.into_json().as_bytes())
    }
}
