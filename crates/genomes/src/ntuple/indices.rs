//! The entry that each image looks up, carried from one position to the next: only the cells that differ cost time.

use std::sync::atomic::{AtomicU64, Ordering};

use games::Cell;

use super::flags::Reading;
use super::plan::Plan;

/// Positions come in turn from the views of two seats, and in a match perhaps for two shapes.
const PLACES: usize = 4;
/// Vectors change about this many indices in the time that it takes to change one alone.
const VECTOR_GAIN: usize = 16;

/// For each cell, the images that read it.
pub struct Readers {
    /// What tells these readers from all others.
    identity: u64,
    of_cell: Vec<Vec<Group>>,
    /// For each moment, the index of each image when every cell holds 0.
    when_empty: Vec<Vec<u32>>,
}

/// The images that read one cell by one digit, each with the place value of that digit.
struct Group {
    reading: Reading,
    images: Vec<(u32, u32)>,
    /// The same as a place value for every image, most of them 0. Empty unless that is quicker to add.
    place_values: Vec<u32>,
}

/// A few positions that were read lately, the latest first. The default has read none.
#[derive(Default)]
pub struct Cursor {
    places: Vec<Place>,
}

/// A position, and each image's index into a bank there.
#[derive(Default)]
pub struct Place {
    readers: u64,
    cells: Vec<Cell>,
    moment: usize,
    pub indices: Vec<u32>,
}

/// In how many cells two positions differ.
#[inline(always)]
pub fn distance(one: &[Cell], other: &[Cell]) -> usize {
    one.iter().zip(other).map(|(one, other)| u32::from(one != other)).sum::<u32>() as usize
}

/// Calls `visit` with each cell in which two positions differ.
#[inline(always)]
fn for_each_difference(one: &[Cell], other: &[Cell], mut visit: impl FnMut(usize)) {
    for (first, (one, other)) in (0..).step_by(32).zip(one.chunks(32).zip(other.chunks(32))) {
        let differences =
            one.iter().zip(other).zip(0_u32..).map(|((one, other), bit)| u32::from(one != other) << bit);
        let mut differences = differences.fold(0, |all, bit| all | bit);
        while differences != 0 {
            visit(first + differences.trailing_zeros() as usize);
            differences &= differences - 1;
        }
    }
}

impl Readers {
    /// `offsets` says where each tuple's table begins.
    pub fn new(plan: &Plan, offsets: &[usize]) -> Self {
        static MADE: AtomicU64 = AtomicU64::new(0);
        let mut of_cell: Vec<Vec<Group>> = (0..plan.cells).map(|_| Vec::new()).collect();
        let mut when_empty = vec![Vec::new(); plan.moments()];
        for (tuple, &offset) in plan.tuples.iter().zip(offsets) {
            for image in &tuple.images {
                let mut index = offset as u32;
                let mut place_value = 1;
                for reading in plan.readings(tuple, image).rev() {
                    let reader = (when_empty[0].len() as u32, place_value);
                    let groups = &mut of_cell[reading.cell];
                    match groups.iter_mut().find(|group| group.reading == reading) {
                        Some(group) => group.images.push(reader),
                        None => {
                            groups.push(Group { reading, images: vec![reader], place_values: Vec::new() })
                        }
                    }
                    index += reading.of(0) * place_value;
                    place_value *= reading.digit.base;
                }
                for (moment, indices) in when_empty.iter_mut().enumerate() {
                    indices.push(index + tuple.offset_at(moment) as u32);
                }
            }
        }
        let images = when_empty[0].len();
        for group in of_cell.iter_mut().flatten().filter(|group| VECTOR_GAIN * group.images.len() >= images) {
            group.place_values.resize(images, 0);
            for &(image, place_value) in &group.images {
                group.place_values[image as usize] += place_value;
            }
        }
        Self { identity: MADE.fetch_add(1, Ordering::Relaxed), of_cell, when_empty }
    }

    /// The indices in a position, reached from the nearest of the cursor's.
    #[inline(always)]
    pub fn read<'a>(
        &self,
        cells: &[Cell],
        moment: usize,
        Cursor { places }: &'a mut Cursor,
    ) -> &'a mut Place {
        let own = places.iter().enumerate().filter(|(_, place)| place.readers == self.identity);
        let nearest = own.map(|(index, place)| (distance(&place.cells, cells), index)).min();
        let from_empty = || cells.iter().map(|&cell| u32::from(cell != 0)).sum::<u32>() as usize;
        match nearest.filter(|&(distance, _)| distance <= 4 || 2 * distance <= from_empty()) {
            Some((_, index)) => places[..=index].rotate_right(1),
            // A position that is far from all the others is of a new kind, and must not displace the nearest.
            None => {
                let spare = (places.len() == PLACES).then(|| places.remove(PLACES - 1));
                let mut place = spare.unwrap_or_default();
                place.readers = self.identity;
                place.cells.clear();
                place.cells.resize(cells.len(), 0);
                place.moment = moment;
                place.indices.clone_from(&self.when_empty[moment]);
                places.insert(0, place);
            }
        }
        let place = &mut places[0];
        self.shift(&place.cells, cells, &mut place.indices);
        place.cells.copy_from_slice(cells);
        self.set_moment(place, moment);
        place
    }

    /// Changes the indices of a place to those that its cells have at another moment.
    #[inline(always)]
    pub fn set_moment(&self, place: &mut Place, moment: usize) {
        if place.moment != moment {
            let changes = self.when_empty[moment].iter().zip(&self.when_empty[place.moment]);
            for (index, (&new, &old)) in place.indices.iter_mut().zip(changes) {
                *index = index.wrapping_add(new).wrapping_sub(old);
            }
            place.moment = moment;
        }
    }

    /// By how much the sum of the weights in a position exceeds that at a place.
    #[inline(always)]
    pub fn gain(
        &self,
        place: &mut Place,
        cells: &[Cell],
        weights: &[i16],
        undo: &mut Vec<(u32, u32)>,
    ) -> i32 {
        let mut gain = 0;
        undo.clear();
        for_each_difference(
            &place.cells,
            cells,
            #[inline(always)]
            |cell| {
                for Group { reading, images, .. } in &self.of_cell[cell] {
                    let change = reading.of(cells[cell]).wrapping_sub(reading.of(place.cells[cell]));
                    if change == 0 {
                        continue;
                    }
                    undo.extend(images.iter().map(|&(image, place_value)| {
                        let index = &mut place.indices[image as usize];
                        let old =
                            std::mem::replace(index, index.wrapping_add(change.wrapping_mul(place_value)));
                        gain += i32::from(weights[*index as usize]) - i32::from(weights[old as usize]);
                        (image, old)
                    }));
                }
            },
        );
        for &(image, old) in undo.iter().rev() {
            place.indices[image as usize] = old;
        }
        gain
    }

    /// Changes the indices of one position into those of another.
    #[inline(always)]
    fn shift(&self, from: &[Cell], to: &[Cell], indices: &mut [u32]) {
        for_each_difference(
            from,
            to,
            #[inline(always)]
            |cell| {
                for Group { reading, images, place_values } in &self.of_cell[cell] {
                    let change = reading.of(to[cell]).wrapping_sub(reading.of(from[cell]));
                    if change == 0 {
                        continue;
                    }
                    let add = |index: &mut u32, place_value| {
                        *index = index.wrapping_add(change.wrapping_mul(place_value))
                    };
                    if place_values.is_empty() {
                        for &(image, place_value) in images {
                            add(&mut indices[image as usize], place_value);
                        }
                    } else {
                        for (index, &place_value) in indices.iter_mut().zip(place_values) {
                            add(index, place_value);
                        }
                    }
                }
            },
        );
    }
}
