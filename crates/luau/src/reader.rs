//! Reads the cells that players see out of a state's table.

use games::{Cell, Description, Grid};
use mlua::{Table, Value};

use crate::declaration::{Count, Declaration};

/// Knows where a state keeps its counts.
pub struct Reader {
    counts: Vec<Count>,
    seats: usize,
}

impl Reader {
    pub fn new(declared: &Declaration) -> Self {
        Self { counts: declared.counts.clone(), seats: declared.seats.len() }
    }

    /// The cells as the first seat sees them. The error says what is wrong with the state.
    pub fn read(&self, state: &Table, game: &Description) -> Result<Vec<Cell>, String> {
        let mut cells = Vec::with_capacity(game.cells.len());
        let field = |name: &str| state.raw_get::<Value>(name).unwrap_or(Value::Nil);
        if let Some(grid) = game.grid() {
            read_board(&field("board"), grid, game, &mut cells)?;
        }
        for count in &self.counts {
            self.read_count(count, &field(&count.name), &mut cells)?;
        }
        Ok(cells)
    }

    fn read_count(&self, count: &Count, value: &Value, cells: &mut Vec<Cell>) -> Result<(), String> {
        let first = cells.len();
        let seats = count.per_seat.then_some(self.seats);
        let shape: Vec<usize> = seats.into_iter().chain(count.items().filter(|_| !count.index)).collect();
        let mut is_read = gather(value, &shape, cells).is_some();
        if let Some(Grid { width, height }) = count.grid().filter(|_| !is_read && !count.index) {
            cells.truncate(first);
            let in_rows: Vec<usize> = seats.into_iter().chain([height, width]).collect();
            is_read = gather(value, &in_rows, cells).is_some();
        }
        if !is_read || cells[first..].iter().any(|&content| content < 0) {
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

fn read_board(board: &Value, grid: Grid, game: &Description, cells: &mut Vec<Cell>) -> Result<(), String> {
    let Grid { width, height } = grid;
    let is_one_list = gather(board, &[grid.cells()], cells).is_some();
    if !is_one_list {
        cells.clear();
        gather(board, &[height, width], cells).ok_or_else(|| {
            format!(
                "`state.board` must be one list of {} whole numbers, row by row, or {height} rows of {width}, with 0 for an empty cell",
                grid.cells()
            )
        })?;
    }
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

/// Appends the numbers in nested lists of these lengths. True and false count as 1 and 0.
/// Returns nothing if the value has another shape.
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
