//! A ladder of difficulty: earlier champions, plausible mistakes and deeper search, spaced evenly in measured Elo.

use std::sync::Arc;

use arena::stats::{Estimate, elo};
use arena::{Arena, Conditions, Fixture, Lookahead, Player, matches};
use base::{Cancel, Result, Stream, refuse};
use genomes::Model;

use crate::rating::Standings;

/// In per cent, from a random player to none.
const MISTAKES: [u32; 9] = [100, 85, 70, 55, 40, 28, 18, 9, 0];

#[derive(Clone)]
pub struct Rung {
    pub model: Arc<dyn Model>,
    /// Of an earlier champion.
    pub generation: Option<u64>,
    pub lookahead: Lookahead,
}

impl Rung {
    fn player(&self) -> Player {
        self.model.clone().player(self.lookahead)
    }
}

pub struct Level {
    pub rung: Rung,
    /// Above the lowest, by adding up the steps.
    pub elo: f64,
    /// Against the level below, on games that played no part in choosing them.
    pub step: Option<Estimate>,
}

pub struct Ladder<'a> {
    pub arena: &'a dyn Arena,
    /// For each step.
    pub games: u64,
    /// How many plies deeper than the champion the top may search.
    pub deeper: u32,
    pub stream: Stream,
}

impl Ladder<'_> {
    /// Weakest first.
    pub fn build(&self, champion: Rung, earlier: Vec<Rung>, count: usize) -> Result<Vec<Level>> {
        let game = self.arena.description();
        if game.seats.len() == 1 {
            refuse!("levels are opponents, and {} is for one seat", game.name);
        }
        let (mut pool, usual) = (Vec::new(), champion.lookahead);
        if let Player::Search(..) = champion.player() {
            let erring = MISTAKES.map(|mistakes| Lookahead {
                mistakes,
                depth: if mistakes > 50 { 1 } else { usual.depth },
                ..usual
            });
            let deeper = (1..=self.deeper)
                .map(|extra| Lookahead { depth: usual.depth + extra, ..usual })
                .filter(|deeper| deeper.check().is_ok());
            pool.extend(
                erring.into_iter().chain(deeper).map(|lookahead| Rung { lookahead, ..champion.clone() }),
            );
        } else {
            pool.push(champion);
        }
        pool.extend(earlier);
        if pool.len() < 2 {
            refuse!(
                "this player neither searches nor has earlier champions, so it has only one strength; name its run folder"
            );
        }
        // A little noise keeps two fixed players from repeating one game.
        let conditions = Conditions::new(
            if game.opening_plies < 4 && !game.has_dice { 0.02 } else { 0.0 },
            game.opening_plies,
        );
        let players: Vec<Player> = pool.iter().map(Rung::player).collect();
        let standings = Standings::play(
            self.arena,
            &players,
            &conditions,
            (self.games / 10).max(2),
            self.stream.purpose("survey"),
            Cancel::never(),
        )?;
        let rated: Vec<(Rung, f64)> = standings
            .order()
            .into_iter()
            .rev()
            .map(|at| (pool[at].clone(), standings.ratings[at].score))
            .collect();

        let mut levels: Vec<Level> = Vec::new();
        for (index, rung) in choose(&rated, count).into_iter().enumerate() {
            let against = |below: &Level| {
                let (upper, lower) = (rung.player(), below.rung.player());
                let fixture = Fixture::new(&upper, &lower, &conditions, self.stream.at(index as u64));
                matches::play(self.arena, &fixture, self.games).map(|tally| tally.summary().estimate)
            };
            let step = levels.last().map(against).transpose()?;
            let elo = levels
                .last()
                .zip(step)
                .map_or(0.0, |(below, step)| below.elo + elo(step.score, 1.0 / game.seats.len() as f64));
            levels.push(Level { rung, elo, step });
        }
        Ok(levels)
    }
}

/// For each of `count` even steps the nearest of the rated, which are weakest first. Between two rates of
/// mistakes, one is interpolated.
fn choose(rated: &[(Rung, f64)], count: usize) -> Vec<Rung> {
    let (lowest, highest) = (rated[0].1, rated[rated.len() - 1].1);
    let erring: Vec<&(Rung, f64)> = rated.iter().filter(|(rung, _)| rung.generation.is_none()).collect();
    let rung_at = |level: usize| {
        let wanted = lowest + (highest - lowest) * level as f64 / (count - 1) as f64;
        let distance = |(_, elo): &&(Rung, f64)| (elo - wanted).abs();
        let nearest = rated.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(&rated[0]);
        let around = erring.windows(2).find(|pair| {
            (pair[0].1..pair[1].1).contains(&wanted) && pair[0].0.lookahead.depth == pair[1].0.lookahead.depth
        });
        match around {
            Some(&[(weaker, from), (stronger, to)])
                if distance(&nearest) > 0.05 * (highest - lowest) / (count - 1) as f64 =>
            {
                let [more, fewer] = [weaker, stronger].map(|rung| f64::from(rung.lookahead.mistakes));
                let mistakes = (more + (fewer - more) * (wanted - from) / (to - from)).round() as u32;
                Rung { lookahead: Lookahead { mistakes, ..weaker.lookahead }, ..weaker.clone() }
            }
            _ => nearest.0.clone(),
        }
    };
    (0..count).map(rung_at).collect()
}
