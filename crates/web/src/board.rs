//! A game and a position, in the form that the page draws.

use base::Result;
use games::position::Position;
use games::{Description, Layout, Turn};

use crate::api::{self, LegalMove, PlayedMove};

pub fn layout(about: &Description) -> api::Game {
    let labels = if about.labels.is_empty() { &about.cells } else { &about.labels };
    api::Game {
        name: about.name.clone(),
        spec: about.spec.clone(),
        seats: about.seats.clone(),
        cells: about.cells.clone(),
        labels: labels.clone(),
        width: about.grid().map_or(0, |grid| grid.width),
        height: about.grid().map_or(0, |grid| grid.height),
        pits: if let Layout::Pits(pits) = about.layout { pits } else { 0 },
        columns: about.column_names.clone(),
        pieces: about.contents.pieces,
        kinds: about.contents.kinds,
        unused: about.topology.unused.clone(),
        has_gravity: about.has_gravity,
        appearance: about.appearance.clone(),
    }
}

pub fn position(position: &dyn Position) -> Result<api::Position> {
    let has_ended = position.turn() == Turn::Over;
    let is_capped = !has_ended && position.history().len() >= position.description().ply_cap;
    let mut legal = Vec::new();
    if !is_capped {
        for (number, name) in position.legal()? {
            legal.push(LegalMove { name, cell: position.target(number) });
        }
    }
    let mut history = Vec::new();
    for (name, &mover) in position.history().iter().zip(position.movers()) {
        history.push(PlayedMove { name: name.clone(), seat: seat_of(mover) });
    }
    Ok(api::Position {
        cells: position.cells(0)?,
        scores: position.scores()?,
        over: has_ended || is_capped,
        capped: is_capped,
        seat: seat_of(position.turn()),
        legal,
        history,
        territory: if has_ended { position.territory() } else { Vec::new() },
        dead: Vec::new(),
    })
}

fn seat_of(turn: Turn) -> Option<usize> {
    if let Turn::Seat(seat) = turn { Some(seat) } else { None }
}
