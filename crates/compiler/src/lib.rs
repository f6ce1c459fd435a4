//! Compiles rules that the Luau interpreter has loaded to native code. docs/compiler.md explains the design.
//!
//! - `front` copies what the rules made as they loaded, and turns their bytecode into `ir`, the intermediate form.
//! - `back` turns one function of that into Cranelift's instructions, when it is first called.
//! - `runtime` holds the data, and the helpers and library functions that native code calls.
//! - `native` makes code executable and enters it. It has all the `unsafe` code.
//! - `javascript` is a second back end, which writes the rules out for a browser.
//!
//! Native code gives the interpreter's result or a [`Trap`], and never a result of its own.
//!
//! Internal to playbreed. Nothing here is a stable API.

mod back;
mod front;
mod ir;
pub mod javascript;
mod native;
mod runtime;
mod trap;
mod value;

pub use front::{Chunk, Loaded};
pub use runtime::{Heap, Image, Mark, Runtime};
pub use trap::{Cause, Obstacle, Result, Trap};
pub use value::{Table, Value};
