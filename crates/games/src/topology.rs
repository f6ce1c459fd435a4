//! What a board has besides rows and columns: which cells touch, which are unused, and which belong together.

use std::collections::BTreeSet;

use base::Rng;

use crate::Grid;

/// How the cells of a grid are connected and grouped. The default is a plain grid.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Topology {
    /// For each cell, the cells that it touches. Empty where those are the eight around it.
    pub neighbours: Vec<Vec<usize>>,
    /// The cells that are no part of the board, in order. They always hold 0.
    pub unused: Vec<usize>,
    /// Sets of cells that belong together, such as the small boards of a large one.
    pub regions: Vec<Vec<usize>>,
}

impl Topology {
    pub fn is_used(&self, cell: usize) -> bool {
        self.unused.binary_search(&cell).is_err()
    }

    /// The used cells that a cell touches, in order. An unused cell touches none.
    pub fn around(&self, grid: Grid, cell: usize) -> Vec<usize> {
        let mut cells = match self.neighbours.get(cell) {
            Some(declared) => declared.clone(),
            None => (0..9).filter_map(|step| grid.step(cell, step % 3 - 1, step / 3 - 1)).collect(),
        };
        cells.retain(|&other| other != cell && self.is_used(other) && self.is_used(cell));
        cells
    }

    /// A random step from a cell. On a plain grid it may stay put, and there is none if it would leave the board.
    pub fn wander(&self, grid: Grid, cell: usize, rng: &mut Rng) -> Option<usize> {
        let next = match self.neighbours.get(cell) {
            Some(declared) => (!declared.is_empty()).then(|| *rng.pick(declared)),
            None => grid.step(cell, rng.below(3) as isize - 1, rng.below(3) as isize - 1),
        };
        next.filter(|&next| self.is_used(next))
    }

    /// Every connected set of `size` used cells, in order, unless there are more than `limit`.
    pub fn connected_sets(&self, grid: Grid, size: usize, limit: usize) -> Option<Vec<Vec<usize>>> {
        let used = (0..grid.cells()).filter(|&cell| self.is_used(cell));
        let mut sets: BTreeSet<Vec<usize>> = used.map(|cell| vec![cell]).collect();
        for _ in 1..size {
            let mut larger = BTreeSet::new();
            for set in &sets {
                for added in set.iter().flat_map(|&cell| self.around(grid, cell)) {
                    if let Err(place) = set.binary_search(&added) {
                        larger.insert([&set[..place], &[added], &set[place..]].concat());
                    }
                }
                if larger.len() > limit {
                    return None;
                }
            }
            sets = larger;
        }
        Some(sets.into_iter().collect())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The fixed polyominoes of 1 to 4 cells number 1, 2, 6 and 19, and each fits at every cell of a large torus.
    #[test]
    fn connected_sets_are_the_polyominoes() {
        let grid = Grid { width: 6, height: 6 };
        let wrapped = |cell: usize| {
            let at = |columns: usize, rows: usize| (cell / 6 + rows) % 6 * 6 + (cell + columns) % 6;
            vec![at(1, 0), at(5, 0), at(0, 1), at(0, 5)]
        };
        let torus = Topology { neighbours: (0..36).map(wrapped).collect(), ..Topology::default() };
        let counts = [1, 2, 3, 4].map(|size| torus.connected_sets(grid, size, 1000).unwrap().len() / 36);
        assert_eq!(counts, [1, 2, 6, 19]);
        assert_eq!(torus.connected_sets(grid, 4, 100), None);
    }

    #[test]
    fn unused_cells_touch_nothing() {
        let ring = Topology { unused: vec![4], ..Topology::default() };
        let grid = Grid { width: 3, height: 3 };
        assert_eq!(ring.around(grid, 1), [0, 2, 3, 5]);
        assert!(ring.around(grid, 4).is_empty());
    }
}
