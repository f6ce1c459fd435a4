//! The table `game.drawing`, checked against the game that it is for.

use std::collections::BTreeMap;

use base::{Error, Result, names, refuse, under, within};
use games::Description;
use games::drawing::{BoardStyle, Borders, Colour, CountHints, CountStyle, Drawing, Piece, PieceShape};
use games::tableau::{Count, Holding, Tableau};
use serde::Deserialize;
use serde_json::Value as Json;

use super::values::{Labels, MAX_COORDINATE, Paint, Point, Text, each, optional, point};
use crate::declaration::Place;
use crate::identifier::fit_for_records;
use crate::plain_data;
use crate::topology::find_all;

const MAX_RULES_CHARS: usize = 4000;
const MAX_TRACK_LENGTH: u32 = 1_000_000;
/// The keys that mean nothing without `game.board`.
const FOR_A_BOARD: [&str; 9] =
    ["board", "borders", "lines", "places", "regions", "unused", "cell_names", "pieces", "winning_line"];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Written {
    title: Option<Text>,
    rules: Option<Text>,
    colours: Vec<String>,
    board: Option<BoardStyle>,
    background: Option<Paint>,
    borders: WrittenBorders,
    lines: Vec<Vec<Place>>,
    places: Vec<Point>,
    regions: Vec<Vec<Place>>,
    unused: Vec<Place>,
    cell_names: Vec<Text>,
    pieces: Vec<Json>,
    winning_line: Option<usize>,
    counts: BTreeMap<String, Json>,
    faces: Option<Labels>,
    pips: Option<bool>,
    moves: Option<Labels>,
    canvas: Option<Canvas>,
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenBorders {
    top: Option<Paint>,
    bottom: Option<Paint>,
    left: Option<Paint>,
    right: Option<Paint>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Canvas {
    width: f64,
    height: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenPiece {
    shape: Option<PieceShape>,
    colour: Option<Paint>,
    label: Option<Text>,
    name: Option<Text>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct WrittenCount {
    style: Option<CountStyle>,
    label: Option<Text>,
    #[serde(default)]
    names: Vec<Text>,
    #[serde(default)]
    lengths: Vec<u32>,
    colour: Option<Paint>,
    verb: Option<Text>,
}

/// `data` is the table, if there is one, and `has_shapes` says whether the rules have `draw`.
pub fn read(data: Option<&Json>, game: &Description, has_shapes: bool) -> Result<Drawing> {
    let data = without_empty_tables(data.cloned().unwrap_or(Json::Array(Vec::new())));
    if let Some(key) = FOR_A_BOARD.into_iter().find(|key| game.grid().is_none() && data.get(key).is_some()) {
        return Err(Error::input("it describes `game.board`, and the game has none").under(key));
    }
    let written: Written = plain_data::decode(data)?;
    match (&written.canvas, has_shapes) {
        (Some(_), false) => {
            return Err(Error::input("it needs a function `game.draw` to fill it").under("canvas"));
        }
        (None, true) if game.grid().is_none() => {
            refuse!(
                "with no board to lie on, the shapes of `draw` need a `canvas = {{ width = 10, height = 6 }}`"
            )
        }
        _ => {}
    }
    let mut colours = each("colours", written.colours, |name| Colour::read(&name))?;
    one_for_each("colours", colours.len(), game.seats.len(), "seat")?;
    if colours.is_empty() {
        colours = Drawing::seat_colours(game);
    }
    let paint = |key: &str, paint: Option<Paint>| optional(key, paint, |paint| paint.colour(&colours));

    let cells = &game.cells[..game.grid().map_or(0, |grid| grid.cells())];
    one_for_each("places", written.places.len(), cells.len(), "cell")?;
    one_for_each("cell_names", written.cell_names.len(), cells.len(), "cell")?;
    let is_on_points = !(written.lines.is_empty() && written.places.is_empty());
    check_board(written.board, is_on_points, game).map_err(under("board"))?;
    within("winning_line", written.winning_line.unwrap_or(2), 2..=26)?;
    let regions = each("regions", written.regions, |places| find_all(&places, cells))?;
    let region_count = if regions.is_empty() { game.topology.regions.len() } else { regions.len() };
    Ok(Drawing {
        title: optional("title", written.title, Text::label)?.unwrap_or_default(),
        rules: optional("rules", written.rules, |rules| rules.line(MAX_RULES_CHARS))?.unwrap_or_default(),
        board: written.board,
        background: paint("background", written.background)?,
        borders: Borders {
            top: paint("borders.top", written.borders.top)?,
            bottom: paint("borders.bottom", written.borders.bottom)?,
            left: paint("borders.left", written.borders.left)?,
            right: paint("borders.right", written.borders.right)?,
        },
        lines: each("lines", written.lines, |places| find_all(&places, cells))?,
        places: each("places", written.places, point)?,
        regions,
        unused: find_all(&written.unused, cells).map_err(under("unused"))?,
        cell_names: each("cell_names", written.cell_names, Text::label)?,
        pieces: for_every_content(each("pieces", written.pieces, |data| piece(data, &colours))?, game)?,
        winning_line: written.winning_line,
        counts: counts(written.counts, game, &colours, region_count).map_err(under("counts"))?,
        faces: optional("faces", written.faces, by_record_names)?.unwrap_or_default(),
        pips: written.pips,
        moves: optional("moves", written.moves, by_record_names)?.unwrap_or_default(),
        canvas: optional("canvas", written.canvas, canvas)?,
        colours,
        has_shapes,
    })
}

/// Luau cannot say whether `{}` is a list. It means the same as nothing, so it is dropped.
fn without_empty_tables(data: Json) -> Json {
    let is_empty = |value: &Json| value.as_array().is_some_and(Vec::is_empty);
    match data {
        Json::Object(entries) => entries.into_iter().filter(|(_, value)| !is_empty(value)).collect(),
        _ if is_empty(&data) => Json::Object(Default::default()),
        other => other,
    }
}

/// Refuses a list that is neither empty nor as long as it should be.
fn one_for_each(key: &str, given: usize, wanted: usize, what: &str) -> Result<()> {
    if given == 0 || given == wanted {
        return Ok(());
    }
    Err(Error::input(format!("it has {given} entries; give one for each {what}, which is {wanted}"))
        .under(key))
}

fn check_board(style: Option<BoardStyle>, is_on_points: bool, game: &Description) -> Result<()> {
    let has_odd_sides = game.grid().is_some_and(|grid| grid.width % 2 == 1 && grid.height % 2 == 1);
    match style {
        Some(BoardStyle::Edges | BoardStyle::Walls) if !has_odd_sides => {
            refuse!(
                "every other row and column of this style holds edges, so its width and height must be odd"
            )
        }
        Some(style) if is_on_points && style != BoardStyle::Points => {
            refuse!("with `lines` or `places` it must be \"points\"")
        }
        _ => Ok(()),
    }
}

fn canvas(Canvas { width, height }: Canvas) -> Result<[f64; 2]> {
    within("width", width, 0.01..=MAX_COORDINATE)?;
    within("height", height, 0.01..=MAX_COORDINATE)?;
    Ok([width, height])
}

fn by_record_names(labels: Labels) -> Result<BTreeMap<String, String>> {
    Ok(labels.read()?.into_iter().map(|(name, label)| (fit_for_records(&name), label)).collect())
}

fn piece(data: Json, colours: &[Colour]) -> Result<Piece> {
    let written: WrittenPiece = plain_data::decode(without_empty_tables(data))?;
    Ok(Piece {
        shape: written.shape,
        colour: optional("colour", written.colour, |paint| paint.colour(colours))?,
        label: optional("label", written.label, Text::label)?,
        name: optional("name", written.name, Text::label)?,
    })
}

/// A list that has each kind of piece only once serves every seat.
fn for_every_content(mut pieces: Vec<Piece>, game: &Description) -> Result<Vec<Piece>> {
    if pieces.is_empty() || game.contents.pieces == 0 {
        return Ok(pieces);
    }
    let (kinds, contents) = (game.contents.kinds, game.levels(0) - 1);
    let once = kinds + game.neutral_kinds;
    if pieces.len() == once {
        let neutral = pieces.split_off(kinds);
        return Ok(pieces.iter().cycle().take(kinds * game.seats.len()).cloned().chain(neutral).collect());
    }
    if pieces.len() != contents {
        let problem = format!(
            "it has {} entries; give {once}, one for each kind of piece, or {contents}, one for each number that a cell can hold",
            pieces.len()
        );
        return Err(Error::input(problem).under("pieces"));
    }
    Ok(pieces)
}

fn counts(
    written: BTreeMap<String, Json>,
    game: &Description,
    colours: &[Colour],
    regions: usize,
) -> Result<BTreeMap<String, CountHints>> {
    let mut declared = Tableau::of(game).counts;
    // A count that each seat has is listed for each.
    declared.retain(|count| count.owner.unwrap_or(0) == 0);
    let known: Vec<&str> = declared.iter().map(|count| count.name.as_str()).collect();
    let mut counts = BTreeMap::new();
    for (name, data) in written {
        let count = &declared[names::find("count", &name, &known)?];
        // A style alone needs no table around it.
        let data =
            if data.is_string() { Json::from_iter([("style", data)]) } else { without_empty_tables(data) };
        let hints =
            plain_data::decode(data).and_then(|written| count_hints(written, count, colours, regions));
        counts.insert(count.name.clone(), hints.map_err(under(&name))?);
    }
    Ok(counts)
}

fn count_hints(
    written: WrittenCount,
    count: &Count,
    colours: &[Colour],
    regions: usize,
) -> Result<CountHints> {
    let WrittenCount { style, label, names, lengths, colour, verb } = written;
    check_style(style, count, regions).map_err(under("style"))?;
    if count.holds == Holding::Cards && !names.is_empty() {
        return Err(
            Error::input("cards have their names in `game.cards`; show others with `faces`").under("names")
        );
    }
    if count.length > 1 {
        one_for_each("names", names.len(), count.length, "item")?;
    }
    if !lengths.is_empty() && style != Some(CountStyle::Track) {
        return Err(Error::input("it needs `style = \"track\"`").under("lengths"));
    }
    one_for_each(
        "lengths",
        lengths.len(),
        if count.holds == Holding::Index { 1 } else { count.length },
        "track",
    )?;
    lengths.iter().try_for_each(|&length| within("lengths", length, 1..=MAX_TRACK_LENGTH))?;
    Ok(CountHints {
        style,
        label: optional("label", label, Text::label)?,
        names: each("names", names, Text::label)?,
        lengths,
        colour: optional("colour", colour, |paint| paint.colour(colours))?,
        verb: optional("verb", verb, Text::label)?.map(|verb| fit_for_records(&verb)),
    })
}

fn check_style(style: Option<CountStyle>, count: &Count, regions: usize) -> Result<()> {
    use CountStyle::{Cards, Hand, Hidden, Pile, Regions};
    let holds_cards = count.holds == Holding::Cards;
    match style {
        None | Some(Hidden) => Ok(()),
        Some(Hand | Cards | Pile) if holds_cards => Ok(()),
        Some(Hand | Cards | Pile) => refuse!("this style is for a count with `cards = true`"),
        Some(_) if holds_cards => {
            refuse!("a count of cards is a \"hand\", \"cards\", a \"pile\" or \"hidden\"")
        }
        Some(Regions) if count.length != regions => {
            refuse!(
                "the count has {} items, but the board has {regions} `regions`; it needs one for each",
                count.length
            )
        }
        Some(_) => Ok(()),
    }
}
