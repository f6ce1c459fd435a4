//! Tic-tac-toe and Connect Four: the first to fill a line wins. Bit 0 is the top left cell.

use base::simd::{Simd, bits};

use crate::formula::Expr;
use crate::{Cell, Description, Feature, Game, Grid, Move, PlacementSink, Scores, Turn, placements};

pub type TicTacToe = InARow<3, 3, 3, false>;
pub type ConnectFour = InARow<7, 6, 4, true>;

/// With `FALLS`, a piece drops to the lowest empty cell of its column. A move is the cell that it fills.
pub struct InARow<const WIDTH: usize, const HEIGHT: usize, const RUN: usize, const FALLS: bool> {
    description: Description,
    simd: Simd,
    /// For each feature, the cells or lines that it looks at.
    regions: Vec<Region>,
}

enum Region {
    Cells(u64),
    /// Lines with this many of the player's pieces and none of the other's.
    OpenLines(u32, Vec<u64>),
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
    #[inline(always)]
    fn pieces(&self, seat: usize) -> [u64; 2] {
        if seat == usize::from(self.seat) { [self.mine, self.theirs] } else { [self.theirs, self.mine] }
    }
}

impl Default for TicTacToe {
    fn default() -> Self {
        Self::new(Description::board("tictactoe", Self::GRID, ["Crosses", "Noughts"], 9), &[4])
    }
}

impl Default for ConnectFour {
    fn default() -> Self {
        let mut description = Description::board("connect4", Self::GRID, ["Red", "Yellow"], 42);
        description.opening_plies = 2;
        description.symmetries.truncate(2);
        description.column_names = (1..=7).map(|column| column.to_string()).collect();
        Self::new(description, &[3, 10, 17, 24, 31, 38])
    }
}

impl<const WIDTH: usize, const HEIGHT: usize, const RUN: usize, const FALLS: bool>
    InARow<WIDTH, HEIGHT, RUN, FALLS>
{
    const GRID: Grid = Grid { width: WIDTH, height: HEIGHT };
    const ALL: u64 = (1 << (WIDTH * HEIGHT)) - 1;
    const LEFT_COLUMN: u64 = Self::ALL / ((1 << WIDTH) - 1);
    const BOTTOM_ROW: u64 = Self::ALL ^ Self::ALL >> WIDTH;
    /// The cells with room for a line to their right.
    const ROOM: u64 = Self::LEFT_COLUMN * ((1 << (WIDTH - RUN + 1)) - 1);

    fn new(mut description: Description, centre: &[usize]) -> Self {
        let set = |cells: &[usize]| cells.iter().fold(0, |set, cell| set | 1 << cell);
        let lines = Self::GRID.lines(RUN);
        let mut regions = vec![Region::Cells(set(centre))];
        for (whose, piece) in [("my", 1), ("their", 2)] {
            description
                .features
                .push(Feature::new(format!("{whose}_centre"), Expr::count(centre.iter().copied(), piece)));
        }
        for (held, name) in (1..RUN).zip(["ones", "twos", "threes"]) {
            regions.push(Region::OpenLines(held as u32, lines.iter().map(|line| set(line)).collect()));
            for (whose, piece) in [("my", 1), ("their", 2)] {
                description
                    .features
                    .push(Feature::new(format!("{whose}_{name}"), Self::open_lines(&lines, piece, held)));
            }
        }
        Self { description, simd: Simd::detect(), regions }
    }

    /// The formula for the number of lines with `held` of `piece` and nothing else.
    fn open_lines(lines: &[Vec<usize>], piece: usize, held: usize) -> Expr {
        let along = |step: usize| {
            let count = |content: usize| {
                (0..RUN).map(|n| Expr::cell(Expr::Each + n * step).is(content)).reduce(|a, b| a + b)
            };
            let is_open = count(piece)?.is(held) * count(0)?.is(RUN - held);
            Some(Expr::sum(
                lines.iter().filter(|line| line[1] - line[0] == step).map(|line| line[0]),
                is_open,
            ))
        };
        [1, WIDTH - 1, WIDTH, WIDTH + 1]
            .into_iter()
            .filter_map(along)
            .fold(Expr::from(0), |sum, lines| sum + lines)
    }

    #[inline(always)]
    fn open_cells(board: &Board) -> u64 {
        let filled = board.mine | board.theirs;
        !filled & if FALLS { filled >> WIDTH | Self::BOTTOM_ROW } else { Self::ALL }
    }

    #[inline(always)]
    fn has_line(pieces: u64) -> bool {
        let starts = |step: usize| (1..RUN).fold(pieces, |starts, n| starts & pieces >> (n * step));
        (starts(1) | starts(WIDTH + 1)) & Self::ROOM
            | starts(WIDTH)
            | starts(WIDTH - 1) & Self::ROOM << (RUN - 1)
            != 0
    }
}

impl<const WIDTH: usize, const HEIGHT: usize, const RUN: usize, const FALLS: bool> Game
    for InARow<WIDTH, HEIGHT, RUN, FALLS>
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
        if FALLS {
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
        scores[usize::from(board.seat & 1) ^ 1] = board.lost.into();
        scores
    }

    #[inline]
    fn view(&self, board: &Board, seat: usize, cells: &mut [Cell]) {
        let [mine, theirs] = board.pieces(seat);
        placements::spread(mine, theirs, cells);
    }

    fn move_name(&self, _: &Board, cell: Move) -> String {
        if FALLS {
            &self.description.column_names[cell as usize % WIDTH]
        } else {
            &self.description.cells[cell as usize]
        }
        .clone()
    }

    /// A column's letter, with and without the row that the piece lands in, counted from the bottom.
    fn move_aliases(&self, _: &Board, cell: Move) -> Vec<String> {
        if !FALLS {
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
            values.push(match &self.regions[feature / 2] {
                Region::Cells(cells) => (own & cells).count_ones().into(),
                Region::OpenLines(held, lines) => lines
                    .iter()
                    .filter(|&line| (line & other == 0) & ((line & own).count_ones() == *held))
                    .count() as f64,
            });
        }
    }

    #[inline(always)]
    fn random_move(&self, board: &Board, luck: u32, _: &mut Vec<Move>) -> Move {
        self.simd.any_bit(Self::open_cells(board), luck) as Move
    }

    #[inline(always)]
    fn placements(&self, board: &Board, endings: bool, placements: &mut impl PlacementSink) -> bool {
        let (Board { mine, theirs, .. }, open) = (*board, Self::open_cells(board));
        let is_last = (mine | theirs).count_ones() as usize == WIDTH * HEIGHT - 1;
        let describe =
            |cell: usize| (cell as Move, 0, endings && (is_last | Self::has_line(mine | 1 << cell)));
        if FALLS {
            let drops = (0..WIDTH).map(|column| open & Self::LEFT_COLUMN << column).filter(|&cell| cell != 0);
            placements.fill(mine, theirs, drops.map(|cell| cell.trailing_zeros() as usize), describe);
        } else {
            placements.fill(mine, theirs, bits(open), describe);
        }
        true
    }

    #[inline(always)]
    fn clock(&self, board: &Board, _: &mut Vec<Cell>) -> i64 {
        (board.mine | board.theirs).count_ones().into()
    }

    #[inline(always)]
    fn key(&self, board: &Board) -> Option<u64> {
        Some(base::mix(base::mix(0, board.mine), board.theirs))
    }

    fn outlook(&self, _: &Board) -> crate::Outlook {
        crate::Outlook { banked: 0.0, reach: 1.0 }
    }
}
