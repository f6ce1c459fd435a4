//! Whether a game is fair: how each seat fares when all are played equally well.

use std::time::Duration;

use arena::matches::{self, Tally};
use arena::stats::Estimate;
use arena::{Arena, Conditions, Fixture, GameResult, Player};
use base::{Cancel, Result, Stream};
use serde::Serialize;

use crate::Registry;
use crate::players::{self, Roster};
use crate::profile::Profile;
use crate::recipe::Source;
use crate::run::{Breeder, Deadline, TIME_TO_FINISH};

/// Players that would repeat a few games get this chance of a random move.
const VARIETY: f64 = 0.05;
/// A seat within this much of an even share counts as fair.
const TOLERANCE: f64 = 0.05;

#[derive(Clone, Debug, Serialize)]
pub struct Level {
    pub game: String,
    pub player: String,
    /// The chance of a random move.
    pub noise: f64,
    pub games: u64,
    pub distinct_games: u64,
    pub seats: Vec<Estimate>,
    /// Games in which first place was shared, capped ones included.
    pub draws: u64,
    pub capped: u64,
    pub forfeits: u64,
    pub mean_plies: f64,
}

pub struct Survey<'a> {
    pub registry: &'a Registry,
    /// For each level. Slow players get fewer unless this is given.
    pub games: Option<u64>,
    /// Trained players to measure. Without any, one is bred for `training`.
    pub with: &'a [String],
    pub training: Duration,
    pub seed: u64,
}

impl Survey<'_> {
    /// The levels of one game, weakest first. `report` hears of each step and of any warning.
    pub fn levels(&self, spec: &str, report: &dyn Fn(&str)) -> Result<Vec<Level>> {
        let arena = &*self.registry.game(spec)?;
        let (roster, profile) = (Roster::new(self.registry, arena), Profile::of(arena)?);
        let usual = self.games.unwrap_or(profile.games(4.0).clamp(200, 4000));
        let mut players = vec![("random".to_owned(), Player::Random, usual)];
        for sims in [10, 100, 1000] {
            let affordable = profile.mcts_games(8.0, sims);
            if sims == 10 || affordable >= 100 {
                players.push((
                    format!("mcts,sims={sims}"),
                    Player::Mcts(sims),
                    self.games.unwrap_or(affordable.clamp(40, 1000)),
                ));
            }
        }
        for contestant in self.with.iter().map(|spec| roster.find(spec)).collect::<Result<Vec<_>>>()? {
            contestant.warning.iter().for_each(|warning| report(&format!("warning: {warning}")));
            players.push((contestant.name, contestant.player, usual));
        }
        if self.with.is_empty() {
            report(&format!("Training a player for {}...", arena.description().spec));
            players.push(("trained".to_owned(), self.train(spec, report)?, usual));
        }
        players.extend(roster.perfect_if_quick()?.map(|perfect| ("perfect".to_owned(), perfect, usual)));
        let measure = |(name, player, games): (String, Player, u64)| {
            report(&format!("Playing {games} games of {name}..."));
            let level = self.measure(arena, &name, &player, games, 0.0)?;
            players::incident_lines(&name, &player).for_each(|line| report(&format!("warning: {line}")));
            let repeats_itself =
                matches!(player, Player::Search(..)) && level.distinct_games * 10 < level.games;
            if repeats_itself { self.measure(arena, &name, &player, games, VARIETY) } else { Ok(level) }
        };
        players.into_iter().map(measure).collect()
    }

    /// Breeds by the game's default recipe, in memory.
    fn train(&self, spec: &str, report: &dyn Fn(&str)) -> Result<Player> {
        let mut source = Source::find(self.registry, spec)?;
        source.change("seed", self.seed.into(), "--seed".to_owned());
        let setup = source.setup(self.registry)?;
        let mut breeder = Breeder::new(&setup, None)?;
        let training = Deadline::new(Cancel::never(), Some(self.training));
        while breeder.spent(Duration::ZERO).1 < 1.0 && breeder.step(&training.cancel)?.is_some() {}
        if breeder.checkpoint.generations == 0 {
            report(
                "warning: the time ran out before anything was bred, so `trained` is untrained; raise --time",
            );
        }
        let Deadline { cancel, .. } = &Deadline::new(Cancel::never(), Some(TIME_TO_FINISH));
        let leaders = cancel
            .unless_cancelled(breeder.conclude(cancel))?
            .unwrap_or_else(|| breeder.conclude_unchallenged());
        Ok(setup.player(&leaders.champion.genes))
    }

    fn measure(
        &self,
        arena: &dyn Arena,
        name: &str,
        player: &Player,
        games: u64,
        noise: f64,
    ) -> Result<Level> {
        let seats = arena.description().seats.len();
        let conditions = Conditions { seat: Some(0), ..Conditions::new(noise, 0) };
        let fixture = Fixture::new(player, player, &conditions, Stream::new(self.seed).purpose("balance"));
        let (mut tallies, mut draws, mut plies) = (vec![Tally::new(seats); seats], 0, 0);
        let overall = matches::play_observed(arena, &fixture, games, &mut |_, set| {
            let game = &set[0];
            let share = |seat| game.ending.share(&game.scores[..seats], seat);
            tallies
                .iter_mut()
                .enumerate()
                .for_each(|(seat, tally)| tally.add(&[GameResult { share: share(seat), ..game.clone() }]));
            draws += u64::from(seats > 1 && (0..seats).all(|seat| share(seat) < 1.0));
            plies += game.plies;
            Ok(std::ops::ControlFlow::Continue(()))
        })?
        .summary();
        Ok(Level {
            game: arena.description().spec.clone(),
            player: name.to_owned(),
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

/// What the levels mean, in plain words. It rests on the last and strongest.
pub fn meaning(levels: &[Level], seat_names: &[String]) -> String {
    let (Some(weakest), Some(strongest)) = (levels.first(), levels.last()) else { return String::new() };
    if let ([weak], [strong]) = (&weakest.seats[..], &strongest.seats[..]) {
        let finding =
            if strong.low > weak.high { "Skill matters" } else { "There is no evidence that skill matters" };
        return format!(
            "{finding}: {} scores {strong:.2}, and {} scores {weak:.2}.",
            strongest.player, weakest.player
        );
    }
    let (even, games) = (1.0 / seat_names.len() as f64, strongest.games as f64);
    let seats = || strongest.seats.iter().zip(seat_names);
    let Some((best, name)) = seats().max_by(|a, b| a.0.score.total_cmp(&b.0.score)) else {
        return String::new();
    };
    let is_fair = seats().all(|(seat, _)| seat.low > even - TOLERANCE && seat.high < even + TOLERANCE);
    let finding = match (strongest.draws as f64 / games, strongest.capped as f64 / games) {
        _ if strongest.forfeits as f64 > TOLERANCE * games => {
            format!("{} of the games were forfeited, so fairness cannot be judged; use a player that finishes its games", strongest.forfeits)
        }
        (_, 0.5..) => "most games never end, so fairness cannot be judged; the rules need a way to force an end".to_owned(),
        (drawn @ 0.8.., _) => format!("the game is a draw: {:.0}% of games were drawn", 100.0 * drawn),
        _ if best.low > even && best.score > 0.95 => format!("{name} wins: it scores {best:.2}"),
        _ if best.low > even => {
            let size = if best.score < even + TOLERANCE { "a small" } else { "an" };
            format!("{name} has {size} advantage: it scores {best:.2}, where a fair share is {even:.2}")
        }
        _ if is_fair => format!("the game is fair: every seat is within {TOLERANCE} of an even share"),
        _ => "no seat has a proven advantage, but the intervals are too wide to call the game fair; try more --games".to_owned(),
    };
    format!("When every seat is {}, {finding}.", strongest.player)
}
