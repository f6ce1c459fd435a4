//! Everything about a network but its weights: a checked plan, and where each table lies. A population shares one.

use base::{Error, Result};
use games::{Cell, Contents, Description};
use search::{Batch, Inputs};

use super::afresh::Afresh;
use super::indices::{Cursor, Readers};
use super::patterns::Patterns;
use super::plan::{Digit, Plan};
use crate::bitboards::fits_bitboards;
use crate::perspective::{LEAD_BANDS, lead_band};

pub const MAX_WEIGHTS: usize = 1 << 24;

/// Which tables can stand in for the general look-up when moves are ranked.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Shortcut {
    /// Every tuple is one cell.
    Squares,
    /// Every tuple is one cell or two neighbours, on a board this wide.
    Pairs(usize),
    None,
}

impl Shortcut {
    /// The shortcut for a plan that can run on bitboards.
    fn of(plan: &Plan, game: &Description) -> Self {
        if plan.tally > 0 || plan.moments() > 1 {
            return Self::None;
        }
        if plan.images().all(|image| image.len() == 1) {
            return Self::Squares;
        }
        if let Some(grid) = game.grid()
            && (3..=16).contains(&grid.width)
            && plan.images().all(|image| image.len() == 1 || is_neighbouring_pair(image, grid.width))
        {
            return Self::Pairs(grid.width);
        }
        Self::None
    }
}

fn is_neighbouring_pair(image: &[usize], width: usize) -> bool {
    let &[a, b] = image else { return false };
    a != b && (a % width).abs_diff(b % width) <= 1 && (a / width).abs_diff(b / width) <= 1
}

pub struct Shape {
    pub plan: Plan,
    /// Where each tuple's table begins within a bank, and last where the tally's do.
    pub offsets: Vec<usize>,
    pub(super) inputs: Inputs,
    /// How many weights count in any one position.
    pub(super) active_weights: usize,
    /// The images as vectors over bitboards, where the game and the plan allow.
    pub(super) patterns: Option<Patterns>,
    /// The same by cell, for any game and plan.
    pub(super) readers: Readers,
    /// The same by image, where that is faster.
    pub(super) afresh: Option<Afresh>,
    pub(super) shortcut: Shortcut,
    /// Whether any tuple has a timing.
    is_timed: bool,
    contents: Contents,
    /// Pieces with higher numbers belong to nobody.
    owned_kinds: Cell,
}

impl Shape {
    pub(super) fn new(plan: Plan, game: &Description) -> Result<Self> {
        plan.check(game)?;
        let mut offsets = vec![0];
        let mut end = 0usize;
        for tuple in &plan.tuples {
            end = end.saturating_add(tuple.entries());
            offsets.push(end);
        }
        let bank_size = end.saturating_add(plan.other_weights());
        if bank_size.saturating_mul(plan.banks()) > MAX_WEIGHTS {
            let message = format!(
                "these need more than {MAX_WEIGHTS} weights; use fewer cells in a tuple, or fewer phases"
            );
            return Err(Error::input(message).under("tuples"));
        }
        let is_ternary =
            plan.tuples.iter().flat_map(|tuple| &tuple.digits).all(|&digit| digit == Digit::plain(3));
        let reads_lead = plan.lead > 0.0;
        let reads_only_pieces =
            plan.turns == 1 && plan.clock.cells.is_empty() && !plan.afterstates && !reads_lead;
        let runs_on_bitboards = fits_bitboards(game) && is_ternary && reads_only_pieces;
        let tally_weights = if plan.tally > 0 { 2 } else { 0 };
        Ok(Self {
            inputs: Inputs {
                viewpoint: plan.viewpoint,
                cells: true,
                lead: reads_lead,
                afterstates: plan.afterstates,
                ..Inputs::default()
            },
            active_weights: plan.images().count() + tally_weights + usize::from(reads_lead),
            patterns: runs_on_bitboards.then(|| Patterns::new(&plan, &offsets, bank_size)),
            readers: Readers::new(&plan, &offsets),
            afresh: Afresh::new(&plan, &offsets, game.contents.pieces > 0),
            shortcut: if runs_on_bitboards { Shortcut::of(&plan, game) } else { Shortcut::None },
            is_timed: plan.moments() > 1,
            contents: game.contents.clone(),
            owned_kinds: game.owned_kinds(),
            plan,
            offsets,
        })
    }

    /// Replaces `active` by the index of every weight that counts in one row. That of the lead comes first.
    #[inline(always)]
    pub(super) fn list_active(&self, batch: &Batch, row: usize, cursor: &mut Cursor, active: &mut Vec<u32>) {
        active.clear();
        let bank = self.visit_besides_images(batch, row, |index| active.push(index as u32));
        let cells = &batch.cells[row * self.plan.cells..][..self.plan.cells];
        let moment = self.moment(|| self.plan.read_clock(cells));
        let place = self.readers.read(cells, moment, cursor);
        active.extend(place.indices.iter().map(|&index| bank as u32 + index));
    }

    /// The moment at a reading of the clock, or 0 if no tuple has a timing. The reading is asked for only if one has.
    #[inline(always)]
    pub(super) fn moment(&self, reading: impl FnOnce() -> i64) -> usize {
        if self.is_timed { self.plan.moment(reading()) } else { 0 }
    }

    /// How many weights one bank has.
    pub fn bank_size(&self) -> usize {
        self.offsets[self.plan.tuples.len()] + self.plan.other_weights()
    }

    /// How many weights all the banks have.
    pub fn weight_count(&self) -> usize {
        self.bank_size() * self.plan.banks()
    }

    /// Where in a bank the weights for these numbers of pieces are, in a shape that has a tally.
    #[inline(always)]
    pub fn tally_indices(&self, mine: usize, theirs: usize) -> [usize; 2] {
        let length = self.plan.tally;
        let first = self.offsets[self.plan.tuples.len()];
        [first + mine.min(length - 1), first + length + theirs.min(length - 1)]
    }

    /// Where in a bank the table of the lead begins, in a shape that has one.
    pub fn lead_offset(&self) -> usize {
        self.bank_size() - LEAD_BANDS
    }

    /// Calls `visit` with the indices of a row's weights for the lead and the tally. Returns where its bank begins.
    #[inline(always)]
    pub(super) fn visit_besides_images(
        &self,
        batch: &Batch,
        row: usize,
        mut visit: impl FnMut(usize),
    ) -> usize {
        let cells = &batch.cells[row * self.plan.cells..][..self.plan.cells];
        let bank = self.plan.bank(|| self.plan.read_clock(cells), batch.to_move[row]) * self.bank_size();
        if self.inputs.lead {
            visit(bank + self.lead_offset() + lead_band(batch.leads[row], self.plan.lead));
        }
        if self.plan.tally > 0 {
            let pieces = &cells[..self.contents.pieces];
            let count_above =
                |least: Cell| pieces.iter().map(|&cell| u32::from(cell > least)).sum::<u32>() as usize;
            let not_mine = count_above(self.contents.kinds as Cell);
            let neutral = count_above(self.owned_kinds);
            for index in self.tally_indices(count_above(0) - not_mine, not_mine - neutral) {
                visit(bank + index);
            }
        }
        bank
    }
}
