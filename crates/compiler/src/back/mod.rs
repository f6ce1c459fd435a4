//! The back end: from a function in the intermediate form to Cranelift's instructions.
//!
//! Each instruction has its common case inline, and calls a helper for the rest. Where it can, it *guesses* that the
//! rest never happens, which spares the call and tells later instructions the types of its operands. A wrong guess is
//! a trap, after which the function is compiled again without it.
//!
//! - `guesses` keeps what may be taken for granted.
//! - `facts` works out what is known of each register, and `intrinsics` which calls need not be made.
//! - `emitter` has the pieces from which `flow`, `numbers`, `tables` and `calls` build each instruction.

mod calls;
mod emitter;
mod facts;
mod flow;
mod guesses;
mod intrinsics;
mod numbers;
mod tables;

pub use self::flow::emit;
pub use self::guesses::Guesses;
