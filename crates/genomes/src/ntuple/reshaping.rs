//! Breeding the cells of the tuples, which no gradient can. The code of such genes lists each tuple's cells.

use base::{Result, Rng, refuse};
use evolve::Genes;
use games::{Description, Grid};

use super::shape::{Plan, Shape, Tuple};

pub struct Reshaping {
    game: Description,
    grid: Grid,
    symmetries: Vec<Vec<usize>>,
}

/// One tuple's part of the genes.
struct Part {
    cells: std::ops::Range<usize>,
    /// Its table in each bank.
    tables: Vec<std::ops::Range<usize>>,
}

fn parts(shape: &Shape) -> Vec<Part> {
    let mut first = 0;
    let part = |(tuple, &offset): (&Tuple, &usize)| {
        first += tuple.digits.len();
        let banks = (0..shape.weights()).step_by(shape.bank_size());
        Part {
            cells: first - tuple.digits.len()..first,
            tables: banks.map(|bank| bank + offset..bank + offset + tuple.entries()).collect(),
        }
    };
    shape.plan.tuples.iter().zip(&shape.offsets).map(part).collect()
}

pub fn code_of(shape: &Shape) -> Vec<u32> {
    shape.plan.tuples.iter().flat_map(|tuple| &tuple.images[0]).map(|&cell| cell as u32).collect()
}

/// Each tuple comes from one parent with its tables. Where both have the same cells, the tables are averaged.
pub fn cross(shape: &Shape, first: &Genes, second: &Genes, rng: &mut Rng) -> Genes {
    let mut child = first.clone();
    for Part { cells, tables } in parts(shape) {
        let share =
            if first.code[cells.clone()] == second.code[cells.clone()] { 0.5 } else { rng.below(2) as f32 };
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
        let symmetries = game.symmetries[..if symmetric { game.symmetries.len() } else { 1 }].to_vec();
        let reshaping =
            game.grid().filter(|grid| grid.cells() == game.cells.len() && game.contents.usual.is_empty());
        let Some(reshaping) = reshaping.map(|grid| Self { game: game.clone(), grid, symmetries }) else {
            refuse!("only tuples on a grid of pieces can change their cells");
        };
        if shape.plan.tuples.len() * reshaping.symmetries.len() > super::shape::MOST_IMAGES
            || reshaping.plan(shape, &code_of(shape)) != shape.plan
        {
            refuse!(
                "this network has too many tuples to reshape, or placings that are not the game's symmetries"
            );
        }
        Ok(reshaping)
    }

    fn plan(&self, usual: &Shape, code: &[u32]) -> Plan {
        let mut plan = usual.plan.clone();
        for (tuple, part) in plan.tuples.iter_mut().zip(parts(usual)) {
            let cells: Vec<usize> = code[part.cells].iter().map(|&cell| cell as usize).collect();
            tuple.images = super::families::images(&cells, &self.symmetries);
        }
        plan
    }

    pub fn shape(&self, usual: &Shape, code: &[u32]) -> Shape {
        Shape::new(self.plan(usual, code), &self.game)
            .expect("every tuple keeps its length, and stays on the grid")
    }

    /// Moves one cell of one tuple to beside another. Its tables keep what they knew of the other cells.
    pub fn mutate(&self, shape: &Shape, genes: &mut Genes, rng: &mut Rng) {
        let parts = parts(shape);
        let Part { cells, tables } = rng.pick(&parts);
        let (cells, base) = (&mut genes.code[cells.clone()], self.game.levels(0));
        let (place, anchor) = (rng.below(cells.len()), *rng.pick(cells) as usize);
        let cell = self.grid.step(anchor, rng.below(3) as isize - 1, rng.below(3) as isize - 1);
        let Some(cell) = cell.filter(|&cell| !cells.contains(&(cell as u32))) else { return };
        cells[place] = cell as u32;
        let stride = base.pow((cells.len() - 1 - place) as u32);
        for table in tables {
            for run in genes.reals[table.clone()].chunks_mut(stride * base) {
                for first in 0..stride {
                    let mean = run[first..].iter().step_by(stride).sum::<f32>() / base as f32;
                    run[first..].iter_mut().step_by(stride).for_each(|weight| *weight = mean);
                }
            }
        }
    }

    pub fn admits(&self, code: &[u32]) -> bool {
        code.iter().all(|&cell| (cell as usize) < self.grid.cells())
    }
}
