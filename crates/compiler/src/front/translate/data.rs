//! Constants, variables, arithmetic and constructors.

use super::{CONTENT, Translator};
use crate::front::bytecode::{Constant, Op, Word};
use crate::front::flow;
use crate::ir::{Arithmetic, Instruction, Operand};
use crate::runtime::arena::Region;
use crate::runtime::heap::Origin;
use crate::trap::{Cause, Result};
use crate::value::{Table, Value};

impl Translator<'_, '_> {
    pub(super) fn constant(&mut self, place: usize) -> Result<Value> {
        match &self.prototype.constants[place] {
            Constant::Nil => Ok(Value::NIL),
            Constant::Boolean(flag) => Ok(Value::boolean(*flag)),
            Constant::Number(number) => Value::number(*number).ok_or(Cause::NotANumber.into()),
            Constant::String(text) => self.snapshot.heap.strings.intern(text),
            _ => Err(Cause::Value.into()),
        }
    }

    pub(super) fn constant_operand(&mut self, place: usize) -> Result<Operand> {
        self.constant(place).map(Operand::Constant)
    }

    pub(super) fn global(&mut self, place: usize) -> Result<Operand> {
        match &self.prototype.constants[place] {
            Constant::String(name) => self.snapshot.global(self.instance.chunk, name).map(Operand::Constant),
            _ => Err(Cause::Value.into()),
        }
    }

    pub(super) fn key(&mut self, word: Word) -> Result<Operand> {
        match word.op {
            Op::GetTable | Op::SetTable => Ok(self.read(word.c)),
            Op::GetTableN | Op::SetTableN => Ok(Operand::Constant(Value::count(word.c as u32 + 1))),
            _ => self.constant_operand(word.aux as usize),
        }
    }

    pub(super) fn arithmetic(&mut self, Word { op, a, b, c, .. }: Word) -> Result<()> {
        let operator = match op {
            Op::Add | Op::AddK => Arithmetic::Add,
            Op::Sub | Op::SubK | Op::SubRk => Arithmetic::Subtract,
            Op::Mul | Op::MulK => Arithmetic::Multiply,
            Op::Div | Op::DivK | Op::DivRk => Arithmetic::Divide,
            Op::IDiv | Op::IDivK => Arithmetic::FloorDivide,
            Op::Mod | Op::ModK => Arithmetic::Modulo,
            Op::Pow => Arithmetic::Power,
            Op::PowK => Arithmetic::ConstantPower,
            _ => return Err(Cause::Value.into()),
        };
        let left = if matches!(op, Op::SubRk | Op::DivRk) { self.constant_operand(b)? } else { self.read(b) };
        let ends_in_constant =
            matches!(op, Op::AddK | Op::SubK | Op::MulK | Op::DivK | Op::IDivK | Op::ModK | Op::PowK);
        let right = if ends_in_constant { self.constant_operand(c)? } else { self.read(c) };
        self.write(a, Instruction::Arithmetic { to: a, operator, left, right });
        Ok(())
    }

    /// Reads or writes a variable that is not in a register.
    pub(super) fn variable(&mut self, word: Word) -> Result<()> {
        let Word { op, a, b, aux, .. } = word;
        match op {
            Op::GetGlobal => {
                let from = self.global(aux as usize)?;
                self.copy(a, from);
            }
            Op::GetImport => {
                // Up to three names of ten bits each, after their number.
                let [first, fields @ ..] = [20, 10, 0].map(|shift| (aux >> shift & 0x3ff) as usize);
                let from = self.global(first)?;
                self.emit(Instruction::Copy { to: a, from });
                for &field in &fields[..(aux >> 30) as usize - 1] {
                    let key = self.constant_operand(field)?;
                    self.emit(Instruction::Get { to: a, table: Operand::Register(a), key });
                }
                self.wrote(a);
            }
            Op::GetUpval => match (self.captured(b), self.prototype.shares[b]) {
                (table, true) => self.write(a, Instruction::Get { to: a, table, key: CONTENT }),
                (from, false) => self.copy(a, from),
            },
            Op::SetUpval => {
                let (table, value) = (self.captured(b), self.read(a));
                self.emit(Instruction::Set { table, key: CONTENT, value });
            }
            // The globals are frozen, so this is an error, as it is to index nil.
            Op::SetGlobal => self.emit(Instruction::Set {
                table: Operand::Constant(Value::NIL),
                key: CONTENT,
                value: CONTENT,
            }),
            _ => {
                let mut still_shared = self.shared.clone();
                flow::apply(self.prototype, word, &mut still_shared);
                for register in &self.shared - &still_shared {
                    self.read(register);
                }
            }
        }
        Ok(())
    }

    /// The table that a constructor starts from, laid out as Luau does it.
    pub(super) fn template(&mut self, word: Word) -> Result<Table> {
        let origin = self.snapshot.heap.add_origin(Origin::default())?;
        if word.op == Op::NewTable {
            let keys = word.b.checked_sub(1).map_or(0, |power| 1 << power);
            return self.snapshot.heap.new_table(Region::Kept, origin, word.aux, keys);
        }
        let Constant::Record(fields) = &self.prototype.constants[word.d as usize] else {
            return Err(Cause::Value.into());
        };
        let template = self.snapshot.heap.new_table(Region::Kept, origin, 0, fields.len() as u32)?;
        let mut absent = Vec::new();
        for &(key, value) in fields {
            let (key, value) =
                (self.constant(key)?, value.map_or(Ok(Value(0)), |value| self.constant(value))?);
            absent.extend(value.is_nil().then_some(key));
            self.snapshot.heap.store(template, key, if value.is_nil() { Value(0) } else { value })?;
        }
        absent.into_iter().try_for_each(|key| self.snapshot.heap.store(template, key, Value::NIL))?;
        Ok(template)
    }
}
