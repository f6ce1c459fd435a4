//! Reading, writing, measuring and walking tables, without regard to metatables.
//!
//! Only the order of a walk and the length of a list with gaps show how Luau lays a table out. Until the rules look at
//! either, a table is *loose*: small whole keys go straight into its items, however few they are. When they do look,
//! the table's origin turns exact and the game is played again up to there.

use super::arena::{WORD, WORK};
use super::heap::{Heap, flag, header};
use super::nodes::as_index;
use crate::trap::{Cause, Result, Trap};
use crate::value::{Table, Value, WHOLE_LIMIT};

/// A loose table makes room among its items for any key up to this.
const MAX_LOOSE_KEY: u32 = 512;
/// A loose list that grows gets at once the room that others from its origin needed, up to this.
const MAX_USUAL_CAPACITY: u32 = 64;

impl Heap {
    /// Luau's `rawget`.
    #[inline(always)]
    pub fn get(&self, table: Table, key: Value) -> Value {
        if key.0 as u64 <= self.capacity(table).into() {
            return self.item(table, key.0 as u32);
        }
        self.find_node(table, key).map_or(Value::NIL, |(_, value)| value)
    }

    /// Luau's `rawset`.
    #[inline]
    pub(crate) fn set(&mut self, table: Table, key: Value, value: Value) -> Result<()> {
        self.allow_change(table, &[key, value])?;
        self.charge_for_key(table, key)?;
        self.store(table, key, value)
    }

    /// Checks that a table may change, and notes if it will refer to an object.
    #[inline]
    pub(crate) fn allow_change(&mut self, table: Table, stored: &[Value]) -> Result<()> {
        if stored.iter().any(|value| value.as_object().is_some()) {
            self.note_change(table);
        }
        if !self.has(table, flag::FROZEN | flag::KEPT) {
            return Ok(());
        } else if self.has(table, flag::FROZEN) {
            return Err(Cause::Error.into());
        } else if !self.has(table, flag::CHANGING) {
            if self.built_in.borrow().contains(&table) {
                return Err(Trap::ChangesConstant(table));
            }
            self.mark(table, flag::CHANGING);
        }
        let is_new = |value: &Value| value.as_object().is_some_and(|object| object.0 >= WORK);
        if stored.iter().any(is_new) && !self.has(table, flag::DIRTY) {
            self.mark(table, flag::DIRTY);
            self.dirty.push(table);
        }
        Ok(())
    }

    /// Sets a key of a table that may change.
    #[inline]
    pub(crate) fn store(&mut self, table: Table, key: Value, value: Value) -> Result<()> {
        if self.has(table, flag::LISTED) && self.get(table, key).is_nil() {
            self.unmark(table, flag::LISTED);
        }
        let capacity = self.capacity(table);
        let index = as_index(key);
        if let Some(index) = index.filter(|&index| index <= capacity) {
            self.set_item(table, index, value);
            return Ok(());
        } else if key.is_nil() {
            return Err(Cause::Error.into());
        } else if let Some((node, _)) = self.find_node(table, key) {
            return self.set_node(table, node, value);
        } else if self.origins[self.origin(table) as usize].is_exact {
            return self.insert(table, key, value);
        }
        match index {
            // Luau makes a node even for this.
            _ if value.is_nil() => self.mark(table, flag::LOOSE),
            Some(index) if index <= MAX_LOOSE_KEY.max(2 * capacity) => {
                self.grow_loosely(table, index)?;
                self.set_item(table, index, value);
            }
            _ => self.insert(table, key, value)?,
        }
        Ok(())
    }

    #[inline]
    fn grow_loosely(&mut self, table: Table, needed: u32) -> Result<()> {
        let (origin, is_first_time) = (self.origin(table) as usize, !self.has(table, flag::LOOSE));
        let origin = &mut self.origins[origin];
        let capacity = needed.next_power_of_two().max(4).max(origin.usual_capacity);
        origin.usual_capacity = capacity.min(MAX_USUAL_CAPACITY);
        origin.grown += u64::from(is_first_time);
        self.mark(table, flag::LOOSE);
        if self.has(table, flag::KEYED) {
            self.resize(table, self.extent(table, capacity, Value::NIL), self.node_count(table))
        } else {
            self.resize_items(table, capacity)
        }
    }

    /// Sets the item for a key from 1 to the capacity.
    #[inline]
    pub(crate) fn set_item(&mut self, table: Table, key: u32, value: Value) {
        self.arena.set_value(self.item_at(table, key), value);
        let length = self.field(table, header::LENGTH);
        if value.is_nil() {
            self.set_field(table, header::LENGTH, length.min(key - 1));
            if key < length {
                self.mark(table, flag::SCATTERED);
            }
        } else if key == length + 1 {
            self.set_field(table, header::LENGTH, key);
        } else if key > length {
            self.mark(table, flag::SCATTERED);
        }
    }

    /// Makes room among the items for keys up to `last`, as Luau does for a constructor or a move.
    pub(crate) fn reserve(&mut self, table: Table, last: u32) -> Result<()> {
        if last <= self.capacity(table) {
            return Ok(());
        }
        self.resize(table, self.extent(table, last, Value::NIL), self.node_count(table))
    }

    /// Luau's `rawlen`.
    #[inline(always)]
    pub fn length(&mut self, table: Table) -> Result<u32> {
        if self.has(table, flag::SCATTERED) {
            let has_gaps = self.find_length(table)?;
            if self.has(table, flag::SCATTERED) && self.has(table, flag::LOOSE) {
                return Err(self.needs_order(table, Cause::Holes));
            } else if has_gaps {
                return Err(Cause::Holes.into());
            }
        }
        Ok(self.field(table, header::LENGTH))
    }

    /// Brings the length and the flag of a scattered table up to date. Says whether its items have gaps.
    fn find_length(&mut self, table: Table) -> Result<bool> {
        let capacity = self.capacity(table);
        self.arena.charge((capacity + self.node_count(table)) / 8)?;
        let mut items = self.arena.values(self.item_at(table, 1), capacity);
        let length = items.position(Value::is_nil).map_or(capacity, |length| length as u32);
        let has_gaps = items.any(|item| !item.is_nil());
        drop(items);
        self.set_field(table, header::LENGTH, length);
        if !has_gaps && self.nodes(table).all(|(key, _)| as_index(key).is_none()) {
            self.unmark(table, flag::SCATTERED);
        }
        Ok(has_gaps)
    }

    fn needs_order(&self, table: Table, otherwise: Cause) -> Trap {
        let origin = self.origin(table);
        if self.origins[origin as usize].is_loaded { otherwise.into() } else { Trap::NeedsOrder(origin) }
    }

    /// The items from 1 up to the first nil.
    #[inline]
    pub fn list(&self, table: Table) -> impl ExactSizeIterator<Item = Value> + Clone {
        let mut length = self.field(table, header::LENGTH);
        if self.has(table, flag::SCATTERED) {
            while length < self.capacity(table) && !self.item(table, length + 1).is_nil() {
                length += 1;
            }
        }
        self.arena.values(self.field(table, header::ITEMS) + WORD, length)
    }

    /// Appends the items of a list if they are all small whole numbers of 0 or more, and says whether they are.
    #[inline]
    pub fn append_counts(&self, list: Table, counts: &mut Vec<i32>) -> bool {
        let items = self.list(list);
        let are_counts = (0..WHOLE_LIMIT).contains(&items.clone().fold(0, |all, item| all | item.0));
        if are_counts {
            counts.extend(items.map(|item| item.0 as i32));
        }
        are_counts
    }

    /// Every key and value, in an order that the rules must not see.
    #[inline]
    pub fn entries(&self, table: Table) -> impl Iterator<Item = (Value, Value)> {
        let last = self
            .field(table, if self.has(table, flag::SCATTERED) { header::CAPACITY } else { header::LENGTH });
        let items = (1..last + 1).map(move |key| (Value::count(key), self.item(table, key)));
        items.filter(|(_, value)| !value.is_nil()).chain(self.nodes(table))
    }

    /// Makes sure that a walk of the table goes in Luau's order.
    fn check_order(&mut self, table: Table) -> Result<()> {
        if self.has(table, flag::UNORDERED) && self.nodes(table).next().is_some() {
            return Err(Cause::KeyedByTables.into());
        }
        if self.has(table, flag::LOOSE) && !self.has(table, flag::LISTED) {
            if self.has(table, flag::SCATTERED) {
                self.find_length(table)?;
            }
            if self.has(table, flag::SCATTERED) || self.nodes(table).next().is_some() {
                return Err(self.needs_order(table, Cause::LoadedOrder));
            }
        }
        Ok(())
    }

    pub(crate) fn listed_order(&self, table: Table) -> Option<&[Value]> {
        self.origins[self.origin(table) as usize].order.as_deref().filter(|_| self.has(table, flag::LISTED))
    }

    /// The first entry after so many places of a walk: the places up to and including it, its key and its value.
    pub(crate) fn walk(&mut self, table: Table, passed: u32) -> Result<Option<(u32, Value, Value)>> {
        self.check_order(table)?;
        let capacity = self.capacity(table);
        let order = self.listed_order(table);
        let places = order.map_or(capacity + self.node_count(table), |order| order.len() as u32);
        let entry = |place: u32| match order {
            Some(order) => (order[place as usize], self.get(table, order[place as usize])),
            None if place < capacity => (Value::count(place + 1), self.item(table, place + 1)),
            None => self.node(table, place - capacity),
        };
        let mut rest = (passed..places).map(|place| (place + 1, entry(place)));
        let found =
            rest.find(|(_, (_, value))| !value.is_nil()).map(|(place, (key, value))| (place, key, value));
        self.arena.charge(1 + found.map_or(places, |(place, ..)| place).saturating_sub(passed) / 8)?;
        Ok(found)
    }

    /// How many places a walk has passed when it has met this key.
    pub(crate) fn place_of(&mut self, table: Table, key: Value) -> Result<u32> {
        let capacity = self.capacity(table);
        let place = if key.is_nil() {
            Some(0)
        } else if let Some(order) = self.listed_order(table) {
            order.iter().position(|listed| listed.equals(key)).map(|place| place as u32 + 1)
        } else if self.has(table, flag::LOOSE) && key.0 as u64 > u64::from(self.field(table, header::LENGTH))
        {
            return Err(self.needs_order(table, Cause::LoadedOrder));
        } else {
            let in_nodes = || self.find_node(table, key).map(|(node, _)| capacity + node + 1);
            as_index(key).filter(|&index| index <= capacity).or_else(in_nodes)
        };
        let place = place.ok_or(Cause::Error)?;
        self.arena.charge(if self.has(table, flag::LISTED) { place / 8 } else { 0 })?;
        Ok(place)
    }

    /// Luau's `table.clear`, which keeps the room.
    pub(crate) fn clear(&mut self, table: Table) -> Result<()> {
        self.allow_change(table, &[])?;
        let (items, nodes) = self.part_sizes(table);
        self.arena.charge((items + nodes) / 64)?;
        self.arena.fill(self.item_at(table, 0), items / WORD, Value::NIL);
        self.empty_nodes(table, self.node_count(table));
        self.set_field(table, header::LENGTH, 0);
        self.unmark(table, flag::SCATTERED | flag::LISTED | flag::UNORDERED);
        Ok(())
    }
}
