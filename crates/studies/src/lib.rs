//! Answers that take many runs or matches: experiments, balance, levels of difficulty, ratings, lineages and bots to ship.
//!
//! Internal to playbreed. Nothing here is a stable API.

pub mod balance;
pub mod experiment;
pub mod league;
pub mod levels;
pub mod lineage;
pub mod rating;
pub mod shipping;
pub mod strategy;
