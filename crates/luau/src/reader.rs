//! Reads the cells that players see out of a state's table.

use games::{Cell, Description, Grid};
use mlua::{Table, Value};
use serde::Serialize;

use crate::declaration::{Count, Declaration};

/// Appends the numbers that a field of the state holds in nested lists of these lengths, and says whether it has that
/// shape. The field is a place in [`Reader::fields`]. True and false count as 1 and 0.
pub trait Gather: FnMut(usize, &[usize], &mut Vec<Cell>) -> bool {}
impl<F: FnMut(usize, &[usize], &mut Vec<Cell>) -> bool> Gather for F {}

const BOARD: usize = 0;

/// Knows where a state keeps its cells.
pub struct Reader {
    counts: Vec<ShapedCount>,
    /// The most that each cell of the board may hold.
    highest: Vec<u32>,
}

/// A field of a state that holds cells, in lists of any depth.
#[derive(Serialize)]
pub struct Field<'a> {
    name: &'a str,
    /// For an index, how many flags each of its numbers becomes. Otherwise 0.
    places: usize,
}

struct ShapedCount {
    count: Count,
    shape: Vec<usize>,
    /// The other shape that a grid may have.
    in_rows: Option<Vec<usize>>,
}

impl Reader {
    pub fn new(declared: &Declaration, game: &Description) -> Self {
        let shaped = |count: &Count| {
            let seats = count.per_seat.then_some(declared.seats.len());
            let shape = seats.into_iter().chain(count.items().filter(|_| !count.index)).collect();
            let grid = count.grid().filter(|_| !count.index);
            let in_rows =
                grid.map(|Grid { width, height }| seats.into_iter().chain([height, width]).collect());
            ShapedCount { count: count.clone(), shape, in_rows }
        };
        let highest = |cell| match game.topology.is_used(cell) {
            false => 0,
            true if game.contents.holds_piece(cell) => game.levels(0) as u32 - 1,
            true => Cell::MAX as u32,
        };
        let board = 0..game.grid().map_or(0, |grid| grid.cells());
        Self { counts: declared.counts.iter().map(shaped).collect(), highest: board.map(highest).collect() }
    }

    /// The fields of a state that may hold cells.
    pub fn fields(&self) -> impl Iterator<Item = &str> {
        ["board"].into_iter().chain(self.counts.iter().map(|shaped| shaped.count.name.as_str()))
    }

    /// The fields that do hold cells, for a reader in another language.
    pub fn used_fields(&self, game: &Description) -> Vec<Field<'_>> {
        let board = game.grid().map(|_| Field { name: "board", places: 0 });
        let counts = self.counts.iter().map(|ShapedCount { count, .. }| Field {
            name: &count.name,
            places: count.items().filter(|_| count.index).unwrap_or(0),
        });
        board.into_iter().chain(counts).collect()
    }

    /// Like [`Self::read`], for a state of the interpreter's.
    pub fn read_table(&self, state: &Table, game: &Description, cells: &mut Vec<Cell>) -> Result<(), String> {
        self.read(game, cells, |field, shape, cells| {
            let value = self.fields().nth(field).and_then(|name| state.raw_get(name).ok());
            value.and_then(|value| gather(&value, shape, cells)).is_some()
        })
    }

    /// Fills an empty list with the cells as the first seat sees them. The error says what is wrong with the state.
    #[inline]
    pub fn read(
        &self,
        game: &Description,
        cells: &mut Vec<Cell>,
        mut gather: impl Gather,
    ) -> Result<(), String> {
        if let Some(grid) = game.grid() {
            let is_one_list = gather(BOARD, &[grid.cells()], cells);
            if !is_one_list {
                read_rows(grid, cells, &mut gather)?;
            }
            let any_too_high = cells
                .iter()
                .zip(&self.highest)
                .fold(false, |any, (&cell, &highest)| any | (cell as u32 > highest));
            if any_too_high {
                check_board(grid, is_one_list, game, cells)?;
            }
        }
        (BOARD + 1..).zip(&self.counts).try_for_each(|(field, count)| count.read(field, cells, &mut gather))
    }
}

impl ShapedCount {
    #[inline]
    fn read(&self, field: usize, cells: &mut Vec<Cell>, gather: &mut impl Gather) -> Result<(), String> {
        let Self { count, shape, in_rows } = self;
        let first = cells.len();
        let mut is_read = gather(field, shape, cells);
        if let Some(in_rows) = in_rows.as_ref().filter(|_| !is_read) {
            cells.truncate(first);
            is_read = gather(field, in_rows, cells);
        }
        if !is_read || cells[first..].iter().fold(0, |all, content| all | content) < 0 {
            let lists: String = shape.iter().map(|length| format!("a list of {length}, each ")).collect();
            return Err(format!("`state.{}` must be {lists}a whole number of 0 or more", count.name));
        }
        if let Some(places) = count.items().filter(|_| count.index) {
            for index in cells.split_off(first) {
                if index as usize > places {
                    return Err(format!(
                        "`state.{}` is {index}, but as an index it goes up to {places}",
                        count.name
                    ));
                }
                cells.extend((1..=places).map(|place| Cell::from(place == index as usize)));
            }
        }
        Ok(())
    }
}

fn read_rows(grid: Grid, cells: &mut Vec<Cell>, gather: &mut impl Gather) -> Result<(), String> {
    let Grid { width, height } = grid;
    cells.clear();
    if gather(BOARD, &[height, width], cells) {
        return Ok(());
    }
    Err(format!(
        "`state.board` must be one list of {} whole numbers, row by row, or {height} rows of {width}, with 0 for an empty cell",
        grid.cells()
    ))
}

/// Clears the unused cells of a board, and refuses what no cell may hold.
fn check_board(
    Grid { width, .. }: Grid,
    is_one_list: bool,
    game: &Description,
    cells: &mut [Cell],
) -> Result<(), String> {
    for (cell, content) in cells.iter_mut().enumerate() {
        let problem = if !game.topology.is_used(cell) {
            if *content <= 0 {
                *content = 0;
                continue;
            }
            format!("{} is listed in `unused`, and so must hold 0 or a negative number", game.cells[cell])
        } else if *content < 0 {
            "cells hold whole numbers of 0 or more, unless they are listed in `unused`".to_owned()
        } else if game.contents.holds_piece(cell) && *content as usize >= game.levels(0) {
            format!(
                "the pieces go up to {}. Declare more with `kinds`, or with `neutral` if they are nobody's",
                game.levels(0) - 1
            )
        } else {
            continue;
        };
        let index = if is_one_list {
            (cell + 1).to_string()
        } else {
            format!("{}][{}", cell / width + 1, cell % width + 1)
        };
        return Err(format!("`state.board[{index}]` is {content}, but {problem}"));
    }
    Ok(())
}

/// [`Gather`] for a value of the interpreter's.
fn gather(value: &Value, shape: &[usize], cells: &mut Vec<Cell>) -> Option<()> {
    let Some((&length, inner_shape)) = shape.split_first() else {
        cells.push(to_cell(value)?);
        return Some(());
    };
    let Value::Table(list) = value else { return None };
    if list.raw_len() != length {
        return None;
    }
    let expected = cells.len() + shape.iter().product::<usize>();
    // Any error will do to stop the loop.
    list.for_each_value(|item: Value| gather(&item, inner_shape, cells).ok_or(mlua::Error::StackError))
        .ok()?;
    (cells.len() == expected).then_some(())
}

fn to_cell(value: &Value) -> Option<Cell> {
    match *value {
        Value::Integer(number) => Cell::try_from(number).ok(),
        Value::Boolean(flag) => Some(flag.into()),
        _ => None,
    }
}
