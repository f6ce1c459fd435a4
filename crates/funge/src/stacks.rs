//! The stack of stacks: `{`, `}` and `u`.

use crate::machine::OVERHEAD;
use crate::pointer::pop_vector;
use crate::{Cell, Expense, Halt, Host, Machine, Pointer, Space, add};

/// Moves the top `count` cells in their order, with zeros under them if there are too few.
fn move_block(from: &mut Vec<Cell>, to: &mut Vec<Cell>, count: usize) {
    to.resize(to.len() + count.saturating_sub(from.len()), 0);
    to.extend(from.drain(from.len().saturating_sub(count)..));
}

impl<S: Space> Machine<S> {
    /// Pays for as many pushes as the top of the stack says, and only then pops it.
    fn take_count(&mut self, host: &mut impl Host) -> Result<Option<(usize, bool)>, Halt> {
        let count = self.pointer.peek().unsigned_abs() as usize;
        let is_paid = self.pay(Expense::Push(count as u64), count + OVERHEAD, host)?;
        Ok(is_paid.then(|| (count, self.pointer.pop() < 0)))
    }

    pub(crate) fn begin_block(&mut self, host: &mut impl Host) -> Result<(), Halt> {
        let Some((count, is_negative)) = self.take_count(host)? else { return Ok(()) };
        let pointer = &mut self.pointer;
        let mut second = std::mem::take(&mut pointer.stack);
        if is_negative {
            second.resize(second.len() + count, 0);
        } else {
            move_block(&mut second, &mut pointer.stack, count);
        }
        second.extend(&pointer.offset[..self.dimensions]);
        pointer.under.push(second);
        pointer.offset = add(pointer.position, pointer.delta);
        Ok(())
    }

    pub(crate) fn end_block(&mut self, host: &mut impl Host) -> Result<(), Halt> {
        let Some((count, is_negative)) = self.take_count_of_two(host)? else { return Ok(()) };
        let pointer = &mut self.pointer;
        let mut second = pointer.under.pop().unwrap_or_default();
        pointer.offset = pop_vector(&mut second, self.dimensions);
        if is_negative {
            second.truncate(second.len().saturating_sub(count));
        } else {
            move_block(&mut pointer.stack, &mut second, count);
        }
        pointer.stack = second;
        Ok(())
    }

    pub(crate) fn transfer(&mut self, host: &mut impl Host) -> Result<(), Halt> {
        let counted = self.take_count_of_two(host)?;
        let Pointer { stack, under, .. } = &mut self.pointer;
        if let (Some((count, is_negative)), Some(second)) = (counted, under.last_mut()) {
            let (from, to) = if is_negative { (stack, second) } else { (second, stack) };
            to.extend((0..count).map(|_| from.pop().unwrap_or(0)));
        }
        Ok(())
    }

    /// Reflects when there is only one stack.
    fn take_count_of_two(&mut self, host: &mut impl Host) -> Result<Option<(usize, bool)>, Halt> {
        if self.pointer.under.is_empty() {
            self.pointer.reflect();
            return Ok(None);
        }
        self.take_count(host)
    }
}
