//! The words, colours and numbers of a drawing, as an author writes them.

use std::collections::BTreeMap;

use base::{Result, refuse, under, within};
use games::drawing::Colour;
use serde::Deserialize;

const MAX_LABEL_CHARS: usize = 100;
pub const MAX_COORDINATE: f64 = 1e6;

#[derive(Deserialize)]
#[serde(untagged, expecting = "give a string or a number")]
pub enum Text {
    Number(f64),
    Words(String),
}

impl Text {
    /// It as one line, with no character that could command a terminal.
    pub fn line(self, max_chars: usize) -> Result<String> {
        let text = match self {
            Self::Number(number) => number.to_string(),
            Self::Words(words) => words.replace(char::is_control, " "),
        };
        let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
        if line.chars().count() > max_chars {
            refuse!("it may have {max_chars} characters at most");
        }
        Ok(line)
    }

    pub fn label(self) -> Result<String> {
        self.line(MAX_LABEL_CHARS)
    }
}

/// Text for some names. In a list the names are 1, 2 and so on.
#[derive(Deserialize)]
#[serde(untagged, expecting = "give a table of strings, as in { up = \"North\" }")]
pub enum Labels {
    Listed(Vec<Text>),
    Named(BTreeMap<String, Text>),
}

impl Labels {
    pub fn read(self) -> Result<BTreeMap<String, String>> {
        let named: Vec<(String, Text)> = match self {
            Self::Listed(list) => (1..).map(|number: usize| number.to_string()).zip(list).collect(),
            Self::Named(named) => named.into_iter().collect(),
        };
        named
            .into_iter()
            .map(|(name, text)| Ok((name.clone(), text.label().map_err(under(&name))?)))
            .collect()
    }
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "give a colour such as \"red\" or \"#dcb468\", or the number of a seat")]
pub enum Paint {
    Seat(usize),
    Named(String),
}

impl Paint {
    pub fn colour(self, seats: &[Colour]) -> Result<Colour> {
        match self {
            Self::Named(name) => Colour::read(&name),
            Self::Seat(seat) => match seat.checked_sub(1).and_then(|seat| seats.get(seat)) {
                Some(colour) => Ok(colour.clone()),
                None => refuse!("a number here is a seat's colour, so it must be from 1 to {}", seats.len()),
            },
        }
    }
}

/// Reads a value that may be absent. An error is put under `key`.
pub fn optional<T, U>(key: &str, value: Option<T>, read: impl FnOnce(T) -> Result<U>) -> Result<Option<U>> {
    value.map(read).transpose().map_err(under(key))
}

/// Reads each item of a list. An error is put under `key` and the item's number.
pub fn each<T, U>(key: &str, items: Vec<T>, mut read: impl FnMut(T) -> Result<U>) -> Result<Vec<U>> {
    let numbered = items.into_iter().zip(1..);
    numbered.map(|(item, number): (T, usize)| read(item).map_err(under(&format!("{key}.{number}")))).collect()
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "a point is two finite numbers, as in { 1, 2.5 } or { x = 1, y = 2.5 }")]
pub enum Point {
    Listed([f64; 2]),
    Named { x: f64, y: f64 },
}

pub fn point(written: Point) -> Result<[f64; 2]> {
    let (Point::Listed([x, y]) | Point::Named { x, y }) = written;
    for (key, coordinate) in [("x", x), ("y", y)] {
        within(key, coordinate, -MAX_COORDINATE..=MAX_COORDINATE)?;
    }
    Ok([x, y])
}
