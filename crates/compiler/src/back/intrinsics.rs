//! The library functions that native code has inline.

use crate::ir::{Call, Results};

/// The most items that [`Intrinsic::Create`] makes.
pub const MAX_CREATED: i64 = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Intrinsic {
    /// `table.insert` at the end of a list.
    Push,
    /// `table.remove` from the end of a list.
    Pop,
    /// `table.create` of a few items, whose number is known.
    Create,
    /// `setmetatable` of a table that has none.
    SetMetatable,
    Pairs,
    Ipairs,
    /// One whose arguments are guessed to be whole numbers.
    OfWholes(OfWholes),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum OfWholes {
    Min,
    Max,
    Abs,
    /// `floor`, `ceil` and `round`, which leave a whole number as it is.
    Round,
    And,
    Or,
    Xor,
    Test,
    ShiftLeft,
    ShiftRight,
}

/// The inline form of this call of the builtin with this name, if there is one.
pub fn find(name: &str, call: &Call, results: Results) -> Option<Intrinsic> {
    let (None, Results::Fixed { count: results, .. }) = (call.arguments.pack, results) else { return None };
    Some(Intrinsic::OfWholes(match (name, call.arguments.fixed.len(), results) {
        ("table.insert", 2, 0) => return Some(Intrinsic::Push),
        ("table.remove", 1, 0 | 1) => return Some(Intrinsic::Pop),
        ("table.create", 1 | 2, 1) => return Some(Intrinsic::Create),
        ("setmetatable", 2, 0 | 1) => return Some(Intrinsic::SetMetatable),
        ("pairs", 1, 3) => return Some(Intrinsic::Pairs),
        ("ipairs", 1, 3) => return Some(Intrinsic::Ipairs),
        ("math.min", 1.., 1) => OfWholes::Min,
        ("math.max", 1.., 1) => OfWholes::Max,
        ("math.abs", 1, 1) => OfWholes::Abs,
        ("math.floor" | "math.ceil" | "math.round", 1, 1) => OfWholes::Round,
        ("bit32.band", 1.., 1) => OfWholes::And,
        ("bit32.bor", 1.., 1) => OfWholes::Or,
        ("bit32.bxor", 1.., 1) => OfWholes::Xor,
        ("bit32.btest", 1.., 1) => OfWholes::Test,
        ("bit32.lshift", 2, 1) => OfWholes::ShiftLeft,
        ("bit32.rshift", 2, 1) => OfWholes::ShiftRight,
        _ => return None,
    }))
}
