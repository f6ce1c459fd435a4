//! Ranks a generation by merge sort, with a match as the comparison (Glines, AI::Evolve::Befunge).
//!
//! Winning is not transitive, which library sorts may panic on. This one only ever merges, and each match
//! depends on nothing but its two agents, so the halves can be sorted side by side.

use base::parallel::{self, in_parallel};
use base::{Result, settings, within};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::contest::round::{Contest, Round};
use crate::contestant::FindPlayer;
use crate::objective::Fitness;

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct MergeSort {
    /// The games of each match.
    games: u64,
    /// Further matches between random pairs, each worth a place to the winner and the loser.
    matches: usize,
    /// How many of the hall of fame every candidate meets.
    hall_of_fame: usize,
    /// How many places each such match is worth.
    hall_of_fame_places: f64,
    /// Whether each merge, and each match, is split into jobs. That takes more matches, but far fewer in a row.
    #[serde(skip_serializing_if = "settings::is_default")]
    split: bool,
}

impl Default for MergeSort {
    fn default() -> Self {
        Self { games: 2, matches: 25, hall_of_fame: 0, hall_of_fame_places: 10.0, split: false }
    }
}

pub fn build(section: Value, _: &dyn FindPlayer) -> Result<Box<dyn Contest>> {
    let contest: MergeSort = settings::decode(section)?;
    within("games", contest.games, 1..=1_000_000)?;
    within("matches", contest.matches, 0..=1_000_000)?;
    within("hall_of_fame", contest.hall_of_fame, 0..=10_000)?;
    within("hall_of_fame_places", contest.hall_of_fame_places, 0.0..=1e6)?;
    Ok(Box::new(contest))
}

/// Indices from the best down, and how many comparisons it took.
type Sorted = (Vec<usize>, u64);
type Comparison<'a> = dyn Fn(usize, usize) -> Result<bool> + Sync + 'a;

type Merge = fn(&[usize], &[usize], &Comparison<'_>) -> Result<Sorted>;

fn sort(indices: &[usize], merge: Merge, is_better: &Comparison<'_>) -> Result<Sorted> {
    if indices.len() < 2 {
        Ok((indices.to_vec(), 0))
    } else {
        merge_halves(sort_halves(indices, merge, is_better)?, merge, is_better)
    }
}

fn sort_halves(indices: &[usize], merge: Merge, is_better: &Comparison<'_>) -> Result<[Sorted; 2]> {
    let (front, back) = indices.split_at(indices.len() / 2);
    let (front, back) = parallel::join(|| sort(front, merge, is_better), || sort(back, merge, is_better));
    Ok([front?, back?])
}

fn merge_halves(
    [(front, front_comparisons), (back, back_comparisons)]: [Sorted; 2],
    merge: Merge,
    is_better: &Comparison<'_>,
) -> Result<Sorted> {
    let (merged, comparisons) = merge(&front, &back, is_better)?;
    Ok((merged, front_comparisons + back_comparisons + comparisons))
}

fn merge_in_turn(front: &[usize], back: &[usize], is_better: &Comparison<'_>) -> Result<Sorted> {
    let [mut front, mut back] = [front, back];
    let mut merged = Vec::new();
    while let (Some(&one), Some(&other)) = (front.first(), back.first()) {
        let winners = if is_better(one, other)? { &mut front } else { &mut back };
        merged.extend(winners.split_off_first());
    }
    Ok(([&merged, front, back].concat(), merged.len() as u64))
}

/// Finds the places in `back` of a few evenly spaced members of `front`, all at once and by binary search, and then
/// merges what lies between them in the same way (after Valiant, 1975).
fn merge_split(front: &[usize], back: &[usize], is_better: &Comparison<'_>) -> Result<Sorted> {
    if front.is_empty() || back.is_empty() {
        return Ok(([front, back].concat(), 0));
    }
    let count = front.len().isqrt();
    let pivots: Vec<usize> = (1..=count).map(|pivot| pivot * front.len() / (count + 1)).collect();
    let searches = in_parallel(count, |pivot| {
        let mut range = 0..back.len();
        let mut comparisons = 0;
        while !range.is_empty() {
            let middle = range.start.midpoint(range.end);
            range = if is_better(front[pivots[pivot]], back[middle])? {
                range.start..middle
            } else {
                middle + 1..range.end
            };
            comparisons += 1;
        }
        Ok((range.start, comparisons))
    })?;
    let (mut places, comparisons): (Vec<usize>, Vec<u64>) = searches.into_iter().unzip();
    // The searches may contradict the order that the pivots have.
    places.sort_unstable();
    let gaps = in_parallel(count + 1, |gap| {
        let (front_start, back_start) =
            gap.checked_sub(1).map_or((0, 0), |last| (pivots[last] + 1, places[last]));
        let (front_end, back_end) =
            if gap < count { (pivots[gap], places[gap]) } else { (front.len(), back.len()) };
        merge_split(&front[front_start..front_end], &back[back_start..back_end], is_better)
    })?;
    let mut merged = Vec::new();
    let mut comparisons: u64 = comparisons.iter().sum();
    for (gap, (members, of_gap)) in gaps.into_iter().enumerate() {
        merged.extend(members);
        merged.extend(pivots.get(gap).map(|&pivot| front[pivot]));
        comparisons += of_gap;
    }
    Ok((merged, comparisons))
}

impl Contest for MergeSort {
    fn settings(&self) -> Value {
        settings::encode(self)
    }

    fn has_cases(&self) -> bool {
        false
    }

    fn sizes(&self) -> std::ops::RangeInclusive<usize> {
        2..=usize::MAX
    }

    /// The last has a fitness of 1, and the first as much as there are candidates.
    fn score(&self, round: &Round<'_>) -> Result<Fitness> {
        let round = &Round { splits_bouts: self.split, ..*round };
        let merge: Merge = if self.split { merge_split } else { merge_in_turn };
        let agents = round.agents();
        let count = agents.len();
        // A tie goes to the local, and then to the younger.
        let standing = |index: usize| {
            let name = round.candidates[index].genes.lineage.name.as_ref()?;
            Some(((round.is_local)(name), name.number))
        };
        let is_better = |a: usize, b: usize| {
            let result =
                round.compare(&agents[a], &agents[b], round.stream.at(a as u64).at(b as u64), self.games)?;
            Ok(result.then_with(|| standing(a).cmp(&standing(b))).is_ge())
        };
        let further = |number: usize| {
            let stream = round.stream.purpose("further").at(number as u64);
            let mut rng = stream.rng();
            let a = rng.below(count);
            let b = (a + rng.between(1, count - 1)) % count;
            Ok((a, b, f64::from(round.compare(&agents[a], &agents[b], stream, self.games)? as i8)))
        };
        let past = if round.hall_of_fame.is_empty() { 0 } else { self.hall_of_fame };
        let against_past = |job: usize| {
            let stream = round.stream.purpose("famous").at((job % past) as u64);
            round.compare(&agents[job / past], stream.rng().pick(round.hall_of_fame), stream, self.games)
        };
        // The last merge keeps only one thread busy, so the other matches are played meanwhile.
        let halves = sort_halves(&Vec::from_iter(0..count), merge, &is_better)?;
        let other_matches = || (in_parallel(self.matches, further), in_parallel(count * past, against_past));
        let (sorted, (further, past_results)) =
            parallel::join(|| merge_halves(halves, merge, &is_better), other_matches);
        let (order, comparisons) = sorted?;
        let mut fitness = vec![0.0; count];
        for (place, &index) in order.iter().enumerate() {
            fitness[index] = (count - place) as f64;
        }
        for (a, b, result) in further? {
            fitness[a] += result;
            fitness[b] -= result;
        }
        for (job, result) in past_results?.into_iter().enumerate() {
            fitness[job / past] += self.hall_of_fame_places * f64::from(result as i8);
        }
        let matches = comparisons + (self.matches + count * past) as u64;
        Ok(Fitness::new(fitness, matches * round.pairing_games(self.games)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_sorts_and_survives_a_cycle() {
        for (merge, most_comparisons) in [(merge_in_turn as Merge, 573), (merge_split, 700)] {
            let indices: Vec<usize> = (0..100).map(|index| index * 37 % 100).collect();
            let (order, comparisons) = sort(&indices, merge, &|a, b| Ok(a < b)).unwrap();
            assert_eq!(order, Vec::from_iter(0..100));
            assert!((316..=most_comparisons).contains(&comparisons), "{comparisons}");

            let (mut order, _) = sort(&indices, merge, &|a, b| Ok((a + 1) % 3 == b % 3)).unwrap();
            order.sort_unstable();
            assert_eq!(order, Vec::from_iter(0..100));
        }
    }
}
