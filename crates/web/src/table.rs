//! Games in play. The page holds the moves and sends them all each time, so the server holds no game.

use arena::etiquette::{self, Manners};
use arena::{AnyGame, Consultation};
use base::{Cancel, Result, Stream, names, refuse};
use games::position::{Line, Position};
use games::secrets::UNSEEN;
use games::{Description, Move, RecordFormat, Turn, diagram, record, sgf};
use search::{Agent, SearchMemory};

use crate::api::{Advice, GameRecord, MoveValue, Request, TablePosition};
use crate::library::Library;
use crate::veil::{Place, is_token};
use crate::{board, players};

/// The score by which an answer says that a move is proven to win, as a search of fixed depth ranks it.
const PROVEN: f64 = 1e200;
/// The mean of fewer playouts than this is not worth showing.
const MIN_VISITS: u32 = 10;

/// The position after a request's moves, with the record of the game so far.
pub fn position(library: &Library, request: &Request, cancel: &Cancel) -> Result<TablePosition> {
    let loaded = library.game(&request.game, &request.options)?;
    let game = &*loaded.rules;
    let about = game.description();
    let (position, last) = replay(library, game, request, request.lenient == Some(true))?;
    let mut shown = board::position(&*position, viewer(request))?;
    let (names, seated) = match &request.seats {
        Some(seats) => {
            base::within("seats", seats.len(), about.seats.len()..=about.seats.len())?;
            seats.iter().map(|choice| players::seated(library, &loaded, choice.as_ref(), cancel)).unzip()
        }
        None => (about.seats.clone(), Vec::new()),
    };
    let names: Vec<&str> = names.iter().map(String::as_str).collect();
    if about.has_secrets() && position.turn() != Turn::Over {
        let seen: Vec<&str> = shown.history.iter().map(|played| played.name.as_str()).collect();
        let last = last.filter(|_| seen.last() != Some(&UNSEEN));
        let record = unfinished_record(about, &names, &seen);
        return Ok(TablePosition { position: shown, last, record, seated });
    }
    let mut record = record_of(&*position, &names)?;
    let is_counted = request.etiquette == Some(true) && position.turn() == Turn::Over;
    if let Some(choice) = request.player.as_ref().filter(|_| is_counted && about.standard_game.is_some()) {
        let judge = players::agent(library, &loaded, choice, cancel)?;
        if etiquette::applies(game, &judge) {
            let count = etiquette::count(game, position.line(), &judge)?;
            record.text = sgf::write_counted(&*position, &names, &count)?;
            shown.dead = count.dead_stones();
            shown.scores = count.scores.to_vec();
            shown.result = Some(diagram::result(about, &shown.scores));
            shown.territory = count.territory;
        }
    }
    Ok(TablePosition { position: shown, last, record, seated })
}

/// A player's move, or a roll of the dice, with the player's score for each move if it has any.
pub fn advice(library: &Library, request: &Request, cancel: &Cancel) -> Result<Advice> {
    let loaded = library.game(&request.game, &request.options)?;
    let game = &*loaded.rules;
    let player = match &request.player {
        Some(choice) => players::agent(library, &loaded, choice, cancel)?,
        None => Agent::random().clone(),
    };
    let (position, _) = replay(library, game, request, false)?;
    let memory = &mut SearchMemory::default();
    let line = position.line();
    let legal = position.legal()?;
    let name_of = |wanted| legal.iter().find(|(number, _)| *number == wanted).map(|(_, name)| name.clone());

    if game.description().has_secrets() && position.turn() != Turn::Seat(viewer(request)) {
        let place = place(request, request.moves.len());
        let mut rng = Stream::new(library.veil.seed(place, request.seed)).rng();
        let consultation = Consultation { line, agent: &player, memory, rates_moves: false, cancel };
        let name = game.consult(consultation, &mut rng)?.choice.and_then(name_of);
        let chosen = name.map(|name| library.veil.token(place, request.seed, &name));
        return Ok(Advice { chosen, resigns: false, values: Vec::new() });
    }

    let mut rng = Stream::new(request.seed).at(line.moves.len() as u64).rng();
    let has_patterns = player.patterns().is_some();
    let thinks = has_patterns || player.evaluator().is_some() && player.effort().is_some();
    let has_manners = request.etiquette == Some(true) && etiquette::applies(game, &player);
    let consultation = Consultation { line, agent: &player, memory, rates_moves: thinks, cancel };
    let mut analysis = match has_manners {
        true => etiquette::consult(game, consultation, Manners::USUAL, &mut rng)?,
        false => game.consult(consultation, &mut rng)?,
    };
    if !thinks {
        analysis.moves = game.rate_moves(line, &player, cancel)?;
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
    Place { game: (&request.game, &request.options), viewer: viewer(request), moves: &request.moves[..ply] }
}

/// The position after a request's moves, and the cell of the last of them. If `is_lenient`, it stops before a move that
/// it would refuse.
fn replay<'a>(
    library: &Library,
    game: &'a dyn AnyGame,
    request: &Request,
    is_lenient: bool,
) -> Result<(Box<dyn Position + 'a>, Option<usize>)> {
    let about = game.description();
    if !is_lenient {
        base::within("moves", request.moves.len(), 0..=about.ply_cap)?;
    }
    base::within("viewer", viewer(request), 0..=about.seats.len() - 1)?;
    let mut position = game.position(&Line::default())?;
    let mut last_cell = None;
    for ply in 0..request.moves.len().min(about.ply_cap) {
        let chosen = match find_move(library, &*position, &position.legal()?, request, ply) {
            Err(_) if is_lenient => break,
            found => found?,
        };
        last_cell = position.target(chosen);
        position.play(chosen)?;
    }
    Ok((position, last_cell))
}

/// The legal move that a request names at this ply.
fn find_move(
    library: &Library,
    position: &dyn Position,
    legal: &[(Move, String)],
    request: &Request,
    ply: usize,
) -> Result<Move> {
    let (name, number) = (&request.moves[ply], ply + 1);
    let has_secrets = position.description().has_secrets();
    if has_secrets && is_token(name) {
        return match legal.iter().find(|(_, legal)| library.veil.stands_for(place(request, ply), name, legal))
        {
            Some(&(chosen, _)) => Ok(chosen),
            None => refuse!(
                "this game was dealt for another seat, or before the server last started; begin a new game"
            ),
        };
    }
    // Whether a name was legal for another seat would tell of its hand.
    let follows_a_secret = has_secrets && request.moves[..ply].iter().any(|earlier| is_token(earlier));
    if follows_a_secret && position.turn() != Turn::Seat(viewer(request)) {
        refuse!("move {number} is not the viewer's, so it must be a token from the server");
    }
    match legal.iter().find(|(_, legal)| legal == name) {
        Some(&(chosen, _)) => Ok(chosen),
        None => refuse!("move {number}, `{}`, is illegal", names::clip(name)),
    }
}

fn record_of(position: &dyn Position, players: &[&str]) -> Result<GameRecord> {
    Ok(match position.description().record_format {
        RecordFormat::Sgf => GameRecord { extension: "sgf", text: sgf::write(position, players, None)? },
        _ => GameRecord { extension: "txt", text: record::write_alone(position, players)? },
    })
}

/// The record of a game with secrets that is still going on. It cannot be replayed.
fn unfinished_record(about: &Description, players: &[&str], seen: &[&str]) -> GameRecord {
    let seats =
        about.seats.iter().zip(players).map(|(seat, player)| format!("{seat} ({})", names::clip(player)));
    let text = format!(
        "# An unfinished game, with ? for each hidden move: {}\n# rules {}\n{}\n",
        seats.collect::<Vec<_>>().join(", "),
        about.spec.replace(char::is_control, "?"),
        seen.join(" ")
    );
    GameRecord { extension: "txt", text }
}
