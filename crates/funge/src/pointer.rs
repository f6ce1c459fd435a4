//! An instruction pointer with its stack of stacks.

use crate::{Cell, Vector};

#[derive(Clone, Debug, Default)]
pub struct Pointer {
    pub id: Cell,
    pub position: Vector,
    pub delta: Vector,
    /// What `g` and `p` add to their address.
    pub offset: Vector,
    pub in_string: bool,
    /// The top stack, bottom first.
    pub stack: Vec<Cell>,
    /// The stacks under it, bottom first.
    pub under: Vec<Vec<Cell>>,
}

impl Pointer {
    /// An empty stack gives 0.
    #[inline(always)]
    pub fn pop(&mut self) -> Cell {
        self.stack.pop().unwrap_or(0)
    }

    #[inline(always)]
    pub fn peek(&self) -> Cell {
        self.stack.last().copied().unwrap_or(0)
    }

    #[inline(always)]
    pub fn reflect(&mut self) {
        self.delta = self.delta.map(Cell::wrapping_neg);
    }

    /// How many cells all its stacks hold.
    pub fn cells(&self) -> usize {
        self.stack.len() + self.under.iter().map(Vec::len).sum::<usize>()
    }
}

/// The last axis is on top.
#[inline(always)]
pub fn pop_vector(stack: &mut Vec<Cell>, dimensions: usize) -> Vector {
    let mut vector = Vector::default();
    for part in vector[..dimensions].iter_mut().rev() {
        *part = stack.pop().unwrap_or(0);
    }
    vector
}
