//! Fixed-depth alpha-beta (Knuth and Moore, 1975), with expectimax over dice (Michie, 1966).
//!
//! A node maximises when the seat that is choosing, the owner, is to move, and minimises otherwise. That is right
//! across extra turns and passes. With more than two seats it is paranoid search: all others play against the owner.
//! Moves are ordered by their values one ply ahead. There is no transposition table and no pruning at chance nodes,
//! which are in `chance`.
//!
//! Nodes are compared by their rank for the owner. Where anything is averaged, or there is one seat, a rank is a
//! [`Value`](crate::Value). Elsewhere only the order matters, so a rank is the evaluator's output as it is, which keeps every
//! distinction and costs nothing, and a finished game ranks beyond any output.

mod chance;
mod minimax;

pub use minimax::AlphaBeta;
