//! `for … in` loops.
//!
//! A loop has three registers: its kind, a table, and how many places of the table it has passed. Whatever its kind,
//! native code takes the table's next item while there is one, and asks for help only beyond them.

use super::Runtime;
use super::arena::Region;
use super::heap::{LIBRARY, flag};
use super::strings::Known;
use crate::trap::{Cause, Result};
use crate::value::{Table, Value};

/// The kind of a loop over all of a table.
pub const OVER_ALL: Value = Value::NIL;
/// The kind of an `ipairs` loop.
pub const OVER_LIST: Value = Value::FALSE;
/// The kind of a loop that calls a function. Its table seems empty, and hides the function and its two arguments.
const BY_FUNCTION: Value = Value::TRUE;
/// Unless a table has one of these, a loop is done after its items.
pub const NOT_ONLY_A_LIST: u32 = flag::SCATTERED | flag::KEYED | flag::HAS_METATABLE;

impl Runtime {
    /// The kind and the table of a loop over the three values after `in`.
    pub(crate) fn begin_loop(&mut self, mut values: [Value; 3]) -> Result<(Value, Table)> {
        if let Some(handler) = self.handler(values[0], Known::Iter) {
            self.call_within(handler, &values[..1])?;
            values = [0, 1, 2].map(|index| self.result(index));
        } else if let Some(table) =
            values[0].as_table().filter(|_| self.handler(values[0], Known::Call).is_none())
        {
            return Ok((OVER_ALL, table));
        }
        let [function, state, control] = values;
        match state.as_table() {
            Some(table) if self.library.is_next(&self.heap, function) && control.is_nil() => {
                Ok((OVER_ALL, table))
            }
            Some(table) if function == self.library.ipairs_next && control == Value(0) => {
                Ok((OVER_LIST, table))
            }
            _ => {
                let holder = self.heap.new_table(Region::Work, LIBRARY, 3, 0)?;
                for (key, value) in (1..).zip(values) {
                    self.heap.arena.set_value(self.heap.item_at(holder, key), value);
                }
                self.heap.mark(holder, flag::SCATTERED);
                Ok((BY_FUNCTION, holder))
            }
        }
    }

    /// One turn of a loop. Passes the values of its variables and returns the places passed, or returns nil.
    pub(crate) fn step_loop(&mut self, kind: Value, table: Table, passed: u32) -> Result<Value> {
        self.heap.arena.charge(1)?;
        if kind == BY_FUNCTION {
            let [function, state, control] = [1, 2, 3].map(|key| self.heap.item(table, key));
            if function.as_closure().is_none() && self.handler(function, Known::Call).is_none() {
                return Err(Cause::Error.into());
            }
            let control = self.call_within(function, &[state, control])?;
            self.heap.arena.set_value(self.heap.item_at(table, 3), control);
            return Ok(if control.is_nil() { control } else { Value(0) });
        }
        let next = if kind == OVER_LIST {
            let key = Value::count(passed + 1);
            Some((passed + 1, key, self.heap.get(table, key))).filter(|(.., value)| !value.is_nil())
        } else {
            self.heap.walk(table, passed)?
        };
        let Some((passed, key, value)) = next else { return Ok(Value::NIL) };
        self.heap.arena.pass(&[key, value])?;
        Ok(Value::count(passed))
    }
}
