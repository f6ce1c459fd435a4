//! Strings. Each text has one number, so strings compare like other values and states hold no text.

use std::cell::OnceCell;
use std::hash::BuildHasher;
use std::ops::Range;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use crate::trap::{Cause, Result, Trap};
use crate::value::Value;

/// The most memory that strings may take before those made in play are forgotten.
pub const MAX_BYTES: usize = 32 << 20;
/// About what a string takes besides its text.
const OVERHEAD: usize = 32;

macro_rules! known_strings {
    ($($name:ident $text:literal)*) => {
        /// The strings that the runtime itself needs, which have the first numbers.
        #[derive(Clone, Copy)]
        pub enum Known { $($name),* }
        const KNOWN: &[&str] = &[$($text),*];
    };
}

known_strings! {
    Index "__index" NewIndex "__newindex" Call "__call" Iter "__iter" Len "__len" Concat "__concat"
    ToString "__tostring" Metatable "__metatable" Lt "__lt" Le "__le" Add "__add" Sub "__sub" Mul "__mul"
    Div "__div" IDiv "__idiv" Mod "__mod" Pow "__pow" Unm "__unm"
    Nil "nil" Boolean "boolean" Number "number" String "string" Table "table" Function "function" N "n" Hash "#"
}

impl From<Known> for Value {
    #[inline]
    fn from(known: Known) -> Self {
        Self::string(known as u32)
    }
}

struct Entry {
    place: Range<u32>,
    /// Worked out when it is first used as a key.
    luau_hash: OnceCell<u32>,
}

#[derive(Default)]
pub struct Strings {
    /// All the texts, one after another.
    bytes: Vec<u8>,
    entries: Vec<Entry>,
    numbers: HashTable<u32>,
    /// How many there were when the rules had loaded.
    loaded: Option<usize>,
    /// `__eq`, if the rules mention it. Unless they do, `==` needs no look at metatables.
    pub eq: Option<Value>,
    /// Room in which to put a text together.
    draft: Vec<u8>,
}

impl Entry {
    #[inline]
    fn text<'a>(&self, bytes: &'a [u8]) -> &'a [u8] {
        &bytes[self.place.start as usize..self.place.end as usize]
    }
}

impl Strings {
    pub fn new() -> Self {
        let mut strings = Self::default();
        for text in KNOWN {
            strings.intern(text.as_bytes()).expect("there is room for a few words");
        }
        strings
    }

    pub fn intern(&mut self, text: &[u8]) -> Result<Value> {
        if let Some(string) = self.find(text) {
            return Ok(string);
        }
        if self.bytes.len() + text.len() + OVERHEAD * self.entries.len() > MAX_BYTES {
            return Err(Trap::Crowded);
        }
        let number = self.entries.len() as u32;
        match text {
            b"__eq" if self.loaded.is_none() => self.eq = Some(Value::string(number)),
            b"__eq" => return Err(Cause::Metamethod.into()),
            b"nan" => return Err(Cause::NotANumber.into()),
            _ => {}
        }
        let Self { bytes, entries, numbers, .. } = self;
        let start = bytes.len() as u32;
        bytes.extend_from_slice(text);
        entries.push(Entry { place: start..bytes.len() as u32, luau_hash: OnceCell::new() });
        let hash_of = |&number: &u32| FxBuildHasher.hash_one(entries[number as usize].text(bytes));
        numbers.insert_unique(hash_of(&number), number, hash_of);
        Ok(Value::string(number))
    }

    /// An empty text, with room, for [`Self::finish`].
    #[inline]
    pub fn begin(&mut self) -> Vec<u8> {
        self.draft.clear();
        std::mem::take(&mut self.draft)
    }

    /// Interns a text, and keeps its room.
    #[inline]
    pub fn finish(&mut self, text: Vec<u8>) -> Result<Value> {
        let string = self.intern(&text);
        self.draft = text;
        string
    }

    #[inline]
    pub fn find(&self, text: &[u8]) -> Option<Value> {
        let is_it = |&number: &u32| self.entries[number as usize].text(&self.bytes) == text;
        self.numbers.find(FxBuildHasher.hash_one(text), is_it).copied().map(Value::string)
    }

    #[inline]
    pub fn text(&self, value: Value) -> Option<&[u8]> {
        Some(self.entries[value.as_string()?].text(&self.bytes))
    }

    #[inline]
    pub fn hash(&self, number: usize) -> u32 {
        let entry = &self.entries[number];
        *entry.luau_hash.get_or_init(|| luau_hash(entry.text(&self.bytes)))
    }

    pub fn finish_loading(&mut self) {
        self.loaded = Some(self.entries.len());
    }

    /// Forgets those made since the rules loaded.
    pub fn reset(&mut self) {
        let loaded = self.loaded.unwrap_or(self.entries.len());
        self.numbers.retain(|&mut number| (number as usize) < loaded);
        self.entries.truncate(loaded);
        self.bytes.truncate(self.entries.last().map_or(0, |last| last.place.end as usize));
    }
}

/// The hash that Luau gives a string, which decides the order in which a loop meets the fields of a table.
fn luau_hash(mut text: &[u8]) -> u32 {
    let mut lanes = [0, 0, text.len() as u32];
    while text.len() >= 32 {
        let (block, rest) = text.split_at(12);
        for (lane, &word) in lanes.iter_mut().zip(block.as_chunks().0) {
            *lane = lane.wrapping_add(u32::from_ne_bytes(word));
        }
        for (lane, turn) in [14, 11, 25].into_iter().enumerate() {
            let previous = lanes[(lane + 2) % 3];
            lanes[lane] = (lanes[lane] ^ previous).wrapping_sub(previous.rotate_right(turn));
        }
        text = rest;
    }
    text.iter()
        .rev()
        .fold(lanes[2], |hash, &byte| hash ^ (hash << 5).wrapping_add(hash >> 2).wrapping_add(byte.into()))
}
