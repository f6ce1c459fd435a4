//! A round robin among any players, and their ratings.

use arena::stats::Estimate;
use arena::stats::rating::{Pairing, ratings};
use arena::{AnyGame, Conditions, MatchConfig, matches};
use base::{Cancel, Result, Stream, refuse};
use games::Description;
use search::Agent;

/// The result of a round robin. Players are numbered in the order in which they were given.
pub struct Standings {
    /// Each player's score against each other.
    pub scores: Vec<Vec<Option<f64>>>,
    /// Each player's Elo, with a mean of 0.
    pub ratings: Vec<Estimate>,
    /// How many games each player forfeited.
    pub forfeits: Vec<u64>,
    /// How many games hit the limit on length.
    pub capped: u64,
}

impl Standings {
    /// Plays a match of `games` games between every two agents.
    pub fn play(
        game: &dyn AnyGame,
        agents: &[Agent],
        conditions: &Conditions,
        games: u64,
        stream: Stream,
        cancel: &Cancel,
    ) -> Result<Self> {
        let about = game.description();
        let mut pairings = Vec::new();
        for (index, [a, b]) in schedule(agents.len(), sides(about)?).into_iter().enumerate() {
            let config =
                MatchConfig::new(&agents[a], &agents[b], conditions, stream.at(index as u64)).until(cancel);
            pairings
                .push(Pairing { players: [a, b], result: matches::play(game, &config, games)?.summary() });
        }
        Ok(Self::of(agents.len(), &pairings, about.even_share()))
    }

    /// The standings of `count` players. `even` is what an equal player scores.
    pub(crate) fn of(count: usize, pairings: &[Pairing], even: f64) -> Self {
        let mut scores = vec![vec![None; count]; count];
        let mut forfeits = vec![0; count];
        let mut capped = 0;
        for &Pairing { players: [a, b], result } in
            pairings.iter().filter(|pairing| pairing.result.counts.games > 0)
        {
            scores[a][b] = Some(result.estimate.score);
            scores[b][a].get_or_insert(1.0 - result.estimate.score);
            let [by_a, by_b] = result.counts.forfeits;
            forfeits[a] += by_a;
            forfeits[b] += by_b;
            capped += result.counts.capped;
        }
        Self { scores, ratings: ratings(count, pairings, even), forfeits, capped }
    }

    /// The players' numbers, from the strongest down.
    pub fn order(&self) -> Vec<usize> {
        let elos: Vec<f64> = self.ratings.iter().map(|rating| rating.score).collect();
        evolve::selection::ranking(&elos)
    }
}

/// How many sides a game has. One that has nobody to beat is refused.
pub fn sides(game: &Description) -> Result<usize> {
    if game.seats.len() == 1 {
        refuse!(
            "ratings need a game for two or more seats; use `playbreed match` for each player's mean score"
        );
    }
    Ok(game.scoring.sides(game.seats.len()))
}

/// The matches of a round robin. With more than two sides, one against many differs from many against one, so
/// both are played.
pub(crate) fn schedule(players: usize, sides: usize) -> Vec<[usize; 2]> {
    let mut pairs = Vec::new();
    for a in 0..players {
        for b in 0..players {
            if a < b || (a > b && sides > 2) {
                pairs.push([a, b]);
            }
        }
    }
    pairs
}
