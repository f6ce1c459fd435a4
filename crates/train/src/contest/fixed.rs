//! Every candidate plays a weighted mix of fixed opponents.

use base::parallel::in_parallel;
use base::{Error, Result, settings, within};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::contest::round::{Contest, Round, apportion, fitness_from_table};
use crate::contestant::{Contestant, FindPlayer};
use crate::objective::Fitness;

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    opponents: Vec<String>,
    /// Each opponent's share of the games. By default they are equal.
    weights: Vec<f64>,
    /// The games of each candidate in each generation.
    games: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self { opponents: vec!["random".to_owned()], weights: Vec::new(), games: 20 }
    }
}

struct Fixed {
    settings: Settings,
    opponents: Vec<(Contestant, f64)>,
}

pub fn build(section: Value, players: &dyn FindPlayer) -> Result<Box<dyn Contest>> {
    let settings: Settings = settings::decode(section)?;
    within("games", settings.games, 1..=1_000_000)?;
    let count = settings.opponents.len();
    if count == 0 {
        return Err(Error::input("name at least one opponent").under("opponents"));
    }
    if ![0, count].contains(&settings.weights.len()) {
        return Err(
            Error::input(format!("give one weight for each of the {count} opponents")).under("weights")
        );
    }
    let opponent = |(index, spec): (usize, &String)| {
        let weight = settings.weights.get(index).copied().unwrap_or(1.0);
        within(&format!("weights.{index}"), weight, 1e-6..=1e6)?;
        Ok((
            players.find_for_training(spec).map_err(|error| error.under(&format!("opponents.{index}")))?,
            weight,
        ))
    };
    let opponents = settings.opponents.iter().enumerate().map(opponent).collect::<Result<_>>()?;
    Ok(Box::new(Fixed { settings, opponents }))
}

impl Contest for Fixed {
    fn settings(&self) -> Value {
        settings::encode(&self.settings)
    }

    fn score(&self, round: &Round<'_>) -> Result<Fitness> {
        let weights = self.opponents.iter().map(|&(_, weight)| weight);
        let shares = apportion(weights, round.sets(self.settings.games), round.stream);
        let table = in_parallel(round.candidates.len(), |index| {
            let candidate = &round.candidates[index];
            let player = (round.compile)(candidate);
            let stream = round.stream.at(candidate.group as u64);
            let pairings = self.opponents.iter().zip(&shares);
            pairings
                .map(|((opponent, _), trials)| round.bout(&player, &opponent.agent, stream, trials.clone()))
                .collect()
        })?;
        Ok(fitness_from_table(&table, round.candidates, false))
    }

    fn opponents(&self) -> &[(Contestant, f64)] {
        &self.opponents
    }
}
