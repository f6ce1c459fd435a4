//! `y`: what a program may know of its surroundings. The environment is always empty.

use crate::{Cell, Expense, Halt, Host, Machine, Space, Vector};

const HANDPRINT: Cell = Cell::from_be_bytes(*b"PlBr");
/// `t` works, and `i`, `o` and `=` do not.
const FLAGS: Cell = 1;
const VERSION: Cell = 1;

impl<S: Space> Machine<S> {
    pub(crate) fn report(&mut self, host: &mut impl Host) -> Result<(), Halt> {
        let wanted = self.pointer.pop();
        let (pointer, dimensions) = (&self.pointer, self.dimensions);
        let (bounds, looked_at) = self.space.occupied();
        if looked_at > 0 {
            host.wander(looked_at + pointer.under.len() as u64)?;
        }
        let extent: Vector =
            std::array::from_fn(|axis| bounds.greatest[axis].wrapping_sub(bounds.least[axis]));

        // From the top of the stack down.
        let mut facts = vec![
            FLAGS,
            size_of::<Cell>() as Cell,
            HANDPRINT,
            VERSION,
            0,
            b'/'.into(),
            dimensions as Cell,
            pointer.id,
            0,
        ];
        for vector in [pointer.position, pointer.delta, pointer.offset, bounds.least, extent] {
            facts.extend(vector[..dimensions].iter().rev());
        }
        facts.extend(host.clock());
        facts.push(pointer.under.len() as Cell + 1);
        facts.extend(pointer.under.iter().chain([&pointer.stack]).rev().map(|stack| stack.len() as Cell));
        for argument in host.arguments() {
            facts.extend(argument.bytes().chain([0]).map(Cell::from));
        }
        facts.extend([0; 3]);

        if wanted > 0 {
            let picked = facts.iter().chain(pointer.stack.iter().rev()).nth(wanted as usize - 1).copied();
            return self.push([picked.unwrap_or(0)], host);
        }
        if self.pay(Expense::Push(facts.len() as u64), facts.len(), host)? {
            self.pointer.stack.extend(facts.iter().rev());
        }
        Ok(())
    }
}
