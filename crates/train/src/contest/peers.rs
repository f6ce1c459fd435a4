//! Coevolution: every candidate plays a sample of its generation and of the hall of fame.

use base::parallel::in_parallel;
use base::{Result, settings, within};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::contest::round::{Contest, Round, fitness_from_table};
use crate::contestant::FindPlayer;
use crate::objective::Fitness;

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Peers {
    /// Opponents drawn from the generation.
    peers: usize,
    /// Opponents drawn from the hall of fame, once it has members.
    hall_of_fame: usize,
    /// The games against each opponent.
    games: u64,
    /// Whether to use competitive fitness sharing.
    sharing: bool,
}

impl Default for Peers {
    fn default() -> Self {
        Self { peers: 8, hall_of_fame: 2, games: 2, sharing: false }
    }
}

pub fn build(section: Value, _: &dyn FindPlayer) -> Result<Box<dyn Contest>> {
    let peers: Peers = settings::decode(section)?;
    within("hall_of_fame", peers.hall_of_fame, 0..=10_000)?;
    within("peers", peers.peers, usize::from(peers.hall_of_fame == 0)..=10_000)?;
    within("games", peers.games, 1..=1_000_000)?;
    Ok(Box::new(peers))
}

impl Contest for Peers {
    fn settings(&self) -> Value {
        settings::encode(self)
    }

    fn score(&self, round: &Round<'_>) -> Result<Fitness> {
        let agents = round.agents();
        let table = in_parallel(agents.len(), |index| {
            let stream = round.stream.at(round.candidates[index].group as u64);
            let mut draws = stream.purpose("opponents").rng();
            let bout = |slot: usize| {
                let pool = if slot < self.peers || round.hall_of_fame.is_empty() {
                    &agents
                } else {
                    round.hall_of_fame
                };
                round.bout(
                    &agents[index],
                    draws.pick(pool),
                    stream.at(slot as u64),
                    0..round.sets(self.games),
                )
            };
            (0..self.peers + self.hall_of_fame).map(bout).collect()
        })?;
        Ok(fitness_from_table(&table, round.candidates, self.sharing))
    }
}
