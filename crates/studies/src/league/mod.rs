//! A league: a round robin that keeps each player's record, and that can be carried on from a folder.
//!
//! `venue` plays the games, `played` is what is kept of one, `folder` stores them, and `schedule` plays those that are
//! missing and adds them all up in a `table`.

mod charter;
mod folder;
mod played;
mod schedule;
mod table;
mod venue;

pub use charter::{Charter, Member, Terms};
pub use folder::LeagueFolder;
pub use played::{Played, StoredGames};
pub use schedule::{League, Watcher};
pub use table::{Record, Table};
pub use venue::Venue;
