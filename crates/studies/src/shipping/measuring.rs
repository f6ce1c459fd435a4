//! The matches that measure a bot. They are sized by counts of work, so they are the same on every machine.

use arena::{AnyGame, Conditions, MatchConfig, matches};
use base::{Result, Stream};
use games::profile::Profile;
use search::Agent;

use crate::levels::varied_conditions;

/// About what one core takes for a match, unless that would be too few games or needlessly many.
const SECONDS: f64 = 0.6;
const FEWEST_GAMES: u64 = 10;
const MOST_GAMES: u64 = 4000;

pub struct Measuring<'a> {
    pub game: &'a dyn AnyGame,
    pub profile: Profile,
    pub stream: Stream,
    conditions: Conditions,
    /// The length of every match, if the user has given one.
    games: Option<u64>,
}

impl<'a> Measuring<'a> {
    pub fn new(game: &'a dyn AnyGame, games: Option<u64>) -> Result<Self> {
        let conditions = varied_conditions(game.description());
        Ok(Self {
            game,
            profile: game.profile()?,
            stream: Stream::new(1).purpose("shipping"),
            conditions,
            games,
        })
    }

    /// A match that shares no game with one of another number, and how many games it should have.
    pub fn plan<'b>(&'b self, a: &'b Agent, b: &'b Agent, number: u64) -> Result<(MatchConfig<'b>, u64)> {
        let config = MatchConfig::new(a, b, &self.conditions, self.stream.at(number));
        if let Some(games) = self.games {
            return Ok((config, games));
        }
        let profile = &self.profile;
        let a_move = (a.seconds_a_move(profile) + b.seconds_a_move(profile)) / 2.0;
        let plies = SECONDS / (a_move * profile.decisions / profile.plies + profile.position_seconds);
        let games = matches::affordable(self.game, &config, MOST_GAMES, Some(plies as u64))?;
        Ok((config, games.max(FEWEST_GAMES)))
    }
}
