//! Everything about a network but its weights. A whole population shares one shape.

use arena::{Inputs, Viewpoint};
use base::{Error, Result, refuse, within};
use games::{Cell, Clock, Description};
use serde::{Deserialize, Serialize};

use super::patterns::Patterns;

pub const MOST_WEIGHTS: usize = 1 << 24;
/// So that a sum of 16-bit weights always fits in 32 bits.
pub const MOST_IMAGES: usize = 16_384;

/// How a cell's content becomes one digit of an index: `min((content + shift) / width, base - 1)`.
///
/// Pieces are taken as they are. Counts are put in bands, so that tables stay small and can generalise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Digit {
    pub base: u32,
    pub width: u32,
    pub shift: u32,
}

impl Digit {
    pub fn plain(base: usize) -> Self {
        Self { base: base as u32, width: 1, shift: 0 }
    }

    #[inline(always)]
    pub fn of(self, content: Cell) -> u32 {
        let shifted = (content.max(0) as u32).saturating_add(self.shift);
        if self.width == 1 { shifted } else { shifted / self.width }.min(self.base - 1)
    }
}

/// One table, and the lists of cells that look it up. The first cell is the most significant digit.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tuple {
    pub images: Vec<Vec<usize>>,
    pub digits: Vec<Digit>,
}

impl Tuple {
    pub fn entries(&self) -> usize {
        self.digits.iter().fold(1, |entries, digit| entries.saturating_mul(digit.base as usize))
    }

    /// The cells of the first image, as a recipe names them.
    pub fn name(&self, game: &Description) -> String {
        self.images[0].iter().map(|&cell| game.cells[cell].as_str()).collect::<Vec<_>>().join(" ")
    }
}

/// A shape as a player file holds it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    pub viewpoint: Viewpoint,
    /// Every phase of the game has its own bank of tables.
    pub phases: usize,
    /// So has every seat that can be next to move, when this is more than 1.
    pub turns: usize,
    pub clock: Clock,
    pub cells: usize,
    pub tuples: Vec<Tuple>,
    /// The length of two more tables in each bank, looked up by how many pieces the viewer has, and the others.
    pub tally: usize,
}

/// Which tables can stand in for the general look-up when moves are ranked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shortcut {
    /// Every tuple is one cell.
    Squares,
    /// Every tuple is one cell or two neighbours, on a board this wide.
    Pairs(usize),
    None,
}

pub struct Shape {
    pub plan: Plan,
    pub inputs: Inputs,
    /// Where each tuple's table begins within a bank, and last where the tally's do.
    pub offsets: Vec<usize>,
    /// How many weights count in any one position.
    pub images: usize,
    /// Present when the game's views fit in bitboards.
    pub patterns: Option<Patterns>,
    pub shortcut: Shortcut,
    contents: games::Contents,
}

impl Shape {
    pub fn new(plan: Plan, game: &Description) -> Result<Self> {
        check(&plan, game)?;
        let mut offsets = vec![0usize];
        plan.tuples
            .iter()
            .for_each(|tuple| offsets.push(offsets[offsets.len() - 1].saturating_add(tuple.entries())));
        let bank_size = offsets[plan.tuples.len()].saturating_add(2 * plan.tally);
        if bank_size.saturating_mul(plan.phases * plan.turns) > MOST_WEIGHTS {
            let mend = format!(
                "these need more than {MOST_WEIGHTS} weights; use fewer cells in a tuple, or fewer phases"
            );
            return Err(Error::input(mend).under("tuples"));
        }
        let is_ternary =
            plan.tuples.iter().flat_map(|tuple| &tuple.digits).all(|&digit| digit == Digit::plain(3));
        let has_lane =
            super::fits_bitboards(game) && is_ternary && plan.turns == 1 && plan.clock.cells.is_empty();
        let images = || plan.tuples.iter().flat_map(|tuple| &tuple.images);
        let is_near = |image: &Vec<usize>, width: usize| match image[..] {
            [a, b] => a != b && (a % width).abs_diff(b % width) <= 1 && (a / width).abs_diff(b / width) <= 1,
            _ => image.len() == 1,
        };
        let shortcut = match game.grid().map(|grid| grid.width) {
            _ if !has_lane || plan.tally > 0 => Shortcut::None,
            _ if images().all(|image| image.len() == 1) => Shortcut::Squares,
            Some(width @ 3..=16) if images().all(|image| is_near(image, width)) => Shortcut::Pairs(width),
            _ => Shortcut::None,
        };
        let inputs =
            Inputs { viewpoint: plan.viewpoint, cells: true, placements: has_lane, ..Inputs::default() };
        let patterns = has_lane.then(|| Patterns::new(&plan.tuples, &offsets, bank_size));
        Ok(Self {
            images: images().count() + 2 * usize::from(plan.tally > 0),
            contents: game.contents.clone(),
            plan,
            inputs,
            offsets,
            patterns,
            shortcut,
        })
    }

    pub fn bank_size(&self) -> usize {
        self.offsets[self.plan.tuples.len()] + 2 * self.plan.tally
    }

    /// Where in a bank the weights for these numbers of pieces are, in a shape that has a tally.
    #[inline(always)]
    pub fn tallied(&self, mine: usize, theirs: usize) -> [usize; 2] {
        let (first, length) = (self.offsets[self.plan.tuples.len()], self.plan.tally);
        [first + mine.min(length - 1), first + length + theirs.min(length - 1)]
    }

    pub fn weights(&self) -> usize {
        self.bank_size() * self.plan.phases * self.plan.turns
    }

    /// Calls `visit` with the index of every weight that counts in a position.
    #[inline(always)]
    pub fn visit(&self, cells: &[Cell], to_move: usize, mut visit: impl FnMut(usize)) {
        let Plan { phases, turns, clock, tuples, .. } = &self.plan;
        let phase = if *phases == 1 { 0 } else { clock.phase(clock.read(cells), *phases) };
        let bank = (phase * turns + to_move.min(turns - 1)) * self.bank_size();
        if self.plan.tally > 0 {
            let above = |least: Cell| {
                cells[..self.contents.pieces].iter().map(|&cell| u32::from(cell > least)).sum::<u32>()
                    as usize
            };
            let (all, theirs) = (above(0), above(self.contents.kinds as Cell));
            self.tallied(all - theirs, theirs).into_iter().for_each(|index| visit(bank + index));
        }
        if let Some(patterns) = &self.patterns {
            let pieces =
                |piece: Cell| cells.iter().rev().fold(0, |set, &cell| set << 1 | u64::from(cell == piece));
            return patterns.visit(pieces(1), pieces(2), |index| visit(bank + index));
        }
        for (tuple, offset) in tuples.iter().zip(&self.offsets) {
            for image in &tuple.images {
                let digits = image.iter().zip(&tuple.digits);
                let index =
                    digits.fold(0, |index, (&cell, digit)| index * digit.base + digit.of(cells[cell]));
                visit(bank + offset + index as usize);
            }
        }
    }
}

fn check(plan: &Plan, game: &Description) -> Result<()> {
    within("phases", plan.phases, 1..=64)?;
    within("tally", plan.tally, 0..=1024)?;
    within("turns", plan.turns, 1..=games::MOST_SEATS)?;
    if plan.cells != game.cells.len() {
        refuse!("the network reads {} cells, and {} has {}", plan.cells, game.spec, game.cells.len());
    }
    if plan.viewpoint != Viewpoint::Own && game.seats.len() != 2 {
        refuse!("the network is for two seats, and {} has {}", game.spec, game.seats.len());
    }
    let images = plan.tuples.iter().map(|tuple| tuple.images.len()).sum();
    within("tuples", images, 1..=MOST_IMAGES).map_err(|_| {
        Error::input(format!("there must be from 1 to {MOST_IMAGES} placings in all, not {images}"))
            .under("tuples")
    })?;
    let on_board = |cells: &[usize]| cells.iter().all(|&cell| cell < plan.cells);
    if !on_board(&plan.clock.cells) {
        return Err(Error::input("it reads a cell that does not exist").under("clock"));
    }
    for (index, tuple) in plan.tuples.iter().enumerate() {
        let suits = |(&cell, &digit): (&usize, &Digit)| match game.contents.holds_piece(cell) {
            true => digit == Digit::plain(game.levels(cell)),
            false => digit.base > 1 && digit.width > 0,
        };
        let fits = |image: &Vec<usize>| {
            on_board(image) && image.len() == tuple.digits.len() && image.iter().zip(&tuple.digits).all(suits)
        };
        if tuple.images.is_empty() || tuple.digits.is_empty() || !tuple.images.iter().all(fits) {
            return Err(Error::input(format!("it does not fit the cells of {}", game.spec))
                .under(&format!("tuples.{index}")));
        }
    }
    Ok(())
}
