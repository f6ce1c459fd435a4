//! Go with area scoring, positional superko and no suicide. Two passes end the game, and every stone left
//! on the board counts as alive.

mod board;
mod points;

use std::ops::RangeInclusive;

use base::simd::Simd;
use base::{Options, Result};

use crate::formula::Expr;
use crate::setup::Setup;
use crate::{Cell, Description, Edit, Feature, Game, Grid, Move, Scores, Turn, record};
use board::{Board, EMPTY};
use points::Points;

/// Up to 9x9. Its positions are a quarter of the size, and so quicker to copy.
pub type SmallGo = Go<2, 128, 304>;
pub type LargeGo = Go<8, 512, 1204>;

pub(crate) const SIZES: RangeInclusive<usize> = 2..=19;
pub(crate) const KOMIS: RangeInclusive<f64> = -400.0..=400.0;

/// GTP has no column I.
const COLUMNS: &[u8] = b"ABCDEFGHJKLMNOPQRST";
/// Moves from here up are those that a record makes against our rules, one for each cell.
const FIRST_FORCED: Move = 1024;
/// Moves from here up are edits: a quarter for each colour and for emptying a point, and one for the turn.
const FIRST_EDIT: Move = 2048;

/// Each gives two features, for the viewer and for the other seat. Only the first two have formulas.
const MEASURES: [&str; 10] = [
    "stones",
    "edge_stones",
    "liberties",
    "chains",
    "stones_in_atari",
    "stones_with_two_liberties",
    "chains_with_three_liberties",
    "eyes",
    "influence",
    "contact",
];

#[derive(Clone, Copy)]
pub struct Rules {
    pub size: usize,
    pub komi: f64,
}

impl Rules {
    pub fn new(options: &mut Options) -> Result<Self> {
        Ok(Self { size: options.number("size", 9, SIZES)?, komi: options.number("komi", 7.5, KOMIS)? })
    }
}

pub struct Go<const WORDS: usize, const POINTS: usize, const PAST: usize> {
    description: Description,
    komi: f64,
    stride: usize,
    area: Points<WORDS>,
    /// The first line.
    rim: Points<WORDS>,
    point_of: Vec<u16>,
    cell_of: [u16; POINTS],
    simd: Simd,
}

impl<const WORDS: usize, const POINTS: usize, const PAST: usize> Go<WORDS, POINTS, PAST> {
    pub fn new(Rules { size, komi }: Rules) -> Self {
        let (grid, stride) = (Grid { width: size, height: size }, size + 1);
        let point_of: Vec<u16> =
            (0..grid.cells()).map(|cell| ((cell / size + 1) * stride + cell % size + 1) as u16).collect();
        let (mut area, mut cell_of) = (Points::NONE, [0; POINTS]);
        for (cell, &point) in point_of.iter().enumerate() {
            area.toggle(point.into());
            cell_of[usize::from(point)] = cell as u16;
        }
        let rim = (!area).neighbours(stride) & area;
        let feature = |index: usize| {
            let (whose, stone) = [("my", 1), ("their", 2)][index % 2];
            let counted = [area, rim]
                .get(index / 2)
                .map(|points| points.iter().map(|point| usize::from(cell_of[point])));
            let formula = counted.map(|cells| Expr::count(cells, stone));
            Feature { name: format!("{whose}_{}", MEASURES[index / 2]), formula, classic_name: None }
        };
        let description = Description {
            spec: format!("go,size={size},komi={komi}"),
            cells: (0..grid.cells())
                .map(|cell| format!("{}{}", char::from(COLUMNS[cell % size]), size - cell / size))
                .collect(),
            opening_plies: 4.min(size - 2),
            features: (0..2 * MEASURES.len()).map(feature).collect(),
            yardsticks: vec!["greedy".to_owned()],
            slowness: 1 + grid.cells() as u64 / 8,
            komi: Some(komi),
            ..Description::board("go", grid, ["Black", "White"], (3 * stride * stride).max(100))
        };
        Self { description, komi, stride, area, rim, point_of, cell_of, simd: Simd::detect() }
    }

    #[inline(always)]
    fn pass(&self) -> Move {
        self.point_of.len() as Move
    }

    #[inline(always)]
    fn empty(&self, board: &Board<WORDS, POINTS, PAST>) -> Points<WORDS> {
        self.area & !(board.stones[0] | board.stones[1])
    }

    /// Empty points with only this seat's stones beside them. With two enemies on its diagonals, or one on
    /// the first line, an eye is false and does not count.
    #[inline(always)]
    fn eyes(&self, board: &Board<WORDS, POINTS, PAST>, seat: usize) -> Points<WORDS> {
        let (empty, theirs) = (self.empty(board), board.stones[seat ^ 1]);
        let ([a, b], [c, d]) = (theirs.shifted(self.stride - 1), theirs.shifted(self.stride + 1));
        let is_false = (a | b) & (c | d) | a & b | c & d | (a | b | c | d) & self.rim;
        empty & !(empty | theirs).neighbours(self.stride) & !is_false
    }

    /// Each seat's stones, and the empty points that reach only them.
    #[inline(always)]
    fn areas(&self, board: &Board<WORDS, POINTS, PAST>) -> [Points<WORDS>; 2] {
        let [black, white] = board.stones.map(|stones| stones.flood(self.empty(board), self.stride));
        [black & !white, white & !black]
    }

    #[inline(always)]
    fn list(&self, board: &Board<WORDS, POINTS, PAST>, points: Points<WORDS>, moves: &mut Vec<Move>) {
        for point in points.iter().filter(|&point| board.allows(point)) {
            moves.push(self.cell_of[point].into());
        }
    }

    /// Plays a number that [`Game::edit`] gave.
    #[cold]
    fn apply_edit(&self, board: &mut Board<WORDS, POINTS, PAST>, number: Move) {
        if number < FIRST_EDIT {
            board.force(self.point_of[(number - FIRST_FORCED) as usize].into());
            (board.seat, board.passes) = (board.seat ^ 1, 0);
            return;
        }
        match (((number - FIRST_EDIT) / 512) as u8, number as usize % 512) {
            (colour @ ..=EMPTY, cell) => board.set(self.point_of[cell].into(), colour),
            // A finished game keeps one of its passes, so that a third pass leaves it finished.
            (_, seat) => (board.seat, board.passes) = (seat as u8, u8::from(board.passes >= 2)),
        }
    }

    /// In the order of `MEASURES`.
    #[inline(always)]
    fn measure(&self, board: &Board<WORDS, POINTS, PAST>, seat: usize) -> [u32; MEASURES.len()] {
        let (mine, theirs, empty) = (board.stones[seat], board.stones[seat ^ 1], self.empty(board));
        let beside = |points: Points<WORDS>| points.neighbours(self.stride) & empty;
        let (mut chains, mut short_of_air) = (0, [0; 5]);
        for chain in board.chains(seat) {
            let liberties = beside(chain).count().min(4) as usize;
            chains += 1;
            short_of_air[liberties] += if liberties == 3 { 1 } else { chain.count() };
        }
        // The points that are nearer to this seat's stones than to the other's, within three steps.
        let (mut near, mut far) = (mine, theirs);
        for _ in 0..3 {
            let (gained, lost) = (beside(near), beside(far));
            (near, far) = (near | gained & !far & !lost, far | lost & !near & !gained);
        }
        let [_, in_atari, with_two, with_three, _] = short_of_air;
        let contact = (mine & theirs.neighbours(self.stride)).count();
        let (edge, eyes) = ((mine & self.rim).count(), self.eyes(board, seat).count());
        [
            mine.count(),
            edge,
            beside(mine).count(),
            chains,
            in_atari,
            with_two,
            with_three,
            eyes,
            (near & empty).count(),
            contact,
        ]
    }
}

impl<const WORDS: usize, const POINTS: usize, const PAST: usize> Game for Go<WORDS, POINTS, PAST> {
    type State = Board<WORDS, POINTS, PAST>;

    fn description(&self) -> &Description {
        &self.description
    }

    fn start(&self) -> Self::State {
        Board::new(self.area, self.stride)
    }

    #[inline(always)]
    fn turn(&self, board: &Self::State) -> Turn {
        if board.passes >= 2 { Turn::Over } else { Turn::Seat(board.seat.into()) }
    }

    fn moves(&self, board: &Self::State, moves: &mut Vec<Move>) {
        self.list(board, self.empty(board), moves);
        moves.push(self.pass());
    }

    /// Never into one's own eye, and a pass only when nothing else is left.
    #[inline(always)]
    fn sensible_moves(&self, board: &Self::State, moves: &mut Vec<Move>) {
        let first = moves.len();
        self.list(board, self.empty(board) & !self.eyes(board, usize::from(board.seat & 1)), moves);
        if moves.len() == first {
            moves.push(self.pass());
        }
    }

    #[inline(always)]
    fn random_move(&self, board: &Self::State, mut luck: u32, _: &mut Vec<Move>) -> Move {
        let mut open = self.empty(board) & !self.eyes(board, usize::from(board.seat & 1));
        while open != Points::NONE {
            let point = open.any(self.simd, luck);
            if board.allows(point) {
                return self.cell_of[point % POINTS].into();
            }
            open.toggle(point);
            luck = base::mix(luck.into(), point as u64) as u32;
        }
        self.pass()
    }

    #[inline(always)]
    fn play(&self, board: &mut Self::State, chosen: Move) {
        match self.point_of.get(chosen as usize) {
            Some(&point) => {
                board.play(point.into());
                (board.seat, board.passes) = (board.seat ^ 1, 0);
            }
            None if chosen < FIRST_FORCED => (board.seat, board.passes) = (board.seat ^ 1, board.passes + 1),
            None => self.apply_edit(board, chosen),
        }
    }

    fn is_edit(&self, number: Move) -> bool {
        number >= FIRST_EDIT
    }

    fn edit(&self, edit: Edit) -> Option<Move> {
        let (quarter, which) = match edit {
            Edit::Set(cell, seat) => (seat.unwrap_or(EMPTY.into()), cell),
            Edit::Turn(seat) => (3, seat),
            Edit::Force(cell) => return Some(FIRST_FORCED + cell as Move),
        };
        Some(FIRST_EDIT + (512 * quarter + which) as Move)
    }

    #[inline(always)]
    fn scores(&self, board: &Self::State) -> Scores {
        let [black, white] = self.areas(board).map(|area| f64::from(area.count()));
        [black, white + self.komi, 0.0, 0.0, 0.0, 0.0]
    }

    #[inline(always)]
    fn standing(&self, board: &Self::State) -> Scores {
        [board.captures[0].into(), board.captures[1].into(), 0.0, 0.0, 0.0, 0.0]
    }

    fn territory(&self, board: &Self::State) -> Vec<Option<usize>> {
        let areas = self.areas(board);
        self.point_of.iter().map(|&point| areas.iter().position(|area| area.has(point.into()))).collect()
    }

    #[inline(always)]
    fn view(&self, board: &Self::State, seat: usize, cells: &mut [Cell]) {
        let size = self.stride - 1;
        for (row, cells) in cells.chunks_exact_mut(size).enumerate() {
            for (cell, &colour) in cells.iter_mut().zip(&board.colours[(row + 1) * self.stride + 1..]) {
                *cell = if colour == EMPTY { 0 } else { 1 + Cell::from(colour ^ seat as u8) };
            }
        }
    }

    fn move_name(&self, _: &Self::State, named: Move) -> String {
        let cell = (named % FIRST_FORCED) as usize;
        self.description.cells.get(cell).map_or(record::PASS, String::as_str).to_owned()
    }

    /// Every point, row by row from the top left, and then the side to move.
    fn read_position(&self, text: &str) -> Result<Self::State> {
        let Setup { owners, mover } = Setup::read(text, self.point_of.len())?;
        let mut board = self.start();
        for (&point, owner) in self.point_of.iter().zip(owners) {
            board.set(point.into(), owner.map_or(EMPTY, |seat| seat as u8));
        }
        board.seat = mover as u8;
        Ok(board)
    }

    #[inline(always)]
    fn features(&self, board: &Self::State, seat: usize, wanted: &[usize], values: &mut Vec<f64>) {
        let measures = [self.measure(board, seat), self.measure(board, seat ^ 1)];
        values.extend(wanted.iter().map(|&feature| f64::from(measures[feature % 2][feature / 2])));
    }

    #[inline(always)]
    fn clock(&self, board: &Self::State, _: &mut Vec<Cell>) -> i64 {
        (board.stones[0] | board.stones[1]).count().into()
    }

    /// What may be played depends on every earlier position.
    fn key(&self, board: &Self::State) -> Option<u64> {
        let turn = 2 * u64::from(board.seat) + u64::from(board.passes);
        Some(base::mix(base::mix(board.hash, board.history_hash()), turn))
    }
}
