//! The hash of a whole state. It is the same whether the state is compiled or interpreted, and on every machine.
//!
//! Tables are numbered as they are met, so that sharing shows. How a table is laid out does not.

use std::cell::Cell;

use base::mix;
use compiler::Runtime;
use rustc_hash::FxHashMap;

/// What a value is to the hash.
#[derive(Clone, Copy)]
pub enum Part {
    /// It has this hash, and nothing in it is looked at.
    Plain(u64),
    /// A table that may differ from state to state, with something that tells it from the others.
    Table(usize),
}

/// Each kind of plain value has hashes of its own.
#[derive(Clone, Copy)]
enum Kind {
    String = 1,
    Boolean,
    Constant,
    Other,
    Numbered,
}

impl Part {
    fn of(kind: Kind, content: u64) -> Self {
        Self::Plain(mix(kind as u64, content))
    }

    fn of_text(text: &[u8]) -> Self {
        Self::of(Kind::String, text.iter().map(|&byte| byte.into()).fold(0, mix))
    }

    /// For a table or a function with this number among the constants, or 0.
    fn of_reference(number: u32, table: Option<usize>) -> Self {
        table.filter(|_| number == 0).map_or(Self::of(Kind::Constant, number.into()), Self::Table)
    }

    fn plain(self) -> Option<u64> {
        if let Self::Plain(hash) = self { Some(hash) } else { None }
    }
}

/// The values of one machine.
pub trait Values {
    type Value: Clone;

    fn part(&self, value: &Self::Value) -> Part;

    /// Visits each key of a table with its value, in any order.
    fn entries(&self, table: &Self::Value, visit: impl FnMut(Self::Value, Self::Value));

    fn metatable(&self, table: &Self::Value) -> Option<Self::Value>;
}

struct Walk<'a, V: Values> {
    values: &'a V,
    /// The tables in the order of their numbers.
    queue: Vec<V::Value>,
    numbers: FxHashMap<usize, u64>,
}

impl<V: Values> Walk<'_, V> {
    /// The hash that stands for a value. A table gets its number when it is first met.
    fn meet(&mut self, value: V::Value) -> u64 {
        match self.values.part(&value) {
            Part::Plain(hash) => hash,
            Part::Table(table) => *self.numbers.entry(table).or_insert_with(|| {
                self.queue.push(value);
                mix(Kind::Numbered as u64, self.queue.len() as u64)
            }),
        }
    }

    /// What puts a value in order without giving it a number: the one that it has, or else its plain fields.
    fn rank(&self, value: &V::Value) -> u64 {
        match self.values.part(value) {
            Part::Plain(hash) => hash,
            Part::Table(table) => self.numbers.get(&table).copied().unwrap_or_else(|| {
                let plain = |value| self.values.part(&value).plain().unwrap_or(0);
                let mut sum = 0_u64;
                self.values
                    .entries(value, |key, value| sum = sum.wrapping_add(entry(plain(key), plain(value))));
                sum
            }),
        }
    }
}

#[inline]
fn entry(key: u64, value: u64) -> u64 {
    mix(mix(0, key), value)
}

pub fn of<V: Values>(values: &V, state: V::Value) -> u64 {
    let mut walk = Walk { values, queue: Vec::with_capacity(8), numbers: FxHashMap::default() };
    let mut hash = walk.meet(state);
    let (mut holding_tables, mut keyed_by_tables) = (Vec::new(), Vec::new());
    let mut done = 0;
    while let Some(table) = walk.queue.get(done).cloned() {
        done += 1;
        let mut sum = 0_u64;
        values.entries(&table, |key, value| match (values.part(&key), values.part(&value)) {
            (Part::Plain(key), Part::Plain(value)) => sum = sum.wrapping_add(entry(key, value)),
            (Part::Plain(key), Part::Table(_)) => holding_tables.push((key, value)),
            (Part::Table(_), _) => keyed_by_tables.push((done as u64, key, value)),
        });
        hash = mix(mix(hash, sum), values.metatable(&table).map_or(0, |metatable| walk.meet(metatable)));
        holding_tables.sort_unstable_by_key(|(key, _)| *key);
        for (key, value) in holding_tables.drain(..) {
            hash = mix(hash, entry(key, walk.meet(value)));
        }
        // These have no order of their own, and wait until their keys have had the chance to be numbered.
        if done == walk.queue.len() {
            keyed_by_tables
                .sort_by_cached_key(|(owner, key, value)| (*owner, walk.rank(key), walk.rank(value)));
            for (owner, key, value) in keyed_by_tables.drain(..) {
                hash = mix(mix(hash, owner), entry(walk.meet(key), walk.meet(value)));
            }
        }
    }
    hash
}

/// The interpreter's values.
pub struct Interpreted<'a> {
    /// The number of each table and function that states share.
    pub constants: &'a mlua::Table,
    /// Set when a key is a table or a function.
    pub has_met_table_keys: &'a Cell<bool>,
}

impl Values for Interpreted<'_> {
    type Value = mlua::Value;

    fn part(&self, value: &mlua::Value) -> Part {
        match value {
            mlua::Value::Integer(number) => Part::Plain((*number as f64).to_bits()),
            mlua::Value::Number(number) => {
                Part::Plain(if number.is_nan() { f64::NAN } else { *number }.to_bits())
            }
            mlua::Value::String(text) => Part::of_text(&text.as_bytes()),
            mlua::Value::Boolean(flag) => Part::of(Kind::Boolean, (*flag).into()),
            mlua::Value::Table(_) | mlua::Value::Function(_) => {
                let number = self.constants.raw_get::<Option<u32>>(value).ok().flatten();
                Part::of_reference(number.unwrap_or(0), value.is_table().then(|| value.to_pointer().addr()))
            }
            _ => Part::of(Kind::Other, 0),
        }
    }

    fn entries(&self, table: &mlua::Value, mut visit: impl FnMut(mlua::Value, mlua::Value)) {
        for (key, value) in
            table.as_table().into_iter().flat_map(|table| table.pairs::<mlua::Value, _>()).flatten()
        {
            if key.is_table() || key.is_function() {
                self.has_met_table_keys.set(true);
            }
            visit(key, value);
        }
    }

    fn metatable(&self, table: &mlua::Value) -> Option<mlua::Value> {
        table.as_table()?.metatable().map(mlua::Value::Table)
    }
}

impl Values for Runtime {
    type Value = compiler::Value;

    #[inline]
    fn part(&self, &value: &compiler::Value) -> Part {
        if let Some(number) = value.as_number() {
            Part::Plain(number.to_bits())
        } else if let Some(text) = self.heap.text(value) {
            Part::of_text(text)
        } else if let Some(flag) = value.as_boolean() {
            Part::of(Kind::Boolean, flag.into())
        } else {
            Part::of_reference(self.constant_number(value), value.as_table().map(compiler::Table::identity))
        }
    }

    #[inline]
    fn entries(&self, table: &compiler::Value, mut visit: impl FnMut(compiler::Value, compiler::Value)) {
        if let Some(table) = table.as_table() {
            self.heap.entries(table).for_each(|(key, value)| visit(key, value));
        }
    }

    fn metatable(&self, table: &compiler::Value) -> Option<compiler::Value> {
        self.heap.metatable(table.as_table()?).map(Into::into)
    }
}
