//! Luau's operators on any values, metatables included.

use std::cmp::Ordering;

use super::Runtime;
use super::arena::Region;
use super::heap::{LIBRARY, flag};
use super::strings::{Known, MAX_BYTES};
use crate::ir::Arithmetic;
use crate::trap::{Cause, Result};
use crate::value::{Table, Value};

/// How many metatables Luau follows in search of a key.
const MAX_CHAIN: usize = 100;

/// An operator on two numbers, as Luau works it out.
#[inline]
pub fn calculate(operator: Arithmetic, left: f64, right: f64) -> f64 {
    match operator {
        Arithmetic::Add => left + right,
        Arithmetic::Subtract => left - right,
        Arithmetic::Multiply => left * right,
        Arithmetic::Divide => left / right,
        Arithmetic::FloorDivide => (left / right).floor(),
        Arithmetic::Modulo => left - (left / right).floor() * right,
        Arithmetic::ConstantPower if right == 2.0 => left * left,
        Arithmetic::ConstantPower if right == 0.5 => left.sqrt(),
        Arithmetic::ConstantPower if right == 3.0 => left * left * left,
        // Rules often double, and `pow` gives these exactly but slowly.
        Arithmetic::Power if left == 2.0 && right == f64::from(right as u8 % 32) => {
            f64::from(1_u32 << right as u8)
        }
        Arithmetic::Power | Arithmetic::ConstantPower => left.powf(right),
        Arithmetic::Negate => -left,
    }
}

fn event_of(operator: Arithmetic) -> Known {
    match operator {
        Arithmetic::Add => Known::Add,
        Arithmetic::Subtract => Known::Sub,
        Arithmetic::Multiply => Known::Mul,
        Arithmetic::Divide => Known::Div,
        Arithmetic::FloorDivide => Known::IDiv,
        Arithmetic::Modulo => Known::Mod,
        Arithmetic::Power | Arithmetic::ConstantPower => Known::Pow,
        Arithmetic::Negate => Known::Unm,
    }
}

impl Runtime {
    /// A field of a table's metatable.
    #[inline(always)]
    pub(crate) fn handler(&self, value: Value, event: impl Into<Value>) -> Option<Value> {
        let metatable = self.heap.metatable(value.as_table()?)?;
        Some(self.heap.get(metatable, event.into())).filter(|handler| !handler.is_nil())
    }

    /// The table, unless its metatable is protected.
    #[inline]
    pub(crate) fn unprotected(&self, table: Table) -> Result<Table> {
        self.handler(table.into(), Known::Metatable).map_or(Ok(table), |_| Err(Cause::Error.into()))
    }

    /// `value[key]`.
    #[inline(always)]
    pub fn index(&mut self, value: Value, key: Value) -> Result<Value> {
        let found = self.own(value, key)?;
        if found.is_nil() { self.inherit(value, key) } else { Ok(found) }
    }

    /// What a value holds itself under a key. Anything but a table holds nothing.
    #[inline(always)]
    pub(crate) fn own(&mut self, value: Value, key: Value) -> Result<Value> {
        let Some(table) = value.as_table() else { return Ok(Value::NIL) };
        self.heap.charge_for_key(table, key)?;
        Ok(self.heap.get(table, key))
    }

    /// `value[key]`, where the value does not have the key itself.
    pub(crate) fn inherit(&mut self, mut value: Value, key: Value) -> Result<Value> {
        for _ in 1..MAX_CHAIN {
            value = match self.handler(value, Known::Index) {
                Some(handler) if handler.as_closure().is_some() => {
                    return self.call_within(handler, &[value, key]);
                }
                Some(handler) => handler,
                None if value.as_table().is_some() => return Ok(Value::NIL),
                None => value.as_string().map(|_| self.library.string).ok_or(Cause::Error)?.into(),
            };
            let found = self.own(value, key)?;
            if !found.is_nil() {
                return Ok(found);
            }
        }
        Err(Cause::Error.into())
    }

    /// [`Self::inherit`] at a site with a constant key, which remembers what it found in loaded tables.
    #[inline(always)]
    pub(crate) fn inherit_at(&mut self, site: usize, value: Value, key: Value) -> Result<Value> {
        let metatable = value.as_table().and_then(|table| self.heap.metatable(table));
        match self.inherited[site] {
            Some((known, found)) if Some(known) == metatable => Ok(found),
            known => {
                if known.is_none() {
                    self.inherited[site] = metatable
                        .and_then(|metatable| Some((metatable, self.inherit_constant(metatable, key)?)));
                }
                self.inherit(value, key)
            }
        }
    }

    /// What the tables with this metatable inherit under a key, if that cannot change without a trap.
    fn inherit_constant(&self, mut metatable: Table, key: Value) -> Option<Value> {
        let heap = &self.heap;
        let constant = |table: Table| (table.0 < heap.loaded_end && heap.build_in(table)).then_some(table);
        for _ in 1..MAX_CHAIN {
            let class = constant(heap.get(constant(metatable)?, Known::Index.into()).as_table()?)?;
            match (heap.get(class, key), heap.metatable(class)) {
                (Value::NIL, Some(next)) => metatable = next,
                (found, _) => return Some(found),
            }
        }
        None
    }

    /// `value[key] = content`.
    #[inline]
    pub(crate) fn assign(&mut self, mut value: Value, key: Value, content: Value) -> Result<()> {
        for _ in 0..MAX_CHAIN {
            let table = value.as_table().ok_or(Cause::Error)?;
            self.heap.charge_for_key(table, key)?;
            match self.handler(value, Known::NewIndex).filter(|_| self.heap.get(table, key).is_nil()) {
                None => return self.heap.set(table, key, content),
                Some(handler) if handler.as_closure().is_some() => {
                    return self.call_within(handler, &[value, key, content]).map(drop);
                }
                Some(handler) => value = handler,
            }
        }
        Err(Cause::Error.into())
    }

    #[inline]
    pub(crate) fn arithmetic(&mut self, operator: Arithmetic, left: Value, right: Value) -> Result<Value> {
        if let (Some(left), Some(right)) = (left.as_number(), right.as_number()) {
            return Value::number(calculate(operator, left, right)).ok_or(Cause::NotANumber.into());
        }
        self.call_binary_handler(event_of(operator), left, right)
    }

    fn call_binary_handler(&mut self, event: Known, left: Value, right: Value) -> Result<Value> {
        // Without a handler it is a string that Luau converts, or an error, which the interpreter reports.
        let handler = self.handler(left, event).or(self.handler(right, event)).ok_or(Cause::Coercion)?;
        self.call_within(handler, &[left, right])
    }

    /// `#value`.
    #[inline(always)]
    pub fn length(&mut self, value: Value) -> Result<Value> {
        if let Some(handler) = self.handler(value, Known::Len) {
            let length = self.call_within(handler, &[value, Value::NIL])?;
            return length.as_number().map(|_| length).ok_or(Cause::Error.into());
        }
        self.raw_length(value)
    }

    #[inline(always)]
    pub(crate) fn raw_length(&mut self, value: Value) -> Result<Value> {
        match value.as_table() {
            Some(table) => self.heap.length(table).map(Value::count),
            None => Ok(Value::count(self.heap.text(value).ok_or(Cause::Error)?.len() as u32)),
        }
    }

    /// The handler of a comparison, which both tables must have.
    fn common_handler(&self, event: Value, left: Value, right: Value) -> Option<Value> {
        self.handler(left, event).filter(|&handler| Some(handler) == self.handler(right, event))
    }

    /// `left == right`.
    #[inline]
    pub fn equal(&mut self, left: Value, right: Value) -> Result<bool> {
        match self.heap.strings.eq.and_then(|event| self.common_handler(event, left, right)) {
            Some(handler) => Ok(self.call_within(handler, &[left, right])?.is_truthy()),
            None => Ok(left.equals(right)),
        }
    }

    /// `left < right`, or with `or_equal`, `left <= right`.
    #[inline]
    pub(crate) fn less(&mut self, left: Value, right: Value, or_equal: bool) -> Result<bool> {
        let order = match (left.as_number(), right.as_number()) {
            (Some(left), Some(right)) => left.partial_cmp(&right),
            _ => self.heap.text(left).zip(self.heap.text(right)).map(|(left, right)| left.cmp(right)),
        };
        if let Some(order) = order {
            self.heap.arena.charge(self.heap.text(left).map_or(0, |text| text.len() as u32 / 64))?;
            return Ok(order == Ordering::Less || or_equal && order == Ordering::Equal);
        }
        if let Some(handler) = self.common_handler(Known::Le.into(), left, right).filter(|_| or_equal) {
            return Ok(self.call_within(handler, &[left, right])?.is_truthy());
        }
        let handler = self.common_handler(Known::Lt.into(), left, right).ok_or(Cause::Error)?;
        let arguments = if or_equal { [right, left] } else { [left, right] };
        Ok(self.call_within(handler, &arguments)?.is_truthy() != or_equal)
    }

    /// Appends a string, or a number as Luau writes it. Says whether the value is either.
    pub fn append_text(&mut self, value: Value, text: &mut Vec<u8>) -> Result<bool> {
        if let Some(whole) = value.as_whole() {
            text.extend_from_slice(itoa::Buffer::new().format(whole).as_bytes());
        } else if let Some(part) = self.heap.text(value) {
            text.extend_from_slice(part);
            self.heap.arena.charge(part.len() as u32 / 64)?;
        } else if let Some(number) = value.as_number() {
            text.extend_from_slice(&self.library.write_number(number)?);
            self.heap.arena.charge(16)?;
        } else {
            return Ok(false);
        }
        if text.len() > MAX_BYTES { Err(Cause::Memory.into()) } else { Ok(true) }
    }

    /// The values that are being passed, joined by `..`.
    pub(crate) fn concat(&mut self) -> Result<Value> {
        let mut text = self.heap.strings.begin();
        for index in 0..self.heap.arena.passed_count() {
            if !self.append_text(self.heap.arena.passed(index), &mut text)? {
                let [left, right] = [0, 1].map(|index| self.heap.arena.passed(index));
                return match self.heap.arena.passed_count() {
                    2 => self.call_binary_handler(Known::Concat, left, right),
                    _ => Err(Cause::Metamethod.into()),
                };
            }
        }
        self.heap.strings.finish(text)
    }

    /// The `__call` of a table that is being called, which gets the table before the other arguments.
    #[cold]
    pub(crate) fn pass_to_call_handler(&mut self, called: Value) -> Result<Table> {
        let handler = self.handler(called, Known::Call).and_then(Value::as_closure).ok_or(Cause::Error)?;
        let arguments: Vec<Value> = [called].into_iter().chain(self.heap.arena.all_passed()).collect();
        self.heap.arena.pass(&arguments)?;
        Ok(handler)
    }

    /// A pack of the values that are being passed, without the first few.
    #[inline]
    pub(crate) fn pack(&mut self, skipped: u32, keys: u32) -> Result<Table> {
        let count = self.heap.arena.passed_count().saturating_sub(skipped);
        let pack = self.heap.new_table(Region::Work, LIBRARY, count, keys)?;
        for key in 1..=count {
            self.heap.set_item(pack, key, self.heap.arena.passed(skipped + key - 1));
        }
        Ok(pack)
    }

    /// Stores the values that are being passed as the items of a new table from `first` on.
    pub(crate) fn set_list(&mut self, table: Table, first: u32) -> Result<()> {
        let count = self.heap.arena.passed_count();
        debug_assert!(!self.heap.has(table, flag::KEPT | flag::FROZEN));
        self.heap.reserve(table, first - 1 + count)?;
        for index in 0..count {
            self.heap.set_item(table, first + index, self.heap.arena.passed(index));
        }
        Ok(())
    }
}
