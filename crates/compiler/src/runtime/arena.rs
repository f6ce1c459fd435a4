//! The one block of memory that compiled code can reach, and what lies where in it.
//!
//! In order: the fields that native code and helpers share, then the *kept* region, with all that the rules made as
//! they loaded, then the *work* region, with one state and whatever calls on it have made. Both grow by bumping a
//! pointer, and nothing is freed singly.

use crate::trap::{Cause, Result, Trap};
use crate::value::{Address, TABLES, Value};

pub const WORD: u32 = 8;
/// The address of the first byte.
pub const ORIGIN: Address = TABLES as Address;

/// A pointer to the runtime, for helpers.
pub const RUNTIME: Address = ORIGIN;
/// The lowest that the stack pointer may go.
pub const STACK_LIMIT: Address = ORIGIN + 8;
/// The steps that the call may still make.
pub const FUEL: Address = ORIGIN + 16;
/// The first free address of the work region.
pub const TOP: Address = ORIGIN + 24;
/// How many arguments or results are being passed.
pub const COUNT: Address = ORIGIN + 28;
/// One more than the site at which a trap arose, or 0.
pub const TRAP_SITE: Address = ORIGIN + 32;
/// The lowest table that has been given an object or new parts since the state was last settled.
pub const LOWEST_CHANGED: Address = ORIGIN + 36;
/// Two nils: the items of a table that has none, and its only node.
pub const NOTHING: Address = ORIGIN + 48;
/// The arguments or results that are being passed.
pub const VALUES: Address = ORIGIN + 64;
pub const MAX_VALUES: u32 = 1024;
/// The native code of each builtin and function.
pub const ENTRIES: Address = VALUES + MAX_VALUES * WORD;
pub const MAX_ENTRIES: u32 = 1 << 14;
/// For each site that names a field, the offset of the node in which it last found it.
pub const SLOTS: Address = ENTRIES + MAX_ENTRIES * WORD;
pub const MAX_SITES: u32 = 1 << 18;
/// For each site, how often its code has gone each way.
pub const COUNTERS: Address = SLOTS + MAX_SITES * 4;
pub const COUNTERS_OF_SITE: u32 = 32;
pub const KEPT: Address = COUNTERS + MAX_SITES * COUNTERS_OF_SITE;
pub const WORK: Address = KEPT + (32 << 20);
pub const END: Address = WORK + (32 << 20);

/// Which region to allocate in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Region {
    Kept,
    Work,
}

pub struct Arena {
    /// The system gives a page real memory only when it is first touched.
    bytes: Box<[u8; (END - ORIGIN) as usize]>,
    /// The first free address of the kept region.
    pub kept_top: Address,
}

impl Arena {
    pub fn new() -> Self {
        let bytes =
            vec![0; (END - ORIGIN) as usize].into_boxed_slice().try_into().expect("it has that length");
        let mut arena = Self { bytes, kept_top: KEPT };
        arena.fill(NOTHING, 2, Value::NIL);
        arena.set_field(TOP, WORK);
        arena.set_field(LOWEST_CHANGED, END);
        arena
    }

    /// The pointer to which native code adds an address.
    #[inline]
    pub fn base(&mut self) -> *mut u8 {
        self.bytes.as_mut_ptr().wrapping_sub(ORIGIN as usize)
    }

    #[inline]
    pub fn bytes(&self, from: Address, length: u32) -> &[u8] {
        let offset = from.wrapping_sub(ORIGIN) as usize;
        &self.bytes[offset..offset + length as usize]
    }

    #[inline]
    pub fn bytes_mut(&mut self, from: Address, length: u32) -> &mut [u8] {
        let offset = from.wrapping_sub(ORIGIN) as usize;
        &mut self.bytes[offset..offset + length as usize]
    }

    #[inline]
    pub fn field(&self, at: Address) -> u32 {
        u32::from_ne_bytes(self.bytes(at, 4).as_chunks().0[0])
    }

    #[inline]
    pub fn set_field(&mut self, at: Address, field: u32) {
        self.bytes_mut(at, 4).copy_from_slice(&field.to_ne_bytes());
    }

    #[inline]
    pub fn value(&self, at: Address) -> Value {
        Value(i64::from_ne_bytes(self.bytes(at, WORD).as_chunks().0[0]))
    }

    #[inline]
    pub fn set_value(&mut self, at: Address, value: Value) {
        self.bytes_mut(at, WORD).copy_from_slice(&value.0.to_ne_bytes());
    }

    #[inline]
    pub fn values(&self, from: Address, count: u32) -> impl ExactSizeIterator<Item = Value> + Clone {
        self.bytes(from, count * WORD).as_chunks().0.iter().map(|&word| Value(i64::from_ne_bytes(word)))
    }

    #[inline]
    pub fn fill(&mut self, from: Address, count: u32, value: Value) {
        self.bytes_mut(from, count * WORD).as_chunks_mut().0.fill(value.0.to_ne_bytes());
    }

    #[inline]
    pub fn copy(&mut self, from: Address, to: Address, length: u32) {
        let from = from.wrapping_sub(ORIGIN) as usize;
        self.bytes.copy_within(from..from + length as usize, to.wrapping_sub(ORIGIN) as usize);
    }

    #[inline]
    pub fn top(&self) -> Address {
        self.field(TOP)
    }

    /// Room that the caller must fill in.
    #[inline]
    pub fn allocate(&mut self, region: Region, length: u64) -> Result<Address> {
        let (start, end, full) = match region {
            Region::Kept => (self.kept_top, WORK, Trap::Crowded),
            Region::Work => (self.top(), END, Cause::Memory.into()),
        };
        if length > u64::from(end - start) {
            return Err(full);
        }
        match region {
            Region::Kept => self.kept_top = start + length as u32,
            Region::Work => self.set_field(TOP, start + length as u32),
        }
        Ok(start)
    }

    /// Counts work against the call's limit.
    #[inline]
    pub fn charge(&mut self, steps: u32) -> Result<()> {
        let fuel = self.value(FUEL).0 - i64::from(steps);
        self.set_value(FUEL, Value(fuel));
        if fuel < 0 { Err(Cause::Work.into()) } else { Ok(()) }
    }

    /// How many arguments or results are being passed.
    #[inline]
    pub fn passed_count(&self) -> u32 {
        self.field(COUNT)
    }

    /// One of the arguments or results that are being passed, or nil beyond them.
    #[inline]
    pub fn passed(&self, index: u32) -> Value {
        if index < self.passed_count() { self.value(VALUES + index * WORD) } else { Value::NIL }
    }

    #[inline]
    pub fn all_passed(&self) -> impl ExactSizeIterator<Item = Value> + Clone {
        self.values(VALUES, self.passed_count())
    }

    /// Passes these values, and returns the first or nil.
    #[inline]
    pub fn pass(&mut self, values: &[Value]) -> Result<Value> {
        if values.len() > MAX_VALUES as usize {
            return Err(Cause::ManyValues.into());
        }
        for (index, &value) in values.iter().enumerate() {
            self.set_value(VALUES + index as u32 * WORD, value);
        }
        self.set_field(COUNT, values.len() as u32);
        Ok(values.first().copied().unwrap_or(Value::NIL))
    }
}
