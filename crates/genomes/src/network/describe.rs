//! A perceptron for a person to read: how its value responds to each cell, and what its busiest units look at.
//!
//! Its weights say little by themselves, so both are measured on positions from its own play.

use std::sync::Arc;

use arena::AnyGame;
use base::Result;
use base::text::{counted, table};
use games::{Cell, Description, diagram};
use search::{Batch, Evaluator, Policy, Value};

use super::perceptron::Perceptron;
use crate::own_play;
use crate::perspective::{self, LEAD_BANDS_A_SIDE};
use crate::picture::{Map, Picture, View};

/// Games are played until there are this many positions, or this many games.
const POSITIONS: usize = 400;
const MAX_GAMES: u64 = 20;
const UNITS_DRAWN: usize = 12;

pub fn summary(network: &Perceptron, game: &Description) -> String {
    let shape = network.shape();
    format!(
        "A neural network of {}, {} and {}.{}\n",
        counted(shape.rows as u64 - 1, "input"),
        counted(shape.plan.hidden as u64, "hidden unit"),
        counted(network.weights.len() as u64, "weight"),
        perspective::describe(network.inputs(), game),
    )
}

pub fn text(network: &Perceptron, arena: &dyn AnyGame) -> Result<String> {
    let game = arena.description();
    let sample = sample(network, arena)?;
    let mut text = summary(network, game);
    if sample.rows() == 0 {
        return Ok(text);
    }
    let effects = Effects::of(network, &sample, game);
    text += &format!("\nOn average over {} from its own play:\n", counted(sample.rows() as u64, "position"));
    if let Some(grid) = game.grid() {
        let largest = effects.board.iter().fold(1e-9, |largest: f64, effect| largest.max(effect.abs()));
        let board = diagram::grid(game, grid, |cell| {
            ((100.0 * effects.board[cell] / largest).round() as i32).to_string()
        });
        text += &format!("\nThe worth of {} (the largest is 100):\n{board}", contrast(game));
    }
    if !effects.counts.is_empty() {
        let rows: Vec<_> =
            effects.counts.iter().map(|(name, effect)| vec![name.clone(), format!("{effect:+.4}")]).collect();
        text += &format!("\n{}:\n{}", one_more(game), table(&rows, 1));
    }
    Ok(text)
}

pub fn pictures(network: &Perceptron, arena: &dyn AnyGame) -> Result<Vec<Picture>> {
    let game = arena.description();
    let sample = sample(network, arena)?;
    let mut pictures = Vec::new();
    if sample.rows() == 0 {
        return Ok(pictures);
    }
    let Effects { board, counts } = Effects::of(network, &sample, game);
    if !board.is_empty() {
        let maps = vec![Map { title: String::new(), values: used_only(board.into_iter(), game) }];
        pictures.push(
            View::Heat { maps, left_out: 0 }.titled(format!("The average worth of {}", contrast(game))),
        );
    }
    if !counts.is_empty() {
        pictures.push(View::Bars { bars: counts }.titled(one_more(game)));
    }
    let maps =
        busiest_units(network, &sample).into_iter().map(|unit| unit_map(network, unit, game)).collect();
    let left_out = network.shape.plan.hidden.saturating_sub(UNITS_DRAWN);
    pictures.push(View::Heat { maps, left_out }.titled("What the hidden units that matter most look at"));
    Ok(pictures)
}

fn contrast(game: &Description) -> &'static str {
    match (game.contents.pieces > 0, game.seats.len()) {
        (true, 1) => "a piece over an empty cell",
        (true, _) => "my piece over theirs",
        (false, _) => "one more in a cell",
    }
}

fn one_more(game: &Description) -> &'static str {
    if game.seats.len() == 1 {
        "What one more of each adds to the score that it expects"
    } else {
        "What one more of each adds to its chance of winning"
    }
}

fn used_only(values: impl Iterator<Item = f64>, game: &Description) -> Vec<Option<f64>> {
    values.enumerate().map(|(cell, value)| game.topology.is_used(cell).then_some(value)).collect()
}

/// Positions that the network reaches against itself, spread evenly over its games.
fn sample(network: &Perceptron, arena: &dyn AnyGame) -> Result<Batch> {
    let copy = Perceptron::from_integers(network.shape.clone(), network.weights.clone(), network.scales);
    own_play::positions(Policy::from_evaluator(Arc::new(copy)), arena, POSITIONS, MAX_GAMES)
}

/// How the network's mean value responds to a change in one cell.
struct Effects {
    /// For each cell of the grid, if there is one.
    board: Vec<f64>,
    /// For each other cell and for the lead, by name.
    counts: Vec<(String, f64)>,
}

impl Effects {
    fn of(network: &Perceptron, sample: &Batch, game: &Description) -> Self {
        let mut board: Vec<f64> =
            (0..game.cells.len()).map(|cell| effect(network, sample, cell, game)).collect();
        let on_grid = game.grid().map_or(0, |grid| grid.cells());
        let mut counts: Vec<_> =
            game.cells[on_grid..].iter().cloned().zip(board.split_off(on_grid)).collect();
        // It has learned nothing of a count that is always the same when it looks.
        let mut varies = (on_grid..game.cells.len()).map(|cell| {
            sample
                .cells
                .iter()
                .skip(cell)
                .step_by(game.cells.len())
                .any(|&content| content != sample.cells[cell])
        });
        counts.retain(|_| varies.next() == Some(true));
        if network.inputs().lead {
            let band = network.shape.plan.lead / LEAD_BANDS_A_SIDE as f64;
            let with_lead = |change: f64| {
                let leads = sample.leads.iter().map(|lead| lead + change).collect();
                mean_value(network, &Batch { leads, ..sample.clone() }, game)
            };
            counts
                .push(("lead in the score".to_owned(), (with_lead(band) - with_lead(-band)) / (2.0 * band)));
        }
        Self { board, counts }
    }
}

/// The mean score that the network expects, or its mean share of first place.
fn mean_value(network: &Perceptron, batch: &Batch, game: &Description) -> f64 {
    let seats = game.seats.len();
    let mut outputs = Vec::new();
    network.score(batch, &mut outputs);
    let total: f64 =
        outputs.iter().map(|output| Value::of_estimate(output / network.unit(), seats).get()).sum();
    total / outputs.len() as f64 / if seats == 1 { 1.0 } else { 2.0 }
}

/// The two contents of a cell of pieces that [`contrast`] compares.
fn contrasted_pieces(game: &Description) -> [Cell; 2] {
    [if game.seats.len() == 1 { 0 } else { 1 + game.contents.kinds as Cell }, 1]
}

fn effect(network: &Perceptron, sample: &Batch, cell: usize, game: &Description) -> f64 {
    let value_with = |change: &dyn Fn(Cell) -> Cell| {
        let mut changed = sample.clone();
        for content in changed.cells.iter_mut().skip(cell).step_by(game.cells.len()) {
            *content = change(*content);
        }
        mean_value(network, &changed, game)
    };
    if game.contents.holds_piece(cell) {
        let [worse, better] = contrasted_pieces(game);
        return value_with(&|_| better) - value_with(&|_| worse);
    }
    let channel = network.shape.channels[cell];
    let band = channel.digit.width as Cell;
    // A count at its highest cannot rise, so it is compared with one less.
    let lower = |content: Cell| content.min(band * (channel.top() as Cell - 1)).max(0);
    (value_with(&|content| lower(content) + band) - value_with(&lower)) / f64::from(band)
}

/// The hidden units whose part of the output varies most, that one first.
fn busiest_units(network: &Perceptron, sample: &Batch) -> Vec<usize> {
    let mut moments = vec![[0.0; 2]; network.shape.plan.hidden];
    network.for_each_row(sample, |sums| {
        for (([total, squares], &sum), &weight) in moments.iter_mut().zip(sums).zip(network.outgoing()) {
            let part = f64::from(sum.max(0)) * f64::from(weight);
            *total += part;
            *squares += part * part;
        }
    });
    let spread = |&unit: &usize| moments[unit][1] - moments[unit][0].powi(2) / sample.rows() as f64;
    let mut units: Vec<usize> = (0..moments.len()).collect();
    units.sort_by(|a, b| spread(b).total_cmp(&spread(a)));
    units.truncate(UNITS_DRAWN);
    units
}

/// What each cell adds to the output through one unit, while that is on: a piece by [`contrast`], and a count from
/// its lowest to its highest.
fn unit_map(network: &Perceptron, unit: usize, game: &Description) -> Map {
    let hidden = network.shape.plan.hidden;
    let through_unit = |cell: usize| {
        let channel = network.shape.channels[cell];
        let sum_at = |content: Cell| {
            network.table()[(channel.first_level + channel.digit.of(content) as usize) * hidden + unit]
        };
        let [low, high] =
            if game.contents.holds_piece(cell) { contrasted_pieces(game) } else { [0, Cell::MAX] };
        f64::from(sum_at(high) - sum_at(low)) * f64::from(network.outgoing()[unit]) / network.unit()
    };
    let drawn = game.grid().map_or(game.cells.len(), |grid| grid.cells());
    Map { title: format!("Unit {}", unit + 1), values: used_only((0..drawn).map(through_unit), game) }
}
