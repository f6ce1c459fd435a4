//! What holds for a population under any optimiser: how it begins, how large it may be, and how diverse it is.

use base::{Result, Stream, refuse};

use crate::genes::Genes;
use crate::genome::Genome;

/// The most genes in one generation, on one island and on all.
const MAX_GENES: usize = 1 << 27;
const MAX_GENES_OF_ISLANDS: usize = 1 << 29;
/// Diversity is measured on a sample: this many pairs of members, and this many real genes of each.
const MAX_SAMPLED_PAIRS: usize = 16;
const MAX_SAMPLED_GENES: usize = 2048;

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
pub(crate) fn check_room(genome: &dyn Genome, members: usize) -> Result<()> {
    check_against(MAX_GENES, genome, members)
}

/// The same for the generations of all islands together.
pub fn check_room_of_islands(genome: &dyn Genome, members: usize) -> Result<()> {
    check_against(MAX_GENES_OF_ISLANDS, genome, members)
}

/// The most members that [`check_room_of_islands`] allows.
pub fn room_of_islands(genome: &dyn Genome) -> usize {
    MAX_GENES_OF_ISLANDS / genome.max_genes().max(1)
}

fn check_against(room: usize, genome: &dyn Genome, members: usize) -> Result<()> {
    let each = genome.max_genes();
    if each * members > room {
        refuse!("{members} individuals of {each} genes are too many; there is room for {}", room / each);
    }
    Ok(())
}

/// How unlike neighbouring members are: 0 when all are equal, 1 when they are unrelated.
pub fn diversity(population: &[&Genes]) -> f64 {
    let mut sum = 0.0;
    let mut count = 0usize;
    for pair in population.windows(2).step_by(population.len() / MAX_SAMPLED_PAIRS + 1) {
        sum += distance(pair[0], pair[1]);
        count += 1;
    }
    sum / count.max(1) as f64
}

/// The share of discrete genes that differ. Where none does, the relative Euclidean distance of the real genes.
fn distance(one: &Genes, other: &Genes) -> f64 {
    if one.code != other.code {
        let shared = one.code.iter().zip(&other.code).filter(|(a, b)| a == b).count();
        return 1.0 - shared as f64 / one.code.len().max(other.code.len()) as f64;
    }
    let mut squared_distance = 0.0;
    let mut squared_length = 0.0;
    for (&a, &b) in one.reals.iter().zip(&other.reals).step_by(one.reals.len() / MAX_SAMPLED_GENES + 1) {
        let a = f64::from(a);
        let b = f64::from(b);
        squared_distance += (a - b) * (a - b);
        squared_length = squared_length + a * a + b * b;
    }
    if squared_length > 0.0 { (squared_distance / squared_length).sqrt().min(1.0) } else { 0.0 }
}
