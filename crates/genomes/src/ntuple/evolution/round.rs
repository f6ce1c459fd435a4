//! One round: a steady-state genetic algorithm over candidate tuples, whose winners join the network.

use std::collections::HashSet;
use std::ops::Range;

use arena::parallel::in_parallel;
use base::{Cancel, Result, Rng};
use evolve::{Birth, Subject};
use serde::{Deserialize, Serialize};

use super::draft::{Draft, Member};
use super::graft::Graft;
use super::operators::{Focus, Operator};
use super::sample::{Errors, Sample};
use super::{Occasion, TupleEvolution, pruning};
use crate::ntuple::MAX_TUPLE;
use crate::ntuple::plan::{Origin, Tuple};
use crate::ntuple::shape::Shape;

const POPULATION: usize = 16;
/// Children are bred and scored this many at a time.
const LITTER: usize = 16;
/// A litter is given up after this many tries for each child, where nearly all are known or too large.
const TRIES: usize = 30;
const TOURNAMENT: usize = 3;
/// The share of parents that are tuples of the network.
const NETWORK_PARENTS: f64 = 0.4;
/// No new tuple takes up more than one part in this many of each limit, unless its symmetric images alone do.
const PARTS_OF_WEIGHTS: usize = 4;
const PARTS_OF_LOOKUPS: usize = 6;

/// An entry that is met this often is fitted half way. The network's own entries need more, so that they take up only
/// what is common to both folds.
const SHRINKAGE: f32 = 40.0;
const NOISE_SHRINKAGE: f32 = 300.0;
/// Cost counts for little while there is room, and nearly in full once a newcomer must displace others.
const COST_EXPONENTS: (f64, f64) = (0.15, 0.8);
/// A larger table also learns more slowly.
const SIZE_EXPONENT: f64 = 0.05;
/// A winner's predictions must agree with the errors by this many standard errors.
const SIGNIFICANCE: f64 = 3.0;
/// Its shrunken table is scaled up by this at most.
const MAX_FACTOR: f32 = 2.0;

/// What lasts from one round to the next. Checkpoints store its fields by name.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Pool {
    /// The generation of the last round, or 0.
    pub(super) last_round: u64,
    /// How many tuples have been named.
    births: u64,
    /// The fittest first.
    candidates: Vec<Candidate>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Candidate {
    name: String,
    focus: Focus,
    #[serde(skip)]
    fitness: f64,
}

/// What comes of a round.
pub struct Round {
    pub graft: Graft,
    pub pool: Pool,
    /// The candidates that were fit enough to enter the population.
    pub births: Vec<Birth>,
}

struct Child {
    focus: Focus,
    operator: Operator,
    parents: Vec<String>,
}

struct Breeder<'a> {
    evolution: &'a TupleEvolution,
    occasion: Occasion<'a>,
    sample: &'a Sample,
    /// What the network and the winners so far leave unexplained.
    errors: Vec<f32>,
    /// The rows that a candidate's table is fitted to, and those that it is tested on.
    fitted: Range<usize>,
    tested: Range<usize>,
    draft: Draft<'a>,
    /// The share of the nearer limit that the network had reached when the round began.
    fullness: f64,
    pool: Pool,
    births: Vec<Birth>,
    rng: Rng,
}

pub fn hold(
    evolution: &TupleEvolution,
    shape: &Shape,
    weights: &[f32],
    errors: &Errors,
    pool: &Pool,
    occasion: Occasion<'_>,
) -> Result<Round> {
    let settings = &evolution.settings;
    let (sample, mut errors) = Sample::new(errors, &shape.plan, &evolution.geometry);
    sample.centre(&mut errors, sample.all());
    discount_noise(&shape.plan.tuples, &sample, &mut errors, occasion.cancel)?;
    let [fitted, tested] = sample.folds.clone();
    let mut breeder = Breeder {
        evolution,
        occasion,
        sample: &sample,
        errors,
        fitted,
        tested,
        fullness: evolution.limits.fullness(shape),
        draft: Draft::new(shape, weights),
        pool: Pool { last_round: occasion.generation, ..pool.clone() },
        births: Vec::new(),
        rng: occasion.stream.rng(),
    };
    breeder.name_founders();
    for _ in 0..settings.winners {
        breeder.breed()?;
        breeder.admit_the_fittest();
        // The population was selected on one fold, so the next winner is chosen on the other.
        std::mem::swap(&mut breeder.fitted, &mut breeder.tested);
    }
    let Breeder { mut draft, pool, births, .. } = breeder;
    pruning::prune(&mut draft, &sample, evolution.limits, occasion.cancel)?;
    Ok(Round { graft: draft.graft(), pool, births })
}

/// Takes off the errors what the network's own tuples could explain.
///
/// Weights that are still learning are noisy, and lag behind. Any tuple that overlaps theirs would explain that too,
/// and with few games there is so much of it that selection would be no better than chance.
fn discount_noise(tuples: &[Tuple], sample: &Sample, errors: &mut [f32], cancel: &Cancel) -> Result<()> {
    for tuple in tuples {
        cancel.check()?;
        let table = sample.fit(tuple, errors, sample.all(), NOISE_SHRINKAGE);
        let predictions = sample.predict(tuple, &table, sample.all());
        let factor = sample.agreement(&predictions, errors, sample.all()).factor().min(1.0);
        sample.correct(&predictions, factor, errors, sample.all());
    }
    Ok(())
}

impl Breeder<'_> {
    /// Names the tuples that the run began with. Those of a starting player may have names from another run.
    fn name_founders(&mut self) {
        let is_first_round = self.pool.births == 0;
        for place in 0..self.draft.members.len() {
            let tuple = self.draft.members[place].tuple.clone();
            if is_first_round || tuple.origin.is_none() {
                let name = self.record_birth(&tuple, "founder", Vec::new(), None);
                let origin = Origin { name, generation: 0, ..tuple.origin.unwrap_or_default() };
                self.draft.members[place].tuple.origin = Some(origin);
            }
        }
    }

    /// Returns the newborn's name.
    fn record_birth(
        &mut self,
        tuple: &Tuple,
        operator: &str,
        parents: Vec<String>,
        fitness: Option<f64>,
    ) -> String {
        self.pool.births += 1;
        let name = format!("{}-t{}", self.occasion.island, self.pool.births);
        self.births.push(Birth {
            subject: Subject::Tuple,
            generation: self.occasion.generation,
            name: name.clone(),
            parents,
            operator: operator.to_owned(),
            fitness,
            size: tuple.entries() as f64,
            genes: Some(tuple.title(&self.evolution.geometry.game)),
        });
        name
    }

    fn tuple(&self, focus: &Focus) -> Tuple {
        focus.tuple(&self.evolution.geometry)
    }

    /// Scores the population on the errors as they now are, and breeds it on.
    fn breed(&mut self) -> Result<()> {
        let mut candidates = std::mem::take(&mut self.pool.candidates);
        candidates.retain(|candidate| self.may_join(&candidate.focus));
        let scores = self.score(candidates.iter().map(|candidate| &candidate.focus).collect())?;
        candidates.iter_mut().zip(scores).for_each(|(candidate, fitness)| candidate.fitness = fitness);
        candidates.sort_by(|a, b| b.fitness.total_cmp(&a.fitness));
        self.pool.candidates = candidates;

        let mut known: HashSet<Focus> =
            self.pool.candidates.iter().map(|candidate| candidate.focus.clone()).collect();
        let children = self.evolution.settings.children;
        for born in (0..children).step_by(LITTER) {
            let size = LITTER.min(children - born);
            let tries = (0..TRIES * size).filter_map(|_| self.conceive());
            let litter: Vec<Child> =
                tries.filter(|child| known.insert(child.focus.clone())).take(size).collect();
            self.enter(litter)?;
        }
        Ok(())
    }

    /// Scores a litter. Each child that is fit enough takes the place of the least fit candidate.
    fn enter(&mut self, litter: Vec<Child>) -> Result<()> {
        let scores = self.score(litter.iter().map(|child| &child.focus).collect())?;
        for (Child { focus, operator, parents }, fitness) in litter.into_iter().zip(scores) {
            let rank = self.pool.candidates.partition_point(|candidate| candidate.fitness >= fitness);
            if rank < POPULATION {
                let name = self.record_birth(&self.tuple(&focus), operator.name(), parents, Some(fitness));
                self.pool.candidates.insert(rank, Candidate { name, focus, fitness });
                self.pool.candidates.truncate(POPULATION);
            }
        }
        Ok(())
    }

    fn conceive(&mut self) -> Option<Child> {
        let operator = Operator::draw(&mut self.rng);
        let (parents, foci): (Vec<String>, Vec<Focus>) =
            (0..operator.parents()).map(|_| self.select()).unzip();
        let focus =
            operator.apply(&foci.iter().collect::<Vec<_>>(), &self.evolution.geometry, &mut self.rng)?;
        self.may_join(&focus).then_some(Child { focus, operator, parents })
    }

    /// A parent with its name: a tuple of the network, or the winner of a tournament among the candidates.
    fn select(&mut self) -> (String, Focus) {
        let candidates = &self.pool.candidates;
        if candidates.is_empty() || self.rng.chance(NETWORK_PARENTS) {
            let tuple = &self.rng.pick(&self.draft.members).tuple;
            let name = tuple.origin.as_ref().map(|origin| origin.name.clone()).unwrap_or_default();
            return (name, Focus::of(tuple, &self.evolution.geometry));
        }
        let rank = (0..TOURNAMENT).map(|_| self.rng.below(candidates.len())).min().unwrap_or(0);
        (candidates[rank].name.clone(), candidates[rank].focus.clone())
    }

    /// Whether a candidate is within the limits, and would add anything.
    fn may_join(&self, focus: &Focus) -> bool {
        let TupleEvolution { settings, limits, .. } = self.evolution;
        let tuple = self.tuple(focus);
        let room = (limits.weights - self.draft.other_weights()) / self.sample.banks;
        focus.cells.len() <= MAX_TUPLE
            && tuple.entries() <= settings.max_entries.min(room / PARTS_OF_WEIGHTS)
            && tuple.images.len()
                <= (limits.lookups / PARTS_OF_LOOKUPS).max(self.evolution.geometry.board_symmetries.len())
            && !self.draft.members.iter().any(|member| focus.is_covered_by(&member.tuple))
    }

    /// What a tuple adds to the output in the tested rows, once it is fitted to the others.
    fn predictions(&self, tuple: &Tuple) -> Vec<f32> {
        let table = self.sample.fit(tuple, &self.errors, self.fitted.clone(), SHRINKAGE);
        self.sample.predict(tuple, &table, self.tested.clone())
    }

    /// The fitness of each: the loss that it saves in a position, over a power of its cost.
    fn score(&self, foci: Vec<&Focus>) -> Result<Vec<f64>> {
        let (when_empty, when_full) = COST_EXPONENTS;
        let cost_exponent = when_empty + (when_full - when_empty) * libm::pow(self.fullness, 4.0);
        in_parallel(foci.len(), |index| {
            self.occasion.cancel.check()?;
            let tuple = self.tuple(foci[index]);
            let gain =
                self.sample.agreement(&self.predictions(&tuple), &self.errors, self.tested.clone()).gain();
            let cost = self.evolution.limits.cost(&tuple, self.sample.banks);
            let burden = libm::pow(cost, cost_exponent) * libm::pow(tuple.entries() as f64, SIZE_EXPONENT);
            Ok(gain / self.tested.len().max(1) as f64 / burden)
        })
    }

    /// Adds the fittest candidate to the network with its fitted table, unless what it explains may be chance.
    fn admit_the_fittest(&mut self) {
        let Some(Candidate { name, focus, .. }) = self.pool.candidates.first().cloned() else { return };
        let sample = self.sample;
        let mut tuple = self.tuple(&focus);
        let predictions = self.predictions(&tuple);
        let before = &self.errors[self.tested.clone()];
        let agreement = sample.agreement(&predictions, &self.errors, self.tested.clone());
        let noise =
            sum_of_squares(predictions.iter().zip(before).map(|(prediction, error)| prediction * error))
                .sqrt();
        if agreement.covariance <= SIGNIFICANCE * noise {
            return;
        }
        let factor = agreement.factor().min(MAX_FACTOR);
        let mut after = self.errors.clone();
        sample.correct(&predictions, factor, &mut after, self.tested.clone());
        let left = sum_of_squares(after[self.tested.clone()].iter().copied())
            / sum_of_squares(before.iter().copied());
        tuple.origin = Some(Origin {
            name,
            generation: self.occasion.generation,
            explains: (1.0 - left).max(0.0),
            strides: focus.strides,
        });

        let mut table = sample.fit(&tuple, &self.errors, sample.all(), 2.0 * SHRINKAGE);
        sample.correct(&sample.predict(&tuple, &table, sample.all()), factor, &mut self.errors, sample.all());
        table.iter_mut().for_each(|weight| *weight *= factor);
        self.draft.members.push(Member { tuple, table, old_place: None });
    }
}

fn sum_of_squares(numbers: impl Iterator<Item = f32>) -> f64 {
    numbers.map(|number| f64::from(number) * f64::from(number)).sum()
}
