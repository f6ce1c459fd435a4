//! All that lies on the table, in the same order for every seat: the grid, and then each count of each owner.
//!
//! A view puts its own seat first, and lacks the other seats' private counts. People want neither.

use std::ops::Range;

use base::Result;
use serde::Serialize;

use crate::drawing::{CountHints, CountStyle};
use crate::position::Position;
use crate::secrets::{Form, Listing};
use crate::{Cell, Description, Layout};

/// A pile with more copies of a card than this names it once, with their number.
const MAX_REPEATS: Cell = 4;

pub struct Tableau<'a> {
    game: &'a Description,
    listings: Vec<Listing>,
    pub counts: Vec<Count>,
}

/// One count of one owner.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Count {
    pub name: String,
    pub owner: Option<usize>,
    /// Its place among the tableau's contents.
    pub first: usize,
    pub length: usize,
    /// The length of its rows.
    pub width: usize,
    /// About the most that each of its numbers reaches.
    pub max: Cell,
    pub holds: Holding,
    /// Whether only its owner sees it until the game is over.
    pub is_private: bool,
}

/// What the numbers of a count stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub enum Holding {
    Numbers,
    /// A flag for each place of a list.
    Index,
    /// How many there are of each kind of card.
    Cards,
    /// A piece that is on no grid.
    Piece,
}

/// One count in words, such as a hand of cards.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Entry {
    pub label: String,
    /// Its numbers or the names of its cards, row by row.
    pub rows: Vec<Vec<String>>,
    pub is_cards: bool,
}

impl<'a> Tableau<'a> {
    pub fn of(game: &'a Description) -> Self {
        let listings = listings(game);
        let mut counts = Vec::new();
        let mut first = cells_on_board(game);
        for listing in listings.iter().filter(|listing| listing.owner.unwrap_or(0) == 0) {
            let length = listing.cells.len();
            let (holds, width) = match listing.form {
                _ if game.contents.holds_piece(listing.cells.start) => (Holding::Piece, 1),
                Form::Numbers(width) => (Holding::Numbers, width),
                Form::Index => (Holding::Index, length),
                Form::Cards => (Holding::Cards, length),
            };
            let max = game.levels(listing.cells.start) as Cell - 1;
            let is_private = game.secrets.private.contains(&listing.cells.start);
            for seat in 0..listing.owner.map_or(1, |_| game.seats.len()) {
                let (name, owner) = (listing.name.clone(), listing.owner.map(|_| seat));
                counts.push(Count { name, owner, first, length, width, max, holds, is_private });
                first += length;
            }
        }
        Self { game, listings, counts }
    }

    /// What some seats see between them, with the pieces numbered as the first seat has them.
    pub fn contents(&self, position: &dyn Position, viewers: Range<usize>) -> Result<Vec<Option<Cell>>> {
        let game = self.game;
        if !game.has_secrets() {
            return Ok(position.cells(0)?.into_iter().map(Some).collect());
        }
        let (seats, board) = (game.seats.len(), cells_on_board(game));
        let mut contents = vec![None; self.counts.last().map_or(board, |last| last.first + last.length)];
        for seat in viewers.rev() {
            let mut view = position.cells(seat)?;
            game.renumber_pieces(&mut view, (seats - seat) % seats);
            let mut copy = |cells: Range<usize>, first: usize| {
                contents[first..].iter_mut().zip(&view[cells]).for_each(|(shown, &seen)| *shown = Some(seen));
            };
            copy(0..board, 0);
            for listing in &self.listings {
                let owner = listing.owner.map(|later| (seat + later) % seats);
                let is_meant = |count: &&Count| count.name == listing.name && count.owner == owner;
                if let Some(count) = self.counts.iter().find(is_meant) {
                    copy(listing.cells.clone(), count.first);
                }
            }
        }
        Ok(contents)
    }

    /// The counts that can be seen, and that the game's hints do not hide.
    pub fn entries(&self, contents: &[Option<Cell>]) -> Vec<Entry> {
        let unhinted = CountHints::default();
        let mut entries = Vec::new();
        let mut last_tracks = &unhinted;
        for count in &self.counts {
            let hints = self.game.drawing.counts.get(&count.name).unwrap_or(&unhinted);
            let is_track = hints.style == Some(CountStyle::Track);
            let shares_tracks =
                hints.names.is_empty() && hints.lengths.is_empty() && last_tracks.names.len() == count.length;
            if is_track && !shares_tracks {
                last_tracks = hints;
            }
            let numbers: Option<Vec<Cell>> =
                contents[count.first..][..count.length].iter().copied().collect();
            // A count is often hidden because shapes show it, and words cannot show those.
            let is_hidden = hints.style == Some(CountStyle::Hidden) && !self.game.drawing.has_shapes;
            let Some(numbers) = numbers.filter(|_| !is_hidden) else { continue };
            let name = hints.label.as_ref().unwrap_or(&count.name);
            let label =
                count.owner.map_or(name.clone(), |seat| format!("{name} of {}", self.game.seats[seat]));
            let rows = self.rows(count, if is_track { last_tracks } else { hints }, &numbers);
            entries.push(Entry { label, rows, is_cards: count.holds == Holding::Cards });
        }
        entries
    }

    fn rows(&self, count: &Count, hints: &CountHints, numbers: &[Cell]) -> Vec<Vec<String>> {
        let name = |place: usize| hints.names.get(place).cloned().unwrap_or_else(|| (place + 1).to_string());
        let held = || numbers.iter().copied().enumerate().filter(|&(_, number)| number > 0);
        let copies = |name: String, copies: Cell| match copies {
            ..=MAX_REPEATS => vec![name; copies as usize],
            _ => vec![format!("{name}×{copies}")],
        };
        let cards = &self.game.secrets.cards;
        let row = match count.holds {
            Holding::Cards => held().flat_map(|(card, number)| copies(cards[card].clone(), number)).collect(),
            Holding::Index => held().map(|(place, _)| name(place)).collect(),
            _ if hints.style == Some(CountStyle::DiceByFace) => {
                held().flat_map(|(face, number)| copies(name(face), number)).collect()
            }
            _ if hints.names.is_empty() => {
                let text = |row: &[Cell]| row.iter().map(Cell::to_string).collect();
                return numbers.chunks(count.width).map(text).collect();
            }
            _ if count.length == 1 => held().map(|(_, value)| name(value as usize - 1)).collect(),
            _ if count.max == 1 => held().map(|(item, _)| name(item)).collect(),
            _ => held().map(|(item, number)| format!("{}:{number}", name(item))).collect(),
        };
        vec![row]
    }
}

fn cells_on_board(game: &Description) -> usize {
    match game.layout {
        Layout::Grid(grid) => grid.cells(),
        Layout::Pits(_) if !game.has_secrets() => game.cells.len(),
        Layout::Pits(_) | Layout::List => 0,
    }
}

/// The game's own listings. Without any, each cell that is not on the board is a count, and with secrets the viewer's own.
fn listings(game: &Description) -> Vec<Listing> {
    if !game.secrets.listings.is_empty() {
        return game.secrets.listings.clone();
    }
    let names = if game.labels.is_empty() || game.has_secrets() { &game.cells } else { &game.labels };
    let listing = |cell: usize| Listing {
        name: names[cell].clone(),
        owner: game.has_secrets().then_some(0),
        cells: cell..cell + 1,
        form: Form::Numbers(1),
        reveals: false,
    };
    (cells_on_board(game)..game.cells.len()).map(listing).collect()
}
