//! Where a league's games are played: by the rules of one of our games, or by an outside referee.

use std::ops::Range;

use arena::outside::{Referee, seed_of};
use arena::{AnyGame, Conditions, GameResult, MatchConfig};
use base::{Cancel, Result, Stream};
use games::Scoring;
use search::{Agent, Incident};

/// Each has a player for every member of the league, or none for one who is left out.
pub enum Venue<'a> {
    Game { game: &'a dyn AnyGame, conditions: &'a Conditions, agents: Vec<Option<Agent>> },
    Referee { referee: &'a Referee, commands: Vec<Option<String>> },
}

impl Venue<'_> {
    pub fn seats(&self) -> usize {
        self.game().map_or(2, |game| game.description().seats.len())
    }

    pub(super) fn game(&self) -> Option<&dyn AnyGame> {
        if let Self::Game { game, .. } = self { Some(*game) } else { None }
    }

    pub(super) fn scoring(&self) -> Scoring {
        self.game().map(|game| game.description().scoring).unwrap_or_default()
    }

    /// What a player scores against its equal.
    pub(super) fn even(&self) -> f64 {
        self.game().map_or(0.5, |game| game.description().even_share())
    }

    pub(super) fn has(&self, member: usize) -> bool {
        match self {
            Self::Game { agents, .. } => agents[member].is_some(),
            Self::Referee { commands, .. } => commands[member].is_some(),
        }
    }

    /// How a member has misbehaved in this process. A referee says only who forfeited.
    pub(super) fn incidents(&self, member: usize) -> Vec<Incident> {
        match self {
            Self::Game { agents, .. } => agents[member].iter().flat_map(Agent::incidents).collect(),
            Self::Referee { .. } => Vec::new(),
        }
    }

    /// The game of each set in which the first member has this seat. A call that fails has no result.
    pub(super) fn play(
        &self,
        pair: [usize; 2],
        seat: usize,
        sets: Range<u64>,
        stream: Stream,
    ) -> Result<Vec<Option<GameResult>>> {
        const PRESENT: &str = "only those who are present are paired";
        match self {
            Self::Game { game, conditions, agents } => {
                let [a, b] = pair.map(|member| agents[member].as_ref().expect(PRESENT));
                let conditions = Conditions { seat: Some(seat), ..(*conditions).clone() };
                let config = MatchConfig {
                    record: true,
                    is_timed: true,
                    ..MatchConfig::new(a, b, &conditions, stream)
                };
                let mut results = Vec::new();
                game.play(&config, sets, &mut results)?;
                Ok(results.into_iter().map(Some).collect())
            }
            Self::Referee { referee, commands } => {
                let bots = pair.map(|member| commands[member].as_deref().expect(PRESENT));
                sets.map(|set| referee.play(bots, seat, seed_of(&mut stream.at(set).rng()), Cancel::never()))
                    .collect()
            }
        }
    }
}
