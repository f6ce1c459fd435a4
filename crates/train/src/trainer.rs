//! One generation after another: breeding, validation and migration. Nothing here reads the clock.

use std::sync::Arc;
use std::time::Duration;

use arena::stats::Estimate;
use base::parallel::in_parallel;
use base::{Cancel, Result, span};
use evolve::selection::ranking;
use evolve::{Birth, Candidate, Genes, surrogate};
use serde::{Deserialize, Serialize};

use crate::budget::Budget;
use crate::checkpoint::{Champion, Checkpoint, Leaders};
use crate::config::TrainConfig;
use crate::island::Brood;
use crate::migrant::Migrant;
use crate::objective::Challenge;
use crate::settings::Restarts;
use crate::stop::StopReason;

/// How many names each session of a node has to itself.
const NAMES_FOR_A_TICKET: u64 = 1_000_000_000;
/// Before its first validation, a node holds an early one for this many migrants at most.
const MAX_EARLY_VALIDATIONS: usize = 3;
/// Where only a clearly worse challenger loses, the user is told of this many losses in a row.
const LOSSES_TO_TELL: u64 = 3;

/// What one generation adds to the history.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Generation {
    /// The generation's number, from 0.
    pub generation: u64,
    /// Training games so far.
    pub games: u64,
    /// Training time so far.
    pub seconds: f64,
    /// The best and the mean training score, which say nothing about strength.
    pub best_fitness: Option<f64>,
    pub mean_fitness: Option<f64>,
    pub diversity: f64,
    /// The mean size of a genome.
    pub size: f64,
    /// The champion against the progress yardstick, when it was measured.
    pub yardstick: Option<Estimate>,
    /// What the population agrees on, for a genome that can show it.
    pub consensus: Option<String>,
    /// The champion in one line, for a genome that is so short. It is shown, and not stored.
    #[serde(skip)]
    pub headline: Option<String>,
}

/// One island's generation, before its optimiser is told of it.
struct Scored {
    brood: Brood,
    confirmed_fitness: Option<f64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum RestartEnding {
    Good,
    OutOfGenerations,
}

pub struct Trainer<'a> {
    pub config: &'a TrainConfig,
    pub budget: Budget,
    pub(crate) checkpoint: Checkpoint,
    compatibility_hash: u64,
    /// The migrants that have moved between its islands, until they are taken.
    migrants: Vec<Migrant>,
    /// The individuals that were born in the last generation, until they are taken.
    births: Vec<Birth>,
    /// How many migrants have come from other nodes.
    immigrants: usize,
    /// Whether one has come since the last generation.
    has_new_immigrant: bool,
    /// What the user should be told, until it is taken.
    warnings: Vec<String>,
}

impl<'a> Trainer<'a> {
    /// Begins a run, or goes on from a checkpoint.
    pub fn new(config: &'a TrainConfig, budget: Budget, checkpoint: Option<Checkpoint>) -> Result<Self> {
        let mut checkpoint = match checkpoint {
            Some(checkpoint) => checkpoint,
            None => Checkpoint::new(config)?,
        };
        for island in &mut checkpoint.islands {
            island.compile(config);
            // A run that has left its cluster would wait for ever to be granted a round.
            if !config.pools_its_islands() {
                island.share.go_alone();
            }
        }
        Ok(Self {
            config,
            budget,
            checkpoint,
            compatibility_hash: config.compatibility_hash(),
            migrants: Vec::new(),
            births: Vec::new(),
            immigrants: 0,
            has_new_immigrant: false,
            warnings: Vec::new(),
        })
    }

    pub fn checkpoint(&self) -> &Checkpoint {
        &self.checkpoint
    }

    /// The start and the champion so far.
    ///
    /// # Panics
    ///
    /// Before generation 0 is scored.
    pub fn leaders(&self) -> &Leaders {
        self.checkpoint.leaders.as_ref().expect("a run is only asked for its leaders after generation 0")
    }

    /// The first island's model of all results, if the optimiser keeps one.
    pub fn surrogate(&self) -> Option<&surrogate::State> {
        self.checkpoint.islands[0].optimiser.surrogate()
    }

    /// The nearest limit of the budget, and the share of it that is used up after this much training time.
    pub fn spent(&self, time: Duration) -> (StopReason, f64) {
        let Checkpoint { generations, games, confirmed_fitness, restarts, .. } = self.checkpoint;
        self.budget.spent(time, generations, games, confirmed_fitness, restarts.good)
    }

    /// Breeds one generation. If it is cancelled meanwhile, nothing changes and there is no result.
    pub(crate) fn step(&mut self, cancel: &Cancel) -> Result<Option<Generation>> {
        let config = self.config;
        let generation = self.checkpoint.generations;
        let Some(scored) = cancel.unless_cancelled(self.breed(cancel))? else { return Ok(None) };

        let ending = self.ending_of_restart(&scored);
        let validates = self.is_time_to_validate(generation) || ending.is_some();
        let migration_interval = config.migration.every.unwrap_or(config.validation.every);
        let migrates =
            self.checkpoint.islands.len() > 1 && (generation + 1).is_multiple_of(migration_interval);
        let pools = config.pools_its_islands()
            && (generation + 1).is_multiple_of(config.migration.every.unwrap_or(1));
        // These play games after the optimisers have been told, so a stop there must undo the whole generation.
        let before = (validates || migrates || pools).then(|| self.checkpoint.clone());

        let (candidates, scores) = self.tell(scored);
        if generation == 0 {
            let leaders = self.first_leaders(&candidates[ranking(&scores)[0]].genes);
            for island in &mut self.checkpoint.islands {
                island.induct(config, leaders.start.clone(), 1);
            }
            self.checkpoint.leaders = Some(leaders);
        }
        if let Some(before) = before {
            let mut outcome = Ok(());
            if validates {
                outcome = span::stage("validation", || self.validate(generation, cancel));
            }
            if pools && outcome.is_ok() {
                outcome = span::stage("pooling", || self.pool_islands(cancel));
            }
            if migrates && outcome.is_ok() {
                outcome = self.migrate(cancel);
            }
            if cancel.unless_cancelled(outcome)?.is_none() {
                self.checkpoint = before;
                return Ok(None);
            }
        }
        if let Some(ending) = ending {
            self.restart(ending)?;
        }
        // The yardstick affects nothing, so the generation stands without it.
        let mut yardstick = None;
        if generation == 0 || validates {
            yardstick =
                cancel.unless_cancelled(span::stage("validation", || self.measure(cancel)))?.flatten();
        }
        Ok(Some(self.summarise(&candidates, &scores, yardstick)))
    }

    /// How the present restart ends with this generation, if it does.
    fn ending_of_restart(&self, scored: &[Scored]) -> Option<RestartEnding> {
        let Restarts { generations, fitness } = self.config.restarts;
        let mut scores = scored.iter().flat_map(|island| &island.brood.fitness.scores);
        if fitness.is_some_and(|target| scores.any(|&score| score >= target)) {
            return Some(RestartEnding::Good);
        }
        let age = self.checkpoint.generations + 1 - self.checkpoint.restarts.since;
        generations.is_some_and(|limit| age >= limit).then_some(RestartEnding::OutOfGenerations)
    }

    /// Begins every island afresh. The champion stays.
    fn restart(&mut self, ending: RestartEnding) -> Result<()> {
        let Checkpoint { restarts, islands, generations, .. } = &mut self.checkpoint;
        restarts.ended += 1;
        restarts.good += u64::from(ending == RestartEnding::Good);
        restarts.since = *generations;
        let start = self.config.representation.start();
        islands.iter_mut().try_for_each(|island| island.restart(self.config, start, *generations))
    }

    fn is_time_to_validate(&mut self, generation: u64) -> bool {
        let every = self.config.validation.every;
        // A node that joins late need not wait for its first validation to crown what it was sent.
        let has_new_immigrant = std::mem::take(&mut self.has_new_immigrant);
        let is_catching_up =
            has_new_immigrant && generation + 1 < every && self.immigrants <= MAX_EARLY_VALIDATIONS;
        generation > 0 && ((generation + 1).is_multiple_of(every) || is_catching_up)
    }

    fn breed(&self, cancel: &Cancel) -> Result<Vec<Scored>> {
        let config = self.config;
        let generation = self.checkpoint.generations;
        cancel.check()?;
        in_parallel(self.checkpoint.islands.len(), |index| {
            let island = &self.checkpoint.islands[index];
            let brood = island.breed(config, generation, cancel)?;
            let confirmed_fitness = match self.budget.fitness {
                Some(target) => island.confirm_fitness(
                    config,
                    &brood.candidates,
                    &brood.fitness.scores,
                    target,
                    generation,
                    cancel,
                )?,
                None => None,
            };
            Ok(Scored { brood, confirmed_fitness })
        })
    }

    /// Tells each optimiser its scores, and returns the candidates and scores of all islands together.
    fn tell(&mut self, scored: Vec<Scored>) -> (Vec<Candidate>, Vec<f64>) {
        self.births.clear();
        let checkpoint = &mut self.checkpoint;
        checkpoint.confirmed_fitness =
            scored.iter().filter_map(|island| island.confirmed_fitness).reduce(f64::max);
        let mut candidates = Vec::new();
        let mut scores = Vec::new();
        for (island, scored) in checkpoint.islands.iter_mut().zip(scored) {
            let mut brood = scored.brood;
            island.tell(self.config, &mut brood, checkpoint.generations);
            self.births.extend(brood.births);
            self.warnings.extend(brood.learning.warning);
            checkpoint.games += brood.fitness.games;
            candidates.extend(brood.candidates);
            scores.extend(brood.fitness.scores);
        }
        checkpoint.generations += 1;
        checkpoint.fitness = scores.iter().copied().filter(|score| score.is_finite()).reduce(f64::max);
        (candidates, scores)
    }

    /// The leaders of generation 0: the player that the run begins from, or else this founder.
    fn first_leaders(&self, founder: &Arc<Genes>) -> Leaders {
        let given = self.config.representation.start().cloned().map(Arc::new);
        let is_given = given.is_some();
        let start = given.unwrap_or_else(|| founder.clone());
        Leaders { champion: Champion { genes: start.clone(), generation: 0, is_given }, start }
    }

    fn validate(&mut self, generation: u64, cancel: &Cancel) -> Result<()> {
        let config = self.config;
        let leaders = self.challenge(cancel)?;
        let lost_challenges = (generation - leaders.champion.generation) / config.validation.every;
        if lost_challenges == LOSSES_TO_TELL
            && config.validation.tolerance > 0.0
            && !leaders.champion.is_given
        {
            self.warnings.push(format!(
                "training has gone backwards: its best has been clearly worse than the champion of generation {} in {LOSSES_TO_TELL} validations in a row. That champion is kept. If it goes on, lower `learning.rate`",
                leaders.champion.generation
            ));
        }
        self.checkpoint.leaders = Some(leaders);
        for island in &mut self.checkpoint.islands {
            island.induct(config, island.best(config), generation + 1);
            if lost_challenges > 0 && lost_challenges.is_multiple_of(config.validation.restart) {
                island.restart(config, config.representation.start(), generation)?;
            }
        }
        Ok(())
    }

    /// The leaders after each island's best has challenged the champion.
    fn challenge(&self, cancel: &Cancel) -> Result<Leaders> {
        let config = self.config;
        let generation = self.checkpoint.generations - 1;
        let mut leaders = self.leaders().clone();
        for island in &self.checkpoint.islands {
            let genes = island.best(config);
            if genes == leaders.champion.genes {
                continue;
            }
            let challenge = Challenge {
                champion: config.model(&leaders.champion.genes),
                challenger: config.model(&genes),
                needs_proof: leaders.champion.is_given,
                games: None,
                hall_of_fame: island.hall_of_fame(),
                stream: config.stream("validation").at(generation),
                cancel,
            };
            if config.objective.beats_champion(&challenge)? {
                leaders.champion = Champion { genes, generation, is_given: false };
            }
        }
        Ok(leaders)
    }

    /// The leaders if the run stopped here, after a last challenge if one is due. The checkpoint stays as it is.
    pub(crate) fn conclude(&self, cancel: &Cancel) -> Result<Leaders> {
        let generations = self.checkpoint.generations;
        if generations == 0 {
            // Until generation 0 is scored, any founder is as good as another.
            return Ok(self.first_leaders(&self.checkpoint.islands[0].best(self.config)));
        }
        let has_just_restarted = generations == self.checkpoint.restarts.since;
        if generations == 1 || has_just_restarted || generations.is_multiple_of(self.config.validation.every)
        {
            return Ok(self.leaders().clone());
        }
        self.challenge(cancel)
    }

    /// The same where there is no time for a last challenge. Only a start that was never trained gives way.
    pub(crate) fn conclude_unchallenged(&self) -> Leaders {
        let mut leaders = self.leaders().clone();
        if leaders.champion.generation == 0 && !leaders.champion.is_given {
            leaders.champion.genes = self.checkpoint.islands[0].best(self.config);
            leaders.champion.generation = self.checkpoint.generations - 1;
        }
        leaders
    }

    /// Each island's best goes to the next, in a ring. Islands that pool have no use for it, and it is only recorded.
    fn migrate(&mut self, cancel: &Cancel) -> Result<()> {
        let count = self.checkpoint.islands.len();
        let migrants: Vec<Migrant> = (0..count).map(|island| self.emigrant(island, None)).collect();
        for (from, migrant) in migrants.iter().enumerate().filter(|_| self.config.pooling.is_none()) {
            self.settle(migrant, (from + 1) % count, cancel)?;
        }
        self.migrants.extend(migrants);
        Ok(())
    }

    fn settle(&mut self, migrant: &Migrant, island: usize, cancel: &Cancel) -> Result<()> {
        let Checkpoint { islands, games, generations, .. } = &mut self.checkpoint;
        *games += islands[island].receive(self.config, migrant, *generations, cancel)?;
        Ok(())
    }

    /// The warnings since the last call.
    pub fn take_warnings(&mut self) -> Vec<String> {
        [std::mem::take(&mut self.warnings), self.config.objective.take_warnings()].concat()
    }

    /// The individuals that were born in the last generation.
    pub fn take_births(&mut self) -> Vec<Birth> {
        std::mem::take(&mut self.births)
    }

    /// The migrants that have moved between its islands since the last call.
    pub fn take_migrants(&mut self) -> Vec<Migrant> {
        std::mem::take(&mut self.migrants)
    }

    /// A migrant from the island whose turn it is: these genes, or else its best.
    pub fn emigrant(&mut self, turn: usize, genes: Option<Arc<Genes>>) -> Migrant {
        let config = self.config;
        let count = self.checkpoint.islands.len();
        let island = &mut self.checkpoint.islands[turn % count];
        let genes = genes.unwrap_or_else(|| island.best(config));
        let genes = island.name_emigrant(config, genes);
        let migrant = Migrant::new(
            self.compatibility_hash,
            &config.host(),
            island.number,
            self.checkpoint.generations,
            genes,
        );
        migrant.with_trials(island.optimiser.surrogate().map(surrogate::State::own_trials))
    }

    /// Takes in a migrant from another node. They go to the islands in turn.
    pub fn immigrate(&mut self, migrant: &Migrant, cancel: &Cancel) -> Result<()> {
        self.immigrants += 1;
        self.has_new_immigrant = true;
        let island = self.immigrants % self.checkpoint.islands.len();
        cancel.unless_cancelled(self.settle(migrant, island, cancel))?;
        Ok(())
    }

    /// Keeps names apart from those given after the last checkpoint of a session that was killed.
    pub fn number_births_after(&mut self, ticket: u64) {
        for island in &mut self.checkpoint.islands {
            let block = (ticket % NAMES_FOR_A_TICKET).max(island.births / NAMES_FOR_A_TICKET + 1);
            island.births = block * NAMES_FOR_A_TICKET;
        }
    }

    fn measure(&self, cancel: &Cancel) -> Result<Option<Estimate>> {
        let champion = self.config.model(&self.leaders().champion.genes);
        let stream = self.config.stream("progress").at(self.checkpoint.generations);
        self.config.objective.measure(&champion, stream, cancel)
    }

    fn summarise(&self, candidates: &[Candidate], scores: &[f64], yardstick: Option<Estimate>) -> Generation {
        let representation = &*self.config.representation;
        let genes: Vec<&Genes> = candidates.iter().map(|candidate| &*candidate.genes).collect();
        let finite: Vec<f64> = scores.iter().copied().filter(|score| score.is_finite()).collect();
        Generation {
            generation: self.checkpoint.generations - 1,
            games: self.checkpoint.games,
            seconds: 0.0,
            best_fitness: self.checkpoint.fitness,
            mean_fitness: (!finite.is_empty()).then(|| finite.iter().sum::<f64>() / finite.len() as f64),
            diversity: evolve::diversity(&genes),
            consensus: representation.consensus(&genes),
            headline: representation.headline(&self.leaders().champion.genes),
            size: genes.iter().map(|genes| representation.size(genes)).sum::<f64>() / genes.len() as f64,
            yardstick,
        }
    }
}
