//! Jumps, tests and numeric loops.

use super::Translator;
use crate::front::bytecode::{Op, Word};
use crate::ir::{Arithmetic, Exit, Instruction, Label, Operand, Register, Test};
use crate::trap::{Cause, Result};
use crate::value::Value;

impl Translator<'_, '_> {
    /// The label by which to go on at a place, through a block of its own if something must happen on the way.
    pub(super) fn edge(&mut self, target: usize, counts_turn: bool) -> Result<Label> {
        let newly_shared: Vec<Register> = self.starts[&target].difference(&self.shared).copied().collect();
        let ticks = counts_turn && target <= self.place;
        if newly_shared.is_empty() && !ticks {
            return Ok(self.labels[&target]);
        }
        let label = self.new_label();
        let interrupted = (std::mem::replace(&mut self.label, label), std::mem::take(&mut self.instructions));
        newly_shared.into_iter().try_for_each(|register| self.share(register))?;
        if ticks {
            self.emit(Instruction::Tick);
        }
        self.end_block(Exit::Jump(self.labels[&target]));
        (self.label, self.instructions) = interrupted;
        Ok(label)
    }

    pub(super) fn jump(&mut self, target: usize) -> Result<()> {
        let label = self.edge(target, true)?;
        self.end_block(Exit::Jump(label));
        Ok(())
    }

    /// Jumps if the test comes out as `jumps_if`.
    pub(super) fn branch(&mut self, word: Word, test: Test, jumps_if: bool) -> Result<()> {
        let (jump, on) = (self.edge(word.target.ok_or(Cause::Value)?, true)?, self.edge(word.next, true)?);
        let (yes, no) = if jumps_if { (jump, on) } else { (on, jump) };
        self.end_block(Exit::Branch { test, yes, no });
        Ok(())
    }

    pub(super) fn comparison(&mut self, word: Word) -> Result<()> {
        let (left, other) = (self.read(word.a), (word.aux & 0xff_ffff) as usize);
        let (test, jumps_if) = match word.op {
            Op::JumpIf | Op::JumpIfNot => (Test::Truthy(left), word.op == Op::JumpIf),
            Op::JumpIfEq | Op::JumpIfNotEq => (Test::Equal(left, self.read(other)), word.op == Op::JumpIfEq),
            Op::JumpIfLt | Op::JumpIfNotLt => (Test::Less(left, self.read(other)), word.op == Op::JumpIfLt),
            Op::JumpIfLe | Op::JumpIfNotLe => {
                (Test::LessOrEqual(left, self.read(other)), word.op == Op::JumpIfLe)
            }
            op => {
                let constant = match op {
                    Op::JumpXEqKNil => Value::NIL,
                    Op::JumpXEqKB => Value::boolean(other & 1 != 0),
                    _ => self.constant(other)?,
                };
                (Test::Equal(left, Operand::Constant(constant)), word.aux >> 31 == 0)
            }
        };
        self.branch(word, test, jumps_if)
    }

    /// `and` and `or` of values that are at hand.
    pub(super) fn choose(&mut self, Word { op, a, b, c, .. }: Word) -> Result<()> {
        let left = self.read(b);
        let right = if matches!(op, Op::And | Op::Or) { self.read(c) } else { self.constant_operand(c)? };
        let [yes, no, after] = [(); 3].map(|()| self.new_label());
        self.end_block(Exit::Branch { test: Test::Truthy(left), yes, no });
        let choices = if matches!(op, Op::And | Op::AndK) { [right, left] } else { [left, right] };
        for (label, from) in [yes, no].into_iter().zip(choices) {
            self.label = label;
            self.copy(a, from);
            self.end_block(Exit::Jump(after));
        }
        self.label = after;
        Ok(())
    }

    pub(super) fn numeric_loop(&mut self, word: Word) -> Result<()> {
        let [limit, step, index] = [0, 1, 2].map(|offset| Operand::Register(word.a + offset));
        let jump = self.edge(word.target.ok_or(Cause::Value)?, true)?;
        let on = self.edge(word.next, true)?;
        let (yes, no) = if word.op == Op::ForNPrep { (on, jump) } else { (jump, on) };
        if word.op == Op::ForNPrep {
            (word.a..word.a + 3).for_each(|register| self.emit(Instruction::ExpectNumber(register)));
        } else {
            self.emit(Instruction::Arithmetic {
                to: word.a + 2,
                operator: Arithmetic::Add,
                left: index,
                right: step,
            });
        }
        let [upwards, downwards] = [(); 2].map(|()| self.new_label());
        self.end_block(Exit::Branch {
            test: Test::Less(Operand::Constant(Value(0)), step),
            yes: upwards,
            no: downwards,
        });
        for (label, test) in
            [(upwards, Test::LessOrEqual(index, limit)), (downwards, Test::LessOrEqual(limit, index))]
        {
            self.label = label;
            self.end_block(Exit::Branch { test, yes, no });
        }
        Ok(())
    }
}
