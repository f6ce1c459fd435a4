//! A round robin among any players, and their ratings.

use arena::stats::Estimate;
use arena::stats::rating::{Pairing, ratings};
use arena::{Arena, Conditions, Fixture, Player, matches};
use base::{Result, Stream, refuse};

pub struct Standings {
    /// Each player's score against each other.
    pub scores: Vec<Vec<Option<f64>>>,
    /// In Elo, with a mean of 0.
    pub ratings: Vec<Estimate>,
}

impl Standings {
    pub fn play(
        arena: &dyn Arena,
        players: &[Player],
        conditions: &Conditions,
        games: u64,
        stream: Stream,
    ) -> Result<Self> {
        let (seats, count) = (arena.description().seats.len(), players.len());
        if seats == 1 {
            refuse!(
                "ratings need a game for two or more seats; use `playbreed match` for each player's mean score"
            );
        }
        let (mut scores, mut pairings) = (vec![vec![None; count]; count], Vec::new());
        // With more than two seats, one against many differs from many against one, so both are played.
        for (a, b) in (0..count * count)
            .map(|cell| (cell / count, cell % count))
            .filter(|&(a, b)| a < b || a > b && seats > 2)
        {
            let fixture =
                Fixture::new(&players[a], &players[b], conditions, stream.at(pairings.len() as u64));
            let result = matches::play(arena, &fixture, games)?.summary();
            scores[a][b] = Some(result.estimate.score);
            scores[b][a].get_or_insert(1.0 - result.estimate.score);
            pairings.push(Pairing { players: [a, b], result });
        }
        Ok(Self { scores, ratings: ratings(count, &pairings, 1.0 / seats as f64) })
    }

    /// From the strongest down.
    pub fn order(&self) -> Vec<usize> {
        evolve::selection::ranking(&self.ratings.iter().map(|rating| rating.score).collect::<Vec<_>>())
    }
}
