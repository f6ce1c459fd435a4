//! A critter outside any game: its answer to each row of inputs.

use base::Stream;
use funge::Cell;

use super::bot::CritterBot;
use super::lanes::{LANES, LaneProgram};
use super::program::Critter;
use super::trace::Trace;

/// A critter that has a view for each move finds the inputs there, and has no answer if it dies. Any other finds them
/// on its stack, the first on top, and answers with the top however it stops. Each begins afresh on every row.
pub fn of(critter: &Critter, rows: &[&[f64]]) -> Vec<f64> {
    match critter.trace() {
        Some(trace) if critter.rules.has_move_views() => in_lanes(critter, trace, rows),
        _ => rows.iter().map(|row| interpreted(critter, row)).collect(),
    }
}

fn scaled(critter: &Critter, input: f64) -> Cell {
    (f64::from(critter.rules.scale) * input).round() as Cell
}

fn unscaled(critter: &Critter, answer: Option<Cell>) -> f64 {
    answer.map_or(f64::NAN, |answer| f64::from(answer) / f64::from(critter.rules.scale))
}

pub(super) fn interpreted(critter: &Critter, row: &[f64]) -> f64 {
    let inputs: Vec<Cell> = row.iter().map(|&input| scaled(critter, input)).collect();
    unscaled(critter, CritterBot::new(critter, 0, ()).answer(&inputs, &mut Stream::new(0).rng()))
}

fn in_lanes(critter: &Critter, Trace { formula, outcome, .. }: &Trace, rows: &[&[f64]]) -> Vec<f64> {
    let program = LaneProgram::new(formula, &[outcome.usual_score, outcome.finishes]);
    let mut registers = program.registers();
    let mut answers = Vec::with_capacity(rows.len());
    for rows in rows.chunks(LANES) {
        for (register, &place) in registers.iter_mut().zip(&program.places) {
            for (lane, row) in register.iter_mut().zip(rows) {
                *lane = scaled(critter, row[place]);
            }
        }
        program.run(&mut registers);
        let [scores, finishes] = [0, 1].map(|root| &registers[program.results[root]]);
        answers.extend(
            (0..rows.len()).map(|lane| unscaled(critter, (finishes[lane] != 0).then_some(scores[lane]))),
        );
    }
    answers
}
