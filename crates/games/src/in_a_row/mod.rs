//! Tic-tac-toe and Connect Four: the first to fill a line wins. Bit 0 is the top left cell.

mod features;

use base::simd::{Simd, bits};

use crate::drawing::{BoardStyle, Drawing};
use crate::{
    Cell, Description, FastPaths, Game, Grid, Move, PlacementSink, Scores, SolverHints, Turn, placements,
};
use features::Region;

/// Three in a row on a board of 3x3.
pub type TicTacToe = InARow<3, 3, 3, false>;
/// Four in a row on an upright board of 7x6.
pub type ConnectFour = InARow<7, 6, 4, true>;

/// A game that is won by `RUN` pieces in a line. With `GRAVITY`, a piece drops to the lowest empty cell of its
/// column. A move is the cell that it fills.
pub struct InARow<const WIDTH: usize, const HEIGHT: usize, const RUN: usize, const GRAVITY: bool> {
    description: Description,
    simd: Simd,
    /// For each pair of features, the cells or lines that it looks at.
    regions: Vec<Region>,
}

/// The pieces as the seat to move sees them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Board {
    mine: u64,
    theirs: u64,
    seat: u8,
    /// Whether the last move filled a line.
    lost: bool,
}

impl Board {
    /// The pieces of `seat`, and then those of the other seat.
    #[inline(always)]
    fn pieces(&self, seat: usize) -> [u64; 2] {
        if seat == usize::from(self.seat) { [self.mine, self.theirs] } else { [self.theirs, self.mine] }
    }
}

impl Default for TicTacToe {
    fn default() -> Self {
        let mut description = Description::board("tictactoe", Self::GRID, ["Crosses", "Noughts"], 9);
        description.drawing = Drawing {
            title: "Tic-tac-toe".to_owned(),
            rules: "Take turns to mark an empty square. Three in a row, a column or a diagonal win."
                .to_owned(),
            ..Drawing::default()
        };
        Self::new(description, &[4])
    }
}

impl Default for ConnectFour {
    fn default() -> Self {
        let mut description = Description::board("connect4", Self::GRID, ["Red", "Yellow"], 42);
        description.opening_plies = 2;
        // Gravity leaves only the left-right mirror.
        description.symmetries.truncate(2);
        description.column_names = (1..=7).map(|column| column.to_string()).collect();
        description.drawing = Drawing {
            title: "Connect Four".to_owned(),
            rules: "Take turns to drop a disc into a column. Four in a row, a column or a diagonal win."
                .to_owned(),
            board: Some(BoardStyle::Holes),
            ..Drawing::default()
        };
        Self::new(description, &[3, 10, 17, 24, 31, 38])
    }
}

impl<const WIDTH: usize, const HEIGHT: usize, const RUN: usize, const GRAVITY: bool>
    InARow<WIDTH, HEIGHT, RUN, GRAVITY>
{
    const GRID: Grid = Grid { width: WIDTH, height: HEIGHT };
    const ALL: u64 = (1 << (WIDTH * HEIGHT)) - 1;
    const LEFT_COLUMN: u64 = Self::ALL / ((1 << WIDTH) - 1);
    const BOTTOM_ROW: u64 = Self::ALL ^ Self::ALL >> WIDTH;
    /// The cells with room for a line to their right.
    const ROOM: u64 = Self::LEFT_COLUMN * ((1 << (WIDTH - RUN + 1)) - 1);

    fn new(mut description: Description, centre: &[usize]) -> Self {
        let (features, regions) = features::all(Self::GRID, RUN, centre);
        description.features = features;
        description.has_gravity = GRAVITY;
        description.drawing.winning_line = Some(RUN);
        Self { description, simd: Simd::detect(), regions }
    }

    /// The cells that can be played on.
    #[inline(always)]
    fn open_cells(board: &Board) -> u64 {
        let filled = board.mine | board.theirs;
        let supported = if GRAVITY { filled >> WIDTH | Self::BOTTOM_ROW } else { Self::ALL };
        supported & !filled
    }

    #[inline(always)]
    fn has_line(pieces: u64) -> bool {
        // The first cells of the full runs in one direction. The masks drop the runs that wrap round an edge.
        let starts = |step: usize| (1..RUN).fold(pieces, |starts, n| starts & pieces >> (n * step));
        let rightwards = (starts(1) | starts(WIDTH + 1)) & Self::ROOM;
        let downwards = starts(WIDTH);
        let leftwards = starts(WIDTH - 1) & Self::ROOM << (RUN - 1);
        rightwards | downwards | leftwards != 0
    }
}

impl<const WIDTH: usize, const HEIGHT: usize, const RUN: usize, const GRAVITY: bool> Game
    for InARow<WIDTH, HEIGHT, RUN, GRAVITY>
{
    type State = Board;

    fn description(&self) -> &Description {
        &self.description
    }

    #[inline(always)]
    fn start(&self) -> Board {
        Board { mine: 0, theirs: 0, seat: 0, lost: false }
    }

    #[inline(always)]
    fn turn(&self, board: &Board) -> Turn {
        if board.lost || board.mine | board.theirs == Self::ALL {
            Turn::Over
        } else {
            Turn::Seat(board.seat.into())
        }
    }

    #[inline(always)]
    fn moves(&self, board: &Board, moves: &mut Vec<Move>) {
        let open = Self::open_cells(board);
        if GRAVITY {
            let drops = (0..WIDTH).map(|column| open & Self::LEFT_COLUMN << column);
            moves.extend(drops.filter(|&cell| cell != 0).map(u64::trailing_zeros));
        } else {
            moves.extend(bits(open).map(|cell| cell as Move));
        }
    }

    #[inline(always)]
    fn play(&self, board: &mut Board, cell: Move) {
        let theirs = board.mine | 1 << cell;
        *board = Board { mine: board.theirs, theirs, seat: board.seat ^ 1, lost: Self::has_line(theirs) };
    }

    #[inline(always)]
    fn scores(&self, board: &Board) -> Scores {
        let mut scores = Scores::default();
        let last_mover = usize::from(board.seat & 1) ^ 1;
        scores[last_mover] = board.lost.into();
        scores
    }

    #[inline]
    fn view(&self, board: &Board, seat: usize, cells: &mut [Cell]) {
        let [mine, theirs] = board.pieces(seat);
        placements::spread(mine, theirs, cells);
    }

    fn move_name(&self, _: &Board, cell: Move) -> String {
        if GRAVITY {
            self.description.column_names[cell as usize % WIDTH].clone()
        } else {
            self.description.cells[cell as usize].clone()
        }
    }

    /// A column's letter, with and without the row that the piece lands in, counted from the bottom.
    fn move_aliases(&self, _: &Board, cell: Move) -> Vec<String> {
        if !GRAVITY {
            return Vec::new();
        }
        let letter = char::from(b'a' + (cell as usize % WIDTH) as u8);
        let row = HEIGHT - cell as usize / WIDTH;
        vec![format!("{letter}{row}"), letter.to_string()]
    }

    #[inline(always)]
    fn features(&self, board: &Board, seat: usize, wanted: &[usize], values: &mut Vec<f64>) {
        for &feature in wanted {
            let [own, other] = board.pieces(seat ^ (feature % 2));
            values.push(self.regions[feature / 2].count(own, other));
        }
    }

    #[inline(always)]
    fn random_move(&self, board: &Board, random_bits: u32, _: &mut Vec<Move>) -> Move {
        self.simd.any_bit(Self::open_cells(board), random_bits) as Move
    }

    #[inline(always)]
    fn clock(&self, board: &Board, _: &mut Vec<Cell>) -> i64 {
        (board.mine | board.theirs).count_ones().into()
    }

    #[inline(always)]
    fn key(&self, board: &Board) -> Option<u64> {
        Some(base::mix(base::mix(0, board.mine), board.theirs))
    }

    fn solver_hints(&self, _: &Board) -> SolverHints {
        SolverHints { banked: 0.0, reach: 1.0 }
    }
}

impl<const WIDTH: usize, const HEIGHT: usize, const RUN: usize, const GRAVITY: bool> FastPaths<Self>
    for InARow<WIDTH, HEIGHT, RUN, GRAVITY>
{
    #[inline(always)]
    fn placements(_: &Self, board: &Board, endings: bool, placements: &mut impl PlacementSink) -> bool {
        let Board { mine, theirs, .. } = *board;
        let open = Self::open_cells(board);
        let is_last = (mine | theirs).count_ones() as usize == WIDTH * HEIGHT - 1;
        let describe = |cell: usize| {
            let ends = endings && (is_last | Self::has_line(mine | 1 << cell));
            (cell as Move, 0, ends)
        };
        if GRAVITY {
            let drops = (0..WIDTH).map(|column| open & Self::LEFT_COLUMN << column).filter(|&cell| cell != 0);
            placements.fill(mine, theirs, drops.map(|cell| cell.trailing_zeros() as usize), describe);
        } else {
            placements.fill(mine, theirs, bits(open), describe);
        }
        true
    }
}
