//! An evolution strategy with mirrored samples (Brockhoff and others, 2010) and averaged iterates.
//!
//! The two samples of a pair face the same trials (common random numbers), so most of the noise cancels in their
//! difference. The differences estimate the gradient, which the mean follows. The step size `sigma` is not adapted.

use std::sync::Arc;

use base::{Result, Stream, parallel, within};
use serde::{Deserialize, Serialize};

use crate::optimiser::{checked_space, space_of};
use crate::population::{check_room, founder};
use crate::race::Race;
use crate::vector::Space;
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
    /// How many random starts race for the rest of the run. A run that is given its start has no others.
    pub starts: usize,
    /// The generations of each start's first heat in that race.
    pub heat: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { pairs: 50, sigma: 1.0, rate: 0.3, decay: 500, averaging: 0.1, starts: 1, heat: 100 }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct State {
    #[serde(flatten)]
    centre: Centre,
    /// The other starts, until one has won.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    race: Option<Race<Centre>>,
}

/// Where one start has come to.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Centre {
    generation: u64,
    /// What samples are drawn around.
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
        within("starts", self.starts, 1..=10_000)?;
        within("heat", self.heat, 1..=1_000_000)?;
        check_room(genome, self.starts).map_err(|error| error.under("starts"))?;
        let space = space_of(genome)?;
        let centre = |index: usize| {
            let mean = space.point(&founder(genome, start, index, stream));
            Centre { generation: 0, average: mean.clone(), mean }
        };
        let race = (self.starts > 1 && start.is_none())
            .then(|| Race::new((1..self.starts).map(centre).collect(), self.heat));
        Ok(State { centre: centre(0), race })
    }

    fn ask(&self, State { centre, .. }: &State, genome: &dyn Genome, stream: Stream) -> Vec<Candidate> {
        let pair = |group: usize| {
            let mut rng = stream.at(group as u64).rng();
            let offset: Vec<f64> = centre.mean.iter().map(|_| self.sigma * rng.normal()).collect();
            [1.0, -1.0].map(|sign| {
                let point = centre.mean.iter().zip(&offset).map(|(mean, offset)| mean + sign * offset);
                Candidate { genes: Arc::new(checked_space(genome).genes(point).made_by("sample")), group }
            })
        };
        parallel::map(0..self.pairs, pair).into_flattened()
    }

    fn tell(&self, state: &mut State, genome: &dyn Genome, candidates: &[Candidate], fitness: &[f64]) {
        let State { centre, race } = state;
        self.step(centre, checked_space(genome), candidates, fitness);
        let age = centre.generation;
        // A start whose fitness is undefined must lose.
        let total = fitness.iter().sum::<f64>().max(f64::NEG_INFINITY);
        *race = race.take().and_then(|race| race.advance(centre, age, total));
    }

    fn adopt(&self, state: &mut State, genome: &dyn Genome, genes: Arc<Genes>) {
        let mean = checked_space(genome).point(&genes);
        let centre = Centre { generation: state.leader().generation, average: mean.clone(), mean };
        // A migrant is taken in only if it beats the leader, so it has won any race.
        *state = State { centre, race: None };
    }

    fn best(&self, state: &State, genome: &dyn Genome) -> Arc<Genes> {
        Arc::new(checked_space(genome).genes(state.leader().average.iter().copied()))
    }
}

impl State {
    fn leader(&self) -> &Centre {
        self.race.as_ref().map_or(&self.centre, |race| race.leader(&self.centre, self.centre.generation))
    }
}

impl Settings {
    /// Moves a centre along the gradient that its samples show.
    fn step(&self, centre: &mut Centre, space: &Space, candidates: &[Candidate], fitness: &[f64]) {
        let finite = |gap: f64| if gap.is_finite() { gap } else { 0.0 };
        let gaps: Vec<f64> = fitness.chunks(2).map(|pair| finite(pair[0] - pair[1])).collect();
        // Dividing by the gaps' length makes the step independent of the fitness scale.
        let length = gaps.iter().map(|gap| gap * gap).sum::<f64>().sqrt();
        let slowdown = if self.decay == 0 { 1.0 } else { 1.0 + centre.generation as f64 / self.decay as f64 };
        for (pair, gap) in candidates.chunks(2).zip(gaps).filter(|&(_, gap)| gap != 0.0) {
            let pull = self.rate / slowdown * gap / length / 2.0;
            let plus = space.point(&pair[0].genes);
            let minus = space.point(&pair[1].genes);
            for (mean, (plus, minus)) in centre.mean.iter_mut().zip(plus.iter().zip(&minus)) {
                *mean += pull * (plus - minus);
            }
        }
        let window = 1.0 + self.averaging * centre.generation as f64;
        for (mean, average) in centre.mean.iter_mut().zip(&mut centre.average) {
            *mean = space.bounded(*mean);
            *average += (*mean - *average) / window;
        }
        centre.generation += 1;
    }
}
