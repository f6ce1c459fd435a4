//! One generation after another. Nothing here touches the disk or the clock.

use std::sync::Arc;

use arena::stats::Estimate;
use arena::{Fixture, matches};
use base::Result;
use evolve::selection::ranking;
use evolve::{Candidate, Genes};
use serde::{Deserialize, Serialize};

use super::island::Island;
use super::validation::{self, Champion};
use super::{Setup, Task};
use crate::cluster::Migrant;
use crate::contest::in_parallel;
use crate::recipe::Validation;

/// How many names each sitting of a node has to itself.
const NAMES_FOR_A_TICKET: u64 = 1_000_000_000;

/// All that a run has learned. With the recipe, it decides everything that follows.
#[derive(Clone, Serialize, Deserialize)]
pub struct Checkpoint {
    pub generations: u64,
    /// Training games.
    pub games: u64,

    /// The best of the last generation.
    fitness: Option<f64>,
    islands: Vec<Island>,
    /// Known once generation 0 is scored.
    pub(super) leaders: Option<Leaders>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Leaders {
    pub start: Arc<Genes>,
    pub champion: Champion,
}

/// What one generation adds to the history.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Generation {
    /// From 0.
    pub generation: u64,
    /// Training games so far.
    pub games: u64,
    /// Training time so far.
    pub seconds: f64,
    /// Training scores, which say nothing about strength.
    pub best_fitness: Option<f64>,
    pub mean_fitness: Option<f64>,
    pub diversity: f64,
    /// The mean size of a genome.
    pub size: f64,
    /// The champion against the progress yardstick, when it was measured.
    pub yardstick: Option<Estimate>,
    /// What the population agrees on, for a genome that can show it.
    pub consensus: Option<String>,
}

pub struct Breeder<'a> {
    pub(super) setup: &'a Setup,
    kinship: u64,
    pub checkpoint: Checkpoint,
    /// Those that have moved between its islands since this was last emptied.
    pub(super) migrants: Vec<Migrant>,
    /// How many have come from other nodes, and whether one has since the last generation.
    welcomed: usize,
    has_newcomer: bool,
}

impl<'a> Breeder<'a> {
    /// Begins a run, or goes on from a checkpoint.
    pub fn new(setup: &'a Setup, checkpoint: Option<Checkpoint>) -> Result<Self> {
        let found = || {
            let islands = (1..=setup.recipe.migration.islands)
                .map(|number| Island::found(setup, number))
                .collect::<Result<_>>()?;
            Ok(Checkpoint { generations: 0, games: 0, fitness: None, islands, leaders: None })
        };
        let mut checkpoint = checkpoint.map_or_else(found, Ok)?;
        checkpoint.islands.iter_mut().for_each(|island| island.wake(setup));
        Ok(Self {
            setup,
            checkpoint,
            kinship: setup.kinship(),
            migrants: Vec::new(),
            welcomed: 0,
            has_newcomer: false,
        })
    }

    /// Breeds one generation. If `is_stopped` says yes meanwhile, nothing changes and there is no result.
    pub fn step(&mut self, is_stopped: &(dyn Fn() -> bool + Sync)) -> Result<Option<Generation>> {
        let (setup, checkpoint) = (self.setup, &mut self.checkpoint);
        let generation = checkpoint.generations;
        let scored = match in_parallel(checkpoint.islands.len(), |index| {
            checkpoint.islands[index].score(setup, generation, is_stopped)
        }) {
            Err(_) if is_stopped() => return Ok(None),
            scored => scored?,
        };
        let (mut candidates, mut fitness) = (Vec::new(), Vec::new());
        for (island, (own, scores)) in checkpoint.islands.iter_mut().zip(scored) {
            island.tell(setup, &own, &scores.fitness);
            checkpoint.games += scores.games;
            candidates.extend(own);
            fitness.extend(scores.fitness);
        }
        checkpoint.generations += 1;
        checkpoint.fitness = fitness.iter().copied().filter(|fitness| fitness.is_finite()).reduce(f64::max);

        let (generations, every) = (checkpoint.generations, setup.recipe.validation.every);
        // A node that joins late need not wait for its first validation to crown what it was sent.
        let is_catching_up =
            std::mem::take(&mut self.has_newcomer) && generations < every && self.welcomed <= 3;
        let is_validated = generations.is_multiple_of(every) || is_catching_up;
        if generation == 0 {
            self.crown_start(&candidates[ranking(&fitness)[0]].genes);
        } else if is_validated {
            self.validate(generation)?;
        }
        if generations.is_multiple_of(setup.recipe.migration.every.unwrap_or(every))
            && self.checkpoint.islands.len() > 1
        {
            self.migrate()?;
        }
        let yardstick = (generation == 0 || is_validated).then(|| self.measure()).transpose()?;
        Ok(Some(self.summarise(&candidates, &fitness, yardstick)))
    }

    fn validate(&mut self, generation: u64) -> Result<()> {
        let (setup, champion) = (self.setup, self.challenge()?);
        let Validation { every, restart, .. } = setup.recipe.validation;
        let failures = (generation - champion.generation) / every;
        self.checkpoint.leaders.as_mut().expect("crowned in generation 0").champion = champion;
        for island in &mut self.checkpoint.islands {
            island.induct(setup, island.best(setup), generation + 1);
            if failures > 0 && failures.is_multiple_of(restart) {
                island.restart(setup, generation)?;
            }
        }
        Ok(())
    }

    /// Each island's best goes to the next.
    fn migrate(&mut self) -> Result<()> {
        let count = self.checkpoint.islands.len();
        let migrants: Vec<Migrant> = (0..count).map(|island| self.emigrant(island, None)).collect();
        for (from, migrant) in migrants.iter().enumerate() {
            self.settle(migrant, (from + 1) % count)?;
        }
        self.migrants.extend(migrants);
        Ok(())
    }

    fn settle(&mut self, migrant: &Migrant, island: usize) -> Result<()> {
        let Checkpoint { islands, games, generations, .. } = &mut self.checkpoint;
        *games += islands[island].receive(self.setup, &migrant.genes, *generations)?;
        Ok(())
    }

    /// These genes, or else the best, from the island whose turn it is.
    pub(super) fn emigrant(&mut self, turn: usize, genes: Option<Arc<Genes>>) -> Migrant {
        let (setup, count) = (self.setup, self.checkpoint.islands.len());
        let island = &mut self.checkpoint.islands[turn % count];
        let genes = island.name_emigrant(setup, genes.unwrap_or_else(|| island.best(setup)));
        Migrant::new(self.kinship, &setup.host(), island.number, self.checkpoint.generations, genes)
    }

    /// Migrants from other nodes go to the islands in turn.
    pub(super) fn welcome(&mut self, migrant: &Migrant) -> Result<()> {
        (self.welcomed, self.has_newcomer) = (self.welcomed + 1, true);
        self.settle(migrant, self.welcomed % self.checkpoint.islands.len())
    }

    /// Keeps names apart from those given after the last checkpoint of a sitting that was killed.
    pub(super) fn number_births_after(&mut self, ticket: u64) {
        for island in &mut self.checkpoint.islands {
            island.births = (ticket % NAMES_FOR_A_TICKET).max(island.births / NAMES_FOR_A_TICKET + 1)
                * NAMES_FOR_A_TICKET;
        }
    }

    /// The start and the champion, if the run stopped here. The checkpoint stays as it is.
    pub fn conclude(&self) -> Result<Leaders> {
        let Leaders { start, champion } = self.leaders().clone();
        let generations = self.checkpoint.generations;
        let is_settled = generations == 1 || generations.is_multiple_of(self.setup.recipe.validation.every);
        Ok(Leaders { start, champion: if is_settled { champion } else { self.challenge()? } })
    }

    /// The share of the budget that is used up after this much training time.
    pub fn spent(&self, time: std::time::Duration) -> f64 {
        self.setup.recipe.budget.spent(
            time,
            self.checkpoint.generations,
            self.checkpoint.games,
            self.checkpoint.fitness,
        )
    }

    pub fn leaders(&self) -> &Leaders {
        self.checkpoint.leaders.as_ref().expect("a run is only asked for its leaders after generation 0")
    }

    fn crown_start(&mut self, fittest: &Arc<Genes>) {
        let given = self.setup.species.start().cloned().map(Arc::new);
        let start = given.clone().unwrap_or_else(|| fittest.clone());
        let champion = Champion { genes: start.clone(), generation: 0, is_given: given.is_some() };
        self.checkpoint.islands.iter_mut().for_each(|island| island.induct(self.setup, start.clone(), 1));
        self.checkpoint.leaders = Some(Leaders { start, champion });
    }

    /// The champion after each island's best has challenged it.
    fn challenge(&self) -> Result<Champion> {
        let challenge = |champion: Champion, island: &Island| {
            validation::challenge(
                self.setup,
                &champion,
                island.best(self.setup),
                island.famous(),
                self.checkpoint.generations - 1,
            )
        };
        self.checkpoint.islands.iter().try_fold(self.leaders().champion.clone(), challenge)
    }

    fn measure(&self) -> Result<Estimate> {
        let (setup, genes) = (self.setup, &self.leaders().champion.genes);
        let play = match &setup.task {
            Task::Play(play) => play,
            Task::Forecast(contest) => return Ok(contest.validate(setup.species.express(genes))),
        };
        let (champion, stream) = (setup.player(genes), setup.stream("progress", self.checkpoint.generations));
        let fixture = Fixture::new(&champion, &play.yardstick.player, &play.testing, stream);
        Ok(matches::play(&*play.arena, &fixture, setup.recipe.progress.games)?.summary().estimate)
    }

    fn summarise(
        &self,
        candidates: &[Candidate],
        fitness: &[f64],
        yardstick: Option<Estimate>,
    ) -> Generation {
        let genes: Vec<&Genes> = candidates.iter().map(|candidate| &*candidate.genes).collect();
        let finite: Vec<f64> = fitness.iter().copied().filter(|fitness| fitness.is_finite()).collect();
        Generation {
            generation: self.checkpoint.generations - 1,
            games: self.checkpoint.games,
            seconds: 0.0,
            best_fitness: self.checkpoint.fitness,
            mean_fitness: (!finite.is_empty()).then(|| finite.iter().sum::<f64>() / finite.len() as f64),
            diversity: evolve::diversity(&genes),
            consensus: self.setup.species.consensus(&genes),
            size: genes.iter().map(|genes| self.setup.species.size(genes)).sum::<f64>() / genes.len() as f64,
            yardstick,
        }
    }
}
