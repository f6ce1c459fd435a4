//! A position as text for a person to play by. It follows the game's hints where text can, which a
//! [`diagram`](crate::diagram) of a player's cells does not.

use base::Result;
use base::text::table;

use crate::diagram::{self, SEAT_MARKS};
use crate::drawing::{BoardStyle, Drawing};
use crate::position::Position;
use crate::secrets::Sight;
use crate::tableau::{Entry, Tableau};
use crate::{Cell, Description, Grid, Layout, Turn};

/// A board and the counts below it.
pub struct Scene {
    pub board: String,
    pub counts: String,
}

impl Scene {
    /// `overlay` may give a cell of the grid another mark than that of its content.
    pub fn new(
        game: &Description,
        contents: &[Option<Cell>],
        overlay: impl Fn(usize) -> Option<char>,
    ) -> Self {
        let content = |cell: usize| contents[cell].unwrap_or(0);
        let board = match game.layout {
            Layout::Grid(grid) => {
                let drawing = Drawing::of(game);
                let mark =
                    |cell| overlay(cell).map_or_else(|| mark(game, grid, cell, content(cell)), String::from);
                board(game, &drawing, grid, mark)
            }
            Layout::Pits(_) if !game.has_secrets() => {
                diagram::position(game, |cell| content(cell).to_string())
            }
            Layout::Pits(_) | Layout::List => String::new(),
        };
        Self { board, counts: counts(game, &Tableau::of(game).entries(contents)) }
    }
}

/// Draws a position, secrets and all. Once the game is over, empty cells that count for a seat have its mark in lower case.
pub fn of(shown: &dyn Position) -> Result<String> {
    let contents = Sight::of_all(shown)?.contents;
    let territory = if shown.turn() == Turn::Over { shown.territory() } else { Vec::new() };
    let owner = |cell: usize| territory.get(cell).copied().flatten().filter(|_| contents[cell] == Some(0));
    let overlay = |cell: usize| owner(cell).map(|seat| SEAT_MARKS[seat].to_ascii_lowercase());
    let Scene { board, counts } = Scene::new(shown.description(), &contents, overlay);
    let mut text = board + &counts;
    if !territory.is_empty() {
        text += "Stones count for their owners, and x and o are empty points that count for X and O.\n";
    }
    Ok(text)
}

fn mark(game: &Description, grid: Grid, cell: usize, content: Cell) -> String {
    if let Some(style @ (BoardStyle::Edges | BoardStyle::Walls)) = game.drawing.board {
        let is_thin = |line: usize| line.is_multiple_of(2) == (style == BoardStyle::Edges);
        let mark = match (is_thin(cell % grid.width), is_thin(cell / grid.width), content) {
            (true, true, _) => Some("+"),
            (false, false, _) if style == BoardStyle::Walls => None,
            (_, _, 0) => Some(" "),
            (false, true, _) => Some("-"),
            (true, false, _) => Some("|"),
            (false, false, _) => (!game.contents.holds_piece(cell)).then_some("#"),
        };
        if let Some(mark) = mark {
            return mark.to_owned();
        }
    }
    let piece = (content as usize).checked_sub(1).and_then(|index| game.drawing.pieces.get(index));
    let Some(piece) = piece else { return diagram::mark(game, cell, content) };
    let is_owned = game.contents.holds_piece(cell) && game.seats.len() > 1 && content <= game.owned_kinds();
    let owner = is_owned.then(|| SEAT_MARKS[(content as usize - 1) / game.contents.kinds]);
    match &piece.label {
        Some(label) if is_owned || !label.is_empty() => owner.into_iter().chain(label.chars()).collect(),
        _ => diagram::mark(game, cell, content),
    }
}

fn board(game: &Description, drawing: &Drawing, grid: Grid, mark: impl Fn(usize) -> String) -> String {
    let is_axis_name =
        |name: &String| name.starts_with(char::is_alphabetic) && name.ends_with(char::is_numeric);
    let names = if drawing.cell_names.iter().all(is_axis_name) { &drawing.cell_names } else { &game.cells };
    let mark = |cell: usize| if drawing.unused.contains(&cell) { String::new() } else { mark(cell) };
    let text = table(&diagram::grid_rows(game, grid, names, mark), 0);
    if drawing.board != Some(BoardStyle::Hexagons) {
        return text;
    }
    // The letters stay above the first row.
    let indented = |(row, line): (usize, &str)| " ".repeat(row.saturating_sub(1) * 3 / 2) + line;
    text.split_inclusive('\n').enumerate().map(indented).collect()
}

fn counts(game: &Description, entries: &[Entry]) -> String {
    let mut rows = Vec::new();
    for Entry { label, rows: contents, .. } in entries {
        let labels = std::iter::once(label.as_str()).chain(std::iter::repeat(""));
        let text = |row: &Vec<String>| if row.is_empty() { "-".to_owned() } else { row.join(" ") };
        rows.extend(labels.zip(contents).map(|(label, row)| vec![label.to_owned(), text(row)]));
    }
    let are_numbers = !game.has_secrets() && rows.iter().all(|row| row[1].parse::<Cell>().is_ok());
    table(&rows, if are_numbers { 1 } else { 2 })
}
