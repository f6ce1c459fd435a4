//! The tuples of a network as a player file holds them, and the check that they fit a game.

use base::{Error, Result, refuse, settings, within};
use games::{Cell, Description, Phase};
use search::Viewpoint;
use serde::{Deserialize, Serialize};

use super::flags::{self, Flag, Reading};
use crate::perspective::{self, LEAD_BANDS};

/// With no more images than this, a sum of 16-bit weights always fits in 32 bits.
pub const MAX_IMAGES: usize = 16_384;
/// A tuple's own phases are made of whole twelfths of the game.
pub const TWELFTHS: usize = 12;
/// A moment is a twelfth of the game, with an even or an odd reading of the clock. It decides any tuple's table.
pub const MOMENTS: usize = 2 * TWELFTHS;

/// How a cell's content becomes one digit of an index: `min((content + shift) / width, base - 1)`.
///
/// Pieces are taken as they are. Counts are put in bands, so that tables stay small and can generalise.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Digit {
    pub base: u32,
    pub width: u32,
    pub shift: u32,
}

impl Digit {
    /// A digit that is the cell's content itself.
    pub fn plain(base: usize) -> Self {
        Self { base: base as u32, width: 1, shift: 0 }
    }

    /// The digit's value for a cell with this content.
    #[inline(always)]
    pub fn of(self, content: Cell) -> u32 {
        let shifted = (content.max(0) as u32).saturating_add(self.shift);
        let band = if self.width == 1 { shifted } else { shifted / self.width };
        band.min(self.base - 1)
    }

    fn can_read(self, cell: usize, game: &Description) -> bool {
        if cell >= game.cells.len() {
            false
        } else if game.contents.holds_piece(cell) {
            self == Self::plain(game.levels(cell))
        } else {
            self.base > 1 && self.width > 0
        }
    }
}

/// The parts of the game for which one tuple has separate entries. They are more significant than any cell's digit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Timing {
    /// How many equal parts of the game. It divides [`TWELFTHS`].
    pub phases: usize,
    /// Whether each has entries for even readings of the clock, and others for odd ones.
    pub parity: bool,
}

impl Default for Timing {
    fn default() -> Self {
        Self { phases: 1, parity: false }
    }
}

impl Timing {
    pub fn stages(self) -> usize {
        self.phases << usize::from(self.parity)
    }

    /// Which of its stages a moment lies in.
    pub fn stage(self, moment: usize) -> usize {
        let phase = moment / 2 * self.phases / TWELFTHS;
        if self.parity { 2 * phase + moment % 2 } else { phase }
    }

    /// Whether it tells apart all the moments that another does.
    pub fn refines(self, other: Self) -> bool {
        self.phases.is_multiple_of(other.phases) && (self.parity || !other.parity)
    }
}

/// What evolution knows of a tuple. It has no effect on play.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Origin {
    /// Its name in the run's table of individuals.
    pub name: String,
    /// The generation in which it joined the network, or 0 if the run began with it.
    pub generation: u64,
    /// The share of the squared error that it removed then, in games that it was not fitted to.
    pub explains: f64,
    /// If not 0, its images are also those that lie a multiple of this many columns across, and of this many rows down.
    #[serde(default, skip_serializing_if = "settings::is_default")]
    pub strides: [u8; 2],
}

/// One table, and the lists of cells that look it up. The first cell is the most significant digit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tuple {
    pub images: Vec<Vec<usize>>,
    pub digits: Vec<Digit>,
    #[serde(default, skip_serializing_if = "settings::is_default")]
    pub timing: Timing,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub origin: Option<Origin>,
}

impl Tuple {
    pub fn new(images: Vec<Vec<usize>>, digits: Vec<Digit>) -> Self {
        Self { images, digits, timing: Timing::default(), origin: None }
    }

    fn fits(&self, game: &Description) -> bool {
        let image_fits = |image: &Vec<usize>| {
            image.len() == self.digits.len()
                && image.iter().zip(&self.digits).all(|(&cell, digit)| digit.can_read(cell, game))
        };
        !self.images.is_empty() && !self.digits.is_empty() && self.images.iter().all(image_fits)
    }

    /// How many ways its cells can read, which is the length of its table for one stage.
    pub fn patterns(&self) -> usize {
        self.digits.iter().fold(1, |patterns, digit| patterns.saturating_mul(digit.base as usize))
    }

    /// The length of the tuple's table.
    pub fn entries(&self) -> usize {
        self.patterns().saturating_mul(self.timing.stages())
    }

    /// Where in its table the entries for a moment begin.
    pub fn offset_at(&self, moment: usize) -> usize {
        self.timing.stage(moment) * self.patterns()
    }

    /// The cells of the first image, as a recipe names them.
    pub fn name(&self, game: &Description) -> String {
        self.images[0].iter().map(|&cell| game.cells[cell].as_str()).collect::<Vec<_>>().join(" ")
    }

    /// Its name, and its timing if it has one.
    pub fn title(&self, game: &Description) -> String {
        let Timing { phases, parity } = self.timing;
        let in_phases = if phases > 1 { format!(", in {phases} phases") } else { String::new() };
        let repeated = match self.origin.as_ref().map_or([0, 0], |origin| origin.strides) {
            [0, 0] => String::new(),
            [1, 1] => ", anywhere on the board".to_owned(),
            [1, 0] => ", anywhere across".to_owned(),
            [0, 1] => ", anywhere up or down".to_owned(),
            [across, down] => format!(", repeated every {across} across and {down} down"),
        };
        format!("{}{repeated}{in_phases}{}", self.name(game), if parity { ", by parity" } else { "" })
    }
}

/// A shape as a player file holds it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    pub viewpoint: Viewpoint,
    /// How many equal parts of the game have their own banks.
    pub phases: usize,
    /// Whether each phase has banks for even readings of the clock, and others for odd ones.
    #[serde(default, skip_serializing_if = "settings::is_default")]
    pub parity: bool,
    /// How many banks each of those has: 1, or one for each turn that can be next.
    pub turns: usize,
    /// How the phase is read from the cells.
    pub clock: Phase,
    /// How many of the last cells of a view the clock leaves out.
    #[serde(default, skip_serializing_if = "settings::is_default")]
    pub unclocked: usize,
    /// How many cells the game has.
    pub cells: usize,
    /// What its tuples read besides those.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub flags: Vec<Flag>,
    pub tuples: Vec<Tuple>,
    /// The length of two more tables in each bank, looked up by how many pieces the viewer has, and the others.
    pub tally: usize,
    /// Whether it scores positions before their dice.
    #[serde(default, skip_serializing_if = "settings::is_default")]
    pub afterstates: bool,
    /// If above 0, each bank ends with a table that is looked up by the viewer's lead, in bands out to this.
    #[serde(default, skip_serializing_if = "settings::is_default")]
    pub lead: f64,
}

impl Plan {
    #[inline(always)]
    pub fn read_clock(&self, view: &[Cell]) -> i64 {
        self.clock.read(&view[..self.cells - self.unclocked])
    }

    /// How many sets of banks the clock chooses among: one for each phase, or with parity two.
    pub fn stages(&self) -> usize {
        self.phases << usize::from(self.parity)
    }

    /// Which of those a reading of the clock chooses. It is asked for only if there are several.
    #[inline(always)]
    pub fn stage(&self, reading: impl FnOnce() -> i64) -> usize {
        if self.stages() == 1 {
            return 0;
        }
        let reading = reading();
        let phase = self.clock.phase(reading, self.phases);
        if self.parity { 2 * phase + (reading & 1) as usize } else { phase }
    }

    pub fn banks(&self) -> usize {
        self.stages() * self.turns
    }

    /// The bank for a reading of the clock and a batch's `to_move`.
    #[inline(always)]
    pub fn bank(&self, reading: impl FnOnce() -> i64, to_move: usize) -> usize {
        self.stage(reading) * self.turns + to_move.min(self.turns - 1)
    }

    /// How many moments its tuples tell apart: all of them, or 1 if no tuple has a timing.
    pub fn moments(&self) -> usize {
        if self.tuples.iter().all(|tuple| tuple.timing == Timing::default()) { 1 } else { MOMENTS }
    }

    /// The moment at a reading of the clock.
    #[inline(always)]
    pub fn moment(&self, reading: i64) -> usize {
        2 * self.clock.phase(reading, TWELFTHS) + (reading & 1) as usize
    }

    /// The images of all the tuples.
    pub fn images(&self) -> impl Iterator<Item = &Vec<usize>> {
        self.tuples.iter().flat_map(|tuple| &tuple.images)
    }

    /// How a digit reads the cell or the flag with this number.
    pub fn reading(&self, cell: usize, digit: Digit) -> Reading {
        match cell.checked_sub(self.cells).map(|flag| self.flags[flag]) {
            Some(Flag { cell, value }) => Reading { cell, digit, flagged: Some(value) },
            None => Reading { cell, digit, flagged: None },
        }
    }

    /// Those of one image of a tuple, the most significant first.
    pub fn readings(&self, tuple: &Tuple, image: &[usize]) -> impl DoubleEndedIterator<Item = Reading> {
        image.iter().zip(&tuple.digits).map(|(&cell, &digit)| self.reading(cell, digit))
    }

    /// How many weights of a bank follow the tuples' tables: those of the tally, and then those of the lead.
    pub fn other_weights(&self) -> usize {
        2 * self.tally + if self.lead > 0.0 { LEAD_BANDS } else { 0 }
    }

    /// Refuses a plan that is over a limit, or does not fit the game.
    pub fn check(&self, game: &Description) -> Result<()> {
        within("phases", self.phases, 1..=64)?;
        within("tally", self.tally, 0..=1024)?;
        if self.cells != game.cells.len() {
            refuse!("the network reads {} cells, and {} has {}", self.cells, game.spec, game.cells.len());
        }
        perspective::check(self.viewpoint, self.turns, self.lead, game)?;
        let images = self.images().count();
        if !(1..=MAX_IMAGES).contains(&images) {
            let message = format!("there must be from 1 to {MAX_IMAGES} placings in all, not {images}");
            return Err(Error::input(message).under("tuples"));
        }
        within("unclocked", self.unclocked, 0..=game.contents.usual.len())?;
        if self.clock.cells.iter().any(|&cell| cell >= self.cells - self.unclocked) {
            return Err(Error::input("it reads a cell that does not exist").under("clock"));
        }
        if self
            .flags
            .iter()
            .any(|flag| flag.value < 0 || flag.cell >= self.cells || game.contents.holds_piece(flag.cell))
        {
            return Err(Error::input("each must be of one of the game's counts, with a value of 0 or more")
                .under("flags"));
        }
        let flagged = flags::game_with(&self.flags, game);
        if let Some(index) = self.tuples.iter().position(|tuple| !tuple.fits(&flagged)) {
            let message = format!("it does not fit the cells of {}", game.spec);
            return Err(Error::input(message).under(&format!("tuples.{index}")));
        }
        if let Some(index) =
            self.tuples.iter().position(|tuple| !TWELFTHS.is_multiple_of(tuple.timing.phases))
        {
            let error = Error::input("it must be 1, 2, 3, 4, 6 or 12");
            return Err(error.under(&format!("tuples.{index}.timing.phases")));
        }
        Ok(())
    }
}
