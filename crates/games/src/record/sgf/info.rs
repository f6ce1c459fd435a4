//! What a game's root and game-information properties say of its rules.

use base::{Error, Result, names, refuse};

use super::syntax::{self, MainLine, Property};
use super::{Kind, ggf};
use crate::go::{KOMIS, SIZES};
use crate::record::Record;
use crate::{Description, Grid};

/// SGF's default for Go.
const DEFAULT_SIZE: usize = 19;

/// The size and komi of a game of Go, each after a comma.
pub fn options(record: &Record<'_>, name: &str) -> Result<String> {
    if !name.eq_ignore_ascii_case("go") {
        return Ok(String::new());
    }
    let game = syntax::parse(record)?;
    let size = match game.find("SZ") {
        None => DEFAULT_SIZE,
        Some(property) => side(property).filter(|side| SIZES.contains(side)).ok_or_else(|| {
            let (least, most) = (SIZES.start(), SIZES.end());
            let problem = format!("{property} is not a square board from {least}x{least} to {most}x{most}");
            record.locate(Error::input(problem), property.offset)
        })?,
    };
    let komi = komi(&game).map(|komi| format!(",komi={komi}"));
    Ok(format!(",size={size}{}", komi.unwrap_or_default()))
}

/// The side of a square board, written `19` or `19:19`.
fn side(size: &Property) -> Option<usize> {
    let (columns, rows) = size.value().split_once(':').unwrap_or((size.value(), size.value()));
    let side = columns.trim().parse().ok()?;
    (rows.trim().parse() == Ok(side)).then_some(side)
}

/// The komi in points, if the record has one that can be played with.
fn komi(game: &MainLine) -> Option<f64> {
    let written: f64 = game.find("KM")?.value().replace(',', ".").parse().ok()?;
    let applications = game.properties.iter().filter(|property| property.name == "AP");
    let is_fox =
        applications.flat_map(|property| &property.values).any(|name| name.to_lowercase().contains("foxwq"));
    Some(if is_fox { fox_komi(written) } else { written }).filter(|komi| KOMIS.contains(komi))
}

/// The Fox server writes komi in hundredths: of a point (650, 50), or under Chinese counting of a stone,
/// which is two points (375, 350).
fn fox_komi(written: f64) -> f64 {
    const QUARTER: f64 = 25.0;
    let komi = if written.abs() >= QUARTER { written / 100.0 } else { written };
    let is_in_stones = (2.0 * komi).fract() != 0.0 || written.abs() == 350.0;
    if is_in_stones { 2.0 * komi } else { komi }
}

/// Refuses a property that names another game or another board than the one to be played on.
pub fn check_fit(property: &Property, game: &Description, grid: Grid, kind: Kind) -> Result<()> {
    let fits_board = match property.name.as_str() {
        _ if property.value().is_empty() => true,
        "GM" if Kind::of(property.value()) != Some(kind) => {
            refuse!("{property} is another game than {}", game.name)
        }
        "SZ" => side(property) == Some(grid.width),
        "BO" | "TY" if kind == Kind::Othello => {
            ggf::side(property.value()).is_none_or(|side| side == grid.width)
        }
        _ => true,
    };
    if !fits_board {
        refuse!("{property} does not fit the board of {}", game.spec);
    }
    Ok(())
}

/// Says so if the record's komi is of no use, or is more than any game has.
pub fn komi_note(record: &MainLine, game: &Description) -> Option<String> {
    let (property, in_force) = (record.find("KM")?, game.komi?);
    let mend = "To count with another, name it, as in go,komi=6.5.";
    match komi(record) {
        None => Some(format!("{property} is not a komi, so the count uses {in_force}. {mend}")),
        Some(komi) if komi == in_force && komi.abs() >= 100.0 => {
            Some(format!("{property} is taken as {komi} points, though it may be in hundredths. {mend}"))
        }
        Some(_) => None,
    }
}

/// How many handicap stones the record says that Black has. One stone is only the first move.
pub fn handicap(game: &MainLine) -> usize {
    game.find("HA")
        .and_then(|property| property.value().parse().ok())
        .filter(|&stones| stones >= 2)
        .unwrap_or(0)
}

/// The result, unless the record says that it is not known.
pub fn result(game: &MainLine) -> Option<String> {
    game.find("RE").map(Property::value).filter(|&result| result != "?").map(names::clip)
}
