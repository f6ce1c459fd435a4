//! The genetic algorithm, generational or steady-state.
//!
//! Survivors are scored again in every generation, so that a lucky score does not live for ever.

use std::sync::Arc;

use base::{Result, Stream, parallel, within};
use serde::{Deserialize, Serialize};

use crate::population::{check_room, founder};
use crate::selection::{Selection, Selector, ranking};
use crate::{Candidate, Genes, Genome, Lineage, Optimiser, lexicase};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// How many individuals are scored in each generation.
    pub population: usize,
    /// How parents are chosen.
    pub selection: Selection,
    /// How many individuals meet in each tournament.
    pub tournament: usize,
    /// The share of the population, from the fittest down, that may become parents.
    pub parents: f64,
    /// The chance that a child has two parents.
    pub crossover: f64,
    /// The chance that a child is mutated.
    pub mutation: f64,
    /// How many of the fittest always survive.
    pub elite: usize,
    /// Whether children replace only the least fit, instead of everyone but the elite.
    pub steady_state: bool,
    /// The share that a steady state replaces in each generation.
    pub replace: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            population: 100,
            selection: Selection::Tournament,
            tournament: 3,
            parents: 1.0,
            crossover: 0.9,
            mutation: 1.0,
            elite: 0,
            steady_state: false,
            replace: 0.25,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    /// The population. Once it is scored, the fittest is first.
    pub(crate) members: Vec<Arc<Genes>>,
    /// Each member's fitness. It is empty until generation 0 is scored.
    fitness: Vec<f64>,
    /// Arrivals from other islands. They take the places of the next generation's first children.
    immigrants: Vec<Arc<Genes>>,
    /// Under lexicase selection, the positions of the next generation's parents. They are far smaller than the errors.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    mating_pool: Vec<u32>,
}

impl Settings {
    /// A share of the population as a count, which is at least 1.
    fn portion(&self, share: f64) -> usize {
        ((self.population as f64 * share).round() as usize).clamp(1, self.population)
    }

    /// How many of the fittest pass unchanged into the next generation.
    fn survivors(&self) -> usize {
        if self.steady_state {
            self.elite.max(self.population - self.portion(self.replace))
        } else {
            self.elite
        }
    }

    /// Draws the next parents by lexicase selection, from the fitness and the errors of the candidates last told of.
    pub(crate) fn draw_mating_pool(
        &self,
        state: &mut State,
        fitness: &[f64],
        errors: &[Vec<f32>],
        stream: Stream,
    ) {
        let fittest = ranking(fitness).into_iter().take(self.portion(self.parents));
        let errors: Vec<&[f32]> = fittest.map(|index| &errors[index][..]).collect();
        state.mating_pool = lexicase::draw_parents(&errors, 2 * self.population, stream);
    }

    /// One child: selection, then perhaps crossover, then perhaps mutation.
    fn breed(
        &self,
        members: &[Arc<Genes>],
        selector: &Selector,
        genome: &dyn Genome,
        stream: Stream,
    ) -> Arc<Genes> {
        let mut rng = stream.rng();
        let parent = &*members[selector.draw(&mut rng)];
        let mut parents = vec![parent];
        let mut child = if rng.chance(self.crossover) {
            let mate = &*members[selector.draw(&mut rng)];
            parents.push(mate);
            genome.cross(parent, mate, &mut rng)
        } else {
            parent.clone()
        };
        let is_mutated = rng.chance(self.mutation);
        if is_mutated {
            genome.mutate(&mut child, &mut rng);
        }
        child.log_rates = parent.log_rates;
        let operator = match (parents.len() > 1, is_mutated) {
            (true, true) => "crossover and mutation",
            (true, false) => "crossover",
            (false, true) => "mutation",
            (false, false) => "copy",
        };
        child.lineage = Lineage::child_of(&parents, operator);
        Arc::new(child)
    }
}

impl Optimiser for Settings {
    type State = State;

    fn begin(&self, genome: &dyn Genome, start: Option<&Genes>, stream: Stream) -> Result<State> {
        within("population", self.population, 1..=100_000)?;
        within("tournament", self.tournament, 1..=1000)?;
        within("elite", self.elite, 0..=self.population - 1)?;
        within("parents", self.parents, 0.0..=1.0)?;
        within("crossover", self.crossover, 0.0..=1.0)?;
        within("mutation", self.mutation, 0.0..=1.0)?;
        within("replace", self.replace, 0.0..=1.0)?;
        check_room(genome, self.population).map_err(|error| error.under("population"))?;
        let member = |index| Arc::new(founder(genome, start, index, stream));
        Ok(State {
            members: parallel::map(0..self.population, member),
            fitness: Vec::new(),
            immigrants: Vec::new(),
            mating_pool: Vec::new(),
        })
    }

    fn ask(&self, state: &State, genome: &dyn Genome, stream: Stream) -> Vec<Candidate> {
        if state.fitness.is_empty() {
            return Candidate::rivals(state.members.iter().cloned());
        }
        // The population may have been raised since the last generation.
        let parents = self.portion(self.parents).min(state.members.len());
        let survivors = self.survivors().min(state.members.len());
        let selector =
            Selector::new(self.selection, self.tournament, &state.fitness[..parents], &state.mating_pool);
        let child = |index: usize| self.breed(&state.members, &selector, genome, stream.at(index as u64));
        let mut children = parallel::map(survivors..self.population, child);
        for (child, immigrant) in children.iter_mut().zip(&state.immigrants) {
            *child = immigrant.clone();
        }
        // Children come first, so that the younger wins a tie and the population can drift.
        Candidate::rivals(children.into_iter().chain(state.members[..survivors].iter().cloned()))
    }

    fn tell(&self, state: &mut State, _: &dyn Genome, candidates: &[Candidate], fitness: &[f64]) {
        let order = ranking(fitness);
        state.members = order.iter().map(|&index| candidates[index].genes.clone()).collect();
        state.fitness = order.iter().map(|&index| fitness[index]).collect();
        state.immigrants.clear();
        state.mating_pool.clear();
    }

    fn adopt(&self, state: &mut State, _: &dyn Genome, genes: Arc<Genes>) {
        state.immigrants.push(genes);
    }

    fn best(&self, state: &State, genome: &dyn Genome) -> Arc<Genes> {
        let members: Vec<&Genes> = state.members.iter().map(|genes| &**genes).collect();
        match genome.typical(&members) {
            Some(typical) => Arc::new(typical),
            None => state.members[0].clone(),
        }
    }
}
