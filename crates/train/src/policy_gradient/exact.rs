//! The gradient over the whole of a small game. With no noise to fear, each logit moves by its advantage however rare
//! its decision, which for a table is the natural gradient.

use base::{Cancel, Result};
use games::secrets::Survey;
use genomes::learning::Learner;
use search::WholeGame;

use super::steps::{MAGNET_STEPS, Steps};

/// A move with less chance than this is pushed no lower, so that it can come back and the weights stay small.
const WRITTEN_OFF: f64 = 1e-5;

/// Takes this many steps, and returns the first seat's payoff before the last.
pub fn learn_exactly(
    whole: &WholeGame,
    survey: &Survey,
    policy: &mut dyn Learner,
    steps: &Steps,
    count: u64,
    cancel: &Cancel,
) -> Result<f64> {
    let mut magnet_logits = Vec::new();
    let mut payoff = 0.0;
    for step in 0..count {
        cancel.check()?;
        let mut odds: Vec<f64> = (0..whole.rows.rows()).map(|row| policy.forward(&whole.rows, row)).collect();
        if step.is_multiple_of(MAGNET_STEPS) {
            magnet_logits.clone_from(&odds);
        }
        whole.decisions.iter().for_each(|rows| search::to_chances(&mut odds[rows.clone()], 1.0));
        let mut advantages;
        (advantages, payoff) = whole.move_values(&odds);
        advantages.iter_mut().for_each(|value| *value /= survey.payoff_spread);
        for rows in whole.decisions.iter().filter(|rows| rows.len() > 1) {
            steps.find_advantages(
                &mut advantages[rows.clone()],
                &odds[rows.clone()],
                &magnet_logits[rows.clone()],
            );
            for row in rows.clone().filter(|&row| advantages[row] > 0.0 || odds[row] > WRITTEN_OFF) {
                policy.forward(&whole.rows, row);
                policy.backward(advantages[row], steps.rate);
            }
        }
    }
    Ok(payoff)
}
