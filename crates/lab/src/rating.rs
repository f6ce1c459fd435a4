//! A round robin among any players, and their ratings.

use arena::matches::Counts;
use arena::stats::Estimate;
use arena::stats::rating::{Pairing, ratings};
use arena::{Arena, Conditions, Fixture, Player, matches};
use base::{Cancel, Result, Stream, refuse};

pub struct Standings {
    /// Each player's score against each other.
    pub scores: Vec<Vec<Option<f64>>>,
    /// In Elo, with a mean of 0.
    pub ratings: Vec<Estimate>,
    /// How many games each player forfeited.
    pub forfeits: Vec<u64>,
    /// How many games hit the limit on length.
    pub capped: u64,
}

impl Standings {
    pub fn play(
        arena: &dyn Arena,
        players: &[Player],
        conditions: &Conditions,
        games: u64,
        stream: Stream,
        cancel: &Cancel,
    ) -> Result<Self> {
        let (seats, count) = (arena.description().seats.len(), players.len());
        if seats == 1 {
            refuse!(
                "ratings need a game for two or more seats; use `playbreed match` for each player's mean score"
            );
        }
        let (mut scores, mut pairings) = (vec![vec![None; count]; count], Vec::new());
        let (mut forfeits, mut capped) = (vec![0; count], 0);
        // With more than two seats, one against many differs from many against one, so both are played.
        for (a, b) in (0..count * count)
            .map(|cell| (cell / count, cell % count))
            .filter(|&(a, b)| a < b || a > b && seats > 2)
        {
            let fixture =
                Fixture::new(&players[a], &players[b], conditions, stream.at(pairings.len() as u64))
                    .until(cancel);
            let result = matches::play(arena, &fixture, games)?.summary();
            scores[a][b] = Some(result.estimate.score);
            scores[b][a].get_or_insert(1.0 - result.estimate.score);
            let Counts { forfeits: [by_a, by_b], .. } = result.counts;
            forfeits[a] += by_a;
            forfeits[b] += by_b;
            capped += result.counts.capped;
            pairings.push(Pairing { players: [a, b], result });
        }
        Ok(Self { scores, ratings: ratings(count, &pairings, 1.0 / seats as f64), forfeits, capped })
    }

    /// From the strongest down.
    pub fn order(&self) -> Vec<usize> {
        evolve::selection::ranking(&self.ratings.iter().map(|rating| rating.score).collect::<Vec<_>>())
    }
}
