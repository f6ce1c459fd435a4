//! A game in which the search plays itself, and the lessons in it.

use std::ops::RangeInclusive;

use arena::{AnyGame, Conditions, Openings};
use base::{Cancel, Result, Rng, Stream};
use games::position::Line;
use games::{Move, Turn};
use genomes::patterns::Lesson;
use search::patterns::PatternPolicy;
use search::{Agent, Effort, Searched};
use serde::{Deserialize, Serialize};

use crate::settings::Imitation;

/// A choice teaches something only while the search's value is within this. The game ends after so many that are not.
const UNDECIDED: RangeInclusive<f64> = -0.9..=0.9;
const DECIDED_MOVES: u32 = 3;
/// The komi follows the playouts by at most this much a move, and up to this share of the board.
const MAX_KOMI_STEP: f32 = 2.0;
const MAX_HANDICAP: f32 = 0.3;

/// Checkpoints store its fields by name.
#[derive(Serialize, Deserialize)]
pub struct Demonstration {
    moves: Vec<Move>,
    /// What the search chose before each move, where that teaches something.
    choices: Vec<Option<Move>>,
}

impl Demonstration {
    /// How many lessons it has.
    pub fn length(&self) -> usize {
        self.choices.iter().flatten().count()
    }

    /// Its lessons, with the features that this policy has.
    pub fn lessons(&self, game: &dyn AnyGame, policy: &PatternPolicy) -> Result<Vec<Lesson>> {
        let mut lessons = Vec::with_capacity(self.length());
        game.with_patterns(&Line::default(), policy, &mut |board| {
            for (&played, choice) in self.moves.iter().zip(&self.choices) {
                if let Some(choice) = choice {
                    let example = board.example();
                    let chosen = example.moves.iter().position(|offered| offered == choice);
                    lessons.extend(chosen.map(|chosen| Lesson { example, chosen }));
                }
                if !board.play(played) {
                    break;
                }
            }
        })?;
        Ok(lessons)
    }
}

pub struct Imitator<'a> {
    pub game: &'a dyn AnyGame,
    pub settings: &'a Imitation,
    pub conditions: &'a Conditions,
    pub cancel: &'a Cancel,
}

impl Imitator<'_> {
    pub(super) fn demonstrate(&self, policy: &PatternPolicy, stream: Stream) -> Result<Demonstration> {
        let about = self.game.description();
        let mut rng = stream.rng();
        let opening = match &self.conditions.openings {
            Openings::Plies(plies) => rng.between(*plies.start(), *plies.end()),
            _ => 0,
        };
        let mut line = Line::default();
        let mut choices = Vec::new();
        let mut handicap = 0.0;
        let mut decided = 0;
        while line.moves.len() < about.ply_cap && decided < DECIDED_MOVES {
            let mut best = None;
            let mut lesson = None;
            let mut is_winning = false;
            if line.moves.len() >= opening {
                let Some(Searched { analysis, value, lead }) =
                    self.search(&line, policy, handicap, &mut rng)?
                else {
                    break;
                };
                best = analysis.choice;
                is_winning = value.is_some_and(|value| value.get() > *UNDECIDED.end());
                lesson = best.filter(|_| value.is_some_and(|value| UNDECIDED.contains(&value.get())));
                decided = if lesson.is_some() { 0 } else { decided + u32::from(value.is_some()) };
                // A game that stays close has something to teach up to its end.
                if let Some(lead) = lead.filter(|_| about.komi.is_some()) {
                    let most = (MAX_HANDICAP * about.cells.len() as f32).floor();
                    let step = (-lead - handicap).trunc().clamp(-MAX_KOMI_STEP, MAX_KOMI_STEP);
                    handicap = (handicap + step).clamp(-most, most);
                }
            }
            let is_random = best.is_none() || rng.chance(self.settings.noise);
            if is_random {
                best = self.game.choose(&line, Agent::random(), &mut rng)?;
            }
            let Some(played) = best else { break };
            line.moves.push(played);
            // Its position is decided, but nothing else would teach a move that wins at once.
            if is_winning
                && !is_random
                && about.komi.is_none()
                && self.game.position(&line)?.turn() == Turn::Over
            {
                lesson = Some(played);
            }
            choices.push(lesson);
        }
        Ok(Demonstration { moves: line.moves, choices })
    }

    /// Searches the end of a line, unless the game is over there.
    fn search(
        &self,
        line: &Line,
        policy: &PatternPolicy,
        handicap: f32,
        rng: &mut Rng,
    ) -> Result<Option<Searched>> {
        let effort = Effort::simulations(self.settings.sims);
        let mut searched = None;
        self.game.with_patterns(line, policy, &mut |board| {
            searched = board.mover().map(|_| board.search(effort, handicap, false, rng, self.cancel));
        })?;
        self.cancel.check()?;
        Ok(searched)
    }
}
