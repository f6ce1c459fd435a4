//! A rules file's hints and shapes: what is refused, what the terminal makes of them, and that they change no result.

use crate::sandbox::{QUICK, Sandbox, copy_in, succeeded};

const HEX: &str = include_str!("../../examples/hex.luau");
const PIG: &str = include_str!("../../templates/dice.luau");
const DUEL: &str = include_str!("../../templates/cards.luau");

/// Some rules with more lines before their end.
fn ending_with(rules: &str, lines: &str) -> String {
    format!("{}\n{lines}\nreturn game\n", rules.trim_end().strip_suffix("return game").unwrap())
}

fn problem(rules: &str, lines: &str) -> String {
    let sandbox = Sandbox::new();
    sandbox.write("game.luau", ending_with(rules, lines));
    String::from_utf8(sandbox.run("check game.luau --games 2", "").stdout).unwrap()
}

#[test]
fn a_bad_hint_is_refused_with_its_key_and_its_mend() {
    let cases = [
        (HEX, r#"colors = { "red", "blue" }"#, "Did you mean `colours`?"),
        (
            HEX,
            r#"colours = { "red" }"#,
            "drawing.colours: it has 1 entries; give one for each seat, which is 2",
        ),
        (HEX, r#"background = "url(x)""#, "drawing.background: unknown colour"),
        (HEX, r#"board = "hexagon""#, "Did you mean `hexagons`?"),
        (HEX, r#"board = "hexagons", lines = { { 1, 2 } }"#, "it must be \"points\""),
        (HEX, "borders = { top = 3 }", "drawing.borders.top: a number here is a seat's colour"),
        (HEX, r#"lines = { { "a1", "b1" }, { "z9" } }"#, "drawing.lines.2: unknown cell `z9`"),
        (HEX, "places = table.create(49, { 0 / 0, 1 })", "drawing.places.1: a point is two finite numbers"),
        (HEX, "pieces = { {}, {}, {} }", "give 1, one for each kind of piece, or 2"),
        (HEX, r#"pieces = { { shape = "star" } }"#, "drawing.pieces.1.shape"),
        (HEX, r#"title = string.rep("x", 101)"#, "drawing.title: it may have 100 characters at most"),
        (HEX, "canvas = { width = 1, height = 1 }", "it needs a function `game.draw`"),
        (PIG, r#"board = "squares""#, "it describes `game.board`, and the game has none"),
        (PIG, r#"counts = { scor = "track" }"#, "Did you mean `score`?"),
        (PIG, r#"counts = { score = "hand" }"#, "this style is for a count with `cards = true`"),
        (
            PIG,
            r#"counts = { score = { style = "track", lengths = { 1, 2 } } }"#,
            "give one for each track, which is 1",
        ),
        (DUEL, r#"counts = { hand = "dice" }"#, "drawing.counts.hand.style: a count of cards is"),
    ];
    for (rules, hints, expected) in cases {
        let text = problem(rules, &format!("game.drawing = {{ {hints} }}"));
        assert!(text.contains(expected), "{hints}: {text}");
    }
    assert!(problem(HEX, "game.drawing.pieces = { game.drawing }").contains("must hold only numbers, words"));
    assert!(
        problem(HEX, "game.drawing = { borders = {}, counts = {}, pieces = { {} } }").contains("No problem")
    );
}

#[test]
fn check_tries_the_function_that_draws() {
    let cases = [
        ("return 3", "`draw` must return a list of shapes"),
        (
            r#"return { { shape = "circle", x = 1, y = 1 } }"#,
            "shape 1 of `draw`: it needs a finite number as its `radius`",
        ),
        (r#"return { { shape = "line", points = { { 1, 1 } } } }"#, "it needs 2 `points` or more"),
        (r#"return table.create(5001, { shape = "text", x = 1, y = 1, text = 1 })"#, "5000 at most"),
        ("return if state.plies == 3 then state.no.such else {}", "game.luau, line "),
        ("state.board = nil return {}", "No problem"),
    ];
    for (body, expected) in cases {
        let text = problem(HEX, &format!("function game.draw(state) {body} end"));
        assert!(text.contains(expected), "{body}: {text}");
    }
    assert!(problem(PIG, "function game.draw() return {} end").contains("need a `canvas"));
}

#[test]
fn the_function_that_draws_is_told_no_secret() {
    let drawing = |secret: &str| {
        let canvas = "game.drawing.canvas = { width = 1, height = 1 }";
        problem(
            DUEL,
            &format!("{canvas}\nfunction game.draw(state, seat) local _ = {secret} return {{}} end"),
        )
    };
    assert!(drawing("state.hand[seat][1]").contains("No problem"));
    assert!(drawing("state.hand[3 - seat]").contains("see only their own seat's entry"));
    assert!(drawing("state.deck").contains("`state.deck` is not among those"));
}

#[test]
fn hints_change_no_result() {
    let sandbox = Sandbox::new();
    let genomes = ["", "game.drawing, game.draw = nil, nil"].map(|ending| {
        sandbox.write("morris.luau", ending_with(include_str!("../../examples/morris.luau"), ending));
        let run = format!("run{}", ending.len());
        sandbox.text(&format!("evolve morris.luau --generations 2 --out {run} {QUICK} --set verdict.sims=0"));
        let champion: serde_json::Value =
            serde_json::from_str(&sandbox.read(&format!("{run}/champion.json"))).unwrap();
        champion["genome"].clone()
    });
    assert!(genomes[0].is_object() && genomes[0] == genomes[1]);
}

#[test]
fn the_terminal_uses_what_hints_it_can() {
    let sandbox = Sandbox::new();
    copy_in(&sandbox, "examples", "examples");
    let shown = |game: &str, moves: &str| {
        sandbox.write("moves.txt", moves);
        sandbox.text(&format!("replay examples/{game} moves.txt"))
    };
    assert!(shown("hex.luau,size=3", "b2").contains("   a  b  c\n1  .  .  .\n 2  .  X  .\n   3  .  .  .\n"));
    assert!(shown("dots.luau,across=1,down=1", "b1 a2").contains("1  +  -  +\n2  |\n3  +     +\n"));
    assert!(shown("2048.luau", "1-2 2-1").contains("1  4  2  .  .\n"));
    let climb = shown("cantstop.luau", "1-2-3-4 4-6");
    assert!(climb.contains("runner          4:1 6:1\n") && !climb.contains("closed"), "{climb}");
    assert!(shown("yahtzee.luau", "22356 twos 11345").contains("1 1 3 4 5"));

    sandbox.write("bell.luau", ending_with(HEX, r#"game.drawing.rules = "Ring\a\27[2J\n  twice.""#));
    assert!(succeeded(sandbox.run("play bell.luau random", "quit\n")).starts_with("Ring [2J twice.\n"));
}

#[test]
fn check_warns_of_hints_that_fit_no_move() {
    let sandbox = Sandbox::new();
    let warnings = |rules: &str, lines: &str| {
        sandbox.write("game.luau", ending_with(rules, lines));
        sandbox.json("check game.luau --games 2")["warnings"].to_string()
    };
    let shape = |name: &str| {
        let line = "shape = 'line', points = { { 1, 1 }, { x = 2, y = 2 } }";
        warnings(HEX, &format!("function game.draw() return {{ {{ {line}, move = {name} }} }} end"))
    };
    assert!(shape("9").contains("One has the `move` `9`, but it must be a move's name, such as `a1`"));
    assert!(!shape("'b2'").contains("shape"));
    assert!(
        warnings(DUEL, "game.drawing.counts.hand = { verb = 'play' }")
            .contains("no move's name began with that")
    );
}
