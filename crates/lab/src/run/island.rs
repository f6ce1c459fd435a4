//! One population, with its own hall of fame and its own random streams.

use std::sync::Arc;

use arena::Player;
use arena::stats::{self, Moments};
use base::{Cancel, Result, Stream};
use evolve::selection::ranking;
use evolve::{Candidate, Genes, Name, Optimiser};
use serde::{Deserialize, Serialize};

use super::lifetime::School;
use super::{Setup, Task, validation};
use crate::contest::{Round, Scores};

/// A fitness target is not given up on fewer repeats of the contest than this.
const FEWEST_REPEATS: u64 = 3;
/// A mean of scores that all equal the target may fall this far short of it.
const ROUNDING: f64 = 1e-9;

#[derive(Clone, Serialize, Deserialize)]
pub struct Island {
    /// From 1.
    pub number: u32,
    /// How many individuals it has named.
    pub births: u64,
    optimiser: evolve::Progress,
    /// Past challengers, oldest first.
    hall: Vec<Arc<Genes>>,
    /// The same, compiled.
    #[serde(skip)]
    famous: Vec<Player>,
}

impl Island {
    pub fn found(setup: &Setup, number: u32) -> Result<Self> {
        let optimiser = setup.method.begin(
            &*setup.species,
            setup.species.start(),
            stream(setup, number, "founders", 0),
        )?;
        Ok(Self { number, births: 0, optimiser, hall: Vec::new(), famous: Vec::new() })
    }

    /// Makes it ready after it has been read from a checkpoint.
    pub fn wake(&mut self, setup: &Setup) {
        self.famous = self.hall.iter().map(|genes| setup.player(genes)).collect();
    }

    /// Begins the optimiser afresh, around `start` if there is one.
    pub fn restart(&mut self, setup: &Setup, start: Option<&Genes>, generation: u64) -> Result<()> {
        self.optimiser =
            setup.method.begin(&*setup.species, start, stream(setup, self.number, "founders", generation))?;
        Ok(())
    }

    /// Everyone whom it may yet breed from or play against.
    pub fn individuals(&self, setup: &Setup) -> impl Iterator<Item = Arc<Genes>> {
        self.optimiser.members().iter().chain(&self.hall).cloned().chain([self.best(setup)])
    }

    pub fn famous(&self) -> &[Player] {
        &self.famous
    }

    fn christen(&self, setup: &Setup, genes: &mut Arc<Genes>, number: u64) {
        if genes.lineage.name.is_none() {
            Arc::make_mut(genes).lineage.name =
                Some(Name { host: setup.host(), island: self.number, number });
        }
    }

    /// The next generation with its scores. This changes nothing, so it can be abandoned.
    pub fn score(&self, setup: &Setup, generation: u64, cancel: &Cancel) -> Result<(Vec<Candidate>, Scores)> {
        let stream = |purpose: &str| stream(setup, self.number, purpose, generation);
        let mut candidates = setup.method.ask(&self.optimiser, &*setup.species, stream("breeding"));
        let mut lessons = 0;
        // Generation 0 does not learn, so that the start is a player that has had no training.
        if let (Some(learning), Some(play), 1..) = (&setup.recipe.learning, setup.play(), generation) {
            candidates = School { setup, play, learning, generation, cancel }
                .educate(&candidates, stream("learning"))?;
            lessons = learning.games * candidates.len() as u64;
        }
        for (candidate, number) in candidates.iter_mut().zip(self.births + 1..) {
            self.christen(setup, &mut candidate.genes, number);
        }
        let scores = self.hold_contest(setup, &candidates, stream("training"), cancel)?;
        Ok((candidates, Scores { games: scores.games + lessons, ..scores }))
    }

    fn hold_contest(
        &self,
        setup: &Setup,
        candidates: &[Candidate],
        stream: Stream,
        cancel: &Cancel,
    ) -> Result<Scores> {
        let (host, training) = (setup.host(), &setup.recipe.training);
        let mut scores = match &setup.task {
            Task::Play(play) => play.contest.score(&Round {
                arena: &*play.arena,
                conditions: &play.training,
                training,
                candidates,
                compile: &|candidate| setup.player(&candidate.genes),
                hall: &self.famous,
                is_local: &|name| name.island == self.number && name.host == host,
                stream,
                cancel,
            }),
            Task::Forecast(contest) => contest.score(
                candidates.len(),
                &|index| setup.species.express(&candidates[index].genes),
                stream,
                cancel,
            ),
        }?;
        if setup.recipe.pools_identical() {
            scores.pool_identical(candidates);
        }
        for (fitness, candidate) in scores.fitness.iter_mut().zip(candidates) {
            *fitness -= training.size_penalty * setup.species.size(&candidate.genes);
        }
        Ok(scores)
    }

    /// The fitness of a generation's best on fresh games, if it reaches the budget's target there too.
    ///
    /// The best of many noisy scores is mostly luck. So the contest is held again until that candidate has played
    /// as many games as a validation does, or has clearly fallen short.
    pub fn confirm_fitness(
        &self,
        setup: &Setup,
        candidates: &[Candidate],
        fitness: &[f64],
        generation: u64,
        cancel: &Cancel,
    ) -> Result<Option<f64>> {
        let best = ranking(fitness)[0];
        let Some(target) = setup.recipe.budget.fitness.filter(|&target| fitness[best] >= target) else {
            return Ok(None);
        };
        let needs_rivals = setup.play().is_some_and(|play| play.contest.opponents().is_empty());
        let (field, best) = if needs_rivals { (candidates, best) } else { (&candidates[best..=best], 0) };
        let (mut fresh, mut games) = (Moments::default(), 0);
        while games < setup.recipe.validation.games * field.len() as u64 {
            let stream = stream(setup, self.number, "confirmation", generation).at(fresh.count());
            let scores = self.hold_contest(setup, field, stream, cancel)?;
            fresh.add(scores.fitness[best]);
            games += scores.games.max(1);
            if fresh.count() >= FEWEST_REPEATS
                && stats::mean_interval(&fresh, fresh.count()).high < target - ROUNDING
            {
                break;
            }
        }
        Ok((fresh.mean() >= target - ROUNDING).then(|| fresh.mean().max(target)))
    }

    pub fn tell(&mut self, setup: &Setup, candidates: &[Candidate], fitness: &[f64]) {
        setup.method.tell(&mut self.optimiser, &*setup.species, candidates, fitness);
        self.births += candidates.len() as u64;
    }

    pub fn best(&self, setup: &Setup) -> Arc<Genes> {
        setup.method.best(&self.optimiser, &*setup.species)
    }

    /// Gives a name to genes that are about to leave, if they have none.
    pub fn name_emigrant(&mut self, setup: &Setup, mut genes: Arc<Genes>) -> Arc<Genes> {
        self.births += 1;
        self.christen(setup, &mut genes, self.births);
        genes
    }

    /// A population takes a migrant in, to be scored with the next generation. A strategy or a learner has only
    /// a centre, which moves to the migrant, or halfway there, or not at all: whichever does best in a short
    /// test. Returns how many games that took.
    pub fn receive(
        &mut self,
        setup: &Setup,
        migrant: &Arc<Genes>,
        generation: u64,
        cancel: &Cancel,
    ) -> Result<u64> {
        let species = &*setup.species;
        let Some(space) = species.space().filter(|_| !setup.method.keeps_individuals()) else {
            setup.method.adopt(&mut self.optimiser, species, migrant.clone());
            return Ok(0);
        };
        let own = self.best(setup);
        let halfway =
            space.confine(own.reals.iter().zip(&migrant.reals).map(|(a, b)| (a + b) / 2.0).collect());
        let choices = [Arc::new(Genes { habits: own.habits, ..halfway }), migrant.clone(), own];
        let (worths, games) = validation::compare(
            setup,
            &choices,
            &self.famous,
            stream(setup, self.number, "migration", generation),
            cancel,
        )?;
        if let best @ ..2 = ranking(&worths)[0] {
            let nameless = Genes { lineage: evolve::Lineage::default(), ..Genes::clone(&choices[best]) };
            setup.method.adopt(&mut self.optimiser, species, Arc::new(nameless));
        }
        Ok(games)
    }

    /// A full hall drops a member at random, so that it keeps a few of every age.
    pub fn induct(&mut self, setup: &Setup, genes: Arc<Genes>, generation: u64) {
        if setup.play().is_none_or(|play| !play.contest.opponents().is_empty()) {
            return;
        }
        if self.hall.len() >= setup.recipe.validation.hall {
            let dropped = stream(setup, self.number, "hall", generation).rng().below(self.hall.len());
            self.hall.remove(dropped);
            self.famous.remove(dropped);
        }
        self.famous.push(setup.player(&genes));
        self.hall.push(genes);
    }
}

fn stream(setup: &Setup, island: u32, purpose: &str, generation: u64) -> Stream {
    let first = setup.stream(purpose, generation);
    if island == 1 { first } else { first.purpose("island").at(island.into()) }
}
