//! A game and a position, in the form that the page draws.

use base::Result;
use games::drawing::{CountStyle, Drawing};
use games::position::Position;
use games::secrets::Sight;
use games::tableau::Tableau;
use games::{Description, Layout, Turn, diagram};

use crate::api::{self, LegalMove};
use crate::naming::Naming;
use crate::{appearance, history};

pub fn layout(about: &Description, naming: &Naming) -> api::Game {
    let mut drawing = Drawing::of(about);
    drawing.pips = drawing.pips.or(Some(naming.has_pips));
    if let Some(grid) =
        about.grid().filter(|_| naming.counts_rows_upwards && about.drawing.cell_names.is_empty())
    {
        drawing.cell_names = drawing.cell_names.chunks(grid.width).rev().flatten().cloned().collect();
    }
    let shows_rolls = naming.has_rolls_off_the_board || drawing.pips == Some(true);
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
        appearance: appearance::of(about, &drawing),
        has_secrets: about.has_secrets(),
        has_cards: !about.secrets.cards.is_empty(),
        drawing,
        counts: Tableau::of(about).counts,
        cards: about.secrets.cards.clone(),
        shows_rolls,
        numbering: naming.numbering,
        common_moves: naming.common_moves.clone(),
    }
}

/// A position for a seat's eyes. Without secrets only its shapes may depend on the seat.
pub fn position(position: &dyn Position, viewer: usize) -> Result<api::Position> {
    let about = position.description();
    let has_ended = position.turn() == Turn::Over;
    let is_capped = !has_ended && position.history().len() >= about.ply_cap;
    let sight = Sight::of(position, viewer)?;
    let mut scores = position.scores()?;
    if about.has_secrets() && !has_ended {
        scores.fill(0.0);
    }
    let may_see_moves = !is_capped && (!about.has_secrets() || position.turn() == Turn::Seat(viewer));
    let cells =
        if about.has_secrets() { about.grid().map_or(0, |grid| grid.cells()) } else { about.cells.len() };
    let (shapes, drawing_error) = match position.shapes(viewer) {
        Ok(shapes) => (shapes, None),
        // An error names the moves that led to it, and some of those are hidden.
        Err(error) => (Vec::new(), Some(without_secrets(about, &error))),
    };
    Ok(api::Position {
        cells: sight.contents[..cells].iter().map(|content| content.unwrap_or(0)).collect(),
        shapes,
        drawing_error,
        result: has_ended.then(|| diagram::result(about, &scores)),
        entries: about.has_secrets().then(|| Tableau::of(about).entries(&sight.contents)),
        outcome: (about.has_secrets() && has_ended).then(|| diagram::outcome(about, &scores)),
        over: has_ended || is_capped,
        capped: is_capped,
        seat: history::seat_of(position.turn()),
        legal: if may_see_moves { legal_moves(position, &scores)? } else { Vec::new() },
        history: history::of(position, &sight)?,
        territory: if has_ended { position.territory() } else { Vec::new() },
        dead: Vec::new(),
        contents: sight.contents,
        scores,
    })
}

fn without_secrets(about: &Description, error: &base::Error) -> String {
    let message = error.to_string();
    match message.rsplit_once(" (after ").filter(|_| about.has_secrets()) {
        Some((cause, _)) => cause.to_owned(),
        None => message,
    }
}

/// Whether a row of a sheet has a move's name. Those have dashes for spaces.
fn is_named(row: &str, name: &str) -> bool {
    row.to_lowercase().replace(' ', "-") == name.to_lowercase()
}

fn legal_moves(position: &dyn Position, scores: &[f64]) -> Result<Vec<LegalMove>> {
    let about = position.description();
    let sheets = about.drawing.counts.values().filter(|hints| hints.style == Some(CountStyle::Sheet));
    let rows: Vec<&String> = sheets.flat_map(|hints| &hints.names).collect();
    let mut legal = Vec::new();
    for (chosen, name) in position.legal()? {
        let mut gain = None;
        if let Turn::Seat(seat) = position.turn()
            && !about.has_secrets()
            && rows.iter().any(|row| is_named(row, &name))
        {
            gain = Some(position.scores_after(chosen)?[seat] - scores[seat]);
        }
        legal.push(LegalMove { name, cell: position.target(chosen), gain });
    }
    Ok(legal)
}
