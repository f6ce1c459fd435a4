//! Go with area scoring, positional superko and no suicide. Two passes end the game, and every stone left
//! on the board counts as alive.

mod board;
mod chains;
mod count;
mod edits;
mod features;
mod geometry;
mod points;
mod sight;
pub mod tactics;
#[cfg(test)]
mod tests;

use std::ops::RangeInclusive;

use base::simd::Simd;
use base::{Options, Result};

use crate::drawing::{BoardStyle, Colour, Drawing};
use crate::position::Line;
use crate::setup::Setup;
use crate::stones::{Lattice, NOWHERE, StonesVisitor};
use crate::{
    Cell, Description, Edit, FastPaths, Feature, Game, Grid, Move, PASS, RecordFormat, Scores, StandardGame,
    Turn,
};
use board::{Board, EMPTY};
use chains::Chains;
pub use count::{Count, Status};
use edits::{FIRST_EDIT, FIRST_FORCED};
use geometry::Geometry;
use points::Points;

/// Go on boards up to 9x9. Its positions are a quarter of the size of [`LargeGo`]'s, and so quicker to copy.
pub type SmallGo = Go<2, 128, 304>;
/// Go on boards up to 19x19.
pub type LargeGo = Go<8, 512, 1204>;

pub(crate) const SIZES: RangeInclusive<usize> = 2..=19;
pub(crate) const KOMIS: RangeInclusive<f64> = -400.0..=400.0;

/// GTP has no column I.
const COLUMNS: &[u8] = b"ABCDEFGHJKLMNOPQRST";

/// The options of a game of Go.
#[derive(Clone, Copy)]
pub struct Rules {
    /// The number of lines each way.
    pub size: usize,
    /// The points that White gets for moving second.
    pub komi: f64,
}

impl Rules {
    pub fn new(options: &mut Options) -> Result<Self> {
        Ok(Self { size: options.number("size", 9, SIZES)?, komi: options.number("komi", 7.5, KOMIS)? })
    }
}

/// The rules, for boards whose points fit in `WORDS` words, which is `POINTS` bits. A position remembers `PAST`
/// earlier ones. A move is a cell, and the pass is the number after the last cell.
pub struct Go<const WORDS: usize, const POINTS: usize, const PAST: usize> {
    description: Description,
    komi: f64,
    geometry: Geometry<WORDS, POINTS>,
    simd: Simd,
}

fn describe(Rules { size, komi }: Rules, features: Vec<Feature>) -> Description {
    let grid = Grid { width: size, height: size };
    // Rows count from the bottom.
    let cell_name = |cell: usize| format!("{}{}", char::from(COLUMNS[cell % size]), size - cell / size);
    let ply_cap = (3 * (size + 1) * (size + 1)).max(100);
    Description {
        spec: format!("go,size={size},komi={komi}"),
        cells: (0..grid.cells()).map(cell_name).collect(),
        opening_plies: 4.min(size - 2),
        features,
        tactics: tactics::all(),
        yardsticks: vec!["greedy".to_owned()],
        slowness: 1 + grid.cells() as u64 / 8,
        komi: Some(komi),
        record_format: RecordFormat::Sgf,
        standard_game: Some(StandardGame::Go),
        drawing: Drawing {
            title: "Go".to_owned(),
            rules: format!(
                "Put a stone on an empty point, or pass. A group with no empty point beside it is captured. A move may not \
                 capture its own group, or bring back an earlier position. Two passes in a row end the game. Scoring is by \
                 area: each side counts its stones and the empty points that only it surrounds, and White adds a komi of \
                 {komi}. Every stone that is left counts as alive, except against a bred player of patterns, which takes \
                 the dead ones off."
            ),
            board: Some(BoardStyle::Points),
            background: Some(Colour::of("wood")),
            ..Drawing::default()
        },
        ..Description::board("go", grid, ["Black", "White"], ply_cap)
    }
}

impl<const WORDS: usize, const POINTS: usize, const PAST: usize> Go<WORDS, POINTS, PAST> {
    pub fn new(rules: Rules) -> Self {
        let geometry = Geometry::new(rules.size);
        let description = describe(rules, features::all(&geometry));
        Self { description, komi: rules.komi, geometry, simd: Simd::detect() }
    }

    #[inline(always)]
    fn pass(&self) -> Move {
        self.geometry.point_of.len() as Move
    }

    /// The empty points that are not eyes of the seat to move.
    #[inline(always)]
    fn sensible_points(&self, board: &Board<WORDS, POINTS, PAST>) -> Points<WORDS> {
        let eyes = self.geometry.eyes(&board.stones, usize::from(board.seat & 1));
        self.geometry.empty(&board.stones) & !eyes
    }

    /// Appends the legal moves among some empty points.
    #[inline(always)]
    fn list(&self, board: &Board<WORDS, POINTS, PAST>, points: Points<WORDS>, moves: &mut Vec<Move>) {
        for point in points.iter().filter(|&point| board.allows(point)) {
            moves.push(self.geometry.cell_of[point].into());
        }
    }

    /// A position for pattern playouts. It is the end of `line`.
    fn chains(&self, board: &Board<WORDS, POINTS, PAST>, line: &Line) -> Chains<'_, WORDS, POINTS> {
        let mut chains = Chains::new(&self.geometry, self.komi as f32, board.stones);
        chains.seat = board.seat.into();
        chains.passes = board.passes;
        let latest = line.moves.iter().rev().filter(|&&chosen| !self.is_edit(chosen));
        for (last, chosen) in chains.last_points.iter_mut().zip(latest) {
            *last = self
                .geometry
                .point_of
                .get((chosen % FIRST_FORCED) as usize)
                .map_or(NOWHERE, |&point| point.into());
        }
        chains
    }

    /// Plays a number that [`Game::edit`] gave.
    #[cold]
    fn apply_edit(&self, board: &mut Board<WORDS, POINTS, PAST>, number: Move) {
        match edits::decode(number) {
            Edit::Force(cell) => {
                board.force(self.geometry.point_of[cell].into());
                board.seat ^= 1;
                board.passes = 0;
            }
            Edit::Set(cell, owner) => board.set(self.geometry.point_of[cell].into(), colour_of(owner)),
            Edit::Turn(seat) => {
                board.seat = seat as u8;
                // A finished game keeps one of its passes, so that a third pass leaves it finished.
                board.passes = u8::from(board.passes >= 2);
            }
        }
    }
}

impl<const WORDS: usize, const POINTS: usize, const PAST: usize> FastPaths<Self> for Go<WORDS, POINTS, PAST> {
    fn with_stones<'a, V: StonesVisitor<'a>>(
        game: &'a Self,
        state: &Board<WORDS, POINTS, PAST>,
        line: &Line,
        _: &'a Lattice,
        visitor: V,
    ) -> V::Output {
        visitor.visit(game.chains(state, line))
    }
}

fn colour_of(owner: Option<usize>) -> u8 {
    owner.map_or(EMPTY, |seat| seat as u8)
}

impl<const WORDS: usize, const POINTS: usize, const PAST: usize> Game for Go<WORDS, POINTS, PAST> {
    type State = Board<WORDS, POINTS, PAST>;

    fn description(&self) -> &Description {
        &self.description
    }

    fn start(&self) -> Self::State {
        Board::new(self.geometry.area, self.geometry.stride)
    }

    #[inline(always)]
    fn turn(&self, board: &Self::State) -> Turn {
        if board.passes >= 2 { Turn::Over } else { Turn::Seat(board.seat.into()) }
    }

    fn moves(&self, board: &Self::State, moves: &mut Vec<Move>) {
        self.list(board, self.geometry.empty(&board.stones), moves);
        moves.push(self.pass());
    }

    /// The moves that fill no eye of one's own, and a pass only when nothing else is left.
    #[inline(always)]
    fn sensible_moves(&self, board: &Self::State, moves: &mut Vec<Move>) {
        let first = moves.len();
        self.list(board, self.sensible_points(board), moves);
        if moves.len() == first {
            moves.push(self.pass());
        }
    }

    /// One of the sensible moves, by rejection sampling.
    #[inline(always)]
    fn random_move(&self, board: &Self::State, mut random_bits: u32, _: &mut Vec<Move>) -> Move {
        let mut open = self.sensible_points(board);
        while open != Points::NONE {
            let point = open.any(self.simd, random_bits);
            if board.allows(point) {
                return self.geometry.cell_of[point % POINTS].into();
            }
            open.toggle(point);
            random_bits = base::mix(random_bits.into(), point as u64) as u32;
        }
        self.pass()
    }

    #[inline(always)]
    fn play(&self, board: &mut Self::State, chosen: Move) {
        if let Some(&point) = self.geometry.point_of.get(chosen as usize) {
            board.play(point.into());
            board.seat ^= 1;
            board.passes = 0;
        } else if chosen < FIRST_FORCED {
            board.seat ^= 1;
            board.passes += 1;
        } else {
            self.apply_edit(board, chosen);
        }
    }

    fn is_edit(&self, number: Move) -> bool {
        number >= FIRST_EDIT
    }

    fn edit(&self, edit: Edit) -> Option<Move> {
        Some(edits::encode(edit))
    }

    #[inline(always)]
    fn scores(&self, board: &Self::State) -> Scores {
        let [black, white] = self.geometry.areas(&board.stones).map(|area| f64::from(area.count()));
        [black, white + self.komi, 0.0, 0.0, 0.0, 0.0]
    }

    /// The stones that each seat has captured.
    #[inline(always)]
    fn standing(&self, board: &Self::State) -> Scores {
        [board.captures[0].into(), board.captures[1].into(), 0.0, 0.0, 0.0, 0.0]
    }

    fn territory(&self, board: &Self::State) -> Vec<Option<usize>> {
        let areas = self.geometry.areas(&board.stones);
        let owner = |&point: &u16| areas.iter().position(|area| area.has(point.into()));
        self.geometry.point_of.iter().map(owner).collect()
    }

    #[inline(always)]
    fn view(&self, board: &Self::State, seat: usize, cells: &mut [Cell]) {
        let stride = self.geometry.stride;
        let size = stride - 1;
        for (row, cells) in cells.chunks_exact_mut(size).enumerate() {
            let first_point = (row + 1) * stride + 1;
            for (cell, &colour) in cells.iter_mut().zip(&board.colours[first_point..]) {
                *cell = if colour == EMPTY { 0 } else { 1 + Cell::from(colour ^ seat as u8) };
            }
        }
    }

    fn move_name(&self, _: &Self::State, named: Move) -> String {
        let cell = (named % FIRST_FORCED) as usize;
        self.description.cells.get(cell).map_or(PASS, String::as_str).to_owned()
    }

    /// A position is every point, row by row from the top left, and then the side to move.
    fn read_position(&self, text: &str) -> Result<Self::State> {
        let Setup { owners, mover } = Setup::read(text, self.geometry.point_of.len())?;
        let mut board = self.start();
        for (&point, owner) in self.geometry.point_of.iter().zip(owners) {
            board.set(point.into(), colour_of(owner));
        }
        board.seat = mover as u8;
        Ok(board)
    }

    #[inline(always)]
    fn features(&self, board: &Self::State, seat: usize, wanted: &[usize], values: &mut Vec<f64>) {
        let measures = [
            features::measure(&self.geometry, board, seat),
            features::measure(&self.geometry, board, seat ^ 1),
        ];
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
