//! A player's level: the simulations at which plain `mcts` is its equal.
//!
//! `mcts` is raised until the player stops winning, and then each few games are played at the best guess so far, as
//! in the QUEST procedure of psychophysics. The guess is Bayesian, on a grid. It takes the log-odds of winning to fall
//! evenly with each doubling of the simulations, at a rate that is not known either.

use arena::matches::{self, Duel};
use arena::{AnyGame, Conditions, MatchConfig};
use base::{Result, Stream};
use search::Agent;

use super::allowance::Allowance;
use crate::verdict::Level;

pub const FIRST_SIMULATIONS: u32 = 16;
const MAX_SIMULATIONS: f64 = 1e6;
/// One step raises the simulations at most this many times, and only as far as leaves room for this many sets.
const MAX_RISE: f64 = 4.0;
const SETS_AFTER_A_RISE: f64 = 10.0;
/// While the player is clearly above every opponent so far, fewer will do.
const SETS_WHILE_CLEARLY_ABOVE: f64 = 6.0;
const MAX_SETS: usize = 400;
/// A step takes about this share of the allowance, in at most this many sets.
const SHARE_FOR_A_STEP: f64 = 0.025;
const MAX_STEP: u64 = 16;
/// No level is claimed on fewer sets than this, at it or above, or than the smaller number if all were won.
const MIN_SETS: usize = 5;
const MIN_SETS_ALL_WON: usize = 3;
/// The grid of levels, in doublings of one simulation.
const GRID_STEP: f64 = 0.125;
const GRID: std::ops::Range<i32> = -16..192;
/// The falls in log-odds for a doubling that are allowed for, each with its prior weight.
const SLOPES: [(f64, f64); 6] = [(0.12, 1.0), (0.22, 1.0), (0.35, 2.0), (0.5, 3.0), (0.7, 3.0), (1.0, 1.0)];

pub struct Ladder<'a> {
    pub game: &'a dyn AnyGame,
    pub allowance: &'a Allowance<'a>,
    pub stream: Stream,
    /// Is told the simulations of each step.
    pub progress: &'a dyn Fn(u32),
}

/// The sets so far, and what they say of the level.
struct Staircase {
    even: f64,
    /// The simulations of each set, and the player's share.
    sets: Vec<(f64, f64)>,
    /// For each level of the grid, the log-likelihood under each slope.
    likelihoods: Vec<[f64; SLOPES.len()]>,
}

impl Ladder<'_> {
    /// Seeks the level from `first` simulations on, for about this many seconds of the allowance. Returns it, if there
    /// were enough games, and what they took.
    pub fn climb(
        &self,
        player: &Agent,
        options: &str,
        first: u32,
        seconds: f64,
    ) -> Result<(Option<Level>, f64)> {
        let about = self.game.description();
        // Those of `match`, so that anyone can check it.
        let conditions = Conditions::new(0.0, about.opening_plies);
        let least_sets = self.allowance.least_sets();
        let mut staircase = Staircase::new(Duel::even(about));
        let mut simulations = f64::from(first);
        let mut sets = least_sets;
        let mut spent = 0.0;
        while staircase.sets.len() < MAX_SETS {
            (self.progress)(simulations as u32);
            let opponent = Agent::mcts(simulations as u32);
            let config = MatchConfig::new(player, &opponent, &conditions, self.stream);
            let played = staircase.sets.len() as u64;
            let paid = self.allowance.pay(&config, Some(1.0), |config| {
                let duels = matches::duel(self.game, config, played..played + sets)?;
                let plies = duels.iter().map(|duel| duel.plies).sum();
                Ok((duels, plies))
            })?;
            spent += paid.seconds;
            let Some(duels) = paid.result else { break };
            duels.iter().for_each(|duel| staircase.add(simulations, duel.share));

            if staircase.sets.len() >= 4 * MIN_SETS && staircase.is_all_even() {
                break;
            }

            // It is as if the player's own moves cost nothing, which errs on the dear side for a rise.
            let price = paid.seconds / sets as f64 / simulations;
            let left = seconds - spent;
            let highest = staircase.highest();
            let room =
                if staircase.quantile(0.05) > highest { SETS_WHILE_CLEARLY_ABOVE } else { SETS_AFTER_A_RISE };
            let ceiling = (left / room / price).clamp(highest, MAX_RISE * highest).min(MAX_SIMULATIONS);
            let wanted = if staircase.is_unbeaten() { ceiling } else { staircase.quantile(0.5) };
            simulations = wanted.clamp(1.0, ceiling).round();
            sets = ((SHARE_FOR_A_STEP * seconds / (price * simulations)) as u64)
                .clamp(1, MAX_STEP)
                .next_multiple_of(least_sets);
            if price * simulations * sets as f64 > left {
                break;
            }
        }
        let games = (staircase.sets.len() * about.seats.len()) as u64;
        Ok((staircase.level(options, games), spent))
    }
}

impl Staircase {
    fn new(even: f64) -> Self {
        Self { even, sets: Vec::new(), likelihoods: vec![[0.0; SLOPES.len()]; GRID.len()] }
    }

    fn add(&mut self, simulations: f64, share: f64) {
        self.sets.push((simulations, share));
        let even_odds = libm::log(self.even / (1.0 - self.even));
        let doublings = libm::log2(simulations);
        for (step, likelihoods) in GRID.zip(&mut self.likelihoods) {
            for ((slope, _), likelihood) in SLOPES.iter().zip(likelihoods) {
                let log_odds = even_odds + slope * (f64::from(step) * GRID_STEP - doublings);
                // A set counts as two games.
                *likelihood += 2.0 * (share * log_odds - libm::log1p(libm::exp(log_odds)));
            }
        }
    }

    fn highest(&self) -> f64 {
        self.sets.iter().map(|&(simulations, _)| simulations).fold(1.0, f64::max)
    }

    fn is_unbeaten(&self) -> bool {
        self.sets.iter().all(|&(_, share)| share >= self.even)
    }

    /// Whether no opponent has done better or worse than it, so that simulations seem not to matter in this game.
    fn is_all_even(&self) -> bool {
        self.sets.iter().all(|&(_, share)| (share - self.even).abs() < 1e-9)
    }

    /// The simulations that the level is below with this probability.
    fn quantile(&self, probability: f64) -> f64 {
        let most = self.likelihoods.iter().flatten().copied().fold(f64::MIN, f64::max);
        let weight = |likelihoods: &[f64; SLOPES.len()]| -> f64 {
            SLOPES
                .iter()
                .zip(likelihoods)
                .map(|((_, prior), likelihood)| prior * libm::exp(likelihood - most))
                .sum()
        };
        let weights: Vec<f64> = self.likelihoods.iter().map(weight).collect();
        let mut rest = probability * weights.iter().sum::<f64>();
        let reached = GRID.zip(weights).find(|(_, weight)| {
            rest -= weight;
            rest <= 0.0
        });
        libm::exp2(f64::from(reached.map_or(GRID.end, |(step, _)| step)) * GRID_STEP)
    }

    fn level(&self, options: &str, games: u64) -> Option<Level> {
        let level = |simulations: f64, range: Option<[f64; 2]>| Level {
            sims: rounded(simulations),
            at_least: range.is_none(),
            range: range.map(|range| range.map(rounded)),
            games,
            options: options.to_owned(),
        };
        if self.is_all_even() {
            return None;
        }
        let median = self.quantile(0.5);
        let is_found = !self.is_unbeaten() && self.quantile(0.7) <= 2.0 * self.highest();
        if is_found && self.sets.len() >= 2 * MIN_SETS {
            return Some(level(median, Some([self.quantile(0.025), self.quantile(0.975)])));
        }
        // The most simulations against which, and more, it has held its own.
        let mut sets = self.sets.clone();
        sets.sort_by(|a, b| b.0.total_cmp(&a.0));
        let lead = |count: usize| sets[..count].iter().map(|&(_, share)| share - self.even).sum::<f64>();
        let has_won_all = |count: usize| sets[..count].iter().all(|&(_, share)| share == 1.0);
        let has_held = |&count: &usize| count >= MIN_SETS && lead(count) >= -1e-9 || has_won_all(count);
        let count = (MIN_SETS_ALL_WON..=sets.len()).find(has_held)?;
        let held = sets[count - 1].0;
        Some(level(if self.is_unbeaten() { held } else { held.min(self.quantile(0.2)) }, None))
    }
}

/// To two significant figures, and at least 1.
fn rounded(simulations: f64) -> u32 {
    let simulations = simulations.clamp(1.0, f64::from(search::MAX_SIMULATIONS));
    let unit = 10u32.pow((simulations as u32).ilog10().saturating_sub(1));
    (simulations / f64::from(unit)).round() as u32 * unit
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A staircase of 60 sets, which never goes above `ceiling`, for a player whose level is 3,000.
    fn simulated(seed: u64, ceiling: f64) -> Level {
        let mut rng = Stream::new(seed).rng();
        let mut staircase = Staircase::new(0.5);
        let mut simulations = 16.0;
        for _ in 0..60 {
            let chance = 1.0 / (1.0 + libm::pow(simulations / 3000.0, 0.8));
            staircase.add(simulations, f64::midpoint(rng.chance(chance).into(), rng.chance(chance).into()));
            simulations = staircase.quantile(0.5).clamp(1.0, ceiling.min(MAX_RISE * staircase.highest()));
        }
        staircase.level("", 120).unwrap()
    }

    #[test]
    fn a_level_within_reach_is_found_and_its_range_covers_it() {
        let levels: Vec<Level> = (0..40).map(|seed| simulated(seed, 1e6)).collect();
        assert!(
            levels.iter().all(|level| !level.at_least && (900..10_000).contains(&level.sims)),
            "{levels:?}"
        );
        let covered =
            levels.iter().filter(|level| level.range.is_some_and(|[low, high]| (low..=high).contains(&3000)));
        assert!(covered.count() >= 35);
    }

    #[test]
    fn a_level_out_of_reach_is_at_least_what_was_tried() {
        for seed in 0..10 {
            let level = simulated(seed, 200.0);
            assert_eq!((level.sims, level.at_least), (200, true));
        }
    }

    #[test]
    fn simulations_are_rounded_to_two_figures() {
        assert_eq!([0.3, 7.4, 96.0, 2873.0, 123_456.0].map(rounded), [1, 7, 96, 2900, 120_000]);
    }
}
