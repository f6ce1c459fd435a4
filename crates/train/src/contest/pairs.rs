//! Coevolution in random pairs. Every pairing has openings of its own, and counts for both.
//!
//! Under `peers`, all candidates play the same games. Programs that are nearly alike then win or lose together, and a
//! population drifts after whichever family was lucky. Here each member's luck is its own, so a family's evens out.

use base::parallel::in_parallel;
use base::{Result, settings, within};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::contest::round::{Bout, Contest, Round};
use crate::contestant::FindPlayer;
use crate::objective::Fitness;

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Pairs {
    /// In each round the candidates stand in a random ring, and each meets both of its neighbours.
    rounds: usize,
    /// Opponents that each draws from the hall of fame, once it has members.
    hall_of_fame: usize,
    /// The games against each opponent.
    games: u64,
}

impl Default for Pairs {
    fn default() -> Self {
        Self { rounds: 4, hall_of_fame: 2, games: 2 }
    }
}

pub fn build(section: Value, _: &dyn FindPlayer) -> Result<Box<dyn Contest>> {
    let pairs: Pairs = settings::decode(section)?;
    within("rounds", pairs.rounds, 1..=10_000)?;
    within("hall_of_fame", pairs.hall_of_fame, 0..=10_000)?;
    within("games", pairs.games, 1..=1_000_000)?;
    Ok(Box::new(pairs))
}

impl Contest for Pairs {
    fn settings(&self) -> Value {
        settings::encode(self)
    }

    fn sizes(&self) -> std::ops::RangeInclusive<usize> {
        2..=usize::MAX
    }

    fn has_cases(&self) -> bool {
        false
    }

    fn score(&self, round: &Round<'_>) -> Result<Fitness> {
        let agents = round.agents();
        let count = agents.len();
        let mut rng = round.stream.purpose("pairing").rng();
        let mut ring: Vec<usize> = (0..count).collect();
        let mut pairs = Vec::with_capacity(self.rounds * count);
        for _ in 0..self.rounds {
            rng.shuffle(&mut ring);
            pairs.extend((0..count).map(|place| [ring[place], ring[(place + 1) % count]]));
        }
        let pairings = in_parallel(pairs.len(), |index| {
            let [a, b] = pairs[index];
            round.pairing(&agents[a], &agents[b], round.stream.at(index as u64), self.games)
        })?;
        let ancestors = if round.hall_of_fame.is_empty() { 0 } else { self.hall_of_fame };
        let against_past = in_parallel(count * ancestors, |index| {
            let stream = round.stream.purpose("hall").at(index as u64);
            let opponent = stream.purpose("opponent").rng().pick(round.hall_of_fame);
            round.bout(&agents[index % count], opponent, stream, 0..round.sets(self.games))
        })?;

        let games = pairs.len() as u64 * round.pairing_games(self.games)
            + against_past.iter().map(|bout| bout.games).sum::<u64>();
        let of_pairings = pairs.iter().flatten().copied().zip(pairings.into_iter().flatten());
        let mut totals = vec![Bout::default(); count];
        for (candidate, bout) in of_pairings.chain((0..count).cycle().zip(against_past)) {
            totals[candidate] = [totals[candidate], bout].into_iter().sum();
        }
        Ok(Fitness::new(totals.into_iter().map(Bout::mean).collect(), games))
    }
}
