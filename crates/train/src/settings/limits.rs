//! Limits that several sections of a recipe share.

pub const MAX_GAMES: u64 = 10_000_000;
