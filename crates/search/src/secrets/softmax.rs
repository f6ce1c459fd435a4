//! A policy from any evaluator: it scores the mover's view with each legal move, and plays by the softmax of those.

use games::secrets::Survey;
use games::{Game, Move};

use crate::evaluator::{Batch, Evaluator};

/// The rows of one decision and their chances. It keeps its buffers from one decision to the next.
#[derive(Default)]
pub struct Softmax {
    /// A row for each move, which always has its cells.
    pub rows: Batch,
    odds: Vec<f64>,
}

impl Softmax {
    /// The chance of each of these legal moves.
    pub fn odds<G: Game>(
        &mut self,
        game: &G,
        state: &G::State,
        seat: usize,
        moves: &[Move],
        evaluator: &dyn Evaluator,
    ) -> &[f64] {
        self.write_rows(game, state, seat, moves, &evaluator.inputs().features);
        self.odds.clear();
        evaluator.score(&self.rows, &mut self.odds);
        self.odds.resize(moves.len(), 0.0);
        to_chances(&mut self.odds, evaluator.unit());
        &self.odds
    }

    fn write_rows<G: Game>(
        &mut self,
        game: &G,
        state: &G::State,
        seat: usize,
        moves: &[Move],
        wanted: &[usize],
    ) {
        let survey = Survey::of(game);
        let rows = &mut self.rows;
        rows.clear();
        survey.write_rows(game, state, seat, moves, &mut rows.cells);
        for cells in rows.cells.chunks_exact(survey.for_players.cells.len()) {
            for &feature in wanted {
                match &survey.for_players.features[feature].formula {
                    Some(formula) => rows.features.push(formula.value(cells, &[])),
                    None => game.features(state, seat, &[feature], &mut rows.features),
                }
            }
        }
        rows.to_move.resize(moves.len(), 0);
        rows.clocks.resize(moves.len(), 0);
        // The score so far may follow from secrets, so no player is told it.
        rows.leads.resize(moves.len(), 0.0);
    }
}

/// Turns outputs, of which `unit` makes a logit, into chances. An output that is no number is the lowest.
pub fn to_chances(outputs: &mut [f64], unit: f64) {
    let highest = outputs.iter().copied().fold(f64::NAN, f64::max);
    for output in outputs.iter_mut() {
        let is_highest = *output == highest || highest.is_nan();
        *output = if is_highest { 1.0 } else { libm::exp((*output - highest) / unit).max(0.0) };
    }
    let total: f64 = outputs.iter().sum();
    outputs.iter_mut().for_each(|weight| *weight /= total);
}

/// The place of the move that a draw from 0 to 1 falls on.
pub fn place_of_draw(odds: &[f64], draw: f64) -> usize {
    games::place_of_draw(draw, 1.0, odds.iter().copied())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_outputs_give_chances() {
        let chances = |mut outputs: Vec<f64>| {
            to_chances(&mut outputs, 2.0);
            outputs
        };
        let usual = chances(vec![2.0 * libm::log(3.0), 0.0]);
        assert!((usual[0] - 0.75).abs() < 1e-12, "{usual:?}");
        assert_eq!(chances(vec![f64::INFINITY, 1e300, f64::NAN]), [1.0, 0.0, 0.0]);
        assert_eq!(chances(vec![f64::NAN, f64::NAN]), [0.5, 0.5]);
    }
}
