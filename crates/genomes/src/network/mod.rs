//! A multilayer perceptron over the view, as in TD-Gammon (Tesauro, 1995) and Blondie24 (Chellapilla and Fogel, 2001):
//! one hidden layer of rectified linear units (ReLUs), and one output.
//!
//! Pieces and the turn are one-hot inputs, and counts and the lead are thermometers. A finished network is in
//! integers, so its values are the same on every machine, in whatever order they are summed.

mod adam;
mod batch;
mod describe;
mod learner;
mod model;
mod pass;
mod perceptron;
mod representation;
mod shape;
mod siblings;
mod trainee;

pub use perceptron::Perceptron;
pub use shape::{Channel, Shape};

use games::Description;
use games::profile::Profile;

use crate::Kind;

pub const KIND: Kind = Kind::new("network", representation::build, model::load);

/// The most steps in a thermometer that leave a game's counts room in a network.
pub fn steps_for(game: &Description) -> usize {
    (2048 / game.contents.usual.len().max(1)).clamp(1, 16)
}

/// About what one core takes to play and learn one game by policy gradient, with networks of this many hidden units.
pub fn seconds_a_rollout(profile: &Profile, hidden: usize) -> f64 {
    /// A legal move is scored by the policy and by the critic, and is then learned.
    const SECONDS_A_MOVE: f64 = 1e-6;
    const SECONDS_A_UNIT: f64 = 2e-8;
    profile.seconds_a_game(profile.decisions)
        + profile.afterstates * (SECONDS_A_MOVE + hidden as f64 * SECONDS_A_UNIT)
}
