//! Tree search guided by an evaluator: PUCT (Rosin, 2011; Silver and others, 2017), with no playouts.
//!
//! A simulation descends to the child with the highest Q + c P sqrt(N) / (1 + n), and expands the position that it
//! reaches. That judges every move there. Q begins as a move's value with no search, and the priors P are a softmax of
//! those values. A node's value then lies between the mean of its children's, by visits, and the best of them
//! (after Lanctot and others, 2014). Wins, draws and losses that are proven are backed up as such (Winands and
//! others, 2008), and get no more simulations.
//!
//! Dice are sampled evenly, and alike for rival moves. With more than two seats, all others play against the owner.
//! Two ways to one position are two nodes.
//!
//! `nodes` is the tree, which is kept from move to move, `search` grows it with the help of `states` and `backup`,
//! and `study` makes examples of it.

mod backup;
mod nodes;
mod search;
mod states;
mod study;

pub use nodes::Tree;
pub use search::TreeSearch;
pub use study::{Examples, Study};
