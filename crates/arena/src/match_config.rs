//! The configuration of a match, and the result of one of its games.

use std::ops::RangeInclusive;
use std::sync::Arc;

use base::{Cancel, Stream};
use games::position::Line;
use games::{Game, Scoring};
use search::Agent;
use serde::{Deserialize, Serialize};

use crate::trajectory::{Trajectory, Watch};

#[derive(Clone, Debug)]
pub enum Openings {
    /// A number of random plies, drawn from this range.
    Plies(RangeInclusive<usize>),
    /// The game's own varied starts.
    Varied,
    /// These positions in turn.
    Book(Arc<[Line]>),
}

#[derive(Clone, Debug)]
pub struct Conditions {
    /// Each side's chance of a random move.
    pub noise: f64,
    pub openings: Openings,
    /// The one seat that A takes. Otherwise it takes each in turn.
    pub seat: Option<usize>,
}

impl Conditions {
    pub fn new(noise: f64, plies: usize) -> Self {
        Self { noise, openings: Openings::Plies(plies..=plies), seat: None }
    }

    /// Whether the players make every move themselves, from the start and in every seat.
    pub fn is_the_plain_game(&self) -> bool {
        self.noise == 0.0
            && self.seat.is_none()
            && matches!(&self.openings, Openings::Plies(plies) if *plies.end() == 0)
    }

    /// How many games make a set.
    pub fn rotation(&self, seats: usize) -> usize {
        if self.seat.is_some() { 1 } else { seats }
    }
}

/// A against B, who fills all the other seats. In a game of teams A takes a whole team.
///
/// A trial is one set of games from one opening and one sequence of dice. It depends only on the stream
/// and its number, so matches with the same stream have the same openings and dice.
#[derive(Clone, Copy)]
pub struct MatchConfig<'a> {
    pub a: &'a Agent,
    pub b: &'a Agent,
    pub conditions: &'a Conditions,
    pub stream: Stream,
    /// Whether to keep the moves.
    pub record: bool,
    /// Whether to keep with them how long each seat thought.
    pub is_timed: bool,
    /// Whose trajectories to keep with them.
    pub watch: Option<Watch<'a>>,
    pub cancel: &'a Cancel,
}

impl<'a> MatchConfig<'a> {
    pub fn new(a: &'a Agent, b: &'a Agent, conditions: &'a Conditions, stream: Stream) -> Self {
        Self {
            a,
            b,
            conditions,
            stream,
            record: false,
            is_timed: false,
            watch: None,
            cancel: Cancel::never(),
        }
    }

    /// Whether every game is a random draw, whatever its dice.
    pub(crate) fn is_random(&self) -> bool {
        let has_random_openings = match &self.conditions.openings {
            Openings::Plies(plies) => *plies.end() > 0,
            Openings::Varied => true,
            Openings::Book(_) => false,
        };
        has_random_openings
            || self.conditions.noise > 0.0
            || self.a.samples_its_moves()
            || self.b.samples_its_moves()
    }

    /// The same games, which fail as soon as the token is cancelled.
    #[must_use]
    pub fn until(self, cancel: &'a Cancel) -> Self {
        Self { cancel, ..self }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ending {
    Finished,
    /// Stopped at the ply cap, and scored as a draw.
    Capped,
    /// This seat's program gave no move, and loses.
    Forfeit(usize),
}

impl Ending {
    /// The share of first place that `seat` gets. With one seat, its score.
    #[inline]
    fn share(self, scoring: Scoring, scores: &[f64], seat: usize) -> f64 {
        let sides = scoring.sides(scores.len());
        match self {
            Self::Capped if sides > 1 => 1.0 / sides as f64,
            Self::Forfeit(loser) if sides > 1 => {
                f64::from(!scoring.are_allies(loser, seat)) / (sides - 1) as f64
            }
            _ => scoring.share(scores, seat),
        }
    }
}

/// One game as A saw it.
#[derive(Clone, Debug)]
pub struct GameResult {
    pub seat: usize,
    /// A's share of first place, or of the stakes. With one seat, its score.
    pub share: f64,
    /// Every seat's plain score when the game stopped.
    pub scores: games::Scores,
    pub scoring: Scoring,
    /// What a win's margin has besides the lead.
    pub bonus: f64,
    pub ending: Ending,
    /// A hash that is equal for games with the same seats and the same moves.
    pub fingerprint: u64,
    /// Whether dice, an opening, noise or a player's sampling had a part in it. It is then evidence of its own, even if
    /// another game happened to go the same way.
    pub is_random: bool,
    pub plies: usize,
    pub transcript: Option<Box<Transcript>>,
}

impl GameResult {
    /// The result for `seat` of a game that stopped in `state`, with nothing of how it got there.
    #[inline(always)]
    pub(crate) fn of<G: Game>(game: &G, state: &G::State, seat: usize, ending: Ending) -> Self {
        let scores = game.scores(state);
        let scoring = game.description().scoring;
        Self {
            seat,
            share: ending.share(scoring, &scores[..game.description().seats.len()], seat),
            scores,
            scoring,
            bonus: game.winners_bonus(state),
            ending,
            fingerprint: 0,
            is_random: true,
            plies: 0,
            transcript: None,
        }
    }

    /// The result for `seat` of a game that was played elsewhere or earlier, with a score for each seat.
    pub fn reported(scoring: Scoring, scores: &[f64], seat: usize, ending: Ending) -> Self {
        Self {
            seat,
            share: ending.share(scoring, scores, seat),
            scores: std::array::from_fn(|seat| scores.get(seat).copied().unwrap_or(0.0)),
            scoring,
            bonus: 0.0,
            ending,
            fingerprint: 0,
            is_random: true,
            plies: 0,
            transcript: None,
        }
    }

    /// The [`Self::share`] of any of the game's seats.
    #[inline]
    pub fn share_of(&self, seat: usize, seats: usize) -> f64 {
        self.ending.share(self.scoring, &self.scores[..seats], seat)
    }

    /// A seat's share of first place, even where there are stakes.
    #[inline]
    pub fn first_place_of(&self, seat: usize, seats: usize) -> f64 {
        match self.ending {
            Ending::Finished => self.scoring.first_place(&self.scores[..seats], seat),
            _ => self.share_of(seat, seats),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Transcript {
    pub line: Line,
    /// Those that the match was asked to watch.
    pub trajectories: Vec<Trajectory>,
    /// Each seat's, if the match is timed.
    pub times: Vec<MoveTimes>,
}

/// How long a player took over its moves, in seconds.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct MoveTimes {
    pub moves: u64,
    pub total: f64,
    /// The longest first move of a game, in which a program may be starting, and the longest of the others.
    pub longest_first: f64,
    pub longest: f64,
}

impl MoveTimes {
    /// Adds the next move of one game.
    pub(crate) fn add(&mut self, seconds: f64) {
        let longest = if self.moves == 0 { &mut self.longest_first } else { &mut self.longest };
        *longest = longest.max(seconds);
        self.moves += 1;
        self.total += seconds;
    }

    /// Adds other games.
    pub fn merge(&mut self, other: Self) {
        self.moves += other.moves;
        self.total += other.total;
        self.longest_first = self.longest_first.max(other.longest_first);
        self.longest = self.longest.max(other.longest);
    }
}
