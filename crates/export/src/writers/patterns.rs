//! A pattern policy for Go as code: the tables that the `portable/go_*.txt` files read.

use arena::AnyGame;
use base::{Cancel, Result, Stream, refuse};
use games::go::tactics;
use games::position::Line;
use games::stones::{NOWHERE, SURROUNDINGS};
use games::{Cell, Description, StandardGame, Turn};
use search::patterns::{PatternPolicy, Vocabulary};
use search::{Agent, Lookahead};

use crate::code::Code;
use crate::language::Type;
use crate::self_test::write_self_test;

/// What each of the eight points around a move counts for in the code of a shape, and last how many codes there are.
const WORTHS: [usize; 9] = [1, 6, 36, 216, 1296, 5184, 20_736, 82_944, 331_776];
/// The cases come from priors, which playbreed keeps in 32 bits.
const TOLERANCE: f64 = 2e-3;
/// The fields of a node of the tree.
const NODE: [&str; 8] =
    ["point", "first_child", "children", "visits", "wins", "prior", "rave_visits", "rave_wins"];

/// The code of each 3x3 shape with its number in the vocabulary, in the order of the codes.
fn shapes(vocabulary: &Vocabulary) -> Vec<(usize, usize)> {
    let code = |&shape: &u32| -> usize {
        let in_atari = |side: usize| side < 4 && shape >> (16 + side) & 1 == 1;
        (0..8)
            .map(|side| ((shape >> (2 * side) & 3) as usize + 3 * usize::from(in_atari(side))) * WORTHS[side])
            .sum()
    };
    let mut shapes: Vec<(usize, usize)> = vocabulary.shapes.examples.iter().map(code).zip(0..).collect();
    shapes.sort_unstable();
    shapes
}

fn thousandths(weight: f32) -> i32 {
    (1000.0 * f64::from(weight)).round() as i32
}

/// The weights in the order of the export: those with names, those of 3x3 shapes, and those of large shapes.
pub fn weights(policy: &PatternPolicy) -> Vec<i32> {
    let small = policy.vocabulary.shape_features();
    let of_shapes = shapes(&policy.vocabulary).into_iter().map(|(_, number)| small.start + number);
    let order = (0..small.start).chain(of_shapes).chain(small.end..policy.weights.len());
    order.map(|feature| thousandths(policy.weights[feature])).collect()
}

/// Defines the board, the policy and the steps of the tree search.
pub fn write(policy: &PatternPolicy, game: &Description, code: &mut Code) -> Result<()> {
    if game.standard_game != Some(StandardGame::Go) || game.tactics.is_empty() {
        refuse!(
            "a player of patterns can be exported only for Go, since it needs a board of its own to play games out on. \
             Breed with the default recipe of {}",
            game.name
        );
    } else if policy.adviser.is_some() {
        refuse!(
            "these patterns take advice from a register program, which needs playbreed to run it; breed without one"
        );
    }
    write_layout(code, &policy.vocabulary);
    write_constants(code, policy, game);
    write_places(code, &policy.vocabulary);
    write_shapes(code, policy);
    for source in [
        include_str!("../portable/go_board.txt"),
        include_str!("../portable/go_tactics.txt"),
        include_str!("../portable/go_policy.txt"),
        include_str!("../portable/go_tree.txt"),
    ] {
        code.portable(source, &[]);
    }
    Ok(())
}

/// Where each field lies in the list of ints that is the board, and in the list of reals that is the tree.
fn write_layout(code: &mut Code, vocabulary: &Vocabulary) {
    let (points, width) = (vocabulary.lattice.points, vocabulary.lattice.grid.width);
    code.constant("points", points);
    code.constant("stride", width + 1);
    let mut end = points;
    let mut lay_out = |code: &mut Code, names: &[&str], length: usize| {
        for name in names {
            code.constant(name, end);
            end += length;
        }
        end
    };
    lay_out(code, &["heads", "nexts", "sizes", "counts", "stale", "marks"], points);
    lay_out(code, &["liberties"], 4 * points);
    let saved = lay_out(code, &["mover", "ko", "last", "before", "passes", "room", "balance", "stamp"], 1);
    code.constant("saved", saved);
    lay_out(code, &["seed", "read", "replies_end", "tree_end", "tree_room"], 1);
    lay_out(code, &["sight"], 7);
    lay_out(code, &["first_players", "path", "queue"], points.max(SURROUNDINGS.len()));
    lay_out(code, &["replies"], 64 + 4 * points);
    // A ladder from corner to corner takes four plies a line.
    let boards = 5 * width;
    code.constant("boards", boards);
    let memory = lay_out(code, &["stack"], boards * saved);
    code.constant("memory", memory);

    code.constant("root", 3 * points);
    code.constant("node", NODE.len());
    for (place, name) in NODE.into_iter().enumerate() {
        code.constant(name, place);
    }
}

fn write_constants(code: &mut Code, policy: &PatternPolicy, game: &Description) {
    let PatternPolicy { tuning, vocabulary, .. } = policy;
    for (name, tactic) in [
        ("captures", tactics::CAPTURES),
        ("saves_with_two", tactics::SAVES_WITH_TWO),
        ("saves_with_three", tactics::SAVES_WITH_THREE),
        ("self_atari", tactics::SELF_ATARI),
        ("futile_sacrifice", tactics::FUTILE_SACRIFICE),
        ("two_liberties", tactics::TWO_LIBERTIES),
        ("atari", tactics::ATARI),
        ("atari_by_self_atari", tactics::ATARI_BY_SELF_ATARI),
        ("captures_last", tactics::CAPTURES_LAST),
        ("escapes_with_two", tactics::ESCAPES_WITH_TWO),
        ("escapes_with_three", tactics::ESCAPES_WITH_THREE),
        ("captures_to_save", tactics::CAPTURES_TO_SAVE),
        ("atari_on_last", tactics::ATARI_ON_LAST),
        ("extends", tactics::EXTENDS),
        ("atari_to_save", tactics::ATARI_TO_SAVE),
        ("ladders", tactics::LADDERS),
        ("is_laddered", tactics::IS_LADDERED),
        ("runs_in_ladder", tactics::RUNS_IN_LADDER),
    ] {
        code.constant(name, tactic);
    }
    code.constant("elsewhere", vocabulary.elsewhere);
    code.constant("named", vocabulary.names.len());
    code.constant("opening_ends", vocabulary.stage_ends[0]);
    code.constant("middle_ends", vocabulary.stage_ends[1]);
    code.constant("ply_cap", game.ply_cap);
    for (name, value) in [
        ("shape_sharpness", tuning.shape_sharpness),
        ("feature_sharpness", tuning.feature_sharpness),
        ("prior_sharpness", tuning.prior_sharpness),
        ("exploration", tuning.exploration),
        ("bias", tuning.bias),
        ("rave_equivalence", tuning.rave_equivalence),
        ("prior_visits", tuning.rave_visits),
        ("prior_value", tuning.rave_value),
        ("komi", game.komi.unwrap_or(0.0) as f32),
        ("mercy", search::mercy(game.cells.len())),
    ] {
        code.bind(name, code.language.real(f64::from(thousandths(value)) / 1000.0));
    }
    code.numbers("weights", "The weight of each feature, in thousandths.", weights(policy));
    let bonus = |family: &Option<usize>| family.map_or(0, |family| thousandths(tuning.offsets[family]));
    code.numbers(
        "bonuses",
        "What playouts add to those that have names.",
        vocabulary.family_of.iter().map(bonus),
    );
}

/// The features that depend on where a move lies: beside the edges, and beside the last two moves.
fn write_places(code: &mut Code, vocabulary: &Vocabulary) {
    let lattice = &vocabulary.lattice;
    let (width, stride) = (lattice.grid.width, lattice.grid.width as i32 + 1);
    let around =
        SURROUNDINGS[..8].iter().map(|&(columns, rows)| i32::from(rows) * stride + i32::from(columns));
    code.numbers("around", "The steps to the four points beside one, and to its diagonals.", around);
    let reach = SURROUNDINGS.into_iter().flat_map(<[i8; 2]>::from);
    code.numbers("reach", "The columns and rows to each place that a large shape may look at.", reach);
    code.bind("symmetries", vocabulary.permutations.len());
    code.numbers(
        "turns",
        "Where each symmetry takes each of those places.",
        vocabulary.permutations.concat(),
    );

    let rooms = [lattice.points, vocabulary.stage_ends[0], vocabulary.stage_ends[1]];
    let zones = rooms.into_iter().flat_map(|room| {
        (0..lattice.points).map(move |point| vocabulary.features_of_place(point, [NOWHERE; 2], room)[2])
    });
    code.numbers("zones", "For each stage of the game, the feature of each point.", zones);

    // Rows twice as wide give every step between two points a difference of its own.
    let spot =
        |point| lattice.place(0, point).map_or(0, |(column, row)| 2 * width * row as usize + column as usize);
    let on_board = || lattice.point_of[0].iter().map(|&point| usize::from(point));
    let centre = on_board().map(spot).max().unwrap_or(0);
    let mut nearness = vec![0; 5 * centre + 3];
    for (point, from) in on_board().flat_map(|point| on_board().map(move |from| (point, from))) {
        let features = vocabulary.features_of_place(point, [from; 2], 0);
        for ago in 0..2 {
            nearness[(2 * ago + 1) * centre + ago + spot(point) - spot(from)] = features[ago];
        }
    }
    code.constant("centre", centre);
    code.numbers("spots", "The points again, in rows twice as wide.", (0..lattice.points).map(spot));
    code.numbers(
        "nearness",
        "The feature of each step from the last move, and from the one before.",
        nearness,
    );
}

fn write_shapes(code: &mut Code, policy: &PatternPolicy) {
    let shapes = shapes(&policy.vocabulary);
    code.constant("shape_count", shapes.len());
    code.numbers("worths", "What each point around a move counts for in its shape.", WORTHS[..8].to_vec());
    let codes = || shapes.iter().map(|&(code, _)| code);
    let steps = codes().zip([0].into_iter().chain(codes())).map(|(code, previous)| code - previous);
    code.numbers(
        "shape_steps",
        "From the code of each 3x3 shape that has a weight to that of the next.",
        steps,
    );
    code.filled_table("shapes", Type::Ints, WORTHS[8], "The feature of each code.");
    let features = policy.vocabulary.shape_features().end;
    code.filled_table("factors", Type::Reals, features, "The factor of each feature in playouts.");

    let mut large = Vec::new();
    for shape in &policy.large_shapes {
        large.push(shape.conditions().count());
        large.extend(shape.conditions().map(|(place, colour)| 4 * place + usize::from(colour)));
    }
    code.bind("large_count", policy.large_shapes.len());
    code.numbers(
        "large",
        "For each large shape a number of conditions, each 4 times a place plus a colour.",
        large,
    );
}

/// A move of a position, with the logarithm of its odds against a pass.
struct Case {
    cells: Vec<Cell>,
    /// The seat, the cells of the last two moves or -1, and that of the move.
    numbers: [i64; 4],
    log_odds: f64,
}

/// Defines the self-test, on moves from games of the policy against itself.
pub fn write_cases(code: &mut Code, arena: &dyn AnyGame, agent: &Agent, count: usize) -> Result<String> {
    let cases = sample(arena, agent, count)?;
    let language = code.language;
    let shown = arena.description().cells.len();
    let cells = cases.iter().flat_map(|case| case.cells.clone());
    let cells = code.numbers("test_cells", "The cells of each case.", cells);
    let numbers = cases.iter().flat_map(|case| case.numbers);
    let numbers = code.numbers("test_moves", "Its seat, the last two moves, and a move.", numbers);
    let mut arguments = vec![language.slice(&cells, &format!("test * {shown}"), shown)];
    arguments.extend((0..4).map(|index| language.at(&numbers, &format!("4 * test + {index}"))));
    let call = format!("{}({})", code.full_name("odds_against_pass"), arguments.join(", "));
    write_self_test(code, &cases.iter().map(|case| case.log_odds).collect::<Vec<_>>(), TOLERANCE, &call)
}

fn sample(arena: &dyn AnyGame, agent: &Agent, count: usize) -> Result<Vec<Case>> {
    /// Below this share of the highest prior, playbreed's softmax no longer tells weights apart.
    const LEAST_SHARE: f64 = 1e-12;
    let game = arena.description();
    let player = agent.clone().with_lookahead(Lookahead { mistakes: 50, ..Lookahead::default() });
    let mut rng = Stream::new(1).purpose("export").rng();
    let mut cases = Vec::new();
    for _ in 0..100 + count {
        let mut position = arena.position(&Line::default())?;
        let mut last = [-1, -1];
        while cases.len() < count
            && position.history().len() < game.ply_cap
            && let Turn::Seat(seat) = position.turn()
            && let Some(chosen) = arena.choose(position.line(), &player, &mut rng)?
        {
            let rated = arena.rate_moves(position.line(), &player, Cancel::never())?;
            let highest = rated.iter().map(|rated| rated.rank).fold(0.0, f64::max);
            // This undoes that softmax, which takes e to the x as (1 + x / 256) to the power 256.
            let weight = |cell: Option<usize>| {
                let share = rated.iter().find(|rated| position.target(rated.chosen) == cell)?.rank / highest;
                (share > LEAST_SHARE).then(|| 256.0 * libm::pow(share, 1.0 / 256.0))
            };
            let tested = if rng.chance(0.5) { chosen } else { rng.pick(&rated).chosen };
            if let Some(cell) = position.target(tested).filter(|_| count >= 100 || rng.chance(0.05))
                && let (Some(of_move), Some(of_pass)) = (weight(Some(cell)), weight(None))
            {
                let numbers = [seat as i64, last[0], last[1], cell as i64];
                cases.push(Case { cells: position.cells(0)?, numbers, log_odds: of_move - of_pass });
            }
            last = [position.target(chosen).map_or(-1, |cell| cell as i64), last[0]];
            position.play(chosen)?;
        }
    }
    if cases.is_empty() {
        refuse!("this policy is too sharp for a self-test of it; lower `prior_sharpness` in its file");
    }
    Ok(cases)
}
