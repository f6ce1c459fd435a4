//! Contests: how the candidates of a generation get their fitness.

mod duels;
mod fixed;
mod merge_sort;
mod peers;
mod round_robin;
#[cfg(test)]
mod symmetry_tests;

use std::cmp::Ordering;
use std::collections::HashMap;
use std::ops::{Range, RangeInclusive};

use arena::{Arena, Conditions, Fixture, Player};
use base::{Cancel, Error, Result, Stream, settings};
use evolve::Candidate;
use rayon::prelude::*;
use serde_json::Value;

use crate::players::{Contestant, Roster};
use crate::recipe::Training;

pub trait Contest: Send + Sync {
    /// The settings in force, defaults included.
    fn settings(&self) -> Value;

    fn score(&self, round: &Round<'_>) -> Result<Scores>;

    /// How many candidates it can rank.
    fn sizes(&self) -> RangeInclusive<usize> {
        1..=usize::MAX
    }

    /// The outside opponents with their weights. Without any, candidates meet only their own kind.
    fn opponents(&self) -> &[(Contestant, f64)] {
        &[]
    }
}

type Maker = fn(Value, &Roster<'_>) -> Result<Box<dyn Contest>>;

/// The first is the default.
const KINDS: &[(&str, Maker)] = &[
    ("peers", peers::build),
    ("fixed", fixed::build),
    ("duels", duels::build),
    ("round-robin", round_robin::build),
    ("merge-sort", merge_sort::build),
];

/// Builds the contest of a recipe's section, and fills in the section's defaults.
pub fn settle(section: &mut Value, roster: &Roster<'_>) -> Result<Box<dyn Contest>> {
    let names: Vec<&str> = KINDS.iter().map(|&(name, _)| name).collect();
    let (name, make) = KINDS[settings::take_kind(section, &names)?];
    let contest = make(section.take(), roster)?;
    *section = settings::with_kind(name, contest.settings());
    Ok(contest)
}

/// Refuses a contest among candidates for a game with one seat.
fn need_rivals(roster: &Roster<'_>) -> Result<()> {
    if roster.arena.description().seats.len() == 1 {
        return Err(Error::input("a game for one seat has no opponents; use `fixed`").under("kind"));
    }
    Ok(())
}

pub struct Scores {
    /// For each candidate. Higher is better.
    pub fitness: Vec<f64>,
    pub games: u64,
}

/// One generation, as a contest sees it.
pub struct Round<'a> {
    pub arena: &'a dyn Arena,
    pub conditions: &'a Conditions,
    pub training: &'a Training,
    pub candidates: &'a [Candidate],
    pub compile: &'a (dyn Fn(&Candidate) -> Player + Sync),
    pub hall: &'a [Player],
    /// Whether an individual was born on this island.
    pub is_local: &'a (dyn Fn(&evolve::Name) -> bool + Sync),
    pub stream: Stream,
    pub cancel: &'a Cancel,
}

/// What some games were worth to one side.
#[derive(Clone, Copy, Default)]
pub struct Bout {
    pub worth: f64,
    pub games: u64,
}

impl Bout {
    pub fn mean(self) -> f64 {
        self.worth / self.games.max(1) as f64
    }
}

impl std::iter::Sum for Bout {
    fn sum<I: Iterator<Item = Self>>(bouts: I) -> Self {
        bouts.fold(Self::default(), |sum, bout| Self {
            worth: sum.worth + bout.worth,
            games: sum.games + bout.games,
        })
    }
}

impl Scores {
    /// Gives candidates with the same genes the mean of their fitness, since only luck can have told them apart.
    pub fn pool_identical(&mut self, candidates: &[Candidate]) {
        // Adding 0 makes -0 and 0 the same.
        let reals = |index: usize| candidates[index].genes.reals.iter().map(|gene| (gene + 0.0).to_bits());
        let code = |index: usize| &candidates[index].genes.code;
        let compare = |&a: &usize, &b: &usize| code(a).cmp(code(b)).then_with(|| reals(a).cmp(reals(b)));
        let mut order: Vec<usize> = (0..candidates.len()).collect();
        order.sort_by(compare);
        for twins in order.chunk_by(|a, b| compare(a, b).is_eq()) {
            // Summing the differences leaves scores that are already equal exactly as they are.
            let first = self.fitness[twins[0]];
            let excess: f64 = twins.iter().map(|&twin| self.fitness[twin] - first).sum();
            if excess.is_finite() {
                twins.iter().for_each(|&twin| self.fitness[twin] = first + excess / twins.len() as f64);
            }
        }
    }

    /// From a row for each candidate, in which a group's members have the same opponent in each column.
    ///
    /// With `sharing`, each opponent is worth 1 in all, shared among those who take points from it
    /// (Rosin and Belew, 1997). Beating one whom nobody else beats then counts for most.
    fn from_table(table: &[Vec<Bout>], candidates: &[Candidate], sharing: bool) -> Self {
        let totals: Vec<Bout> = table.iter().map(|row| row.iter().copied().sum()).collect();
        let games = totals.iter().map(|total| total.games).sum();
        if !sharing {
            return Self { fitness: totals.into_iter().map(Bout::mean).collect(), games };
        }
        let mut taken: HashMap<usize, Vec<f64>> = HashMap::new();
        for (row, candidate) in table.iter().zip(candidates) {
            let taken = taken.entry(candidate.group).or_insert_with(|| vec![0.0; row.len()]);
            taken.iter_mut().zip(row).for_each(|(taken, bout)| *taken += bout.mean());
        }
        let shared = |(row, candidate): (&Vec<Bout>, &Candidate)| {
            row.iter().zip(&taken[&candidate.group]).map(|(bout, taken)| bout.mean() / taken.max(1e-12)).sum()
        };
        Self { fitness: table.iter().zip(candidates).map(shared).collect(), games }
    }
}

impl Round<'_> {
    pub fn seats(&self) -> usize {
        self.arena.description().seats.len()
    }

    /// How many sets hold at least this many games.
    pub fn sets(&self, games: u64) -> u64 {
        games.div_ceil(self.seats() as u64)
    }

    /// Every candidate as a player.
    pub fn players(&self) -> Vec<Player> {
        self.candidates.par_iter().map(self.compile).collect()
    }

    pub fn bout(&self, a: &Player, b: &Player, stream: Stream, trials: Range<u64>) -> Result<Bout> {
        /// Long bouts are played in parts, which bounds the memory.
        const PART: u64 = 32;
        let fixture = Fixture::new(a, b, self.conditions, stream).until(self.cancel);
        let (mut bout, mut results) = (Bout::default(), Vec::new());
        for first in trials.clone().step_by(PART as usize) {
            let part = first..trials.end.min(first + PART);
            self.arena.play(&fixture, part, &mut results)?;
            bout.games += results.len() as u64;
            bout.worth += results
                .drain(..)
                .map(|game| self.training.worth(&game, game.seat, self.seats()))
                .sum::<f64>();
        }
        Ok(bout)
    }

    /// What a pairing of `games` games is worth to `a` and to `b`.
    ///
    /// With two seats, one's gain is the other's loss. With more, one against many says nothing of how the
    /// other would fare alone, so each takes on a table of the other, with the same openings and dice.
    pub fn pairing(&self, a: &Player, b: &Player, stream: Stream, games: u64) -> Result<[Bout; 2]> {
        let first = self.bout(a, b, stream, 0..self.sets(games))?;
        let second = match self.seats() {
            2 => Bout { worth: first.games as f64 - first.worth, ..first },
            _ => self.bout(b, a, stream, 0..self.sets(games))?,
        };
        Ok([first, second])
    }

    /// Whether `a` does better than `b` in such a pairing.
    pub fn compare(&self, a: &Player, b: &Player, stream: Stream, games: u64) -> Result<Ordering> {
        let [first, second] = self.pairing(a, b, stream, games)?;
        let lead = first.worth - second.worth;
        Ok(if lead.abs() < 1e-9 { Ordering::Equal } else { lead.total_cmp(&0.0) })
    }

    /// How many games such a pairing really takes.
    pub fn pairing_games(&self, games: u64) -> u64 {
        let tables = if self.seats() == 2 { 1 } else { 2 };
        tables * self.sets(games) * self.seats() as u64
    }
}

/// Runs `count` jobs on all threads. The results, and the error if there is one, do not depend on the threads.
pub fn in_parallel<T: Send>(count: usize, job: impl Fn(usize) -> Result<T> + Sync + Send) -> Result<Vec<T>> {
    // Short runs of jobs keep the wait at the end of a generation short.
    let most_together = count / (64 * rayon::current_num_threads()) + 1;
    let results: Vec<Result<T>> = (0..count).into_par_iter().with_max_len(most_together).map(job).collect();
    results.into_iter().collect()
}

/// Divides `sets` trials among opponents in proportion to their weights. `luck`, from 0 to 1, settles the rounding.
pub fn apportion(weights: impl Iterator<Item = f64> + Clone, sets: u64, luck: f64) -> Vec<Range<u64>> {
    let total: f64 = weights.clone().sum();
    let (mut so_far, mut first) = (0.0, 0);
    let range = |weight: f64| {
        so_far += weight;
        let end = ((so_far / total * sets as f64 + luck) as u64).min(sets);
        std::mem::replace(&mut first, end)..end
    };
    weights.map(range).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sharing_favours_the_one_who_beats_whom_nobody_else_does() {
        let rows = [[1.0, 1.0, 0.0], [1.0, 1.0, 0.0], [1.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
        let table = rows.map(|row| row.map(|worth| Bout { worth, games: 1 }).to_vec());
        let candidates = Candidate::rivals(std::iter::repeat_n(Default::default(), 4));
        assert_eq!(Scores::from_table(&table, &candidates, false).fitness[2..], [2.0 / 3.0, 1.0 / 3.0]);
        assert_eq!(Scores::from_table(&table, &candidates, true).fitness[2..], [2.0 / 3.0, 1.0]);
    }

    #[test]
    fn trials_follow_the_weights() {
        assert_eq!(apportion([3.0, 1.0].into_iter(), 8, 0.99), [0..6, 6..8]);
        assert_eq!(apportion([1.0, 1.0].into_iter(), 1, 0.2), [0..0, 0..1]);
        assert_eq!(apportion([1.0, 1.0].into_iter(), 1, 0.7), [0..1, 1..1]);
    }
}
