//! What every contest is given: a generation, and the means to play its candidates.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::ops::{Range, RangeInclusive};

use arena::{AnyGame, Conditions, GameResult, MatchConfig};
use base::parallel;
use base::{Cancel, Result, Stream};
use evolve::Candidate;
use search::Agent;
use serde_json::Value;

use crate::contestant::Contestant;
use crate::objective::Fitness;
use crate::settings::Training;

pub trait Contest: Send + Sync {
    /// The settings in force, defaults included.
    fn settings(&self) -> Value;

    fn score(&self, round: &Round<'_>) -> Result<Fitness>;

    /// How many candidates it can rank.
    fn sizes(&self) -> RangeInclusive<usize> {
        1..=usize::MAX
    }

    /// Whether its fitness comes with errors on single cases. A case is a bout against one opponent.
    fn has_cases(&self) -> bool {
        true
    }

    /// The outside opponents with their weights. Without any, candidates meet only their own kind.
    fn opponents(&self) -> &[(Contestant, f64)] {
        &[]
    }
}

/// One generation, as a contest sees it.
pub struct Round<'a> {
    pub game: &'a dyn AnyGame,
    pub conditions: &'a Conditions,
    pub training: &'a Training,
    pub candidates: &'a [Candidate],
    pub compile: &'a (dyn Fn(&Candidate) -> Agent + Sync),
    pub hall_of_fame: &'a [Agent],
    /// Whether an individual was born on this island.
    pub is_local: &'a (dyn Fn(&evolve::Name) -> bool + Sync),
    /// Whether each game of a bout is a job of its own.
    pub splits_bouts: bool,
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

/// The fitness from a row of bouts for each candidate, in which a group's members have the same opponent in each column.
///
/// `sharing` is competitive fitness sharing (Rosin and Belew, 1997). Each opponent is worth 1 in all, shared among
/// those who take points from it, so beating one whom nobody else beats counts for most.
pub fn fitness_from_table(table: &[Vec<Bout>], candidates: &[Candidate], sharing: bool) -> Fitness {
    let totals: Vec<Bout> = table.iter().map(|row| row.iter().copied().sum()).collect();
    let games = totals.iter().map(|total| total.games).sum();
    // A bout without games, such as a candidate's against itself, counts as even.
    let error = |bout: &Bout| if bout.games == 0 { -0.5 } else { -bout.mean() as f32 };
    let errors = table.iter().map(|row| row.iter().map(error).collect()).collect();
    if !sharing {
        return Fitness { scores: totals.into_iter().map(Bout::mean).collect(), games, errors };
    }
    let mut taken: HashMap<usize, Vec<f64>> = HashMap::new();
    for (row, candidate) in table.iter().zip(candidates) {
        let taken = taken.entry(candidate.group).or_insert_with(|| vec![0.0; row.len()]);
        for (taken, bout) in taken.iter_mut().zip(row) {
            *taken += bout.mean();
        }
    }
    let shared = |(row, candidate): (&Vec<Bout>, &Candidate)| {
        row.iter().zip(&taken[&candidate.group]).map(|(bout, taken)| bout.mean() / taken.max(1e-12)).sum()
    };
    Fitness { scores: table.iter().zip(candidates).map(shared).collect(), games, errors }
}

impl Round<'_> {
    pub fn seats(&self) -> usize {
        self.game.description().seats.len()
    }

    /// How many games make a set: one for each seat, unless the seat is fixed.
    fn rotation(&self) -> u64 {
        self.conditions.rotation(self.seats()) as u64
    }

    /// How many sets hold at least this many games.
    pub fn sets(&self, games: u64) -> u64 {
        games.div_ceil(self.rotation())
    }

    /// Every candidate as an agent.
    pub fn agents(&self) -> Vec<Agent> {
        parallel::map(self.candidates, self.compile)
    }

    /// What these trials against `b` are worth to `a`.
    pub fn bout(&self, a: &Agent, b: &Agent, stream: Stream, trials: Range<u64>) -> Result<Bout> {
        /// Long bouts are played in parts, which bounds the memory.
        const PART: u64 = 32;
        let config = MatchConfig::new(a, b, self.conditions, stream).until(self.cancel);
        let mut bout = Bout::default();
        let mut results = Vec::new();
        for first in trials.clone().step_by(PART as usize) {
            let part = first..trials.end.min(first + PART);
            if self.splits_bouts {
                results = self.play_apart(&config, part)?;
            } else {
                self.game.play(&config, part, &mut results)?;
            }
            bout.games += results.len() as u64;
            bout.worth += results
                .drain(..)
                .map(|game| self.training.worth(&game, game.seat, self.seats()))
                .sum::<f64>();
        }
        Ok(bout)
    }

    /// The same games as the trials give on one thread, each as a job.
    fn play_apart(&self, config: &MatchConfig<'_>, trials: Range<u64>) -> Result<Vec<GameResult>> {
        let seats = self.conditions.seat.map_or(0..self.seats(), |seat| seat..seat + 1);
        let games = trials.flat_map(|trial| seats.clone().map(move |seat| (trial, seat)));
        let results = parallel::map(games, |(trial, seat)| {
            let conditions = &Conditions { seat: Some(seat), ..self.conditions.clone() };
            let mut results = Vec::new();
            self.game
                .play(&MatchConfig { conditions, ..*config }, trial..trial + 1, &mut results)
                .map(|()| results)
        });
        Ok(results.into_iter().collect::<Result<Vec<_>>>()?.concat())
    }

    /// What a pairing of `games` games is worth to `a` and to `b`.
    ///
    /// With two seats, one's gain is the other's loss. With more, one against many says nothing of how the
    /// other would fare alone, so each takes on a table of the other, with the same openings and dice.
    pub fn pairing(&self, a: &Agent, b: &Agent, stream: Stream, games: u64) -> Result<[Bout; 2]> {
        let first = self.bout(a, b, stream, 0..self.sets(games))?;
        let second = match self.seats() {
            2 => Bout { worth: first.games as f64 - first.worth, ..first },
            _ => self.bout(b, a, stream, 0..self.sets(games))?,
        };
        Ok([first, second])
    }

    /// Whether `a` does better than `b` in such a pairing.
    pub fn compare(&self, a: &Agent, b: &Agent, stream: Stream, games: u64) -> Result<Ordering> {
        let [first, second] = self.pairing(a, b, stream, games)?;
        let lead = first.worth - second.worth;
        Ok(if lead.abs() < 1e-9 { Ordering::Equal } else { lead.total_cmp(&0.0) })
    }

    /// How many games such a pairing really takes.
    pub fn pairing_games(&self, games: u64) -> u64 {
        let tables = if self.seats() == 2 { 1 } else { 2 };
        tables * self.sets(games) * self.rotation()
    }
}

/// Divides `sets` trials among opponents in proportion to their weights. The stream settles the rounding.
pub fn apportion(weights: impl Iterator<Item = f64> + Clone, sets: u64, stream: Stream) -> Vec<Range<u64>> {
    systematic_sample(weights, sets, stream.purpose("mix").rng().unit())
}

/// The same, with an `offset` from 0 to 1 in place of the stream.
fn systematic_sample(weights: impl Iterator<Item = f64> + Clone, sets: u64, offset: f64) -> Vec<Range<u64>> {
    let total: f64 = weights.clone().sum();
    let mut ranges = Vec::new();
    let mut so_far = 0.0;
    let mut first = 0;
    for weight in weights {
        so_far += weight;
        let end = ((so_far / total * sets as f64 + offset) as u64).min(sets);
        ranges.push(first..end);
        first = end;
    }
    ranges
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sharing_favours_the_one_who_beats_whom_nobody_else_does() {
        let rows = [[1.0, 1.0, 0.0], [1.0, 1.0, 0.0], [1.0, 1.0, 0.0], [0.0, 0.0, 1.0]];
        let table = rows.map(|row| row.map(|worth| Bout { worth, games: 1 }).to_vec());
        let candidates = Candidate::rivals(std::iter::repeat_n(Default::default(), 4));
        assert_eq!(fitness_from_table(&table, &candidates, false).scores[2..], [2.0 / 3.0, 1.0 / 3.0]);
        assert_eq!(fitness_from_table(&table, &candidates, true).scores[2..], [2.0 / 3.0, 1.0]);
    }

    #[test]
    fn trials_follow_the_weights() {
        assert_eq!(systematic_sample([3.0, 1.0].into_iter(), 8, 0.99), [0..6, 6..8]);
        assert_eq!(systematic_sample([1.0, 1.0].into_iter(), 1, 0.2), [0..0, 0..1]);
        assert_eq!(systematic_sample([1.0, 1.0].into_iter(), 1, 0.7), [0..1, 1..1]);
    }
}
