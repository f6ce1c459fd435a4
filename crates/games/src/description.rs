//! What genomes, diagrams and recipes know of a game.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Cell;
use crate::formula::Expr;

#[derive(Clone, Debug)]
pub struct Description {
    pub name: String,
    /// The name with every option spelled out, such as `nim,pile=21,take=3,last=loses`.
    pub spec: String,
    /// The names of the seats.
    pub seats: Vec<String>,
    pub has_dice: bool,
    /// A game that reaches this many plies is stopped and counted as capped.
    pub ply_cap: usize,
    /// How many random plies open a game unless the user says otherwise.
    pub opening_plies: usize,
    /// The names of the cells.
    pub cells: Vec<String>,
    /// What a drawn position calls the cells, where their names would only suit one seat.
    pub labels: Vec<String>,
    pub layout: Layout,
    /// Whether a move's number is the cell that it is played on. Higher numbers, such as a pass, have no cell.
    pub moves_are_cells: bool,
    /// What diagrams call a grid's columns, where that is not the letters of the cells' names.
    pub column_names: Vec<String>,
    pub contents: Contents,
    /// For each seat, the cell of the first seat's view that each cell of its own shows. Empty when each shows itself.
    pub sources: Vec<Vec<usize>>,
    /// Permutations of the cells that leave the game unchanged. They form a group, the identity first.
    pub symmetries: Vec<Vec<usize>>,
    pub features: Vec<Feature>,
    pub clock: Clock,
    /// Players that every verdict includes, besides those that suit any game.
    pub yardsticks: Vec<String>,
    /// The strategies that come with the rules, for [`crate::Game::advice`].
    pub players: Vec<String>,
    /// About how many times slower than a built-in game it is. Limits on work take this into account.
    pub slowness: u64,
    /// What the second seat gets for moving second, in a game that has such a thing.
    pub komi: Option<f64>,
    /// The text of the rules, where they are not built in.
    pub source: Option<Arc<str>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    /// Any cells after those of the grid are a plain list.
    Grid(Grid),
    /// The viewer's pits in sowing order and store, then the other seat's.
    Pits(usize),
    List,
}

/// What the cells hold: first the pieces, then the counts.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Contents {
    /// How many cells hold pieces.
    pub pieces: usize,
    /// 0 is empty. Then come this many numbers for the viewer's pieces, as many for the next seat's, and so on.
    pub kinds: usize,
    /// For each of the other cells, the highest count that it commonly holds. Counts begin at 0.
    pub usual: Vec<Cell>,
}

impl Contents {
    pub fn pieces(cells: usize, kinds: usize) -> Self {
        Self { pieces: cells, kinds, usual: Vec::new() }
    }

    pub fn counts(usual: Vec<Cell>) -> Self {
        Self { pieces: 0, kinds: 0, usual }
    }

    #[inline]
    pub fn holds_piece(&self, cell: usize) -> bool {
        cell < self.pieces
    }
}

#[derive(Clone, Debug)]
pub struct Feature {
    pub name: String,
    /// `None` when only the rules can work it out.
    pub formula: Option<Expr>,
    /// What expression trees call it, where their literature has its own name.
    pub classic_name: Option<String>,
}

impl Feature {
    pub fn new(name: impl Into<String>, formula: Expr) -> Self {
        Self { name: name.into(), formula: Some(formula), classic_name: None }
    }
}

/// Tells how far a game has got, so that players can have phases.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Clock {
    /// The cells whose counts add up to the reading. With none, it is the number of occupied cells.
    pub cells: Vec<usize>,
    /// The reading at which the first phase begins.
    pub first: i32,
    /// How far the reading moves in a whole game; negative when it runs down.
    pub span: i32,
}

impl Clock {
    #[inline]
    pub fn read(&self, cells: &[Cell]) -> i64 {
        if self.cells.is_empty() {
            return cells.iter().filter(|&&cell| cell != 0).count() as i64;
        }
        self.cells.iter().map(|&cell| i64::from(cells[cell])).sum()
    }

    /// Whether at most `part` in `whole` of the game has passed at a reading.
    #[inline]
    pub fn is_within(&self, reading: i64, part: u32, whole: u32) -> bool {
        let passed = (reading - i64::from(self.first)) * i64::from(self.span.signum());
        passed * i64::from(whole) <= i64::from(part) * i64::from(self.span).abs()
    }

    /// Which of `phases` equal parts of the game a reading falls in.
    #[inline]
    pub fn phase(&self, reading: i64, phases: usize) -> usize {
        let scaled = (reading - i64::from(self.first)) * phases as i64;
        scaled.checked_div(self.span.into()).unwrap_or(0).clamp(0, phases as i64 - 1) as usize
    }
}

impl Description {
    /// A two-seat game without dice or features, whose cells are a plain list. Games override the rest.
    pub fn new(name: &str, cells: Vec<String>, contents: Contents, ply_cap: usize) -> Self {
        Self {
            name: name.to_owned(),
            spec: name.to_owned(),
            seats: vec!["First".to_owned(), "Second".to_owned()],
            has_dice: false,
            ply_cap,
            opening_plies: 0,
            symmetries: vec![(0..cells.len()).collect()],
            cells,
            layout: Layout::List,
            moves_are_cells: false,
            column_names: Vec::new(),
            contents,
            features: Vec::new(),
            clock: Clock::default(),
            yardsticks: Vec::new(),
            labels: Vec::new(),
            players: Vec::new(),
            slowness: 1,
            komi: None,
            sources: Vec::new(),
            source: None,
        }
    }

    /// A game in which two seats fill a grid with one kind of piece each, with all the grid's symmetries.
    pub fn board(name: &str, grid: Grid, seats: [&str; 2], ply_cap: usize) -> Self {
        Self {
            seats: seats.map(str::to_owned).to_vec(),
            layout: Layout::Grid(grid),
            moves_are_cells: true,
            symmetries: grid.symmetries(),
            clock: Clock { cells: Vec::new(), first: 1, span: grid.cells() as i32 },
            ..Self::new(name, grid.cell_names(), Contents::pieces(grid.cells(), 1), ply_cap)
        }
    }

    pub fn grid(&self) -> Option<Grid> {
        match self.layout {
            Layout::Grid(grid) => Some(grid),
            Layout::Pits(_) | Layout::List => None,
        }
    }

    /// How many different values a cell commonly takes.
    pub fn levels(&self, cell: usize) -> usize {
        match cell.checked_sub(self.contents.pieces) {
            None => 1 + self.contents.kinds * self.seats.len(),
            Some(count) => 1 + self.contents.usual[count].max(1) as usize,
        }
    }

    /// A seat's view, from the first seat's.
    pub fn view_from(&self, first_view: &[Cell], seat: usize, cells: &mut [Cell]) {
        let sources = self.sources.get(seat).unwrap_or(&self.symmetries[0]);
        cells.iter_mut().zip(sources).for_each(|(cell, &from)| *cell = first_view[from]);
        let (pieces, earlier) =
            ((self.contents.kinds * self.seats.len()) as Cell, (self.contents.kinds * seat) as Cell);
        for piece in cells[..self.contents.pieces].iter_mut().filter(|piece| **piece > 0) {
            *piece += if *piece > earlier { -earlier } else { pieces - earlier };
        }
    }

    pub fn feature_names(&self) -> Vec<&str> {
        self.features.iter().map(|feature| feature.name.as_str()).collect()
    }
}

/// Cells in rows, from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    pub width: usize,
    pub height: usize,
}

impl Grid {
    /// Across, down, and the two diagonals, as (columns, rows).
    pub const DIRECTIONS: [(isize, isize); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];

    pub fn cells(self) -> usize {
        self.width * self.height
    }

    /// `a1` is the top left.
    pub fn cell_names(self) -> Vec<String> {
        let name =
            |cell| format!("{}{}", char::from(b'a' + (cell % self.width) as u8), cell / self.width + 1);
        (0..self.cells()).map(name).collect()
    }

    /// The cell at an offset from `cell`, if that is on the board.
    pub fn step(self, cell: usize, columns: isize, rows: isize) -> Option<usize> {
        let column = (cell % self.width).checked_add_signed(columns).filter(|&column| column < self.width)?;
        let row = (cell / self.width).checked_add_signed(rows).filter(|&row| row < self.height)?;
        Some(row * self.width + column)
    }

    /// Every placing of a figure, given as offsets from its first cell, that fits on the board.
    pub fn placings(self, offsets: &[(isize, isize)]) -> Vec<Vec<usize>> {
        let placing = |cell| offsets.iter().map(|&(columns, rows)| self.step(cell, columns, rows)).collect();
        (0..self.cells()).filter_map(placing).collect()
    }

    /// Every straight run of `length` cells.
    pub fn lines(self, length: usize) -> Vec<Vec<usize>> {
        let along =
            |(columns, rows)| (0..length as isize).map(|n| (n * columns, n * rows)).collect::<Vec<_>>();
        Self::DIRECTIONS.into_iter().flat_map(|direction| self.placings(&along(direction))).collect()
    }

    /// The identity, the left-right mirror, the top-bottom mirror, the half turn, and on a square their transposes.
    pub fn symmetries(self) -> Vec<Vec<usize>> {
        let image = |symmetry: usize, cell: usize| {
            let (column, row) = (cell % self.width, cell / self.width);
            let column = if symmetry & 1 == 0 { column } else { self.width - 1 - column };
            let row = if symmetry & 2 == 0 { row } else { self.height - 1 - row };
            if symmetry & 4 == 0 { row * self.width + column } else { column * self.width + row }
        };
        let count = if self.width == self.height { 8 } else { 4 };
        (0..count).map(|symmetry| (0..self.cells()).map(|cell| image(symmetry, cell)).collect()).collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_match_the_known_counts() {
        assert_eq!(Grid { width: 8, height: 8 }.lines(2).len(), 210);
        assert_eq!(Grid { width: 7, height: 6 }.lines(4).len(), 69);
    }

    #[test]
    fn phases_stay_in_range_whichever_way_the_clock_runs() {
        let filling = Clock { cells: Vec::new(), first: 5, span: 60 };
        assert_eq!([4, 16, 17, 64].map(|discs| filling.phase(discs, 5)), [0, 0, 1, 4]);
        let emptying = Clock { cells: Vec::new(), first: 32, span: -20 };
        assert_eq!([32, 22, 2].map(|pieces| emptying.phase(pieces, 2)), [0, 1, 1]);
    }
}
