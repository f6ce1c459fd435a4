//! A mancala board. The first seat's pits run along the bottom to its store on the right.

use super::shape::{Figure, Shape};
use crate::{Cell, Description};

const HEIGHT: f64 = 3.5;
const MARGIN: f64 = 0.15;
/// Each pit and store has a column 1 wide, and is a little narrower.
const PIT_WIDTH: f64 = 0.86;
const PIT_HEIGHT: f64 = 1.25;
const TOPS: [f64; 2] = [1.83, 0.42];
const SEED_RADIUS: f64 = 0.07;
const SEEDS_IN_A_ROW: usize = 4;
const SEED: &str = "#f3d9a4";

pub fn canvas(pits: usize) -> [f64; 2] {
    [(pits + 2) as f64 + 2.0 * MARGIN, HEIGHT]
}

/// `cells` is the first seat's view, and `move_on` names the move that empties one of them.
pub fn shapes(
    game: &Description,
    pits: usize,
    cells: &[Cell],
    move_on: impl Fn(usize) -> Option<String>,
) -> Vec<Shape> {
    let [width, height] = canvas(pits);
    let mut shapes = vec![Figure::Rectangle { x: 0.0, y: 0.0, width, height, radius: 0.4 }.filled("#8f5b31")];
    for (cell, &seeds) in cells.iter().enumerate().take(2 * pits + 2) {
        let (seat, place) = (cell / (pits + 1), cell % (pits + 1));
        let owner = game.seats.get(seat).map_or("", String::as_str);
        let column = if seat == 0 { place + 1 } else { pits - place };
        let x = MARGIN + column as f64 + 0.5;
        let (y, height, max_drawn, caption, name) = match place == pits {
            true => (TOPS[1], TOPS[0] + PIT_HEIGHT - TOPS[1], 44, owner.to_owned(), "store".to_owned()),
            false => (TOPS[seat], PIT_HEIGHT, 12, (place + 1).to_string(), format!("pit {}", place + 1)),
        };
        let hollow = Figure::Rectangle { x: x - PIT_WIDTH / 2.0, y, width: PIT_WIDTH, height, radius: 0.34 };
        let name = Some(format!("{owner}'s {name}, {seeds} seeds"));
        shapes.push(Shape { stands_for: move_on(cell), name, ..hollow.filled("#57351a") });
        shapes.extend(heap(x, y + 0.26, (seeds as usize).min(max_drawn)));
        let count = Figure::Text { x, y: y + height - 0.26, size: 0.3, text: seeds.to_string() };
        shapes.extend((seeds > 0).then(|| count.filled("#fff")));
        let y = if seat == 0 { HEIGHT - 0.21 } else { 0.22 };
        shapes.push(Figure::Text { x, y, size: 0.22, text: caption }.filled("#fff3da"));
    }
    shapes
}

/// Rows of seeds, from `top` down, each centred on `middle`.
fn heap(middle: f64, top: f64, seeds: usize) -> impl Iterator<Item = Shape> {
    let step = 2.4 * SEED_RADIUS;
    (0..seeds).map(move |seed| {
        let row = seed / SEEDS_IN_A_ROW;
        let in_row = (seeds - row * SEEDS_IN_A_ROW).min(SEEDS_IN_A_ROW);
        let x = middle + step * ((seed % SEEDS_IN_A_ROW) as f64 - (in_row - 1) as f64 / 2.0);
        Figure::Circle { x, y: top + step * row as f64, radius: SEED_RADIUS }.filled(SEED)
    })
}
