//! Measures each seat's score in self-play, by players from random to perfect.

use std::ops::ControlFlow;
use std::time::Duration;

use arena::stats::Estimate;
use arena::{AnyGame, Conditions, GameResult, MatchConfig, Tally, matches};
use base::{Cancel, Result, Stream};
use runs::players::Roster;
use runs::{RecipeSource, Registry};
use search::Agent;
use serde::Serialize;
use train::{Budget, Interrupt, Stopwatch, TIME_TO_FINISH, Trainer};

/// Players that would repeat a few games get this chance of a random move.
const NOISE_FOR_VARIETY: f64 = 0.05;

/// How the games went with one player in every seat.
#[derive(Clone, Debug, Serialize)]
pub struct Measurement {
    /// The game, with its options.
    pub game: String,
    pub player: String,
    /// The chance of a random move.
    pub noise: f64,
    pub games: u64,
    pub distinct_games: u64,
    /// The score of each seat.
    pub seats: Vec<Estimate>,
    /// Games in which first place was shared, capped ones included.
    pub draws: u64,
    pub capped: u64,
    pub forfeits: u64,
    pub mean_plies: f64,
}

/// The settings of a survey of balance.
pub struct Survey<'a> {
    pub registry: &'a Registry,
    /// How many games each player plays. Without a number, slow players get fewer.
    pub games: Option<u64>,
    /// Trained players to measure. Without any, one is bred for `training`.
    pub with: &'a [String],
    pub training: Duration,
    pub seed: u64,
}

/// A player that is to take every seat, and for how many games.
struct Entrant {
    name: String,
    agent: Agent,
    games: u64,
}

impl Survey<'_> {
    /// The measurements of one game, weakest player first. `report` hears of each step and of any warning.
    pub fn run(&self, spec: &str, report: &dyn Fn(&str)) -> Result<Vec<Measurement>> {
        let game = &*self.registry.game(spec)?;
        let mut measurements = Vec::new();
        for entrant in self.entrants(game, spec, report)? {
            report(&format!("Playing {} games of {}...", entrant.games, entrant.name));
            let mut measurement = self.measure(game, &entrant, 0.0)?;
            for line in train::incident_lines(&entrant.name, &entrant.agent) {
                report(&format!("warning: {line}"));
            }
            let repeats_itself =
                entrant.agent.evaluator().is_some() && measurement.distinct_games * 10 < measurement.games;
            if repeats_itself {
                measurement = self.measure(game, &entrant, NOISE_FOR_VARIETY)?;
            }
            measurements.push(measurement);
        }
        Ok(measurements)
    }

    /// The players to measure, weakest first. Those that would take too long are left out.
    fn entrants(&self, game: &dyn AnyGame, spec: &str, report: &dyn Fn(&str)) -> Result<Vec<Entrant>> {
        let roster = Roster::new(self.registry, game);
        let profile = game.profile()?;
        let games = self.games.unwrap_or(profile.games(4.0).clamp(200, 4000));
        let mut entrants = vec![Entrant { name: "random".to_owned(), agent: Agent::random().clone(), games }];
        for sims in [10, 100, 1000] {
            let affordable = profile.mcts_games(8.0, sims);
            if sims == 10 || affordable >= 100 {
                let games = self.games.unwrap_or(affordable.clamp(40, 1000));
                entrants.push(Entrant { name: format!("mcts,sims={sims}"), agent: Agent::mcts(sims), games });
            }
        }
        let contestants = self.with.iter().map(|spec| roster.find(spec)).collect::<Result<Vec<_>>>()?;
        for contestant in contestants {
            if let Some(warning) = &contestant.warning {
                report(&format!("warning: {warning}"));
            }
            entrants.push(Entrant { name: contestant.name, agent: contestant.agent, games });
        }
        if self.with.is_empty() {
            report(&format!("Training a player for {}...", game.description().spec));
            entrants.push(Entrant { name: "trained".to_owned(), agent: self.train(spec, report)?, games });
        }
        if let Some(agent) = roster.perfect_if_quick()? {
            entrants.push(Entrant { name: "perfect".to_owned(), agent, games });
        }
        Ok(entrants)
    }

    /// Breeds by the game's default recipe, in memory.
    fn train(&self, spec: &str, report: &dyn Fn(&str)) -> Result<Agent> {
        let mut source = RecipeSource::find(self.registry, spec)?;
        source.change("seed", self.seed.into(), "--seed".to_owned());
        let setup = source.setup(self.registry)?;
        let budget = Budget { time: Some(self.training), ..setup.recipe.budget };
        let mut trainer = Trainer::new(&setup.config, budget, None)?;
        train::train(&mut trainer, Stopwatch::start(Duration::ZERO), &Interrupt::default(), &mut ())?;
        let (leaders, _) = train::pick_champion(&trainer, Cancel::never(), Some(TIME_TO_FINISH))?;
        if leaders.champion.genes == leaders.start {
            report("warning: nothing that was bred beat the start, so `trained` is untrained; raise --time");
        }
        Ok(setup.config.agent(&leaders.champion.genes))
    }

    fn measure(&self, game: &dyn AnyGame, entrant: &Entrant, noise: f64) -> Result<Measurement> {
        let seats = game.description().seats.len();
        let games = entrant.games;
        // With the same player everywhere, rotating the seats would only repeat each game.
        let conditions = Conditions { seat: Some(0), ..Conditions::new(noise, 0) };
        let stream = Stream::new(self.seed).purpose("balance");
        let config = MatchConfig::new(&entrant.agent, &entrant.agent, &conditions, stream);
        let mut tallies = vec![Tally::new(seats); seats];
        let mut draws = 0;
        let mut plies = 0;
        let overall = matches::play_observed(game, &config, games, &mut |_, set| {
            let result = &set[0];
            let share = |seat| result.ending.share(&result.scores[..seats], seat);
            for (seat, tally) in tallies.iter_mut().enumerate() {
                tally.add(&[GameResult { share: share(seat), ..result.clone() }]);
            }
            if seats > 1 && (0..seats).all(|seat| share(seat) < 1.0) {
                draws += 1;
            }
            plies += result.plies;
            Ok(ControlFlow::Continue(()))
        })?;
        let overall = overall.summary();
        Ok(Measurement {
            game: game.description().spec.clone(),
            player: entrant.name.clone(),
            noise,
            games,
            distinct_games: overall.distinct_games,
            seats: tallies.into_iter().map(|tally| tally.summary().estimate).collect(),
            draws,
            capped: overall.counts.capped,
            forfeits: overall.counts.forfeits.iter().sum(),
            mean_plies: plies as f64 / games as f64,
        })
    }
}
