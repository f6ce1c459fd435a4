//! The points of a board, and how they lie in each seat's view.

use crate::{Description, Grid};

/// The point of a move that places no stone, and of everything beyond the edge.
pub const NOWHERE: usize = 0;

/// Columns to the right and rows down.
pub type Offset = (i8, i8);

/// The points that a shape may look at: the four beside a move, its four diagonals, the rest of the 5x5 square, and
/// those three steps away, which tell the third line from the fourth.
#[rustfmt::skip]
pub const SURROUNDINGS: [Offset; 28] = [
    (0, -1), (1, 0), (0, 1), (-1, 0), (1, -1), (1, 1), (-1, 1), (-1, -1),
    (0, -2), (2, 0), (0, 2), (-2, 0),
    (1, -2), (2, -1), (2, 1), (1, 2), (-1, 2), (-2, 1), (-2, -1), (-1, -2),
    (2, -2), (2, 2), (-2, 2), (-2, -2),
    (0, -3), (3, 0), (0, 3), (-3, 0),
];

/// Where one of [`Grid::symmetries`] takes an offset.
pub fn turned(symmetry: usize, (columns, rows): Offset) -> Offset {
    let columns = if symmetry & 1 == 0 { columns } else { -columns };
    let rows = if symmetry & 2 == 0 { rows } else { -rows };
    if symmetry & 4 == 0 { (columns, rows) } else { (rows, columns) }
}

/// A grid with a border all round, numbered row by row as the first seat sees it.
pub struct Lattice {
    pub grid: Grid,
    /// How many points there are, the border included.
    pub points: usize,
    /// The places among [`Grid::symmetries`] of those that the game has.
    pub symmetries: Vec<usize>,
    /// For each seat, the point of each cell of its view.
    pub point_of: [Vec<u16>; 2],
    /// For each seat, the cell of its view that each point is.
    pub cell_of: [Vec<Option<u16>>; 2],
    /// For each seat and point, its [`SURROUNDINGS`] in that seat's view.
    pub surroundings: [Vec<[u16; SURROUNDINGS.len()]>; 2],
}

impl Lattice {
    /// # Panics
    ///
    /// For a game that [`check`](super::check) refuses.
    pub fn of(game: &Description) -> Self {
        let grid = game.grid().expect("the game has been checked");
        let stride = grid.width + 1;
        let points = (grid.height + 2) * stride + 1;
        let point = |cell: usize| ((cell / grid.width + 1) * stride + cell % grid.width + 1) as u16;
        let point_of = [0, 1].map(|seat| {
            let source = |cell: usize| game.sources.get(seat).map_or(cell, |sources| sources[cell]);
            (0..grid.cells()).map(|cell| point(source(cell))).collect::<Vec<_>>()
        });
        let mut cell_of = [vec![None; points], vec![None; points]];
        let mut surroundings = [0, 1].map(|_| vec![[NOWHERE as u16; SURROUNDINGS.len()]; points]);
        for seat in 0..2 {
            for (cell, &point) in point_of[seat].iter().enumerate() {
                cell_of[seat][usize::from(point)] = Some(cell as u16);
                surroundings[seat][usize::from(point)] = SURROUNDINGS.map(|(columns, rows)| {
                    grid.step(cell, columns.into(), rows.into())
                        .map_or(NOWHERE as u16, |near| point_of[seat][near])
                });
            }
        }
        let all = grid.symmetries();
        let holds = |&index: &usize| game.symmetries.iter().any(|own| own.starts_with(&all[index]));
        let symmetries = std::iter::once(0).chain((1..all.len()).filter(holds)).collect();
        Self { grid, points, symmetries, point_of, cell_of, surroundings }
    }

    /// A point's column and row in a seat's view, if it is on the board.
    pub fn place(&self, seat: usize, point: usize) -> Option<(isize, isize)> {
        let cell = usize::from((*self.cell_of[seat].get(point)?)?);
        Some(((cell % self.grid.width) as isize, (cell / self.grid.width) as isize))
    }
}
