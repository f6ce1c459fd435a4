//! The symmetries that a recipe gives a game which does not declare them, and the counts that go with those.

use base::{Error, Result, names, refuse};
use games::{Cell, Description, Grid};

use super::flags::Flag;

/// Symmetries of the board, as permutations of a view's cells and then of the flags.
pub struct Undeclared {
    pub flags: Vec<Flag>,
    pub symmetries: Vec<Vec<usize>>,
    /// For each cell and flag, whether it is known where they take it.
    pub follows: Vec<bool>,
}

impl Undeclared {
    /// Reads `board_symmetries` and `symmetric_counts`.
    pub fn new(symmetries: &[String], counts: &[String], game: &Description) -> Result<Self> {
        let index = |name: &String| Ok(1 + names::find("symmetry", name, &Grid::SYMMETRY_NAMES)?);
        let indices: Result<Vec<usize>> = symmetries.iter().map(index).collect();
        let indices = indices.map_err(|error| error.under("board_symmetries"))?;
        let cells = game.cells.len();
        let mut undeclared = Self {
            flags: Vec::new(),
            symmetries: vec![(0..cells).collect(); indices.len()],
            follows: vec![false; cells],
        };
        let board = game.grid().unwrap_or(Grid { width: 0, height: 0 });
        if let Some(name) = undeclared.turn(0, board, &indices) {
            let message = format!("{} has no board with the symmetry `{name}`", game.name);
            return Err(Error::input(message).under("board_symmetries"));
        }
        for (place, entry) in counts.iter().enumerate() {
            let added = undeclared.add_count(entry, game, &indices);
            added.map_err(|error| error.under(&format!("symmetric_counts.{place}")))?;
        }
        Ok(undeclared)
    }

    /// Has the cells from `first` on turn as a grid, or returns the name of a symmetry that it lacks.
    fn turn(&mut self, first: usize, grid: Grid, indices: &[usize]) -> Option<&'static str> {
        let of_grid = if grid.cells() == 0 { Vec::new() } else { grid.symmetries() };
        for (to, &index) in self.symmetries.iter_mut().zip(indices) {
            let Some(places) = of_grid.get(index) else { return Some(Grid::SYMMETRY_NAMES[index - 1]) };
            to[first..].iter_mut().zip(places).for_each(|(to, place)| *to = first + place);
        }
        self.follows[first..first + grid.cells()].fill(true);
        None
    }

    fn add_count(&mut self, entry: &str, game: &Description, indices: &[usize]) -> Result<()> {
        let first_count = game.grid().map_or(0, Grid::cells);
        let counts = &game.cells[first_count..];
        let Some((name, grid)) = name_and_grid(entry) else {
            let name = entry.split_whitespace().next().unwrap_or_default();
            let is_known = |name: &str| counts.iter().any(|count| count == name);
            if !is_known(entry.trim()) && (is_known(name) || is_known(&format!("{name}_1"))) {
                refuse!(
                    "if `{name}` turns with the board, give its grid across by down, as in `{name} 3x3` or `{name} 7x1`"
                );
            }
            self.follows[first_count + names::find("count", entry.trim(), counts)?] = true;
            return Ok(());
        };
        let places = grid.cells();
        let items = counts.iter().position(|count| *count == format!("{name}_1"));
        let first = if let Some(first) = items {
            let is_item = |&(count, item): &(&String, usize)| *count == format!("{name}_{item}");
            let length = counts[first..].iter().zip(1..).take_while(is_item).count();
            if length != places {
                refuse!("`{name}` is a list of {length}, and that grid has {places} places");
            }
            first_count + first
        } else {
            let cell = first_count + names::find("count", name, counts)?;
            let highest = game.levels(cell) - 1;
            if highest != places {
                refuse!("`{name}` goes up to {highest}, and that grid has {places} places");
            }
            self.add_flags(cell, places) + 1
        };
        match self.turn(first, grid, indices) {
            Some(symmetry) => refuse!("only a square grid has the symmetry `{symmetry}`"),
            None => Ok(()),
        }
    }

    /// Adds a flag for 0 and for each place, and returns the first one's number.
    fn add_flags(&mut self, cell: usize, places: usize) -> usize {
        let first = self.follows.len();
        self.flags.extend((0..=places as Cell).map(|value| Flag { cell, value }));
        self.follows.resize(first + 1 + places, true);
        self.symmetries.iter_mut().for_each(|to| to.extend(first..=first + places));
        first
    }
}

/// Splits an entry such as `won 3x3`.
fn name_and_grid(entry: &str) -> Option<(&str, Grid)> {
    let (name, size) = entry.trim().rsplit_once(' ')?;
    let (width, height) = size.split_once(['x', 'X'])?;
    let [width, height] = [width, height].map(|side| side.parse::<u8>().ok().map(usize::from));
    Some((name.trim(), Grid { width: width?, height: height? }))
}
