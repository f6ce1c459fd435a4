//! Reads the table that a rules file returns.

use std::collections::BTreeMap;

use base::{Error, Result, names, refuse, under, within};
use games::{Cell, Grid, MAX_SEATS};
use mlua::{Table, Value};
use serde::Deserialize;
use serde_json::Value as Json;

use crate::identifier::{fit_for_records, is_identifier};
use crate::plain_data::{self, Converter, entries};
use crate::{problem_declaration, secrets};

/// The keys of the table: functions, tables of named functions, and plain data.
const REQUIRED: [&str; 5] = ["start", "turn", "moves", "play", "scores"];
const FOR_DICE: [&str; 2] = ["dice", "roll"];
const OPTIONAL: [&str; 3] = ["move_name", "dealt", "draw"];
const FOR_SECRETS: [&str; 2] = ["seen_by", "play_together"];
const COLLECTIONS: [&str; 2] = ["features", "players"];
const DATA: [&str; 9] =
    ["seats", "board", "counts", "symmetries", "max_plies", "opening_plies", "cards", "teams", "stakes"];
const DRAWING: &str = "drawing";
/// What an author who wants hidden information would try.
const SECRETIVE: [&str; 7] =
    ["hidden", "hidden_information", "private", "secret", "view", "observe", "observation"];
const SEAT_NAMES: [&str; MAX_SEATS] = ["First", "Second", "Third", "Fourth", "Fifth", "Sixth"];
const DEFAULT_MAX_PLIES: usize = 1000;
const MAX_PLIES: usize = 100_000;
const MAX_COUNTS: usize = 256;
const MAX_KINDS_OF_CARD: usize = 128;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Data {
    seats: Option<Seats>,
    board: Option<Board>,
    #[serde(default)]
    counts: Vec<Count>,
    #[serde(default)]
    symmetries: Vec<Permutations>,
    max_plies: Option<usize>,
    #[serde(default)]
    opening_plies: usize,
    cards: Option<Cards>,
    teams: Option<Vec<Vec<usize>>>,
    stakes: Option<f64>,
    drawing: Option<Json>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "give the number of kinds of card, or a list of their names as strings")]
enum Cards {
    Number(usize),
    Names(Vec<String>),
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "give the number of seats, or a list of their names")]
enum Seats {
    Number(usize),
    Names(Vec<String>),
}

/// `state.board`: a list of cells, row by row from the top left, or a list of rows.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Board {
    pub width: usize,
    pub height: usize,
    /// Kinds of piece for each seat.
    pub kinds: Option<usize>,
    /// When given, cells hold counts that commonly reach this.
    pub max: Option<Cell>,
    #[serde(default)]
    pub symmetries: Vec<Symmetry>,
    /// How the board is turned so that the second seat sees it as the first does.
    pub second_seat_sees: Option<Symmetry>,
    /// Kinds of piece that belong to no seat.
    #[serde(default)]
    pub neutral: usize,
    pub neighbours: Option<Neighbours>,
    #[serde(default)]
    pub unused: Vec<Place>,
    #[serde(default)]
    pub regions: Vec<Vec<Place>>,
}

/// A cell of the board or an item of a list.
#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "give a number from 1, or the name of a cell such as \"a1\"")]
pub enum Place {
    Number(usize),
    Name(String),
}

/// Which cells of a board touch.
#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "give a word, or for each cell a list of cells")]
pub enum Neighbours {
    Named(String),
    Listed(Vec<Vec<Place>>),
}

/// A symmetry written out: for `board` or a count, the place that each of its places goes to.
pub type Permutations = BTreeMap<String, Vec<Place>>;

/// A way to mirror or turn a board.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Symmetry {
    LeftRight,
    TopBottom,
    HalfTurn,
    Diagonal,
    QuarterTurn,
    All,
}

/// A number in the state, or a list of them.
#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Count {
    pub name: String,
    /// Required, unless it is an index.
    pub max: Option<Cell>,
    #[serde(default)]
    pub per_seat: bool,
    /// For a list: its length, for each seat if `per_seat`.
    pub length: Option<usize>,
    /// For a list that is laid out as a grid, and so turns with the board.
    pub width: Option<usize>,
    pub height: Option<usize>,
    /// Whether the state holds one place of the list, from 1, or 0 for none. Players see a flag for each place.
    #[serde(default)]
    pub index: bool,
    /// Whether each seat sees only its own entry.
    #[serde(default)]
    pub private: bool,
    /// Whether it is meant to tell something of a hidden move as that is made.
    #[serde(default)]
    pub reveals: bool,
    /// Whether its list has a place for each kind of card.
    #[serde(default)]
    pub cards: bool,
}

impl Count {
    pub fn grid(&self) -> Option<Grid> {
        let is_grid = self.width.is_some() || self.height.is_some();
        is_grid.then(|| Grid { width: self.width.unwrap_or(1), height: self.height.unwrap_or(1) })
    }

    /// How many items it has, for each seat if `per_seat`, unless it is one number.
    pub fn items(&self) -> Option<usize> {
        self.grid().map(Grid::cells).or(self.length)
    }
}

/// What a rules file says of its game.
pub struct Declaration {
    pub seats: Vec<String>,
    pub board: Option<Board>,
    pub counts: Vec<Count>,
    pub symmetries: Vec<Permutations>,
    pub max_plies: usize,
    pub opening_plies: usize,
    pub has_dice: bool,
    /// Whether it declares anything that only the players of a game with secrets can deal with.
    pub has_secrets: bool,
    /// The names of the kinds of card.
    pub cards: Vec<String>,
    /// The seats of each team, from 1.
    pub teams: Option<Vec<Vec<usize>>>,
    pub stakes: Option<f64>,
    /// The names of the rules' own features, sorted.
    pub features: Vec<String>,
    /// The names of the rules' own players, sorted.
    pub players: Vec<String>,
    /// The hints, which only the whole description can check.
    pub drawing: Option<Json>,
    /// Whether it has `draw`.
    pub has_shapes: bool,
}

/// Checks the value that a rules file returned, and reads what it declares.
pub fn read(returned: &Value) -> Result<Declaration> {
    let Value::Table(rules) = returned else {
        refuse!("the file must end by returning its table of rules, or of a problem")
    };
    if problem_declaration::is_meant(returned) {
        refuse!(
            "this is a problem, and not a game, so it has no players; use `playbreed evolve` or `playbreed check`"
        );
    }
    let data = read_keys(rules)?;
    let has = |key: &str| rules.raw_get::<Value>(key).is_ok_and(|value| !value.is_nil());
    let has_dice = FOR_DICE.into_iter().any(has);
    let mut needed = REQUIRED.to_vec();
    needed.retain(|&key| key != "play" || !has("play_together"));
    if has_dice {
        needed.extend(FOR_DICE);
    }
    if let Some(missing) = needed.into_iter().find(|key| !has(key)) {
        refuse!("the rules have no `{missing}` function; `playbreed new` writes an example of each");
    }
    let Data {
        seats,
        board,
        mut counts,
        symmetries,
        max_plies,
        opening_plies,
        cards,
        teams,
        stakes,
        drawing,
    } = plain_data::decode(data)?;
    let seats = seat_names(seats.unwrap_or(Seats::Number(2)))?;
    if counts.len() > MAX_COUNTS {
        return Err(
            Error::input(format!("there may be {MAX_COUNTS} at most; join some into lists")).under("counts")
        );
    }
    let cards = cards.map_or(Ok(Vec::new()), card_names)?;
    if has("dealt") && cards.is_empty() {
        refuse!(
            "`dealt` is called for each card of a `deal`, and so needs `cards`; make any other helper `local`"
        );
    }
    for (count, number) in counts.iter_mut().zip(1..) {
        secrets::settle_count(count, cards.len()).map_err(under(&format!("counts.{number}")))?;
    }
    let has_secrets = FOR_SECRETS.into_iter().chain(["cards", "teams", "stakes"]).any(has)
        || counts.iter().any(|count| count.private);
    let max_plies = max_plies.unwrap_or(DEFAULT_MAX_PLIES);
    within("max_plies", max_plies, 1..=MAX_PLIES)?;
    within("opening_plies", opening_plies, 0..=max_plies - 1)?;
    let features = function_names(rules, "features").map_err(|error| error.under("features"))?;
    let players = function_names(rules, "players").map_err(|error| error.under("players"))?;
    Ok(Declaration {
        seats,
        board,
        counts,
        symmetries,
        max_plies,
        opening_plies,
        has_dice: has_dice || !cards.is_empty(),
        has_secrets,
        cards,
        teams,
        stakes,
        features,
        players,
        drawing,
        has_shapes: has("draw"),
    })
}

/// Refuses keys that are unknown or should be functions, and returns the plain data.
fn read_keys(rules: &Table) -> Result<Json> {
    let known = [&REQUIRED[..], &FOR_DICE, &OPTIONAL, &FOR_SECRETS, &COLLECTIONS, &DATA, &[DRAWING]].concat();
    let mut data = serde_json::Map::new();
    for (key, value) in entries(rules)? {
        if SECRETIVE.contains(&key.as_str()) {
            refuse!(
                "`{key}` is not how hidden information is declared. Give a count `private = true`, or hide a move with `seen_by`; `playbreed new --template cards` writes an example"
            );
        } else if !known.contains(&key.as_str()) {
            return Err(names::unknown("key", &key, &known));
        } else if DATA.contains(&key.as_str()) {
            data.insert(key.clone(), Converter::for_declarations().convert(&value).map_err(under(&key))?);
        } else if key == DRAWING {
            data.insert(key, Converter::for_drawings().convert(&value).map_err(under(DRAWING))?);
        } else if !COLLECTIONS.contains(&key.as_str()) && !value.is_function() {
            refuse!("`{key}` must be a function");
        }
    }
    Ok(data.into())
}

fn seat_names(seats: Seats) -> Result<Vec<String>> {
    match seats {
        Seats::Number(count) => {
            within("seats", count, 1..=MAX_SEATS)?;
            Ok(SEAT_NAMES[..count].iter().map(|&name| name.to_owned()).collect())
        }
        Seats::Names(seats) => {
            within("seats", seats.len(), 1..=MAX_SEATS)?;
            Ok(seats.iter().map(|name| names::clip(name)).collect())
        }
    }
}

fn card_names(cards: Cards) -> Result<Vec<String>> {
    let names: Vec<String> = match cards {
        Cards::Number(count) => (1..=count.min(MAX_KINDS_OF_CARD + 1)).map(|card| card.to_string()).collect(),
        // A name is a face of the dice in records.
        Cards::Names(names) => names.iter().map(|name| fit_for_records(name)).collect(),
    };
    let is_repeat = |&card: &usize| names[..card].iter().any(|name| name.eq_ignore_ascii_case(&names[card]));
    let problem = if !(1..=MAX_KINDS_OF_CARD).contains(&names.len()) {
        format!("there must be from 1 to {MAX_KINDS_OF_CARD} kinds of card")
    } else if names.iter().any(String::is_empty) {
        "every kind of card needs a name".to_owned()
    } else if let Some(card) = (0..names.len()).find(is_repeat) {
        format!("`{}` is listed twice; name each kind once, and count its copies in a pile", names[card])
    } else {
        return Ok(names);
    };
    Err(Error::input(problem).under("cards"))
}

fn function_names(rules: &Table, key: &str) -> Result<Vec<String>> {
    let table: Option<Table> =
        rules.raw_get(key).map_err(|_| Error::input("must be a table of named functions"))?;
    let Some(table) = table else { return Ok(Vec::new()) };
    let mut found = Vec::new();
    for (name, value) in entries(&table)? {
        if !is_identifier(&name) || !value.is_function() {
            refuse!(
                "`{}` must be a function whose name is a letter and then letters, digits, - or _",
                names::clip(&name)
            );
        }
        found.push(name);
    }
    Ok(found)
}
