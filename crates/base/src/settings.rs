//! Turning a section of a recipe or player file into a typed value, with errors that name the key.

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;
use serde_path_to_error::Segment;

use crate::{Error, Result, names};

/// Reads `value` as a `T`. Names of choices may be in any letter case.
pub fn decode<T: DeserializeOwned>(mut value: Value) -> Result<T> {
    loop {
        let error = match serde_path_to_error::deserialize(&value) {
            Ok(decoded) => return Ok(decoded),
            Err(error) => error,
        };
        let keys: Vec<String> = error.path().iter().filter_map(key_of).collect();
        let message = error.inner().to_string();
        let quoted: Vec<&str> = message.split('`').skip(1).step_by(2).collect();
        let refusal = match quoted.split_first() {
            Some((given, known)) if message.starts_with("unknown field") => {
                names::unknown("key", given, known)
            }
            Some((given, known)) if message.starts_with("unknown variant") => {
                let slot = value.pointer_mut(&keys.iter().map(|key| format!("/{key}")).collect::<String>());
                match (names::find("value", given, known), slot) {
                    (Ok(index), Some(slot)) if slot.is_string() => {
                        *slot = known[index].into();
                        continue;
                    }
                    _ => names::unknown("value", given, known),
                }
            }
            _ => Error::input(in_plain_words(&message)),
        };
        return Err(refusal.under(&keys.join(".")));
    }
}

pub fn encode(settings: &impl Serialize) -> Value {
    serde_json::to_value(settings).expect("settings have only string keys")
}

/// Takes `kind` out of a section and returns its position among `kinds`. The first is the default.
pub fn take_kind<S: AsRef<str>>(section: &mut Value, kinds: &[S]) -> Result<usize> {
    let Some(table) = section.as_object_mut() else {
        return Err(Error::input("must be a table of settings"));
    };
    match table.shift_remove("kind") {
        None => Ok(0),
        Some(Value::String(kind)) => names::find("kind", &kind, kinds),
        Some(_) => Err(Error::input("must be a name in quotes")),
    }
    .map_err(|error| error.under("kind"))
}

/// The inverse of [`take_kind`]: `kind` first, then the other settings.
pub fn with_kind(kind: &str, mut section: Value) -> Value {
    if let Some(table) = section.as_object_mut() {
        table.shift_insert(0, "kind".to_owned(), kind.into());
    }
    section
}

fn key_of(segment: &Segment) -> Option<String> {
    match segment {
        Segment::Seq { index } => Some(index.to_string()),
        Segment::Map { key } => Some(names::clip(key)),
        Segment::Enum { .. } | Segment::Unknown => None,
    }
}

fn in_plain_words(message: &str) -> String {
    let Some((found, expected)) = message.rsplit_once(", expected ") else {
        return message.to_owned();
    };
    let expected = match expected {
        "u8" | "u16" | "u32" | "u64" | "usize" => "a whole number, 0 or more",
        "i16" => "a whole number from -32768 to 32767",
        "i32" | "i64" => "a whole number",
        "f32" | "f64" => "a finite number",
        "a sequence" => "a list in square brackets",
        "a boolean" => "true or false",
        other if other.starts_with("struct ") => "a table of settings",
        other => other,
    };
    let found = found.split_once(": ").map_or(found, |(_, found)| found);
    format!("expected {expected}, found {}", names::clip(found))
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
}
