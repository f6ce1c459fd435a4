//! Turning a section of a recipe or player file into a typed value, with errors that name the key.

mod mismatch;
mod reader;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;

use crate::{Error, Result, names, refuse};
use reader::Reader;

/// Reads `value` as a `T`. Names of choices may be in any letter case.
pub fn decode<T: DeserializeOwned>(value: Value) -> Result<T> {
    serde_path_to_error::deserialize(Reader(&value)).map_err(|error| {
        let keys: Vec<String> = error.path().iter().filter_map(key_of).collect();
        error.into_inner().0.under(&keys.join("."))
    })
}

/// The inverse of [`decode`].
pub fn encode(settings: &impl Serialize) -> Value {
    serde_json::to_value(settings).expect("settings have only string keys")
}

/// For `skip_serializing_if`. A key that earlier releases lack is written only where it is used.
pub fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Takes `kind` out of a section and returns its position among `kinds`. The first is the default.
pub fn take_kind<S: AsRef<str>>(section: &mut Value, kinds: &[S]) -> Result<usize> {
    let Some(table) = section.as_object_mut() else {
        return Err(Error::input("must be a table of settings"));
    };
    let position = match table.shift_remove("kind") {
        None => Ok(0),
        Some(Value::String(kind)) => names::find("kind", &kind, kinds),
        Some(_) => Err(Error::input("must be a name in quotes")),
    };
    position.map_err(|error| error.under("kind"))
}

/// The inverse of [`take_kind`]: `kind` first, then the other settings. Null stands for none.
pub fn with_kind(kind: &str, mut section: Value) -> Value {
    if section.is_null() {
        section = Value::Object(Default::default());
    }
    if let Some(table) = section.as_object_mut() {
        table.shift_insert(0, "kind".to_owned(), kind.into());
    }
    section
}

/// Refuses what a later release wrote.
pub fn check_version(what: &str, found: u64, newest: u64) -> Result<()> {
    if found > newest {
        refuse!(
            "this {what} is in the newer format {found}, and this playbreed reads up to {newest}; upgrade playbreed"
        );
    }
    Ok(())
}

/// One step of a setting's dotted path.
fn key_of(segment: &Segment) -> Option<String> {
    match segment {
        Segment::Seq { index } => Some(index.to_string()),
        Segment::Map { key } => Some(names::clip(key)),
        Segment::Enum { .. } | Segment::Unknown => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde::Deserialize;
    use serde_json::json;

    #[derive(Debug, Deserialize, PartialEq)]
    #[serde(rename_all = "kebab-case")]
    enum Selection {
        Roulette,
    }

    #[derive(Debug, Deserialize, PartialEq)]
    #[serde(deny_unknown_fields)]
    struct Section {
        population: Option<usize>,
        selection: Option<Selection>,
    }

    fn complaint(value: Value) -> String {
        decode::<Section>(value).unwrap_err().to_string()
    }

    #[test]
    fn choices_ignore_case() {
        let section: Section = decode(json!({"selection": " Roulette"})).unwrap();
        assert_eq!(section.selection, Some(Selection::Roulette));
    }

    #[test]
    fn errors_name_the_key_and_the_mend() {
        assert!(complaint(json!({"populaton": 3})).contains("Did you mean `population`?"));
        assert!(complaint(json!({"selection": "rulette"})).starts_with("selection: unknown value"));
        let negative = complaint(json!({"population": -3}));
        assert_eq!(negative, "population: expected a whole number, 0 or more, found integer `-3`");
    }

    #[test]
    fn a_message_is_not_misled_by_what_it_quotes() {
        assert!(
            complaint(json!({"a`b": 3})).contains("unknown key `a`b`. Choose from: population, selection")
        );
        assert_eq!(
            complaint(json!({"selection": 1.5})),
            "selection: expected string or map, found floating point `1.5`"
        );
    }

    #[test]
    fn keys_keep_their_order_and_numbers_their_precision() {
        let value = json!({"z": u64::MAX, "a": [i64::MIN, 0.1 + 0.2, 1.0, null]});
        assert_eq!(decode::<Value>(value.clone()).unwrap().to_string(), value.to_string());
    }
}
