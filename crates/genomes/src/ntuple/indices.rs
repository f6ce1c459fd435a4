//! The entry that each image looks up, carried from one position to the next: only the cells that differ cost time.

use games::Cell;

use super::plan::{Digit, Plan};

/// For each cell, the images that read it.
#[derive(Default)]
pub struct Readers {
    of_cell: Vec<Vec<Reading>>,
    /// The index of each image when every cell holds 0.
    when_empty: Vec<u32>,
}

/// The images that read one cell by one digit, each with the place value of that digit.
struct Reading {
    digit: Digit,
    images: Vec<(u32, u32)>,
}

/// The position last read, and each image's index into a bank there. The default has read none.
#[derive(Default)]
pub struct Cursor {
    cells: Vec<Cell>,
    indices: Vec<u32>,
}

impl Readers {
    /// `offsets` says where each tuple's table begins.
    pub fn new(plan: &Plan, offsets: &[usize]) -> Self {
        let mut of_cell: Vec<Vec<Reading>> = (0..plan.cells).map(|_| Vec::new()).collect();
        let mut when_empty = Vec::new();
        for (tuple, &offset) in plan.tuples.iter().zip(offsets) {
            for image in &tuple.images {
                let mut index = offset as u32;
                let mut place_value = 1;
                for (&cell, &digit) in image.iter().zip(&tuple.digits).rev() {
                    let reader = (when_empty.len() as u32, place_value);
                    match of_cell[cell].iter_mut().find(|reading| reading.digit == digit) {
                        Some(reading) => reading.images.push(reader),
                        None => of_cell[cell].push(Reading { digit, images: vec![reader] }),
                    }
                    index += digit.of(0) * place_value;
                    place_value *= digit.base;
                }
                when_empty.push(index);
            }
        }
        Self { of_cell, when_empty }
    }

    /// The index of each image in a position. The cursor must only ever be used with these readers.
    #[inline(always)]
    pub fn read<'a>(&self, cells: &[Cell], cursor: &'a mut Cursor) -> &'a [u32] {
        if cursor.cells.is_empty() {
            cursor.cells.resize(cells.len(), 0);
            cursor.indices.clone_from(&self.when_empty);
        }
        for ((old, &new), readings) in cursor.cells.iter_mut().zip(cells).zip(&self.of_cell) {
            if *old == new {
                continue;
            }
            for Reading { digit, images } in readings {
                let change = digit.of(new).wrapping_sub(digit.of(*old));
                for &(image, place_value) in images {
                    let index = &mut cursor.indices[image as usize];
                    *index = index.wrapping_add(change.wrapping_mul(place_value));
                }
            }
            *old = new;
        }
        &cursor.indices
    }
}
