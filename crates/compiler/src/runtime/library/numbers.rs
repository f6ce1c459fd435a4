//! The common cases of the `math` and `bit32` libraries.

use crate::runtime::Heap;
use crate::value::Value;

/// The arguments, if they are exactly so many numbers.
#[inline]
fn numbers<const COUNT: usize>(heap: &Heap) -> Option<[f64; COUNT]> {
    let mut numbers = [0.0; COUNT];
    for (index, number) in (0..).zip(&mut numbers) {
        *number = heap.argument(index).as_number()?;
    }
    (heap.arena.passed_count() as usize == COUNT).then_some(numbers)
}

#[inline]
pub fn of_one(heap: &Heap, function: impl Fn(f64) -> f64) -> Option<Value> {
    let [number] = numbers(heap)?;
    Value::number(function(number))
}

#[inline]
pub fn of_two(heap: &Heap, function: impl Fn(f64, f64) -> f64) -> Option<Value> {
    let [left, right] = numbers(heap)?;
    Value::number(function(left, right))
}

/// The first argument that no later one beats.
#[inline]
pub fn extreme(heap: &Heap, beats: impl Fn(f64, f64) -> bool) -> Option<Value> {
    let mut best = heap.argument(0);
    for argument in heap.arena.all_passed() {
        if beats(argument.as_number()?, best.as_number()?) {
            best = argument;
        }
    }
    best.as_number().map(|_| best)
}

pub fn clamp(heap: &mut Heap) -> Option<Value> {
    let [number, low, high] = numbers(heap).filter(|[_, low, high]| low <= high)?;
    Value::number(number.clamp(low, high))
}

/// An argument as 32 bits. How a huge number wraps is left to the interpreter.
#[inline]
fn bits(heap: &Heap, index: u32) -> Option<u32> {
    Some(heap.argument(index).as_number().filter(|number| number.abs() < 1e15)? as i64 as u32)
}

#[inline]
pub fn of_bits(heap: &Heap, function: impl Fn(u32) -> u32) -> Option<Value> {
    Value::number(function(bits(heap, 0)?).into())
}

#[inline]
pub fn of_all_bits(heap: &Heap, none: u32, combine: impl Fn(u32, u32) -> u32) -> Option<Value> {
    let all =
        (0..heap.arena.passed_count()).try_fold(none, |all, index| Some(combine(all, bits(heap, index)?)));
    Value::number(all?.into())
}

pub fn btest(heap: &mut Heap) -> Option<Value> {
    Some(Value::boolean(of_all_bits(heap, !0, |all, bits| all & bits)? != Value::count(0)))
}

#[inline]
pub fn shift(heap: &Heap, shifted: impl Fn(u32, u32) -> Option<u32>) -> Option<Value> {
    let places = u32::try_from(heap.argument(1).as_whole()?).ok()?;
    Value::number(shifted(bits(heap, 0)?, places).unwrap_or(0).into())
}

/// The lowest bit of the field that the arguments from this index on name, and a mask of its width.
fn field(heap: &Heap, index: u32) -> Option<(u32, u32)> {
    let lowest = u32::try_from(heap.argument(index).as_whole()?).ok()?;
    let width = if heap.arena.passed_count() > index + 1 { heap.argument(index + 1).as_whole()? } else { 1 };
    (width > 0 && lowest + width as u32 <= 32).then(|| (lowest, u32::MAX >> (32 - width)))
}

pub fn extract(heap: &mut Heap) -> Option<Value> {
    let (lowest, mask) = field(heap, 1)?;
    Value::number((bits(heap, 0)? >> lowest & mask).into())
}

pub fn replace(heap: &mut Heap) -> Option<Value> {
    let (lowest, mask) = field(heap, 2)?;
    Value::number((bits(heap, 0)? & !(mask << lowest) | (bits(heap, 1)? & mask) << lowest).into())
}
