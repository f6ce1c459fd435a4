//! Weight averaging (local SGD), with the answer averaged over generations too (Polyak and Juditsky, 1992).
//!
//! Every candidate starts from one parent and learns by TD, which is the caller's work. Each weight then moves by
//! the mean change among those that changed it. With `parents = 1`, fitness is ignored, except to select the
//! self-adaptive learning rate and epsilon. Nothing is mutated or crossed, so without learning nothing changes.

use std::sync::Arc;

use base::parallel::{self, CHUNK};
use base::{Result, Stream, within};
use serde::{Deserialize, Serialize};

use crate::optimiser::space_of;
use crate::population::{check_room, founder};
use crate::selection::ranking;
use crate::{Candidate, Genes, Genome, Lineage, Optimiser};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// How many copies of the parent learn in each generation.
    pub population: usize,
    /// The share of the population, from the fittest down, whose learning is passed on.
    pub parents: f64,
    /// The share of the latest generations that are averaged into the answer.
    pub averaging: f64,
    /// Whether the recipe names this optimiser `blend`. It is written back as it was, since its text is hashed.
    #[serde(skip)]
    pub(crate) is_called_blend: bool,
}

impl Default for Settings {
    fn default() -> Self {
        Self { population: 4, parents: 1.0, averaging: 0.1, is_called_blend: false }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    generation: u64,
    /// What every candidate of the next generation starts from.
    parent: Arc<Genes>,
    /// A moving average of the parents, which is the answer.
    average: Arc<Genes>,
}

impl State {
    /// The latest weights, and their average.
    pub fn weights_mut(&mut self) -> [&mut Arc<Genes>; 2] {
        [&mut self.parent, &mut self.average]
    }

    pub(crate) fn replace_genes(&mut self, change: impl Fn(&Genes) -> Genes + Sync) {
        (self.parent, self.average) =
            parallel::join(|| Arc::new(change(&self.parent)), || Arc::new(change(&self.average)));
    }
}

fn mean_log_rates(learners: &[&Genes]) -> [f32; 2] {
    std::array::from_fn(|rate| {
        learners.iter().map(|genes| genes.log_rates[rate]).sum::<f32>() / learners.len() as f32
    })
}

/// Moves each of the parent's `weights`, which begin at gene `first`, by the learners' mean change to it.
fn add_mean_change(weights: &mut [f32], learners: &[&Genes], first: usize) {
    let mut changes = vec![0.0f32; weights.len()];
    let mut counts = vec![0.0f32; weights.len()];
    for learner in learners {
        let pairs = learner.reals[first..].iter().zip(&*weights);
        for ((change, count), (after, before)) in changes.iter_mut().zip(&mut counts).zip(pairs) {
            *change += after - before;
            *count += f32::from(after != before);
        }
    }
    for (weight, (change, count)) in weights.iter_mut().zip(changes.iter().zip(&counts)) {
        // Those who never used a weight do not water down what the others learned about it.
        *weight += change / count.max(1.0);
    }
}

impl Optimiser for Settings {
    type State = State;

    fn begin(&self, genome: &dyn Genome, start: Option<&Genes>, stream: Stream) -> Result<State> {
        space_of(genome)?;
        within("population", self.population, 1..=10_000)?;
        within("parents", self.parents, 0.0..=1.0)?;
        within("averaging", self.averaging, 0.0..=1.0)?;
        check_room(genome, self.population).map_err(|error| error.under("population"))?;
        let parent = Arc::new(founder(genome, start, 0, stream));
        Ok(State { generation: 0, average: parent.clone(), parent })
    }

    fn ask(&self, state: &State, _: &dyn Genome, _: Stream) -> Vec<Candidate> {
        Candidate::rivals(std::iter::repeat_n(state.parent.clone(), self.population))
    }

    fn tell(&self, state: &mut State, _: &dyn Genome, candidates: &[Candidate], fitness: &[f64]) {
        let count = ((self.population as f64 * self.parents).round() as usize).max(1);
        let ranked: Vec<&Genes> =
            ranking(fitness).into_iter().map(|index| &*candidates[index].genes).collect();
        let learners = &ranked[..count];
        let window = (1.0 + self.averaging * state.generation as f64) as f32;
        let parent = Genes::make_mut(&mut state.parent);
        let average = Genes::make_mut(&mut state.average);

        parent.lineage = Lineage::child_of(learners, "learning");
        // The rates come from the fitter half alone, since the mean of them all would select nothing.
        parent.log_rates = mean_log_rates(&ranked[..count.min(ranked.len().div_ceil(2))]);
        average.log_rates = parent.log_rates;

        let chunks = parent.reals.chunks_mut(CHUNK).zip(average.reals.chunks_mut(CHUNK));
        parallel::map(chunks.enumerate(), |(chunk, (weights, averages))| {
            add_mean_change(weights, learners, chunk * CHUNK);
            for (average, weight) in averages.iter_mut().zip(&*weights) {
                *average += (weight - *average) / window;
            }
        });
        state.generation += 1;
    }

    fn adopt(&self, state: &mut State, _: &dyn Genome, genes: Arc<Genes>) {
        state.parent = genes.clone();
        state.average = genes;
    }

    fn best(&self, state: &State, _: &dyn Genome) -> Arc<Genes> {
        state.average.clone()
    }
}
