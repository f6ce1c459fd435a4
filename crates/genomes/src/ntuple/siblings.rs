//! Scores the positions after the moves of one position. They have nearly all their cells in common, so the weights
//! of what they share are added up once, and each then costs only the images of the cells that its move changed.

use std::cell::RefCell;

use base::simd::Simd;
use games::Cell;
use search::Batch;

use super::indices::{Cursor, distance};
use super::shape::Shape;

/// A row that differs from the shared position in over one cell in this many is added up afresh, and takes its place.
const FAR: usize = 6;

#[derive(Default)]
struct Workspace {
    /// It lasts from batch to batch, since the next is most often a move or two further on.
    cursor: Cursor,
    shared: Vec<Cell>,
    undo: Vec<(u32, u32)>,
}

thread_local! {
    static WORKSPACE: RefCell<Workspace> = RefCell::default();
}

/// Appends the sum of the weights that count in each row.
pub fn score(shape: &Shape, weights: &[i16], batch: &Batch, values: &mut Vec<f64>) {
    WORKSPACE.with_borrow_mut(|workspace| {
        Simd::detect().run(
            #[inline(always)]
            || workspace.score(shape, weights, batch, values),
        );
    });
}

impl Workspace {
    #[inline(always)]
    fn score(&mut self, shape: &Shape, weights: &[i16], batch: &Batch, values: &mut Vec<f64>) {
        let (width, readers) = (shape.plan.cells, &shape.readers);
        let rows = batch.cells.len() / width;
        let cells = |row: usize| &batch.cells[row * width..][..width];
        let moment_of = |row: usize| shape.moment(|| shape.plan.read_clock(cells(row)));
        let mut row = 0;
        while row < rows {
            self.share([row, row + 1, row + 2].map(|row| cells(row.min(rows - 1))));
            let first = row;
            let place = readers.read(&self.shared, moment_of(first), &mut self.cursor);
            // The bank and the moment that were last used, and the sum of their weights in the shared position.
            let mut known = None;
            while row < rows && (row == first || distance(&self.shared, cells(row)) <= (width / FAR).max(4)) {
                let mut sum = 0_i32;
                let bank = shape.visit_besides_images(batch, row, |index| sum += i32::from(weights[index]));
                let of_bank = &weights[bank..];
                let moment = moment_of(row);
                let shared_sum: i32 = match known {
                    Some((tables, shared_sum)) if tables == (bank, moment) => shared_sum,
                    _ => {
                        readers.set_moment(place, moment);
                        place.indices.iter().map(|&index| i32::from(of_bank[index as usize])).sum()
                    }
                };
                known = Some(((bank, moment), shared_sum));
                values.push(
                    (sum + shared_sum + readers.gain(place, cells(row), of_bank, &mut self.undo)).into(),
                );
                row += 1;
            }
        }
    }

    /// Takes for each cell what most of three rows hold, which is as a rule what it held before their moves.
    #[inline(always)]
    fn share(&mut self, [first, second, third]: [&[Cell]; 3]) {
        self.shared.clear();
        let is_near = |other| distance(first, other) <= (first.len() / FAR).max(4);
        if is_near(second) && is_near(third) {
            let cells = first.iter().zip(second).zip(third);
            self.shared.extend(
                cells.map(|((&first, &second), &third)| if second == third { second } else { first }),
            );
        } else {
            self.shared.extend_from_slice(first);
        }
    }
}
