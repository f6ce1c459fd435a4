//! What the games at one strength came to.

use std::collections::HashSet;

use arena::Ending;
use arena::stats::Estimate;
use games::Description;
use serde::Serialize;

use crate::balance::cross_play::{Played, Scale, over_games, over_players};

/// How the games went with players of one strength in every seat.
#[derive(Clone, Debug, Serialize)]
pub struct Measurement {
    /// The game, with its options.
    pub game: String,
    pub player: String,
    /// For a stage of the panel, how many positions its players judged for each move, or 0 if they do not search.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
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
    /// For a stage of the panel, each of its players against itself.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub players: Vec<SelfPlay>,
}

/// One player of a panel in every seat.
#[derive(Clone, Debug, Serialize)]
pub struct SelfPlay {
    pub player: String,
    pub seats: Vec<Estimate>,
}

impl Measurement {
    pub fn of(about: &Description, player: &str, games: &[Played]) -> Self {
        let seats = about.seats.len();
        let count = |test: &dyn Fn(&Played) -> bool| games.iter().filter(|game| test(game)).count() as u64;
        let distinct: HashSet<u64> = games.iter().map(|game| game.result.fingerprint).collect();
        let score = |seat| over_players(&shares(games, seat, seats), Scale::of_scores(seats));
        Self {
            game: about.spec.clone(),
            player: player.to_owned(),
            nodes: None,
            noise: 0.0,
            games: games.len() as u64,
            distinct_games: distinct.len() as u64,
            seats: (0..seats).map(score).collect(),
            draws: count(&|game| seats > 1 && game.winner(seats).is_none()),
            capped: count(&|game| game.result.ending == Ending::Capped),
            forfeits: count(&|game| matches!(game.result.ending, Ending::Forfeit(_))),
            mean_plies: games.iter().map(|game| game.result.plies as f64).sum::<f64>() / games.len() as f64,
            players: Vec::new(),
        }
    }

    /// The share of the games that this many make.
    pub fn share_of(&self, count: u64) -> f64 {
        count as f64 / self.games as f64
    }

    /// The seat with the highest score.
    pub fn best_seat(&self) -> usize {
        let scores: Vec<f64> = self.seats.iter().map(|seat| seat.score).collect();
        evolve::selection::ranking(&scores)[0]
    }
}

impl SelfPlay {
    /// The games of the player with this number against itself.
    pub fn of(player: &str, number: usize, games: &[Played], seats: usize) -> Self {
        let score = |seat| {
            let all = shares(games, seat, seats);
            over_games(all.iter().filter(|(game, _)| game.players == [number; 2]), Scale::of_scores(seats))
        };
        Self { player: player.to_owned(), seats: (0..seats).map(score).collect() }
    }
}

/// Each game with a seat's result in it.
pub fn shares(games: &[Played], seat: usize, seats: usize) -> Vec<(&Played, f64)> {
    games.iter().map(|game| (game, game.share(seat, seats))).collect()
}
