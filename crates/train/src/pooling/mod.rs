//! Pooled learning: asynchronous local SGD, with one set of weights in common and no coordinator.
//!
//! Each learner goes on from the commons as it last saw them. Now and then it adds to them what it has changed since,
//! and goes on from the result. That costs it the same however many others do so. One learner at a time is granted a
//! round of evolution, whose tuples reach the others with the weights.
//!
//! `commons` is what they share and how it is merged, `share` is one learner's side, `island` and `trainer` act on
//! those, and `packing` is for the wire. The islands of one process and the nodes of a cluster pool in the same way.

pub(crate) mod commons;
mod island;
pub mod packing;
pub(crate) mod share;
mod trainer;

pub use commons::{Commons, Contribution, Ledger, Merged};
pub use island::Settlement;
pub use trainer::Offer;
