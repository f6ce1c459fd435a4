//! A game and a position, in the form that the page draws.

use base::Result;
use games::position::Position;
use games::secrets::Sight;
use games::{Description, Layout, Turn, diagram};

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
        has_secrets: about.has_secrets(),
        has_cards: !about.secrets.cards.is_empty(),
    }
}

/// A position for a seat's eyes. Without secrets every seat is shown the same.
pub fn position(position: &dyn Position, viewer: usize) -> Result<api::Position> {
    let mut shown = whole_position(position)?;
    if !position.description().has_secrets() {
        return Ok(shown);
    }
    let Sight { board, entries, history } = Sight::of(position, viewer)?;
    shown.cells = board;
    shown.entries = Some(entries);
    shown.history.iter_mut().zip(history).for_each(|(played, name)| played.name = name);
    if position.turn() == Turn::Over {
        shown.outcome = Some(diagram::outcome(position.description(), &shown.scores));
    } else {
        shown.scores.fill(0.0);
    }
    if position.turn() != Turn::Seat(viewer) {
        shown.legal.clear();
    }
    Ok(shown)
}

fn whole_position(position: &dyn Position) -> Result<api::Position> {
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
        entries: None,
        outcome: None,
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
