//! An evolution strategy with mirrored samples (Brockhoff and others, 2010) and averaged iterates.
//!
//! The two samples of a pair face the same trials (common random numbers), so most of the noise cancels in their
//! difference. The differences estimate the gradient, which the mean follows. The step size `sigma` is not adapted.

use std::sync::Arc;

use base::{Result, Stream, within};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::optimiser::{checked_space, space_of};
use crate::population::{check_room, founder};
use crate::{Candidate, Genes, Genome, Optimiser};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    /// How many mirrored pairs are scored in each generation.
    pub pairs: usize,
    /// The standard deviation of the samples.
    pub sigma: f64,
    /// How far each gene moves in a generation, as a multiple of sigma.
    pub rate: f64,
    /// After this many generations the rate has halved; after twice as many it is a third. 0 keeps it.
    pub decay: u64,
    /// The share of the latest generations whose means are averaged into the answer.
    pub averaging: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { pairs: 50, sigma: 1.0, rate: 0.3, decay: 500, averaging: 0.1 }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    generation: u64,
    /// The centre that samples are drawn around.
    mean: Vec<f64>,
    /// A moving average of the means, which is the answer.
    average: Vec<f64>,
}

impl Optimiser for Settings {
    type State = State;

    fn begin(&self, genome: &dyn Genome, start: Option<&Genes>, stream: Stream) -> Result<State> {
        within("pairs", self.pairs, 1..=50_000)?;
        within("sigma", self.sigma, 1e-9..=1e9)?;
        within("rate", self.rate, 1e-9..=100.0)?;
        within("averaging", self.averaging, 0.0..=1.0)?;
        check_room(genome, 2 * self.pairs).map_err(|error| error.under("pairs"))?;
        let mean = space_of(genome)?.point(&founder(genome, start, 0, stream));
        Ok(State { generation: 0, average: mean.clone(), mean })
    }

    fn ask(&self, state: &State, genome: &dyn Genome, stream: Stream) -> Vec<Candidate> {
        let pair = |group: usize| {
            let mut rng = stream.at(group as u64).rng();
            let offset: Vec<f64> = state.mean.iter().map(|_| self.sigma * rng.normal()).collect();
            [1.0, -1.0].map(|sign| {
                let point = state.mean.iter().zip(&offset).map(|(mean, offset)| mean + sign * offset);
                Candidate { genes: Arc::new(checked_space(genome).genes(point).made_by("sample")), group }
            })
        };
        (0..self.pairs).into_par_iter().flat_map_iter(pair).collect()
    }

    fn tell(&self, state: &mut State, genome: &dyn Genome, candidates: &[Candidate], fitness: &[f64]) {
        let space = checked_space(genome);
        let finite = |gap: f64| if gap.is_finite() { gap } else { 0.0 };
        let gaps: Vec<f64> = fitness.chunks(2).map(|pair| finite(pair[0] - pair[1])).collect();
        // Dividing by the gaps' length makes the step independent of the fitness scale.
        let length = gaps.iter().map(|gap| gap * gap).sum::<f64>().sqrt();
        let slowdown = if self.decay == 0 { 1.0 } else { 1.0 + state.generation as f64 / self.decay as f64 };
        for (pair, gap) in candidates.chunks(2).zip(gaps).filter(|&(_, gap)| gap != 0.0) {
            let pull = self.rate / slowdown * gap / length / 2.0;
            let plus = space.point(&pair[0].genes);
            let minus = space.point(&pair[1].genes);
            for (mean, (plus, minus)) in state.mean.iter_mut().zip(plus.iter().zip(&minus)) {
                *mean += pull * (plus - minus);
            }
        }
        let window = 1.0 + self.averaging * state.generation as f64;
        for (mean, average) in state.mean.iter_mut().zip(&mut state.average) {
            *mean = space.bounded(*mean);
            *average += (*mean - *average) / window;
        }
        state.generation += 1;
    }

    fn adopt(&self, state: &mut State, genome: &dyn Genome, genes: Arc<Genes>) {
        state.mean = checked_space(genome).point(&genes);
        state.average.clone_from(&state.mean);
    }

    fn best(&self, state: &State, genome: &dyn Genome) -> Arc<Genes> {
        Arc::new(checked_space(genome).genes(state.average.iter().copied()))
    }
}
