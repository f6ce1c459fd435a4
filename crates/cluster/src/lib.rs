//! Migration and pooled learning between machines, through a NATS server with JetStream.
//!
//! The network has its own thread. A run only ever leaves a migrant or a contribution in a slot, and looks into a bounded queue.
//!
//! Internal to playbreed. Nothing here is a stable API.

mod address;
mod client;
mod commons;
mod contributor;
mod courier;
mod link;
mod migrants;
mod names;
mod pace;
mod server;

pub use address::Address;
pub use client::{Membership, latest_migrants};
