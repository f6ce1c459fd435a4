//! Reads how a rules file is drawn: the `hints` in `game.drawing`, and the `shapes` that `game.draw` returns.

pub mod hints;
pub mod shapes;
mod values;
