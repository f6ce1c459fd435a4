//! A regularised policy gradient, for games with secrets.
//!
//! Greedy self-play chases its own last habit, and is easy to exploit. Here a softmax policy is also paid for its
//! entropy, and for staying near a magnet, which is itself a few steps earlier (magnetic mirror descent: Sokota and
//! others, 2023; Rudolph and others, arXiv 2502.08938). The first leaves one fixed point in a zero-sum game of two,
//! which nears an equilibrium as the pay falls. The second damps the circling around it.
//!
//! `course` samples the gradient in rounds of games, of which `gradient` makes errors with the help of a `critic`.
//! `exact` works it out over the whole of a small game.

mod course;
mod critic;
mod exact;
mod gradient;
mod steps;

pub use course::Course;
pub use critic::{Critic, CriticState};
pub use exact::learn_exactly;
pub use steps::{MAGNET_STEPS, Steps};
