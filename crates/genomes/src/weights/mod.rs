//! A weighted sum of a game's cells or of its named features.

mod learner;
mod linear;
mod species;

use std::sync::Arc;

use base::{Options, Result, refuse};
use games::Description;

pub use linear::{Linear, Over};

use crate::numbers::{Numbers, rounding_warning};
use crate::{Imported, Kind, Model};

pub const KIND: Kind = Kind {
    name: "weights",
    species: species::build,
    load: linear::load,
    imports: &[crate::Format::new("wpc", import_wpc)],
};

/// A weighted piece counter: one weight for each cell, row by row.
fn import_wpc(bytes: &[u8], _: &mut Options, game: &Description) -> Result<Imported> {
    if game.grid().is_none() {
        refuse!("a .wpc file holds weights for the squares of a board, and {} has no such board", game.name);
    }
    let (text, count) = (base::text::decode(bytes), game.cells.len());
    let mut numbers = Numbers::new(&text);
    let weight = |cell| numbers.number(&format!("weight {cell} of {count}")).map(|weight| weight as f32);
    let weights: Vec<f32> = (1..=count).map(weight).collect::<Result<_>>()?;
    numbers.finish(&format!("the {count} weights that {} takes", game.name))?;
    Ok((Arc::new(Linear::new(game, Over::Cells, &weights)), rounding_warning(&weights)))
}

/// Othello's standard weighted squares.
pub fn swh(game: &Description) -> Arc<dyn Model> {
    let weights: Vec<f32> =
        (0..64).map(|square| f32::from(games::othello::standard_weight(square)) / 100.0).collect();
    Arc::new(Linear::new(game, Over::Cells, &weights))
}

/// Kalah's eight published weights.
pub fn kalah_classic(game: &Description) -> Arc<dyn Model> {
    Arc::new(Linear::new(game, Over::Features((0..8).collect()), &games::kalah::CLASSIC_WEIGHTS))
}
