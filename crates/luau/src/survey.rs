//! Short trial games on newly loaded rules, which find what would otherwise give wrong results without a word.
//!
//! `games::inspection` asks the same of any game, at more length and through the `Game` trait. The survey works on
//! bare machines, so it can load the rules several times and compare whole states.

use std::time::{Duration, Instant};

use base::Result;
use games::inspection::Unrepeatable;

use crate::machine::Machine;
use crate::trace::{Manner, Trace, Trial};

/// The survey is part of every command, and so is short.
const TRIAL: Trial = Trial { games: 2, max_plies: 50 };
/// Two keys come in the same order on another machine about every other time.
const MAX_OTHER_MACHINES: usize = 12;
/// Rules with no sign of tables as keys are compared on other machines only for this long.
const MAX_TIME_ON_OTHER_MACHINES: Duration = Duration::from_millis(20);
const MAX_BYTES_OF_OTHER_MACHINES: usize = 512 << 20;

/// Refuses rules whose games do not repeat, or go otherwise on copies. `load` gives a new machine for them.
pub fn check(load: impl Fn() -> Result<Machine>) -> Result<()> {
    let began = Instant::now();
    let machine = load()?;
    let expected = in_place(&machine);
    if expected.has_failed {
        // The error is reported where a game meets it, with the moves that led there.
        return Ok(());
    }
    let has_table_keys = machine.has_met_table_keys.get();
    let again = in_place(&machine);
    if again.outward != expected.outward {
        // Global state would have given the same games on a new machine.
        let is_by_keys = has_table_keys && in_place(&load()?) != expected;
        let cause = if is_by_keys { Unrepeatable::TableKeys } else { Unrepeatable::GlobalStateOrTableKeys };
        return Err(cause.error());
    }
    // The other machines all stay, so that no two have their tables at the same addresses.
    let mut others = Vec::new();
    while others.len() < MAX_OTHER_MACHINES
        && others.len() * machine.sandbox.lua.used_memory() < MAX_BYTES_OF_OTHER_MACHINES
        && (has_table_keys || began.elapsed() < MAX_TIME_ON_OTHER_MACHINES)
    {
        let other = load()?;
        if in_place(&other) != expected {
            return Err(Unrepeatable::TableKeys.error());
        }
        others.push(other);
    }
    // States may differ in what no game depends on, such as numbers from a counter outside them.
    let can_compare_states = again.inward == expected.inward;
    check_copies(&machine, &expected, can_compare_states)
}

fn in_place(machine: &Machine) -> Trace {
    Trace::of(machine, Manner::InPlace, TRIAL)
}

/// Refuses rules whose games go otherwise on copies than in the `expected` trace.
fn check_copies(machine: &Machine, expected: &Trace, can_compare_states: bool) -> Result<()> {
    if !machine.can_copy_start {
        let has_closures = machine.states.get("starts_with_closures").unwrap_or(false);
        let cause = if has_closures { Unrepeatable::CopyDiffers } else { Unrepeatable::SharedTemplate };
        return Err(cause.error());
    }
    let on_copies = Trace::of(machine, Manner::OnCopies, TRIAL);
    // The trace may be cut short by a decoy that met an error of its own, which says nothing about copies.
    let games_differ = !expected.outward.starts_with(&on_copies.outward);
    let states_differ = can_compare_states && !expected.inward.starts_with(&on_copies.inward);
    if games_differ || states_differ {
        return Err(Unrepeatable::CopyDiffers.error());
    }
    Ok(())
}
