//! The method `per-game`: offline TD(lambda) (Sutton, 1988) on each game as soon as it is over, towards the
//! lambda-return G(t) = (1 - lambda) V(t + 1) + lambda G(t + 1), where the last G is the result of the game.

use arena::{Conditions, MatchConfig, Trajectory, Watch};
use base::{Result, Stream};
use evolve::Genes;
use genomes::learning::Learner;
use search::{Agent, Examples, Lookahead, Value, Viewpoint};

use super::trainer::{Rates, TdTrainer, Trained};
use super::tree;

/// The constants of [`td_update`].
#[derive(Clone, Copy)]
pub struct TdSettings {
    /// The share of each error that is corrected.
    pub rate: f64,
    /// How far back the result is credited, from 0 for one step to 1 for the whole game.
    pub lambda: f64,
    pub seats: usize,
}

/// Learns from one game, from its end to its start. `result` is what the game was worth to the seat `owner`.
pub fn td_update(
    learner: &mut dyn Learner,
    trajectory: &Trajectory,
    owner: usize,
    result: Value,
    settings: TdSettings,
) {
    let TdSettings { rate, lambda, seats } = settings;
    let mut target = result.get();
    for (row, step) in trajectory.steps.iter().enumerate().rev() {
        let sign = if step.viewer == owner { 1.0 } else { -1.0 };
        let output = learner.forward(&trajectory.batch, row);
        let value = sign * learner.inputs().value(&trajectory.batch, row, output, seats).get();
        // What follows a move that the player did not choose says nothing about the position before it.
        if step.is_imposed {
            target = value;
        } else {
            learner.backward(sign * (target - value), rate);
            target = lambda * target + (1.0 - lambda) * value;
        }
    }
}

impl TdTrainer<'_> {
    pub(super) fn learn_per_game(&self, genes: &Genes, rates: Rates, stream: Stream) -> Result<Trained> {
        let learning = self.learning;
        let seats = self.game.description().seats.len();
        let rate = rates.learning * learning.rate / (1.0 + self.decay());
        let settings = TdSettings { rate, lambda: learning.lambda, seats };
        let epsilon = (rates.epsilon * self.conditions.noise).min(1.0);
        let lookahead = Lookahead { depth: learning.depth, ..self.lookahead };

        let mut learner = self.representation.learner(genes).expect("checked when the run was set up");
        let mut conditions = Conditions { noise: epsilon, ..self.conditions.clone() };
        let mut results = Vec::new();
        let mut draws = stream.purpose("sparring").rng();
        let mut largest_result: f64 = 0.0;
        for trial in 0..learning.games {
            let sparring = self.draw_partner(&mut draws);
            let has_partner = sparring.is_some();
            // Against itself, rotating the seats would only repeat the game.
            let (seat, partner) = sparring.map_or((0, None), |(seat, partner)| (seat, Some(partner)));
            conditions.seat = Some(seat);
            let agent = Agent::new(learner.policy(), lookahead);
            if !has_partner && let Some(studied) = self.play_by_search(&agent, epsilon, stream, trial)? {
                drop(agent);
                for Examples { batch, targets } in &studied.examples {
                    for &(row, target) in targets {
                        tree::learn(&mut *learner, batch, row, target, rate * self.rate_for_trees(), seats);
                    }
                }
                continue;
            }
            let config =
                MatchConfig::new(&agent, partner.unwrap_or(&agent), &conditions, stream).until(self.cancel);
            // Unless each seat has its own view, one seat's views serve for both.
            let learns_every_seat = !has_partner && learner.inputs().viewpoint == Viewpoint::Own;
            let watch =
                Watch { inputs: learner.inputs(), seat: (!learns_every_seat).then_some(seat), has_partner };
            self.game.play(
                &MatchConfig { record: true, watch: Some(watch), ..config },
                trial..trial + 1,
                &mut results,
            )?;
            drop(agent);

            let game = results.pop().expect("a trial in one seat is one game");
            largest_result = largest_result.max(game.share.abs());
            if has_partner && !self.studies(&game, stream, trial) {
                continue;
            }
            for trajectory in &game.transcript.as_ref().expect("the match keeps moves").trajectories {
                let result = Value::of_result(self.training.worth(&game, trajectory.owner, seats), seats);
                td_update(&mut *learner, trajectory, trajectory.owner, result, settings);
            }
        }
        Ok(Trained { learned: learner.finish(), games: learning.games, largest_result, experience: None })
    }
}

#[cfg(test)]
mod tests {
    use arena::Step;
    use search::Batch;

    use super::*;
    use crate::td::test_table::Table;

    fn trajectory(steps: &[(i32, usize, bool)]) -> Trajectory {
        Trajectory {
            owner: 0,
            batch: Batch { cells: steps.iter().map(|step| step.0).collect(), ..Batch::default() },
            steps: steps.iter().map(|&(_, viewer, is_imposed)| Step { viewer, is_imposed }).collect(),
        }
    }

    /// The bounded random walk of Sutton (1988): the chance of leaving by the right from state n is (n + 1) / 6.
    #[test]
    fn td_learns_the_true_values_of_a_random_walk() {
        for lambda in [0.0, 0.5, 1.0] {
            let mut rng = Stream::new(1).rng();
            let mut table = Table::default();
            for walk in 0..20_000 {
                let mut state = 2;
                let mut steps = Vec::new();
                while (0..5).contains(&state) {
                    steps.push((state, 0, false));
                    state += if rng.chance(0.5) { 1 } else { -1 };
                }
                let rate = (2.0 / (20.0 + f64::from(walk))).max(0.001);
                let settings = TdSettings { rate, lambda, seats: 1 };
                td_update(
                    &mut table,
                    &trajectory(&steps),
                    0,
                    Value::of_result(f64::from(state == 5), 1),
                    settings,
                );
            }
            for (value, sixths) in table.values.iter().zip(1..) {
                assert!(
                    (value - f64::from(sixths) / 6.0).abs() < 0.04,
                    "lambda {lambda}: {:?}",
                    table.values
                );
            }
        }
    }

    #[test]
    fn the_target_is_the_lambda_return_with_the_other_seats_views_negated() {
        let mut table = Table::default();
        let settings = TdSettings { rate: 0.5, lambda: 0.5, seats: 2 };
        let game = trajectory(&[(0, 0, false), (1, 1, false), (2, 0, false)]);
        td_update(&mut table, &game, 0, Value::of_result(1.0, 2), settings);
        assert_eq!(table.values[..3], [0.125, -0.25, 0.5]);
    }

    #[test]
    fn nothing_is_credited_across_an_imposed_move() {
        let mut table = Table { values: [0.0, 4.0, 0.0, 0.0, 0.0], ..Table::default() };
        let settings = TdSettings { rate: 0.5, lambda: 1.0, seats: 1 };
        let game = trajectory(&[(0, 0, false), (1, 0, true), (2, 0, false)]);
        td_update(&mut table, &game, 0, Value::of_result(10.0, 1), settings);
        assert_eq!(table.values[..3], [2.0, 4.0, 5.0]);
    }
}
