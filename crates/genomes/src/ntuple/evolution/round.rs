//! One round: a steady-state genetic algorithm over candidate tuples, whose winners join the network.

use std::collections::HashSet;

use base::parallel::in_parallel;
use base::{Result, Rng};
use evolve::{Birth, Subject};
use serde::{Deserialize, Serialize};

use super::draft::{Draft, Member};
use super::graft::Graft;
use super::operators::{Focus, Operator};
use super::residuals::{Residuals, Term};
use super::sample::{Errors, Sample};
use super::settings::Limits;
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

/// Cost counts for little while there is room, and nearly in full once a newcomer must displace others.
const COST_EXPONENTS: (f64, f64) = (0.15, 0.8);
/// A larger table also learns more slowly.
const SIZE_EXPONENT: f64 = 0.05;

/// What lasts from one round to the next. Checkpoints store its fields by name.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Pool {
    /// The generation of the last round, or 0.
    pub last_round: u64,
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
    residuals: Residuals<'a>,
    /// How many banks the network has.
    banks: usize,
    draft: Draft<'a>,
    limits: Limits,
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
    let limits = settings.limits_in(occasion.generation, &evolution.first_shape);
    let (sample, errors) = Sample::new(errors, &shape.plan, &evolution.geometry);
    let mut breeder = Breeder {
        evolution,
        occasion,
        residuals: Residuals::new(&sample, errors, &shape.plan.tuples, occasion.cancel)?,
        banks: sample.banks,
        limits,
        fullness: limits.fullness(shape),
        draft: Draft::new(shape, weights),
        pool: Pool { last_round: occasion.generation, ..pool.clone() },
        births: Vec::new(),
        rng: occasion.stream.rng(),
    };
    breeder.name_founders(pool.last_round == 0);
    for _ in 0..settings.winners {
        breeder.breed()?;
        breeder.admit_the_fittest();
        // The population was selected on one fold, so the next winner is chosen on the other.
        breeder.residuals.swap_folds();
    }
    let Breeder { mut draft, pool, births, .. } = breeder;
    pruning::prune(&mut draft, &sample, limits, occasion.cancel)?;
    Ok(Round { graft: draft.graft(), pool, births })
}

impl Breeder<'_> {
    /// Names the tuples that the run began with. Those of a starting player may have names from another run.
    fn name_founders(&mut self, is_first_round: bool) {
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
        let (settings, limits) = (&self.evolution.settings, self.limits);
        let tuple = self.tuple(focus);
        let room = (limits.weights - self.draft.other_weights()) / self.banks;
        focus.cells.len() <= MAX_TUPLE
            && tuple.entries() <= settings.max_entries.min(room / PARTS_OF_WEIGHTS)
            && tuple.images.len()
                <= (limits.lookups / PARTS_OF_LOOKUPS).max(self.evolution.geometry.board_symmetries.len())
            && !self.draft.members.iter().any(|member| focus.is_covered_by(&member.tuple))
    }

    /// The fitness of each: the loss that it saves in a position, over a power of its cost.
    fn score(&self, foci: Vec<&Focus>) -> Result<Vec<f64>> {
        let (when_empty, when_full) = COST_EXPONENTS;
        let cost_exponent = when_empty + (when_full - when_empty) * libm::pow(self.fullness, 4.0);
        in_parallel(foci.len(), |index| {
            self.occasion.cancel.check()?;
            let tuple = self.tuple(foci[index]);
            let cost = self.limits.cost(&tuple, self.banks);
            let burden = libm::pow(cost, cost_exponent) * libm::pow(tuple.entries() as f64, SIZE_EXPONENT);
            Ok(self.residuals.gain(&tuple) / burden)
        })
    }

    /// Adds the fittest candidate to the network with its fitted table, unless what it explains may be chance.
    fn admit_the_fittest(&mut self) {
        let Some(Candidate { name, focus, .. }) = self.pool.candidates.first().cloned() else { return };
        let mut tuple = self.tuple(&focus);
        let Some(Term { table, explains }) = self.residuals.take_term(&tuple) else { return };
        tuple.origin =
            Some(Origin { name, generation: self.occasion.generation, explains, strides: focus.strides });
        self.draft.members.push(Member { tuple, table, old_place: None });
    }
}
