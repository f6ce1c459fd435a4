//! Closures, calls, returns and `...`.

use super::Translator;
use crate::front::Instance;
use crate::front::bytecode::{BY_REFERENCE, BY_VALUE, Op, Word};
use crate::ir::{Call, Exit, Instruction, Operand, Register, Results, Values};
use crate::trap::{Cause, Result};
use crate::value::Value;

impl Translator<'_, '_> {
    /// One of the function's own captures.
    pub(super) fn captured(&mut self, index: usize) -> Operand {
        self.instance.captures[index].map_or_else(
            || {
                let to = self.temporary();
                self.emit(Instruction::Captured { to, index });
                Operand::Register(to)
            },
            Operand::Constant,
        )
    }

    /// The values from a register on. Luau gives one more than their number, or 0 if they run into the open values.
    pub(super) fn values(&mut self, first: Register, count_and_one: usize) -> Result<Values> {
        let (end, pack) = match count_and_one.checked_sub(1) {
            Some(count) => (first + count, None),
            None => self.open_values.take().map(|(end, pack)| (end, Some(pack))).ok_or(Cause::Value)?,
        };
        Ok(Values { fixed: (first..end).map(|register| self.read(register)).collect(), pack })
    }

    pub(super) fn closure(&mut self, word: Word) -> Result<()> {
        let (chunk, prototype) =
            (self.instance.chunk, self.prototype.child_made_by(word).ok_or(Cause::Value)?);
        let captures: Vec<Word> = self.prototype.captures_after(word).collect();
        let is_itself = |capture: &Word| capture.a == BY_VALUE && capture.b == word.a;
        let known = |capture: &Word| match capture.a {
            BY_VALUE if word.op == Op::DupClosure && !is_itself(capture) => {
                self.constant_closures.get(&capture.b).copied()
            }
            BY_VALUE | BY_REFERENCE => None,
            _ => self.instance.captures[capture.b],
        };
        let instance = Instance { chunk, prototype, captures: captures.iter().map(known).collect() };
        let is_constant = captures
            .iter()
            .zip(&instance.captures)
            .all(|(capture, known)| known.is_some() || is_itself(capture));
        if word.op == Op::DupClosure && is_constant {
            let closure = self.snapshot.constant_closure(self.instance.prototype, instance)?;
            self.constant_closures.insert(word.a, closure);
            self.copy(word.a, Operand::Constant(closure));
            return Ok(());
        }
        self.constant_closures.remove(&word.a);
        let mut operands = Vec::new();
        for capture in captures {
            operands.push(match capture.a {
                BY_VALUE => Operand::Register(capture.b),
                BY_REFERENCE => {
                    if self.shared.insert(capture.b) {
                        self.share(capture.b)?;
                    }
                    Operand::Register(self.table_of_shared(capture.b))
                }
                _ => self.captured(capture.b),
            });
        }
        let function = self.snapshot.instances.function_for(instance)?;
        self.write(word.a, Instruction::NewClosure { to: word.a, function, captures: operands });
        Ok(())
    }

    /// Calls, returns, or reads `...`.
    pub(super) fn pass(&mut self, Word { op, a, b, c, .. }: Word) -> Result<()> {
        match (op, b.checked_sub(1)) {
            (Op::GetVarargs, None) => self.open_values = Some((a, self.varargs())),
            (Op::GetVarargs, Some(count)) => {
                for (to, index) in (a..a + count).zip(1..) {
                    let (table, key) =
                        (Operand::Register(self.varargs()), Operand::Constant(Value::count(index)));
                    self.write(to, Instruction::Get { to, table, key });
                }
            }
            (Op::Call, _) => {
                let call = Call { function: self.read(a), arguments: self.values(a + 1, b)? };
                let Some(count) = c.checked_sub(1) else {
                    self.open_values = Some((a, self.results_pack()));
                    self.emit(Instruction::Call { call, results: Results::Packed(self.results_pack()) });
                    return Ok(());
                };
                self.emit(Instruction::Call { call, results: Results::Fixed { first: a, count } });
                (a..a + count).for_each(|register| self.wrote(register));
            }
            _ => {
                let values = self.values(a, b)?;
                let only_results = values.fixed.is_empty() && values.pack == Some(self.results_pack());
                match self
                    .instructions
                    .pop_if(|(_, last)| only_results && matches!(last, Instruction::Call { .. }))
                {
                    Some((_, Instruction::Call { call, .. })) => self.end_block(Exit::ReturnCall(call)),
                    _ => self.end_block(Exit::Return(values)),
                }
            }
        }
        Ok(())
    }
}
