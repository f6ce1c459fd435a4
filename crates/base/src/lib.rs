//! What every other crate needs: errors, cancel tokens, random streams, SIMD dispatch and the checking of input.
//!
//! Internal to playbreed. Nothing here is a stable API.

mod cancel;
mod error;
pub mod names;
mod options;
mod rng;
pub mod settings;
pub mod simd;
pub mod text;

mod sample;

pub use cancel::Cancel;
pub use error::{Error, Result};
pub use options::{Options, within};
pub use rng::{Rng, RngLanes, Stream, mix};
pub use sample::spread;
