//! Every candidate plays every other, and a sample of the hall of fame.

use arena::Player;
use base::{Result, settings, within};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Bout, Contest, Round, Scores, in_parallel};
use crate::players::Roster;

/// Beyond this the cross table alone would take gigabytes.
const MOST_CANDIDATES: usize = 5000;

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RoundRobin {
    /// In each pairing.
    games: u64,
    /// Opponents drawn from the hall of fame, once it has members.
    famous: usize,
    sharing: bool,
}

impl Default for RoundRobin {
    fn default() -> Self {
        Self { games: 2, famous: 0, sharing: false }
    }
}

pub fn build(section: Value, roster: &Roster<'_>) -> Result<Box<dyn Contest>> {
    let contest: RoundRobin = settings::decode(section)?;
    super::need_rivals(roster)?;
    within("games", contest.games, 1..=1_000_000)?;
    within("famous", contest.famous, 0..=10_000)?;
    Ok(Box::new(contest))
}

impl Contest for RoundRobin {
    fn settings(&self) -> Value {
        settings::encode(self)
    }

    fn sizes(&self) -> std::ops::RangeInclusive<usize> {
        2..=MOST_CANDIDATES
    }

    fn score(&self, round: &Round<'_>) -> Result<Scores> {
        let (players, mut draws) = (round.players(), round.stream.purpose("opponents").rng());
        let famous: Vec<_> =
            (0..self.famous).filter(|_| !round.hall.is_empty()).map(|_| draws.pick(round.hall)).collect();
        let count = players.len();
        // Each pairing is played once, by the earlier candidate.
        let rows = in_parallel(count, |a| {
            let pairing = |b: usize| {
                round.pairing(&players[a], &players[b], round.stream.at(b as u64).at(a as u64), self.games)
            };
            // Everyone meets a famous player in the same games.
            let against_famous = |(column, opponent): (usize, &&Player)| {
                round.bout(
                    &players[a],
                    opponent,
                    round.stream.at(column as u64).at(0),
                    0..round.sets(self.games),
                )
            };
            let pairings = (a + 1..count).map(pairing).collect::<Result<Vec<_>>>()?;
            Ok((pairings, (count..).zip(&famous).map(against_famous).collect::<Result<Vec<_>>>()?))
        })?;
        let (mut table, mut games) = (vec![vec![Bout::default(); count]; count], 0);
        for (a, (pairings, against_famous)) in rows.into_iter().enumerate() {
            for (b, [ours, theirs]) in (a + 1..).zip(pairings) {
                (table[a][b], table[b][a]) = (ours, theirs);
                games += round.pairing_games(self.games);
            }
            games += against_famous.iter().map(|bout| bout.games).sum::<u64>();
            table[a].extend(against_famous);
        }
        Ok(Scores { games, ..Scores::from_table(&table, round.candidates, self.sharing) })
    }
}
