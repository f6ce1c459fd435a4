//! What a league keeps of one game.

use arena::{AnyGame, Ending, GameResult, MoveTimes};
use base::{Result, settings};
use games::position::{Line, Position};
use games::{Scoring, record};
use search::Incident;
use serde::{Deserialize, Serialize};

/// A game's pairing, its set, and the seat of the pairing's first player. No two games of a league have the same.
pub type Place = (usize, u64, usize);
pub type StoredGames = std::collections::HashMap<Place, Played>;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Played {
    pub(super) pairing: usize,
    pub(super) set: u64,
    pub seat: usize,
    /// The first player's.
    share: f64,
    /// Each seat's.
    scores: Vec<f64>,
    pub ending: Ending,
    fingerprint: u64,
    is_random: bool,
    /// The first player's and the second's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) times: Option<[MoveTimes; 2]>,
    /// What those two have done wrong since the last game of theirs that was stored.
    #[serde(default, skip_serializing_if = "settings::is_default")]
    pub(super) incidents: [Vec<Incident>; 2],
    #[serde(default, skip_serializing_if = "Option::is_none")]
    setup: Option<String>,
    /// The moves as a plain record has them.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    moves: String,
    /// The same for a game that has just been played.
    #[serde(skip)]
    line: Option<Line>,
}

impl Played {
    pub(super) fn new(pairing: usize, set: u64, seats: usize, result: GameResult) -> Self {
        let times = result.transcript.as_ref().map(|transcript| {
            let mut sides = [MoveTimes::default(); 2];
            for (seat, &times) in transcript.times.iter().enumerate() {
                sides[usize::from(!result.scoring.are_allies(seat, result.seat))].merge(times);
            }
            sides
        });
        Self {
            pairing,
            set,
            seat: result.seat,
            share: result.share,
            scores: result.scores[..seats].to_vec(),
            ending: result.ending,
            fingerprint: result.fingerprint,
            is_random: result.is_random,
            times,
            incidents: Default::default(),
            setup: None,
            moves: String::new(),
            line: result.transcript.map(|transcript| transcript.line),
        }
    }

    pub(super) fn place(&self) -> Place {
        (self.pairing, self.set, self.seat)
    }

    /// Whether a stored game could be one of this many seats, in a league of this many pairings.
    pub(super) fn is_sound(&self, seats: usize, pairings: usize) -> bool {
        self.pairing < pairings
            && self.seat < seats
            && self.scores.len() == seats
            && (0.0..=1.0).contains(&self.share)
            && !matches!(self.ending, Ending::Forfeit(seat) if seat >= seats)
    }

    pub(super) fn result(&self, scoring: Scoring) -> GameResult {
        let Self { share, fingerprint, is_random, .. } = *self;
        GameResult {
            share,
            fingerprint,
            is_random,
            ..GameResult::reported(scoring, &self.scores, self.seat, self.ending)
        }
    }

    /// Writes out the moves, so that they are stored.
    pub(super) fn spell(&mut self, game: &dyn AnyGame) -> Result<()> {
        let position = self.position(game)?;
        self.moves = record::spelled_moves(&*position)?;
        self.setup.clone_from(&position.line().setup);
        Ok(())
    }

    /// The position in which the game stopped.
    pub fn position<'a>(&self, game: &'a dyn AnyGame) -> Result<Box<dyn Position + 'a>> {
        if let Some(line) = &self.line {
            return game.position(line);
        }
        let mut position = game.position(&Line { setup: self.setup.clone(), moves: Vec::new() })?;
        record::play_moves(&mut *position, &self.moves)?;
        Ok(position)
    }
}
