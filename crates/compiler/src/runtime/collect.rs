//! Drops what calls have made and no longer need, so that a state stays one small block of bytes.
//!
//! A state lies at the start of the work region. Most moves leave it referring to nothing beyond its end, and the
//! rest is then dropped by lowering the top. Otherwise what it refers to is copied together.

use rustc_hash::FxHashMap;

use super::arena::{END, LOWEST_CHANGED, NOTHING, Region, TOP, WORD, WORK};
use super::heap::{Heap, NODE, flag, header};
use crate::trap::{Result, Trap};
use crate::value::{Address, RANGE, Table, Value};

/// A bit that every table and function has, and that nil, booleans and most numbers lack.
const OBJECT_BIT: i64 = 0x2000_0000;

/// A place in the work region.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Mark(Address);

impl Mark {
    pub const START: Self = Self(WORK);
}

/// What the work region held at one time.
#[derive(Default)]
pub struct Image {
    bytes: Vec<u8>,
    lowest_changed: Address,
}

/// What a copy is for, which decides what it takes in.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Purpose {
    /// A state, which gets its own copy of each kept table that is not a constant, as it does in the interpreter.
    State,
    /// Moves and results, which may hold anything.
    Results,
    /// What kept tables have come to refer to.
    Keeping,
}

/// One copying of all that some roots refer to.
struct Copying<'a> {
    heap: &'a mut Heap,
    purpose: Purpose,
    /// How far the copies in the work region will move down when they are complete.
    shift: u32,
    /// The copies whose contents are still the originals'.
    unfilled: Vec<Table>,
    /// The copy of each kept table. That stays in use, so it cannot hold its own forwarding address.
    templates: FxHashMap<Table, Table>,
}

impl Heap {
    #[inline]
    pub fn mark_top(&self) -> Mark {
        Mark(self.arena.top())
    }

    #[inline]
    pub fn save(&self, image: &mut Image) {
        image.lowest_changed = self.arena.field(LOWEST_CHANGED);
        image.bytes.clear();
        image.bytes.extend_from_slice(self.arena.bytes(WORK, self.arena.top() - WORK));
    }

    /// Puts back an image that this heap has saved since it was last reset.
    #[inline]
    pub fn restore(&mut self, Image { bytes, lowest_changed }: &Image) {
        self.arena.set_field(LOWEST_CHANGED, *lowest_changed);
        self.arena.bytes_mut(WORK, bytes.len() as u32).copy_from_slice(bytes);
        self.arena.set_field(TOP, WORK + bytes.len() as u32);
    }

    /// Empties the work region.
    pub fn clear_work(&mut self) {
        self.arena.set_field(TOP, WORK);
    }

    /// Whether anything before `end` may refer to what lies beyond it, or to a kept table from `unshared` on.
    #[inline]
    fn may_refer_outside(&self, end: Address, unshared: Address) -> bool {
        self.arena.field(LOWEST_CHANGED) < end && self.has_address_outside(end, unshared)
    }

    /// Looks at every 32 bits alike, which is quick. Half of a number may pass for an address, which does no harm.
    fn has_address_outside(&self, end: Address, unshared: Address) -> bool {
        let halves =
            self.arena.bytes(WORK, end - WORK).as_chunks().0.iter().map(|&half| i32::from_ne_bytes(half));
        // Without this bit, tables and functions fall in the same range.
        let untag = |half: i32| half & !(RANGE as i32);
        let [end, unshared, work] = [end, unshared, WORK].map(|address| untag(address as i32));
        halves
            .map(untag)
            .fold(false, |found, half| found | (half >= end) | ((half >= unshared) & (half < work)))
    }

    /// Drops all that was made after the mark, unless something before it has come to refer to that.
    #[inline]
    pub fn release(&mut self, Mark(end): Mark) {
        if self.arena.top() > end && self.dirty.is_empty() && !self.may_refer_outside(end, WORK) {
            self.arena.set_field(TOP, end);
        }
    }

    /// Makes the state that `start` returned the only thing in the work region.
    pub fn settle_first_state(&mut self, state: Value) -> Result<Value> {
        self.arena.set_field(LOWEST_CHANGED, END);
        self.compact(state, &mut [])
    }

    /// Drops all but the state, and returns where it now is. The mark is where it ended before a move, or
    /// [`Mark::START`] if that is not known.
    #[inline(always)]
    pub fn settle_state(&mut self, mut state: Value, Mark(end): Mark) -> Result<Value> {
        if end == WORK || !self.dirty.is_empty() || self.may_refer_outside(end, self.shared_end) {
            state = self.compact(state, &mut [])?;
        } else {
            self.arena.set_field(TOP, end);
        }
        self.arena.set_field(LOWEST_CHANGED, END);
        Ok(state)
    }

    /// Whether a call has stored something new in a kept table, so that [`Self::keep`] must follow it.
    #[inline]
    pub fn has_new_kept(&self) -> bool {
        !self.dirty.is_empty()
    }

    /// Moves to the kept region what kept tables refer to, and drops all else but the state and these results.
    pub fn keep(&mut self, state: Value, results: &mut [Value]) -> Result<Value> {
        self.arena.set_field(LOWEST_CHANGED, WORK);
        self.compact(state, results)
    }

    fn compact(&mut self, state: Value, results: &mut [Value]) -> Result<Value> {
        let start = self.arena.top();
        let unfilled = std::mem::take(&mut self.dirty);
        let mut copying = Copying {
            heap: self,
            purpose: Purpose::Keeping,
            shift: 0,
            unfilled,
            templates: FxHashMap::default(),
        };
        copying.fill_all()?;
        (copying.purpose, copying.shift) = (Purpose::State, start - WORK);
        let state = copying.copy_of(state)?;
        copying.fill_all()?;
        copying.purpose = Purpose::Results;
        for result in results {
            *result = copying.copy_of(*result)?;
        }
        copying.fill_all()?;
        // The empty list keeps its room for the next time.
        self.dirty = copying.unfilled;
        let length = self.arena.top() - start;
        self.arena.copy(start, WORK, length);
        self.arena.set_field(TOP, WORK + length);
        Ok(state)
    }

    /// Whether nothing in a kept table can ever change, so that states may share it. Marks it so if it is.
    fn find_if_shared(&mut self, table: Table) -> bool {
        if self.has(table, flag::SHARED) {
            return true;
        }
        let mut found = vec![table];
        let mut done = 0;
        while let Some(&next) = found.get(done) {
            done += 1;
            if !self.has(next, flag::FROZEN) {
                return false;
            }
            for part in self.entries(next).flat_map(|(key, value)| [key, value]).filter_map(Value::as_object)
            {
                if !self.has(part, flag::SHARED) && !found.contains(&part) {
                    found.push(part);
                }
            }
        }
        found.into_iter().for_each(|table| self.mark(table, flag::SHARED));
        true
    }
}

impl Copying<'_> {
    /// What a value must become to refer to the copy.
    #[inline]
    fn copy_of(&mut self, value: Value) -> Result<Value> {
        let Some(object) = value.as_object() else { return Ok(value) };
        let is_function = value.as_closure().is_some();
        let copy = self.copy_object(object, is_function)?;
        let address = Table(if copy.0 >= WORK { copy.0 - self.shift } else { copy.0 });
        Ok(if is_function { Value::function(address) } else { address.into() })
    }

    fn copy_object(&mut self, mut object: Table, is_function: bool) -> Result<Table> {
        let heap = &mut *self.heap;
        if heap.has(object, flag::MOVED) {
            object = Table(heap.field(object, header::METATABLE));
            if object.0 >= WORK {
                return Ok(object);
            }
        }
        let is_kept = object.0 < WORK;
        let is_for_state = self.purpose == Purpose::State;
        if let Some(&copy) = self.templates.get(&object).filter(|_| is_kept) {
            return Ok(copy);
        } else if is_kept && (!is_for_state || heap.find_if_shared(object)) {
            return Ok(object);
        } else if is_for_state && is_function {
            return Err(Trap::FunctionInState(heap.field(object, header::CODE)));
        }
        let copy = heap
            .duplicate(object, if self.purpose == Purpose::Keeping { Region::Kept } else { Region::Work })?;
        if self.purpose == Purpose::Keeping {
            heap.mark(copy, flag::KEPT | flag::CHANGING);
        }
        if is_kept {
            self.templates.insert(object, copy);
        } else {
            heap.mark(object, flag::MOVED);
            heap.set_field(object, header::METATABLE, copy.0);
        }
        self.unfilled.push(copy);
        Ok(copy)
    }

    fn fill_all(&mut self) -> Result<()> {
        while let Some(table) = self.unfilled.pop() {
            self.heap.unmark(table, flag::DIRTY);
            if let Some(metatable) = self.heap.metatable(table) {
                let copy = self.copy_of(metatable.into())?;
                self.heap.set_metatable(table, copy.as_table());
            }
            let items = self.heap.capacity(table) + 1;
            let in_nodes = self.heap.node_count(table) * NODE / WORD;
            for (field, count) in [(header::ITEMS, items), (header::NODES, in_nodes)] {
                let first = self.heap.field(table, field);
                if first != NOTHING {
                    self.fill(first, count)?;
                    self.heap.set_field(table, field, first - self.shift);
                }
            }
        }
        Ok(())
    }

    #[inline]
    fn fill(&mut self, first: Address, count: u32) -> Result<()> {
        // Most lists hold only small numbers, which this finds out on vectors.
        if self.heap.arena.values(first, count).fold(0, |all, value| all | value.0) & OBJECT_BIT == 0 {
            return Ok(());
        }
        for at in (0..count).map(|index| first + index * WORD) {
            let value = self.heap.arena.value(at);
            if value.as_object().is_some() {
                let copy = self.copy_of(value)?;
                self.heap.arena.set_value(at, copy);
            }
        }
        Ok(())
    }
}
