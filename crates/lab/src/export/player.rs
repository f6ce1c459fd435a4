//! `evaluate(cells, seat, to_move)`.

use std::collections::HashMap;

use arena::{Arena, MOST_OPINION, Player, Viewpoint};
use base::{Result, Stream, refuse};
use games::position::Line;
use games::{Cell, Description, Turn, diagram};
use genomes::Model;
use genomes::export::{Export, Type};

use super::{Request, wrapped, write_self_test};

struct Case {
    cells: Vec<Cell>,
    seat: usize,
    to_move: usize,
    value: f64,
}

/// Where every move leads from some positions of random games, and whether the last mover of the first one won.
fn sample(arena: &dyn Arena, player: &Player, count: usize) -> Result<(Vec<Case>, bool)> {
    let (game, mut rng) = (arena.description(), Stream::new(1).purpose("export").rng());
    let (mut cases, mut last_mover_wins) = (Vec::new(), None);
    // A few cases should come from different positions, and many should hold whole sets of rival moves.
    let (chance, most_siblings) = if count < 100 { (0.15, 1) } else { (0.5, usize::MAX) };
    for _ in 0..100 + count {
        let mut position = arena.position(&Line::default())?;
        while position.history().len() < game.ply_cap
            && let Some(chosen) = arena.choose(position.line(), &Player::Random, &mut rng)?
        {
            let is_sampled = cases.len() < count && rng.chance(chance);
            for (sibling, _) in
                if is_sampled { position.legal()? } else { Vec::new() }.into_iter().take(most_siblings)
            {
                let mut next = arena.position(position.line())?;
                next.play(sibling)?;
                let seat =
                    if let Turn::Seat(mover) = position.turn() { mover } else { rng.below(game.seats.len()) };
                if let (Turn::Seat(to_move), Some(value)) =
                    (next.turn(), arena.opinion(next.line(), player, seat)?)
                {
                    cases.push(Case { cells: next.cells(0)?, seat, to_move, value });
                }
            }
            position.play(chosen)?;
        }
        if let Some(&Turn::Seat(mover)) = position.movers().last() {
            last_mover_wins.get_or_insert(games::lead(&position.scores()?, mover) > 0.0);
        }
        if cases.len() >= count {
            break;
        }
    }
    cases.truncate(count);
    if cases.is_empty() {
        refuse!(
            "no position of {} has a seat to move after its first move, so there is nothing to evaluate",
            game.name
        );
    }
    Ok((cases, last_mover_wins.unwrap_or(false)))
}

pub fn player(
    arena: &dyn Arena,
    model: &dyn Model,
    player: &Player,
    request: &Request<'_>,
) -> Result<String> {
    let (game, language) = (arena.description(), request.language);
    let Player::Search(evaluator, lookahead) = player else {
        return Err(genomes::not_exportable(model.kind()));
    };
    let (cases, last_mover_wins) = sample(arena, player, request.tests)?;
    let mut export =
        Export { code: request.code()?, game, last_mover_wins, features: HashMap::new(), clock: None };
    let (seats, count, name) = (game.seats.len(), game.cells.len(), format!("{}evaluate", request.prefix));

    let code = &mut export.code;
    let outer = code.begin(
        &name,
        true,
        &[("cells", Type::Ints), ("seat", Type::Int), ("to_move", Type::Int)],
        Type::Real,
    );
    let viewer = match evaluator.inputs().viewpoint {
        Viewpoint::Own => "seat",
        Viewpoint::Waiting => "1 - to_move",
        Viewpoint::First => "0",
    };
    code.comment("The cells as one seat sees them, with its own pieces and counts first.");
    code.set("viewer", Type::Int, viewer);
    code.set("turn", Type::Int, &format!("(to_move + {seats} - viewer) % {seats}"));
    code.ints("view", count);
    code.count("place", 0, count);
    let source = match game.sources.iter().any(|sources| *sources != game.symmetries[0]) {
        true => language.at(
            &code.table(
                "sources",
                Type::Ints,
                "Where each seat's view of each cell comes from.",
                game.sources.concat(),
            ),
            &format!("viewer * {count} + place"),
        ),
        false => "place".to_owned(),
    };
    code.set("content", Type::Int, &language.at("cells", &source));
    if let (pieces @ 1.., kinds) = (game.contents.pieces, game.contents.kinds) {
        let relabelled =
            format!("content = (content - 1 + ({seats} - viewer) * {kinds}) % {} + 1", seats * kinds);
        code.when(&language.both(&format!("place < {pieces}"), "content > 0"), &relabelled);
    }
    code.line(&format!("{} = content", language.at("view", "place")));
    code.close();
    ["turn", "view"].into_iter().for_each(|name| code.may_ignore(name));

    let value = model.export(&mut export)?;
    let mut code = export.code;
    code.set("value", Type::Real, &value);
    code.when("viewer != seat", "value = -value");
    code.comment("NaN ranks last.");
    let below =
        language.choose(&format!("value > -{MOST_OPINION:e}"), "value", &format!("-{MOST_OPINION:e}"));
    code.end(
        outer,
        &language.choose(&format!("value > {MOST_OPINION:e}"), &format!("{MOST_OPINION:e}"), &below),
    );

    let cells = code.table(
        "test_cells",
        Type::Ints,
        "The cells of each case.",
        cases.iter().flat_map(|case| &case.cells),
    );
    let turns = code.table(
        "test_seats",
        Type::Ints,
        "Its seat and to_move.",
        cases.iter().flat_map(|case| [case.seat, case.to_move]),
    );
    let arguments = [
        language.slice(&cells, &format!("test * {count}"), count),
        language.at(&turns, "2 * test"),
        language.at(&turns, "2 * test + 1"),
    ];
    let self_test = write_self_test(
        &mut code,
        &cases.iter().map(|case| case.value).collect::<Vec<_>>(),
        0.0,
        &format!("{name}({})", arguments.join(", ")),
    )?;

    let dice = match (game.has_dice && seats > 1, evaluator.unit()) {
        (true, unit) => format!(
            " Over dice, average x / sqrt(1 + x x), where x is the value / {unit}, and count a win as 1 and a loss as -1."
        ),
        (false, unit) if seats == 1 => format!(" The value / {unit} is comparable with a final score."),
        (false, _) => String::new(),
    };
    let Case { cells, seat, to_move, value } = &cases[0];
    let paragraphs = [
        format!("A player for {}, bred by playbreed. Its genome is of kind {}.", game.spec, model.kind()),
        format!(
            "{name}(cells, seat, to_move) is the value for seat of the position in which to_move plays next. Higher is \
             better. To move, evaluate the position after each legal move and take the highest. Judge a finished game \
             by its result. It was bred for a search of depth {}.{dice}",
            lookahead.depth
        ),
        describe_cells(game),
        format!(
            "{self_test}() returns how many of its {} cases fail, which should be 0. To check your own cells, this position has \
             the value {value:?} for seat {seat} with seat {to_move} to move:",
            cases.len()
        ),
    ];
    let mut header: Vec<String> =
        paragraphs.iter().flat_map(|text| wrapped(text).into_iter().chain([String::new()])).collect();
    header.extend(diagram::board(game, cells).lines().map(str::to_owned));
    Ok(code.finish(&header))
}

fn describe_cells(game: &Description) -> String {
    let seats: Vec<String> =
        game.seats.iter().zip(0..).map(|(name, seat)| format!("{seat} is {name}")).collect();
    let (names, on_grid) = (
        if game.labels.is_empty() { &game.cells } else { &game.labels },
        game.grid().map_or(0, |grid| grid.cells()),
    );
    let mut text =
        format!("Seat {}. There are {} cells, whichever seat asks.", seats.join(", seat "), names.len());
    if on_grid > 0 {
        text += &format!(
            " The first {on_grid} run from {}, the top left, along each row to {}.",
            names[0],
            names[on_grid - 1]
        );
    }
    if on_grid < names.len() {
        let whose =
            if matches!(game.layout, games::Layout::Pits(_)) { ", where my means seat 0's" } else { "" };
        text += &format!(" From number {on_grid} they are: {}{whose}.", names[on_grid..].join(", "));
    }
    if game.contents.pieces > 0 {
        let piece = |(name, seat): (&String, usize)| match game.contents.kinds {
            1 => format!("{} {name} ({})", seat + 1, diagram::SEAT_MARKS[seat]),
            kinds => format!("{} to {} {name}'s kinds", seat * kinds + 1, (seat + 1) * kinds),
        };
        text += &format!(
            " Pieces are 0 for none, {}.",
            game.seats.iter().zip(0..).map(piece).collect::<Vec<_>>().join(", ")
        );
    }
    text
}
