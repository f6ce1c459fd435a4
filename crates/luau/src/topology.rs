//! A board's declared neighbours, unused cells and regions.

use base::{Result, names, refuse, under};
use games::{Grid, Topology};

use crate::declaration::{Board, Neighbours, Place};

/// The steps to the next cell that each word stands for, as (columns, rows). The opposite steps are implied.
const TILINGS: [(&str, &[(isize, isize)]); 4] = [
    ("all", &[(1, 0), (0, 1), (1, 1), (-1, 1)]),
    ("sides", &[(1, 0), (0, 1)]),
    ("corners", &[(1, 1), (-1, 1)]),
    ("hexagons", &[(1, 0), (0, 1), (-1, 1)]),
];

pub fn read(board: &Board, grid: Grid) -> Result<Topology> {
    let cells = grid.cell_names();
    let mut unused = find_all(&board.unused, &cells).map_err(under("unused"))?;
    unused.sort_unstable();
    unused.dedup();
    if unused.len() == cells.len() {
        return Err(base::Error::input("it lists every cell").under("unused"));
    }
    let mut topology = Topology { unused, ..Topology::default() };
    for (region, number) in board.regions.iter().zip(1..) {
        let region = read_region(region, &cells, &topology).map_err(under(&format!("regions.{number}")))?;
        topology.regions.push(region);
    }
    if let Some(neighbours) = &board.neighbours {
        topology.neighbours = read_neighbours(neighbours, grid, &cells).map_err(under("neighbours"))?;
    }
    Ok(topology)
}

/// The positions of some places among those with these names.
pub fn find_all(places: &[Place], names: &[String]) -> Result<Vec<usize>> {
    let find = |place: &Place| match place {
        Place::Name(name) => names::find("cell", name, names),
        &Place::Number(number) if (1..=names.len()).contains(&number) => Ok(number - 1),
        Place::Number(number) => refuse!("there is no place {number}; they count from 1 to {}", names.len()),
    };
    places.iter().map(find).collect()
}

fn read_region(places: &[Place], names: &[String], topology: &Topology) -> Result<Vec<usize>> {
    let cells = find_all(places, names)?;
    if cells.is_empty() {
        refuse!("a region needs at least one cell");
    }
    for (index, &cell) in cells.iter().enumerate() {
        if !topology.is_used(cell) || cells[..index].contains(&cell) {
            refuse!("{} is unused, or is listed twice", names[cell]);
        }
    }
    Ok(cells)
}

/// For each cell, those that it touches. Touching is mutual, whichever of the two lists the other.
fn read_neighbours(declared: &Neighbours, grid: Grid, names: &[String]) -> Result<Vec<Vec<usize>>> {
    let mut listed: Vec<Vec<usize>> = Vec::new();
    match declared {
        Neighbours::Named(word) => {
            let (_, steps) = TILINGS[names::find("value", word, &TILINGS.map(|(name, _)| name))?];
            for cell in 0..grid.cells() {
                listed.push(
                    steps.iter().filter_map(|&(columns, rows)| grid.step(cell, columns, rows)).collect(),
                );
            }
        }
        Neighbours::Listed(lists) if lists.len() == grid.cells() => {
            for (list, number) in lists.iter().zip(1..) {
                listed.push(find_all(list, names).map_err(under(&format!("{number}")))?);
            }
        }
        Neighbours::Listed(lists) => refuse!(
            "there are {} lists for {} cells; give one for each, with no gaps, and {{}} for a cell that touches none",
            lists.len(),
            grid.cells()
        ),
    }
    let mut neighbours = listed.clone();
    for (cell, others) in listed.iter().enumerate() {
        for &other in others {
            neighbours[other].push(cell);
        }
    }
    for others in &mut neighbours {
        others.sort_unstable();
        others.dedup();
    }
    Ok(neighbours)
}
