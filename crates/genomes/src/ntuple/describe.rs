//! A network for a person to read: its tuples, and the main effect of each cell.
//!
//! A main effect averages over all that the tuple's other cells could hold, however seldom that comes up in play.

use base::text::{counted, grouped, table};
use games::{Description, diagram};

use super::flags;
use super::network::Network;
use super::plan::Plan;
use crate::perspective;
use crate::picture::{Map, Picture, View};
use crate::quantise::readable;

const MAX_TUPLES_LISTED: usize = 64;
const MAX_TUPLES_DRAWN: usize = 36;

pub fn summary(network: &Network, game: &Description) -> String {
    let Plan { phases, parity, tuples, .. } = &network.shape.plan;
    format!(
        "An n-tuple network of {}, {} and {}. A position takes {}.{}{}\n",
        counted(tuples.len() as u64, "tuple"),
        counted(*phases as u64, "phase"),
        counted(network.weights().len() as u64, "weight"),
        counted(network.shape.active_weights as u64, "look-up"),
        if *parity { " Odd and even numbers of pieces have weights of their own." } else { "" },
        perspective::describe(&network.shape.inputs, game),
    )
}

pub fn details(network: &Network, game: &Description) -> String {
    let phases = &network.shape.plan.phases;
    let mut text = format!("\n{}", tuple_table(network, game));
    if reads_only_hashes(network, game) {
        return text;
    }
    for (bank, phase) in bank_of_each_phase(network).zip(1..) {
        let effects = cell_effects(network, bank, game);
        let largest = effects.iter().fold(1e-9, |largest: f64, effect| largest.max(effect.abs()));
        let board =
            diagram::draw(game, |cell| ((100.0 * effects[cell] / largest).round() as i32).to_string());
        let when = if *phases == 1 { String::new() } else { format!(", in phase {phase} of {phases}") };
        text += &format!("\nThe average worth of {}{when} (the largest is 100):\n{board}", contrast(game));
    }
    text
}

/// The digits of a hash mean nothing one by one, so they have no effects to show.
fn reads_only_hashes(network: &Network, game: &Description) -> bool {
    network
        .shape
        .plan
        .tuples
        .iter()
        .all(|tuple| tuple.images[0].iter().all(|cell| game.hash_cells.contains(cell)))
}

/// Each tuple's cells, its number of images and the range of its weights.
fn tuple_table(network: &Network, game: &Description) -> String {
    let shape = network.shape();
    let tuples = &shape.plan.tuples;
    let game = flags::game_with(&shape.plan.flags, game);
    let has_evolved = tuples.iter().any(|tuple| tuple.origin.is_some());
    let mut rows = vec![["tuple", "placings", "lowest", "highest"].map(str::to_owned).to_vec()];
    if has_evolved {
        rows[0].extend(["phases", "joined in", "explained"].map(str::to_owned));
    }
    let explains = |place: usize| tuples[place].origin.as_ref().map_or(0.0, |origin| origin.explains);
    let mut places: Vec<usize> = (0..tuples.len()).collect();
    places.sort_by(|&a, &b| explains(b).total_cmp(&explains(a)));
    for place in places.into_iter().take(MAX_TUPLES_LISTED) {
        let tuple = &tuples[place];
        let offset = shape.offsets[place];
        let banks = network.weights().chunks(shape.bank_size());
        let weights = banks.flat_map(|bank| &bank[offset..offset + tuple.entries()]).copied();
        let lowest = readable(weights.clone().min().unwrap_or(0), network.scale);
        let highest = readable(weights.max().unwrap_or(0), network.scale);
        let mut row = vec![tuple.name(&game), tuple.images.len().to_string(), lowest, highest];
        if let Some(origin) = &tuple.origin {
            row.push(format!("{}{}", tuple.timing.phases, if tuple.timing.parity { ", parity" } else { "" }));
            row.push(grouped(origin.generation));
            row.extend((origin.explains > 0.0).then(|| format!("{:.1}%", 100.0 * origin.explains)));
        }
        rows.push(row);
    }
    if tuples.len() > MAX_TUPLES_LISTED {
        rows.push(vec![format!("and {} more", tuples.len() - MAX_TUPLES_LISTED)]);
    }
    table(&rows, 1)
}

pub fn pictures(network: &Network, game: &Description) -> Vec<Picture> {
    if reads_only_hashes(network, game) {
        return Vec::new();
    }
    let Plan { phases, tuples, .. } = &network.shape.plan;
    let mut by_phase = Vec::new();
    for (bank, phase) in bank_of_each_phase(network).zip(1..) {
        let title = if *phases == 1 { String::new() } else { format!("Phase {phase}") };
        by_phase
            .push(Map { title, values: cell_effects(network, bank, game).into_iter().map(Some).collect() });
    }
    // Staggered tilings share their cells, and one stands for them all.
    let distinct =
        (0..tuples.len()).filter(|&index| index == 0 || tuples[index].images != tuples[index - 1].images);
    let left_out = distinct.clone().count().saturating_sub(MAX_TUPLES_DRAWN);
    let by_tuple = distinct.take(MAX_TUPLES_DRAWN).map(|index| tuple_map(network, index, game)).collect();
    vec![
        View::Heat { maps: by_phase, left_out: 0 }.titled(format!("The average worth of {}", contrast(game))),
        View::Heat { maps: by_tuple, left_out }.titled("The same, tuple by tuple"),
    ]
}

/// The effects of the cells of one tuple's first image, averaged over the phases.
pub fn tuple_map(network: &Network, index: usize, game: &Description) -> Map {
    let plan = &network.shape.plan;
    let images = &plan.tuples[index].images;
    let mut values = vec![None; game.cells.len()];
    // Flags are not drawn.
    for (place, &cell) in images[0].iter().enumerate().filter(|&(_, &cell)| cell < plan.cells) {
        let total: f64 =
            bank_of_each_phase(network).map(|bank| effect(network, bank, index, place, game)).sum();
        values[cell] = Some(total / plan.phases as f64);
    }
    Map { title: counted(images.len() as u64, "placing"), values }
}

/// Where a phase has several banks, the one with the most weights that are not 0 stands for them all.
fn bank_of_each_phase(network: &Network) -> impl Iterator<Item = &[i16]> {
    let size = network.shape.bank_size();
    let zeros = |bank: &&[i16]| bank.iter().filter(|&&weight| weight == 0).count();
    network
        .weights()
        .chunks(network.weights().len() / network.shape.plan.phases)
        .filter_map(move |banks| banks.chunks(size).min_by_key(zeros))
}

/// What an effect compares, in words.
fn contrast(game: &Description) -> &'static str {
    if game.contents.pieces > 0 && game.seats.len() > 1 {
        "my piece over theirs"
    } else {
        "a full cell over an empty one"
    }
}

/// How much more the tuple with this index likes one of its cells to hold my piece than theirs, or to be full than
/// empty, on average.
fn effect(network: &Network, bank: &[i16], index: usize, place: usize, game: &Description) -> f64 {
    let tuple = &network.shape.plan.tuples[index];
    let table = &bank[network.shape.offsets[index]..][..tuple.entries()];
    let base = tuple.digits[place].base as usize;
    let stride = tuple.digits[place + 1..].iter().map(|digit| digit.base as usize).product();
    let sum_where = |digit: usize| {
        let entries = table.chunks(stride).skip(digit).step_by(base).flatten();
        entries.map(|&weight| f64::from(weight)).sum::<f64>()
    };
    let is_contested = game.contents.holds_piece(tuple.images[0][place]) && game.seats.len() > 1;
    let difference = if is_contested {
        sum_where(1) - sum_where(1 + game.contents.kinds)
    } else {
        sum_where(base - 1) - sum_where(0)
    };
    difference / (tuple.entries() / base) as f64 / network.scale
}

/// The sum of every image's [`effect`], cell by cell.
fn cell_effects(network: &Network, bank: &[i16], game: &Description) -> Vec<f64> {
    let mut effects = vec![0.0; game.cells.len()];
    for (index, tuple) in network.shape.plan.tuples.iter().enumerate() {
        for place in 0..tuple.digits.len() {
            let effect = effect(network, bank, index, place, game);
            for image in tuple.images.iter().filter(|image| image[place] < game.cells.len()) {
                effects[image[place]] += effect;
            }
        }
    }
    effects
}
