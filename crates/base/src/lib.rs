//! What every other crate needs: errors, cancel tokens, random streams, threads, SIMD dispatch and the checking of input.
//!
//! Internal to playbreed. Nothing here is a stable API.

mod cancel;
pub mod chart;
mod duration;
mod error;
pub mod files;
pub mod names;
mod options;
pub mod parallel;
mod rng;
mod sample;
pub mod settings;
pub mod simd;
pub mod span;
pub mod text;

pub use cancel::Cancel;
pub use duration::parse_time;
pub use error::{Error, ErrorKind, Place, Result, under};
pub use options::{Domain, Options, within};
pub use rng::{Rng, RngLanes, Stream, mix};
pub use sample::spread;
