//! Every candidate plays every other, and a sample of the hall of fame.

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
        let opponents: Vec<_> = players.iter().chain(famous).collect();
        // Each pairing is played once, in the row of the earlier candidate.
        let mut table = in_parallel(players.len(), |a| {
            let bout = |(b, opponent)| {
                // Everyone meets a famous player in the same games.
                let stream = round.stream.at(b as u64).at(if b < players.len() { a as u64 } else { 0 });
                if b > a {
                    round.bout(&players[a], opponent, stream, 0..round.sets(self.games))
                } else {
                    Ok(Bout::default())
                }
            };
            opponents.iter().copied().enumerate().map(bout).collect::<Result<Vec<Bout>>>()
        })?;
        let games = table.iter().flatten().map(|bout| bout.games).sum();
        for (a, b) in (0..players.len()).flat_map(|a| (0..a).map(move |b| (a, b))) {
            table[a][b] = table[b][a].for_rival(round.seats());
        }
        Ok(Scores { games, ..Scores::from_table(&table, round.candidates, self.sharing) })
    }
}
