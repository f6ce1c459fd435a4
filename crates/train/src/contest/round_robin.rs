//! Every candidate plays every other, and a sample of the hall of fame.

use base::parallel::{self, in_parallel};
use base::{Result, settings, within};
use search::Agent;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::contest::round::{Bout, Contest, Round, fitness_from_table};
use crate::contestant::FindPlayer;
use crate::objective::Fitness;

/// Beyond this the cross table alone would take gigabytes.
const MAX_CANDIDATES: usize = 5000;

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct RoundRobin {
    /// The games of each pairing.
    games: u64,
    /// Opponents drawn from the hall of fame, once it has members.
    hall_of_fame: usize,
    sharing: bool,
}

impl Default for RoundRobin {
    fn default() -> Self {
        Self { games: 2, hall_of_fame: 0, sharing: false }
    }
}

pub fn build(section: Value, _: &dyn FindPlayer) -> Result<Box<dyn Contest>> {
    let contest: RoundRobin = settings::decode(section)?;
    within("games", contest.games, 1..=1_000_000)?;
    within("hall_of_fame", contest.hall_of_fame, 0..=10_000)?;
    Ok(Box::new(contest))
}

impl Contest for RoundRobin {
    fn settings(&self) -> Value {
        settings::encode(self)
    }

    fn sizes(&self) -> std::ops::RangeInclusive<usize> {
        2..=MAX_CANDIDATES
    }

    fn score(&self, round: &Round<'_>) -> Result<Fitness> {
        let agents = round.agents();
        let mut draws = round.stream.purpose("opponents").rng();
        let past: Vec<_> = (0..self.hall_of_fame)
            .filter(|_| !round.hall_of_fame.is_empty())
            .map(|_| draws.pick(round.hall_of_fame))
            .collect();
        let count = agents.len();
        let is_seat_fixed = round.conditions.seat.is_some();
        // Each pairing is played once, by the earlier candidate.
        let rows = in_parallel(count, |a| {
            let pairing = |b: usize| {
                let stream = round.stream.at(b as u64).at(a as u64);
                if !is_seat_fixed {
                    return round.pairing(&agents[a], &agents[b], stream, self.games);
                }
                // Each is scored only by the games in which it has that seat.
                let bout = |own: usize, other: usize| {
                    round.bout(&agents[own], &agents[other], stream, 0..self.games)
                };
                Ok([bout(a, b)?, bout(b, a)?])
            };
            // Everyone meets a member of the hall of fame in the same games.
            let against_past = |(column, opponent): (usize, &&Agent)| {
                round.bout(
                    &agents[a],
                    opponent,
                    round.stream.at(column as u64).at(0),
                    0..round.sets(self.games),
                )
            };
            let pairings = parallel::map(a + 1..count, pairing).into_iter().collect::<Result<Vec<_>>>()?;
            Ok((
                pairings,
                parallel::map((count..).zip(&past), against_past).into_iter().collect::<Result<Vec<_>>>()?,
            ))
        })?;
        let mut table = vec![vec![Bout::default(); count]; count];
        let mut games = 0;
        for (a, (pairings, against_past)) in rows.into_iter().enumerate() {
            for (b, [ours, theirs]) in (a + 1..).zip(pairings) {
                table[a][b] = ours;
                table[b][a] = theirs;
                games += if is_seat_fixed { 2 * self.games } else { round.pairing_games(self.games) };
            }
            games += against_past.iter().map(|bout| bout.games).sum::<u64>();
            table[a].extend(against_past);
        }
        Ok(Fitness { games, ..fitness_from_table(&table, round.candidates, self.sharing) })
    }
}
