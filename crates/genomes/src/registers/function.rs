//! One function of register programs: what it does, and what it reads and writes.

use super::globals::Globals;
use super::register::{Fields, Register};
use super::sources::{GRID, INPUTS};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StackEffect {
    None,
    /// The function's second register is a new top of the stack.
    Push,
    /// The function's second register is the top of the stack, which then goes unless it is the last.
    Pop,
}

/// Where an atom's two registers are for each of several runs. A turn's runs go in step, one atom at a time, so that
/// the processor can predict the calls.
#[derive(Clone, Copy)]
pub struct Operands {
    /// The indices for the first run. Each later run's are one more.
    pub first: [usize; 2],
    pub runs: usize,
}

impl Operands {
    #[inline(always)]
    pub fn each(self) -> impl Iterator<Item = [usize; 2]> {
        (0..self.runs).map(move |run| self.first.map(|index| index + run))
    }
}

/// Takes the registers of all the runs, and the position.
type Body = dyn Fn(&mut [Register], Operands, &Globals<'_>) + Send + Sync;

pub struct Function {
    pub name: String,
    /// The name with `#` in place of the operand's words, and those words. Functions that share either are akin.
    pub parts: (&'static str, String),
    /// Whether it is in the table of the first release, which has about as many as b!Gollem had built.
    pub is_classic: bool,
    /// The heading that the manual lists the function under.
    pub family: &'static str,
    /// The [`Fields`] that the function reads, and [`GRID`] and [`INPUTS`].
    pub reads: u32,
    pub writes: Fields,
    pub stack_effect: StackEffect,
    pub run: Box<Body>,
}

impl Function {
    /// The function's number in genes: 28 bits of a hash of its name.
    pub fn code(&self) -> u32 {
        (self.name.bytes().map(u64::from).fold(0, base::mix) >> 36) as u32
    }

    /// Whether a game has all that the function reads.
    pub fn suits(&self, has_grid: bool) -> bool {
        let missing = if has_grid { INPUTS } else { GRID };
        self.reads & missing == 0
    }
}
