//! The common cases of the `string` library, and the conversions to and from strings.

use std::io::Write;

use mlua::MultiValue;

use super::NEXT_MATCH;
use crate::runtime::arena::Region;
use crate::runtime::heap::LIBRARY;
use crate::runtime::strings::Known;
use crate::runtime::{Heap, Runtime};
use crate::trap::{Cause, Result};
use crate::value::{Table, Value};

/// Work on longer strings is left to the interpreter, whose calls are charged by length.
const SHORT: usize = 256;

#[inline]
fn short_text(heap: &Heap, index: u32) -> Option<&[u8]> {
    heap.text(heap.argument(index)).filter(|text| text.len() <= SHORT)
}

/// An argument that is a place in a string from 1, or from its end if it is negative.
#[inline]
fn place(heap: &Heap, index: u32, default: Option<i32>, length: usize) -> Option<usize> {
    let place = heap.whole_argument(index, default).ok()?;
    Some(if place < 0 { (length + 1).saturating_sub(place.unsigned_abs() as usize) } else { place as usize })
}

pub fn len(heap: &mut Heap) -> Option<Value> {
    Some(Value::count(heap.text(heap.argument(0))?.len() as u32))
}

pub fn byte(heap: &mut Heap) -> Option<Value> {
    let text = heap.text(heap.argument(0)).filter(|_| heap.arena.passed_count() <= 2)?;
    Some(Value::count((*text.get(place(heap, 1, Some(1), text.len())?.checked_sub(1)?)?).into()))
}

pub fn char(heap: &mut Heap) -> Option<Value> {
    let text: Option<Vec<u8>> = heap.arena.all_passed().map(|code| code.as_whole()?.try_into().ok()).collect();
    heap.strings.intern(&text?).ok()
}

pub fn sub(heap: &mut Heap) -> Option<Value> {
    let text = heap.strings.text(heap.argument(0))?.clone();
    let first = place(heap, 1, None, text.len())?.max(1);
    let last = place(heap, 2, Some(-1), text.len())?.min(text.len());
    let part = Some(text.get(first - 1..last).unwrap_or_default()).filter(|part| part.len() <= SHORT)?;
    heap.strings.intern(part).ok()
}

pub fn rep(heap: &mut Heap) -> Option<Value> {
    let times = Some(heap.argument(1).as_whole()?.max(0) as usize).filter(|&times| times <= SHORT)?;
    let text = short_text(heap, 0).filter(|text| text.len() * times <= SHORT)?.repeat(times);
    heap.strings.intern(&text).ok()
}

pub fn map(heap: &mut Heap, change: impl Fn(&mut [u8])) -> Option<Value> {
    let mut text = short_text(heap, 0)?.to_vec();
    change(&mut text);
    heap.strings.intern(&text).ok()
}

/// `%d` of a whole number, `%s` of a string, and `%*` of either, which is what `{…}` in backticks becomes.
pub fn format(heap: &mut Heap) -> Option<Value> {
    let mut pattern = short_text(heap, 0)?.iter();
    let mut text = Vec::with_capacity(32);
    let mut used = 0;
    while let Some(&byte) = pattern.next() {
        if byte != b'%' {
            text.push(byte);
            continue;
        }
        used += 1;
        match (pattern.next()?, heap.argument(used).as_whole()) {
            (b'd' | b's' | b'*', Some(whole)) => write!(text, "{whole}").ok()?,
            (b's' | b'*', None) => text.extend_from_slice(short_text(heap, used)?),
            _ => return None,
        }
    }
    heap.strings.intern(&text).ok()
}

pub fn tonumber(heap: &mut Heap) -> Option<Value> {
    let given = Some(heap.argument(0)).filter(|_| heap.arena.passed_count() == 1)?;
    match heap.text(given) {
        Some(digits) if (1..=9).contains(&digits.len()) && digits.iter().all(u8::is_ascii_digit) => {
            Some(Value::count(digits.iter().fold(0, |number, digit| 10 * number + u32::from(digit - b'0'))))
        }
        Some(_) => None,
        None => Some(given.as_number().map_or(Value::NIL, |_| given)),
    }
}

pub fn tostring(runtime: &mut Runtime, _: Table) -> Result<Value> {
    let value = runtime.heap.given(0)?;
    if let Some(handler) = runtime.handler(value, Known::ToString) {
        let text = runtime.call_within(handler, &[value])?;
        return runtime.heap.give(text.as_string().map(|_| text).ok_or(Cause::Metamethod)?);
    }
    let mut text = Vec::new();
    match value {
        Value::NIL => text.extend(b"nil"),
        Value::FALSE => text.extend(b"false"),
        Value::TRUE => text.extend(b"true"),
        _ if runtime.append_text(value, &mut text)? => {}
        // It would be an address.
        _ => return Err(Cause::Function.into()),
    }
    let text = runtime.heap.strings.intern(&text)?;
    runtime.heap.give(text)
}

/// Finds all the matches at once. The iterator captures a list of their packs, and how many of them it has given.
pub fn gmatch(runtime: &mut Runtime, closure: Table) -> Result<Value> {
    let original = runtime.ask_interpreter(closure)?.pop_front();
    let original = original.as_ref().and_then(mlua::Value::as_function).ok_or(Cause::Error)?;
    let matches = runtime.heap.new_table(Region::Work, LIBRARY, 0, 0)?;
    loop {
        let captures: MultiValue = original.call(()).map_err(|_| Cause::Error)?;
        if captures.is_empty() {
            break;
        }
        let captures = runtime.import_results(&captures)?;
        runtime.heap.arena.charge(super::INTERPRETER_STEPS)?;
        runtime.heap.arena.pass(&captures)?;
        let pack = runtime.pack(0, 0)?;
        runtime.heap.append(matches, pack.into())?;
    }
    let heap = &mut runtime.heap;
    let iterator = heap.new_closure(Region::Work, NEXT_MATCH, 2)?;
    heap.set_item(iterator, 1, matches.into());
    heap.set_item(iterator, 2, Value::count(0));
    heap.give(Value::function(iterator))
}

pub fn next_match(Runtime { heap, .. }: &mut Runtime, iterator: Table) -> Result<Value> {
    let (matches, given) = (heap.item(iterator, 1).as_table().ok_or(Cause::Error)?, heap.item(iterator, 2));
    let next = Value(given.0 + 1);
    let Some(pack) = heap.get(matches, next).as_table() else { return heap.arena.pass(&[]) };
    heap.set_item(iterator, 2, next);
    let captures: Vec<Value> = heap.list(pack).collect();
    heap.arena.pass(&captures)
}
