//! How a game's cells lie in a critter's space. All the critters of a run share one world.

use base::Result;
use funge::Cell;
use games::Description;

use super::code::MAX_SIDE;
use super::rules::{Board, Mode, Rules};
use crate::move_view::MoveViews;

/// The board, which lies at the origin: a grid as it is, and anything else in rows.
pub struct World {
    pub name: String,
    pub width: usize,
    pub height: usize,
    pub is_grid: bool,
    /// Whether a move names only a column.
    pub has_gravity: bool,
    pub cells: usize,
    /// How many cells hold pieces. The rest hold counts.
    pub pieces: usize,
    /// How many kinds of piece each seat has, and at least 1.
    pub kinds: Cell,
    pub seats: usize,
    /// For each seat, what is written for each content of a cell that holds pieces.
    pub symbols: Vec<Vec<Cell>>,
    /// What is written where a window reaches beyond the board.
    pub off_board: Cell,
    /// What a scorer is shown for each move, and how many places of that lie in a row.
    pub views: MoveViews,
    pub view_width: usize,
    /// The symmetries that turn a mover's board. Empty unless it is turned.
    pub mover_symmetries: Vec<Vec<usize>>,
    /// For each cell, the two numbers by which a scorer knows a move there.
    places: Vec<[Cell; 2]>,
}

impl World {
    pub fn new(game: &Description, rules: &Rules) -> Result<Self> {
        let width = game.grid().map_or(game.cells.len().clamp(1, MAX_SIDE), |grid| grid.width);
        let is_scorer = rules.mode == Mode::Scorer;
        let window = if is_scorer { rules.window } else { 0 };
        let kinds = game.contents.kinds.max(1) as Cell;
        let seats = game.seats.len();
        let contents = 0..=kinds * seats as Cell + game.neutral_kinds as Cell;
        let symbols_of =
            |seat| contents.clone().map(|content| symbol(rules.board, content, kinds, seat, seats)).collect();
        let mut world = Self {
            name: game.name.clone(),
            width,
            height: game.cells.len().div_ceil(width).max(1),
            is_grid: game.grid().is_some(),
            has_gravity: game.has_gravity,
            cells: game.cells.len(),
            pieces: game.contents.pieces,
            kinds,
            seats,
            symbols: (0..seats).map(symbols_of).collect(),
            off_board: if rules.board == Board::Classic { b'#'.into() } else { kinds + 1 },
            views: MoveViews::new(game, is_scorer && rules.turned, window)?,
            view_width: if window > 0 { 2 * window + 1 } else { width },
            mover_symmetries: if rules.turned && !is_scorer { game.symmetries.clone() } else { Vec::new() },
            places: Vec::new(),
        };
        world.places = (0..world.cells).map(|cell| world.place_of(world.views.turned_cell(cell))).collect();
        Ok(world)
    }

    /// On a grid, a cell's distances from the nearest edges. Otherwise its row and its column.
    fn place_of(&self, cell: usize) -> [Cell; 2] {
        let x = cell % self.width;
        let y = cell / self.width;
        let from_edge = |along: usize, side: usize| along.min(side - 1 - along) as Cell;
        if self.is_grid {
            [from_edge(x, self.width), from_edge(y, self.height)]
        } else {
            [y as Cell, x as Cell]
        }
    }

    /// The two numbers by which a scorer knows the legal move with this index.
    #[inline(always)]
    pub fn place(&self, target: Option<usize>, index: usize) -> [Cell; 2] {
        target.map_or([0, index as Cell], |cell| self.places[cell])
    }

    /// How many rows a move's view takes. The facts about the move are in the next.
    pub fn view_height(&self) -> usize {
        self.views.places().div_ceil(self.view_width).max(1)
    }

    /// Gives what a seat is shown for a cell of a board, or for a source that is beyond it.
    #[inline(always)]
    pub fn shown<'a>(&'a self, board: &'a [games::Cell], seat: usize) -> impl Fn(usize) -> Cell + 'a {
        let (symbols, pieces, off_board) = (&self.symbols[seat][..], &board[..self.pieces], self.off_board);
        move |source| match pieces.get(source) {
            Some(&content) => symbols.get(content as usize).copied().unwrap_or(off_board),
            None => board.get(source).copied().unwrap_or(off_board),
        }
    }

    /// The cell at the other end of the same row of pieces. Counts stay where they are.
    pub fn mirror(&self, cell: usize) -> usize {
        let column = cell % self.width;
        let row = cell / self.width;
        let is_row_of_pieces = (row + 1) * self.width <= self.pieces;
        if is_row_of_pieces { row * self.width + self.width - 1 - column } else { cell }
    }
}

/// What is written for a piece in the view of `seat`.
fn symbol(board: Board, content: games::Cell, kinds: Cell, seat: usize, seats: usize) -> Cell {
    // The owner counts from the viewer.
    let owner = (content - 1) / kinds;
    let kind = (content - 1) % kinds;
    match board {
        Board::Classic if content == 0 => b'.'.into(),
        Board::Classic if owner as usize >= seats => b'#'.into(),
        Board::Classic => Cell::from(b"xoabcd"[(owner as usize + seat) % seats]) + 256 * kind,
        Board::Relative if content == 0 => 0,
        Board::Relative if owner == 0 => kind + 1,
        Board::Relative => (kind + 1) * -owner,
    }
}
