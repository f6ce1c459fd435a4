//! Coevolution: every candidate plays a sample of its generation and of the hall of fame.

use base::{Result, settings, within};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Contest, Round, Scores, in_parallel};
use crate::players::Roster;

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Peers {
    /// Opponents drawn from the generation.
    peers: usize,
    /// Opponents drawn from the hall of fame, once it has members.
    famous: usize,
    /// Against each opponent.
    games: u64,
    sharing: bool,
}

impl Default for Peers {
    fn default() -> Self {
        Self { peers: 8, famous: 2, games: 2, sharing: false }
    }
}

pub fn build(section: Value, roster: &Roster<'_>) -> Result<Box<dyn Contest>> {
    super::need_rivals(roster)?;
    let peers: Peers = settings::decode(section)?;
    within("famous", peers.famous, 0..=10_000)?;
    within("peers", peers.peers, usize::from(peers.famous == 0)..=10_000)?;
    within("games", peers.games, 1..=1_000_000)?;
    Ok(Box::new(peers))
}

impl Contest for Peers {
    fn settings(&self) -> Value {
        settings::encode(self)
    }

    fn score(&self, round: &Round<'_>) -> Result<Scores> {
        let players = round.players();
        let table = in_parallel(players.len(), |index| {
            let stream = round.stream.at(round.candidates[index].group as u64);
            let mut draws = stream.purpose("opponents").rng();
            let bout = |slot: usize| {
                let pool = if slot < self.peers || round.hall.is_empty() { &players } else { round.hall };
                round.bout(
                    &players[index],
                    draws.pick(pool),
                    stream.at(slot as u64),
                    0..round.sets(self.games),
                )
            };
            (0..self.peers + self.famous).map(bout).collect()
        })?;
        Ok(Scores::from_table(&table, round.candidates, self.sharing))
    }
}
