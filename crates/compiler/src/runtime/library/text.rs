//! The common cases of the `string` library, and the conversions to and from strings.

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
    let text: Option<Vec<u8>> =
        heap.arena.all_passed().map(|code| code.as_whole()?.try_into().ok()).collect();
    heap.strings.intern(&text?).ok()
}

pub fn sub(heap: &mut Heap) -> Option<Value> {
    let mut part = heap.strings.begin();
    let text = heap.text(heap.argument(0))?;
    let first = place(heap, 1, None, text.len())?.max(1);
    let last = place(heap, 2, Some(-1), text.len())?.min(text.len());
    part.extend_from_slice(
        Some(text.get(first - 1..last).unwrap_or_default()).filter(|part| part.len() <= SHORT)?,
    );
    heap.strings.finish(part).ok()
}

/// A search for plain text is made here, and one for a pattern by the interpreter.
pub fn find(runtime: &mut Runtime, closure: Table) -> Result<Value> {
    let heap = &mut runtime.heap;
    let search = || {
        let (text, wanted) = (short_text(heap, 0)?, short_text(heap, 1).filter(|wanted| !wanted.is_empty())?);
        let skipped = place(heap, 2, Some(1), text.len())?.max(1) - 1;
        let is_plain = heap.argument(3).is_truthy() || wanted.iter().all(u8::is_ascii_alphanumeric);
        let found = || {
            text.get(skipped..)?.windows(wanted.len()).position(|part| part[0] == wanted[0] && part == wanted)
        };
        is_plain.then(|| {
            found()
                .map(|offset| [1, wanted.len()].map(|place| Value::count((skipped + offset + place) as u32)))
        })
    };
    match search() {
        Some(Some(ends)) => heap.arena.pass(&ends),
        Some(None) => heap.give(Value::NIL),
        None => runtime.borrow_answer(closure),
    }
}

/// The characters of a string are listed here, and any other matches by the interpreter.
pub fn gmatch(runtime: &mut Runtime, closure: Table) -> Result<Value> {
    let heap = &mut runtime.heap;
    let Some(text) = short_text(heap, 0).filter(|_| short_text(heap, 1) == Some(b".")).map(<[u8]>::to_vec)
    else {
        return runtime.borrow_answer(closure);
    };
    let characters: Vec<Value> =
        text.chunks(1).map(|character| heap.strings.intern(character)).collect::<Result<_>>()?;
    heap.give_matches(&characters, 1)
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
    let mut text = heap.strings.begin();
    let mut pattern = short_text(heap, 0)?.iter();
    let mut used = 0;
    while let Some(&byte) = pattern.next() {
        if byte != b'%' {
            text.push(byte);
            continue;
        }
        used += 1;
        match (pattern.next()?, heap.argument(used).as_whole()) {
            (b'd' | b's' | b'*', Some(whole)) => {
                text.extend_from_slice(itoa::Buffer::new().format(whole).as_bytes())
            }
            (b's' | b'*', None) => text.extend_from_slice(short_text(heap, used)?),
            _ => return None,
        }
    }
    heap.strings.finish(text).ok()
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
    let mut text = runtime.heap.strings.begin();
    match value {
        Value::NIL => text.extend(b"nil"),
        Value::FALSE => text.extend(b"false"),
        Value::TRUE => text.extend(b"true"),
        _ if runtime.append_text(value, &mut text)? => {}
        // It would be an address.
        _ => return Err(Cause::Function.into()),
    }
    let text = runtime.heap.strings.finish(text)?;
    runtime.heap.give(text)
}
