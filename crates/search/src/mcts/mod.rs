//! Monte Carlo tree search (MCTS) with playouts.
//!
//! Each node holds the shares of first place of the seat that moved into it, so any number of seats works. It uses no
//! evaluator, and keeps no tree from one move to the next. A simulator says which child a simulation descends to and
//! how it is played out: `uniform` is plain UCT, and `rave` is guided by a pattern policy.

mod rave;
mod tree;
mod uniform;

pub use self::rave::{LEAST_SIMULATIONS, Rave, mercy};
pub use self::tree::choose;
pub use self::uniform::Uniform;
