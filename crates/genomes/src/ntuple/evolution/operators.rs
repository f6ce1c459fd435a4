//! A candidate tuple's genes, and the operators that breed them.

use base::Rng;
use serde::{Deserialize, Serialize};

use crate::ntuple::geometry::Geometry;
use crate::ntuple::plan::{Origin, Timing, Tuple};

/// The numbers of phases that a tuple may have.
const PHASES: [usize; 6] = [1, 2, 3, 4, 6, 12];
/// The ways in which it may be repeated, each as often as it should be tried.
const STRIDES: [[u8; 2]; 10] =
    [[0, 0], [0, 0], [1, 1], [1, 1], [1, 1], [1, 0], [1, 0], [0, 1], [1, 2], [3, 3]];
/// The chance that a new cell is any cell, where there is a grid. Patterns are mostly local, but not all.
const FAR_CHANCE: f64 = 0.05;
/// The chance that it is a count instead, where there are some beside the grid.
const COUNT_CHANCE: f64 = 0.2;
/// The chance that it is of the same region as another, or else two steps from one, and not a neighbour.
const LEAP_CHANCE: f64 = 0.2;

/// What a tuple looks at.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Focus {
    /// In order. Of a tuple's symmetric images, that which comes first.
    pub cells: Vec<usize>,
    pub timing: Timing,
    /// At what strides across and down it is repeated over the grid, with one table. With 0 it is not.
    pub strides: [u8; 2],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    /// One more cell.
    Add,
    /// One cell fewer.
    Drop,
    /// One cell for another.
    Move,
    /// The same shape a step or two away, since what matters in one place often does in the next.
    Shift,
    /// Repeated over the grid in another way, or not at all.
    Repeat,
    /// Other phases, or parity.
    Retime,
    /// The cells of two parents, cut down to about the size of one.
    Unite,
    /// A few cells, with no parent.
    Fresh,
}

impl Operator {
    pub fn draw(rng: &mut Rng) -> Self {
        use Operator::*;
        let shares = [
            (Add, 0.32),
            (Drop, 0.08),
            (Move, 0.2),
            (Shift, 0.1),
            (Repeat, 0.15),
            (Retime, 0.1),
            (Unite, 0.16),
            (Fresh, 0.04),
        ];
        shares[rng.weighted(&shares.map(|(_, share)| share))].0
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Add => "add",
            Self::Drop => "drop",
            Self::Move => "move",
            Self::Shift => "shift",
            Self::Repeat => "repeat",
            Self::Retime => "retime",
            Self::Unite => "unite",
            Self::Fresh => "random",
        }
    }

    pub fn parents(self) -> usize {
        match self {
            Self::Fresh => 0,
            Self::Unite => 2,
            _ => 1,
        }
    }

    /// A child of as many parents as the operator takes, unless it comes to nothing.
    pub fn apply(self, parents: &[&Focus], geometry: &Geometry, rng: &mut Rng) -> Option<Focus> {
        let mut cells = parents.first().map(|parent| parent.cells.clone()).unwrap_or_default();
        let mut timing = parents.first().map(|parent| parent.timing).unwrap_or_default();
        let mut strides = parents.first().map(|parent| parent.strides).unwrap_or_default();
        match self {
            Self::Add => cells.push(new_cell(&cells, geometry, rng)?),
            Self::Drop => {
                cells.swap_remove(rng.below(cells.len()));
            }
            Self::Move => {
                let place = rng.below(cells.len());
                cells[place] = new_cell(&cells, geometry, rng)?;
            }
            Self::Shift => cells = shifted(&cells, geometry, rng)?,
            Self::Repeat => strides = *rng.pick(&STRIDES),
            Self::Retime if rng.chance(0.3) => timing.parity = !timing.parity,
            Self::Retime => timing.phases = *rng.pick(&PHASES),
            Self::Unite => {
                let images = geometry.images(&parents[1].cells);
                cells = united(cells, &images[rng.below(images.len())], rng);
                timing = rng.pick(parents).timing;
            }
            Self::Fresh => {
                for _ in 0..rng.between(2, 5) {
                    cells.extend(new_cell(&cells, geometry, rng));
                }
            }
        }
        if geometry.game.clock.span == 0 {
            timing.phases = 1;
        }
        (!cells.is_empty()).then(|| Focus::new(&cells, timing, strides, geometry))
    }
}

impl Focus {
    fn new(cells: &[usize], timing: Timing, strides: [u8; 2], geometry: &Geometry) -> Self {
        let strides = if geometry.can_slide(cells) { strides } else { [0, 0] };
        let in_order = |mut image: Vec<usize>| {
            image.sort_unstable();
            image.dedup();
            image
        };
        // A mirror image of a tuple that is repeated across may be one that is repeated down.
        let symmetric = if strides[0] == strides[1] { geometry.images(cells) } else { vec![cells.to_vec()] };
        let cells = symmetric.into_iter().map(in_order).min().unwrap_or_default();
        Self { cells, timing, strides }
    }

    /// That of a tuple in a network.
    pub fn of(tuple: &Tuple, geometry: &Geometry) -> Self {
        Self::new(&tuple.images[0], tuple.timing, strides_of(tuple), geometry)
    }

    /// The tuple, as yet without a name.
    pub fn tuple(&self, geometry: &Geometry) -> Tuple {
        Tuple {
            images: geometry.repeated_images(&self.cells, self.strides),
            timing: self.timing,
            origin: Some(Origin { strides: self.strides, ..Origin::default() }),
            ..geometry.tuple(&self.cells, 0)
        }
    }

    /// Whether a tuple already looks at all that this does, and shares its table in the same way.
    pub fn is_covered_by(&self, tuple: &Tuple) -> bool {
        tuple.timing.refines(self.timing)
            && strides_of(tuple) == self.strides
            && tuple.images.iter().any(|image| self.cells.iter().all(|cell| image.contains(cell)))
    }
}

fn strides_of(tuple: &Tuple) -> [u8; 2] {
    tuple.origin.as_ref().map(|origin| origin.strides).unwrap_or_default()
}

/// A cell to go with these, unless a few tries find none.
fn new_cell(cells: &[usize], geometry: &Geometry, rng: &mut Rng) -> Option<usize> {
    const TRIES: usize = 10;
    let mut tries = (0..TRIES).filter_map(|_| any_cell_for(cells, geometry, rng));
    tries.find(|cell| geometry.is_used(*cell) && !cells.contains(cell))
}

fn any_cell_for(cells: &[usize], geometry: &Geometry, rng: &mut Rng) -> Option<usize> {
    let game = &geometry.game;
    let all = game.cells.len();
    let on_grid: Vec<usize> = cells.iter().copied().filter(|&cell| geometry.is_on_grid(cell)).collect();
    let Some(grid) = game.grid().filter(|_| !on_grid.is_empty() && !rng.chance(FAR_CHANCE)) else {
        return Some(rng.below(all));
    };
    if all > grid.cells() && rng.chance(COUNT_CHANCE) {
        return Some(rng.between(grid.cells(), all - 1));
    }
    let anchor = *rng.pick(&on_grid);
    let neighbour = game.topology.wander(grid, anchor, rng)?;
    if !rng.chance(LEAP_CHANCE) {
        return Some(neighbour);
    }
    let regions: Vec<_> = game.topology.regions.iter().filter(|region| region.contains(&anchor)).collect();
    if regions.is_empty() {
        return game.topology.wander(grid, neighbour, rng);
    }
    let region = *rng.pick(&regions);
    Some(*rng.pick(region))
}

fn shifted(cells: &[usize], geometry: &Geometry, rng: &mut Rng) -> Option<Vec<usize>> {
    let reach = if rng.chance(0.7) { 1 } else { 3 };
    let [columns, rows] = [(); 2].map(|()| rng.between(0, 2 * reach) as isize - reach as isize);
    geometry.moved(cells, columns, rows)
}

/// The cells that two tuples share, and others of either, up to two more than the larger has.
fn united(first: Vec<usize>, second: &[usize], rng: &mut Rng) -> Vec<usize> {
    let length = first.len().max(second.len()) + rng.below(3);
    let only_second = second.iter().copied().filter(|cell| !first.contains(cell));
    let (mut cells, mut others): (Vec<usize>, Vec<usize>) =
        first.iter().partition(|cell| second.contains(cell));
    others.extend(only_second);
    rng.shuffle(&mut others);
    cells.extend(others);
    cells.truncate(length);
    cells
}
