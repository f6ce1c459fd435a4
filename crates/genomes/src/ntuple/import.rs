//! The `.player` files of the Othello League.
//!
//! The number of tables comes first. Each table has its length n, its number of images k, k lists of n
//! squares, and 3^n weights. Their digits are White 0, empty 1, Black 2, and their values are for Black.

use std::sync::Arc;

use base::{Options, Result, refuse};
use games::Description;
use search::Viewpoint;

use super::network::Network;
use super::plan::{Digit, MAX_IMAGES, Plan, Tuple};
use super::shape::Shape;
use crate::Imported;
use crate::bitboards::fits_bitboards;
use crate::number_reader::NumberReader;
use crate::quantise::rounding_warning;

const MAX_TUPLE_LENGTH: usize = 12;

pub fn read(bytes: &[u8], options: &mut Options, game: &Description) -> Result<Imported> {
    if game.cells.len() != 64 || !fits_bitboards(game) {
        refuse!("a .player file is a player for othello, not for {}", game.name);
    }
    let viewpoint = match options.choice("view", &["invert", "negate"])? {
        "invert" => Viewpoint::Waiting,
        _ => Viewpoint::First,
    };
    let text = base::text::read(bytes)?;
    let mut reader = NumberReader::new(&text);
    let mut tuples = Vec::new();
    let mut weights = Vec::new();
    let tables = reader.whole("the number of tables", 1, MAX_IMAGES)?;
    for _ in 0..tables {
        let tuple = read_tuple(&mut reader)?;
        weights.extend(read_table(&mut reader, &tuple)?);
        tuples.push(tuple);
    }
    reader.finish(&format!("the {tables} tables that the file announces"))?;
    let plan = Plan {
        flags: Vec::new(),
        unclocked: 0,
        viewpoint,
        phases: 1,
        parity: false,
        turns: 1,
        clock: game.clock.clone(),
        cells: 64,
        tuples,
        tally: 0,
        afterstates: false,
        lead: 0.0,
    };
    let shape = Arc::new(Shape::new(plan, game)?);
    Ok((Arc::new(Network::new(shape, &weights)), rounding_warning(&weights)))
}

fn read_tuple(reader: &mut NumberReader<'_>) -> Result<Tuple> {
    let length = reader.whole("a table's length", 1, MAX_TUPLE_LENGTH)?;
    let count = reader.whole("a table's number of images", 1, 64)?;
    let mut images = Vec::new();
    for _ in 0..count {
        images.push((0..length).map(|_| reader.whole("a square", 0, 63)).collect::<Result<_>>()?);
    }
    Ok(Tuple::new(images, vec![Digit::plain(3); length]))
}

/// Reads a tuple's weights, and puts them in our order.
fn read_table(reader: &mut NumberReader<'_>, tuple: &Tuple) -> Result<Vec<f32>> {
    let in_file: Vec<f64> = (0..tuple.entries()).map(|_| reader.number("a weight")).collect::<Result<_>>()?;
    Ok((0..in_file.len()).map(|index| in_file[index_in_file(index, tuple.digits.len())] as f32).collect())
}

/// Where the file has the entry with our index. Our digits are empty 0, mine 1, theirs 2: each one less than in the
/// file, in a cycle.
fn index_in_file(ours: usize, length: usize) -> usize {
    (0..length as u32).map(|place| 3usize.pow(place)).map(|unit| (ours / unit + 1) % 3 * unit).sum()
}
