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
mod trainee;

pub use perceptron::Perceptron;
pub use shape::{Channel, Shape};

use crate::Kind;

pub const KIND: Kind = Kind::new("network", representation::build, model::load);
