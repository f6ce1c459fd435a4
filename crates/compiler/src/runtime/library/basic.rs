//! The global functions.

use crate::runtime::strings::Known;
use crate::runtime::{Heap, Runtime};
use crate::trap::{Cause, Result};
use crate::value::{Table, Value};

pub fn assert(runtime: &mut Runtime, _: Table) -> Result<Value> {
    Some(runtime.heap.argument(0)).filter(|claim| claim.is_truthy()).ok_or(Cause::Error.into())
}

/// `pcall` and `xpcall`, whose own arguments are so many. An error is a trap, and the interpreter then catches it.
pub fn protected_call(runtime: &mut Runtime, own: u32) -> Result<Value> {
    let heap = &runtime.heap;
    if heap.argument(own - 1).as_closure().is_none() {
        return Err(Cause::Error.into());
    }
    let arguments: Vec<Value> = heap.arena.all_passed().skip(own as usize).collect();
    runtime.call_within(heap.argument(0), &arguments)?;
    let results: Vec<Value> = [Value::TRUE].into_iter().chain(runtime.heap.arena.all_passed()).collect();
    runtime.heap.arena.pass(&results)
}

pub fn select(Runtime { heap, .. }: &mut Runtime, _: Table) -> Result<Value> {
    let count = heap.arena.passed_count() as i32;
    if heap.argument(0) == Known::Hash.into() {
        return heap.give(Value::count(count as u32 - 1));
    }
    let first = heap.whole_argument(0, None)?;
    let first = if first < 0 { count + first } else { first };
    if first < 1 {
        return Err(Cause::Error.into());
    }
    let rest: Vec<Value> = heap.arena.all_passed().skip(first as usize).collect();
    heap.arena.pass(&rest)
}

pub fn type_of(heap: &mut Heap) -> Option<Value> {
    let value = heap.given(0).ok()?;
    let kinds = [
        (value.as_number().is_some(), Known::Number),
        (value.as_table().is_some(), Known::Table),
        (value.as_string().is_some(), Known::String),
        (value.as_boolean().is_some(), Known::Boolean),
        (value.as_closure().is_some(), Known::Function),
    ];
    Some(kinds.into_iter().find(|(is, _)| *is).map_or(Known::Nil, |(_, kind)| kind).into())
}

pub fn next(Runtime { heap, .. }: &mut Runtime, _: Table) -> Result<Value> {
    let table = heap.table_argument(0)?;
    let passed = heap.place_of(table, heap.argument(1))?;
    match heap.walk(table, passed)? {
        Some((_, key, value)) => heap.arena.pass(&[key, value]),
        None => heap.give(Value::NIL),
    }
}

pub fn next_item(Runtime { heap, .. }: &mut Runtime, _: Table) -> Result<Value> {
    let key = Value::number(f64::from(heap.whole_argument(1, None)?) + 1.0).ok_or(Cause::Error)?;
    let value = heap.get(heap.table_argument(0)?, key);
    heap.arena.pass(&[key, value][..if value.is_nil() { 0 } else { 2 }])
}

pub fn pairs(Runtime { heap, library, .. }: &mut Runtime, _: Table) -> Result<Value> {
    heap.arena.pass(&[library.pairs_next, heap.table_argument(0)?.into(), Value::NIL])
}

pub fn ipairs(Runtime { heap, library, .. }: &mut Runtime, _: Table) -> Result<Value> {
    heap.arena.pass(&[library.ipairs_next, heap.table_argument(0)?.into(), Value::count(0)])
}

pub fn rawequal(Runtime { heap, .. }: &mut Runtime, _: Table) -> Result<Value> {
    heap.give(Value::boolean(heap.given(0)?.equals(heap.given(1)?)))
}

pub fn rawget(Runtime { heap, .. }: &mut Runtime, _: Table) -> Result<Value> {
    let (table, key) = (heap.table_argument(0)?, heap.given(1)?);
    heap.charge_for_key(table, key)?;
    heap.give(heap.get(table, key))
}

pub fn rawlen(runtime: &mut Runtime, _: Table) -> Result<Value> {
    let length = runtime.raw_length(runtime.heap.argument(0))?;
    runtime.heap.give(length)
}

pub fn rawset(Runtime { heap, .. }: &mut Runtime, _: Table) -> Result<Value> {
    let table = heap.table_argument(0)?;
    heap.set(table, heap.given(1)?, heap.given(2)?)?;
    heap.give(table.into())
}

pub fn getmetatable(runtime: &mut Runtime, _: Table) -> Result<Value> {
    let value = runtime.heap.given(0)?;
    if value.as_string().is_some() {
        return Err(Cause::Function.into());
    }
    let metatable = value.as_table().and_then(|table| runtime.heap.metatable(table)).map(Value::from);
    runtime.heap.give(runtime.handler(value, Known::Metatable).or(metatable).unwrap_or(Value::NIL))
}

pub fn setmetatable(runtime: &mut Runtime, _: Table) -> Result<Value> {
    let table = runtime.unprotected(runtime.heap.table_argument(0)?)?;
    let heap = &mut runtime.heap;
    let given = heap.given(1)?;
    let metatable = if given.is_nil() { None } else { Some(heap.table_argument(1)?) };
    heap.allow_change(table, &[given])?;
    heap.set_metatable(table, metatable);
    heap.give(table.into())
}
