//! How a game looks where its hints are silent, by its seats' names and its declared layout.

use super::colour::Colour;
use super::hints::{BoardStyle, Drawing, Piece, PieceShape};
use super::pits;
use crate::{Description, Grid, Layout};

/// With one seat the kinds of piece need no owner's colour, so each has its own.
const TILES: [&str; 8] =
    ["#f3e3b5", "#f6c177", "#ee8a5b", "#d9586b", "#a565c2", "#5b7fd6", "#35a8b9", "#4caf72"];
const NEUTRAL: &str = "#8a7a66";

impl Drawing {
    /// A game's hints, with a title, seats' colours, a style of board and every piece filled in.
    pub fn of(game: &Description) -> Self {
        let mut drawing = game.drawing.clone();
        if drawing.title.is_empty() {
            drawing.title.clone_from(&game.name);
        }
        drawing.colours = Self::seat_colours(game);
        if drawing.regions.is_empty() {
            drawing.regions.clone_from(&game.topology.regions);
        }
        drawing.unused.extend(&game.topology.unused);
        if let Layout::Pits(count) = game.layout {
            drawing.canvas = Some(pits::canvas(count));
        }
        if let Some(grid) = game.grid() {
            drawing.board = drawing.board.or_else(|| Some(board_style(game, grid)));
            if drawing.board == Some(BoardStyle::Points) && drawing.lines.is_empty() {
                drawing.lines = links(game, grid);
            }
            if drawing.cell_names.is_empty() {
                drawing.cell_names = game.cells[..grid.cells()].to_vec();
            }
        }
        if game.contents.pieces > 0 {
            let hinted = |index: usize| game.drawing.pieces.get(index).cloned().unwrap_or_default();
            let filled = |index| filled_piece(game, &drawing.colours, index, hinted(index));
            drawing.pieces = (0..game.levels(0) - 1).map(filled).collect();
        }
        drawing
    }

    pub fn seat_colours(game: &Description) -> Vec<Colour> {
        if game.drawing.colours.is_empty() {
            Colour::of_seats(&game.seats)
        } else {
            game.drawing.colours.clone()
        }
    }
}

/// Declared neighbours say what kind of board it is.
fn board_style(game: &Description, grid: Grid) -> BoardStyle {
    let declared = &game.topology.neighbours;
    let is_tiling = |steps: &[(isize, isize)]| {
        declared.iter().enumerate().all(|(cell, around)| {
            let both_ways = steps.iter().flat_map(|&(columns, rows)| [(columns, rows), (-columns, -rows)]);
            let mut expected: Vec<usize> =
                both_ways.filter_map(|(columns, rows)| grid.step(cell, columns, rows)).collect();
            expected.sort_unstable();
            expected == *around
        })
    };
    if !game.drawing.lines.is_empty() || !game.drawing.places.is_empty() {
        BoardStyle::Points
    } else if is_tiling(&[(1, 0), (0, 1)]) || is_tiling(&[(1, 0), (0, 1), (1, 1), (-1, 1)]) {
        BoardStyle::Squares
    } else if is_tiling(&[(1, 1), (-1, 1)]) {
        BoardStyle::Chequered
    } else if is_tiling(&[(1, 0), (0, 1), (-1, 1)]) {
        BoardStyle::Hexagons
    } else {
        BoardStyle::Points
    }
}

/// A line between each two cells that are declared to touch, or else that share a side.
fn links(game: &Description, grid: Grid) -> Vec<Vec<usize>> {
    let is_used = |cell: usize| game.topology.is_used(cell) && !game.drawing.unused.contains(&cell);
    let mut links = Vec::new();
    for cell in (0..grid.cells()).filter(|&cell| is_used(cell)) {
        let sides = || [grid.step(cell, 1, 0), grid.step(cell, 0, 1)].into_iter().flatten().collect();
        let around: Vec<usize> = game.topology.neighbours.get(cell).cloned().unwrap_or_else(sides);
        links.extend(
            around.into_iter().filter(|&other| other > cell && is_used(other)).map(|other| vec![cell, other]),
        );
    }
    links
}

/// The piece that a cell holds as `index + 1`.
fn filled_piece(game: &Description, colours: &[Colour], index: usize, hinted: Piece) -> Piece {
    let kinds = game.contents.kinds;
    let (seat, kind) = (index / kinds, index % kinds);
    let (shape, colour, number) = match game.seats.get(seat) {
        None => {
            let kind = index - game.owned_kinds() as usize;
            (PieceShape::Square, Colour::of(NEUTRAL), (game.neutral_kinds > 1).then_some(kind + 1))
        }
        Some(_) if game.seats.len() == 1 && kinds > 1 => {
            (PieceShape::Tile, Colour::of(TILES[kind % TILES.len()]), Some(kind + 1))
        }
        Some(name) => {
            let shape = match name.to_lowercase().as_str() {
                "x" | "cross" | "crosses" if kinds == 1 => PieceShape::Cross,
                "o" | "nought" | "noughts" if kinds == 1 => PieceShape::Ring,
                _ => PieceShape::Disc,
            };
            // Of two kinds the first is most often the common one, which reads better plain.
            (shape, colours[seat].clone(), (kinds > 2 || kind > 0).then_some(kind + 1))
        }
    };
    let is_told_apart =
        hinted.shape.is_some_and(|shape| shape != PieceShape::Text) || hinted.colour.is_some();
    Piece {
        shape: hinted.shape.or(Some(shape)),
        colour: hinted.colour.or(Some(colour)),
        label: hinted.label.or(number.filter(|_| !is_told_apart).map(|number| number.to_string())),
        name: hinted.name,
    }
}
