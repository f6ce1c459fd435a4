//! Validation: picking the champion on games that were not used for training, and that the verdict will not use.

use std::ops::Range;

use arena::{AnyGame, Conditions, Gains, GameResult, MatchConfig, matches, mean_share};
use base::parallel::{self, in_parallel};
use base::{Cancel, Result, Stream};
use search::Agent;

use crate::contest::apportion;
use crate::contestant::Contestant;
use crate::objective::Fitness;
use crate::settings::result_of;

/// How many standard errors better than a user's own player a challenger must be. It is strict because
/// a run makes many challenges.
const PROOF: f64 = 3.5;

/// What a challenger must show.
#[derive(Clone, Copy)]
pub enum Burden {
    /// That it trails by less than this many standard errors, if at all.
    Within(f64),
    /// That it is better beyond doubt.
    Proof,
}

/// One test, in which every entrant plays the same trials.
pub struct Validator<'a> {
    pub game: &'a dyn AnyGame,
    pub conditions: &'a Conditions,
    /// The contest's fixed opponents with their weights, if it has any.
    pub opponents: &'a [(Contestant, f64)],
    pub stream: Stream,
    pub cancel: &'a Cancel,
}

impl<'a> Validator<'a> {
    /// Each entrant's mean result over about `games` games. Without fixed opponents they meet one another, and the
    /// latest member of the hall of fame.
    pub fn compare(&self, entrants: &'a [Agent], latest: Option<&'a Agent>, games: u64) -> Result<Fitness> {
        let sets = games.div_ceil(self.rotation() as u64);
        let schedule = self.schedule(latest.into_iter().chain(entrants), sets);
        let scores = in_parallel(entrants.len(), |index| {
            let mut results = Vec::new();
            for (opponent, trials) in &schedule {
                results.extend(self.play(&entrants[index], opponent, trials.clone())?);
            }
            Ok(mean_share(&results))
        })?;
        Ok(Fitness::new(scores, sets * (self.rotation() * entrants.len()) as u64))
    }

    /// Both play the fixed opponents, or else the hall of fame and the champion. The champion is scored anew each
    /// time, so one lucky result does not keep it in place.
    pub fn beats_champion(
        &self,
        challenger: &Agent,
        champion: &'a Agent,
        hall_of_fame: &'a [Agent],
        games: u64,
        burden: Burden,
    ) -> Result<bool> {
        let sets = games.div_ceil(self.rotation() as u64);
        let mut gains = Gains::default();
        let schedule = self.schedule(hall_of_fame.iter().chain([champion]), sets);
        let results = parallel::map(schedule, |(opponent, trials)| {
            let results_of = |agent| self.play(agent, opponent, trials.clone());
            parallel::join(|| results_of(challenger), || results_of(champion))
        });
        for (new, old) in results {
            gains.add(&new?, &old?, self.rotation());
        }
        let gain = gains.sets.mean();
        let variance = gains.sets.variance();
        let evidence = gains.evidence() as f64;
        Ok(match burden {
            // A few openings that are met again and again are no reason to hold back the later player.
            Burden::Within(tolerance) => {
                gain >= 0.0 || -gain < tolerance * (variance / gains.distinct() as f64).sqrt()
            }
            // The added variance keeps a few lucky sets from passing as proof.
            Burden::Proof => gain > PROOF * ((variance + 1.0 / evidence) / evidence).sqrt(),
        })
    }

    fn seats(&self) -> usize {
        self.game.description().seats.len()
    }

    /// How many games make a set.
    fn rotation(&self) -> usize {
        self.conditions.rotation(self.seats())
    }

    /// Divides the trials among the fixed opponents, or without any among the peers.
    fn schedule(&self, peers: impl Iterator<Item = &'a Agent>, sets: u64) -> Vec<(&'a Agent, Range<u64>)> {
        let panel: Vec<(&Agent, f64)> = match self.opponents {
            [] => peers.map(|agent| (agent, 1.0)).collect(),
            opponents => opponents.iter().map(|(opponent, weight)| (&opponent.agent, *weight)).collect(),
        };
        let trials = apportion(panel.iter().map(|&(_, weight)| weight), sets, self.stream);
        panel.into_iter().map(|(agent, _)| agent).zip(trials).collect()
    }

    /// Games in which a forfeit never pays.
    fn play(&self, agent: &Agent, opponent: &Agent, trials: Range<u64>) -> Result<Vec<GameResult>> {
        let config = MatchConfig::new(agent, opponent, self.conditions, self.stream).until(self.cancel);
        let mut results = matches::play_sets(self.game, &config, trials)?;
        for game in &mut results {
            game.share = result_of(game, self.seats());
        }
        Ok(results)
    }
}
