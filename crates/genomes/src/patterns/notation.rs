//! Shapes as text, a row at a time from the top, with `/` between the rows.

use base::{Result, names, refuse};
use games::stones::{Offset, SURROUNDINGS};
use search::patterns::LargeShape;

/// The mark of each colour, and of a stone that has a flag.
const MARKS: [char; 4] = ['.', 'X', 'O', '#'];
const FLAGGED: [char; 2] = ['x', 'o'];
const MOVE: char = '*';
const ANY: char = '?';

pub const LEGEND: &str =
    "* is the move, X a stone of the mover's, O one of the other side's, and # is off the board.";
pub const LEGEND_OF_FLAGS: &str = "A small letter is a stone in atari.";
pub const LEGEND_OF_LARGE: &str = "? may be anything.";

/// The smallest rectangle that holds the move and these marks.
fn write(marks: &[(Offset, char)]) -> String {
    let span = |part: fn(&Offset) -> i8| {
        let lines = marks.iter().map(|(offset, _)| part(offset));
        lines.clone().fold(0, i8::min)..=lines.fold(0, i8::max)
    };
    let mark = |at: Offset| match marks.iter().find(|(offset, _)| *offset == at) {
        Some(&(_, mark)) => mark,
        None if at == (0, 0) => MOVE,
        None => ANY,
    };
    let row = |row: i8| span(|offset| offset.0).map(|column| mark((column, row))).collect::<String>();
    span(|offset| offset.1).map(row).collect::<Vec<_>>().join("/")
}

/// Each mark that asks for something, with its place among the surroundings.
fn read(text: &str) -> Result<Vec<(usize, char)>> {
    let rows = text.split('/').zip(0i64..);
    let marks: Vec<(i64, i64, char)> = rows
        .flat_map(|(marks, row)| marks.chars().zip(0..).map(move |(mark, column)| (column, row, mark)))
        .collect();
    let [&(column, row, _)] = marks.iter().filter(|&&(.., mark)| mark == MOVE).collect::<Vec<_>>()[..] else {
        refuse!("the shape `{}` must have one `{MOVE}`, which is the move", names::clip(text));
    };
    let mut conditions = Vec::new();
    for (across, down, mark) in marks.into_iter().filter(|&(.., mark)| mark != MOVE && mark != ANY) {
        let is_there =
            |&(columns, rows): &Offset| (across - column, down - row) == (columns.into(), rows.into());
        match SURROUNDINGS.iter().position(is_there) {
            Some(place) => conditions.push((place, mark)),
            None => {
                refuse!("the shape `{}` looks too far from the move; put `{ANY}` there", names::clip(text))
            }
        }
    }
    Ok(conditions)
}

fn colour_of(mark: char, text: &str) -> Result<u8> {
    match MARKS.iter().position(|&known| known == mark) {
        Some(colour) => Ok(colour as u8),
        None => refuse!(
            "the shape `{}` cannot have `{}` there; use one of . X O #",
            names::clip(text),
            mark.escape_debug()
        ),
    }
}

/// A 3x3 shape, from the bits of [`Sight::shape`](games::stones::Sight::shape).
pub fn write_small(shape: u32) -> String {
    let mark = |place: usize| {
        let colour = (shape >> (2 * place) & 3) as usize;
        if place < 4 && shape >> (16 + place) & 1 == 1 { FLAGGED[colour - 1] } else { MARKS[colour] }
    };
    write(&(0..8).map(|place| (SURROUNDINGS[place], mark(place))).collect::<Vec<_>>())
}

pub fn read_small(text: &str) -> Result<u32> {
    let conditions = read(text)?;
    if conditions.len() != 8 || conditions.iter().any(|&(place, _)| place >= 8) {
        refuse!(
            "the shape `{}` must be three rows of three around the move, such as `XO./.*./###`",
            names::clip(text)
        );
    }
    let mut shape = 0;
    for (place, mark) in conditions {
        let is_flagged = place < 4 && FLAGGED.contains(&mark);
        let colour = colour_of(if is_flagged { mark.to_ascii_uppercase() } else { mark }, text)?;
        shape |= u32::from(colour) << (2 * place) | u32::from(is_flagged) << (16 + place);
    }
    Ok(shape)
}

pub fn write_large(shape: LargeShape) -> String {
    write(
        &shape
            .conditions()
            .map(|(place, colour)| (SURROUNDINGS[place], MARKS[usize::from(colour)]))
            .collect::<Vec<_>>(),
    )
}

pub fn read_large(text: &str) -> Result<LargeShape> {
    let add = |shape: LargeShape, (place, mark)| Ok(shape.with(place, Some(colour_of(mark, text)?)));
    read(text)?.into_iter().try_fold(LargeShape::default(), add)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn shapes_read_as_they_are_written() {
        for text in ["XO./.*./###", "Xo./x*O/..."] {
            assert_eq!(write_small(read_small(text).unwrap()), text);
        }
        assert_eq!(read_small(".X./.*o/...").unwrap(), 1 | 2 << 2 | 1 << 17);
        for text in ["*?.#", "O?/??/X*"] {
            assert_eq!(write_large(read_large(text).unwrap()), text);
        }
    }

    #[test]
    fn bad_shapes_are_refused() {
        for text in ["", "**", "x../.*./...", "XO/.*", "XO./.*./##é"] {
            assert!(read_small(text).is_err(), "{text}");
        }
        for text in ["X", "*???X", "*x"] {
            assert!(read_large(text).is_err(), "{text}");
        }
    }
}
