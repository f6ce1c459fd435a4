//! The tuples that a recipe can ask for, worked out from the game's layout.

use base::{Error, Result, Stream, names, refuse};
use games::{Description, Grid, Topology};

use super::plan::MAX_IMAGES;

const FAMILIES: [&str; 8] = ["cells", "pairs", "lines", "blocks", "snakes", "subsets", "crossed", "all"];
/// These give way to a cell of the same name, since released recipes may name one.
const LATER_FAMILIES: [&str; 3] = ["connected", "stars", "regions"];
/// The largest size that a family takes.
pub const MAX_SIZE: usize = 16;
const MAX_SNAKES: usize = 1000;

/// The lists of cells that one entry of `tuples` stands for. No family but `cells` reads the `unused` cells.
pub fn expand(entry: &str, game: &Description, unused: &[usize]) -> Result<Vec<Vec<usize>>> {
    let words: Vec<&str> = entry.split_whitespace().collect();
    let find_cell = |word: &&str| names::find("cell", word, &game.cells);
    let Some((first, rest)) = words.split_first() else { refuse!("a tuple needs at least one cell") };
    if find_cell(first).is_ok() && !FAMILIES.contains(first) {
        let cells = words.iter().map(find_cell).collect::<Result<_>>()?;
        return Ok(vec![cells]);
    }
    let known: Vec<&str> =
        FAMILIES.into_iter().chain(LATER_FAMILIES).chain(game.cells.iter().map(String::as_str)).collect();
    let family = known[names::find("family or cell", first, &known)?];
    let sizes: Option<Vec<usize>> = rest.concat().split(['x', 'X']).map(|size| size.parse().ok()).collect();
    let grid =
        || game.grid().ok_or_else(|| Error::input(format!("`{family}` needs a grid; try `subsets 2`")));
    let count = game.cells.len();
    let topology = &game.topology;
    let connected = |size: usize| {
        let too_many =
            || Error::input(format!("there are more than {MAX_IMAGES} connected sets; ask for smaller ones"));
        topology.connected_sets(grid()?, size, MAX_IMAGES).ok_or_else(too_many)
    };
    let mut lists = match (family, sizes.as_deref()) {
        ("cells", None) => subsets(count, 1)?,
        ("all", None) => subsets(count, count)?,
        ("crossed", None) if rest.is_empty() => crossed(game),
        ("crossed", _) => crossed_with(&rest.iter().map(find_cell).collect::<Result<Vec<_>>>()?, count),
        ("pairs", None) if topology.neighbours.is_empty() => grid()?.lines(2),
        ("pairs", None) => connected(2)?,
        ("connected", Some(&[size @ 1..=MAX_SIZE])) => connected(size)?,
        ("stars", None) => stars(grid()?, topology),
        ("regions", None) if topology.regions.is_empty() => refuse!("{} declares no `regions`", game.name),
        ("regions", None) => topology.regions.clone(),
        ("lines", Some(&[length @ 1..=MAX_SIZE])) => grid()?.lines(length),
        ("subsets", Some(&[size @ 1..=MAX_SIZE])) => subsets(count, size)?,
        ("blocks", Some(&[across @ 1..=MAX_SIZE, down @ 1..=MAX_SIZE])) => grid()?.blocks(across, down),
        ("snakes", Some(&[number @ 1..=MAX_SNAKES, length @ 1..=MAX_SIZE])) if length <= count => {
            snakes(grid()?, topology, number, length)
        }
        _ => refuse!(
            "cannot read `{}`. Write `cells`, `pairs`, `crossed`, `all`, `stars`, `regions`, `lines 4`, `blocks 2x3`, \
             `connected 3`, `subsets 2`, `snakes 12x6` or a list of cells, with at most {MAX_SIZE} cells in a tuple",
            names::clip(entry)
        ),
    };
    for list in &mut lists {
        list.retain(|&cell| topology.is_used(cell) && (family == "cells" || !unused.contains(&cell)));
    }
    lists.retain(|list| !list.is_empty());
    if lists.is_empty() {
        refuse!("`{entry}` does not fit on the board of {}", game.spec);
    }
    Ok(lists)
}

/// Every set of `size` cells among `count`, in lexicographic order.
fn subsets(count: usize, size: usize) -> Result<Vec<Vec<usize>>> {
    let mut sets = vec![Vec::new()];
    for still_to_add in (0..size).rev() {
        let extensions = |set: Vec<usize>| {
            let first = set.last().map_or(0, |last| last + 1);
            (first..count.saturating_sub(still_to_add)).map(move |next| [&set[..], &[next]].concat())
        };
        sets = sets.into_iter().flat_map(extensions).take(MAX_IMAGES + 1).collect();
    }
    if sets.len() > MAX_IMAGES {
        refuse!("there are more than {MAX_IMAGES} subsets of {size} cells; ask for smaller ones");
    }
    Ok(sets)
}

/// Each cell that is not on the grid, paired with every cell before it.
fn crossed(game: &Description) -> Vec<Vec<usize>> {
    let on_grid = game.grid().map_or(0, Grid::cells);
    (on_grid..game.cells.len())
        .flat_map(|later| (0..later).map(move |earlier| vec![earlier, later]))
        .collect()
}

/// Each of these cells, paired with every other among `count`.
fn crossed_with(cells: &[usize], count: usize) -> Vec<Vec<usize>> {
    let pairs =
        |&cell: &usize| (0..count).filter(move |&other| other != cell).map(move |other| vec![other, cell]);
    cells.iter().flat_map(pairs).collect()
}

/// Each cell with those that it touches.
fn stars(grid: Grid, topology: &Topology) -> Vec<Vec<usize>> {
    (0..grid.cells()).map(|cell| [vec![cell], topology.around(grid, cell)].concat()).collect()
}

/// Random snakes. They do not depend on the run's seed, so that a recipe always means the same shape.
fn snakes(grid: Grid, topology: &Topology, number: usize, length: usize) -> Vec<Vec<usize>> {
    let stream = Stream::new(length as u64).purpose("snakes");
    (0..number).map(|index| snake(grid, topology, length, stream.at(index as u64))).collect()
}

/// The first `length` different cells of a random walk, or all that it can reach.
fn snake(grid: Grid, topology: &Topology, length: usize, stream: Stream) -> Vec<usize> {
    let mut rng = stream.rng();
    let used: Vec<usize> = (0..grid.cells()).filter(|&cell| topology.is_used(cell)).collect();
    let mut at = *rng.pick(&used);
    let mut cells = vec![at];
    let can_grow = |cells: &[usize]| {
        cells.iter().flat_map(|&cell| topology.around(grid, cell)).any(|next| !cells.contains(&next))
    };
    while cells.len() < length && can_grow(&cells) {
        at = topology.wander(grid, at, &mut rng).unwrap_or(at);
        if !cells.contains(&at) {
            cells.push(at);
        }
    }
    cells
}
