//! Reads the table that a rules file returns.

use base::{Error, Result, names, refuse, settings, within};
use mlua::{Table, Value};
use serde::Deserialize;
use serde_json::Value as Json;

use super::layout::{Board, Count};
use crate::MOST_SEATS;

const REQUIRED: [&str; 5] = ["start", "turn", "moves", "play", "scores"];
const OPTIONAL: [&str; 3] = ["dice", "roll", "move_name"];
const COLLECTIONS: [&str; 2] = ["features", "players"];
const DATA: [&str; 5] = ["seats", "board", "counts", "max_plies", "opening_plies"];
/// What an author who wants hidden information would try.
const SECRETIVE: [&str; 7] =
    ["hidden", "hidden_information", "private", "secret", "view", "observe", "observation"];
const SEAT_NAMES: [&str; MOST_SEATS] = ["First", "Second", "Third", "Fourth", "Fifth", "Sixth"];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Data {
    seats: Option<Seats>,
    board: Option<Board>,
    #[serde(default)]
    counts: Vec<Count>,
    max_plies: Option<usize>,
    #[serde(default)]
    opening_plies: usize,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "give the number of seats, or a list of their names")]
enum Seats {
    Number(usize),
    Names(Vec<String>),
}

pub struct Declaration {
    pub seats: Vec<String>,
    pub board: Option<Board>,
    pub counts: Vec<Count>,
    pub max_plies: usize,
    pub opening_plies: usize,
    pub has_dice: bool,
    /// Sorted by name.
    pub features: Vec<String>,
    pub players: Vec<String>,
}

pub fn read(returned: &Value) -> Result<Declaration> {
    let Value::Table(rules) = returned else { refuse!("the file must end by returning its table of rules") };
    let known = [&REQUIRED[..], &OPTIONAL, &COLLECTIONS, &DATA].concat();
    let mut data = serde_json::Map::new();
    for (key, value) in entries(rules)? {
        if SECRETIVE.contains(&key.as_str()) {
            refuse!(
                "`{key}`: hidden information is not supported. Every seat sees all of the state, and chance comes from `dice`"
            );
        } else if !known.contains(&key.as_str()) {
            return Err(names::unknown("key", &key, &known));
        } else if DATA.contains(&key.as_str()) {
            data.insert(key.clone(), to_json(&value, 0).map_err(|error| error.under(&key))?);
        } else if !COLLECTIONS.contains(&key.as_str()) && !value.is_function() {
            refuse!("`{key}` must be a function");
        }
    }
    let has = |key: &str| rules.raw_get::<Value>(key).is_ok_and(|value| !value.is_nil());
    let has_dice = has("dice") || has("roll");
    if let Some(missing) =
        REQUIRED.iter().chain(if has_dice { &OPTIONAL[..2] } else { &[] }).find(|key| !has(key))
    {
        refuse!("the rules have no `{missing}` function; `playbreed new` writes an example of each");
    }
    let Data { seats, board, counts, max_plies, opening_plies } = settings::decode(data.into())?;
    let seats = match seats.unwrap_or(Seats::Number(2)) {
        Seats::Number(count) => {
            within("seats", count, 1..=MOST_SEATS)?;
            SEAT_NAMES[..count].iter().map(|&name| name.to_owned()).collect()
        }
        Seats::Names(seats) => {
            within("seats", seats.len(), 1..=MOST_SEATS)?;
            seats.iter().map(|name| names::clip(name)).collect()
        }
    };
    let max_plies = max_plies.unwrap_or(1000);
    within("max_plies", max_plies, 1..=100_000)?;
    within("opening_plies", opening_plies, 0..=max_plies - 1)?;
    let [features, players] =
        COLLECTIONS.map(|key| function_names(rules, key).map_err(|error| error.under(key)));
    Ok(Declaration {
        seats,
        board,
        counts,
        max_plies,
        opening_plies,
        has_dice,
        features: features?,
        players: players?,
    })
}

/// A table's named entries, sorted.
fn entries(table: &Table) -> Result<Vec<(String, Value)>> {
    let entries: mlua::Result<Vec<(String, Value)>> = table.pairs().collect();
    let mut entries = entries.map_err(|_| Error::input("every entry of this table needs a name"))?;
    entries.sort_by(|a, b| a.0.cmp(&b.0));
    Ok(entries)
}

fn function_names(rules: &Table, key: &str) -> Result<Vec<String>> {
    let table: Option<Table> =
        rules.raw_get(key).map_err(|_| Error::input("must be a table of named functions"))?;
    let name = |(name, value): (String, Value)| match super::is_name(&name) && value.is_function() {
        true => Ok(name),
        false => refuse!(
            "`{}` must be a function whose name is a letter and then letters, digits, - or _",
            names::clip(&name)
        ),
    };
    table.as_ref().map(entries).transpose()?.into_iter().flatten().map(name).collect()
}

fn to_json(value: &Value, depth: usize) -> Result<Json> {
    const MOST_ENTRIES: usize = 256;
    Ok(match value {
        Value::Boolean(flag) => (*flag).into(),
        Value::Integer(number) => (*number).into(),
        Value::Number(number) => (*number).into(),
        Value::String(text) => text.to_string_lossy().into(),
        Value::Table(table) if depth < 2 && table.pairs::<Value, Value>().count() <= MOST_ENTRIES => {
            if table.raw_len() > 0 || table.is_empty() {
                return table.sequence_values().flatten().map(|item| to_json(&item, depth + 1)).collect();
            }
            return entries(table)?
                .into_iter()
                .map(|(key, item)| Ok((key, to_json(&item, depth + 1)?)))
                .collect();
        }
        _ => refuse!("must hold only numbers, words and short lists"),
    })
}
