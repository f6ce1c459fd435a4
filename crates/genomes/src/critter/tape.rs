//! A tape: a line of instructions, folded into a square along a serpentine of `>`, `v` and `<`.
//!
//! The pointer runs east along the first row, west along the second, and so on to one last instruction. Edits move
//! the tape along that path and leave the path alone, so no mutation loses the pointer.

use super::code::Code;

/// On a tape, a branch: it pops a cell, and ends the run unless that is 0. In code it is `#@_`, or `#N_` for a mover.
pub const STOP: u8 = b'@';
/// The shortest side that leaves room for a branch in every row.
pub const MIN_SIDE: usize = 6;

/// How many cells an instruction pops and how many it pushes, if a tape may hold it.
pub fn stack_effect(instruction: u8) -> Option<(usize, usize)> {
    Some(match instruction {
        b'0'..=b'9' | b'a'..=b'f' => (0, 1),
        b'+' | b'-' | b'*' | b'/' | b'%' | b'`' | b'g' => (2, 1),
        b'!' => (1, 1),
        b':' => (1, 2),
        b'\\' => (2, 2),
        b'$' | STOP => (1, 0),
        _ => return None,
    })
}

#[derive(Clone, Copy)]
pub struct Serpentine {
    pub side: usize,
    /// The instruction that ends a run: `@` for a scorer, and `N` for a mover.
    pub end: u8,
}

impl Serpentine {
    /// The instructions that steer into a row and out of it. The pointer begins in the first row, heading east.
    fn turns(self, row: usize) -> (&'static [u8], u8) {
        let entry: &[u8] = match row {
            0 => b"",
            _ if row.is_multiple_of(2) => b">",
            _ => b"<",
        };
        (entry, if row + 1 == self.side { self.end } else { b'v' })
    }

    /// A branch in the order in which it runs. `_` sends the pointer east on 0, so a westward row negates the test.
    fn branch(self, row: usize) -> Vec<u8> {
        let negation = (!row.is_multiple_of(2)).then_some(b'!');
        negation.into_iter().chain([b'#', self.end, b'_']).collect()
    }

    /// How many instructions fit, without any branch.
    pub fn room(self) -> usize {
        self.side * (self.side - 2) + 1
    }

    /// The code that runs this tape, if it fits.
    pub fn fold(self, mut tape: &[u8]) -> Option<Code> {
        let mut bytes = Vec::with_capacity(self.side * self.side);
        for row in 0..self.side {
            let (entry, exit) = self.turns(row);
            let first = bytes.len();
            let last = first + self.side - 1;
            bytes.extend(entry);
            while let Some((&instruction, rest)) = tape.split_first() {
                if instruction != STOP && bytes.len() < last {
                    bytes.push(instruction);
                } else if instruction == STOP && bytes.len() + self.branch(row).len() <= last {
                    bytes.extend(self.branch(row));
                } else {
                    break;
                }
                tape = rest;
            }
            bytes.resize(last, b' ');
            bytes.push(exit);
            if !row.is_multiple_of(2) {
                bytes[first..].reverse();
            }
        }
        tape.is_empty().then_some(Code { dimensions: 2, side: self.side, bytes })
    }

    /// The inverse of [`Self::fold`], if the code is a tape of this side.
    pub fn unfold(self, code: &Code) -> Option<Vec<u8>> {
        if code.dimensions != 2 || code.side != self.side {
            return None;
        }
        let mut tape = Vec::with_capacity(self.room());
        for (row, cells) in code.bytes.chunks(self.side).enumerate() {
            let mut cells = cells.to_vec();
            if !row.is_multiple_of(2) {
                cells.reverse();
            }
            let (entry, exit) = self.turns(row);
            let branch = self.branch(row);
            let mut rest = cells.strip_prefix(entry)?.strip_suffix(&[exit])?;
            while let Some((&instruction, after)) = rest.split_first() {
                if let Some(after_branch) = rest.strip_prefix(&branch[..]) {
                    tape.push(STOP);
                    rest = after_branch;
                    continue;
                }
                if instruction != b' ' {
                    stack_effect(instruction).filter(|_| instruction != STOP)?;
                    tape.push(instruction);
                }
                rest = after;
            }
        }
        Some(tape)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tape_folds_along_the_serpentine_and_unfolds_again() {
        let serpentine = Serpentine { side: 6, end: b'@' };
        let code = serpentine.fold(b"700g@11g@+").unwrap();
        assert_eq!(code.rows(), ["700g v", "v_@#!<", ">11g v", "v_@#!<", ">+   v", "@    <"]);
        assert_eq!(serpentine.unfold(&code).unwrap(), b"700g@11g@+");
        assert!(serpentine.fold(&vec![b'1'; serpentine.room()]).is_some());
        assert!(serpentine.fold(&vec![b'1'; serpentine.room() + 1]).is_none());
    }
}
