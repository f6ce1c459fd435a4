//! Play in games with secrets.
//!
//! `softmax` is a bred player, which reads only its view. `ismcts` and `sampled_greedy` search, and are given a seat's
//! trail in place of the state. `game_tree` is the whole of a small game, on which `cfr` finds an equilibrium and
//! `best_response` a player's exploitability. `whole_game` gives a learner the values of its moves there.

pub mod best_response;
pub mod cfr;
pub mod game_tree;
pub mod ismcts;
pub mod sampled_greedy;
pub mod softmax;
pub mod whole_game;
