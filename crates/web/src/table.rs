//! Games in play. The page holds the moves and sends them all each time, so the server holds no game.

use arena::{Arena, Player};
use base::{Result, Stream, names, refuse};
use games::position::{Line, Position};
use games::{Description, Layout, Turn, record, sgf};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::library::{Choice, Library};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Request {
    game: String,
    moves: Vec<String>,
    player: Option<Choice>,
    #[serde(default)]
    seed: u64,
}

pub fn layout(game: &Description) -> Value {
    json!({
        "name": game.name,
        "spec": game.spec,
        "seats": game.seats,
        "cells": game.cells,
        "labels": if game.labels.is_empty() { &game.cells } else { &game.labels },
        "width": game.grid().map_or(0, |grid| grid.width),
        "height": game.grid().map_or(0, |grid| grid.height),
        "pits": if let Layout::Pits(pits) = game.layout { pits } else { 0 },
        "columns": game.column_names,
        "pieces": game.contents.pieces,
        "kinds": game.contents.kinds,
    })
}

fn seat(turn: Turn) -> Option<usize> {
    if let Turn::Seat(seat) = turn { Some(seat) } else { None }
}

pub fn position(position: &dyn Position) -> Result<Value> {
    let (game, is_over) = (position.description(), position.turn() == Turn::Over);
    let is_capped = !is_over && position.history().len() >= game.ply_cap;
    let legal = position
        .legal()?
        .into_iter()
        .filter(|_| !is_capped)
        .map(|(number, name)| json!({"name": name, "cell": position.target(number)}));
    let history = position
        .history()
        .iter()
        .zip(position.movers())
        .map(|(name, &mover)| json!({"name": name, "seat": seat(mover)}));
    Ok(json!({
        "cells": position.cells(0)?,
        "scores": position.scores()?,
        "over": is_over || is_capped,
        "capped": is_capped,
        "seat": seat(position.turn()),
        "legal": legal.collect::<Vec<_>>(),
        "history": history.collect::<Vec<_>>(),
        "territory": if is_over { position.territory() } else { Vec::new() },
    }))
}

/// The position after the moves, and the cell of the last of them.
fn follow<'a>(arena: &'a dyn Arena, moves: &[String]) -> Result<(Box<dyn Position + 'a>, Option<usize>)> {
    base::within("moves", moves.len(), 0..=arena.description().ply_cap)?;
    let (mut position, mut last) = (arena.position(&Line::default())?, None);
    for (name, number) in moves.iter().zip(1..) {
        let Some((chosen, _)) = position.legal()?.into_iter().find(|(_, legal)| legal == name) else {
            refuse!("move {number}, `{}`, is illegal", names::clip(name));
        };
        last = position.target(chosen);
        position.play(chosen)?;
    }
    Ok((position, last))
}

pub fn show(library: &Library, request: &Request) -> Result<Value> {
    let arena = library.game(&request.game)?;
    let (reached, last) = follow(&*arena, &request.moves)?;
    let (mut shown, names) =
        (position(&*reached)?, arena.description().seats.iter().map(String::as_str).collect::<Vec<_>>());
    shown["last"] = json!(last);
    shown["record"] = match arena.description().komi {
        Some(_) => json!({"extension": "sgf", "text": sgf::write(&*reached, &names, None)?}),
        None => json!({"extension": "txt", "text": record::write(&*reached, 1, &names)?}),
    };
    Ok(shown)
}

/// A player's move, or a roll of the dice, with the player's score for each move if it has any. No move is a forfeit.
pub fn consult(library: &Library, request: &Request) -> Result<Value> {
    let arena = library.game(&request.game)?;
    let player =
        request.player.as_ref().map_or(Ok(Player::Random), |choice| library.player(&request.game, choice))?;
    let (reached, _) = follow(&*arena, &request.moves)?;
    let (line, legal) = (reached.line(), reached.legal()?);
    let name = |number| legal.iter().find(|(legal, _)| *legal == number).map(|(_, name)| name);
    let chosen =
        arena.choose(line, &player, &mut Stream::new(request.seed).at(line.moves.len() as u64).rng())?;
    let mut rated = arena.rate_moves(line, &player)?;
    rated.sort_by(|a, b| b.1.total_cmp(&a.1));
    let values: Vec<_> =
        rated.iter().map(|&(number, value)| json!({"name": name(number), "value": value})).collect();
    Ok(json!({"move": chosen.and_then(name), "values": values}))
}
