//! A practice game in which the learner chooses by tree search, and whose trees are then its examples.

use base::Result;
use games::{FastPaths, Game, Turn};
use search::{Examples, Study, Value, Viewpoint};

use super::practice::Practice;
use super::{OPENING, PLAYERS, Referee};
use crate::match_config::{Ending, GameResult};

/// How a learner searches in a practice game.
#[derive(Clone, Copy)]
pub struct TreeSettings {
    /// The simulations for each move.
    pub simulations: u32,
    /// The fewest simulations through a position that make it an example.
    pub least_visits: u32,
    /// How much of its target a position of the game takes from the next.
    pub lambda: f64,
}

/// A game of self-play by tree search.
pub struct Studied {
    /// The game as the first seat saw it.
    pub result: GameResult,
    /// Those of each seat's tree, or of the one that serves for both.
    pub examples: Vec<Examples>,
}

impl<G: Game, F: FastPaths<G>> Referee<'_, G, F> {
    /// Plays a game for two seats without dice. The practice's partner has no part in it.
    pub fn study(&mut self, practice: &Practice<'_>, settings: TreeSettings) -> Result<Studied> {
        let game = self.game;
        let stream = practice.stream.at(practice.trial);
        let inputs = practice.learner.evaluator().expect("a learner has an evaluator").inputs();
        let owners = if inputs.viewpoint == Viewpoint::Own { 2 } else { 1 };
        let mut studies: Vec<Study> = (0..owners).map(|_| Study::new(settings.simulations)).collect();
        let mut state = self.open(practice.openings, practice.trial, stream.at(OPENING))?;
        let mut rng = stream.at(PLAYERS).rng();
        let ending = loop {
            let owner = match game.turn(&state) {
                Turn::Over => break Ending::Finished,
                Turn::Seat(seat) if self.line.moves.len() < game.description().ply_cap => seat % owners,
                _ => break Ending::Capped,
            };
            let worth = |end: &G::State| {
                let result = GameResult::of(game, end, owner, Ending::Finished);
                Value::of_result((practice.worth)(&result, owner), 2).get()
            };
            let question =
                search::Question { game, state: &state, line: &self.line, seat: owner, rates_moves: false };
            let best =
                self.searcher.study(&question, practice.learner, &worth, &mut studies[owner], &mut rng);
            practice.cancel.check()?;
            let played = match best {
                Some(best) if !rng.chance(practice.epsilon) => best,
                _ => game.random_move(&state, rng.bits() as u32, self.searcher.spare_moves()),
            };
            game.play(&mut state, played);
            self.line.moves.push(played);
        };
        let result = GameResult { plies: self.line.moves.len(), ..GameResult::of(game, &state, 0, ending) };
        game.take_fault()?;
        let examples =
            studies.into_iter().map(|study| study.finish(settings.least_visits, settings.lambda)).collect();
        Ok(Studied { result, examples })
    }
}
