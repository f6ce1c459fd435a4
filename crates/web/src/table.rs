//! Games in play. The page holds the moves and sends them all each time, so the server holds no game.

use arena::{AnyGame, Consultation};
use base::{Result, Stream, names, refuse};
use games::position::{Line, Position};
use games::{RecordFormat, record, sgf};
use search::{Agent, SearchMemory};

use crate::api::{Advice, GameRecord, MoveValue, Request, TablePosition};
use crate::board;
use crate::library::Library;

/// The score by which an answer says that a move is proven to win, as a search of fixed depth ranks it.
const PROVEN: f64 = 1e200;

/// The position after a request's moves, with the record of the game so far.
pub fn position(library: &Library, request: &Request) -> Result<TablePosition> {
    let game = library.game(&request.game)?;
    let (position, last) = replay(&*game, &request.moves)?;
    Ok(TablePosition { position: board::position(&*position)?, last, record: record_of(&*position)? })
}

/// A player's move, or a roll of the dice, with the player's score for each move if it has any.
pub fn advice(library: &Library, request: &Request) -> Result<Advice> {
    let game = library.game(&request.game)?;
    let player = match &request.player {
        Some(choice) => library.player(&request.game, choice)?,
        None => Agent::random().clone(),
    };
    let (position, _) = replay(&*game, &request.moves)?;
    let line = position.line();
    let legal = position.legal()?;
    let name_of = |wanted| legal.iter().find(|(number, _)| *number == wanted).map(|(_, name)| name.clone());

    let mut rng = Stream::new(request.seed).at(line.moves.len() as u64).rng();
    let thinks = player.evaluator().is_some() && player.effort().is_some();
    let memory = &mut SearchMemory::default();
    let mut analysis =
        game.consult(Consultation { line, agent: &player, memory, rates_moves: thinks }, &mut rng)?;
    if !thinks {
        analysis.moves = game.rate_moves(line, &player)?;
        analysis.moves.sort_by(|a, b| b.rank.total_cmp(&a.rank));
    }
    let has_rivals = game.description().seats.len() > 1;
    let mut values = Vec::new();
    for rated in analysis.moves {
        let rank =
            if thinks && has_rivals && rated.rank.abs() >= 1.0 { rated.rank * PROVEN } else { rated.rank };
        values.push(MoveValue { name: name_of(rated.chosen), value: rank.is_finite().then_some(rank) });
    }
    Ok(Advice { chosen: analysis.choice.and_then(name_of), values })
}

/// The position after the moves, and the cell of the last of them.
fn replay<'a>(game: &'a dyn AnyGame, moves: &[String]) -> Result<(Box<dyn Position + 'a>, Option<usize>)> {
    base::within("moves", moves.len(), 0..=game.description().ply_cap)?;
    let mut position = game.position(&Line::default())?;
    let mut last_cell = None;
    for (name, number) in moves.iter().zip(1..) {
        let Some((chosen, _)) = position.legal()?.into_iter().find(|(_, legal)| legal == name) else {
            refuse!("move {number}, `{}`, is illegal", names::clip(name));
        };
        last_cell = position.target(chosen);
        position.play(chosen)?;
    }
    Ok((position, last_cell))
}

fn record_of(position: &dyn Position) -> Result<GameRecord> {
    let about = position.description();
    let players: Vec<&str> = about.seats.iter().map(String::as_str).collect();
    Ok(match about.record_format {
        RecordFormat::Sgf => GameRecord { extension: "sgf", text: sgf::write(position, &players, None)? },
        _ => GameRecord { extension: "txt", text: record::write(position, 1, &players)? },
    })
}
