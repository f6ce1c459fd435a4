//! Where each block of a function goes among JavaScript's loops and labelled blocks, since it has no `goto`.
//!
//! This follows the dominator tree. A block with one way in is written where it is entered. A *join* follows a labelled
//! block in its dominator, which is left by `break`. A block that is jumped back to heads a loop. That suffices because
//! Luau has no `goto` either, so every loop has one way in.

use crate::ir::{Exit, Function, Label};

pub struct Structure {
    /// The place of each block in reverse postorder.
    ranks: Vec<usize>,
    ways_in: Vec<usize>,
    pub heads_loop: Vec<bool>,
    /// The joins that each block dominates directly, in order.
    pub joins: Vec<Vec<Label>>,
    /// How many blocks each one dominates.
    pub sizes: Vec<usize>,
}

/// How to go from one block to another.
pub enum Way {
    Continue,
    Break,
    Inline,
}

fn successors(exit: &Exit) -> Vec<Label> {
    match *exit {
        Exit::Jump(target) => vec![target],
        Exit::Branch { yes, no, .. } => vec![yes, no],
        Exit::Next { body, done, .. } => vec![body, done],
        Exit::Return(_) | Exit::ReturnCall(_) => Vec::new(),
    }
}

fn reverse_postorder(function: &Function) -> Vec<Label> {
    let mut is_met = vec![false; function.blocks.len()];
    let mut order = Vec::new();
    let mut path = vec![(0, successors(&function.blocks[0].exit.1))];
    while let Some((block, untried)) = path.last_mut() {
        match untried.pop() {
            Some(next) if std::mem::replace(&mut is_met[next], true) => {}
            Some(next) => path.push((next, successors(&function.blocks[next].exit.1))),
            None => {
                order.push(*block);
                path.pop();
            }
        }
    }
    order.reverse();
    order
}

impl Structure {
    pub fn of(function: &Function) -> Self {
        let count = function.blocks.len();
        let order = reverse_postorder(function);
        let mut ranks = vec![0; count];
        for (rank, &block) in order.iter().enumerate() {
            ranks[block] = rank;
        }
        // A jump back changes no dominator, so one pass in this order finds them all.
        let (mut dominators, mut ways_in, mut heads_loop) =
            (vec![0; count], vec![0; count], vec![false; count]);
        for &block in &order {
            for next in successors(&function.blocks[block].exit.1) {
                if ranks[next] <= ranks[block] {
                    heads_loop[next] = true;
                    continue;
                }
                let mut pair = [block, if ways_in[next] == 0 { block } else { dominators[next] }];
                while pair[0] != pair[1] {
                    let later = usize::from(ranks[pair[1]] > ranks[pair[0]]);
                    pair[later] = dominators[pair[later]];
                }
                dominators[next] = pair[0];
                ways_in[next] += 1;
            }
        }
        let (mut joins, mut sizes) = (vec![Vec::new(); count], vec![1; count]);
        for &block in order.iter().filter(|&&block| ways_in[block] > 1) {
            joins[dominators[block]].push(block);
        }
        for &block in order[1..].iter().rev() {
            sizes[dominators[block]] += sizes[block];
        }
        Self { ranks, ways_in, heads_loop, joins, sizes }
    }

    pub fn way(&self, from: Label, to: Label) -> Way {
        if self.ranks[to] <= self.ranks[from] {
            Way::Continue
        } else if self.ways_in[to] > 1 {
            Way::Break
        } else {
            Way::Inline
        }
    }
}
