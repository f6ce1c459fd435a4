//! Mutation by phrases: edits of a tape that keep its stack balanced, so that a child computes nearly what its parent did.
//!
//! An expression pushes one cell. It is `xyg`, a digit, `E E op`, `E!` or `E:*`. A clause changes only the top cell,
//! as `E op` does.

use std::ops::Range;

use base::Rng;

use super::tape::{STOP, stack_effect};

/// Each operator as often as it is drawn.
const OPERATORS: &[u8] = b"+++---***`/%";
/// The same for an instruction that is drawn by itself.
const INSTRUCTIONS: &[u8] = b"0123456789+-*/%!`::\\\\$$+-*gggg";
const DIGITS: &[u8] = b"0123456789abcdef";
/// The longest phrase that is copied, replaced or deleted.
const MAX_PHRASE: usize = 24;
/// How many places are tried in looking for one.
const ATTEMPTS: usize = 20;
/// After each edit, the chance of one more.
const AGAIN: f64 = 1.0 / 3.0;

#[derive(Clone, Copy)]
enum Edit {
    Tweak,
    Insert,
    Replace,
    Delete,
    Scramble,
}

const EDITS: [Edit; 5] = [Edit::Tweak, Edit::Insert, Edit::Replace, Edit::Delete, Edit::Scramble];
const EDIT_WEIGHTS: [f64; 5] = [25.0, 25.0, 15.0, 12.0, 8.0];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Phrase {
    Expression,
    Clause,
}

pub struct Grammar {
    /// For each cell that is worth reading, the instructions that read it.
    reads: Vec<Vec<u8>>,
    /// How many cells a run must leave: a score, or a move's two coordinates.
    results: usize,
    /// The share of edits that add a branch, once a tape is longer than `steering_from`.
    steering: f64,
    steering_from: usize,
}

/// The instructions that push a number.
pub fn spell_number(number: usize) -> Vec<u8> {
    match DIGITS.get(number) {
        Some(&digit) => vec![digit],
        None => [&spell_number(number / 15)[..], b"f*", &[DIGITS[number % 15], b'+']].concat(),
    }
}

/// A random phrase of a tape, if one is found.
fn find(tape: &[u8], phrase: Phrase, rng: &mut Rng) -> Option<Range<usize>> {
    for _ in 0..ATTEMPTS.min(ATTEMPTS * tape.len()) {
        let start = rng.below(tape.len());
        let mut height = usize::from(phrase == Phrase::Clause);
        let mut ends = Vec::new();
        for (&instruction, end) in tape[start..].iter().take(MAX_PHRASE).zip(start + 1..) {
            let (pops, pushes) = stack_effect(instruction)?;
            let Some(left) = height.checked_sub(pops) else { break };
            height = left + pushes;
            if height == 1 {
                ends.push(end);
            }
        }
        if !ends.is_empty() {
            return Some(start..if rng.chance(0.5) { ends[0] } else { *rng.pick(&ends) });
        }
    }
    None
}

/// Changes a digit to another, often the next, and an operator to another.
fn tweak(instruction: &mut u8, rng: &mut Rng) {
    *instruction = match DIGITS.iter().position(|digit| digit == instruction) {
        Some(_) if rng.chance(0.5) => DIGITS[rng.below(10)],
        Some(value) if value == 0 || value < 9 && rng.chance(0.5) => DIGITS[value + 1],
        Some(value) => DIGITS[value - 1],
        None if OPERATORS.contains(instruction) => *rng.pick(OPERATORS),
        None => *rng.pick(INSTRUCTIONS),
    };
}

/// Puts a clause anywhere, and often at the end, where it acts on the result.
fn insert(tape: &mut Vec<u8>, clause: &[u8], rng: &mut Rng) {
    let at = if rng.below(3) == 0 { tape.len() } else { rng.between(0, tape.len()) };
    tape.splice(at..at, clause.iter().copied());
}

/// Deletes a clause, and returns whether it found one.
pub fn shorten(tape: &mut Vec<u8>, rng: &mut Rng) -> bool {
    find(tape, Phrase::Clause, rng).map(|clause| tape.drain(clause)).is_some()
}

/// Copies a phrase of `donor` into `tape`: a clause with a few tweaks, or an expression in place of one.
pub fn cross(tape: &mut Vec<u8>, donor: &[u8], rng: &mut Rng) {
    if rng.below(3) == 0 {
        if let Some(old) = find(tape, Phrase::Expression, rng)
            && let Some(new) = find(donor, Phrase::Expression, rng)
        {
            tape.splice(old, donor[new].iter().copied());
        }
    } else if let Some(found) = find(donor, Phrase::Clause, rng) {
        let mut clause = donor[found].to_vec();
        for _ in 0..rng.below(3) {
            let at = rng.below(clause.len());
            tweak(&mut clause[at], rng);
        }
        insert(tape, &clause, rng);
    }
}

impl Grammar {
    /// A grammar that reads the cells at these positions.
    pub fn new(positions: &[[usize; 2]], results: usize, steering: f64, steering_from: usize) -> Self {
        let read = |&[x, y]: &[usize; 2]| [spell_number(x), spell_number(y), vec![b'g']].concat();
        Self { reads: positions.iter().map(read).collect(), results, steering, steering_from }
    }

    /// A tape that reads nothing, and leaves zeros.
    pub fn blank(&self) -> Vec<u8> {
        vec![b'0'; self.results]
    }

    /// A short tape: for each result, an expression and a few clauses.
    pub fn founder(&self, rng: &mut Rng) -> Vec<u8> {
        let mut tape = Vec::new();
        for _ in 0..self.results {
            tape.extend(self.expression(1, rng));
            for _ in 0..rng.below(4) {
                tape.extend(self.clause(rng));
            }
        }
        tape
    }

    /// A random expression with operators at most this deep.
    fn expression(&self, depth: usize, rng: &mut Rng) -> Vec<u8> {
        match rng.below(10) {
            0..4 if depth > 0 => {
                [self.expression(depth - 1, rng), self.expression(depth - 1, rng), vec![*rng.pick(OPERATORS)]]
                    .concat()
            }
            4 if depth > 0 => {
                let operand = self.expression(depth - 1, rng);
                [&operand[..], if rng.chance(0.5) { b"!" } else { b":*" }].concat()
            }
            _ if !self.reads.is_empty() && rng.chance(0.75) => rng.pick(&self.reads).clone(),
            _ => vec![DIGITS[rng.below(10)]],
        }
    }

    fn any_expression(&self, rng: &mut Rng) -> Vec<u8> {
        self.expression(rng.below(3), rng)
    }

    /// `E op`, or `E k* op`.
    fn clause(&self, rng: &mut Rng) -> Vec<u8> {
        let mut clause = self.any_expression(rng);
        if rng.chance(0.5) {
            clause.extend([DIGITS[rng.between(1, 9)], b'*']);
        }
        clause.push(*rng.pick(OPERATORS));
        clause
    }

    /// A clause that ends the run early, with results of its own, where a test holds.
    fn branch(&self, rng: &mut Rng) -> Vec<u8> {
        let mut clause = Vec::new();
        if self.results == 1 && rng.chance(0.5) {
            clause.push(b':');
            clause.extend(self.clause(rng));
        } else {
            (0..self.results).for_each(|_| clause.extend(self.expression(0, rng)));
        }
        clause.extend(self.any_expression(rng));
        clause.push(STOP);
        clause.extend(std::iter::repeat_n(b'$', self.results));
        clause
    }

    pub fn mutate(&self, tape: &mut Vec<u8>, rng: &mut Rng) {
        self.edit(tape, rng);
        while rng.chance(AGAIN) {
            self.edit(tape, rng);
        }
    }

    fn edit(&self, tape: &mut Vec<u8>, rng: &mut Rng) {
        if tape.len() >= self.steering_from && rng.chance(self.steering) {
            return insert(tape, &self.branch(rng), rng);
        }
        match EDITS[rng.weighted(&EDIT_WEIGHTS)] {
            Edit::Tweak if !tape.is_empty() => {
                let at = rng.below(tape.len());
                tweak(&mut tape[at], rng);
            }
            Edit::Tweak | Edit::Insert => insert(tape, &self.clause(rng), rng),
            Edit::Replace => {
                if let Some(old) = find(tape, Phrase::Expression, rng) {
                    tape.splice(old, self.any_expression(rng));
                }
            }
            Edit::Delete => _ = shorten(tape, rng),
            // The one edit that may unbalance the stack, by which code that the grammar lacks can arise.
            Edit::Scramble => {
                let at = rng.between(0, tape.len());
                let end = tape.len().min(at + rng.below(3));
                let new: Vec<u8> = (0..rng.below(3)).map(|_| *rng.pick(INSTRUCTIONS)).collect();
                tape.splice(at..end, new);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use base::Stream;

    use super::*;

    /// The height of a stack that begins at `height`, unless the instructions reach under it.
    fn height_after(instructions: &[u8], height: usize) -> Option<usize> {
        instructions.iter().try_fold(height, |height, &instruction| {
            let (pops, pushes) = stack_effect(instruction)?;
            Some(height.checked_sub(pops)? + pushes)
        })
    }

    #[test]
    fn phrases_keep_the_stack_balanced() {
        let mut rng = Stream::new(1).rng();
        for results in [1, 2] {
            let grammar = Grammar::new(&[[0, 0], [15, 16], [59, 300]], results, 0.0, 0);
            for _ in 0..1000 {
                let mut tape = grammar.founder(&mut rng);
                assert_eq!(height_after(&tape, 0), Some(results));
                assert_eq!(height_after(&grammar.branch(&mut rng), 1), Some(1));
                let expression = find(&tape, Phrase::Expression, &mut rng).unwrap();
                assert_eq!(height_after(&tape[expression], 0), Some(1));
                shorten(&mut tape, &mut rng);
                assert_eq!(height_after(&tape, 0), Some(results));
            }
        }
    }
}
