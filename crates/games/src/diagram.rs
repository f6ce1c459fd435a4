//! Drawing a game's cells as text, from its layout alone.

use base::Result;
use base::text::table;

use crate::position::Position;
use crate::{Cell, Description, Grid, Layout, MAX_SEATS, PASS, Turn, record};

/// The mark of each seat's pieces.
pub const SEAT_MARKS: [char; MAX_SEATS] = ['X', 'O', 'A', 'B', 'C', 'D'];
/// The mark of the pieces that belong to nobody.
pub const NEUTRAL_MARK: char = '#';

/// Draws the position whose cells, as the first seat sees them, are `cells`.
pub fn board(game: &Description, cells: &[Cell]) -> String {
    position(game, |cell| mark(game, cell, cells[cell]))
}

/// A cell's content as the first seat sees it: a count, a dot, or its owner's mark and any kind of piece.
pub fn mark(game: &Description, cell: usize, content: Cell) -> String {
    if !game.contents.holds_piece(cell) {
        return content.to_string();
    }
    if content == 0 {
        return ".".to_owned();
    }
    if content > game.owned_kinds() {
        let kind = content - game.owned_kinds();
        return if game.neutral_kinds == 1 {
            NEUTRAL_MARK.to_string()
        } else {
            format!("{NEUTRAL_MARK}{kind}")
        };
    }
    let piece = content as usize - 1;
    let kinds = game.contents.kinds;
    let seat_mark = SEAT_MARKS[piece / kinds];
    if kinds == 1 { seat_mark.to_string() } else { format!("{seat_mark}{}", piece % kinds + 1) }
}

/// Draws any text for each cell of a position, arranged as the board is.
pub fn position(game: &Description, label: impl Fn(usize) -> String) -> String {
    arrange(game, if game.labels.is_empty() { &game.cells } else { &game.labels }, label)
}

/// Draws any text for each cell of a player's view, arranged as the board is.
pub fn draw(game: &Description, label: impl Fn(usize) -> String) -> String {
    arrange(game, &game.cells, label)
}

/// Draws any text for each cell of a game's grid, and nothing of its other cells.
pub fn grid(game: &Description, grid: Grid, label: impl Fn(usize) -> String) -> String {
    table(&grid_rows(game, grid, &game.cells, label), 0)
}

/// The board, and below it a list of the cells that are not on it.
fn arrange(game: &Description, names: &[String], label: impl Fn(usize) -> String) -> String {
    let (rows, cells_on_board) = match game.layout {
        Layout::Grid(grid) => (grid_rows(game, grid, &game.cells, &label), grid.cells()),
        Layout::Pits(pits) => (pit_rows(pits, &label), names.len()),
        Layout::List => (Vec::new(), 0),
    };
    let listed: Vec<_> =
        (cells_on_board..names.len()).map(|cell| vec![names[cell].clone(), label(cell)]).collect();
    table(&rows, 0) + &table(&listed, 1)
}

/// A row of a table, with a margin on each side.
fn framed(left: &str, middle: impl Iterator<Item = String>, right: &str) -> Vec<String> {
    let mut row = vec![left.to_owned()];
    row.extend(middle);
    row.push(right.to_owned());
    row
}

/// Columns are headed by the letters of the cells' names, and rows by the digits. Where the columns have
/// names of their own, the rows have none.
pub(crate) fn grid_rows(
    game: &Description,
    grid: Grid,
    names: &[String],
    label: impl Fn(usize) -> String,
) -> Vec<Vec<String>> {
    let column_name = |column: usize| match game.column_names.get(column) {
        Some(name) => name.clone(),
        None => names[column].chars().filter(|c| !c.is_ascii_digit()).collect(),
    };
    let label = |cell: usize| if game.topology.is_used(cell) { label(cell) } else { String::new() };
    let mut rows = vec![framed("", (0..grid.width).map(column_name), "")];
    for first in (0..grid.cells()).step_by(grid.width) {
        let mut row_name = String::new();
        if game.column_names.is_empty() {
            row_name.extend(names[first].chars().filter(char::is_ascii_digit));
        }
        rows.push(framed(&row_name, (first..first + grid.width).map(label), ""));
    }
    rows
}

/// The viewer's pits run along the bottom towards its store on the right, and the other seat's back along the top.
fn pit_rows(pits: usize, label: impl Fn(usize) -> String) -> Vec<Vec<String>> {
    let numbers = || (1..=pits).map(|pit| format!("({pit})"));
    vec![
        framed("", numbers().rev(), ""),
        framed("", (pits + 1..=2 * pits).rev().map(&label), ""),
        framed(&label(2 * pits + 1), std::iter::repeat_n(String::new(), pits), &label(pits)),
        framed("", (0..pits).map(&label), ""),
        framed("", numbers(), ""),
    ]
}

/// The scores, and then the result or whose turn it is.
pub fn status(position: &dyn Position) -> Result<String> {
    let game = position.description();
    let scores = position.scores()?;
    let legal = record::list(&position.legal()?);
    let next = match position.turn() {
        Turn::Over => outcome(game, &scores),
        Turn::Chance => format!("The dice are next: {legal}"),
        Turn::Seat(seat) if legal == PASS => format!("{} must pass.", game.seats[seat]),
        Turn::Seat(seat) => format!("{} to move: {legal}", game.seats[seat]),
    };
    // The scores so far may follow from secrets.
    if game.has_secrets() && position.turn() != Turn::Over {
        return Ok(next + "\n");
    }
    Ok(format!("{}\n{next}\n", tally(game, &scores)))
}

/// Each seat's name and score, and its mark if the game has pieces.
pub(crate) fn tally(game: &Description, scores: &[f64]) -> String {
    let mut parts = Vec::new();
    for (seat, (name, score)) in game.seats.iter().zip(scores).enumerate() {
        if game.contents.pieces == 0 {
            parts.push(format!("{name} {score}"));
        } else {
            parts.push(format!("{name} ({}) {score}", SEAT_MARKS[seat]));
        }
    }
    parts.join(", ")
}

/// Who has won a finished game, in a sentence.
pub fn outcome(game: &Description, scores: &[f64]) -> String {
    if scores.len() == 1 {
        return "The game is over.".to_owned();
    }
    format!("The game is over: {}.", result(game, scores))
}

/// How a game has ended, such as `Black wins` or `a draw`.
pub fn result(game: &Description, scores: &[f64]) -> String {
    if let [score] = scores {
        return format!("a score of {score}");
    }
    let scoring = game.scoring;
    let speaks_for_side = |&seat: &usize| (0..seat).all(|earlier| !scoring.are_allies(earlier, seat));
    let winners: Vec<usize> =
        (0..scores.len()).filter(speaks_for_side).filter(|&seat| scoring.lead(scores, seat) >= 0.0).collect();
    if let [winner] = winners[..] {
        let amount =
            scoring.stakes().map_or(String::new(), |_| format!(" {}", scoring.payoff(scores, winner)));
        format!("{} wins{amount}", game.side_name(winner))
    } else if winners.len() == scoring.sides(scores.len()) {
        "a draw".to_owned()
    } else {
        let names: Vec<String> = winners.iter().map(|&seat| game.side_name(seat)).collect();
        format!("{} share first place", names.join(" and "))
    }
}
