//! The targets of an episode under the present weights, worked out from its end to its start:
//!
//! G(t) = the best outcome of move t + 1, plus lambda (G(t + 1) - V(the outcome that was played)).
//!
//! This is Q(lambda) with off-policy corrections (Harutyunyan and others, 2016), over afterstates. A move that was
//! explored, or that an older network chose, then costs the moves before it nothing.

use arena::episode::{Chooser, Decision, Episode, Outcome};

/// A position of an episode, and the value that it should have for its viewer.
#[derive(Clone, Copy)]
pub struct Example {
    pub row: usize,
    pub target: f64,
    /// 1 if the target comes from the last example and has the same viewer, -1 if the other, and 0 if it does not.
    pub link: f64,
}

/// Calls `visit` with an example for each position that was played, the last first. It may change the model.
///
/// `value_of` gives the model's value of a row, for its viewer. It is told whether that row has just been visited.
pub fn for_each_example<M: ?Sized>(
    model: &mut M,
    value_of: impl Fn(&mut M, usize, bool) -> f64,
    episode: &Episode,
    lambda: f64,
    seats: usize,
    mut visit: impl FnMut(&mut M, Example),
) {
    let mut target = Some(episode.result);
    let mut outcomes = &episode.outcomes[..];
    let mut last_sign = 0.0;
    for &Decision(chooser, count) in episode.steps.iter().rev() {
        let (earlier, of_this_move) = outcomes.split_at(outcomes.len() - usize::from(count));
        outcomes = earlier;
        let mut visited = None;
        let link = std::mem::take(&mut last_sign);
        if let (Some((row, sign)), Some(target)) = (place(of_this_move[0]), target) {
            visit(model, Example { row, target: sign * target, link: sign * link });
            last_sign = sign;
            visited = Some(row);
        }
        let mut values = of_this_move
            .iter()
            .map(|&outcome| value(outcome, |row| value_of(model, row, visited == Some(row))));
        let played = values.next().expect("a move has an outcome");
        let best = match chooser {
            Chooser::Max => Some(values.fold(played, f64::max)),
            Chooser::Min => Some(values.fold(played, f64::min)),
            Chooser::Last => Some(values.next_back().unwrap_or(played)),
            Chooser::Imposed => None,
        };
        let surprise = target.map_or(0.0, |target| target - played);
        target = best.map(|best| best + lambda * surprise);
        if seats > 1 {
            target = target.map(|target| target.clamp(-1.0, 1.0));
        }
    }
}

/// An outcome's row, and the sign that turns its viewer's value into the owner's.
fn place(outcome: Outcome) -> Option<(usize, f64)> {
    match outcome {
        Outcome::Own(row) => Some((row as usize, 1.0)),
        Outcome::Other(row) => Some((row as usize, -1.0)),
        Outcome::End(_) => None,
    }
}

/// An outcome's value for the owner.
fn value(outcome: Outcome, value_of: impl FnOnce(usize) -> f64) -> f64 {
    if let Outcome::End(result) = outcome {
        return result;
    }
    let (row, sign) = place(outcome).expect("any other outcome is a position");
    sign * value_of(row)
}

#[cfg(test)]
mod tests {
    use genomes::learning::ValueFunction;
    use search::{Batch, Inputs};

    use super::*;
    use crate::td::test_table::Table;

    /// Row n shows state n.
    fn targets(
        table: &mut Table,
        moves: &[(Chooser, &[Outcome])],
        result: f64,
        seats: usize,
    ) -> Vec<(usize, f64)> {
        let episode = Episode {
            batch: Batch {
                cells: (0..5).collect(),
                leads: vec![0.0, 10.0, 12.0, 0.0, 0.0],
                ..Batch::default()
            },
            outcomes: moves.iter().flat_map(|(_, outcomes)| outcomes.iter().copied()).collect(),
            steps: moves.iter().map(|&(chooser, outcomes)| Decision(chooser, outcomes.len() as u8)).collect(),
            result,
        };
        let mut found = Vec::new();
        let value_of = |table: &mut Table, row, _| {
            let output = table.evaluate(&episode.batch, row);
            table.inputs.value(&episode.batch, row, output, seats).get()
        };
        for_each_example(table, value_of, &episode, 0.5, seats, |_, example| {
            found.push((example.row, example.target))
        });
        found
    }

    #[test]
    fn a_target_is_the_best_next_outcome_with_the_score_so_far() {
        let inputs = Inputs { afterstates: true, ..Inputs::default() };
        let mut table = Table { inputs, values: [0.0, 2.0, 5.0, 0.0, 0.0], state: 0 };
        let explored = [Outcome::Own(1), Outcome::Own(2)];
        let moves = [
            (Chooser::Max, &[Outcome::Own(0)][..]),
            (Chooser::Max, &explored),
            (Chooser::Max, &[Outcome::End(20.0)]),
        ];
        // The best is 12 + 5, and the one played, worth 10 + 2, went on to 20.
        assert_eq!(targets(&mut table, &moves, 20.0, 1), [(1, 20.0), (0, 17.0 + 0.5 * 8.0)]);
    }

    #[test]
    fn a_missed_win_counts_for_the_seat_that_missed_it() {
        let blunder = [Outcome::Other(1), Outcome::End(-1.0)];
        let moves = [
            (Chooser::Max, &[Outcome::Own(0)][..]),
            (Chooser::Min, &blunder),
            (Chooser::Max, &[Outcome::End(1.0)]),
        ];
        assert_eq!(targets(&mut Table::default(), &moves, 1.0, 2), [(1, -1.0), (0, -0.5)]);
    }

    #[test]
    fn a_third_seat_takes_its_own_best_and_nothing_crosses_an_imposed_move() {
        let explored = [Outcome::Own(2), Outcome::End(0.5)];
        let moves = [
            (Chooser::Max, &[Outcome::Own(0)][..]),
            (Chooser::Imposed, &[Outcome::Own(1)]),
            (Chooser::Last, &explored),
            (Chooser::Max, &[Outcome::End(-1.0)]),
        ];
        assert_eq!(targets(&mut Table::default(), &moves, -1.0, 3), [(2, -1.0), (1, 0.0)]);
    }
}
