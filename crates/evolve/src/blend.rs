//! For individuals that learn: all children are born equal, and what the fittest learn is merged.

use std::sync::Arc;

use base::{Result, Stream, within};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::optimiser::space_of;
use crate::selection::ranking;
use crate::{Candidate, Genes, Genome, Optimiser};

/// Genes are merged in runs of this many, one run to a thread.
const RUN: usize = 1 << 14;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    pub population: usize,
    /// The share of the population, from the fittest down, whose learning is passed on.
    pub parents: f64,
    /// The share of the latest generations that are averaged into the answer.
    pub averaging: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { population: 4, parents: 1.0, averaging: 0.1 }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    generation: u64,
    parent: Arc<Genes>,
    average: Arc<Genes>,
}

impl Optimiser for Settings {
    type State = State;

    fn begin(&self, genome: &dyn Genome, start: Option<&Genes>, stream: Stream) -> Result<State> {
        space_of(genome)?;
        within("population", self.population, 1..=10_000)?;
        within("parents", self.parents, 0.0..=1.0)?;
        within("averaging", self.averaging, 0.0..=1.0)?;
        crate::genome::check_room(genome, self.population).map_err(|error| error.under("population"))?;
        let parent = Arc::new(crate::genome::founder(genome, start, 0, stream));
        Ok(State { generation: 0, average: parent.clone(), parent })
    }

    fn ask(&self, state: &State, _: &dyn Genome, _: Stream) -> Vec<Candidate> {
        Candidate::rivals(std::iter::repeat_n(state.parent.clone(), self.population))
    }

    fn tell(&self, state: &mut State, _: &dyn Genome, candidates: &[Candidate], fitness: &[f64]) {
        let count = ((self.population as f64 * self.parents).round() as usize).max(1);
        let order = ranking(fitness);
        let parents: Vec<&[f32]> =
            order[..count].iter().map(|&index| &candidates[index].genes.reals[..]).collect();
        let window = (1.0 + self.averaging * state.generation as f64) as f32;
        let (merged, average) = (Arc::make_mut(&mut state.parent), Arc::make_mut(&mut state.average));
        // Habits come from the fitter half alone, since merging them all would select nothing.
        let fitter = &order[..count.min(order.len().div_ceil(2))];
        merged.habits = [0, 1].map(|habit| {
            fitter.iter().map(|&index| candidates[index].genes.habits[habit]).sum::<f32>()
                / fitter.len() as f32
        });
        average.habits = merged.habits;
        let runs = merged.reals.par_chunks_mut(RUN).zip(average.reals.par_chunks_mut(RUN));
        runs.enumerate().for_each(|(run, (merged, average))| {
            let (mut changes, mut changers) = (vec![0.0; merged.len()], vec![0.0f32; merged.len()]);
            for parent in &parents {
                for ((change, changers), (learned, born)) in
                    changes.iter_mut().zip(&mut changers).zip(parent[run * RUN..].iter().zip(&*merged))
                {
                    *change += learned - born;
                    *changers += f32::from(learned != born);
                }
            }
            for ((merged, average), (change, changers)) in
                merged.iter_mut().zip(average).zip(changes.iter().zip(&changers))
            {
                // Those who never met a gene do not water down what the others learned about it.
                *merged += change / changers.max(1.0);
                *average += (*merged - *average) / window;
            }
        });
        state.generation += 1;
    }

    fn adopt(&self, state: &mut State, _: &dyn Genome, genes: Arc<Genes>) {
        (state.parent, state.average) = (genes.clone(), genes);
    }

    fn best(&self, state: &State, _: &dyn Genome) -> Arc<Genes> {
        state.average.clone()
    }
}
