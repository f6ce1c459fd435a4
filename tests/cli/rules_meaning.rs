//! Rules mean what Luau says, however their states and moves are built.

use serde_json::json;

use crate::own_games::with_games;
use crate::sandbox::{QUICK, Sandbox, copy_in, spotless};

fn with_cases() -> Sandbox {
    let sandbox = Sandbox::new();
    copy_in(&sandbox, "tests/cases/rules", ".");
    sandbox
}

/// Writes a game of four plies in which each seat adds 1 or 2 to its own total, from these parts.
fn write_race(sandbox: &Sandbox, [top, start, moves, play, total]: [&str; 5]) {
    let rules = format!(
        "{top}
        return {{ counts = {{ {{ name = 'n', max = 4 }} }},
            start = function() local s = {{ n = 0, seat = 1 }} {start} return s end,
            turn = function(s) return if s.n >= 4 then 'over' else s.seat end,
            moves = function(s) {moves} end,
            play = function(s, m) {play} s.n += 1 s.seat = 3 - s.seat end,
            scores = function(s) local function total(seat) return {total} end return {{ total(1), total(2) }} end }}"
    );
    sandbox.write("race.luau", rules);
}

const PIECES: &str = "s.p = { { x = 0 }, { x = 0 } }";
const STEPS: &str = "return { 1, 2 }";
const ADVANCE: &str = "s.p[s.seat].x += m";
const X: &str = "s.p[seat].x";

#[test]
fn a_table_that_the_state_holds_twice_stays_one() {
    let end = with_cases().json("replay shared-table.luau 5 1 5");
    assert_eq!((&end["scores"], &end["over"]), (&json!([10, 1]), &json!(true)));
}

#[test]
fn a_move_may_hold_a_piece() {
    let sandbox = with_cases();
    let result = sandbox.json("match move-holds-a-piece.luau greedy greedy --games 2 --record games.txt");
    assert_eq!(result["draws"], 2);
    assert_eq!(sandbox.json("replay move-holds-a-piece.luau games.txt")["scores"], json!([4, 4]));
}

#[test]
fn playing_on_a_copy_equals_playing_in_place_in_every_style() {
    let styles = [
        // A circle of tables.
        [
            "",
            "s.p = { { x = 0 }, { x = 0 } } s.p[1].next, s.p[2].next, s.now = s.p[2], s.p[1], s.p[1]",
            STEPS,
            "s.now.x += m s.now = s.now.next",
            X,
        ],
        // A chain deeper than any list of lists.
        ["", "s.p = { { x = 0 }, { x = 0 } } for _ = 1, 300 do s.tail = { s.tail } end", STEPS, ADVANCE, X],
        // A list too long to unpack.
        ["", "s.p = { { x = 0 }, { x = 0 } } s.wide = table.create(9000, 0)", STEPS, ADVANCE, X],
        // Pieces as keys that are looked up.
        [
            "",
            "s.p = { {}, {} } s.x = { [s.p[1]] = 0, [s.p[2]] = 0 }",
            STEPS,
            "s.x[s.p[s.seat]] += m",
            "s.x[s.p[seat]]",
        ],
        // A frozen table around ones that change.
        ["", "s.p = table.freeze({ { x = 0 }, { x = 0 } })", STEPS, ADVANCE, X],
        // Objects.
        [
            "local P = {} P.__index = P function P:add(n) self.x += n end",
            "s.p = { setmetatable({ x = 0 }, P), setmetatable({ x = 0 }, P) }",
            STEPS,
            "s.p[s.seat]:add(m)",
            X,
        ],
        // A metatable that belongs to one game.
        [
            "",
            "s.base = { 0, 0 } s.x = setmetatable({}, { __index = s.base })",
            STEPS,
            "s.base[s.seat] += m",
            "s.x[seat]",
        ],
        // Moves that are closures, or that playing uses up, or that the state keeps.
        [
            "",
            PIECES,
            "local p = s.p[s.seat] return { function() p.x += 1 end, { go = function() p.x += 2 end } }",
            "if type(m) == 'table' then m.go() else m() end",
            X,
        ],
        ["", PIECES, "return { { 1 }, { 2 } }", "s.p[s.seat].x += table.remove(m)", X],
        ["", PIECES, "return { { x = 1 }, { x = 2 } }", "m.x += s.p[s.seat].x s.p[s.seat] = m", X],
        // Constants that are told apart by identity, in moves and in the state.
        [
            "local STEP, JUMP = {}, {}",
            PIECES,
            "return { STEP, JUMP }",
            "s.p[s.seat].x += if m == JUMP then 2 else 1",
            X,
        ],
        [
            "local RED, BLUE = {}, {}",
            "s.x, s.side = { 0, 0 }, RED",
            STEPS,
            "s.x[if s.side == RED then 1 else 2] += m s.side = if s.side == RED then BLUE else RED",
            "s.x[seat]",
        ],
        // One that the first state holds too, and that only one position offers.
        [
            "local JUMP = {}",
            "s.p, s.prize = { { x = 0 }, { x = 0 } }, JUMP",
            "return { 1, if s.n == 3 and s.p[1].x == 4 then JUMP else 2 }",
            "s.p[s.seat].x += if m == JUMP then 2 else m",
            X,
        ],
        // Moves that are made on first use, and kept.
        [
            "local kept = {} local function move(n) kept[n] = kept[n] or {} return kept[n] end",
            PIECES,
            "return { move(1), move(2) }",
            "s.p[s.seat].x += if m == move(2) then 2 else 1",
            X,
        ],
        // A template for the first state, alone and beside such a constant.
        ["local ZEROS = { { x = 0 }, { x = 0 } }", "s.p = ZEROS", STEPS, ADVANCE, X],
        [
            "local ZEROS, FAST = { { x = 0 }, { x = 0 } }, {}",
            "s.p, s.pace = ZEROS, FAST",
            STEPS,
            "s.p[s.seat].x += if s.pace == FAST then m else 0",
            X,
        ],
    ];
    let sandbox = Sandbox::new();
    for style in styles {
        write_race(&sandbox, style);
        assert_eq!(sandbox.json("check race.luau --games 20")["problems"], json!([]), "{style:?}");
        assert_eq!(sandbox.json("replay race.luau 2 1 2 2")["scores"], json!([4, 3]), "{style:?}");
        assert_eq!(
            sandbox.json("solve race.luau --moves 1"),
            json!({"value": 1, "best": ["2"]}),
            "{style:?}"
        );
        sandbox.text("match race.luau greedy,depth=3 greedy --games 2 --record games.txt");
        assert_eq!(sandbox.json("replay race.luau games.txt")["scores"], json!([4, 4]), "{style:?}");
    }
}

#[test]
fn what_cannot_be_copied_or_repeated_is_refused_with_its_cause() {
    let sandbox = with_cases();
    sandbox.fails(1, "match tables-as-keys.luau random random", &["keys are tables", "different games"]);
    let checked = String::from_utf8(sandbox.run("check tables-as-keys.luau", "").stdout).unwrap();
    assert!(checked.contains("keys are tables") && !checked.contains("global state"), "{checked}");

    let local_set = "local set, list = {}, {} for n = 1, 9 do set[{ n }] = true end for key in set do table.insert(list, key[1]) end return list";
    let cases = [
        (["", PIECES, local_set, ADVANCE, X], "keys are tables"),
        (
            [
                "",
                "s.p = { { x = 0 }, { x = 0 } } s.add = function(seat, m) s.p[seat].x += m end",
                STEPS,
                "s.add(s.seat, m)",
                X,
            ],
            "a function in the state",
        ),
        (
            [
                "local RED, BLUE = { x = 0 }, { x = 0 }",
                "s.p = { RED, BLUE }",
                STEPS,
                "s.p[s.seat].x += if s.p[s.seat] == RED then 2 * m else m",
                X,
            ],
            "made outside `start`",
        ),
    ];
    for (style, cause) in cases {
        write_race(&sandbox, style);
        sandbox.fails(1, "match race.luau greedy random", &["race.luau", cause]);
    }
}

#[test]
fn options_and_names_that_clash_are_refused() {
    let sandbox = with_cases();
    sandbox.refuses("match default-out-of-range.luau random random", &["line 1", "12", "3 to 10"]);
    sandbox.text("match default-out-of-range.luau,size=5 random random");
    sandbox.refuses("match player-named-greedy.luau greedy random", &["`greedy` is taken"]);
    write_race(&sandbox, ["local a, b = option('pace', 1), option('pace', 2)", PIECES, STEPS, ADVANCE, X]);
    sandbox.refuses("match race.luau random random", &["line 1", "read twice"]);
    write_race(&sandbox, ["local large = option('large', 1e12)", PIECES, STEPS, ADVANCE, X]);
    sandbox.text("match race.luau random random");
}

#[test]
fn rules_that_are_slow_to_load_play_on_a_busy_machine() {
    let result = with_cases().json("match slow-to-load.luau,work=20 random random --threads 12");
    assert_eq!(result["games"], 1000);
}

#[test]
fn a_board_may_be_a_list_of_rows() {
    let sandbox = with_cases();
    let rules = sandbox.read("board-of-rows.luau");
    sandbox.write("rows.luau", rules.replace("height = 2", "height = 2, symmetries = { 'all' }"));
    assert_eq!(sandbox.json("check rows.luau")["ok"], true);
    assert!(sandbox.text("replay board-of-rows.luau 1-2 2-1").contains("1  .  X\n2  O  ."));
    sandbox.write("rows.luau", rules.replace("state.n % 2 + 1;", "7;"));
    sandbox.fails(1, "replay rows.luau 2-1", &["`state.board[2][1]` is 7"]);
}

#[test]
fn the_second_seats_view_is_checked_against_the_first_seats_moves() {
    let sandbox = with_games();
    let rules = sandbox.read("breakthrough.luau");
    let check = |view: &str| {
        sandbox.write("turned.luau", rules.replace(", second_seat_sees = \"top-bottom\"", view));
        serde_json::from_slice::<serde_json::Value>(
            &sandbox.run("check turned.luau --games 40 --json", "").stdout,
        )
        .unwrap()
    };
    assert_eq!(check(", second_seat_sees = 'half-turn'"), spotless());
    let mend = "Set `second_seat_sees` to \"top-bottom\"";
    for wrong in ["left-right", "diagonal"] {
        assert!(
            check(&format!(", second_seat_sees = '{wrong}'"))["problems"][0].as_str().unwrap().contains(mend)
        );
    }
    let undeclared = check("");
    assert!(undeclared["ok"] == true && undeclared["warnings"][0].as_str().unwrap().contains(mend));
    // Rules that keep the board twice cannot be set up from outside.
    let twice = rules
        .replace("board = board, seat", "board = board, own = table.clone(board), seat")
        .replace("= state.board, state.seat", "= state.own, state.seat")
        .replace(
            "state.board[move[1]], state.board[to] = 0, seat",
            "state.own[move[1]], state.own[to] = 0, seat state.board = table.clone(state.own)",
        );
    sandbox.write(
        "twice.luau",
        twice.replace(
            "symmetries = { \"left-right\" }, second_seat_sees = \"top-bottom\"",
            "second_seat_sees = 'left-right'",
        ),
    );
    assert!(String::from_utf8(sandbox.run("check twice.luau", "").stdout).unwrap().contains(mend));
    for game in ["othello", "connect4", "tictactoe", "kalah", "nim", "go,size=5"] {
        let checked = sandbox.json(&format!("check {game} --games 20"));
        assert_eq!(checked, json!({"ok": true, "problems": [], "warnings": []}));
    }
}

#[test]
fn phases_that_a_game_cannot_have_get_a_warning() {
    let sandbox = with_games();
    let warns = |flags: &str| {
        let evolve =
            format!("evolve {flags} --generations 1 {QUICK} --set verdict.sims=0 --set verdict.games=2");
        String::from_utf8(sandbox.run(&evolve, "").stderr).unwrap().contains("has one phase")
    };
    assert!(warns("dice.luau,target=20 --set genome.phases=3"));
    assert!(!warns("dice.luau,target=20") && !warns("grid.luau --set genome.phases=3"));
}
