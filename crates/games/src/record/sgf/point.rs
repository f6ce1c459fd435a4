//! Points, lists of points, and passes.

use base::{Result, names, refuse};

use super::Kind;
use crate::Grid;

/// Turns the values of properties into cells.
#[derive(Clone, Copy)]
pub struct Points {
    pub grid: Grid,
    pub kind: Kind,
}

impl Points {
    /// The cell of a move, or `None` for a pass.
    pub fn of_move(self, value: &str) -> Result<Option<usize>> {
        // GGF follows a move with its evaluation and its time.
        let written = tidy(value.split('/').next().unwrap_or_default());
        match written.as_str() {
            "" | "pass" => Ok(None),
            "tt" if self.grid.width <= 19 => Ok(None),
            // In Go this is a point on the top edge.
            "pa" | "ps" | "--" if self.kind == Kind::Othello => Ok(None),
            point => self.locate(point).map(|(column, row)| Some(row * self.grid.width + column)),
        }
    }

    /// The cells of a list, in which `aa:cc` stands for a rectangle.
    pub fn of_list(self, values: &[String]) -> Result<Vec<usize>> {
        let mut is_listed = vec![false; self.grid.cells()];
        for area in values.iter().map(|value| tidy(value)).filter(|area| !area.is_empty()) {
            let (from, to) = area.split_once(':').unwrap_or((&area, &area));
            let ((left, top), (right, bottom)) = (self.locate(from)?, self.locate(to)?);
            for row in top.min(bottom)..=top.max(bottom) {
                let first = row * self.grid.width;
                is_listed[first + left.min(right)..=first + left.max(right)].fill(true);
            }
        }
        Ok((0..is_listed.len()).filter(|&cell| is_listed[cell]).collect())
    }

    /// The column, and the row from the top.
    fn locate(self, point: &str) -> Result<(usize, usize)> {
        let (column, row) = match *point.as_bytes() {
            [column @ b'a'..=b'z', row @ b'a'..=b'z'] => (column - b'a', row - b'a'),
            [column @ b'a'..=b'z', row @ b'1'..=b'9'] if self.kind == Kind::Othello => {
                (column - b'a', row - b'1')
            }
            _ => refuse!("`{}` is not a point, which is two letters such as `cd`", names::clip(point)),
        };
        let Grid { width, height } = self.grid;
        if usize::from(column) >= width || usize::from(row) >= height {
            refuse!("`{point}` is off the {width}x{height} board");
        }
        Ok((column.into(), row.into()))
    }

    /// A cell as a value, with its brackets.
    pub fn write(self, cell: usize) -> String {
        let letter = |along: usize| char::from(b'a' + along as u8);
        format!("[{}{}]", letter(cell % self.grid.width), letter(cell / self.grid.width))
    }
}

/// Mail programs wrap lines anywhere, even within a point.
fn tidy(value: &str) -> String {
    value.replace(char::is_whitespace, "").to_ascii_lowercase()
}
