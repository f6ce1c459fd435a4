//! Everything about a perceptron but its weights: what it reads, and where each input's weights lie.
//!
//! The weights are a row for the hidden units' biases, a row for each input, a row from the hidden units to the output,
//! and last the output's bias. A row has one weight for each hidden unit.

use base::{Error, Result, refuse, within};
use games::{Cell, Description};
use search::{Batch, Inputs, Viewpoint};
use serde::{Deserialize, Serialize};

use crate::ntuple::Digit;
use crate::perspective::{self, LEAD_BANDS, lead_band};

/// With no more hidden units than this and no more inputs on at once than that, a hidden sum fits in 32 bits, and
/// the output in the 53 that a double holds exactly.
const MAX_HIDDEN: usize = 1024;
const MAX_ACTIVE_INPUTS: usize = 4096;
/// The limit on the sums that a network works out beforehand, one for each hidden unit and each level of a channel.
const MAX_TABLE: usize = 1 << 24;
/// A count with more values than this is put in bands.
const MAX_LEVELS: u32 = 129;

/// A shape as a player file holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    pub hidden: usize,
    pub viewpoint: Viewpoint,
    /// Whether it scores positions before their dice.
    pub afterstates: bool,
    /// How many turns it tells apart.
    pub turns: usize,
    /// If above 0, it reads the viewer's lead, in bands out to this.
    pub lead: f64,
    /// The most steps in the thermometer of a count.
    pub steps: u32,
    /// How many of the cells hold pieces.
    pub pieces: usize,
    /// The highest content that it tells apart in each cell. It ignores a cell with 0.
    pub highest: Vec<u32>,
}

/// One thing that a perceptron reads: a cell, the turn or the lead. At level 0 all its inputs are off.
#[derive(Clone, Copy)]
pub struct Channel {
    /// How its content becomes a level.
    pub digit: Digit,
    /// Whether a level turns on all the inputs up to a point, and not just one.
    pub is_thermometer: bool,
    /// How many inputs it has.
    pub inputs: u32,
    /// The row of weights of its first input.
    first_input: usize,
    /// Where its levels begin among those of all the channels.
    pub first_level: usize,
}

impl Channel {
    /// Calls `visit` with the row of each input that is on at a level, and how far it is on, out of [`Self::top`].
    #[inline(always)]
    pub(super) fn visit(&self, level: u32, mut visit: impl FnMut(usize, u32)) {
        let top = self.top();
        if !self.is_thermometer {
            if level > 0 {
                visit(self.first_input + level as usize - 1, top);
            }
            return;
        }
        let mut left = level * self.inputs;
        let mut input = self.first_input;
        while left > 0 {
            visit(input, left.min(top));
            left = left.saturating_sub(top);
            input += 1;
        }
    }

    /// Its highest level.
    #[inline(always)]
    pub(super) fn top(&self) -> u32 {
        self.digit.base - 1
    }
}

pub struct Shape {
    pub plan: Plan,
    /// One for each cell, one for the turn, and one for the lead if it reads that.
    pub channels: Vec<Channel>,
    pub(super) inputs: Inputs,
    /// How many rows lead to the hidden units, that of their biases included.
    pub(super) rows: usize,
}

impl Shape {
    pub(super) fn new(plan: Plan, game: &Description) -> Result<Self> {
        check(&plan, game)?;
        let cells = plan.highest.iter().enumerate().map(|(cell, &highest)| (highest, cell >= plan.pieces));
        let turn = (plan.turns as u32 - 1, false);
        let lead = (plan.lead > 0.0).then_some((LEAD_BANDS as u32 - 1, true));
        let mut channels = Vec::new();
        let mut rows = 1;
        let mut levels = 0;
        let mut active_inputs = 1;
        for (highest, is_thermometer) in cells.chain([turn]).chain(lead) {
            let width = if is_thermometer { (highest + 1).div_ceil(MAX_LEVELS) } else { 1 };
            let top = highest / width;
            let inputs = if is_thermometer { top.min(plan.steps) } else { top };
            let digit = Digit { base: top + 1, width, shift: 0 };
            channels.push(Channel { digit, is_thermometer, inputs, first_input: rows, first_level: levels });
            rows += inputs as usize;
            levels += digit.base as usize;
            active_inputs += if is_thermometer { inputs as usize } else { 1 };
        }
        if active_inputs > MAX_ACTIVE_INPUTS {
            let message =
                format!("with these, more than {MAX_ACTIVE_INPUTS} inputs can be on at once; use fewer");
            return Err(Error::input(message).under("steps"));
        }
        if levels * plan.hidden > MAX_TABLE {
            let message = format!("this game has room for {} hidden units at most", MAX_TABLE / levels);
            return Err(Error::input(message).under("hidden"));
        }
        let inputs = Inputs {
            viewpoint: plan.viewpoint,
            cells: true,
            lead: lead.is_some(),
            afterstates: plan.afterstates,
            ..Inputs::default()
        };
        Ok(Self { plan, channels, inputs, rows })
    }

    /// How many weights lead to the hidden units. The others lead to the output.
    pub(super) fn first_layer(&self) -> usize {
        self.rows * self.plan.hidden
    }

    pub(super) fn weight_count(&self) -> usize {
        self.first_layer() + self.plan.hidden + 1
    }

    /// Fills in the level of each channel for one row of a batch.
    #[inline(always)]
    pub(super) fn read(&self, batch: &Batch, row: usize, levels: &mut [u32]) {
        let count = self.plan.highest.len();
        let cells = &batch.cells[row * count..][..count];
        for ((level, channel), &content) in levels.iter_mut().zip(&self.channels).zip(cells) {
            *level = channel.digit.of(content);
        }
        levels[count] = self.channels[count].digit.of(batch.to_move[row] as Cell);
        if self.inputs.lead {
            levels[count + 1] = lead_band(batch.leads[row], self.plan.lead) as u32;
        }
    }
}

/// Refuses a plan that is over a limit, or does not fit the game.
fn check(plan: &Plan, game: &Description) -> Result<()> {
    within("hidden", plan.hidden, 1..=MAX_HIDDEN)?;
    within("steps", plan.steps, 1..=MAX_LEVELS - 1)?;
    perspective::check(plan.viewpoint, plan.turns, plan.lead, game)?;
    if game.cells.is_empty() {
        refuse!("a network reads cells, and {} has none; use `weights` or `trees`", game.name);
    }
    if plan.highest.len() != game.cells.len() {
        refuse!("the network reads {} cells, and {} has {}", plan.highest.len(), game.spec, game.cells.len());
    }
    let fits = |(cell, &highest): (usize, &u32)| {
        if cell < plan.pieces {
            highest == 0 || highest as usize + 1 == game.levels(cell)
        } else {
            highest <= Cell::MAX as u32
        }
    };
    if plan.pieces != game.contents.pieces || !plan.highest.iter().enumerate().all(fits) {
        return Err(Error::input(format!("it does not fit the cells of {}", game.spec)).under("highest"));
    }
    Ok(())
}
