//! Candidates are paired, usually at random. With a steady-state GA that replaces half, the losers are replaced.

use base::parallel::in_parallel;
use base::{Result, settings, within};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::contest::round::{Contest, Round};
use crate::contestant::FindPlayer;
use crate::objective::Fitness;

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Duels {
    /// The games of each duel.
    games: u64,
    /// Whether the first meets the second, and so on. Under `es` those are the two samples of a mirrored pair.
    #[serde(skip_serializing_if = "settings::is_default")]
    in_order: bool,
}

impl Default for Duels {
    fn default() -> Self {
        Self { games: 2, in_order: false }
    }
}

pub fn build(section: Value, _: &dyn FindPlayer) -> Result<Box<dyn Contest>> {
    let duels: Duels = settings::decode(section)?;
    within("games", duels.games, 1..=1_000_000)?;
    Ok(Box::new(duels))
}

impl Contest for Duels {
    fn settings(&self) -> Value {
        settings::encode(self)
    }

    fn has_cases(&self) -> bool {
        false
    }

    /// A winner's fitness is 1 and a loser's 0. A tie, or having no partner, gives a half.
    fn score(&self, round: &Round<'_>) -> Result<Fitness> {
        let mut order: Vec<usize> = (0..round.candidates.len()).collect();
        if !self.in_order {
            round.stream.purpose("pairing").rng().shuffle(&mut order);
        }
        let pairs = order.as_chunks::<2>().0;
        let results = in_parallel(pairs.len(), |duel| {
            let [a, b] = pairs[duel].map(|index| (round.compile)(&round.candidates[index]));
            round.compare(&a, &b, round.stream.at(duel as u64), self.games)
        })?;
        let mut fitness = vec![0.5; order.len()];
        for (&[a, b], result) in pairs.iter().zip(results) {
            fitness[a] += 0.5 * f64::from(result as i8);
            fitness[b] -= 0.5 * f64::from(result as i8);
        }
        Ok(Fitness::new(fitness, pairs.len() as u64 * round.pairing_games(self.games)))
    }
}
