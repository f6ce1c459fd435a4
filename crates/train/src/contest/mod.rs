//! Contests: how the candidates of a generation get their fitness from games.

mod duels;
mod fixed;
mod merge_sort;
mod pairs;
mod peers;
mod round;
mod round_robin;
#[cfg(test)]
mod symmetry_tests;

use base::{Error, Result, settings};
use games::Description;
use serde_json::Value;

pub use self::round::{Contest, Round, apportion};
use crate::contestant::FindPlayer;

type Build = fn(Value, &dyn FindPlayer) -> Result<Box<dyn Contest>>;

/// The first is the default.
const KINDS: &[(&str, Build)] = &[
    ("peers", peers::build),
    ("pairs", pairs::build),
    ("fixed", fixed::build),
    ("duels", duels::build),
    ("round-robin", round_robin::build),
    ("merge-sort", merge_sort::build),
];

/// Builds the contest of a recipe's section, and fills in the section's defaults.
pub fn settle(section: &mut Value, game: &Description, players: &dyn FindPlayer) -> Result<Box<dyn Contest>> {
    let names: Vec<&str> = KINDS.iter().map(|&(name, _)| name).collect();
    let (name, build) = KINDS[settings::take_kind(section, &names)?];
    if game.seats.len() == 1 && name != "fixed" {
        return Err(Error::input("a game for one seat has no opponents; use `fixed`").under("kind"));
    }
    let contest = build(section.take(), players)?;
    *section = settings::with_kind(name, contest.settings());
    Ok(contest)
}
