//! An island: one population, with its own optimiser, hall of fame and random streams.

use std::sync::Arc;

use arena::stats::{self, Moments};
use base::{Cancel, Result, Stream, parallel, span};
use evolve::selection::ranking;
use evolve::{Birth, Candidate, Genes, Lineage, MethodState, Name, Optimiser, Subject};
use genomes::Model;
use genomes::ntuple::evolution::{Occasion, Pool, Round};
use serde::{Deserialize, Serialize};

use crate::config::TrainConfig;
use crate::hall_of_fame::HallOfFame;
use crate::imitation::Apprentice;
use crate::migrant::Migrant;
use crate::objective::{Fitness, Population};
use crate::pooling::share::Share;
use crate::td::{ErrorSampler, LearningReport, Memory};

/// A fitness target is not given up on fewer repeats of the contest than this.
const MIN_REPEATS: u64 = 3;
/// A mean of scores that all equal the target may fall this far short of it.
const ROUNDING: f64 = 1e-9;

#[derive(Clone, Serialize, Deserialize)]
pub struct Island {
    /// The island's number, from 1.
    pub number: u32,
    /// How many individuals it has named.
    pub births: u64,
    pub(crate) optimiser: MethodState,
    #[serde(rename = "hall")]
    hall_of_fame: HallOfFame,
    /// What learning keeps between generations.
    #[serde(default)]
    pub memory: Memory,
    /// The population of candidate tuples, where those evolve.
    #[serde(default)]
    pub(crate) pool: Pool,
    /// Its part in pooled learning.
    #[serde(default)]
    pub(crate) share: Share,
    /// What its individuals know, where they are of patterns.
    #[serde(default)]
    apprentice: Apprentice,
}

/// An island's next generation, before it is told of it.
pub struct Brood {
    pub candidates: Vec<Candidate>,
    pub fitness: Fitness,
    pub learning: LearningReport,
    /// The round of evolving tuples, in a generation that has one.
    round: Option<Round>,
    /// The errors so far, where a later generation is to have the round.
    sampler: Option<ErrorSampler>,
    /// What imitation has made of the apprentice, where there is any.
    apprentice: Option<Apprentice>,
    /// The individuals that are new in it.
    pub births: Vec<Birth>,
}

impl Island {
    pub fn new(config: &TrainConfig, number: u32) -> Result<Self> {
        let representation = &*config.representation;
        let founders = stream(config, number, "founders", 0);
        let optimiser = config.method.begin(representation, representation.start(), founders)?;
        Ok(Self {
            number,
            births: 0,
            optimiser,
            hall_of_fame: HallOfFame::default(),
            memory: Memory::default(),
            pool: Pool::default(),
            share: Share::default(),
            apprentice: Apprentice::default(),
        })
    }

    /// Makes the island ready after it has been read from a checkpoint.
    pub fn compile(&mut self, config: &TrainConfig) {
        self.hall_of_fame.compile(config);
    }

    /// Begins the optimiser afresh, around `start` if there is one.
    pub fn restart(&mut self, config: &TrainConfig, start: Option<&Genes>, generation: u64) -> Result<()> {
        let founders = stream(config, self.number, "founders", generation);
        self.optimiser = config.method.begin(&*config.representation, start, founders)?;
        self.memory.forget_steps();
        self.apprentice.adopt(&*config.representation, start);
        self.share.break_off();
        Ok(())
    }

    /// Everyone whom the island may yet breed from or play against.
    pub fn individuals(&self, config: &TrainConfig) -> impl Iterator<Item = Arc<Genes>> {
        let kept = self.optimiser.members().iter().chain(self.hall_of_fame.genes());
        kept.cloned().chain([self.best(config)])
    }

    pub fn hall_of_fame(&self) -> &[Arc<dyn Model>] {
        self.hall_of_fame.models()
    }

    /// The optimiser's best guess so far.
    pub fn best(&self, config: &TrainConfig) -> Arc<Genes> {
        let representation = &*config.representation;
        self.apprentice.inform(representation, config.method.best(&self.optimiser, representation))
    }

    /// The next generation with its fitness. This changes nothing, so it can be abandoned.
    pub fn breed(&self, config: &TrainConfig, generation: u64, cancel: &Cancel) -> Result<Brood> {
        let representation = &*config.representation;
        let stream = |purpose: &str| stream(config, self.number, purpose, generation);
        let mut candidates = config.method.ask(&self.optimiser, representation, stream("breeding"));
        for candidate in &mut candidates {
            candidate.genes = self.apprentice.inform(representation, candidate.genes.clone());
        }
        let mut learning = LearningReport::default();
        let mut round = None;
        let mut sampler = None;
        let age = self.share.age(generation);
        let trainer = config.objective.td_trainer(representation, &self.memory, age, cancel);
        // Generation 0 does not learn, so that the start is a player that has had no training.
        if let Some(trainer) = trainer.filter(|_| generation > 0) {
            let evolution = representation.tuple_evolution();
            let holds_round = self.share.holds_round(self.is_round_due(config, generation));
            sampler = self.share.sampler.clone().or_else(|| {
                let settings = &evolution.filter(|_| holds_round)?.settings;
                // The average of the weights has the least noise, so its errors are most nearly those of its shape.
                let genes = self.best(config);
                // In a long generation a node would correct the same errors as the others, unaware that they had.
                let may_wait = config.pools_with_nodes();
                Some(trainer.error_sampler(&genes, settings, may_wait, stream("errors")))
            });
            learning = span::stage("learning", || {
                trainer.train(&mut candidates, sampler.as_mut(), stream("learning"))
            })?;
            learning.games += sampler.as_mut().map_or(Ok(0), |sampler| trainer.finish_sampling(sampler))?;
            let full = sampler.take_if(|sampler| holds_round && sampler.is_full());
            if let Some((evolution, sampler)) = evolution.zip(full) {
                let island = &config.island_name(self.number);
                let occasion = Occasion { island, generation: age, stream: stream("tuples"), cancel };
                round = Some(span::stage("evolving tuples", || {
                    evolution.round(&self.best(config), sampler.errors(), &self.pool, occasion)
                })?);
            }
        }
        let newborns: Vec<usize> =
            (0..candidates.len()).filter(|&index| candidates[index].genes.lineage.name.is_none()).collect();
        for (candidate, number) in candidates.iter_mut().zip(self.births + 1..) {
            self.assign_id(config, &mut candidate.genes, number);
        }
        let contest = || match learning.lone_score {
            // A contest would have nothing to rank.
            Some(score) => Ok(Fitness { errors: vec![Vec::new()], ..Fitness::new(vec![score], 0) }),
            None => span::stage("contest", || self.score(config, &candidates, stream("training"), cancel)),
        };
        let (mut fitness, apprentice) = match config.objective.imitator(cancel) {
            // The contest's games keep the other threads busy while one fits the weights.
            Some(imitator) => {
                let imitate = || {
                    imitator.imitate(
                        &self.apprentice,
                        representation,
                        &self.best(config),
                        stream("imitation"),
                    )
                };
                let (apprentice, fitness) = parallel::join(|| span::stage("imitation", imitate), contest);
                learning.games += imitator.settings.games;
                (fitness?, Some(apprentice?))
            }
            None => (contest()?, None),
        };
        fitness.games += learning.games;
        let birth = |index: usize| birth(config, &candidates[index].genes, fitness.scores[index], generation);
        let mut births: Vec<Birth> = newborns.into_iter().map(birth).collect();
        let of_tuples = round.iter_mut().flat_map(|round| round.births.drain(..));
        births.extend(of_tuples.map(|birth| Birth { generation, ..birth }));
        Ok(Brood { candidates, fitness, learning, round, sampler, apprentice, births })
    }

    pub(crate) fn is_round_due(&self, config: &TrainConfig, generation: u64) -> bool {
        let evolution = config.representation.tuple_evolution();
        evolution.is_some_and(|evolution| evolution.is_due(self.pool.last_round, self.share.age(generation)))
    }

    fn assign_id(&self, config: &TrainConfig, genes: &mut Arc<Genes>, number: u64) {
        if genes.lineage.name.is_none() {
            let name = Name { host: config.host(), island: self.number, number };
            Arc::make_mut(genes).lineage.name = Some(name);
        }
    }

    fn score(
        &self,
        config: &TrainConfig,
        candidates: &[Candidate],
        stream: Stream,
        cancel: &Cancel,
    ) -> Result<Fitness> {
        let host = config.host();
        let mut fitness = config.objective.score(&Population {
            candidates,
            representation: &*config.representation,
            hall_of_fame: self.hall_of_fame(),
            is_local: &|name| name.island == self.number && name.host == host,
            stream,
            cancel,
        })?;
        if config.pools_identical {
            fitness.pool_identical(candidates);
        }
        for (score, candidate) in fitness.scores.iter_mut().zip(candidates) {
            *score -= config.size_penalty * config.representation.size(&candidate.genes);
        }
        Ok(fitness)
    }

    /// The fitness of a generation's best on fresh games, if it reaches `target` both there and in `scores`.
    ///
    /// The best of many noisy scores is mostly chance. So it is scored again until it has played as many games as a
    /// validation does, or has clearly fallen short.
    pub fn confirm_fitness(
        &self,
        config: &TrainConfig,
        candidates: &[Candidate],
        scores: &[f64],
        target: f64,
        generation: u64,
        cancel: &Cancel,
    ) -> Result<Option<f64>> {
        let mut best = ranking(scores)[0];
        if scores[best].is_nan() || scores[best] < target {
            return Ok(None);
        }
        let mut field = candidates;
        if !config.objective.is_competitive() {
            field = &candidates[best..=best];
            best = 0;
        }
        let mut fresh = Moments::default();
        let mut games = 0;
        while games < config.validation.games * field.len() as u64 {
            let stream = stream(config, self.number, "confirmation", generation).at(fresh.count());
            let fitness = self.score(config, field, stream, cancel)?;
            fresh.add(fitness.scores[best]);
            games += fitness.games.max(1);
            if fresh.count() >= MIN_REPEATS
                && stats::mean_interval(&fresh, fresh.count()).high < target - ROUNDING
            {
                break;
            }
        }
        Ok((fresh.mean() >= target - ROUNDING).then(|| fresh.mean().max(target)))
    }

    /// Takes in a generation, and what it has learned and found.
    pub fn tell(&mut self, config: &TrainConfig, brood: &mut Brood, generation: u64) {
        let representation = &*config.representation;
        config.method.tell(&mut self.optimiser, representation, &brood.candidates, &brood.fitness.scores);
        let Fitness { scores, errors, .. } = &brood.fitness;
        config.method.tell_errors(
            &mut self.optimiser,
            scores,
            errors,
            stream(config, self.number, "parents", generation),
        );
        self.births += brood.candidates.len() as u64;
        self.memory = std::mem::take(&mut brood.learning.memory);
        if let Some(apprentice) = brood.apprentice.take() {
            self.apprentice = apprentice;
        }
        self.share.sampler = brood.sampler.take();
        self.share.count(generation, brood.learning.games);
        if let (Some(Round { graft, mut pool, .. }), Some(space)) =
            (brood.round.take(), representation.space())
        {
            // A granted round is always late. The next counts from when this was due, or pooling would thin them out.
            if let Some(evolution) =
                representation.tuple_evolution().filter(|_| self.share.is_granted_a_round())
            {
                pool.last_round = evolution.next_round(self.pool.last_round);
            }
            self.optimiser.reshape(|genes| graft.apply(genes, space));
            self.share.follow(|genes| graft.apply(genes, space));
            self.memory.follow(graft.matching());
            self.pool = pool;
        }
    }

    /// Gives a name to genes that are about to leave, if they have none.
    pub fn name_emigrant(&mut self, config: &TrainConfig, mut genes: Arc<Genes>) -> Arc<Genes> {
        self.births += 1;
        self.assign_id(config, &mut genes, self.births);
        genes
    }

    /// Takes in a migrant, and returns how many games that took.
    ///
    /// A population scores it with the next generation. A strategy or a learner has only a centre, which moves to the
    /// migrant, or halfway there if they have the same shape, or not at all: whichever does best in a short test.
    /// A surrogate takes in the results that the migrant brings.
    pub fn receive(
        &mut self,
        config: &TrainConfig,
        migrant: &Migrant,
        generation: u64,
        cancel: &Cancel,
    ) -> Result<u64> {
        let representation = &*config.representation;
        if let MethodState::Surrogate(surrogate) = &mut self.optimiser {
            surrogate.share(migrant.origin(), migrant.trials.clone());
            return Ok(0);
        }
        let migrant = &migrant.genes;
        let Some(space) = representation.space().filter(|_| !config.method.keeps_individuals()) else {
            config.method.adopt(&mut self.optimiser, representation, migrant.clone());
            return Ok(0);
        };
        let own = self.best(config);
        let has_same_shape = own.code == migrant.code;
        let halfway = has_same_shape.then(|| {
            let midpoint = own.reals.iter().zip(&migrant.reals).map(|(a, b)| (a + b) / 2.0).collect();
            Arc::new(Genes { log_rates: own.log_rates, code: own.code.clone(), ..space.confine(midpoint) })
        });
        let choices: Vec<Arc<Genes>> = halfway.into_iter().chain([migrant.clone(), own]).collect();
        let models: Vec<_> = choices.iter().map(|genes| config.model(genes)).collect();
        let stream = stream(config, self.number, "migration", generation);
        let test =
            config.objective.compare(&models, self.hall_of_fame(), config.migration.games, stream, cancel)?;
        let best = ranking(&test.scores)[0];
        if best + 1 < choices.len() {
            if !has_same_shape {
                self.memory.forget_steps();
            }
            let nameless =
                Genes { lineage: Lineage::child_of(&[migrant], "learning"), ..Genes::clone(&choices[best]) };
            self.apprentice.adopt(representation, Some(&nameless));
            config.method.adopt(&mut self.optimiser, representation, Arc::new(nameless));
            self.share.break_off();
        }
        Ok(test.games)
    }

    /// Adds to the hall of fame, if the objective has a use for one.
    pub fn induct(&mut self, config: &TrainConfig, genes: Arc<Genes>, generation: u64) {
        if config.objective.is_competitive() {
            self.hall_of_fame.add(config, genes, stream(config, self.number, "hall", generation));
        }
    }
}

/// The record of a candidate that has just been named and scored.
fn birth(config: &TrainConfig, genes: &Genes, fitness: f64, generation: u64) -> Birth {
    let written = |name: &Name| config.written(name);
    let Lineage { name, parents, operator } = &genes.lineage;
    Birth {
        subject: Subject::Player,
        generation,
        name: name.as_ref().map(written).unwrap_or_default(),
        parents: parents.iter().map(written).collect(),
        operator: operator.unwrap_or(if parents.is_empty() { "founder" } else { "learning" }).to_owned(),
        fitness: fitness.is_finite().then_some(fitness),
        size: config.representation.size(genes),
        genes: None,
    }
}

/// The first island has the run's own streams, so that one island is the same run as none.
pub(crate) fn stream(config: &TrainConfig, island: u32, purpose: &str, generation: u64) -> Stream {
    let first = config.stream(purpose).at(generation);
    if island == 1 { first } else { first.purpose("island").at(island.into()) }
}
