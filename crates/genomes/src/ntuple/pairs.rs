//! Compiles a network of neighbouring pairs into the tables that rank its placements.

use arena::ranker::{Gains, Pairs, subset_sums};

use super::shape::Shape;

pub fn compile(shape: &Shape, bank: &[i16], width: usize) -> Pairs {
    // For each change and cell: its gain among empty neighbours, and what each neighbour's piece adds.
    let mut alone = [[0; 64]; 2];
    let mut extra = [[[[0; 8]; 2]; 64]; 2];
    let around = [0, 1, 2, width, width + 2, 2 * width, 2 * width + 1, 2 * width + 2];
    for (tuple, &offset) in shape.plan.tuples.iter().zip(&shape.offsets) {
        let gain = |change: usize, own_stride: usize, rest: usize| {
            let weight = |own: usize| i32::from(bank[offset + own * own_stride + rest]);
            weight(1) - weight(2 * change)
        };
        for (image, change) in tuple.images.iter().flat_map(|image| [(image, 0), (image, 1)]) {
            let &[first, second] = &image[..] else {
                alone[change][image[0]] += gain(change, 1, 0);
                continue;
            };
            for (cell, other, own_stride, other_stride) in [(first, second, 3, 1), (second, first, 1, 3)] {
                let side = around.iter().take_while(|&&at| at < other + width + 1 - cell).count();
                let beside_empty = gain(change, own_stride, 0);
                alone[change][cell] += beside_empty;
                for (whose, extra) in extra[change][cell].iter_mut().enumerate() {
                    extra[side] += gain(change, own_stride, (whose + 1) * other_stride) - beside_empty;
                }
            }
        }
    }
    let mut gains = Box::new([[Gains::default(); 64]; 2]);
    let cells = alone.as_flattened().iter().zip(extra.as_flattened());
    for (tables, (&alone, extra)) in gains.as_flattened_mut().iter_mut().zip(cells) {
        tables[0][0] = alone;
        for (table, terms) in tables.iter_mut().zip(extra.as_flattened().as_chunks::<4>().0) {
            subset_sums(table, terms.iter().copied());
        }
    }
    Pairs { width: width as u32, gains }
}
