//! The tactics that Go supplies to a pattern policy. They say what a move does, and never whether that is good.

use crate::stones::Tactic;

/// The first of each run of tactics below, counted from 1.
pub const CAPTURES: u8 = 1;
pub const SAVES_WITH_TWO: u8 = 4;
pub const SAVES_WITH_THREE: u8 = 7;
pub const SELF_ATARI: u8 = 10;
pub const KILLING_SACRIFICE: u8 = 13;
pub const FUTILE_SACRIFICE: u8 = 14;
pub const TWO_LIBERTIES: u8 = 15;
pub const ATARI: u8 = 16;
pub const ATARI_BY_SELF_ATARI: u8 = 18;
pub const CAPTURES_LAST: u8 = 20;
pub const ESCAPES_WITH_TWO: u8 = 21;
pub const ESCAPES_WITH_THREE: u8 = 22;
pub const CAPTURES_TO_SAVE: u8 = 23;
pub const ATARI_ON_LAST: u8 = 24;
pub const EXTENDS: u8 = 25;
pub const ATARI_TO_SAVE: u8 = 26;
pub const LADDERS: u8 = 27;
pub const IS_LADDERED: u8 = 28;
pub const RUNS_IN_LADDER: u8 = 29;

/// Player files know a tactic by its name, so none may change.
const FAMILIES: [(Option<&str>, &[&str]); 7] = [
    (Some("captures"), &["captures 1 stone", "captures 2 stones", "captures 3 or more stones"]),
    (
        Some("saves"),
        &[
            "saves 1 stone, with 2 liberties",
            "saves 2 stones, with 2 liberties",
            "saves 3 or more stones, with 2 liberties",
            "saves 1 stone, with 3 or more liberties",
            "saves 2 stones, with 3 or more liberties",
            "saves 3 or more stones, with 3 or more liberties",
        ],
    ),
    (
        Some("self-ataris"),
        &[
            "self-atari of 1 stone",
            "self-atari of 2 stones",
            "self-atari of 3 stones",
            "self-atari of 4 or more stones, in a killing shape or by a capture",
            "self-atari of 4 or more stones, for nothing",
        ],
    ),
    (
        Some("ataris and short chains"),
        &[
            "leaves its chain 2 liberties",
            "atari on 1 stone",
            "atari on 2 or more stones",
            "atari on 1 stone, by self-atari",
            "atari on 2 or more stones, by self-atari",
        ],
    ),
    (
        Some("answers to an atari"),
        &[
            "captures the last move",
            "escapes the last move's atari, with 2 liberties",
            "escapes the last move's atari, with 3 or more liberties",
            "captures to escape the last move's atari",
        ],
    ),
    (
        Some("answers at two liberties"),
        &[
            "atari on the last move",
            "extends a chain that the last move left 2 liberties",
            "atari beside a chain that the last move left 2 liberties",
        ],
    ),
    (None, &["begins a ladder that captures", "can be captured in a ladder", "runs on in a lost ladder"]),
];

pub fn all() -> Vec<Tactic> {
    let named = FAMILIES.iter().flat_map(|&(family, names)| names.iter().map(move |&name| (family, name)));
    named.map(|(family, name)| Tactic { name: name.to_owned(), family }).collect()
}
