//! Tests of the `playbreed` command, as a user runs it.

mod bad_input;
mod balance;
#[cfg(unix)]
mod bots;
mod classics;
mod cluster;
mod compiling;
mod critters;
mod declarations;
mod dice;
mod drawing;
#[cfg(unix)]
mod engines;
mod evolution;
mod experiments;
mod exports;
mod fitness;
mod fixtures;
mod forecasts;
mod general;
mod go;
mod islands;
#[cfg(unix)]
mod leagues;
mod learning;
mod levels;
mod lineage;
mod losing_work;
mod manual;
mod matches;
mod own_games;
mod patterns;
mod players;
mod problems;
mod reference;
mod replay;
mod rules_meaning;
mod rules_mistakes;
mod runs;
mod sandbox;
mod secrets;
mod serving;
mod solving;
#[cfg(unix)]
mod stopping;
mod symmetric_counts;
mod thinking;
mod trees;
#[cfg(unix)]
mod tuning;
mod verdicts;
