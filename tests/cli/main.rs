//! Tests of the `playbreed` command, as a user runs it.

mod bad_input;
mod critters;
mod experiments;
mod exports;
mod fixtures;
mod forecasts;
mod go;
mod islands;
mod learning;
mod levels;
mod manual;
mod matches;
mod own_games;
mod players;
mod reference;
mod replay;
mod rules_mistakes;
mod runs;
mod sandbox;
mod serving;
mod solving;
mod trees;
