//! A rules file's plain data, read through JSON so that serde can check it.

use base::{Error, Result, refuse, settings};
use mlua::{Table, Value};
use serde::de::DeserializeOwned;
use serde_json::Value as Json;

/// The most values under one key.
const MAX_VALUES: usize = 100_000;

/// Converts the data under one key. Its limits also stop a table that holds itself.
pub struct Converter {
    max_depth: usize,
    room: usize,
    /// Whether a table that is only partly a list is read by its keys. Otherwise that part alone is read.
    keeps_every_entry: bool,
}

impl Converter {
    pub fn for_declarations() -> Self {
        Self { max_depth: 3, room: MAX_VALUES, keeps_every_entry: false }
    }

    pub fn for_drawings() -> Self {
        Self { max_depth: 5, room: MAX_VALUES, keeps_every_entry: true }
    }

    pub fn convert(mut self, value: &Value) -> Result<Json> {
        self.at_depth(value, 0)
    }

    fn at_depth(&mut self, value: &Value, depth: usize) -> Result<Json> {
        self.room = self.room.saturating_sub(1);
        let size = value.as_table().map_or(0, |table| table.pairs::<Value, Value>().count());
        Ok(match value {
            Value::Boolean(flag) => (*flag).into(),
            Value::Integer(number) => (*number).into(),
            Value::Number(number) => (*number).into(),
            Value::String(text) => text.to_string_lossy().into(),
            Value::Table(table) if depth < self.max_depth && size <= self.room => {
                let items: Vec<Value> = table.sequence_values().flatten().collect();
                if items.len() == size || table.raw_len() > 0 && !self.keeps_every_entry {
                    return items.iter().map(|item| self.at_depth(item, depth + 1)).collect();
                }
                let named = entries(table).map_err(|_| {
                    Error::input("a table must be a list from 1 with no gaps, or have only named entries")
                })?;
                return named
                    .into_iter()
                    .map(|(key, item)| Ok((key, self.at_depth(&item, depth + 1)?)))
                    .collect();
            }
            _ => refuse!("must hold only numbers, words and short lists"),
        })
    }
}

/// A table's named entries, sorted.
pub fn entries(table: &Table) -> Result<Vec<(String, Value)>> {
    let entries: mlua::Result<Vec<(String, Value)>> = table.pairs().collect();
    let mut entries = entries.map_err(|_| Error::input("every entry of this table needs a name"))?;
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(entries)
}

/// Reads data as a `T`, with errors for lists that are written in braces and count from 1.
pub fn decode<T: DeserializeOwned>(data: Json) -> Result<T> {
    settings::decode(data).map_err(|error| {
        let from_one =
            |part: &str| part.parse().map_or(part.to_owned(), |index: usize| (index + 1).to_string());
        let key: Vec<String> = error.key().split('.').map(from_one).collect();
        Error::input(error.without_key().to_string().replace("square brackets", "braces"))
            .under(&key.join("."))
    })
}
