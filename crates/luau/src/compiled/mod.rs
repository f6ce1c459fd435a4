//! Plays a game on compiled rules.
//!
//! - `driver` calls the rules on the one state that is in the arena, as `driver.luau` does for the interpreter.
//! - `position` moves states in and out of the arena, and plays a game again after a trap.
//! - `trial` finds whether rules can run compiled.
//!
//! Nothing here reports an error in the rules. It gives up, and the interpreter meets the same error.

mod driver;
mod position;
mod trial;

pub use self::driver::Driver;
pub use self::position::{Engine, Position};
pub use self::trial::{USUAL_TRIAL, trial};

/// Whether `PLAYBREED_COMPILE=off` asks for the interpreter.
pub fn is_turned_off() -> bool {
    std::env::var_os("PLAYBREED_COMPILE").is_some_and(|setting| setting.eq_ignore_ascii_case("off"))
}
