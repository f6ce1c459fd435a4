//! Source code in other languages. A genome writes its value once, in terms of [`Code`], for all of them.
//!
//! Exported code does the same arithmetic in the same order as playbreed, so its values are equal to the last bit.

mod code;
mod formulas;
mod language;

pub use code::{Code, Export};
pub use language::{Language, Type};
