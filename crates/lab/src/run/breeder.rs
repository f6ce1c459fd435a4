//! One generation after another. Nothing here touches the disk or the clock.

use std::sync::Arc;

use arena::stats::Estimate;
use arena::{Fixture, matches};
use base::{Cancel, Result};
use evolve::selection::ranking;
use evolve::{Candidate, Genes};
use serde::{Deserialize, Serialize};

use super::island::Island;
use super::validation::{self, Champion};
use super::{Setup, StopReason, Task};
use crate::cluster::Migrant;
use crate::contest::{Scores, in_parallel};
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
    /// Its fitness on fresh games, where that reached the budget's target.
    #[serde(default)]
    confirmed_fitness: Option<f64>,
    pub(super) islands: Vec<Island>,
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

/// One island's generation, before its optimiser is told of it.
struct Scored {
    candidates: Vec<Candidate>,
    scores: Scores,
    confirmed_fitness: Option<f64>,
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
            Ok(Checkpoint {
                generations: 0,
                games: 0,
                fitness: None,
                confirmed_fitness: None,
                islands,
                leaders: None,
            })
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

    /// Breeds one generation. If it is cancelled meanwhile, nothing changes and there is no result.
    pub fn step(&mut self, cancel: &Cancel) -> Result<Option<Generation>> {
        let (setup, generation) = (self.setup, self.checkpoint.generations);
        let Some(scored) = cancel.unless_cancelled(self.score(cancel))? else { return Ok(None) };

        let every = setup.recipe.validation.every;
        // A node that joins late need not wait for its first validation to crown what it was sent.
        let is_catching_up =
            std::mem::take(&mut self.has_newcomer) && generation + 1 < every && self.welcomed <= 3;
        let is_validated = generation > 0 && ((generation + 1).is_multiple_of(every) || is_catching_up);
        let is_trading = self.checkpoint.islands.len() > 1
            && (generation + 1).is_multiple_of(setup.recipe.migration.every.unwrap_or(every));
        // Both play games after the optimisers have been told, so a stop there must undo the whole generation.
        let before = (is_validated || is_trading).then(|| self.checkpoint.clone());

        let (candidates, fitness) = self.tell(scored);
        if generation == 0 {
            let leaders = self.leaders_from(&candidates[ranking(&fitness)[0]].genes);
            self.checkpoint
                .islands
                .iter_mut()
                .for_each(|island| island.induct(setup, leaders.start.clone(), 1));
            self.checkpoint.leaders = Some(leaders);
        }
        if let Some(before) = before {
            let validated = if is_validated { self.validate(generation, cancel) } else { Ok(()) };
            let traded = validated.and_then(|()| if is_trading { self.migrate(cancel) } else { Ok(()) });
            if cancel.unless_cancelled(traded)?.is_none() {
                self.checkpoint = before;
                return Ok(None);
            }
        }
        // The yardstick affects nothing, so the generation stands without it.
        let is_measured = generation == 0 || is_validated;
        let yardstick = if is_measured { cancel.unless_cancelled(self.measure(cancel))? } else { None };
        Ok(Some(self.summarise(&candidates, &fitness, yardstick)))
    }

    fn score(&self, cancel: &Cancel) -> Result<Vec<Scored>> {
        let (setup, Checkpoint { islands, generations, .. }) = (self.setup, &self.checkpoint);
        cancel.check()?;
        in_parallel(islands.len(), |index| {
            let (candidates, scores) = islands[index].score(setup, *generations, cancel)?;
            let confirmed_fitness =
                islands[index].confirm_fitness(setup, &candidates, &scores.fitness, *generations, cancel)?;
            Ok(Scored { candidates, scores, confirmed_fitness })
        })
    }

    /// Returns the candidates of all islands, and their fitness.
    fn tell(&mut self, scored: Vec<Scored>) -> (Vec<Candidate>, Vec<f64>) {
        let checkpoint = &mut self.checkpoint;
        checkpoint.confirmed_fitness =
            scored.iter().filter_map(|island| island.confirmed_fitness).reduce(f64::max);
        let (mut candidates, mut fitness) = (Vec::new(), Vec::new());
        for (island, scored) in checkpoint.islands.iter_mut().zip(scored) {
            island.tell(self.setup, &scored.candidates, &scored.scores.fitness);
            checkpoint.games += scored.scores.games;
            candidates.extend(scored.candidates);
            fitness.extend(scored.scores.fitness);
        }
        checkpoint.generations += 1;
        checkpoint.fitness = fitness.iter().copied().filter(|fitness| fitness.is_finite()).reduce(f64::max);
        (candidates, fitness)
    }

    fn validate(&mut self, generation: u64, cancel: &Cancel) -> Result<()> {
        let (setup, champion) = (self.setup, self.challenge(cancel)?);
        let Validation { every, restart, .. } = setup.recipe.validation;
        let failures = (generation - champion.generation) / every;
        self.checkpoint.leaders.as_mut().expect("crowned in generation 0").champion = champion;
        for island in &mut self.checkpoint.islands {
            island.induct(setup, island.best(setup), generation + 1);
            if failures > 0 && failures.is_multiple_of(restart) {
                island.restart(setup, setup.species.start(), generation)?;
            }
        }
        Ok(())
    }

    /// Each island's best goes to the next.
    fn migrate(&mut self, cancel: &Cancel) -> Result<()> {
        let count = self.checkpoint.islands.len();
        let migrants: Vec<Migrant> = (0..count).map(|island| self.emigrant(island, None)).collect();
        for (from, migrant) in migrants.iter().enumerate() {
            self.settle(migrant, (from + 1) % count, cancel)?;
        }
        self.migrants.extend(migrants);
        Ok(())
    }

    fn settle(&mut self, migrant: &Migrant, island: usize, cancel: &Cancel) -> Result<()> {
        let Checkpoint { islands, games, generations, .. } = &mut self.checkpoint;
        *games += islands[island].receive(self.setup, &migrant.genes, *generations, cancel)?;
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
    pub(super) fn welcome(&mut self, migrant: &Migrant, cancel: &Cancel) -> Result<()> {
        (self.welcomed, self.has_newcomer) = (self.welcomed + 1, true);
        let island = self.welcomed % self.checkpoint.islands.len();
        cancel.unless_cancelled(self.settle(migrant, island, cancel)).map(drop)
    }

    /// Keeps names apart from those given after the last checkpoint of a sitting that was killed.
    pub(super) fn number_births_after(&mut self, ticket: u64) {
        for island in &mut self.checkpoint.islands {
            island.births = (ticket % NAMES_FOR_A_TICKET).max(island.births / NAMES_FOR_A_TICKET + 1)
                * NAMES_FOR_A_TICKET;
        }
    }

    /// The start and the champion, if the run stopped here. The checkpoint stays as it is.
    pub fn conclude(&self, cancel: &Cancel) -> Result<Leaders> {
        let generations = self.checkpoint.generations;
        if generations <= 1 || generations.is_multiple_of(self.setup.recipe.validation.every) {
            // Until generation 0 is scored, any founder is as good as another.
            let unscored = || self.leaders_from(&self.checkpoint.islands[0].best(self.setup));
            return Ok(self.checkpoint.leaders.clone().unwrap_or_else(unscored));
        }
        Ok(Leaders { start: self.leaders().start.clone(), champion: self.challenge(cancel)? })
    }

    /// The same where there is no time for a last challenge. Only a start that was never trained gives way.
    pub fn conclude_unchallenged(&self) -> Leaders {
        let Leaders { start, champion } = self.leaders().clone();
        if champion.generation > 0 || champion.is_given {
            return Leaders { start, champion };
        }
        let genes = self.checkpoint.islands[0].best(self.setup);
        Leaders {
            start,
            champion: Champion { genes, generation: self.checkpoint.generations - 1, is_given: false },
        }
    }

    /// The nearest limit of the budget, and the share of it that is used up after this much training time.
    pub fn spent(&self, time: std::time::Duration) -> (StopReason, f64) {
        self.setup.recipe.budget.spent(
            time,
            self.checkpoint.generations,
            self.checkpoint.games,
            self.checkpoint.confirmed_fitness,
        )
    }

    pub fn leaders(&self) -> &Leaders {
        self.checkpoint.leaders.as_ref().expect("a run is only asked for its leaders after generation 0")
    }

    /// The leaders of generation 0: the player that the run begins from, or else this founder.
    fn leaders_from(&self, founder: &Arc<Genes>) -> Leaders {
        let given = self.setup.species.start().cloned().map(Arc::new);
        let start = given.clone().unwrap_or_else(|| founder.clone());
        Leaders {
            champion: Champion { genes: start.clone(), generation: 0, is_given: given.is_some() },
            start,
        }
    }

    /// The champion after each island's best has challenged it.
    fn challenge(&self, cancel: &Cancel) -> Result<Champion> {
        let challenge = |champion: Champion, island: &Island| {
            validation::challenge(
                self.setup,
                &champion,
                island.best(self.setup),
                island.famous(),
                self.checkpoint.generations - 1,
                cancel,
            )
        };
        self.checkpoint.islands.iter().try_fold(self.leaders().champion.clone(), challenge)
    }

    fn measure(&self, cancel: &Cancel) -> Result<Estimate> {
        let (setup, genes) = (self.setup, &self.leaders().champion.genes);
        let play = match &setup.task {
            Task::Play(play) => play,
            Task::Forecast(contest) => return Ok(contest.validate(setup.species.express(genes))),
        };
        let (champion, stream) = (setup.player(genes), setup.stream("progress", self.checkpoint.generations));
        let fixture = Fixture::new(&champion, &play.yardstick.player, &play.testing, stream).until(cancel);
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
