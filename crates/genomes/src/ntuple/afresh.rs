//! Scores each position from nothing. Where a view has few cells and a move changes many of them, as a sowing or a
//! slide of tiles does, that costs less than carrying indices over from another position.

use games::Cell;

use super::flags::Reading;
use super::plan::Plan;

/// A view of more cells than this is better scored by what changes.
const MAX_CELLS: usize = 16;
pub const MAX_READINGS: usize = 256;

pub struct Afresh {
    /// Each different way in which a cell is read.
    readings: Vec<Reading>,
    /// For each length of tuple, the images that have it.
    groups: Vec<Group>,
}

struct Group {
    length: usize,
    /// For each moment, where each image's entries begin.
    offsets: Vec<Vec<u32>>,
    /// For each image in turn, the reading and the place value of each digit.
    digits: Vec<(u8, u32)>,
}

impl Afresh {
    /// For a plan over a few counts. A piece that is placed or moved changes too few cells.
    pub fn new(plan: &Plan, offsets: &[usize], holds_pieces: bool) -> Option<Self> {
        if holds_pieces || plan.cells > MAX_CELLS {
            return None;
        }
        let mut readings = Vec::new();
        let mut groups: Vec<Group> = Vec::new();
        for (tuple, &offset) in plan.tuples.iter().zip(offsets) {
            let length = tuple.digits.len();
            let group = place_in(
                &mut groups,
                |group| group.length == length,
                || Group { length, offsets: vec![Vec::new(); plan.moments()], digits: Vec::new() },
            );
            for image in &tuple.images {
                for (moment, offsets) in groups[group].offsets.iter_mut().enumerate() {
                    offsets.push((offset + tuple.offset_at(moment)) as u32);
                }
                let mut place_value = 1;
                for reading in plan.readings(tuple, image).rev() {
                    let place = place_in(&mut readings, |&known| known == reading, || reading);
                    groups[group].digits.push((place.try_into().ok()?, place_value));
                    place_value *= reading.digit.base;
                }
            }
        }
        Some(Self { readings, groups })
    }

    /// The sum of the images' weights in a bank.
    #[inline(always)]
    pub fn sum(&self, cells: &[Cell], moment: usize, bank: &[i16], values: &mut [u32; MAX_READINGS]) -> i32 {
        for (value, reading) in values.iter_mut().zip(&self.readings) {
            *value = reading.of(cells[reading.cell]);
        }
        let sum_of = |group: &Group| match group.length {
            // Spelled out, so that the loop over the digits is unrolled.
            1 => group.sum(1, moment, values, bank),
            2 => group.sum(2, moment, values, bank),
            3 => group.sum(3, moment, values, bank),
            4 => group.sum(4, moment, values, bank),
            length => group.sum(length, moment, values, bank),
        };
        self.groups.iter().map(sum_of).sum()
    }
}

impl Group {
    #[inline(always)]
    fn sum(&self, length: usize, moment: usize, values: &[u32; MAX_READINGS], bank: &[i16]) -> i32 {
        let mut sum = 0;
        for (&offset, digits) in self.offsets[moment].iter().zip(self.digits.chunks_exact(length)) {
            let index: u32 =
                digits.iter().map(|&(reading, place_value)| values[usize::from(reading)] * place_value).sum();
            sum += i32::from(bank[(offset + index) as usize]);
        }
        sum
    }
}

/// The place of the first item that fits, which is made and appended if there is none.
fn place_in<T>(items: &mut Vec<T>, fits: impl Fn(&T) -> bool, make: impl FnOnce() -> T) -> usize {
    items.iter().position(fits).unwrap_or_else(|| {
        items.push(make());
        items.len() - 1
    })
}
