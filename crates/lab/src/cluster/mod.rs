//! Migration between machines, through a NATS server with JetStream.
//!
//! The network has its own thread. A run only ever leaves a migrant in a slot and looks into a bounded queue.

mod address;
mod link;
mod migrant;
mod wire;

pub use address::{Address, node_name};
pub use link::{Link, News};
pub use migrant::Migrant;
