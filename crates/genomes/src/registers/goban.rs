//! The board with a margin round it, so that shapes can be matched and ladders read without testing for the edge.

use games::{Cell, Grid};

use super::register::{Color, Coor};

/// What a point holds. The first three are the numbers of the [`Color`]s.
pub const EMPTY: u8 = Color::Empty as u8;
pub const EDGE: u8 = 3;
/// How far beyond the board a point may be looked at.
const MARGIN: usize = 3;

/// The other side's stone.
pub fn rival(stone: u8) -> u8 {
    3 - stone
}

#[derive(Clone)]
pub struct Goban {
    pub points: Vec<u8>,
    /// The distance between rows. One margin serves both the row before it and the row after.
    stride: usize,
    grid: Grid,
}

impl Goban {
    /// `kinds` is how many kinds of piece are the viewer's.
    pub fn new(grid: Grid, cells: &[Cell], kinds: Cell) -> Self {
        let stride = grid.width + MARGIN;
        let mut goban =
            Self { points: vec![EDGE; (grid.height + 2 * MARGIN) * stride + MARGIN], stride, grid };
        for y in 0..grid.height {
            let first = goban.point(Coor(0, y as i8));
            for (point, &content) in
                goban.points[first..].iter_mut().zip(&cells[y * grid.width..][..grid.width])
            {
                *point = u8::from(content > 0) + u8::from(content > kinds);
            }
        }
        goban
    }

    /// The point at a place on the board.
    #[inline(always)]
    pub fn point(&self, Coor(x, y): Coor) -> usize {
        (y as usize + MARGIN) * self.stride + x as usize + MARGIN
    }

    /// What an offset adds to a point.
    #[inline(always)]
    pub fn step(&self, Coor(x, y): Coor) -> isize {
        isize::from(y) * self.stride as isize + isize::from(x)
    }

    /// The points from the first of the board to the last, with the margins between.
    pub fn span(&self) -> std::ops::Range<usize> {
        MARGIN * self.stride + MARGIN..(self.grid.height + MARGIN) * self.stride
    }

    /// The four points beside one: above, left, right and below.
    #[inline(always)]
    pub fn sides(&self, point: usize) -> [usize; 4] {
        [point - self.stride, point - 1, point + 1, point + self.stride]
    }

    #[inline(always)]
    pub fn diagonals(&self, point: usize) -> [usize; 4] {
        [point - self.stride - 1, point - self.stride + 1, point + self.stride - 1, point + self.stride + 1]
    }

    /// Each place of the board with its point, row by row.
    #[inline(always)]
    pub fn places(&self) -> impl Iterator<Item = (Coor, usize)> {
        let row = move |y: usize| (0..self.grid.width).map(move |x| Coor(x as i8, y as i8));
        (0..self.grid.height).flat_map(row).map(|at| (at, self.point(at)))
    }

    /// A value for each point, which is 0 unless the point is empty.
    #[inline(always)]
    pub fn on_empty_points(&self, mut value: impl FnMut(Coor, usize) -> i32) -> Vec<i8> {
        let mut map = vec![0; self.points.len()];
        self.places().for_each(|(at, point)| {
            if self.points[point] == EMPTY {
                map[point] = value(at, point).clamp(-127, 127) as i8;
            }
        });
        map
    }
}
