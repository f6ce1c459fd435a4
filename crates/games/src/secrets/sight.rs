//! A position as a person in one seat may be shown it.

use base::Result;
use base::text::table;
use serde::Serialize;

use super::declaration::{Form, Listing};
use crate::position::Position;
use crate::{Cell, Description, Turn, diagram};

/// What stands for a move or a roll that a seat has not seen.
pub const UNSEEN: &str = "?";

/// Once the game is over nothing is secret, and a sight shows what any seat sees.
pub struct Sight {
    /// The cells of the grid, with the pieces numbered as the first seat sees them.
    pub board: Vec<Cell>,
    pub entries: Vec<Entry>,
    /// The name of each move so far, or [`UNSEEN`].
    pub history: Vec<String>,
}

/// One count, such as a hand of cards.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Entry {
    pub label: String,
    /// Its numbers or the names of its cards, row by row.
    pub rows: Vec<Vec<String>>,
    pub is_cards: bool,
}

impl Sight {
    pub fn of(position: &dyn Position, seat: usize) -> Result<Self> {
        if position.turn() == Turn::Over {
            return Self::of_all(position);
        }
        let seen = position.history().iter().zip(position.seen_moves(seat));
        let history = seen.map(|(name, is_seen)| if is_seen { name } else { UNSEEN }.to_owned()).collect();
        Self::of_seats(position, seat..seat + 1, history)
    }

    /// What the seats see between them, for one who holds the whole record anyway.
    pub fn of_all(position: &dyn Position) -> Result<Self> {
        Self::of_seats(position, 0..position.description().seats.len(), position.history().to_vec())
    }

    fn of_seats(
        position: &dyn Position,
        seats: std::ops::Range<usize>,
        history: Vec<String>,
    ) -> Result<Self> {
        let about = position.description();
        let listings = listings(about);
        // The counts keep their order, and within one the owners have theirs.
        let mut entries: Vec<((usize, Option<usize>), Entry)> = Vec::new();
        let mut board = Vec::new();
        for seat in seats.rev() {
            board = position.cells(seat)?;
            for listing in &listings {
                let owner = listing.owner.map(|later| (seat + later) % about.seats.len());
                let count = listings.iter().position(|first| first.name == listing.name).unwrap_or(0);
                entries.push(((count, owner), entry(about, listing, owner, &board[listing.cells.clone()])));
            }
            about.renumber_pieces(&mut board, (about.seats.len() - seat) % about.seats.len());
        }
        entries.sort_by_key(|(order, _)| *order);
        entries.dedup_by_key(|(order, _)| *order);
        board.truncate(about.grid().map_or(0, |grid| grid.cells()));
        Ok(Self { board, entries: entries.into_iter().map(|(_, entry)| entry).collect(), history })
    }

    /// The board, if there is one, and then the counts.
    pub fn diagram(&self, about: &Description) -> String {
        let mark = |cell: usize| diagram::mark(about, cell, self.board[cell]);
        let board = about.grid().map(|grid| diagram::grid(about, grid, mark)).unwrap_or_default();
        let mut rows = Vec::new();
        for Entry { label, rows: contents, .. } in &self.entries {
            let labels = std::iter::once(label.as_str()).chain(std::iter::repeat(""));
            let text = |row: &Vec<String>| if row.is_empty() { "-".to_owned() } else { row.join(" ") };
            rows.extend(labels.zip(contents).map(|(label, row)| vec![label.to_owned(), text(row)]));
        }
        board + &table(&rows, 2)
    }
}

/// The game's own listings. Without any, each cell that is not on the grid is the viewer's own count.
fn listings(about: &Description) -> Vec<Listing> {
    if !about.secrets.listings.is_empty() {
        return about.secrets.listings.clone();
    }
    let listing = |cell: usize| Listing {
        name: about.cells[cell].clone(),
        owner: Some(0),
        cells: cell..cell + 1,
        form: Form::Numbers(1),
        reveals: false,
    };
    (about.grid().map_or(0, |grid| grid.cells())..about.cells.len()).map(listing).collect()
}

fn entry(about: &Description, listing: &Listing, owner: Option<usize>, cells: &[Cell]) -> Entry {
    /// A pile with more copies of a card than this names it once, with their number.
    const MAX_REPEATS: Cell = 4;
    let copies = |(name, &count): (&String, &Cell)| match count {
        ..=MAX_REPEATS => vec![name.clone(); count.max(0) as usize],
        _ => vec![format!("{name}×{count}")],
    };
    let rows = match listing.form {
        Form::Numbers(width) => {
            cells.chunks(width).map(|row| row.iter().map(Cell::to_string).collect()).collect()
        }
        Form::Index => {
            vec![Vec::from_iter(cells.iter().position(|&flag| flag > 0).map(|place| (place + 1).to_string()))]
        }
        Form::Cards => vec![about.secrets.cards.iter().zip(cells).flat_map(copies).collect()],
    };
    let label = match owner {
        Some(owner) => format!("{} of {}", listing.name, about.seats[owner]),
        None => listing.name.clone(),
    };
    Entry { label, rows, is_cards: listing.form == Form::Cards }
}
