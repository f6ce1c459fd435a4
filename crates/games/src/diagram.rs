//! Drawing a game's cells as text, from its layout alone.

use base::Result;
use base::text::table;

use crate::position::Position;
use crate::{Cell, Description, Layout, Turn, record};

/// The mark of each seat's pieces.
pub const SEAT_MARKS: [char; crate::MOST_SEATS] = ['X', 'O', 'A', 'B', 'C', 'D'];

/// The position whose cells, as the first seat sees them, are `cells`.
pub fn board(game: &Description, cells: &[Cell]) -> String {
    position(game, |cell| mark(game, cell, cells[cell]))
}

/// A position. Once the game is over, empty cells that count for a seat have its mark in lower case.
pub fn of(shown: &dyn Position) -> Result<String> {
    let (game, cells) = (shown.description(), shown.cells(0)?);
    let territory = if shown.turn() == Turn::Over { shown.territory() } else { Vec::new() };
    let drawn = position(game, |cell| match territory.get(cell) {
        Some(&Some(seat)) if cells[cell] == 0 => SEAT_MARKS[seat].to_ascii_lowercase().to_string(),
        _ => mark(game, cell, cells[cell]),
    });
    Ok(drawn
        + if territory.is_empty() {
            ""
        } else {
            "Stones count for their owners, and x and o are empty points that count for X and O.\n"
        })
}

/// A cell's content as the first seat sees it.
pub fn mark(game: &Description, cell: usize, content: Cell) -> String {
    match (content as usize, game.contents.kinds) {
        _ if !game.contents.holds_piece(cell) => content.to_string(),
        (0, _) => ".".to_owned(),
        (piece, 1) => SEAT_MARKS[piece - 1].to_string(),
        (piece, kinds) => format!("{}{}", SEAT_MARKS[(piece - 1) / kinds], (piece - 1) % kinds + 1),
    }
}

/// Any text for each cell of a position, arranged as the board is.
pub fn position(game: &Description, label: impl Fn(usize) -> String) -> String {
    arrange(game, if game.labels.is_empty() { &game.cells } else { &game.labels }, label)
}

/// Any text for each cell of a player's view, arranged as the board is.
pub fn draw(game: &Description, label: impl Fn(usize) -> String) -> String {
    arrange(game, &game.cells, label)
}

fn arrange(game: &Description, names: &[String], label: impl Fn(usize) -> String) -> String {
    let framed =
        |left: String, middle: Vec<String>, right: String| [vec![left], middle, vec![right]].concat();
    let blank = String::new;
    let rows: Vec<Vec<String>> = match game.layout {
        Layout::Grid(grid) => {
            let letters = |cell: usize| {
                let letters = || game.cells[cell].chars().filter(|c| !c.is_ascii_digit()).collect();
                game.column_names.get(cell).cloned().unwrap_or_else(letters)
            };
            let digits = |cell: usize| {
                game.cells[cell]
                    .chars()
                    .filter(|c| c.is_ascii_digit() && game.column_names.is_empty())
                    .collect()
            };
            let row = |first: usize| {
                framed(digits(first), (first..first + grid.width).map(&label).collect(), blank())
            };
            let header = framed(blank(), (0..grid.width).map(letters).collect(), blank());
            std::iter::once(header).chain((0..grid.cells()).step_by(grid.width).map(row)).collect()
        }
        Layout::Pits(pits) => {
            let numbers = || (1..=pits).map(|pit| format!("({pit})"));
            vec![
                framed(blank(), numbers().rev().collect(), blank()),
                framed(blank(), (pits + 1..=2 * pits).rev().map(&label).collect(), blank()),
                framed(label(2 * pits + 1), vec![blank(); pits], label(pits)),
                framed(blank(), (0..pits).map(&label).collect(), blank()),
                framed(blank(), numbers().collect(), blank()),
            ]
        }
        Layout::List => Vec::new(),
    };
    let drawn = if rows.is_empty() { 0 } else { game.grid().map_or(names.len(), crate::Grid::cells) };
    let listed: Vec<_> = (drawn..names.len()).map(|cell| vec![names[cell].clone(), label(cell)]).collect();
    table(&rows, 0) + &table(&listed, 1)
}

/// The scores, and then the result or whose turn it is.
pub fn status(position: &dyn Position) -> Result<String> {
    let (game, scores, legal) = (position.description(), position.scores()?, position.legal()?);
    let tally =
        game.seats.iter().zip(&scores).enumerate().map(|(seat, (name, score))| match game.contents.pieces {
            1.. => format!("{name} ({}) {score}", SEAT_MARKS[seat]),
            0 => format!("{name} {score}"),
        });
    let winners = (0..scores.len())
        .filter(|&seat| crate::lead(&scores, seat) >= 0.0)
        .map(|seat| game.seats[seat].as_str());
    let next = match (position.turn(), winners.collect::<Vec<_>>().as_slice()) {
        (Turn::Over, _) if scores.len() == 1 => "The game is over.".to_owned(),
        (Turn::Over, [winner]) => format!("The game is over: {winner} wins."),
        (Turn::Over, all) if all.len() == scores.len() => "The game is over: a draw.".to_owned(),
        (Turn::Over, some) => format!("The game is over: {} share first place.", some.join(" and ")),
        (Turn::Chance, _) => format!("The dice are next: {}", record::list(&legal)),
        (Turn::Seat(seat), _) if record::list(&legal) == record::PASS => {
            format!("{} must pass.", game.seats[seat])
        }
        (Turn::Seat(seat), _) => format!("{} to move: {}", game.seats[seat], record::list(&legal)),
    };
    Ok(format!("{}\n{next}\n", tally.collect::<Vec<_>>().join(", ")))
}
