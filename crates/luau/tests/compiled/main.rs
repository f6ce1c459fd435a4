//! Compiled rules against the interpreter, which is the oracle.

mod as_javascript;
mod as_luau;
mod generator;
mod limits;
mod lockstep;

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use games::Game;
use lockstep::{Pair, rules};

/// Says whether the program stayed compiled. Some are played for long enough to be tuned.
fn compare_program(seed: u64) -> bool {
    let source = generator::program(seed);
    let pair = Pair::new(&source);
    if let Err(difference) = pair.compare(seed, if seed.is_multiple_of(3) { 1200 } else { 60 }) {
        panic!("program {seed}: {difference}\n{source}");
    }
    pair.compiled.not_compiled().is_none()
}

#[test]
fn generated_programs_play_as_in_the_interpreter() {
    let compiled = (0..90).filter(|&seed| compare_program(seed)).count();
    assert!(compiled >= 60, "only {compiled} programs stayed compiled, so the test says little");
}

/// `FIRST_SEED=1000 MINUTES=20 cargo test --release -p playbreed-luau -- --ignored --nocapture for_minutes`
#[test]
#[ignore = "it runs for as long as it is told to"]
fn generated_programs_play_as_in_the_interpreter_for_minutes() {
    let setting = |name: &str| std::env::var(name).map_or(1, |number| number.parse().unwrap());
    let end = Instant::now() + Duration::from_secs(60 * setting("MINUTES"));
    let seeds = (setting("FIRST_SEED")..).take_while(|_| Instant::now() < end);
    let outcomes: Vec<bool> = seeds.map(compare_program).collect();
    println!(
        "{} programs, of which {} stayed compiled",
        outcomes.len(),
        outcomes.iter().filter(|&&is| is).count()
    );
}

/// The games among the examples, the templates and the tests.
fn rules_files() -> Vec<PathBuf> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let folders = ["examples", "templates", "tests/games", "tests/games/styles"];
    let files = folders
        .iter()
        .flat_map(|folder| root.join(folder).read_dir().unwrap())
        .map(|entry| entry.unwrap().path());
    let files: Vec<_> = files
        .filter(|file| {
            file.extension().is_some_and(|extension| extension == "luau")
                && !file.ends_with("playbreed.d.luau")
                && !file.ends_with("problem.luau")
        })
        .collect();
    assert!(files.len() >= 20);
    files
}

#[test]
fn every_rules_file_of_the_project_compiles_and_plays_as_in_the_interpreter() {
    for file in rules_files() {
        let pair = Pair::new(&std::fs::read_to_string(&file).unwrap());
        assert_eq!(pair.compare(1, 1500), Ok(None), "{file:?}");
        assert_eq!(pair.compiled.not_compiled(), None, "{file:?}");
    }
}

/// A line of the top level and one of `play`, for [`rules`].
const WHAT_AUTHORS_WRITE: [(&str, &str); 29] = [
    // Loaded records, lists from 0, and their order.
    (
        "local WAYS = { up = 1, down = 2, left = 3, [0] = 4, 5 }",
        "for name, step in WAYS do see(name, step) end",
    ),
    (
        "local START = { a = 1, b = 2, c = 3 }",
        "local t = table.clone(START) t.b = nil for k in t do see(k) end",
    ),
    // What is kept between calls.
    ("local memo = {}", "memo[n % 5] = memo[n % 5] or { n % 5 } see(memo[n % 5][1])"),
    (
        "local memo = { {}, {} }",
        "local m = memo[move] m[n % 9] = m[n % 9] or {} m[n % 9].x = n % 9 see(m[n % 9].x)",
    ),
    ("local lines", "lines = lines or { { 1, 2 }, { 3 } } see(#lines[move])"),
    ("local stack = {}", "table.clear(stack) table.insert(stack, { n }) see(#stack, stack[1][1])"),
    ("local stamp, marks = 0, {}", "stamp += 1 marks[n % 4] = stamp see(marks[move] == stamp)"),
    ("", "state.throw = dice_throws(n % 3 + 1)[move] see(#state.throw)"),
    ("local board", "board = state.seen see(#board) table.insert(board, n)"),
    (
        "local memo = {}",
        "memo[move] = memo[move] or { { move } } state.last = memo[move] see(state.last[1][1])",
    ),
    (
        "local memo = setmetatable({}, { __mode = 'v' })",
        "local t = memo[move] or { move } memo[move] = t see(t[1])",
    ),
    ("local DEBUG = option('debug', false)", "if DEBUG then print(n) end"),
    // Shared variables.
    (
        "local function counter() local c = 0 return function() c += 1 end, function() return c end end",
        "local add, read = counter() for _ = 1, move do add() end see(read())",
    ),
    (
        "",
        "local fs = {} for i = 1, 3 do local j = i fs[i] = function() j += n return j end end see(fs[1](), fs[1](), fs[2]())",
    ),
    ("local fs = {} for i = 1, 20 do fs[i] = function(x) return x * i end end", "see(fs[n % 20 + 1](move))"),
    ("local function f() return function() return 1 end end", "see(f() == f())"),
    // Metatables.
    (
        "local C = {} C.__index = C",
        "C.kind = n local t = setmetatable({}, C) for _ = 1, 2 do see(t.kind) C.kind += 1 end",
    ),
    ("local D = setmetatable({}, { __index = function(_, k) return k * 2 end })", "see(D[n])"),
    (
        "",
        "local log = {} local t = setmetatable({}, { __newindex = log }) t.x = n see(rawget(t, 'x'), log.x)",
    ),
    ("local F = setmetatable({}, { __call = function(_, a, b) return b, a end })", "see(F(n, move))"),
    (
        "local M = { __iter = function(t) return ipairs(t.items) end, __len = function() return 2.5 end }",
        "local t = setmetatable({ items = { n, 2 } }, M) for _, v in t do see(v) end see(#t)",
    ),
    (
        "local M = { __tostring = function() return 'm' end, __concat = function() return 'c' end }",
        "local t = setmetatable({}, M) see(tostring(t), t .. 'x')",
    ),
    // A method of strings that a table has too.
    (
        "local C = { upper = 35, len = function() return 9 end }",
        "local t = if move == 1 then 'text' else table.clone(C) see(t:len(), t.upper == 35, t[1])",
    ),
    // The rest of the library.
    ("", "for word, digit in ('a1 b2 c' .. n):gmatch('(%a)(%d+)') do see(word, tonumber(digit)) end"),
    ("", "see(table.unpack(string.split(`{n},{move / 3}`, ',')))"),
    ("", "see(pcall(function(...) return select('#', ...), ... end, n, nil))"),
    ("", "local seen = { [state] = 1, [state.seen] = 2 } see(seen[state.seen], seen[{}])"),
    (
        "",
        "local t = {} for i = 1, 300 do t[i] = { i, i // 100 } end table.sort(t, function(a, b) return a[2] > b[2] end) see(t[n + 1][1])",
    ),
    ("", "see(1 / (-move * 0), math.min(0, -0 * move), tostring(0 * -move), ({ [0] = 7 })[-move * 0])"),
];

#[test]
fn what_authors_write_stays_compiled() {
    for (top, play) in WHAT_AUTHORS_WRITE {
        let pair = Pair::new(&rules(top, play));
        assert_eq!(pair.compare(1, 80), Ok(None), "{play}");
        assert_eq!(pair.compiled.not_compiled(), None, "{play}");
    }
}

#[test]
fn templates_that_are_keys_are_found_in_the_first_state() {
    let play = "for _, unit in state.units do see(state.owners[unit]) end";
    let start = "n = 0, units = { A, B, C, D }, owners = { [A] = 1, [B] = 2, [C] = 3, [D] = 4 }";
    let pair =
        Pair::new(&rules("local A, B, C, D = { 1 }, { 2 }, { 3 }, { 4 }", play).replace("n = 0", start));
    assert_eq!(pair.compare(1, 80), Ok(None));
    assert_eq!(pair.compiled.not_compiled(), None);
}

#[test]
fn what_is_not_covered_is_named_and_plays_the_same() {
    let cases = [
        ("", "if n == 7 then print() end", "`print`"),
        ("", "state.read = n == 7 and function() return n end or nil", "put in the state"),
        ("", "see(n == 7 and pcall(error, 'no'))", "an error is raised"),
        ("", "see(0 / (n - 7) ~= 0 / (n - 7))", "NaN"),
        ("", "see(tostring(n) + 1)", "a string is used as a number"),
        ("", "see(#{ 1, nil, n })", "list with gaps"),
        ("", "for _, v in { [{}] = n } do see(v) end", "keys are tables"),
        ("", "see((('abc'):gsub('%a', string.upper)))", "call of the library"),
        (
            "local T = { a = 1 }",
            "local t = table.clone(T) t[`k{n}`] = 2 for k in t do see(k) end",
            "gained keys",
        ),
    ];
    for (top, play, cause) in cases {
        let pair = Pair::new(&rules(top, play));
        assert_eq!(pair.compare(1, 80), Ok(None), "{play}");
        let obstacle = pair.compiled.not_compiled().expect(play);
        assert!(
            obstacle.cause.contains(cause) && obstacle.line == Some(lockstep::LINE_OF_PLAY),
            "{play}: {obstacle:?}"
        );
    }
    let pair = Pair::new(&rules(
        "local function make() return function() end end local MADE = make()",
        "see(make() == MADE)",
    ));
    assert_eq!(pair.compare(1, 80), Ok(None));
}
