//! The geometry of a rectangular board: names, neighbours, lines and symmetries.

#![warn(missing_docs)]

/// A rectangular board. Its cells are numbered from 0, row by row from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Grid {
    /// The number of columns.
    pub width: usize,
    /// The number of rows.
    pub height: usize,
}

impl Grid {
    /// One step across, down, and along each of the two diagonals, as (columns, rows).
    pub const DIRECTIONS: [(isize, isize); 4] = [(1, 0), (0, 1), (1, 1), (-1, 1)];

    /// The names of the symmetries that follow the identity in [`Self::symmetries`].
    #[doc(hidden)]
    pub const SYMMETRY_NAMES: [&str; 7] = [
        "left-right",
        "top-bottom",
        "half-turn",
        "diagonal",
        "quarter-turn",
        "three-quarter-turn",
        "other-diagonal",
    ];

    /// The number of cells.
    pub fn cells(self) -> usize {
        self.width * self.height
    }

    /// The name of each cell: a letter for its column and a number for its row. `a1` is the top left.
    pub fn cell_names(self) -> Vec<String> {
        let name = |cell: usize| {
            let letter = char::from(b'a' + (cell % self.width) as u8);
            let row = cell / self.width + 1;
            format!("{letter}{row}")
        };
        (0..self.cells()).map(name).collect()
    }

    /// The cell that lies `columns` to the right of `cell` and `rows` below it, if that is on the board.
    pub fn step(self, cell: usize, columns: isize, rows: isize) -> Option<usize> {
        let column = (cell % self.width).checked_add_signed(columns).filter(|&column| column < self.width)?;
        let row = (cell / self.width).checked_add_signed(rows).filter(|&row| row < self.height)?;
        Some(row * self.width + column)
    }

    /// The cells of every placing of a figure that fits on the board. The figure is given as offsets from
    /// its first cell, in (columns, rows).
    pub fn placings(self, offsets: &[(isize, isize)]) -> Vec<Vec<usize>> {
        let placing = |cell| offsets.iter().map(|&(columns, rows)| self.step(cell, columns, rows)).collect();
        (0..self.cells()).filter_map(placing).collect()
    }

    /// The cells of every straight run of `length` cells: across, down or diagonal.
    pub fn lines(self, length: usize) -> Vec<Vec<usize>> {
        let mut lines = Vec::new();
        for (columns, rows) in Self::DIRECTIONS {
            let offsets: Vec<_> = (0..length as isize).map(|steps| (steps * columns, steps * rows)).collect();
            lines.extend(self.placings(&offsets));
        }
        lines
    }

    /// The cells of every rectangle of this size.
    #[doc(hidden)]
    pub fn blocks(self, across: usize, down: usize) -> Vec<Vec<usize>> {
        let offsets: Vec<_> =
            (0..across * down).map(|n| ((n % across) as isize, (n / across) as isize)).collect();
        self.placings(&offsets)
    }

    /// The board's symmetries, each as the cell that every cell is taken to: the identity, the left-right
    /// mirror, the top-bottom mirror and the half turn, and on a square board the transposes of those four.
    pub fn symmetries(self) -> Vec<Vec<usize>> {
        let count = if self.width == self.height { 8 } else { 4 };
        let permutation = |symmetry| (0..self.cells()).map(|cell| self.image(symmetry, cell)).collect();
        (0..count).map(permutation).collect()
    }

    /// Where a symmetry takes a cell. Its bits ask to mirror the columns, to mirror the rows, and to transpose.
    fn image(self, symmetry: usize, cell: usize) -> usize {
        let mut column = cell % self.width;
        let mut row = cell / self.width;
        if symmetry & 1 != 0 {
            column = self.width - 1 - column;
        }
        if symmetry & 2 != 0 {
            row = self.height - 1 - row;
        }
        if symmetry & 4 != 0 {
            std::mem::swap(&mut column, &mut row);
        }
        row * self.width + column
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
}
