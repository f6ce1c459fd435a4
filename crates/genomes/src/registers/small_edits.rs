//! Small edits of a register program. Each changes one atom that counts, where most point mutations hit one that does
//! not (effective mutation: Brameier and Banzhaf, 2007).

use base::Rng;

use super::function::Function;
use super::program::{Atom, Mode, liveness};

/// How many atoms are tried in looking for one that would be live.
const MAX_ATTEMPTS: usize = 60;

/// Inserts a random atom that can affect the result.
pub fn insert(atoms: &mut Vec<Atom>, mode: Mode, functions: &[&'static Function], rng: &mut Rng) {
    let at = rng.between(0, atoms.len());
    for _ in 0..MAX_ATTEMPTS {
        let function = *rng.pick(functions);
        atoms.insert(at, Atom { function, registers: [rng.below(4), rng.below(4)] });
        if liveness(mode, atoms).0[at] {
            return;
        }
        atoms.remove(at);
    }
}

/// Gives a live atom another operation on the same operand, or less often another operand for the same operation.
pub fn nudge(atoms: &mut [Atom], mode: Mode, functions: &[&'static Function], rng: &mut Rng) {
    let (is_live, _) = liveness(mode, atoms);
    let live: Vec<usize> = (0..atoms.len()).filter(|&at| is_live[at]).collect();
    let Some(&at) = live.get(rng.below(live.len())) else { return };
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
