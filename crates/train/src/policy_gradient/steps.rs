//! The constants of one step of the policy gradient, and the payoff that it climbs.

/// The magnet is the policy as it was at most this many steps ago.
pub const MAGNET_STEPS: u64 = 20;

#[derive(Clone, Copy)]
pub struct Steps {
    /// The games for each step, where they are sampled.
    pub round: u64,
    pub rate: f64,
    pub critic_rate: f64,
    pub lambda: f64,
    /// The pay for a nat of entropy, and the cost of a nat of divergence from the magnet. Both are in standard
    /// deviations of the payoff of a random game.
    pub entropy: f64,
    pub magnet: f64,
    /// The chance of a random move, for one seat in each game.
    pub epsilon: f64,
}

impl Steps {
    /// Turns the values of a decision's moves into their advantages: what each is worth with its pay for entropy and its
    /// cost from the magnet, less what the policy gets on average.
    pub(super) fn find_advantages(&self, values: &mut [f64], odds: &[f64], magnet_logits: &[f64]) {
        for ((value, chance), magnet_logit) in values.iter_mut().zip(odds).zip(magnet_logits) {
            let logit = libm::log(chance.max(f64::MIN_POSITIVE));
            *value -= self.entropy * logit + self.magnet * (logit - magnet_logit);
        }
        let usual: f64 = values.iter().zip(odds).map(|(value, chance)| value * chance).sum();
        values.iter_mut().for_each(|value| *value -= usual);
    }
}
