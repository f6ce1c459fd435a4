//! What an optimiser needs to know about the things that it breeds.

use base::{Result, Rng, Stream, refuse};
use serde::{Deserialize, Serialize};

use crate::vector::Space;

/// The heritable data of one individual. Only its [`Genome`] knows what the numbers mean.
///
/// Every representation fits this one plain shape, so checkpoints and optimisers are written once.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Genes {
    /// Continuous genes, such as weights.
    #[serde(with = "crate::packed")]
    pub reals: Vec<f32>,
    /// Discrete genes, such as bits or instructions.
    pub code: Vec<u32>,
    /// How it learns: the logarithms of what its rate and its exploration are multiplied by.
    #[doc(hidden)]
    pub habits: [f32; 2],
    #[doc(hidden)]
    pub lineage: crate::Lineage,
}

impl Genes {
    pub fn from_reals(reals: Vec<f32>) -> Self {
        Self { reals, ..Self::default() }
    }

    pub fn from_code(code: Vec<u32>) -> Self {
        Self { code, ..Self::default() }
    }
}

/// A search space with its operators. They must draw all their randomness from `rng`.
pub trait Genome: Send + Sync {
    fn random(&self, rng: &mut Rng) -> Genes;

    fn cross(&self, first: &Genes, second: &Genes, rng: &mut Rng) -> Genes;

    fn mutate(&self, genes: &mut Genes, rng: &mut Rng);

    /// The space of the real genes, when they are all that there is. Strategies need it.
    #[doc(hidden)]
    fn space(&self) -> Option<&Space> {
        None
    }

    /// One individual that stands for a whole population better than its fittest member does, if there is one.
    fn typical(&self, _population: &[&Genes]) -> Option<Genes> {
        None
    }

    /// Whether genes from outside are safe to breed and to play with. By default they must be as long as a new one's.
    fn admits(&self, genes: &Genes) -> bool {
        let usual = self.random(&mut Stream::new(0).rng());
        (genes.reals.len(), genes.code.len()) == (usual.reals.len(), usual.code.len())
            && self.space().is_none_or(|space| space.admits(genes))
    }

    /// What a size penalty counts.
    fn size(&self, genes: &Genes) -> f64 {
        (genes.reals.len() + genes.code.len()) as f64
    }
}

/// Member `index` of generation 0: random, or `start` itself and then mutants of it.
pub(crate) fn founder(genome: &dyn Genome, start: Option<&Genes>, index: usize, stream: Stream) -> Genes {
    let mut rng = stream.at(index as u64).rng();
    let Some(mut genes) = start.cloned() else { return genome.random(&mut rng) };
    if index > 0 {
        genome.mutate(&mut genes, &mut rng);
    }
    genes
}

/// Refuses a generation that would fill the memory.
pub fn check_room(genome: &dyn Genome, members: usize) -> Result<()> {
    const MOST_GENES: usize = 1 << 27;
    let Genes { reals, code, .. } = genome.random(&mut Stream::new(0).rng());
    let each = reals.len() + code.len();
    if each * members > MOST_GENES {
        refuse!(
            "{members} individuals of {each} genes are too many; there is room for {}",
            MOST_GENES / each
        );
    }
    Ok(())
}

/// How unlike neighbouring members are: 0 when all are equal, 1 when they are unrelated.
pub fn diversity(population: &[&Genes]) -> f64 {
    const MOST_PAIRS: usize = 16;
    const MOST_GENES: usize = 2048;
    let distance = |one: &Genes, other: &Genes| {
        if one.code != other.code {
            let shared = one.code.iter().zip(&other.code).filter(|(a, b)| a == b).count();
            return 1.0 - shared as f64 / one.code.len().max(other.code.len()) as f64;
        }
        let sampled = one.reals.iter().zip(&other.reals).step_by(one.reals.len() / MOST_GENES + 1);
        let (apart, length) = sampled.fold((0.0, 0.0), |(apart, length), (&a, &b)| {
            let (a, b) = (f64::from(a), f64::from(b));
            (apart + (a - b) * (a - b), length + a * a + b * b)
        });
        if length > 0.0 { (apart / length).sqrt().min(1.0) } else { 0.0 }
    };
    let pairs = population.windows(2).step_by(population.len() / MOST_PAIRS + 1);
    let distances: Vec<f64> = pairs.map(|pair| distance(pair[0], pair[1])).collect();
    distances.iter().fold(0.0, |sum, distance| sum + distance) / distances.len().max(1) as f64
}
