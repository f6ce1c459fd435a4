//! The count of a game of Go as people end it: dead stones are taken off, and then each side has its area.

use base::Result;

use crate::position::Position;
use crate::setup::Setup;
use crate::{Description, Grid, diagram};

/// A chain is dead if its points end as the other side's in this share of the playouts.
const DEAD: f32 = 0.6;
/// A chain is in seki if one of its liberties ends as nobody's in this share.
const SEKI: f32 = 0.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Alive,
    Dead,
    Seki,
}

pub struct Count {
    /// The cells of each chain, in order, with its status.
    pub chains: Vec<(Vec<usize>, Status)>,
    /// The seat that each cell counts for.
    pub territory: Vec<Option<usize>>,
    /// With the komi.
    pub scores: [f64; 2],
    /// The share of the playouts that bear the count out, at the point where that is least.
    pub agreement: f32,
}

fn beside(grid: Grid, cell: usize) -> impl Iterator<Item = usize> {
    [(1, 0), (-1, 0), (0, 1), (0, -1)]
        .into_iter()
        .filter_map(move |(columns, rows)| grid.step(cell, columns, rows))
}

/// The connected sets of cells that have one owner, or none.
fn regions(owners: &[Option<usize>], grid: Grid) -> Vec<Vec<usize>> {
    let mut is_taken = vec![false; owners.len()];
    let mut regions = Vec::new();
    for first in 0..owners.len() {
        let mut region = Vec::new();
        let mut unvisited = vec![first];
        while let Some(cell) = unvisited.pop() {
            if owners[cell] == owners[first] && !std::mem::replace(&mut is_taken[cell], true) {
                region.push(cell);
                unvisited.extend(beside(grid, cell));
            }
        }
        region.sort_unstable();
        regions.extend((!region.is_empty()).then_some(region));
    }
    regions
}

impl Count {
    /// `ownership` has, for each cell, the share of some playouts in which it ends as each seat's. Without it every stone
    /// is alive.
    pub fn new(position: &dyn Position, ownership: Option<&[[f32; 2]]>) -> Result<Self> {
        let about = position.description();
        let grid = about.grid().expect("Go has a grid");
        let share = |cell: usize, owner: Option<usize>| {
            ownership.map_or(0.0, |shares| {
                owner.map_or(1.0 - shares[cell][0] - shares[cell][1], |seat| shares[cell][seat])
            })
        };
        let stones = Setup::of(position)?.owners;
        let mut territory = stones.clone();
        let mut chains = Vec::new();
        for chain in regions(&stones, grid) {
            let Some(seat) = stones[chain[0]] else { continue };
            let lost: f32 = chain.iter().map(|&cell| share(cell, Some(seat ^ 1))).sum();
            let mut liberties =
                chain.iter().flat_map(|&cell| beside(grid, cell)).filter(|&cell| stones[cell].is_none());
            let status = if lost > DEAD * chain.len() as f32 {
                chain.iter().for_each(|&cell| territory[cell] = None);
                Status::Dead
            } else if liberties.any(|cell| share(cell, None) > SEKI) {
                Status::Seki
            } else {
                Status::Alive
            };
            chains.push((chain, status));
        }
        let living = territory.clone();
        for space in regions(&living, grid).into_iter().filter(|region| living[region[0]].is_none()) {
            let mut borders =
                space.iter().flat_map(|&cell| beside(grid, cell)).filter_map(|cell| living[cell]);
            let owner = borders.next().filter(|&first| borders.all(|seat| seat == first));
            space.iter().for_each(|&cell| territory[cell] = owner);
        }
        let area = |seat: usize| territory.iter().filter(|&&owner| owner == Some(seat)).count() as f64;
        Ok(Self {
            chains,
            scores: [area(0), area(1) + about.komi.unwrap_or(0.0)],
            agreement: territory
                .iter()
                .enumerate()
                .map(|(cell, &owner)| share(cell, owner))
                .fold(1.0, f32::min),
            territory,
        })
    }

    /// The chains that have a status.
    pub fn with_status(&self, wanted: Status) -> impl Iterator<Item = &[usize]> {
        self.chains.iter().filter(move |(_, status)| *status == wanted).map(|(chain, _)| &chain[..])
    }

    /// The cells of the dead stones, in order.
    pub fn dead_stones(&self) -> Vec<usize> {
        let mut cells: Vec<usize> = self.with_status(Status::Dead).flatten().copied().collect();
        cells.sort_unstable();
        cells
    }

    /// The board whose cells these are, as it is counted, with the scores and the result.
    pub fn diagram(&self, about: &Description, cells: &[crate::Cell]) -> String {
        let dead = self.dead_stones();
        let board = diagram::position(about, |cell| match self.territory[cell] {
            _ if dead.contains(&cell) => format!("({})", diagram::mark(about, cell, cells[cell])),
            Some(seat) if cells[cell] == 0 => diagram::SEAT_MARKS[seat].to_ascii_lowercase().to_string(),
            _ => diagram::mark(about, cell, cells[cell]),
        });
        let note =
            if dead.is_empty() { "" } else { " Stones in brackets are dead, and count for the other side." };
        format!(
            "{board}x and o are empty points that count for X and O.{note}\n\n{}\n{}\n",
            diagram::tally(about, &self.scores),
            diagram::outcome(about, &self.scores)
        )
    }
}
