//! The hash part of a table.
//!
//! A loop meets keys in the order of their nodes, and rules may depend on that order. So a key goes to the very node,
//! and a table grows at the very moment, that it would in Luau.

use super::arena::{NOTHING, WORD};
use super::heap::{Heap, LINK, NODE, flag, header};
use crate::trap::Result;
use crate::value::{Address, Table, Value};

/// Luau keeps no larger key in the list part of a table.
const MAX_INDEX: u32 = 1 << 26;

/// The key as an index into a list, if it can be one.
#[inline]
pub fn as_index(key: Value) -> Option<u32> {
    (1..=i64::from(MAX_INDEX)).contains(&key.0).then_some(key.0 as u32)
}

/// Luau's hash of a number, which leaves out the sign.
#[inline]
fn hash_number(number: f64) -> u32 {
    let mix = |into: u32, from: u32, shift: u32| (into ^ (from >> shift)).wrapping_mul(0x5bd1_e995);
    let bits = number.abs().to_bits();
    let low = mix(bits as u32, (bits >> 32) as u32, 18);
    let high = mix((bits >> 32) as u32, low, 22);
    mix(high, mix(low, high, 17), 19)
}

/// The largest power of two that these indices fill more than half of, and how many of them lie within it.
fn best_capacity(indices: impl Iterator<Item = u32>) -> (u32, u32) {
    let mut by_power = [0; MAX_INDEX.ilog2() as usize + 1];
    for index in indices {
        by_power[index.next_power_of_two().ilog2() as usize] += 1;
    }
    let (mut best, mut within) = ((0, 0), 0);
    for (power, count) in by_power.into_iter().enumerate() {
        within += count;
        if count > 0 && within > (1 << power) / 2 {
            best = (1 << power, within);
        }
    }
    best
}

impl Heap {
    /// The node at which the search for a key begins.
    #[inline(always)]
    fn home(&self, table: Table, key: Value) -> u32 {
        let hash =
            key.as_string().map_or_else(|| self.hash_of_other(key), |string| self.strings.hash(string));
        hash & (self.field(table, header::MASK) / NODE)
    }

    fn hash_of_other(&self, key: Value) -> u32 {
        if let Some(number) = key.as_number() {
            hash_number(number)
        } else if let Some(object) = key.as_object() {
            // All that may move share one chain, which `charge_for_key` pays for.
            if self.has(object, flag::FIXED) { hash_number(object.0.into()) } else { 0 }
        } else {
            u32::from(key == Value::TRUE)
        }
    }

    /// Counts the search for a key as work, if it may go through all the nodes.
    #[inline]
    pub(crate) fn charge_for_key(&mut self, table: Table, key: Value) -> Result<()> {
        match key.as_object() {
            Some(object) if !self.has(object, flag::FIXED) => self.arena.charge(self.node_count(table) / 8),
            _ => Ok(()),
        }
    }

    /// The address of a node's key. Its value follows.
    #[inline]
    pub(crate) fn node_at(&self, table: Table, node: u32) -> Address {
        self.field(table, header::NODES) + node * NODE
    }

    #[inline]
    pub(crate) fn node(&self, table: Table, node: u32) -> (Value, Value) {
        let at = self.node_at(table, node);
        (self.arena.value(at), self.arena.value(at + WORD))
    }

    /// The keys and values in the nodes, in their order.
    #[inline]
    pub(crate) fn nodes(&self, table: Table) -> impl DoubleEndedIterator<Item = (Value, Value)> {
        (0..self.node_count(table))
            .map(move |node| self.node(table, node))
            .filter(|(_, value)| !value.is_nil())
    }

    #[inline]
    fn link_at(&self, table: Table, node: u32) -> Address {
        self.field(table, header::NODES) + self.field(table, header::MASK) + NODE + node * LINK
    }

    #[inline]
    pub(crate) fn next_node(&self, table: Table, node: u32) -> Option<u32> {
        self.arena.field(self.link_at(table, node)).checked_sub(1)
    }

    fn link(&mut self, table: Table, node: u32, next: Option<u32>) {
        self.arena.set_field(self.link_at(table, node), next.map_or(0, |next| next + 1));
    }

    /// The node with this key, and its value, which may be nil.
    #[inline(always)]
    pub(crate) fn find_node(&self, table: Table, key: Value) -> Option<(u32, Value)> {
        if !self.has(table, flag::KEYED) || key.is_nil() {
            return None;
        }
        let mut node = self.home(table, key);
        loop {
            let (resident, value) = self.node(table, node);
            if resident.equals(key) {
                return Some((node, value));
            }
            node = self.next_node(table, node)?;
        }
    }

    /// Sets the value of a node that has its key.
    pub(crate) fn set_node(&mut self, table: Table, node: u32, value: Value) -> Result<()> {
        let at = self.node_at(table, node);
        self.arena.set_value(at + WORD, value);
        let key = self.arena.value(at);
        if key.equals(Value(0)) {
            if self.field(table, header::ITEMS) == NOTHING {
                self.resize_items(table, 0)?;
            }
            self.arena.set_value(self.item_at(table, 0), value);
        } else if as_index(key).is_some() {
            self.mark(table, flag::SCATTERED);
        } else if key.as_object().is_some() {
            self.mark(table, flag::UNORDERED);
        }
        Ok(())
    }

    /// Adds a key that has no node, growing the table if Luau would.
    pub(crate) fn insert(&mut self, table: Table, key: Value, value: Value) -> Result<()> {
        loop {
            let capacity = self.capacity(table);
            match as_index(key) {
                Some(index) if index <= capacity => {
                    self.set_item(table, index, value);
                    return Ok(());
                }
                Some(index) if index == capacity + 1 => {}
                _ => {
                    if let Some(node) = self.claim_node(table, key) {
                        self.arena.set_value(self.node_at(table, node), key);
                        self.mark(table, flag::KEYED);
                        return self.set_node(table, node, value);
                    }
                }
            }
            self.rehash(table, key)?;
        }
    }

    /// A node for a new key, linked into its chain. A key that is not in its own home gives way to one that would be.
    fn claim_node(&mut self, table: Table, key: Value) -> Option<u32> {
        if self.node_count(table) == 0 {
            return None;
        }
        let home = self.home(table, key);
        let (resident, content) = self.node(table, home);
        if content.is_nil() {
            return Some(home);
        }
        let free = (0..self.field(table, header::FREE)).rfind(|&node| self.node(table, node).0.is_nil());
        self.set_field(table, header::FREE, free.unwrap_or(0));
        let free = free?;
        self.link(table, free, self.next_node(table, home));
        let mut previous = self.home(table, resident);
        if previous == home {
            self.link(table, home, Some(free));
            return Some(free);
        }
        while let Some(next) = self.next_node(table, previous).filter(|&next| next != home) {
            previous = next;
        }
        self.link(table, previous, Some(free));
        self.arena.copy(self.node_at(table, home), self.node_at(table, free), NODE);
        self.link(table, home, None);
        Some(home)
    }

    /// Sizes both parts afresh, with room for one more key.
    fn rehash(&mut self, table: Table, new_key: Value) -> Result<()> {
        self.arena.charge((self.capacity(table) + self.node_count(table)) / 4)?;
        let keys = || self.entries(table).map(|(key, _)| key).chain([new_key]);
        let (capacity, within) = best_capacity(keys().filter_map(as_index));
        let beyond = self.extent(table, capacity, new_key) - capacity;
        let others = keys().count() as u32 - within - beyond;
        self.resize(table, self.extent(table, capacity + 2 * beyond, new_key), others)
    }

    /// The least capacity from this one up that is not followed at once by a key.
    pub(crate) fn extent(&self, table: Table, mut capacity: u32, new_key: Value) -> u32 {
        while new_key == Value::count(capacity + 1) || !self.get(table, Value::count(capacity + 1)).is_nil() {
            capacity += 1;
        }
        capacity
    }

    /// Moves everything into parts of these sizes.
    pub(crate) fn resize(&mut self, table: Table, capacity: u32, keys: u32) -> Result<()> {
        let cut_off =
            (capacity + 1..=self.capacity(table)).map(|key| (Value::count(key), self.item(table, key)));
        let moving: Vec<(Value, Value)> =
            cut_off.filter(|(_, value)| !value.is_nil()).chain(self.nodes(table).rev()).collect();
        self.arena.charge(moving.len() as u32)?;
        if capacity != self.capacity(table) {
            self.resize_items(table, capacity)?;
        }
        self.note_change(table);
        self.renew_nodes(table, keys)?;
        moving.into_iter().try_for_each(|(key, value)| self.insert(table, key, value))
    }

    /// Gives it a new run of items, with those that fit.
    #[inline]
    pub(crate) fn resize_items(&mut self, table: Table, capacity: u32) -> Result<()> {
        let items = self.arena.allocate(self.region(table), (u64::from(capacity) + 1) * u64::from(WORD))?;
        self.note_change(table);
        let staying = capacity.min(self.capacity(table)) + 1;
        self.arena.copy(self.item_at(table, 0), items, staying * WORD);
        self.arena.fill(items + staying * WORD, capacity + 1 - staying, Value::NIL);
        self.set_field(table, header::ITEMS, items);
        self.set_field(table, header::CAPACITY, capacity);
        self.set_field(table, header::LENGTH, self.field(table, header::LENGTH).min(capacity));
        Ok(())
    }
}
