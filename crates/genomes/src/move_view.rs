//! The board as a program is shown it for one move: turned by the game's symmetries, and perhaps cut to a window.
//!
//! Turning brings every move into one part of the board, an eighth of a square one. Whatever a program knows about
//! one corner then holds for all four.

use base::{Result, refuse};
use games::{Cell, Description, Grid};

/// The source of a place of a window that lies beyond the board.
pub const OFF_BOARD: u16 = u16::MAX;

/// Which cell of the board each place of each move's view shows.
pub struct MoveViews {
    /// How many places a view has.
    places: usize,
    /// One view after another, as the source of each place.
    sources: Vec<u16>,
    /// For each cell, and last for a move that has none, which of those views a move there gets.
    view_of: Vec<usize>,
    /// Where a move on each cell lies once the board is turned.
    turned_cells: Vec<usize>,
}

impl MoveViews {
    /// The views of the whole board, or unless `window` is 0 of the square that reaches that far from the move.
    pub fn new(game: &Description, is_turned: bool, window: usize) -> Result<Self> {
        let cells = game.cells.len();
        if cells >= usize::from(OFF_BOARD) {
            refuse!("{} has too many cells to show a view for each move", game.name);
        }
        let symmetries = if is_turned { &game.symmetries[..] } else { &game.symmetries[..1] };
        // For each cell, the earliest place that can show it, and the first symmetry that does.
        let mut turnings = vec![(usize::MAX, 0); cells];
        for (symmetry, sources) in symmetries.iter().enumerate() {
            for (place, &source) in sources.iter().enumerate() {
                turnings[source] = turnings[source].min((place, symmetry));
            }
        }
        let turned_cells = turnings.iter().map(|&(place, _)| place).collect();
        if window == 0 {
            let sources = symmetries.iter().flatten().map(|&source| source as u16).collect();
            let view_of = turnings.iter().map(|&(_, symmetry)| symmetry).chain([0]).collect();
            return Ok(Self { places: cells, sources, view_of, turned_cells });
        }
        let Some(grid) = game.grid() else {
            refuse!("a window needs a grid, and {} has none; set `window` to 0", game.name);
        };
        let places = (2 * window + 1).pow(2);
        let mut sources = Vec::with_capacity((cells + 1) * places);
        for &(centre, symmetry) in &turnings {
            let source = |place: usize| symmetries[symmetry][place] as u16;
            sources.extend(square(grid, centre, window).map(|place| place.map_or(OFF_BOARD, source)));
        }
        sources.resize((cells + 1) * places, OFF_BOARD);
        Ok(Self { places, sources, view_of: (0..=cells).collect(), turned_cells })
    }

    pub fn places(&self) -> usize {
        self.places
    }

    /// The cell that each place shows when a move on `target` is scored, or [`OFF_BOARD`].
    #[inline(always)]
    pub fn sources(&self, target: Option<usize>) -> &[u16] {
        &self.sources[self.view_number(target) * self.places..][..self.places]
    }

    /// A number that is the same for moves that have the same sources.
    #[inline(always)]
    pub fn view_number(&self, target: Option<usize>) -> usize {
        self.view_of[target.unwrap_or(self.turned_cells.len())]
    }

    /// The sources of all views, in the order of their numbers.
    pub fn all_sources(&self) -> &[u16] {
        &self.sources
    }

    /// Where a move on this cell lies once the board is turned.
    #[inline(always)]
    pub fn turned_cell(&self, cell: usize) -> usize {
        self.turned_cells[cell]
    }
}

/// The cells within `reach` of `centre`, row by row. A cell beyond the grid has none around it.
fn square(grid: Grid, centre: usize, reach: usize) -> impl Iterator<Item = Option<usize>> {
    let offsets = -(reach as isize)..=reach as isize;
    offsets.clone().flat_map(move |down| {
        offsets.clone().map(move |across| grid.step(centre, across, down).filter(|_| centre < grid.cells()))
    })
}

/// The symmetry under which the cells come first in dictionary order. Symmetric positions then look alike.
pub fn least_symmetry<'a>(symmetries: &'a [Vec<usize>], cells: &[Cell]) -> &'a [usize] {
    let image = |sources: &'a Vec<usize>| sources.iter().map(|&source| cells[source]);
    symmetries.iter().min_by(|one, other| image(one).cmp(image(other))).expect("the identity is a symmetry")
}

#[cfg(test)]
mod tests {
    use games::Game;
    use games::in_a_row::{ConnectFour, TicTacToe};

    use super::*;

    #[test]
    fn every_move_is_turned_to_the_first_cell_of_its_orbit() {
        let views = MoveViews::new(TicTacToe::default().description(), true, 0).unwrap();
        assert_eq!(
            (0..9).map(|cell| views.turned_cell(cell)).collect::<Vec<_>>(),
            [0, 1, 0, 1, 4, 1, 0, 1, 0]
        );
        for cell in 0..9 {
            assert_eq!(usize::from(views.sources(Some(cell))[views.turned_cell(cell)]), cell);
        }
        assert_eq!(views.sources(None), [0, 1, 2, 3, 4, 5, 6, 7, 8]);

        // Gravity leaves only the mirror.
        let views = MoveViews::new(ConnectFour::default().description(), true, 0).unwrap();
        assert_eq!(views.turned_cell(41), 35);
    }

    #[test]
    fn a_window_has_the_move_in_its_middle_and_the_near_edges_above_and_left() {
        let views = MoveViews::new(TicTacToe::default().description(), true, 1).unwrap();
        let off = OFF_BOARD;
        assert_eq!(views.sources(Some(8)), [off, off, off, off, 8, 7, off, 5, 4]);
        assert_eq!(views.sources(None), [off; 9]);
    }
}
