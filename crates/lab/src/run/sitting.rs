//! One stretch of training, from a start or a resume to a stop.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use base::Result;

use super::port::Port;
use super::store::Journal;
use super::validation::Champion;
use super::{Breeder, CHAMPION_FILE, Setup, Store, Watcher, folder};
use crate::files;
use crate::recipe::{Budget, Recipe};

const CHECKPOINT_INTERVAL: Duration = Duration::from_secs(2);
/// Checkpoints of big genomes are spaced out until they take about this share of the time.
const CHECKPOINT_SHARE: f64 = 0.01;

pub struct Sitting<'a> {
    pub setup: &'a Setup,
    pub path: &'a Path,
    pub store: &'a mut Store,
    pub journal: Journal,
    pub port: Option<Port>,
}

impl Sitting<'_> {
    pub fn train(
        &mut self,
        breeder: &mut Breeder<'_>,
        stop: &AtomicBool,
        watcher: &mut dyn Watcher,
    ) -> Result<()> {
        let (budget, before, began) = (self.setup.recipe.budget, self.store.time()?, Instant::now());
        let time = || before + began.elapsed();
        let spent_before = breeder.spent(before);
        let mut next_checkpoint = began + CHECKPOINT_INTERVAL / 2;
        loop {
            // Generation 0 always finishes, since there is no champion without it.
            let may_stop = breeder.checkpoint.generations > 0;
            let is_stopped = || {
                may_stop && (stop.load(Ordering::Relaxed) || budget.time.is_some_and(|limit| time() >= limit))
            };
            if may_stop && breeder.spent(time()) >= 1.0 {
                break;
            }
            let Some(mut generation) = breeder.step(&is_stopped)? else { break };
            generation.seconds = time().as_secs_f64();
            let share = breeder.spent(time());
            let left = began.elapsed().as_secs_f64() * (1.0 - share) / (share - spent_before);
            watcher.generation(&generation, Duration::try_from_secs_f64(left).unwrap_or_default());
            let champion = &breeder.leaders().champion;
            if champion.generation == generation.generation {
                self.journal.champions.push(champion.clone());
            }
            self.journal.generations.push(generation);
            self.journal.migrants.extend(breeder.migrants.drain(..).map(|migrant| (migrant, true)));
            if let Some(port) = &mut self.port {
                port.trade(breeder, self.store, &mut self.journal, watcher)?;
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
        }
        if spent_before < 1.0 { self.checkpoint(breeder, time()) } else { Ok(()) }
    }

    fn checkpoint(&mut self, breeder: &Breeder<'_>, time: Duration) -> Result<()> {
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

    /// The recipe that repeats the run as far as it has got.
    pub fn write_recipe(&self, breeder: &Breeder<'_>) -> Result<()> {
        let budget = match breeder.checkpoint.generations {
            0 => self.setup.recipe.budget,
            reached => Budget { generations: Some(reached), ..Budget::NONE },
        };
        let recipe = Recipe { budget, ..self.setup.recipe.clone() }.to_toml();
        let header =
            "# Every setting of this run. `playbreed evolve` on this file, with a new --out, repeats it.\n";
        files::write(&self.path.join(folder::RECIPE_FILE), format!("{header}{recipe}").as_bytes())
    }

    pub fn write_champion(&self, champion: &Champion) -> Result<()> {
        let saved = self.setup.saved(&champion.genes);
        files::write(&self.path.join(CHAMPION_FILE), saved.into_json().as_bytes())
    }
}
