//! Small edits of a register program. Each changes one atom that counts, where most point mutations hit one that does
//! not (effective mutation: Brameier and Banzhaf, 2007).
//!
//! They write over an atom and shift none, so relatives stay aligned, and uniform crossover joins what each has found.

use base::Rng;

use super::function::Function;
use super::program::{Atom, Mode, liveness};

/// How many atoms are tried in looking for one that would be live, or dead.
const MAX_ATTEMPTS: usize = 60;

/// Puts a random atom that is live, or one that is dead, at an index. It may find none, and leave all as it was.
fn overwrite(
    atoms: &mut [Atom],
    at: usize,
    is_live: bool,
    mode: Mode,
    functions: &[&'static Function],
    rng: &mut Rng,
) {
    let old = atoms[at];
    for _ in 0..MAX_ATTEMPTS {
        let function = *rng.pick(functions);
        atoms[at] = Atom { function, registers: [rng.below(4), rng.below(4)] };
        if liveness(mode, atoms).0[at] == is_live {
            return;
        }
    }
    atoms[at] = old;
}

/// The index of a random atom that is live, or of one that is dead.
fn any_atom(atoms: &[Atom], is_live: bool, mode: Mode, rng: &mut Rng) -> Option<usize> {
    let (liveness, _) = liveness(mode, atoms);
    let found: Vec<usize> = (0..atoms.len()).filter(|&at| liveness[at] == is_live).collect();
    found.get(rng.below(found.len())).copied()
}

/// Puts an atom that can affect the result in place of a dead one, or if there is none in place of any.
pub fn add(atoms: &mut [Atom], mode: Mode, functions: &[&'static Function], rng: &mut Rng) {
    let at = any_atom(atoms, false, mode, rng).unwrap_or_else(|| rng.below(atoms.len()));
    overwrite(atoms, at, true, mode, functions, rng);
}

/// Puts a dead atom in place of a live one.
pub fn drop(atoms: &mut [Atom], mode: Mode, functions: &[&'static Function], rng: &mut Rng) {
    if let Some(at) = any_atom(atoms, true, mode, rng) {
        overwrite(atoms, at, false, mode, functions, rng);
    }
}

/// Drops atoms until at most this many are live. A new program that is full of chance atoms is hard to improve.
pub fn thin(atoms: &mut [Atom], most: usize, mode: Mode, functions: &[&'static Function], rng: &mut Rng) {
    // Dropping one may bring others to life, so there is a limit.
    for _ in 0..2 * atoms.len() {
        if count_live(atoms, mode) > most {
            drop(atoms, mode, functions, rng);
        }
    }
}

pub fn count_live(atoms: &[Atom], mode: Mode) -> usize {
    liveness(mode, atoms).0.into_iter().filter(|&is_live| is_live).count()
}

/// Gives a live atom another operation on the same operand, or less often another operand for the same operation.
pub fn nudge(atoms: &mut [Atom], mode: Mode, functions: &[&'static Function], rng: &mut Rng) {
    let Some(at) = any_atom(atoms, true, mode, rng) else { return };
    let old = atoms[at].function;
    let keeps_operand = rng.chance(0.75);
    let is_akin = |new: &&Function| {
        let shares_a_part =
            if keeps_operand { new.parts.1 == old.parts.1 } else { new.parts.0 == old.parts.0 };
        new.writes == old.writes && shares_a_part && !std::ptr::eq(*new, old)
    };
    let kin: Vec<&Function> = functions.iter().copied().filter(is_akin).collect();
    if let Some(new) = kin.get(rng.below(kin.len())) {
        atoms[at].function = new;
    }
}
