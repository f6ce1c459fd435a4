//! The short match that decides which search a champion thinks with.

use std::fmt;

use arena::stats::Estimate;
use arena::{AnyGame, Conditions, MatchConfig, matches};
use base::text::counted;
use base::{Cancel, Result, Stream};
use search::{Agent, Method};
use serde::{Deserialize, Serialize};

/// The match takes at most this share of the work of training, and about this many seconds of one core.
const SHARE_OF_TRAINING: f64 = 0.05;
const MAX_SECONDS: f64 = 3.0;
/// It has as many nodes a move as leave it this many games, within these limits.
const WANTED_GAMES: f64 = 100.0;
const NODES: (f64, f64) = (300.0, 10_000.0);
/// Fewer games than this would tell nothing.
const MIN_GAMES: u64 = 10;
/// Two fixed searches would repeat a few games from shorter openings.
const MIN_OPENING_PLIES: usize = 4;

/// Tree search against iterative deepening, both with the champion as their evaluator.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct SearchTrial {
    /// The one that scored more.
    pub method: Method,
    pub nodes: u64,
    pub games: u64,
    /// The score of tree search. With one seat, how much more it scored on the same dice.
    pub tree_score: Estimate,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_one_seat: bool,
}

impl SearchTrial {
    /// Plays the match, unless the champion cannot think or its run was too short to be worth it.
    pub(crate) fn play(
        game: &dyn AnyGame,
        champion: &Agent,
        training_games: u64,
        stream: Stream,
        cancel: &Cancel,
    ) -> Result<Option<Self>> {
        if champion.evaluator().is_none() || game.description().has_secrets() {
            return Ok(None);
        }
        let about = game.description();
        let seats = about.seats.len();
        let profile = game.profile()?;
        let plies = if about.has_dice {
            0
        } else {
            about.opening_plies.max(MIN_OPENING_PLIES.min(profile.plies as usize / 3))
        };
        let conditions = &Conditions::new(0.0, plies);
        // A champion's games may be far longer than random ones.
        let pilot = MatchConfig::new(champion, champion, conditions, stream.purpose("pilot")).until(cancel);
        let pilot = matches::play_sets(game, &pilot, 0..2)?;
        let length = pilot.iter().map(|result| result.plies as f64).sum::<f64>() / pilot.len() as f64;
        let growth = (length / profile.plies).max(1.0);
        let trained = training_games as f64 * profile.afterstates * growth;
        let positions = (SHARE_OF_TRAINING * trained).min(MAX_SECONDS / profile.position_seconds);
        let moves = positions / (profile.decisions * growth);
        let nodes = (moves / WANTED_GAMES).clamp(NODES.0, NODES.1) as u64;
        let games = (moves as u64 / nodes).min(10 * WANTED_GAMES as u64);
        if games < MIN_GAMES {
            return Ok(None);
        }

        let [tree, deepening] =
            [Method::Tree, Method::Deepening].map(|method| champion.clone().with_search(method, Some(nodes)));
        let config = MatchConfig::new(&tree, &deepening, conditions, stream).until(cancel);
        let games = games.next_multiple_of(seats.max(2) as u64);
        let (tree_score, even) = match seats {
            1 => (matches::difference(game, &config, games / 2)?, 0.0),
            _ => (matches::play(game, &config, games)?.summary().estimate, 1.0 / seats as f64),
        };
        let method = if tree_score.score > even { Method::Tree } else { Method::Deepening };
        Ok(Some(Self { method, nodes, games, tree_score, has_one_seat: seats == 1 }))
    }
}

impl fmt::Display for SearchTrial {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "With `nodes` or `time` it thinks by {}. In {} at nodes={}, tree search scored {} {} iterative deepening.",
            self.method,
            counted(self.games, "game"),
            self.nodes,
            self.tree_score,
            if self.has_one_seat { "more than" } else { "against" },
        )
    }
}
