//! Random search: the control that shows whether another optimiser earns its keep.
//!
//! Each generation is the best individual so far and a set of new random ones.

use std::sync::Arc;

use base::{Result, Stream, parallel, within};
use serde::{Deserialize, Serialize};

use crate::population::{check_room, founder};
use crate::selection::ranking;
use crate::{Candidate, Genes, Genome, Optimiser};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// How many individuals are scored in each generation, the leader included.
    pub population: usize,
}

impl Default for Settings {
    fn default() -> Self {
        Self { population: 100 }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    /// The best so far. It must defend its place against each generation of newcomers.
    leader: Arc<Genes>,
    /// An arrival from another island, which takes the place of one newcomer.
    immigrant: Option<Arc<Genes>>,
}

impl Optimiser for Settings {
    type State = State;

    fn begin(&self, genome: &dyn Genome, start: Option<&Genes>, stream: Stream) -> Result<State> {
        within("population", self.population, 2..=100_000)?;
        check_room(genome, self.population).map_err(|error| error.under("population"))?;
        Ok(State { immigrant: None, leader: Arc::new(founder(genome, start, 0, stream)) })
    }

    fn ask(&self, state: &State, genome: &dyn Genome, stream: Stream) -> Vec<Candidate> {
        let member = |index: usize| {
            if index == 0 {
                state.leader.clone()
            } else if index == 1
                && let Some(immigrant) = &state.immigrant
            {
                immigrant.clone()
            } else {
                Arc::new(genome.random(&mut stream.at(index as u64).rng()).made_by("random"))
            }
        };
        Candidate::rivals(parallel::map(0..self.population, member))
    }

    fn tell(&self, state: &mut State, _: &dyn Genome, candidates: &[Candidate], fitness: &[f64]) {
        state.immigrant = None;
        state.leader = candidates[ranking(fitness)[0]].genes.clone();
    }

    fn adopt(&self, state: &mut State, _: &dyn Genome, genes: Arc<Genes>) {
        state.immigrant = Some(genes);
    }

    fn best(&self, state: &State, _: &dyn Genome) -> Arc<Genes> {
        state.leader.clone()
    }
}
