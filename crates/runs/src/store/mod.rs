//! `run.db`, a run's store in SQLite. Most files here hold the reading and writing of one kind of row.

mod blob;
mod champions;
mod checkpoint;
mod connection;
mod generations;
mod individuals;
mod migrants;
mod recipe;
mod rounded;

pub use self::checkpoint::Journal;
pub use self::connection::Store;
pub use self::migrants::MigrantRecord;
pub use self::recipe::{Amendment, Input};
