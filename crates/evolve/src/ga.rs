//! The genetic algorithm, generational or steady-state.
//!
//! Survivors are scored again in every generation, so that a lucky score does not live for ever.

use std::sync::Arc;

use base::{Result, Stream, within};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::selection::{Selection, Selector, ranking};
use crate::{Candidate, Genes, Genome, Optimiser};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub population: usize,
    pub selection: Selection,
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
    /// Fittest first, once scored.
    pub(crate) members: Vec<Arc<Genes>>,
    /// Empty until generation 0 is scored.
    fitness: Vec<f64>,
    /// They take the places of the next generation's first children.
    immigrants: Vec<Arc<Genes>>,
}

impl Settings {
    fn portion(&self, share: f64) -> usize {
        ((self.population as f64 * share).round() as usize).clamp(1, self.population)
    }

    fn survivors(&self) -> usize {
        if self.steady_state {
            self.elite.max(self.population - self.portion(self.replace))
        } else {
            self.elite
        }
    }
}

impl Optimiser for Settings {
    type State = State;

    fn begin(&self, genome: &dyn Genome, start: Option<&Genes>, stream: Stream) -> Result<State> {
        within("population", self.population, 1..=100_000)?;
        within("tournament", self.tournament, 1..=1000)?;
        within("elite", self.elite, 0..=self.population - 1)?;
        let shares = [self.parents, self.crossover, self.mutation, self.replace];
        for (key, share) in ["parents", "crossover", "mutation", "replace"].into_iter().zip(shares) {
            within(key, share, 0.0..=1.0)?;
        }
        crate::genome::check_room(genome, self.population).map_err(|error| error.under("population"))?;
        let member = |index| Arc::new(crate::genome::founder(genome, start, index, stream));
        Ok(State {
            members: (0..self.population).into_par_iter().map(member).collect(),
            fitness: Vec::new(),
            immigrants: Vec::new(),
        })
    }

    fn ask(&self, state: &State, genome: &dyn Genome, stream: Stream) -> Vec<Candidate> {
        if state.fitness.is_empty() {
            return Candidate::rivals(state.members.iter().cloned());
        }
        // The population may have been raised since the last generation.
        let parents = self.portion(self.parents).min(state.members.len());
        let survivors = self.survivors().min(state.members.len());
        let selector = Selector::new(self.selection, self.tournament, &state.fitness[..parents]);
        let child = |index: usize| {
            let mut rng = stream.at(index as u64).rng();
            let parent = &state.members[selector.draw(&mut rng)];
            let mate = rng.chance(self.crossover).then(|| &*state.members[selector.draw(&mut rng)]);
            let mut genes =
                mate.map_or_else(|| Genes::clone(parent), |mate| genome.cross(parent, mate, &mut rng));
            if rng.chance(self.mutation) {
                genome.mutate(&mut genes, &mut rng);
            }
            let parents: Vec<&Genes> = [&**parent].into_iter().chain(mate).collect();
            Arc::new(Genes { habits: parent.habits, lineage: crate::Lineage::child_of(&parents), ..genes })
        };
        let mut children: Vec<_> = (survivors..self.population).into_par_iter().map(child).collect();
        children.iter_mut().zip(&state.immigrants).for_each(|(child, immigrant)| *child = immigrant.clone());
        // Children come first, so that the younger wins a tie and the population can drift.
        Candidate::rivals(children.into_iter().chain(state.members[..survivors].iter().cloned()))
    }

    fn tell(&self, state: &mut State, _: &dyn Genome, candidates: &[Candidate], fitness: &[f64]) {
        state.immigrants.clear();
        (state.members, state.fitness) = ranking(fitness)
            .into_iter()
            .map(|index| (candidates[index].genes.clone(), fitness[index]))
            .unzip();
    }

    fn adopt(&self, state: &mut State, _: &dyn Genome, genes: Arc<Genes>) {
        state.immigrants.push(genes);
    }

    fn best(&self, state: &State, genome: &dyn Genome) -> Arc<Genes> {
        let members: Vec<&Genes> = state.members.iter().map(|genes| &**genes).collect();
        genome.typical(&members).map_or_else(|| state.members[0].clone(), Arc::new)
    }
}
