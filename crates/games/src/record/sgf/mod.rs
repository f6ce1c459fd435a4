//! The Smart Game Format, `FF[1]` to `FF[4]`, for Go and Othello. Of several variations, the first is followed.
//!
//! The Generic Game Format of Othello's servers is read as a dialect of it.

mod charset;
mod ggf;
mod info;
mod notation;
mod read;
mod syntax;
mod write;

pub(super) use charset::decode;
pub(super) use info::options;
pub use notation::{check_game, result};
pub use read::play;
pub(super) use syntax::{check_syntax, first_game, starts};
pub use write::{write, write_counted};
