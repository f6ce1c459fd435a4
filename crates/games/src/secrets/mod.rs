//! Games with secrets: hidden information and simultaneous moves.
//!
//! A seat knows whose turn it has been at each ply, the moves and rolls whose [`Audience`] it is in, each view that it
//! has had, and its own legal moves. That is its *information set*. A *world* is a game from the start that would have
//! given it just the same, so worlds are found by playing the rules, and no author has to write a sampler.
//!
//! - `audience` and `declaration` are what a game says of itself.
//! - `knowledge` and `trail` are what a seat knows: as a hash, and in full.
//! - `worlds` draws worlds that fit a trail, by means of `replay`.
//! - `survey` is what random games show, such as the `vocabulary` in which players read moves.
//! - `sight` is a position for a person in one seat.

mod audience;
mod declaration;
mod knowledge;
mod replay;
mod sight;
mod survey;
mod trail;
pub mod vocabulary;
mod worlds;

pub use audience::{Audience, Event, MoveId, id_of_name, seen_moves};
pub use declaration::{Form, Listing, Secrets};
pub use knowledge::{Knowledge, hash_of_choices};
pub use sight::{Sight, UNSEEN};
pub use survey::Survey;
pub use trail::Trail;
pub use worlds::{World, Worlds};
