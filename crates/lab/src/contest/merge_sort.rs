//! Ranks a generation by merge sort, with a match as the comparison (Glines, AI::Evolve::Befunge).
//!
//! Winning is not transitive, which library sorts may panic on. This one only ever merges, and each match
//! depends on nothing but its two players, so the halves can be sorted side by side.

use base::{Result, settings, within};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Contest, Round, Scores, in_parallel};
use crate::players::Roster;

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct MergeSort {
    /// In each match.
    games: u64,
    /// Further matches between random pairs, each worth a place to the winner and the loser.
    matches: usize,
    /// How many of the hall of fame every candidate meets, and how many places each such match is worth.
    famous: usize,
    famous_places: f64,
}

impl Default for MergeSort {
    fn default() -> Self {
        Self { games: 2, matches: 25, famous: 0, famous_places: 10.0 }
    }
}

pub fn build(section: Value, roster: &Roster<'_>) -> Result<Box<dyn Contest>> {
    let contest: MergeSort = settings::decode(section)?;
    super::need_rivals(roster)?;
    within("games", contest.games, 1..=1_000_000)?;
    within("matches", contest.matches, 0..=1_000_000)?;
    within("famous", contest.famous, 0..=10_000)?;
    within("famous_places", contest.famous_places, 0.0..=1e6)?;
    Ok(Box::new(contest))
}

/// Indices from the best down, and how many comparisons it took.
type Sorted = (Vec<usize>, u64);
type Comparison<'a> = dyn Fn(usize, usize) -> Result<bool> + Sync + 'a;

fn sort(indices: &[usize], is_better: &Comparison<'_>) -> Result<Sorted> {
    if indices.len() < 2 {
        Ok((indices.to_vec(), 0))
    } else {
        merge(sort_halves(indices, is_better)?, is_better)
    }
}

fn sort_halves(indices: &[usize], is_better: &Comparison<'_>) -> Result<[Sorted; 2]> {
    let (front, back) = indices.split_at(indices.len() / 2);
    let (front, back) = rayon::join(|| sort(front, is_better), || sort(back, is_better));
    Ok([front?, back?])
}

fn merge(
    [(front, front_comparisons), (back, back_comparisons)]: [Sorted; 2],
    is_better: &Comparison<'_>,
) -> Result<Sorted> {
    let (mut front, mut back, mut merged) = (&front[..], &back[..], Vec::new());
    while let (Some(&one), Some(&other)) = (front.first(), back.first()) {
        let winners = if is_better(one, other)? { &mut front } else { &mut back };
        merged.extend(winners.split_off_first());
    }
    let comparisons = front_comparisons + back_comparisons + merged.len() as u64;
    Ok(([&merged, front, back].concat(), comparisons))
}

impl Contest for MergeSort {
    fn settings(&self) -> Value {
        settings::encode(self)
    }

    fn sizes(&self) -> std::ops::RangeInclusive<usize> {
        2..=usize::MAX
    }

    /// The last has a fitness of 1, and the first as much as there are candidates.
    fn score(&self, round: &Round<'_>) -> Result<Scores> {
        let (players, count) = (round.players(), round.candidates.len());
        // A tie goes to the local, and then to the younger.
        let standing = |index: usize| {
            round.candidates[index]
                .genes
                .lineage
                .name
                .as_ref()
                .map(|name| ((round.is_local)(name), name.number))
        };
        let is_better = |a: usize, b: usize| {
            let result = round.compare(
                &players[a],
                &players[b],
                round.stream.at(a as u64).at(b as u64),
                self.games,
            )?;
            Ok(result.then_with(|| standing(a).cmp(&standing(b))).is_ge())
        };
        let further = |number: usize| {
            let stream = round.stream.purpose("further").at(number as u64);
            let mut rng = stream.rng();
            let a = rng.below(count);
            let b = (a + rng.between(1, count - 1)) % count;
            Ok((a, b, f64::from(round.compare(&players[a], &players[b], stream, self.games)? as i8)))
        };
        let famous = if round.hall.is_empty() { 0 } else { self.famous };
        let honour = |job: usize| {
            let stream = round.stream.purpose("famous").at((job % famous) as u64);
            round.compare(&players[job / famous], stream.rng().pick(round.hall), stream, self.games)
        };
        // The last merge keeps only one thread busy, so the other matches are played meanwhile.
        let (halves, other_matches) = (sort_halves(&Vec::from_iter(0..count), &is_better)?, || {
            (in_parallel(self.matches, further), in_parallel(count * famous, honour))
        });
        let (sorted, (further, honours)) = rayon::join(|| merge(halves, &is_better), other_matches);
        let ((order, comparisons), mut fitness) = (sorted?, vec![0.0; count]);
        order.iter().enumerate().for_each(|(place, &index)| fitness[index] = (count - place) as f64);
        for (a, b, result) in further? {
            fitness[a] += result;
            fitness[b] -= result;
        }
        for (job, result) in honours?.into_iter().enumerate() {
            fitness[job / famous] += self.famous_places * f64::from(result as i8);
        }
        let matches = comparisons + (self.matches + count * famous) as u64;
        Ok(Scores { fitness, games: matches * round.pairing_games(self.games) })
    }
}

#[cfg(test)]
mod tests {
    use super::sort;

    #[test]
    fn it_sorts_and_survives_a_cycle() {
        let indices: Vec<usize> = (0..100).map(|index| index * 37 % 100).collect();
        let (order, comparisons) = sort(&indices, &|a, b| Ok(a < b)).unwrap();
        assert_eq!(order, Vec::from_iter(0..100));
        assert!((316..=573).contains(&comparisons));

        let (mut order, _) = sort(&indices, &|a, b| Ok((a + 1) % 3 == b % 3)).unwrap();
        order.sort_unstable();
        assert_eq!(order, Vec::from_iter(0..100));
    }
}
