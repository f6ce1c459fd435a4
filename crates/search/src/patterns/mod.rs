//! A pattern policy: a softmax over the sum of the weights of each move's features. It gives tree search its priors, and
//! chooses the moves of its playouts.
//!
//! `vocabulary` numbers the features of a game, with `shapes` for those of the 3x3 square. `large` is the shapes that
//! see further, and `advice` a program's ranking of the moves. `policy` holds the weights, `priors` and `playout` are its
//! two uses, and `example` is what it learns from.

mod advice;
mod example;
mod large;
mod playout;
mod policy;
mod priors;
mod shapes;
mod vocabulary;

pub use self::advice::{Adviser, RANKS, Scene, ranks};
pub use self::example::Example;
pub use self::large::LargeShape;
pub(crate) use self::playout::Playout;
pub use self::policy::{PatternPolicy, Tuning};
pub(crate) use self::priors::Detail;
pub use self::priors::softmax;
pub use self::shapes::Shapes;
pub use self::vocabulary::Vocabulary;
