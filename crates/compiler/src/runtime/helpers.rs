//! The functions that native code calls for all but the common cases. Each returns a value, or [`Value::TRAPPED`].

use super::arena::{COUNT, MAX_VALUES, Region, SLOTS, VALUES, WORD};
use super::heap::{NODE, header};
use super::library::BUILTINS;
use crate::ir::Arithmetic;
use crate::native::{self, Caller, IN_REGISTERS};
use crate::runtime::Runtime;
use crate::trap::{Cause, Result};
use crate::value::{Table, Value};

/// A helper. It takes up to three values or plain numbers, and may leave out the last of them.
pub type Helper = extern "C" fn(Caller, Value, Value, Value) -> Value;

/// Defines helpers with the one signature that native code knows.
macro_rules! helpers {
    ($($(#[$about:meta])* fn $name:ident($runtime:ident, $first:pat, $second:pat, $third:pat) $body:block)*) => {$(
        $(#[$about])*
        pub extern "C" fn $name(caller: Caller, first: Value, second: Value, third: Value) -> Value {
            let ($first, $second, $third) = (first, second, third);
            caller.serve(|$runtime| $body)
        }
    )*};
}

fn table_of(value: Value) -> Result<Table> {
    value.as_table().ok_or(Cause::Error.into())
}

/// Notes where a site found its field, so that native code looks there first.
#[inline(always)]
fn note_slot(runtime: &mut Runtime, table: Value, key: Value, Value(site): Value) -> Option<Value> {
    let heap = &mut runtime.heap;
    let (node, value) = heap.find_node(table.as_table()?, key)?;
    heap.arena.set_field(SLOTS + site as u32 * 4, node * NODE);
    Some(value).filter(|value| !value.is_nil())
}

helpers! {
    fn get(runtime, table, key, _) {
        runtime.index(table, key)
    }

    fn get_field(runtime, table, key, site) {
        note_slot(runtime, table, key, site).map_or_else(|| runtime.inherit_at(site.0 as usize, table, key), Ok)
    }

    fn set(runtime, table, key, value) {
        runtime.assign(table, key, value).map(|()| Value::NIL)
    }

    /// Like `set`. The value is being passed.
    fn set_field(runtime, table, key, site) {
        runtime.assign(table, key, runtime.heap.arena.value(VALUES))?;
        note_slot(runtime, table, key, site);
        Ok(Value::NIL)
    }

    fn append(runtime, table, value, _) {
        runtime.heap.append(table_of(table)?, value).map(|()| Value::NIL)
    }

    fn length(runtime, of, _, _) {
        runtime.length(of)
    }

    fn expect_number(_runtime, value, _, _) {
        value.as_number().map(|_| value).ok_or(Cause::Coercion.into())
    }

    fn equal(runtime, left, right, _) {
        runtime.equal(left, right).map(Value::boolean)
    }

    fn less(runtime, left, right, or_equal) {
        runtime.less(left, right, or_equal == Value::TRUE).map(Value::boolean)
    }

    fn concat(runtime, _, _, _) {
        runtime.concat()
    }

    fn clone_template(runtime, template, _, _) {
        runtime.heap.duplicate(table_of(template)?, Region::Work).map(Value::from)
    }

    fn set_list(runtime, table, Value(first), _) {
        runtime.set_list(table_of(table)?, first as u32).map(|()| Value::NIL)
    }

    fn pack(runtime, Value(skipped), _, _) {
        runtime.pack(skipped as u32, 0).map(Value::from)
    }

    /// Adds the values of a pack to those being passed, with nils after them for the arguments in registers.
    fn spread(runtime, pack, _, _) {
        let (heap, pack) = (&mut runtime.heap, table_of(pack)?);
        let (before, count) = (heap.arena.passed_count(), heap.capacity(pack));
        if before + count + IN_REGISTERS > MAX_VALUES {
            return Err(Cause::ManyValues.into());
        }
        heap.arena.copy(heap.item_at(pack, 1), VALUES + before * WORD, count * WORD);
        heap.arena.fill(VALUES + (before + count) * WORD, IN_REGISTERS, Value::NIL);
        heap.arena.set_field(COUNT, before + count);
        Ok(Value::NIL)
    }

    /// Calls what is not a function, with the arguments that are being passed.
    fn call_other(runtime, called, _, _) {
        runtime.call_with_passed(called)
    }

    /// Returns the loop's table, and passes its kind.
    fn begin_loop(runtime, function, state, control) {
        let (kind, table) = runtime.begin_loop([function, state, control])?;
        runtime.heap.arena.pass(&[kind])?;
        Ok(table.into())
    }

    fn step_loop(runtime, kind, table, Value(passed)) {
        runtime.step_loop(kind, table_of(table)?, passed as u32)
    }

    fn out_of_fuel(_runtime, _, _, _) {
        Err(Cause::Work.into())
    }

    fn out_of_stack(_runtime, _, _, _) {
        Err(Cause::Depth.into())
    }

    fn out_of_memory(_runtime, _, _, _) {
        Err(Cause::Memory.into())
    }
}

/// The helper for an operator.
pub fn arithmetic(operator: Arithmetic) -> Helper {
    macro_rules! each {
        ($($operator:ident)*) => {
            match operator {$(
                Arithmetic::$operator => {
                    helpers! {
                        fn calculate(runtime, left, right, _) {
                            runtime.arithmetic(Arithmetic::$operator, left, right)
                        }
                    }
                    calculate
                }
            )*}
        };
    }
    each!(Add Subtract Multiply Divide FloorDivide Modulo Power ConstantPower Negate)
}

/// Puts the arguments that came in registers with the rest, and returns the closure and the number of its code.
#[inline]
fn receive(runtime: &mut Runtime, callee: Value, in_registers: [Value; 4]) -> Result<(Table, usize)> {
    for (index, value) in (0..).zip(in_registers) {
        runtime.heap.arena.set_value(VALUES + index * WORD, value);
    }
    let closure = callee.as_closure().ok_or(Cause::Error)?;
    Ok((closure, runtime.heap.field(closure, header::CODE) as usize))
}

/// The entry of every library function.
pub extern "C" fn call_builtin(
    caller: Caller,
    callee: Value,
    a: Value,
    b: Value,
    c: Value,
    d: Value,
) -> Value {
    caller.serve(|runtime| {
        let (closure, code) = receive(runtime, callee, [a, b, c, d])?;
        runtime.call_builtin(code, closure)
    })
}

/// The entry of every function that has no native code yet.
pub extern "C" fn compile_and_call(
    caller: Caller,
    callee: Value,
    a: Value,
    b: Value,
    c: Value,
    d: Value,
) -> Value {
    caller.serve(|runtime| {
        let (closure, code) = receive(runtime, callee, [a, b, c, d])?;
        runtime.compile(code - BUILTINS.len())?;
        native::enter(runtime, closure, [a, b, c, d])
    })
}
