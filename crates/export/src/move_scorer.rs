//! A player that scores moves, and not positions, as the function `score_move(cells, seat, target)`.

use std::any::Any;

use arena::AnyGame;
use base::{Cancel, Result, Stream, refuse};
use games::position::Line;
use games::{Cell, Description, Turn, diagram};
use genomes::Model;
use genomes::critter::{Critter, Fact};
use genomes::move_view::{MoveViews, OFF_BOARD};
use genomes::trees::Forest;
use search::{Agent, Inputs};

use crate::code::Code;
use crate::context::Export;
use crate::header::{describe_cells, wrapped};
use crate::language::Type;
use crate::request::Request;
use crate::self_test::write_self_test;
use crate::view::write_view;
use crate::writers::{critter, not_exportable, write_model};

/// What a model that scores moves is shown.
struct Sight<'a> {
    views: &'a MoveViews,
    is_after_move: bool,
    reads_gain: bool,
}

/// The arguments of one call to the exported function, and its right result.
struct Case {
    cells: Vec<Cell>,
    seat: usize,
    target: i64,
    gain: f64,
    score: f64,
}

impl<'a> Sight<'a> {
    fn of(model: &'a dyn Model) -> Result<Self> {
        let any: &dyn Any = model;
        if let Some(critter) = any.downcast_ref::<Critter>() {
            let reads_gain = critter::reads(critter, Fact::Gain)?;
            return Ok(Self {
                views: &critter.world().views,
                is_after_move: critter.rules().after_move,
                reads_gain,
            });
        }
        let views = any.downcast_ref().and_then(Forest::views).ok_or_else(|| not_exportable(model))?;
        Ok(Self { views, is_after_move: true, reads_gain: false })
    }
}

pub fn source_code(
    arena: &dyn AnyGame,
    model: &dyn Model,
    agent: &Agent,
    request: &Request<'_>,
) -> Result<String> {
    let game = arena.description();
    let sight = Sight::of(model)?;
    let mut code = request.code()?;
    let name = code.full_name("score_move");
    let mut parameters = vec![("cells", Type::Ints), ("seat", Type::Int), ("target", Type::Int)];
    parameters.extend(sight.reads_gain.then_some(("gain", Type::Real)));
    let outer = code.begin(&name, true, &parameters, Type::Real);
    code.set("to_move", Type::Int, "seat");
    write_view(&mut code, game, &Inputs::default());
    let sources = write_sources(&mut code, game, sight.views);
    let mut export = Export { sources: Some(sources), ..Export::new(code, game) };
    let value = write_model(model, &mut export)?;
    let mut code = export.code;
    code.set("value", Type::Real, &value);
    code.comment("NaN ranks last.");
    code.end(outer, &request.language.choose("value == value", "value", "-1e308"));

    let cases = sample(arena, agent, &sight, request.tests)?;
    let self_test = write_cases(&mut code, &cases, &name, sight.reads_gain)?;
    Ok(code.finish(&header(game, model.kind(), &sight, [&name, &self_test], &cases)))
}

/// Declares `cell`, the move's cell in its own seat's view, and `first`, where the sources of its view begin. Returns the
/// name of their table.
fn write_sources(code: &mut Code, game: &Description, views: &MoveViews) -> String {
    let language = code.language;
    let count = game.cells.len();
    let own_cell = |seat: usize, cell: usize| {
        let own =
            game.sources.get(seat).and_then(|sources| sources.iter().position(|&source| source == cell));
        own.unwrap_or(cell)
    };
    let own_cells = (0..game.seats.len()).flat_map(|seat| (0..count).map(move |cell| own_cell(seat, cell)));
    let own_cells =
        code.table("own_cells", Type::Ints, "Where each cell lies in each seat's view.", own_cells);
    let firsts = (0..count).map(Some).chain([None]).map(|target| views.view_number(target) * views.places());
    let firsts = code.table(
        "firsts",
        Type::Ints,
        "Where the view of a move on each cell begins, and on none.",
        firsts,
    );
    let on_board = language.at(&own_cells, &format!("seat * {count} + target"));
    code.set("cell", Type::Int, &language.choose("target < 0", &count.to_string(), &on_board));
    code.set("first", Type::Int, &language.at(&firsts, "cell"));
    let sources =
        views.all_sources().iter().map(|&source| if source == OFF_BOARD { -1 } else { source.into() });
    let sources =
        code.table("shown_cells", Type::Ints, "The cell that each place of each view shows, or -1.", sources);
    code.may_ignore("first");
    code.may_ignore(&sources);
    sources
}

/// Up to `count` cases: moves from the positions of random games.
fn sample(arena: &dyn AnyGame, agent: &Agent, sight: &Sight<'_>, count: usize) -> Result<Vec<Case>> {
    let game = arena.description();
    let mut rng = Stream::new(1).purpose("export").rng();
    let chance = if count < 100 { 0.02 } else { 0.5 };
    let first_seats_cell =
        |seat: usize, cell: usize| game.sources.get(seat).map_or(cell, |sources| sources[cell]);
    let mut cases = Vec::new();
    for _ in 0..1000 + count {
        let mut position = arena.position(&Line::default())?;
        while position.history().len() < game.ply_cap
            && cases.len() < count
            && let Some(chosen) = arena.choose(position.line(), Agent::random(), &mut rng)?
        {
            for (rated, number) in
                arena.rate_moves(position.line(), agent, Cancel::never())?.into_iter().zip(1..)
            {
                let Turn::Seat(seat) = position.turn() else { break };
                if !rng.chance(chance) || rated.rank.is_nan() {
                    continue;
                }
                let mut next = arena.position(position.line())?;
                next.play(rated.chosen)?;
                let shown = if sight.is_after_move { &next } else { &position };
                let target = position
                    .landing(rated.chosen)?
                    .map_or(-number, |cell| first_seats_cell(seat, cell) as i64);
                let gain = next.lead(seat)? - position.lead(seat)?;
                cases.push(Case { cells: shown.cells(0)?, seat, target, gain, score: rated.rank });
            }
            position.play(chosen)?;
        }
    }
    cases.truncate(count);
    if cases.is_empty() {
        refuse!("no position of {} offers a choice of moves, so there is nothing to score", game.name);
    }
    Ok(cases)
}

/// Defines the tables of cases and the self-test that runs them, and returns the test's full name.
fn write_cases(code: &mut Code, cases: &[Case], name: &str, reads_gain: bool) -> Result<String> {
    let language = code.language;
    let count = cases[0].cells.len();
    let cells = cases.iter().flat_map(|case| case.cells.clone());
    let cells = code.numbers("test_cells", "The cells of each case.", cells);
    let moves = cases.iter().flat_map(|case| [case.seat as i64, case.target]);
    let moves = code.table("test_moves", Type::Ints, "Its seat and target.", moves);
    let mut arguments = vec![language.slice(&cells, &format!("test * {count}"), count)];
    arguments.extend(["2 * test", "2 * test + 1"].map(|index| language.at(&moves, index)));
    if reads_gain {
        let gains = code.reals("test_gains", "Its gain.", cases.iter().map(|case| case.gain));
        arguments.push(language.at(&gains, "test"));
    }
    let expected: Vec<f64> = cases.iter().map(|case| case.score).collect();
    write_self_test(code, &expected, 0.0, &format!("{name}({})", arguments.join(", ")))
}

fn header(
    game: &Description,
    kind: &str,
    sight: &Sight<'_>,
    [name, self_test]: [&str; 2],
    cases: &[Case],
) -> Vec<String> {
    let Case { cells, seat, target, gain, score } = &cases[0];
    let moment = if sight.is_after_move { "after" } else { "before" };
    let (parameter, meaning, example) = match sight.reads_gain {
        true => (
            ", gain",
            " gain is what the move adds to the seat's lead in the plain score, by which the player greedy goes.",
            format!(" and a gain of {gain:?}"),
        ),
        false => Default::default(),
    };
    let paragraphs = [
        format!("A player for {}, bred by playbreed. Its genome is of kind {kind}.", game.spec),
        format!(
            "{name}(cells, seat, target{parameter}) is the score of one move by seat. cells is the position {moment} the \
             move. target is the number, from 0, of the cell that it is played on or puts a piece on. For a move without \
             one it is -1 if that is the first legal move, -2 if the second, and so on.{meaning} To move, score each legal move and take \
             any of the highest."
        ),
        describe_cells(game),
        format!(
            "{self_test}() returns how many of its {} cases fail, which should be 0. To check your own cells, these have \
             the score {score:?} for seat {seat} with the target {target}{example}:",
            cases.len()
        ),
    ];
    let text = paragraphs.iter().flat_map(|paragraph| wrapped(paragraph).into_iter().chain([String::new()]));
    text.chain(diagram::board(game, cells).lines().map(str::to_owned)).collect()
}
