//! Splits bytecode into blocks, and finds which registers closures share at the start of each.
//!
//! In Luau a shared variable stays in its register until its scope ends. Here it moves into a table of its own when it
//! is first captured, or on the way into any block that can be reached with it captured.

use std::collections::{BTreeMap, BTreeSet};

use super::bytecode::{BY_REFERENCE, Op, Prototype, Word};

/// The registers whose variables are in tables.
pub type Shared = BTreeSet<usize>;

/// What an instruction does to the shared registers.
pub fn apply(prototype: &Prototype, word: Word, shared: &mut Shared) {
    match word.op {
        Op::Capture if word.a == BY_REFERENCE => drop(shared.insert(word.b)),
        // A return that follows may still read them, and nothing else can.
        Op::CloseUpvals if prototype.at(word.next).op != Op::Return => drop(shared.split_off(&word.a)),
        _ => {}
    }
}

/// The place at which each block that can be reached begins, and the registers that are shared there.
pub fn blocks(prototype: &Prototype) -> BTreeMap<usize, Shared> {
    let jumps = prototype.words_from(0).filter_map(|(_, word)| Some([word.target?, word.next]));
    let starts: BTreeSet<usize> = jumps.flatten().collect();
    let mut blocks = BTreeMap::from([(0, Shared::new())]);
    let mut waiting = vec![0];
    while let Some(start) = waiting.pop() {
        let mut shared = blocks[&start].clone();
        for (_, word) in prototype.words_from(start) {
            apply(prototype, word, &mut shared);
            let runs_into_block = !word.is_last() && starts.contains(&word.next);
            for next in word.target.into_iter().chain(runs_into_block.then_some(word.next)) {
                if blocks.get(&next).is_none_or(|known| !known.is_superset(&shared)) {
                    blocks.entry(next).or_default().extend(&shared);
                    waiting.push(next);
                }
            }
            if word.is_last() || runs_into_block {
                break;
            }
        }
    }
    blocks
}
