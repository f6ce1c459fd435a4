//! Short trial games on newly loaded rules, which find what would otherwise give wrong results without a word.

use std::time::{Duration, Instant};

use base::{Error, Result, Stream, mix};
use mlua::{FromLuaMulti, Function, IntoLuaMulti, LuaString, Table, Variadic};

use super::machine::Machine;
use crate::Move;
use crate::inspection::{COPY_DIFFERS, TABLE_KEYS, not_repeatable_in_luau};

/// How many games, of how many plies at most. The survey is part of every command, and so is short.
const SURVEY: (u64, usize) = (2, 50);
const TEMPLATE_TRIAL: (u64, usize) = (4, 200);
/// Two keys come in the same order on another machine about every other time.
const MOST_OTHER_MACHINES: usize = 12;
/// Rules with no sign of tables as keys are compared on other machines only for this long.
const TIME_FOR_OTHER_MACHINES: Duration = Duration::from_millis(20);
const MEMORY_FOR_OTHER_MACHINES: usize = 512 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Manner {
    /// On the very state that `start` returns, as plain Luau would.
    AsWritten,
    InPlace,
    /// Each move on a copy, after another move on another copy.
    OnCopies,
}

/// A hash of each position of some random games. An error in the rules ends it.
#[derive(Default, PartialEq, Eq)]
struct Trace {
    /// Of what a player can tell.
    outward: Vec<u64>,
    /// Of the whole state.
    inward: Vec<u64>,
    has_failed: bool,
}

fn trace(machine: &Machine, manner: Manner, (games, plies): (u64, usize)) -> Trace {
    let mut trace = Trace::default();
    let played = machine
        .sandbox
        .quietly(|| (0..games).try_for_each(|game| play(machine, manner, game, plies, &mut trace)));
    Trace { has_failed: played.is_err(), ..trace }
}

fn play(machine: &Machine, manner: Manner, game: u64, plies: usize, trace: &mut Trace) -> mlua::Result<()> {
    let (sandbox, mut rng) = (&machine.sandbox, Stream::new(game).purpose("survey").rng());
    if manner == Manner::AsWritten {
        call::<()>(machine, "restore", ())?;
    }
    let (mut state, mut turn): (Table, i32) = sandbox.call(&machine.start, manner == Manner::AsWritten)?;
    for _ in 0..plies {
        let scores: Variadic<f64> = sandbox.call(&machine.scores, &state)?;
        trace.outward.push(scores.iter().map(|score| score.to_bits()).fold(turn as u64, mix));
        if turn < 0 {
            break;
        }
        let is_dice = turn == 0;
        let (list, count): (Table, Move) = sandbox.call(&machine.moves, (&state, is_dice))?;
        let [chosen, decoy] = [(); 2].map(|()| 1 + rng.below(count as usize));
        let name: LuaString = sandbox.call(&machine.name, (&state, &list, chosen, is_dice))?;
        trace.outward.push(mix(Machine::hash(&name), count.into()));

        let is_shared = manner == Manner::OnCopies;
        if is_shared {
            sandbox.call::<()>(&machine.play, (&state, &list, decoy, is_dice, true))?;
        }
        let copy: Option<Table>;
        (copy, turn) = sandbox.call(&machine.play, (&state, &list, chosen, is_dice, is_shared))?;
        state = copy.unwrap_or(state);
        trace.inward.push(Machine::hash(&sandbox.call(&machine.spell, &state)?));
    }
    Ok(())
}

/// Calls an entry of `state.luau`.
fn call<R: FromLuaMulti>(machine: &Machine, name: &str, arguments: impl IntoLuaMulti) -> mlua::Result<R> {
    machine.sandbox.call(&machine.states.get::<Function>(name)?, arguments)
}

/// Settles which of the constants in the first state are copied with it. Returns whether games then go as they
/// do in plain Luau.
pub fn find_templates(machine: &Machine) -> bool {
    let settle = || -> mlua::Result<bool> {
        let start: Table = machine.sandbox.call(&machine.start, true)?;
        if !call::<bool>(machine, "watch", start)? {
            return Ok(true);
        }
        let as_written = trace(machine, Manner::AsWritten, TEMPLATE_TRIAL);
        call::<()>(machine, "settle_templates", ())?;
        Ok(as_written.has_failed
            || trace(machine, Manner::InPlace, TEMPLATE_TRIAL).outward == as_written.outward)
    };
    // An error in the rules is reported where a game meets it, with the moves that led there.
    machine.sandbox.quietly(settle).unwrap_or(true)
}

/// Refuses rules whose games do not repeat, or go otherwise on copies. `load` gives a new machine for them.
pub fn check(load: impl Fn() -> Result<Machine>) -> Result<()> {
    let began = Instant::now();
    let machine = load()?;
    let expected = trace(&machine, Manner::InPlace, SURVEY);
    if expected.has_failed {
        return Ok(());
    }
    let has_table_keys = machine.states.get("has_met_table_keys").unwrap_or(false);
    let again = trace(&machine, Manner::InPlace, SURVEY);
    if again.outward != expected.outward {
        let is_certain = has_table_keys && trace(&load()?, Manner::InPlace, SURVEY) != expected;
        return Err(not_repeatable(is_certain));
    }
    // They all stay, so that no two have their tables at the same addresses.
    let mut others = Vec::new();
    while others.len() < MOST_OTHER_MACHINES
        && others.len() * machine.sandbox.lua.used_memory() < MEMORY_FOR_OTHER_MACHINES
        && (has_table_keys || began.elapsed() < TIME_FOR_OTHER_MACHINES)
    {
        let other = load()?;
        if trace(&other, Manner::InPlace, SURVEY) != expected {
            return Err(not_repeatable(true));
        }
        others.push(other);
    }
    if !machine.can_copy_start {
        if machine.states.get("starts_with_closures").unwrap_or(false) {
            return Err(Error::fault(COPY_DIFFERS));
        }
        return Err(Error::fault(
            "the state holds a table that was made outside `start`, which `play` changes and the rules also use by name. \
             Every game would share it. Make it in `start`, and reach it only through the state",
        ));
    }
    let on_copies = trace(&machine, Manner::OnCopies, SURVEY);
    // States may differ in what no game depends on, such as numbers from a counter outside them.
    let can_compare_states = again.inward == expected.inward;
    // A decoy may have met an error of its own, which says nothing about copies.
    if !expected.outward.starts_with(&on_copies.outward)
        || can_compare_states && !expected.inward.starts_with(&on_copies.inward)
    {
        return Err(Error::fault(COPY_DIFFERS));
    }
    Ok(())
}

fn not_repeatable(is_by_table_keys: bool) -> Error {
    match is_by_table_keys {
        true => Error::fault(format!("the same moves led to different games. {TABLE_KEYS}")),
        false => Error::fault(not_repeatable_in_luau()),
    }
}
