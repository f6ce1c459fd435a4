//! Breeding the cells of the tuples, which no gradient can. The code of such genes lists each tuple's cells.

use std::ops::Range;

use base::{Result, Rng, refuse};
use evolve::Genes;
use games::{Description, Grid};

use super::geometry;
use super::plan::{MAX_IMAGES, Plan};
use super::shape::Shape;

/// The operators that move cells. They keep each tuple's length, so all individuals have the same layout of weights.
pub struct Reshaping {
    game: Description,
    grid: Grid,
    /// The symmetries that make a tuple's images.
    symmetries: Vec<Vec<usize>>,
}

/// One tuple's part of the genes.
struct Part {
    /// The tuple's cells, within the code.
    cells: Range<usize>,
    /// The tuple's table in each bank, within the reals.
    tables: Vec<Range<usize>>,
}

fn parts(shape: &Shape) -> Vec<Part> {
    let mut parts = Vec::new();
    let mut first_cell = 0;
    for (tuple, &offset) in shape.plan.tuples.iter().zip(&shape.offsets) {
        let cells = first_cell..first_cell + tuple.digits.len();
        first_cell = cells.end;
        let banks = (0..shape.weight_count()).step_by(shape.bank_size());
        let tables = banks.map(|bank| bank + offset..bank + offset + tuple.entries()).collect();
        parts.push(Part { cells, tables });
    }
    parts
}

/// The code of genes that have this shape.
pub fn code_of(shape: &Shape) -> Vec<u32> {
    shape.plan.tuples.iter().flat_map(|tuple| &tuple.images[0]).map(|&cell| cell as u32).collect()
}

/// Each tuple comes from one parent with its tables. Where both have the same cells, the tables are averaged.
pub fn cross(shape: &Shape, first: &Genes, second: &Genes, rng: &mut Rng) -> Genes {
    let mut child = first.clone();
    for Part { cells, tables } in parts(shape) {
        let has_same_cells = first.code[cells.clone()] == second.code[cells.clone()];
        // The second parent's share.
        let share = if has_same_cells { 0.5 } else { rng.below(2) as f32 };
        if share == 1.0 {
            child.code[cells.clone()].copy_from_slice(&second.code[cells]);
        }
        for gene in tables.into_iter().flatten() {
            child.reals[gene] = (1.0 - share) * first.reals[gene] + share * second.reals[gene];
        }
    }
    child
}

impl Reshaping {
    pub fn new(shape: &Shape, symmetric: bool, game: &Description) -> Result<Self> {
        let grid = match game.grid() {
            Some(grid) if grid.cells() == game.cells.len() && game.contents.usual.is_empty() => grid,
            _ => refuse!("only tuples on a grid of pieces can change their cells"),
        };
        let symmetries = if symmetric { &game.symmetries[..] } else { &game.symmetries[..1] };
        let reshaping = Self { game: game.clone(), grid, symmetries: symmetries.to_vec() };
        if shape.plan.moments() > 1
            || shape.plan.tuples.len() * symmetries.len() > MAX_IMAGES
            || reshaping.plan(shape, &code_of(shape)) != shape.plan
        {
            refuse!(
                "this network has too many tuples to reshape, tuples with phases of their own, or placings that are not the game's symmetries"
            );
        }
        Ok(reshaping)
    }

    fn plan(&self, usual: &Shape, code: &[u32]) -> Plan {
        let mut plan = usual.plan.clone();
        for (tuple, part) in plan.tuples.iter_mut().zip(parts(usual)) {
            let cells: Vec<usize> = code[part.cells].iter().map(|&cell| cell as usize).collect();
            tuple.images = geometry::images(&cells, &self.symmetries);
        }
        plan
    }

    /// The shape of an individual: the `usual` one, with the cells that its code lists.
    pub fn shape(&self, usual: &Shape, code: &[u32]) -> Shape {
        Shape::new(self.plan(usual, code), &self.game)
            .expect("every tuple keeps its length, and stays on the grid")
    }

    /// Moves one cell of one tuple to beside another. Its tables keep what they knew of the other cells.
    pub fn mutate(&self, shape: &Shape, genes: &mut Genes, rng: &mut Rng) {
        let parts = parts(shape);
        let Part { cells, tables } = rng.pick(&parts);
        let cells = &mut genes.code[cells.clone()];
        let place = rng.below(cells.len());
        let anchor = *rng.pick(cells) as usize;
        let Some(cell) = self.game.topology.wander(self.grid, anchor, rng) else { return };
        if cells.contains(&(cell as u32)) {
            return;
        }
        cells[place] = cell as u32;
        let base = self.game.levels(0);
        let stride = base.pow((cells.len() - 1 - place) as u32);
        for table in tables {
            average_out_digit(&mut genes.reals[table.clone()], stride, base);
        }
    }

    /// Whether every cell in a code is on the grid.
    pub fn admits(&self, code: &[u32]) -> bool {
        code.iter().all(|&cell| (cell as usize) < self.grid.cells())
    }
}

/// Makes a table ignore the digit with this stride: entries that differ only in it all get their mean.
fn average_out_digit(table: &mut [f32], stride: usize, base: usize) {
    for run in table.chunks_mut(stride * base) {
        for first in 0..stride {
            let mean = run[first..].iter().step_by(stride).sum::<f32>() / base as f32;
            for weight in run[first..].iter_mut().step_by(stride) {
                *weight = mean;
            }
        }
    }
}
