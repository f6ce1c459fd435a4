//! How tables and closures lie in the arena, and how they are made.
//!
//! A table is a header, a run of *items* for the keys from 0 to its capacity, and *nodes* for all other keys.
//! The item for key 0 mirrors a node, so that lists from 0 are quick to read. A closure is a table whose items are
//! its captures.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashSet;

use super::arena::{Arena, LOWEST_CHANGED, NOTHING, Region, WORD, WORK};
use super::strings::Strings;
use crate::trap::{Cause, Result};
use crate::value::{Address, Table, Value};

/// The offsets of the fields of a header, of 32 bits each.
pub mod header {
    /// The items from 1 to this are not nil.
    pub const LENGTH: u32 = 0;
    pub const CAPACITY: u32 = 4;
    /// The address of the item for key 0.
    pub const ITEMS: u32 = 8;
    pub const NODES: u32 = 12;
    /// The offset of the last node. Their number is a power of two.
    pub const MASK: u32 = 16;
    /// The flags, and above them the origin.
    pub const FLAGS: u32 = 20;
    /// The address of the metatable, or 0.
    pub const METATABLE: u32 = 24;
    /// No node from this one on is free.
    pub const FREE: u32 = 28;
    /// A closure has no nodes, and keeps the number of its code here.
    pub const CODE: u32 = FREE;
    pub const SIZE: u32 = 32;
}

pub mod flag {
    pub const FROZEN: u32 = 1;
    /// It is in the kept region, so only a helper may change it.
    pub const KEPT: u32 = 1 << 1;
    pub const HAS_METATABLE: u32 = 1 << 2;
    /// It may have positive whole keys beyond its length.
    pub const SCATTERED: u32 = 1 << 3;
    /// Its nodes may be in use.
    pub const KEYED: u32 = 1 << 4;
    /// It is laid out for speed, and not as Luau would.
    pub const LOOSE: u32 = 1 << 5;
    /// Its origin lists its keys in Luau's order.
    pub const LISTED: u32 = 1 << 6;
    /// It has had a table or a function as a key, so its order depends on addresses.
    pub const UNORDERED: u32 = 1 << 7;
    /// It is kept, and states may refer to it.
    pub const SHARED: u32 = 1 << 8;
    /// It is kept, and the rules have changed it.
    pub const CHANGING: u32 = 1 << 9;
    /// It is kept, and refers to the work region.
    pub const DIRTY: u32 = 1 << 10;
    /// It has been copied, and its metatable field holds the new address.
    pub const MOVED: u32 = 1 << 11;
    /// It is one of the loaded constants, which are never copied, so its address serves as its hash.
    pub const FIXED: u32 = 1 << 12;
    /// Those that a copy in the work region does not inherit.
    pub const OF_KEPT: u32 = KEPT | SHARED | CHANGING | DIRTY | FIXED;
    pub const ORIGIN_SHIFT: u32 = 13;
}

/// A key and a value. After the nodes comes a link for each: one more than the next node of its chain, or 0.
pub const NODE: u32 = 2 * WORD;
pub const LINK: u32 = 4;
/// Flags must never look like an address.
const MAX_ORIGINS: usize = 1 << 17;
/// The origin of the tables that library functions make.
pub const LIBRARY: u32 = 0;

/// Where tables come from: a constructor, the library, or the loading of the file.
#[derive(Default)]
pub struct Origin {
    /// Whether its tables are laid out as Luau would, since the rules can see their order.
    pub is_exact: bool,
    /// Whether the interpreter made them, so that their layout is unknown.
    pub is_loaded: bool,
    /// The keys of a loaded table that is not a list, in Luau's order.
    pub order: Option<Rc<[Value]>>,
    /// The room that its lists have needed.
    pub usual_capacity: u32,
    /// How many of them have outgrown the room that they were made with.
    pub grown: u64,
}

/// All the data of one thread's compiled rules.
pub struct Heap {
    pub(crate) arena: Arena,
    pub(crate) strings: Strings,
    pub(crate) origins: Vec<Origin>,
    /// The kept tables that refer to the work region.
    pub(crate) dirty: Vec<Table>,
    /// The loaded tables whose contents native code relies on.
    pub(crate) built_in: RefCell<FxHashSet<Table>>,
    /// Those that it must not rely on again.
    pub(crate) changing: FxHashSet<Table>,
    /// What lies below this address was there when the rules had loaded, and never moves.
    pub(crate) loaded_end: Address,
    /// All the kept tables below this address may be in states.
    pub(crate) shared_end: Address,
}

/// The bytes that so many nodes and their links take.
#[inline]
pub fn nodes_size(count: u32) -> u32 {
    (count * (NODE + LINK)).next_multiple_of(WORD)
}

impl Heap {
    pub(crate) fn new() -> Self {
        Self {
            arena: Arena::new(),
            strings: Strings::new(),
            origins: vec![Origin::default()],
            dirty: Vec::new(),
            built_in: RefCell::default(),
            changing: FxHashSet::default(),
            loaded_end: WORK,
            shared_end: WORK,
        }
    }

    pub(crate) fn add_origin(&mut self, origin: Origin) -> Result<u32> {
        if self.origins.len() == MAX_ORIGINS {
            return Err(Cause::Size.into());
        }
        self.origins.push(origin);
        Ok(self.origins.len() as u32 - 1)
    }

    #[inline]
    pub(crate) fn field(&self, table: Table, field: u32) -> u32 {
        self.arena.field(table.0 + field)
    }

    #[inline]
    pub(crate) fn set_field(&mut self, table: Table, field: u32, content: u32) {
        self.arena.set_field(table.0 + field, content);
    }

    /// Whether it has any of these flags.
    #[inline]
    pub(crate) fn has(&self, table: Table, flags: u32) -> bool {
        self.field(table, header::FLAGS) & flags != 0
    }

    #[inline]
    pub(crate) fn mark(&mut self, table: Table, flags: u32) {
        self.set_field(table, header::FLAGS, self.field(table, header::FLAGS) | flags);
    }

    #[inline]
    pub(crate) fn unmark(&mut self, table: Table, flags: u32) {
        self.set_field(table, header::FLAGS, self.field(table, header::FLAGS) & !flags);
    }

    /// Notes that it may now refer to something newer than itself.
    #[inline]
    pub(crate) fn note_change(&mut self, table: Table) {
        self.arena.set_field(LOWEST_CHANGED, self.arena.field(LOWEST_CHANGED).min(table.0));
    }

    #[inline]
    pub(crate) fn origin(&self, table: Table) -> u32 {
        self.field(table, header::FLAGS) >> flag::ORIGIN_SHIFT
    }

    #[inline]
    pub(crate) fn region(&self, table: Table) -> Region {
        if table.0 < WORK { Region::Kept } else { Region::Work }
    }

    #[inline]
    pub(crate) fn capacity(&self, table: Table) -> u32 {
        self.field(table, header::CAPACITY)
    }

    /// The address of the item for a key from 0 to the capacity.
    #[inline]
    pub(crate) fn item_at(&self, table: Table, key: u32) -> Address {
        self.field(table, header::ITEMS) + key * WORD
    }

    #[inline]
    pub(crate) fn item(&self, table: Table, key: u32) -> Value {
        self.arena.value(self.item_at(table, key))
    }

    #[inline]
    pub(crate) fn node_count(&self, table: Table) -> u32 {
        if self.field(table, header::NODES) == NOTHING {
            0
        } else {
            self.field(table, header::MASK) / NODE + 1
        }
    }

    #[inline]
    pub fn metatable(&self, table: Table) -> Option<Table> {
        Some(Table(self.field(table, header::METATABLE))).filter(|metatable| metatable.0 != 0)
    }

    pub(crate) fn set_metatable(&mut self, table: Table, metatable: Option<Table>) {
        self.set_field(table, header::METATABLE, metatable.map_or(0, |metatable| metatable.0));
        self.unmark(table, flag::HAS_METATABLE);
        if metatable.is_some() {
            self.mark(table, flag::HAS_METATABLE);
        }
    }

    /// Whether code may have the contents of a loaded table built in. If so, a change to it will trap.
    pub(crate) fn build_in(&self, table: Table) -> bool {
        let is_constant = !self.has(table, flag::CHANGING) && !self.changing.contains(&table);
        if is_constant {
            self.built_in.borrow_mut().insert(table);
        }
        is_constant
    }

    /// An empty table with room for so many items and other keys.
    #[inline]
    pub(crate) fn new_table(
        &mut self,
        region: Region,
        origin: u32,
        capacity: u32,
        keys: u32,
    ) -> Result<Table> {
        let items = if capacity == 0 { 0 } else { u64::from(capacity) + 1 };
        let table = Table(self.arena.allocate(region, u64::from(header::SIZE) + items * u64::from(WORD))?);
        self.arena.bytes_mut(table.0, header::SIZE).fill(0);
        self.arena.fill(table.0 + header::SIZE, items as u32, Value::NIL);
        self.set_field(table, header::CAPACITY, capacity);
        self.set_field(table, header::ITEMS, if capacity == 0 { NOTHING } else { table.0 + header::SIZE });
        let kept = if region == Region::Kept { flag::KEPT } else { 0 };
        self.set_field(table, header::FLAGS, origin << flag::ORIGIN_SHIFT | kept);
        self.renew_nodes(table, keys)?;
        Ok(table)
    }

    /// Gives it empty nodes for so many keys.
    #[inline]
    pub(crate) fn renew_nodes(&mut self, table: Table, keys: u32) -> Result<()> {
        let count = if keys == 0 { 0 } else { keys.next_power_of_two() };
        let nodes = match count {
            0 => NOTHING,
            _ => self.arena.allocate(self.region(table), nodes_size(count).into())?,
        };
        self.set_field(table, header::NODES, nodes);
        self.set_field(table, header::MASK, count.saturating_sub(1) * NODE);
        self.empty_nodes(table, count);
        Ok(())
    }

    #[inline]
    pub(crate) fn empty_nodes(&mut self, table: Table, count: u32) {
        if count > 0 {
            let nodes = self.field(table, header::NODES);
            self.arena.fill(nodes, 2 * count, Value::NIL);
            self.arena.bytes_mut(nodes + count * NODE, nodes_size(count) - count * NODE).fill(0);
        }
        self.set_field(table, header::FREE, count);
        self.unmark(table, flag::KEYED);
    }

    /// A closure whose captures are all nil.
    pub(crate) fn new_closure(&mut self, region: Region, code: u32, captures: u32) -> Result<Table> {
        let closure = self.new_table(region, LIBRARY, captures, 0)?;
        self.set_field(closure, header::CODE, code);
        Ok(closure)
    }

    /// The bytes of its items and of its nodes.
    #[inline]
    pub(crate) fn part_sizes(&self, table: Table) -> (u32, u32) {
        let has_items = self.field(table, header::ITEMS) != NOTHING;
        (if has_items { (self.capacity(table) + 1) * WORD } else { 0 }, nodes_size(self.node_count(table)))
    }

    /// A copy in one piece, with the same contents, layout and flags, save those of kept tables.
    #[inline]
    pub(crate) fn duplicate(&mut self, table: Table, region: Region) -> Result<Table> {
        let (items, nodes) = self.part_sizes(table);
        let copy = Table(self.arena.allocate(region, (header::SIZE + items + nodes).into())?);
        self.arena.copy(table.0, copy.0, header::SIZE);
        let first_part = copy.0 + header::SIZE;
        for (field, to, size) in
            [(header::ITEMS, first_part, items), (header::NODES, first_part + items, nodes)]
        {
            if size > 0 {
                self.arena.copy(self.field(table, field), to, size);
                self.set_field(copy, field, to);
            }
        }
        self.unmark(copy, flag::OF_KEPT);
        Ok(copy)
    }

    /// The string with this text, if the rules have one.
    #[inline]
    pub fn find_string(&self, text: &str) -> Option<Value> {
        self.strings.find(text.as_bytes())
    }

    /// The bytes of a string.
    #[inline]
    pub fn text(&self, value: Value) -> Option<&[u8]> {
        self.strings.text(value)
    }
}
