//! A player that a program can ask for moves.

use std::fmt;
use std::sync::Arc;

use arena::AnyGame;
use base::{Cancel, Options, Result, refuse};
use games::position::Line;
use games::{Description, Turn};
use train::Contestant;

use crate::library::position::Position;
use crate::library::workers::on_shared_workers;

/// A player, ready to move in one game. It keeps nothing between calls, so it can be cloned and shared among threads.
///
/// ```
/// let agent = playbreed::Playbreed::new().player("tictactoe", "greedy,depth=2")?;
/// let mut position = agent.start()?;
/// for name in ["a1", "b2", "b1"] {
///     position.play(name)?;
/// }
/// // It must block the top row.
/// assert_eq!(agent.choose(&position, 1)?.as_deref(), Some("c1"));
/// assert_eq!(agent.rate_moves(&position)?[1].value, -1.0);
/// # Ok::<(), playbreed::Error>(())
/// ```
#[derive(Clone)]
pub struct Agent {
    game: Arc<dyn AnyGame>,
    contestant: Contestant,
}

/// What an [`Agent`] makes of a move.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MoveValue {
    /// The move's name.
    pub name: String,
    /// The result that the agent expects for the mover: from -1, a loss, to 1, a win, or with one seat the final score.
    ///
    /// It is exactly -1 or 1 where its search sees the end. A player that was evolved, and did not learn, has only an
    /// order of moves, so its other values are not odds.
    pub value: f64,
}

impl Agent {
    pub(super) fn new(game: Arc<dyn AnyGame>, contestant: Contestant) -> Self {
        Self { game, contestant }
    }

    /// The game that it plays.
    pub fn description(&self) -> &Description {
        self.game.description()
    }

    /// Why it may play worse than it should, as when it was bred under other options of the game.
    pub fn warning(&self) -> Option<&str> {
        self.contestant.warning.as_deref()
    }

    /// The first position of its game.
    ///
    /// # Errors
    ///
    /// If the rules break.
    pub fn start(&self) -> Result<Position> {
        Position::new(self.game.clone(), Line::default())
    }

    /// Its move for the seat whose turn it is. The same seed and position give the same move.
    ///
    /// `None` is a forfeit, which only a critter or an outside engine can give.
    ///
    /// # Errors
    ///
    /// If the position is of another game, no seat is to move, or the rules break.
    pub fn choose(&self, position: &Position, seed: u64) -> Result<Option<String>> {
        self.check(position)?;
        let agent = &self.contestant.agent;
        let chosen =
            on_shared_workers(|| position.game().choose(position.line(), agent, &mut position.rng(seed)))?;
        Ok(chosen.map(|chosen| position.name_of(chosen)))
    }

    /// The moves that it considers, with their values, the best first.
    ///
    /// There are none for a player that has no values, such as `random`, `mcts`, `perfect` or a critter.
    ///
    /// # Errors
    ///
    /// As for [`Self::choose`].
    pub fn rate_moves(&self, position: &Position) -> Result<Vec<MoveValue>> {
        self.check(position)?;
        let mut rated = on_shared_workers(|| {
            position.game().rate_moves(position.line(), &self.contestant.agent, Cancel::never())
        })?;
        rated.sort_by(|a, b| b.rank.total_cmp(&a.rank));
        let values = rated.into_iter().filter_map(|rated| {
            Some(MoveValue { name: position.name_of(rated.chosen), value: rated.value?.get() })
        });
        Ok(values.collect())
    }

    fn check(&self, position: &Position) -> Result<()> {
        let ours = self.description();
        let theirs = position.description();
        // Rules are the same game under another file name.
        let has_same_rules =
            ours.source == theirs.source && (ours.source.is_some() || ours.name == theirs.name);
        if !has_same_rules || Options::tail(&ours.spec) != Options::tail(&theirs.spec) {
            refuse!(
                "this agent plays {}, and the position is of other rules, {}; begin from `Agent::start`, or load the agent with `Playbreed::player`",
                ours.spec,
                theirs.spec
            );
        }
        match position.turn() {
            Turn::Seat(_) => Ok(()),
            Turn::Chance => refuse!("it is the turn of the dice; call `Position::roll` first"),
            Turn::Over => refuse!("the game is over, so there is no move to choose"),
        }
    }
}

impl fmt::Debug for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Agent");
        fields
            .field("game", &self.description().spec)
            .field("name", &self.contestant.name)
            .finish_non_exhaustive()
    }
}
