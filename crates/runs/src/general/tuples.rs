//! The tuples of `general`: the families that suit a game's layout.

use games::inspection::layout::{Layout, Pointer};
use games::profile::Profile;
use games::{Description, Grid};
use genomes::ntuple::MAX_TUPLE;

use super::discoveries::Discoveries;

/// A table may have about this many entries that play commonly reaches,
const MAX_COMMON_ENTRIES: f64 = 2000.0;
/// and this many in all.
const MAX_ENTRIES: f64 = 100_000.0;
/// A game with no more views than this is learned outright, in one table.
pub const MAX_VIEWS: f64 = 60_000.0;
/// Where cells commonly take this many values, long tuples fill slowly, and short ones must fill in for them.
const MANY_VALUES: f64 = 4.0;
/// Each count is crossed with every cell only up to this many pairs.
pub const MAX_CROSSED: usize = 4000;
/// Blocks that reach further, for a board with so many unused cells that they hold no more than the usual ones.
const WIDE_BLOCKS: [(usize, usize); 2] = [(3, 4), (4, 3)];
/// Blocks for cells that are only empty or filled, where the usual ones say little. The first size to fit a table is taken.
const LARGE_BLOCKS: [&[(usize, usize)]; 2] = [&[(4, 5), (5, 4)], &[(4, 4)]];
/// On a board with more cells in use than this, their tables fill too slowly to pay.
const MAX_CELLS_FOR_LARGE_BLOCKS: usize = 40;

pub struct Families {
    /// The entries of `genome.tuples`.
    pub entries: Vec<String>,
    /// Roughly how many look-ups they make.
    pub lookups: usize,
}

/// A game's board, and how many cells its tuples may have.
struct Board<'a> {
    game: &'a Description,
    layout: &'a Layout,
    grid: Grid,
    /// The most cells of any tuple, and of one that is placed all over the board.
    longest: usize,
    length: usize,
    has_many_values: bool,
    will_evolve: bool,
}

impl Families {
    /// If they `evolve`, these are only the first.
    pub fn choose(
        game: &Description,
        profile: &Profile,
        discoveries: &Discoveries,
        bands: usize,
        evolve: bool,
    ) -> Self {
        let layout = &discoveries.layout;
        // How many values a table tells apart in a cell.
        let digits = |cell: usize| {
            let most = if game.contents.holds_piece(cell) { usize::MAX } else { bands + 1 };
            game.levels(cell).min(most) as f64
        };
        let cells = game.cells.len();
        let counts = game.grid().map_or(0, Grid::cells)..cells;
        let board =
            game.grid().map(|grid| Board::new(game, layout, grid, digits(0), profile.variety, evolve));
        let mut entries = board.as_ref().map(Board::families).unwrap_or_default();
        let mut lookups = cells + 2 * entries.len() * cells;
        // Pairs of cells with many values say all that single ones do, and learn better without them.
        if !counts.is_empty() || entries.first().is_none_or(|first| first != "pairs") {
            entries.insert(0, "cells".to_owned());
        }
        let regions = board.as_ref().map(Board::regions_by_name).unwrap_or_default();
        lookups += regions.len();
        entries.extend(regions);

        // The table of a region already says all that a count which it decides could say of its cells.
        let can_be_listed = |count: usize| !game.cells[count].contains(char::is_whitespace);
        let is_tiled = board.is_some_and(|board| board.is_tiled()) && counts.clone().all(can_be_listed);
        let mut crossed: Vec<usize> =
            counts.clone().filter(|count| !is_tiled || !layout.decided.contains(count)).collect();
        // A count that says where the next move must be matters most to that region.
        for pointer in layout.pointers.iter().filter(|_| is_tiled) {
            if let Some(flag) = flag_of(pointer, game, discoveries) {
                entries.push(format!("{} {flag}", by_name(game, &pointer.region)));
                lookups += 1;
                crossed.retain(|&count| count != pointer.count);
            }
        }
        if cells > 1 && (1..=MAX_CROSSED).contains(&(crossed.len() * cells)) {
            let named = if is_tiled { format!(" {}", by_name(game, &crossed)) } else { String::new() };
            entries.push(format!("crossed{named}"));
            lookups += crossed.len() * cells;
        }
        if (3..=MAX_TUPLE).contains(&cells) && (0..cells).map(digits).product::<f64>() <= MAX_VIEWS {
            entries.push("all".to_owned());
        } else if game.grid().is_none() && (4..=6).contains(&cells) {
            entries.push("subsets 3".to_owned());
        }
        Self { entries, lookups }
    }
}

/// The name of the cell that is 1 while a pointer holds, if there is one.
fn flag_of(pointer: &Pointer, game: &Description, discoveries: &Discoveries) -> Option<String> {
    let name = &game.cells[pointer.count];
    if game.levels(pointer.count) == 2 {
        return Some(name.clone());
    }
    let is_a_place = |entry: &String| entry.rsplit_once(' ').is_some_and(|(count, _)| count == name);
    discoveries.symmetric_counts.iter().any(is_a_place).then(|| format!("{name}={}", pointer.value))
}

fn by_name(game: &Description, cells: &[usize]) -> String {
    cells.iter().map(|&cell| game.cells[cell].as_str()).collect::<Vec<_>>().join(" ")
}

impl<'a> Board<'a> {
    /// A table tells `digits` values apart in a cell, of which play commonly reaches `variety`.
    fn new(
        game: &'a Description,
        layout: &'a Layout,
        grid: Grid,
        digits: f64,
        variety: f64,
        will_evolve: bool,
    ) -> Self {
        let longest_within =
            |entries: f64, values: f64| (libm::log(entries) / libm::log(values.max(2.0))) as usize;
        let longest = longest_within(MAX_ENTRIES, digits);
        let length = longest_within(MAX_COMMON_ENTRIES, variety).min(longest).max(2);
        Self {
            game,
            layout,
            grid,
            longest,
            length,
            has_many_values: variety >= MANY_VALUES && length > 2,
            will_evolve,
        }
    }

    fn is_used(&self, cell: usize) -> bool {
        self.game.topology.is_used(cell) && !self.layout.unused.contains(&cell)
    }

    fn fits_a_table(&self, region: &[usize]) -> bool {
        region.len() <= self.longest.min(MAX_TUPLE)
    }

    /// Whether the family `regions` can stand for all that are declared.
    fn has_family_of_regions(&self) -> bool {
        let declared = &self.game.topology.regions;
        !declared.is_empty() && declared.iter().all(|region| self.fits_a_table(region))
    }

    /// The other regions that fit a table, declared or found, each as a list of cells.
    fn regions_by_name(&self) -> Vec<String> {
        let declared = &self.game.topology.regions;
        let is_declared =
            |found: &Vec<usize>| declared.iter().any(|region| found.iter().all(|cell| region.contains(cell)));
        let declared = declared.iter().filter(|_| !self.has_family_of_regions());
        let regions = declared.chain(self.layout.regions.iter().filter(|found| !is_declared(found)));
        regions.filter(|region| self.fits_a_table(region)).map(|region| by_name(self.game, region)).collect()
    }

    /// Whether the board is divided into regions that decide counts, each with a table of its own.
    fn is_tiled(&self) -> bool {
        let regions = &self.layout.regions;
        let lies_in_one = |cell| regions.iter().filter(|region| region.contains(&cell)).count() == 1;
        regions.iter().all(|region| self.fits_a_table(region))
            && (0..self.grid.cells()).filter(|&cell| self.is_used(cell)).all(lies_in_one)
    }

    fn families(&self) -> Vec<String> {
        let mut families = Vec::new();
        if self.has_many_values {
            families.push("pairs".to_owned());
        }
        if self.has_family_of_regions() {
            families.push("regions".to_owned());
        }
        if self.game.topology.neighbours.is_empty() {
            families.extend(self.lines_and_blocks());
        } else {
            families.extend(self.neighbourhoods());
        }
        families
    }

    fn neighbourhoods(&self) -> Vec<String> {
        let Self { grid, length, longest, .. } = *self;
        let topology = &self.game.topology;
        let fits = |&size: &usize| {
            topology.connected_sets(grid, size, 12 * grid.cells()).is_some_and(|sets| !sets.is_empty())
        };
        let mut families =
            Vec::from_iter((2..=length.min(3)).rfind(fits).map(|size| format!("connected {size}")));
        let most_neighbours =
            (0..grid.cells()).map(|cell| topology.around(grid, cell).len()).max().unwrap_or(0);
        if most_neighbours < (length + 2).min(longest) {
            families.push("stars".to_owned());
        }
        families
    }

    fn lines_and_blocks(&self) -> Vec<String> {
        let Self { grid, length, .. } = *self;
        let line = length.min(4).min(grid.width.max(grid.height));
        // Longer lines, and blocks, would mostly straddle two regions.
        if self.is_tiled() {
            return vec![format!("lines {}", line.min(3))];
        }
        let mut families = Vec::new();
        if self.has_many_values && line > 3 {
            families.push("lines 3".to_owned());
        }
        families.push(format!("lines {line}"));
        let usual = [(2, 3), (3, 2), (2, 2)].into_iter().filter(|&(across, down)| {
            across * down <= length
                && (length < 6 || across != down)
                && across <= grid.width
                && down <= grid.height
        });
        // Evolution finds better uses for so many weights.
        let wide = WIDE_BLOCKS
            .into_iter()
            .filter(|&size| !self.will_evolve && self.blocks_hold_at_most(size, length.min(6)));
        let blocks = usual.chain(wide).chain(self.large_blocks());
        families.extend(blocks.map(|(across, down)| format!("blocks {across}x{down}")));
        families
    }

    fn large_blocks(&self) -> Vec<(usize, usize)> {
        let used = (0..self.grid.cells()).filter(|&cell| self.is_used(cell)).count();
        if self.longest < MAX_TUPLE || used > MAX_CELLS_FOR_LARGE_BLOCKS {
            return Vec::new();
        }
        let fitting = |sizes: &[(usize, usize)]| -> Vec<_> {
            sizes.iter().copied().filter(|&size| self.blocks_hold_at_most(size, MAX_TUPLE)).collect()
        };
        LARGE_BLOCKS.into_iter().map(fitting).find(|sizes| !sizes.is_empty()).unwrap_or_default()
    }

    /// Whether the board has blocks of this size, and none of them has more cells in use than that.
    fn blocks_hold_at_most(&self, (across, down): (usize, usize), cells: usize) -> bool {
        let used = |block: Vec<usize>| block.into_iter().filter(|&cell| self.is_used(cell)).count();
        self.grid.blocks(across, down).into_iter().map(used).max().is_some_and(|most| most <= cells)
    }
}
