//! Principal-variation search (Marsland and Campbell, 1982) by iterative deepening, for games without dice.
//!
//! It is negamax between two sides, the owner and everybody else, and a score changes sign only when the side to move
//! does. That is right across extra turns and passes. With more than two seats it is paranoid search.
//!
//! The table's move is tried first, and the others in the order of their scores one ply ahead. A move is searched
//! less deeply the further that score lies from the window, and again in full if the result is a surprise. A subtree
//! that reaches the end of the game everywhere is solved for good, and deepening stops once the root is.
//! With a limit on depth nothing is reduced, and the result is that of minimax.
//!
//! `node` searches one position, `root` deepens, and `table` is the transposition table.

mod node;
mod root;
mod table;

pub use node::{MAX_PLIES, Pvs};
pub use table::Table;
