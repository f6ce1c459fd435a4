//! The `.player` files of the Othello League.
//!
//! The number of tables comes first. Each table has its length n, its number of images k, k lists of n
//! squares, and 3^n weights. Their digits are White 0, empty 1, Black 2, and their values are for Black.

use std::sync::Arc;

use arena::Viewpoint;
use base::{Options, Result, refuse};
use games::Description;

use super::Network;
use super::shape::{Digit, MOST_IMAGES, Plan, Shape, Tuple};
use crate::Imported;
use crate::numbers::{Numbers, rounding_warning};

const LONGEST_TUPLE: usize = 12;

pub fn read(bytes: &[u8], options: &mut Options, game: &Description) -> Result<Imported> {
    if game.cells.len() != 64 || !super::fits_bitboards(game) {
        refuse!("a .player file is a player for othello, not for {}", game.name);
    }
    let viewpoint = match options.choice("view", &["invert", "negate"])? {
        "invert" => Viewpoint::Waiting,
        _ => Viewpoint::First,
    };
    let text = base::text::decode(bytes);
    let mut numbers = Numbers::new(&text);
    let (mut tuples, mut weights) = (Vec::new(), Vec::new());
    let tables = numbers.whole("the number of tables", 1, MOST_IMAGES)?;
    for _ in 0..tables {
        let length = numbers.whole("a table's length", 1, LONGEST_TUPLE)?;
        let count = numbers.whole("a table's number of images", 1, 64)?;
        let image = |_| (0..length).map(|_| numbers.whole("a square", 0, 63)).collect::<Result<Vec<_>>>();
        let tuple = Tuple {
            images: (0..count).map(image).collect::<Result<_>>()?,
            digits: vec![Digit::plain(3); length],
        };
        let theirs = (0..tuple.entries()).map(|_| numbers.number("a weight")).collect::<Result<Vec<_>>>()?;
        weights.extend((0..theirs.len()).map(|index| theirs[their_index(index, length)] as f32));
        tuples.push(tuple);
    }
    numbers.finish(&format!("the {tables} tables that the file announces"))?;
    let plan =
        Plan { viewpoint, phases: 1, turns: 1, clock: game.clock.clone(), cells: 64, tuples, tally: 0 };
    Ok((Arc::new(Network::new(Arc::new(Shape::new(plan, game)?), &weights)), rounding_warning(&weights)))
}

/// Our digits are empty 0, mine 1, theirs 2: each one less than in the file, in a cycle.
fn their_index(ours: usize, length: usize) -> usize {
    (0..length as u32).map(|place| 3usize.pow(place)).map(|unit| (ours / unit + 1) % 3 * unit).sum()
}
