//! What a rules file can declare besides the least, and what `check` warns of.

use crate::own_games::{SMALL, with_games};
use crate::sandbox::{QUICK, Sandbox, spotless};

const ULTIMATE: &str = include_str!("../../examples/ultimate.luau");

fn edited(rules: &str, edits: &[(&str, &str)]) -> String {
    edits.iter().fold(rules.to_owned(), |rules, (old, new)| {
        assert!(rules.contains(old), "no `{old}` in the rules");
        rules.replace(old, new)
    })
}

/// The cells of each tuple of a family, and how many placings it has.
fn tuples(sandbox: &Sandbox, game: &str, family: &str) -> Vec<String> {
    let run = format!("run-{}", family.replace('␣', "-"));
    sandbox.text(&format!(
        "evolve {game} --generations 1 --set genome.tuples=['{family}'] --out {run} {QUICK} {SMALL}"
    ));
    let text = sandbox.json(&format!("show {run}"))["genome"].as_str().unwrap().to_owned();
    let without_weights = |line: &str| {
        let words: Vec<&str> = line.split_whitespace().collect();
        words[..words.len() - 2].join(" ")
    };
    text.lines().skip(3).take_while(|line| !line.is_empty()).map(without_weights).collect()
}

#[test]
fn symmetries_move_the_counts_that_are_grids() {
    let sandbox = Sandbox::new();
    let board = ("width = 9, height = 9", "width = 9, height = 9, symmetries = { 'all' }");
    let won = ("length = 9", "width = 3, height = 3");
    let target = ("max = 9", "width = 3, height = 3, index = true");
    sandbox.write("all.luau", edited(ULTIMATE, &[board, won, target]));
    assert_eq!(sandbox.json("check all.luau --games 10"), spotless());
    assert!(
        tuples(&sandbox, "all.luau", "a1␣my_won_1␣target_2").contains(&"a1 my_won_1 target_2 8".to_owned())
    );
    for (name, edits) in [("won", [board, won]), ("target", [board, target])] {
        sandbox.write("part.luau", edited(ULTIMATE, &edits));
        let output = sandbox.run("check part.luau --games 10", "");
        assert!(String::from_utf8(output.stdout).unwrap().contains("does not hold"), "with only {name}");
    }
}

#[test]
fn a_symmetry_can_be_written_out_for_a_game_with_no_board() {
    let sandbox = Sandbox::new();
    let with = |symmetry: &str| {
        let declared = format!(
            "local FLIP = {{ 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1 }}\ngame.symmetries = {{ {symmetry} }}\ngame.max_plies"
        );
        sandbox.write(
            "stop.luau",
            edited(include_str!("../../examples/cantstop.luau"), &[("game.max_plies", &declared)]),
        );
    };
    with("{ camp = FLIP, runner = FLIP }");
    assert_eq!(sandbox.json("check stop.luau,goal=1 --games 4"), spotless());
    with("{ runner = FLIP }");
    assert_eq!(sandbox.run("check stop.luau,goal=1 --games 4", "").status.code(), Some(1));
    with("{ runer = FLIP }");
    sandbox.refuses("perft stop.luau 1", &["symmetries.1", "`runner`"]);
    with("{ runner = { 2, 1 } }");
    sandbox.refuses("perft stop.luau 1", &["symmetries.1.runner", "each of its 11 places"]);
}

#[test]
fn tuples_follow_the_declared_neighbours_and_regions() {
    let sandbox = with_games();
    assert_eq!(sandbox.json("check quarry.luau"), spotless());
    // The used cells are one hexagon and the six around it.
    assert!(tuples(&sandbox, "quarry.luau", "stars").contains(&"b2 b1 c1 a2 c2 a3 b3 4".to_owned()));
    assert_eq!(tuples(&sandbox, "quarry.luau", "pairs"), ["b1 c1 4", "b1 a2 4", "b1 b2 4", "c1 b2 2"]);
    assert_eq!(tuples(&sandbox, "quarry.luau", "regions"), ["b1 c1 c2 4"]);
    assert!(!tuples(&sandbox, "quarry.luau", "snakes␣9x8").concat().contains("a1"));
}

#[test]
fn neutral_pieces_are_drawn_and_every_genome_plays_among_them() {
    let sandbox = with_games();
    sandbox.write("moves.txt", "boulder-5 stone-2");
    let shown = sandbox.text("replay quarry.luau moves.txt");
    let rows: Vec<String> = shown.lines().map(|line| line.split_whitespace().collect()).collect();
    assert!(rows.windows(3).any(|rows| rows == ["1O.", "2.#.", "3.."]), "{shown}");
    for kind in ["ntuple", "network", "weights", "trees", "critter", "registers"] {
        let bred = format!(
            "--set genome.kind={kind} --set learning=false --set optimiser.kind=ga --set optimiser.population=4"
        );
        sandbox.text(&format!(
            "evolve quarry.luau --generations 2 --out {kind} {bred} {QUICK} --set verdict.sims=0"
        ));
    }
}

#[test]
fn a_bad_declaration_is_refused_with_its_key() {
    let sandbox = with_games();
    for (old, new, phrases) in [
        ("\"hexagons\"", "\"hexagon\"", ["board.neighbours", "`hexagons`"]),
        ("\"hexagons\"", "{ { 2 }, { 3 } }", ["board.neighbours", "2 lists for 9 cells"]),
        ("\"a1\", \"c3\"", "1, 10", ["board.unused", "from 1 to 9"]),
        ("\"a1\", \"c3\"", "\"a1\"", ["board.symmetries", "unused cell a1 to c3"]),
        ("\"b1\", \"c1\"", "\"a1\", \"c1\"", ["board.regions.1", "a1 is unused"]),
        ("{ \"a2\", \"a3\", \"b3\" }", "4", ["board.regions.2", "in braces"]),
        ("neutral = 1", "neutral = 1, max = 3", ["board", "not both"]),
        ("width = 3, height = 3, index", "width = 9, index", ["`last`", "must be square"]),
        ("width = 3, height = 3, index", "index", ["counts.1", "`length`"]),
    ] {
        sandbox.write("bad.luau", edited(&sandbox.read("quarry.luau"), &[(old, new)]));
        sandbox.refuses("perft bad.luau 1", &phrases);
    }
    sandbox.write(
        "bad.luau",
        edited(&sandbox.read("quarry.luau"), &[("state.last = move[2]", "state.last = 10")]),
    );
    sandbox.fails(1, "evolve bad.luau", &["`state.last` is 10", "up to 9"]);
    sandbox.write("bad.luau", edited(&sandbox.read("quarry.luau"), &[("cell = 2, 8", "cell = 1, 8")]));
    sandbox.fails(1, "evolve bad.luau", &["`state.board[1]` is", "a1 is listed in `unused`"]);
    let marked = [("table.create(9, 0)", "{ -1, 0, 0, 0, 0, 0, 0, 0, -1 }")];
    sandbox.write("marked.luau", edited(&sandbox.read("quarry.luau"), &marked));
    assert_eq!(sandbox.json("check marked.luau")["ok"], true);
}

#[test]
fn check_names_moves_that_players_cannot_tell_apart() {
    let sandbox = with_games();
    sandbox.fails(
        0,
        "check two_dice.luau,shows=later",
        &["`small` and `large`", "cannot tell them apart", "`counts`"],
    );
    let declared =
        [("{ name = \"round\", max = 3 }", "{ name = \"round\", max = 3 }, { name = \"sides\", max = 6 }")];
    sandbox.write("seen.luau", edited(&sandbox.read("two_dice.luau"), &declared));
    assert_eq!(sandbox.json("check seen.luau,shows=later"), spotless());
}

#[test]
fn check_warns_of_what_makes_training_slow() {
    let sandbox = with_games();
    sandbox.write(
        "reroll.luau",
        edited(&sandbox.read("reroll.luau"), &[("die = face", "die = (face - 1) % 6 + 1")]),
    );
    let every_order = "local faces = {} for i = 1, 216 do faces[i] = i end return faces";
    for (file, old, new, phrase) in [
        ("reroll.luau", "return dice_sums(1)", every_order, "216 faces that lead to only 6"),
        ("reroll.luau", "state.die = 0", "state.die = 0 for _ = 1, 1e7 do end", "games a minute"),
        (
            "dice.luau",
            "max = target, per_seat",
            "max = 5, per_seat",
            "`my_score` is often over twice its `max` of 5",
        ),
        ("connect4.luau", "symmetries = { \"left-right\" }", "symmetries = {}", "to { \"left-right\" }"),
        (
            "quarry.luau",
            "unused = { \"a1\", \"c3\" },",
            "",
            "2 of the board's cells stayed empty in every game, such as a1, c3",
        ),
    ] {
        sandbox.write("slow.luau", edited(&sandbox.read(file), &[(old, new)]));
        let games = if phrase == "games a minute" { 1 } else { 50 };
        sandbox.fails(0, &format!("check slow.luau --games {games}"), &[phrase]);
    }
}
