//! A TOML file that knows where each of its keys was written. Letter case and dashes in keys do not matter.

use std::path::Path;

use base::text::Place;
use base::{Error, Result};
use serde_json::Value;
use toml::de::{DeTable, DeValue};

use crate::{files, saved};

#[derive(Clone, Debug)]
pub struct Document {
    /// What errors call it.
    pub label: String,
    pub text: String,
}

impl Document {
    pub fn read(path: &Path) -> Result<Self> {
        Ok(Self { label: path.display().to_string(), text: files::read_text(path, files::MIB)? })
    }

    /// Refuses a `version` above `newest`. The error calls the file `what`.
    pub fn parse(&self, what: &str, newest: u64) -> Result<Value> {
        let value = tidy_keys(
            toml::from_str(&self.text)
                .or_else(|error| toml::from_str(&self.text.replace('\u{a0}', " ")).map_err(|_| error))
                .map_err(|error| {
                    let place = self.place_at(error.span().map(|span| span.start));
                    Error::input(format!("this is not valid TOML: {}", error.message())).at(place)
                })?,
        );
        let version = value["version"].as_u64().unwrap_or(newest);
        saved::check_version(what, version, newest).map(|()| value).map_err(|error| error.at(&self.label))
    }

    /// The file, with the line and column of the longest written part of a dotted key.
    pub fn place_of(&self, key: &str) -> String {
        let root = DeTable::parse(&self.text).map(|table| DeValue::Table(table.into_inner()));
        let (mut value, mut offset) = (root.as_ref().ok(), None);
        for part in key.split('.') {
            let found = match value {
                Some(DeValue::Table(table)) => table
                    .iter()
                    .find(|(name, _)| tidy(name.get_ref()) == part)
                    .map(|(name, value)| (name.span(), value)),
                Some(DeValue::Array(items)) => {
                    part.parse().ok().and_then(|at: usize| items.get(at)).map(|item| (item.span(), item))
                }
                _ => None,
            };
            let Some((span, inner)) = found else { break };
            (value, offset) = (Some(inner.get_ref()), Some(span.start));
        }
        self.place_at(offset)
    }

    /// Puts the place of the key that an error blames in front of it.
    pub fn locate(&self, error: Error) -> Error {
        let place = self.place_of(error.key());
        error.at(place)
    }

    fn place_at(&self, offset: Option<usize>) -> String {
        offset
            .map_or(self.label.clone(), |offset| format!("{}, {}", self.label, Place::of(&self.text, offset)))
    }
}

pub fn tidy(key: &str) -> String {
    key.trim().to_lowercase().replace('-', "_")
}

pub fn tidy_keys(value: Value) -> Value {
    match value {
        Value::Object(table) => {
            table.into_iter().map(|(key, value)| (tidy(&key), tidy_keys(value))).collect()
        }
        Value::Array(items) => items.into_iter().map(tidy_keys).collect(),
        other => other,
    }
}
