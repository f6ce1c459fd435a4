//! The `table` library, save `sort`.

use crate::runtime::arena::{MAX_VALUES, Region, WORD};
use crate::runtime::heap::{LIBRARY, flag, header};
use crate::runtime::strings::Known;
use crate::runtime::{Heap, Runtime};
use crate::trap::{Cause, Result};
use crate::value::{Table, Value};

/// How many items a builtin may copy for one step of work.
const ITEMS_IN_A_STEP: u32 = 8;

fn key(index: i32) -> Value {
    Value::number(index.into()).unwrap_or(Value::NIL)
}

impl Heap {
    /// `table.insert(table, value)`.
    #[inline]
    pub(crate) fn append(&mut self, table: Table, value: Value) -> Result<()> {
        let length = self.length(table)?;
        self.set(table, Value::count(length + 1), value)
    }

    /// The range from the argument at this index, or 1, to the next, or the table's length.
    fn range_arguments(&mut self, table: Table, index: u32) -> Result<std::ops::RangeInclusive<i32>> {
        let length = if self.argument(index + 1).is_nil() { Some(self.length(table)? as i32) } else { None };
        Ok(self.whole_argument(index, Some(1))?..=self.whole_argument(index + 1, length)?)
    }
}

pub fn insert(Runtime { heap, .. }: &mut Runtime, _: Table) -> Result<Value> {
    let table = heap.table_argument(0)?;
    match heap.arena.passed_count() {
        2 => heap.append(table, heap.argument(1))?,
        3 => {
            let (length, place) = (heap.length(table)? as i32, heap.whole_argument(1, None)?);
            if (1..=length).contains(&place) {
                heap.arena.charge((length - place) as u32)?;
                heap.append(table, heap.item(table, length as u32))?;
                let at = heap.item_at(table, place as u32);
                heap.arena.copy(at, at + WORD, (length - place) as u32 * WORD);
            }
            heap.set(table, key(place), heap.argument(2))?;
        }
        _ => return Err(Cause::Error.into()),
    }
    heap.arena.pass(&[])
}

pub fn remove(Runtime { heap, .. }: &mut Runtime, _: Table) -> Result<Value> {
    let table = heap.table_argument(0)?;
    let length = heap.length(table)?;
    let place = heap.whole_argument(1, Some(length as i32))? as u32;
    if !(1..=length).contains(&place) {
        return heap.arena.pass(&[]);
    }
    heap.allow_change(table, &[])?;
    heap.arena.charge((length - place) / ITEMS_IN_A_STEP)?;
    let (removed, at) = (heap.item(table, place), heap.item_at(table, place));
    heap.arena.copy(at + WORD, at, (length - place) * WORD);
    heap.set_item(table, length, Value::NIL);
    heap.give(removed)
}

pub fn move_items(Runtime { heap, .. }: &mut Runtime, _: Table) -> Result<Value> {
    let source = heap.table_argument(0)?;
    let target = if heap.argument(4).is_nil() { source } else { heap.table_argument(4)? };
    let (first, last, to) =
        (heap.whole_argument(1, None)?, heap.whole_argument(2, None)?, heap.whole_argument(3, None)?);
    if last >= first {
        heap.arena.charge(last.abs_diff(first))?;
        let count = last - first + 1;
        heap.allow_change(target, &[])?;
        if to > 0 && to as u32 - 1 <= heap.capacity(target) {
            heap.reserve(target, (to - 1 + count) as u32)?;
        }
        let goes_backwards = source == target && to > first && to <= last;
        for step in (0..count).map(|step| if goes_backwards { count - 1 - step } else { step }) {
            heap.set(target, key(to + step), heap.get(source, key(first + step)))?;
        }
    }
    heap.give(target.into())
}

pub fn create(Runtime { heap, .. }: &mut Runtime, _: Table) -> Result<Value> {
    let count = u32::try_from(heap.whole_argument(0, None)?).map_err(|_| Cause::Error)?;
    let (table, value) = (heap.new_table(Region::Work, LIBRARY, count, 0)?, heap.argument(1));
    if !value.is_nil() {
        heap.arena.fill(heap.item_at(table, 1), count, value);
        heap.set_field(table, header::LENGTH, count);
    }
    heap.give(table.into())
}

pub fn clone(runtime: &mut Runtime, _: Table) -> Result<Value> {
    let clone = runtime.clone_table(runtime.heap.table_argument(0)?)?;
    runtime.heap.give(clone)
}

pub fn clear(Runtime { heap, .. }: &mut Runtime, _: Table) -> Result<Value> {
    heap.clear(heap.table_argument(0)?)?;
    heap.arena.pass(&[])
}

pub fn freeze(runtime: &mut Runtime, _: Table) -> Result<Value> {
    let table = runtime.unprotected(runtime.heap.table_argument(0)?)?;
    runtime.heap.allow_change(table, &[])?;
    runtime.heap.mark(table, flag::FROZEN);
    runtime.heap.give(table.into())
}

pub fn isfrozen(Runtime { heap, .. }: &mut Runtime, _: Table) -> Result<Value> {
    heap.give(Value::boolean(heap.has(heap.table_argument(0)?, flag::FROZEN)))
}

pub fn getn(Runtime { heap, .. }: &mut Runtime, _: Table) -> Result<Value> {
    let length = heap.length(heap.table_argument(0)?)?;
    heap.give(Value::count(length))
}

pub fn maxn(Runtime { heap, .. }: &mut Runtime, _: Table) -> Result<Value> {
    let table = heap.table_argument(0)?;
    heap.arena.charge(heap.capacity(table) + heap.node_count(table))?;
    let keys = heap.entries(table).filter_map(|(key, _)| key.as_number());
    let most = keys.fold(0.0, |most, key| if key > most { key } else { most });
    heap.give(Value::number(most).ok_or(Cause::NotANumber)?)
}

impl Runtime {
    /// Luau's `table.clone`.
    pub fn clone_table(&mut self, table: Table) -> Result<Value> {
        let clone = self.heap.duplicate(self.unprotected(table)?, Region::Work)?;
        self.heap.unmark(clone, flag::FROZEN);
        Ok(clone.into())
    }

    /// The first index from this one on at which a list holds the value, as `table.find` gives it.
    #[inline]
    pub fn find(&mut self, list: Table, wanted: Value, first: u32) -> Result<Option<u32>> {
        for index in first.. {
            let item = self.heap.get(list, Value::count(index));
            if item.is_nil() || self.equal(wanted, item)? {
                self.heap.arena.charge((index - first) / 2)?;
                return Ok((!item.is_nil()).then_some(index));
            }
        }
        Ok(None)
    }
}

pub fn find(runtime: &mut Runtime, _: Table) -> Result<Value> {
    let heap = &runtime.heap;
    let first = u32::try_from(heap.whole_argument(2, Some(1))?).ok().filter(|&first| first > 0);
    let found = runtime.find(heap.table_argument(0)?, heap.given(1)?, first.ok_or(Cause::Error)?)?;
    runtime.heap.give(found.map_or(Value::NIL, Value::count))
}

pub fn concat(runtime: &mut Runtime, _: Table) -> Result<Value> {
    let (table, separator) = (runtime.heap.table_argument(0)?, runtime.heap.argument(1));
    let range = runtime.heap.range_arguments(table, 2)?;
    let (mut text, mut between) = (runtime.heap.strings.begin(), Vec::new());
    if !separator.is_nil() && !runtime.append_text(separator, &mut between)? {
        return Err(Cause::Error.into());
    }
    for index in range.clone() {
        runtime.heap.arena.charge(1 + between.len() as u32 / 64)?;
        if index > *range.start() {
            text.extend_from_slice(&between);
        }
        if !runtime.append_text(runtime.heap.get(table, key(index)), &mut text)? {
            return Err(Cause::Error.into());
        }
    }
    let joined = runtime.heap.strings.finish(text)?;
    runtime.heap.give(joined)
}

pub fn pack(runtime: &mut Runtime, _: Table) -> Result<Value> {
    let (count, pack) = (runtime.heap.arena.passed_count(), runtime.pack(0, 1)?);
    runtime.heap.set(pack, Known::N.into(), Value::count(count))?;
    runtime.heap.give(pack.into())
}

pub fn unpack(Runtime { heap, .. }: &mut Runtime, _: Table) -> Result<Value> {
    let table = heap.table_argument(0)?;
    let range = heap.range_arguments(table, 1)?.take(MAX_VALUES as usize + 1);
    let items: Vec<Value> = range.map(|index| heap.get(table, key(index))).collect();
    heap.arena.charge(items.len() as u32 / ITEMS_IN_A_STEP)?;
    heap.arena.pass(&items)
}
