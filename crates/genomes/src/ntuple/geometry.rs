//! How a list of cells becomes a tuple: its symmetric images, and the digits that read its cells.

use std::collections::{BTreeSet, HashSet};

use games::{Description, Grid};

use super::flags::{self, Flag};
use super::plan::{Digit, Tuple};

pub struct Geometry {
    /// The game, with a count for each flag.
    pub game: Description,
    /// The cells that the recipe leaves out, besides those that the game declares unused.
    pub unused: Vec<usize>,
    /// The symmetries that make any tuple's images, and those for one whose cells all follow the board.
    pub symmetries: Vec<Vec<usize>>,
    pub board_symmetries: Vec<Vec<usize>>,
    pub follows_board: Vec<bool>,
    /// The most bands that a count is divided into, which is tile coding.
    pub bands: usize,
    /// Where a band is wider than 1, this many copies of a tuple have their bands staggered.
    pub tilings: usize,
}

/// The different lists that the symmetries make of one.
pub fn images(cells: &[usize], symmetries: &[Vec<usize>]) -> Vec<Vec<usize>> {
    let mut images: Vec<Vec<usize>> = Vec::new();
    for image in symmetries.iter().map(|to| cells.iter().map(|&cell| to[cell]).collect()) {
        if !images.contains(&image) {
            images.push(image);
        }
    }
    images
}

impl Geometry {
    /// Has the flags of a starting network in place of the recipe's. It is not known how those turn.
    pub fn take_flags(&mut self, flags: &[Flag], game: &Description) {
        self.game = flags::game_with(flags, game).into_owned();
        let [in_view, all] = [game, &self.game].map(|game| game.cells.len());
        for to in self.symmetries.iter_mut().chain(&mut self.board_symmetries) {
            to.splice(in_view.., in_view..all);
        }
        self.follows_board.splice(in_view.., vec![false; flags.len()]);
    }

    pub fn is_used(&self, cell: usize) -> bool {
        self.game.topology.is_used(cell) && !self.unused.contains(&cell)
    }

    pub fn is_on_grid(&self, cell: usize) -> bool {
        cell < self.game.grid().map_or(0, Grid::cells)
    }

    pub fn images(&self, cells: &[usize]) -> Vec<Vec<usize>> {
        let follows_board = cells.iter().all(|&cell| self.follows_board[cell]);
        images(cells, if follows_board { &self.board_symmetries } else { &self.symmetries })
    }

    /// Whether one digit can read both of two cells.
    fn are_alike(&self, one: usize, other: usize) -> bool {
        let kind = |cell: usize| (self.game.contents.holds_piece(cell), self.game.levels(cell));
        kind(one) == kind(other)
    }

    /// Whether a list means the same elsewhere on the grid. A count that turns with the board belongs to one place.
    pub fn can_slide(&self, cells: &[usize]) -> bool {
        let stays = |&cell: &usize| self.board_symmetries.iter().all(|to| to[cell] == cell);
        cells.iter().any(|&cell| self.is_on_grid(cell))
            && cells.iter().filter(|&&cell| !self.is_on_grid(cell)).all(stays)
    }

    /// The cells of the grid moved together, unless one would not come to a cell like it that is in use. Counts stay.
    pub fn moved(&self, cells: &[usize], columns: isize, rows: isize) -> Option<Vec<usize>> {
        let grid = self.game.grid()?;
        let moved =
            |&cell: &usize| if self.is_on_grid(cell) { grid.step(cell, columns, rows) } else { Some(cell) };
        cells
            .iter()
            .map(|cell| moved(cell).filter(|&to| self.is_used(to) && self.are_alike(*cell, to)))
            .collect()
    }

    /// The images of a list that is repeated over the grid at these strides, as in a convolution. Its own come first.
    pub fn repeated_images(&self, cells: &[usize], [across, down]: [u8; 2]) -> Vec<Vec<usize>> {
        let mut images = self.images(cells);
        let Some(grid) = self.game.grid() else { return images };
        let steps = |stride: u8, side: usize| {
            let most = side.checked_div(stride.into()).unwrap_or(0) as isize;
            (-most..=most).map(move |step| step * isize::from(stride))
        };
        let mut known: HashSet<Vec<usize>> = images.iter().cloned().collect();
        for rows in steps(down, grid.height) {
            for copy in steps(across, grid.width).filter_map(|columns| self.moved(cells, columns, rows)) {
                images.extend(self.images(&copy).into_iter().filter(|image| known.insert(image.clone())));
            }
        }
        images
    }

    /// The tuple of these cells, in one of the tilings.
    pub fn tuple(&self, cells: &[usize], tiling: usize) -> Tuple {
        let digits = cells.iter().enumerate().map(|(place, &cell)| self.digit(cell, place, tiling));
        Tuple::new(self.images(cells), digits.collect())
    }

    /// The tuples of each list that is not a symmetric image of an earlier one.
    pub fn tuples(&self, lists: Vec<Vec<usize>>) -> Vec<Tuple> {
        let mut covered = HashSet::new();
        let mut tuples: Vec<Tuple> = Vec::new();
        let as_set = |cells: &[usize]| cells.iter().copied().collect::<BTreeSet<_>>();
        for cells in lists {
            if covered.contains(&as_set(&cells)) {
                continue;
            }
            let first_tiling = tuples.len();
            for tiling in 0..self.tilings {
                let tuple = self.tuple(&cells, tiling);
                if !tuples[first_tiling..].contains(&tuple) {
                    tuples.push(tuple);
                }
            }
            covered.extend(tuples[first_tiling].images.iter().map(|image| as_set(image)));
        }
        tuples
    }

    /// The digit that reads `cell`, at this place of a tuple in this tiling.
    pub fn digit(&self, cell: usize, place: usize, tiling: usize) -> Digit {
        let levels = self.game.levels(cell);
        if self.game.contents.holds_piece(cell) || levels <= self.bands {
            return Digit::plain(levels);
        }
        let width = levels.div_ceil(self.bands);
        // Odd multiples, so that the tilings do not all lie along one diagonal (Miller and Glanz, 1996).
        let shift = tiling * (2 * place + 1) % self.tilings * width / self.tilings;
        Digit { base: (levels + shift).div_ceil(width) as u32, width: width as u32, shift: shift as u32 }
    }
}
