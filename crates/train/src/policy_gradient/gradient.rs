//! What some games teach: an error for the logit of every legal move, and a target for the critic at every move made.
//!
//! Payoffs are in standard deviations of those of random games. A seat's returns go back through its own choices, as
//! in Retrace(λ) (Munos and others, 2016). The gradient takes every move at the critic's value, which has no noise
//! from the choice of move, and corrects the one that was made by its return, which takes out the critic's bias.

use arena::{Choice, Experience};
use games::MAX_SEATS;
use games::secrets::Survey;
use search::Evaluator;

use super::steps::Steps;

/// After another seat has explored, a choice counts for only this much. It keeps the answers to rare moves in shape,
/// though they are then learned against hands that would not have made those moves.
const WEIGHT_OF_UNFAIR_SAMPLE: f64 = 0.2;

pub struct Lesson {
    pub experience: Experience,
    /// By how much each of the policy's rows should rise.
    pub errors: Vec<f64>,
    /// For each choice, the return of its move, unless another seat's exploration came before that was known.
    pub returns: Vec<Option<f64>>,
}

impl Lesson {
    pub fn new(experience: Experience, survey: &Survey, steps: &Steps, magnet: &dyn Evaluator) -> Self {
        let Experience { choices, rows, odds, values, .. } = &experience;
        let returns = returns(&experience, survey, steps.lambda);
        let mut magnet_logits = Vec::new();
        if steps.magnet > 0.0 {
            magnet.score(rows, &mut magnet_logits);
            magnet_logits.iter_mut().for_each(|output| *output /= magnet.unit());
        }
        magnet_logits.resize(odds.len(), 0.0);
        let mut errors = values.clone();
        for (choice, result) in choices.iter().zip(&returns) {
            let rows = choice.rows.clone();
            steps.find_advantages(
                &mut errors[rows.clone()],
                &odds[rows.clone()],
                &magnet_logits[rows.clone()],
            );
            let surprise =
                result.map_or(0.0, |result| result - values[choice.made]) * odds[choice.made] / choice.chance;
            let weight = if choice.is_fair_sample { 1.0 } else { WEIGHT_OF_UNFAIR_SAMPLE };
            for row in rows {
                errors[row] = weight
                    * (odds[row] * errors[row] + surprise * (f64::from(row == choice.made) - odds[row]));
            }
        }
        Self { experience, errors, returns }
    }
}

fn returns(experience: &Experience, survey: &Survey, lambda: f64) -> Vec<Option<f64>> {
    let Experience { games, choices, odds, values, .. } = experience;
    let mut returns = vec![None; choices.len()];
    for game in games {
        let mut ahead = game.payoffs.map(|payoff| Some((payoff - survey.mean_payoff) / survey.payoff_spread));
        for index in game.choices.clone().rev() {
            let &Choice { seat, ref rows, made, chance, is_explored, .. } = &choices[index];
            returns[index] = ahead[seat];
            let expected: f64 = rows.clone().map(|row| odds[row] * values[row]).sum();
            let surprise = ahead[seat].map_or(0.0, |result| result - values[made]);
            if is_explored {
                ahead = [None; MAX_SEATS];
            }
            ahead[seat] = Some(expected + lambda * (odds[made] / chance).min(1.0) * surprise);
        }
    }
    returns
}
