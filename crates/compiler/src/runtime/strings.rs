//! Strings. Each text has one number, so strings compare like other values and states hold no text.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::trap::{Cause, Result, Trap};
use crate::value::Value;

/// The most memory that strings may take before those made in play are forgotten.
pub const MAX_BYTES: usize = 32 << 20;
/// About what a string takes besides its text.
const OVERHEAD: usize = 64;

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

#[derive(Default)]
pub struct Strings {
    texts: Vec<Rc<[u8]>>,
    hashes: Vec<u32>,
    numbers: FxHashMap<Rc<[u8]>, u32>,
    bytes: usize,
    /// How many there were when the rules had loaded.
    loaded: Option<usize>,
    /// `__eq`, if the rules mention it. Unless they do, `==` needs no look at metatables.
    pub eq: Option<Value>,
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
        if self.bytes + text.len() > MAX_BYTES {
            return Err(Trap::Crowded);
        }
        let number = self.texts.len() as u32;
        match text {
            b"__eq" if self.loaded.is_none() => self.eq = Some(Value::string(number)),
            b"__eq" | b"__mode" => return Err(Cause::Metamethod.into()),
            b"nan" => return Err(Cause::NotANumber.into()),
            _ => {}
        }
        self.bytes += text.len() + OVERHEAD;
        self.hashes.push(luau_hash(text));
        self.texts.push(text.into());
        self.numbers.insert(self.texts[number as usize].clone(), number);
        Ok(Value::string(number))
    }

    #[inline]
    pub fn find(&self, text: &[u8]) -> Option<Value> {
        self.numbers.get(text).copied().map(Value::string)
    }

    #[inline]
    pub fn text(&self, value: Value) -> Option<&Rc<[u8]>> {
        Some(&self.texts[value.as_string()?])
    }

    #[inline]
    pub fn hash(&self, number: usize) -> u32 {
        self.hashes[number]
    }

    pub fn finish_loading(&mut self) {
        self.loaded = Some(self.texts.len());
    }

    /// Forgets those made since the rules loaded.
    pub fn reset(&mut self) {
        let loaded = self.loaded.unwrap_or(self.texts.len());
        self.hashes.truncate(loaded);
        for text in self.texts.drain(loaded..) {
            self.bytes -= text.len() + OVERHEAD;
            self.numbers.remove(&text);
        }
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
