//! Games in play. The page holds the moves and sends them all each time, so the server holds no game.

use arena::etiquette::{self, Manners};
use arena::{AnyGame, Consultation};
use base::{Result, Stream, names, refuse};
use games::position::{Line, Position};
use games::secrets::UNSEEN;
use games::{RecordFormat, Turn, record, sgf};
use search::{Agent, SearchMemory};

use crate::api::{Advice, GameRecord, MoveValue, Request, TablePosition};
use crate::board;
use crate::library::Library;
use crate::veil::{Place, is_token};

/// The score by which an answer says that a move is proven to win, as a search of fixed depth ranks it.
const PROVEN: f64 = 1e200;
/// The mean of fewer playouts than this is not worth showing.
const MIN_VISITS: u32 = 10;

/// The position after a request's moves, with the record of the game so far.
pub fn position(library: &Library, request: &Request) -> Result<TablePosition> {
    let game = library.game(&request.game)?;
    let (position, last) = replay(library, &*game, request)?;
    let shown = board::position(&*position, viewer(request))?;
    if game.description().has_secrets() && position.turn() != Turn::Over {
        let seen: Vec<&str> = shown.history.iter().map(|played| played.name.as_str()).collect();
        let text = format!("# An unfinished game, with ? for each hidden move\n{}\n", seen.join(" "));
        let last = last.filter(|_| seen.last() != Some(&UNSEEN));
        return Ok(TablePosition { position: shown, last, record: GameRecord { extension: "txt", text } });
    }
    let mut table = TablePosition { position: shown, last, record: record_of(&*position)? };
    if let Some(choice) =
        request.player.as_ref().filter(|_| request.etiquette == Some(true) && position.turn() == Turn::Over)
    {
        let judge = library.player(&request.game, choice)?;
        if etiquette::applies(&*game, &judge) {
            let count = etiquette::count(&*game, position.line(), &judge)?;
            let players: Vec<&str> = game.description().seats.iter().map(String::as_str).collect();
            table.record.text = sgf::write_counted(&*position, &players, &count)?;
            table.position.dead = count.dead_stones();
            table.position.scores = count.scores.to_vec();
            table.position.territory = count.territory;
        }
    }
    Ok(table)
}

/// A player's move, or a roll of the dice, with the player's score for each move if it has any.
pub fn advice(library: &Library, request: &Request) -> Result<Advice> {
    let game = library.game(&request.game)?;
    let player = match &request.player {
        Some(choice) => library.player(&request.game, choice)?,
        None => Agent::random().clone(),
    };
    let (position, _) = replay(library, &*game, request)?;
    let line = position.line();
    let legal = position.legal()?;
    let name_of = |wanted| legal.iter().find(|(number, _)| *number == wanted).map(|(_, name)| name.clone());

    if game.description().has_secrets() && position.turn() != Turn::Seat(viewer(request)) {
        let place = place(request, request.moves.len());
        let mut rng = Stream::new(library.veil.seed(place, request.seed)).rng();
        let name = game.choose(line, &player, &mut rng)?.and_then(name_of);
        let chosen = name.map(|name| library.veil.token(place, request.seed, &name));
        return Ok(Advice { chosen, resigns: false, values: Vec::new() });
    }

    let mut rng = Stream::new(request.seed).at(line.moves.len() as u64).rng();
    let has_patterns = player.patterns().is_some();
    let thinks = has_patterns || player.evaluator().is_some() && player.effort().is_some();
    let has_manners = request.etiquette == Some(true) && etiquette::applies(&*game, &player);
    let memory = &mut SearchMemory::default();
    let consultation = Consultation { line, agent: &player, memory, rates_moves: thinks };
    let mut analysis = match has_manners {
        true => etiquette::consult(&*game, consultation, Manners::USUAL, &mut rng)?,
        false => game.consult(consultation, &mut rng)?,
    };
    if !thinks {
        analysis.moves = game.rate_moves(line, &player)?;
        analysis.moves.sort_by(|a, b| b.rank.total_cmp(&a.rank));
    }
    let can_prove = game.description().seats.len() > 1 && !game.description().has_secrets();
    let mut values = Vec::new();
    for rated in analysis
        .moves
        .into_iter()
        .filter(|rated| !has_patterns || rated.visits.is_none_or(|visits| visits >= MIN_VISITS))
    {
        let rank = match has_patterns {
            true => rated.value.map_or(rated.rank, search::Value::get),
            false if thinks && can_prove && rated.rank.abs() >= 1.0 => rated.rank * PROVEN,
            false => rated.rank,
        };
        values.push(MoveValue { name: name_of(rated.chosen), value: rank.is_finite().then_some(rank) });
    }
    let resigns = has_manners && analysis.choice.is_none() && position.turn() != Turn::Over;
    Ok(Advice { chosen: analysis.choice.and_then(name_of), resigns, values })
}

fn viewer(request: &Request) -> usize {
    request.viewer.unwrap_or(0)
}

fn place(request: &Request, ply: usize) -> Place<'_> {
    Place { game: &request.game, viewer: viewer(request), moves: &request.moves[..ply] }
}

/// The position after a request's moves, and the cell of the last of them.
fn replay<'a>(
    library: &Library,
    game: &'a dyn AnyGame,
    request: &Request,
) -> Result<(Box<dyn Position + 'a>, Option<usize>)> {
    let about = game.description();
    base::within("moves", request.moves.len(), 0..=about.ply_cap)?;
    base::within("viewer", viewer(request), 0..=about.seats.len() - 1)?;
    let mut has_secrets = false;
    let mut position = game.position(&Line::default())?;
    let mut last_cell = None;
    for (name, number) in request.moves.iter().zip(1..) {
        let is_veiled = about.has_secrets() && is_token(name);
        // Whether a name was legal for another seat would tell of its hand.
        if has_secrets && !is_veiled && position.turn() != Turn::Seat(viewer(request)) {
            refuse!("move {number} is not the viewer's, so it must be a token from the server");
        }
        has_secrets |= is_veiled;
        let is_meant = |legal: &str| match is_veiled {
            true => library.veil.stands_for(place(request, number - 1), name, legal),
            false => legal == name,
        };
        let Some((chosen, _)) = position.legal()?.into_iter().find(|(_, legal)| is_meant(legal)) else {
            if is_veiled {
                refuse!(
                    "this game was dealt for another seat, or before the server last started; begin a new game"
                );
            }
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
