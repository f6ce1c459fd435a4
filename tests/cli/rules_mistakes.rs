use crate::own_games::with_games;
use crate::sandbox::Sandbox;

const HOLD: &str = "state.score[state.seat] += state.total\n\t\tend_turn";

/// Writes `bad.luau`: a template with one change. Returns the line of the change.
fn spoil(sandbox: &Sandbox, template: &str, old: &str, new: &str) -> usize {
    let rules = sandbox.read(&format!("{template}.luau"));
    sandbox.write("bad.luau", rules.replacen(old, new, 1));
    rules[..rules.find(old).unwrap()].matches('\n').count() + 1
}

fn problems(sandbox: &Sandbox) -> String {
    let output = sandbox.run("check bad.luau --games 40", "");
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_crash_names_its_line_and_moves_and_is_never_a_result() {
    let sandbox = with_games();
    let line = spoil(&sandbox, "dice", HOLD, &format!("state.points[1] = 0 {HOLD}"));
    let expected = [&format!("bad.luau, line {line}:"), "after the moves roll ", " hold)"];
    for command in [
        "match bad.luau random random",
        "match bad.luau mcts greedy,depth=2",
        "evolve bad.luau",
        "perft bad.luau 5",
        "balance bad.luau",
    ] {
        sandbox.fails(1, command, &expected);
    }
    assert!(problems(&sandbox).contains(expected[0]));
}

#[test]
fn the_sandbox_has_nothing_from_outside() {
    let sandbox = with_games();
    let cases = [
        ("math.random()", "chance must come from `dice`"),
        ("os.time()", "`os` is not available"),
        ("io.open('x')", "`io` is not available"),
        ("require('x')", "one file"),
        ("counter = 1", "cannot set globals"),
        ("local t = {} while true do t[#t + 1] = table.create(1e6, 0) end", "MB of memory"),
        ("local function f() return 1 + f() end f()", "call itself"),
        ("while true do pcall(function() while true do end end) end", "endless loop"),
    ];
    for (code, phrase) in cases {
        spoil(&sandbox, "dice", HOLD, &format!("{code} {HOLD}"));
        sandbox.fails(1, "replay bad.luau roll 5 hold", &["bad.luau", phrase, "after the moves roll 5 hold"]);
    }
}

#[test]
fn wrong_declarations_are_refused_up_front() {
    let sandbox = with_games();
    let cases = [
        ("game.seats = 2", "game.seats = = 2", "line 16"),
        ("game.seats = 2", "game.seats = 7", "from 1 to 6"),
        ("game.seats = 2", "game.hidden = true", "is not how hidden information is declared"),
        ("function game.moves", "function game.move", "Did you mean `moves`?"),
        ("width = size", "widht = size", "Did you mean `width`?"),
        ("return game", "", "must end by returning"),
    ];
    for (old, new, phrase) in cases {
        spoil(&sandbox, "grid", old, new);
        sandbox.refuses("match bad.luau random random", &["bad.luau", phrase]);
    }
    sandbox.refuses("match dice.luau,seats=5 random random", &["seats", "from 2 to 4"]);
    sandbox.refuses("match grid.luau,sise=5 random random", &["Did you mean `size`?"]);
}

#[test]
fn check_finds_what_would_pass_unnoticed() {
    let sandbox = with_games();
    let cases = [
        ("dice", "state.total += face", "state.total += 0", "had not ended"),
        (
            "grid",
            "function game.turn(state)",
            "local calls = 0 function game.turn(state) calls += 1 if calls % 97 == 0 then return 'over' end",
            "hidden global state",
        ),
        (
            "grid",
            "table.insert(moves, cell)",
            "table.insert(moves, cell) state.filled += 0.001",
            "looking at the state changed it",
        ),
        ("grid", "{ 1, 1 }, { 1, -1 }", "{ 1, 1 }", "symmetry that takes a1 to f1"),
        ("grid", "return state.seat", "return state.seat - 1", "`turn` returned 0"),
        ("grid", "board[cell] = seat", "board[cell] = 3", "the pieces go up to 2"),
        ("dice", "return { 1, 2, 3, 4, 5, 6 }", "return { 1, 2 }, { 1, 0 }", "positive weight"),
        ("dice", "return state.score\n", "return { 0 / 0, 1 }\n", "finite number"),
    ];
    for (template, old, new, phrase) in cases {
        spoil(&sandbox, template, old, new);
        let found = problems(&sandbox);
        assert!(found.contains(phrase), "{new}: {found}");
    }
}
