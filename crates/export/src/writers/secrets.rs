//! A player of a game with secrets as code: the tables that `portable/secrets.txt` reads, around any model.

use arena::AnyGame;
use base::{Cancel, Result, Stream, refuse};
use games::position::Line;
use games::secrets::vocabulary::{MAX_NUMBER, MAX_PLACES, Sign};
use games::secrets::{Survey, id_of_name};
use games::{Cell, Description, Turn};
use genomes::Model;
use search::{Agent, Evaluator};

use crate::code::Code;
use crate::context::Export;
use crate::language::Type;
use crate::self_test::write_self_test;
use crate::writers::write_model;

/// What `base::mix` adds, and then multiplies by.
const MIXERS: [u64; 3] = [0x9e37_79b9_7f4a_7c15, 0xbf58_476d_1ce4_e5b9, 0x94d0_49bb_1331_11eb];
/// The cases come from chances, which have been through a logarithm and back.
const TOLERANCE: f64 = 1e-9;

/// As the exported function of this name has it.
pub fn checksum(name: &str) -> i32 {
    name.bytes().fold(0, |total, byte| (total * 257 + i32::from(byte)) % 8_000_009)
}

/// Defines `log_odds` and `score_move`.
pub fn write(
    model: &dyn Model,
    evaluator: &dyn Evaluator,
    game: &Description,
    mut code: Code,
) -> Result<Code> {
    let survey = game.survey.get().expect("a player of a game with secrets has been given its survey");
    let rows = &survey.for_players;
    let name = code.full_name("score_row");
    let outer = code.begin(&name, false, &[("view", Type::Ints), ("memory", Type::MutableInts)], Type::Real);
    code.bind_function("score_row");
    code.portable("int viewer = 0\nint turn = 0\nignore viewer, turn, view, memory", &[]);
    // A row has no clock beside its cells.
    let clock = evaluator.inputs().clock.then(|| "0".to_owned());
    let mut export = Export { clock, kept: Some(0), ..Export::new(code, rows) };
    let value = write_model(model, &mut export)?;
    let mut code = export.code;
    code.end(outer, &value);

    code.constant("memory", export.kept.unwrap_or(0).max(1));
    code.bind("unit", code.language.real(evaluator.unit()));
    code.constant("row", rows.cells.len());
    write_signs(&mut code, survey, game.cells.len() + game.seats.len() - 1);
    let has_hash = !rows.hash_cells.is_empty();
    if has_hash {
        write_hash(&mut code, survey);
    }
    code.portable(include_str!("../portable/secrets.txt"), if has_hash { &["hash"] } else { &[] });
    Ok(code)
}

fn write_signs(code: &mut Code, survey: &Survey, first_cell: usize) {
    let mut numbers = Vec::new();
    for sign in survey.vocabulary.signs() {
        let (kind, text) = match sign {
            Sign::Name(name) => (0, name.as_str()),
            Sign::Word(place, word) => (1 + 2 * place, word.as_str()),
            Sign::Number(place) => (2 + 2 * place, ""),
        };
        numbers.extend([kind, text.len()].into_iter().chain(text.bytes().map(usize::from)));
    }
    code.bind("sign_count", survey.vocabulary.signs().count());
    code.bind("first_sign", first_cell);
    code.bind("max_words", MAX_PLACES);
    code.bind("max_number", MAX_NUMBER);
    code.numbers(
        "signs",
        "What each cell of a move stands for: a kind, a length, and that many bytes.",
        numbers,
    );
}

fn write_hash(code: &mut Code, survey: &Survey) {
    let rows = &survey.for_players;
    code.bind("first_hash", rows.hash_cells.start);
    code.bind("hash_base", rows.levels(rows.hash_cells.start));
    code.numbers("powers", "Powers of 2.", (0..8).map(|power| 1 << power));
    code.numbers("mixers", "Three constants of 8 bytes.", MIXERS.into_iter().flat_map(u64::to_le_bytes));
    // A record's name has dashes where the rules' own had spaces, and the hash is of the rules' own.
    let renamed: Vec<_> =
        survey.vocabulary.names.iter().filter(|(id, name)| *id != id_of_name(name.as_bytes())).collect();
    code.bind("renamed_count", renamed.len());
    let entry =
        |(id, name): &(u64, String)| [checksum(name)].into_iter().chain(id.to_le_bytes().map(i32::from));
    let comment = "The checksum of a name, and the hash that stands for that name.";
    code.numbers("renamed", comment, renamed.into_iter().flat_map(entry));
}

/// A decision, and by how much the logarithm of one move's odds is above another's.
struct Case {
    cells: Vec<Cell>,
    seat: usize,
    names: [String; 2],
    difference: f64,
}

/// Defines the self-test, on decisions from random games.
pub fn write_cases(code: &mut Code, arena: &dyn AnyGame, agent: &Agent, count: usize) -> Result<String> {
    let cases = sample(arena, agent, count)?;
    let language = code.language;
    let shown = cases[0].cells.len();
    let names = || cases.iter().flat_map(|case| &case.names);
    let width = names().map(String::len).max().unwrap_or(0).max(1);
    let cells = cases.iter().flat_map(|case| case.cells.clone());
    let cells = code.numbers("test_cells", "The cells of each case.", cells);
    let seats = code.numbers("test_seats", "Its seat.", cases.iter().map(|case| case.seat));
    let bytes = names().flat_map(|name| name.bytes().chain(std::iter::repeat(0)).take(width));
    let bytes = code.numbers("test_names", "The names of two of its moves.", bytes);
    let lengths = code.numbers("test_lengths", "Their lengths.", names().map(String::len));
    let [first, second] = ["2 * test", "(2 * test + 1)"].map(|index| {
        let cells = language.slice(&cells, &format!("test * {shown}"), shown);
        let name = language.slice(&bytes, &format!("{index} * {width}"), width);
        let (seat, length) = (language.at(&seats, "test"), language.at(&lengths, index));
        format!("{}({cells}, {seat}, {name}, {length})", code.full_name("score_move"))
    });
    let expected: Vec<f64> = cases.iter().map(|case| case.difference).collect();
    write_self_test(code, &expected, TOLERANCE, &format!("{first} - {second}"))
}

fn sample(arena: &dyn AnyGame, agent: &Agent, count: usize) -> Result<Vec<Case>> {
    let game = arena.description();
    let mut rng = Stream::new(1).purpose("export").rng();
    let mut cases = Vec::new();
    for _ in 0..1000 + count {
        let mut position = arena.position(&Line::default())?;
        while cases.len() < count
            && position.history().len() < game.ply_cap
            && let Some(chosen) = arena.choose(position.line(), Agent::random(), &mut rng)?
        {
            if let Turn::Seat(seat) = position.turn() {
                let mut rated = arena.rate_moves(position.line(), agent, Cancel::never())?;
                rated.retain(|rated| rated.rank > 1e-200);
                rng.shuffle(&mut rated);
                if let [one, other, ..] = &rated[..] {
                    let legal = position.legal()?;
                    let name = |wanted| {
                        legal.iter().find(|(legal, _)| *legal == wanted).map(|(_, name)| name.clone())
                    };
                    let names = [one, other].map(|rated| name(rated.chosen).unwrap_or_default());
                    let difference = libm::log(one.rank / other.rank);
                    cases.push(Case { cells: position.cells(seat)?, seat, names, difference });
                }
            }
            position.play(chosen)?;
        }
    }
    if cases.is_empty() {
        refuse!("no position of {} offers a choice of moves, so there is nothing to score", game.name);
    }
    Ok(cases)
}
