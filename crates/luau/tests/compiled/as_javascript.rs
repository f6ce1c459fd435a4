//! Rules that are written out as JavaScript, in Node, against the same rules in the interpreter.

use std::io::Write;
use std::process::{Command, Stdio};

use base::{Options, Stream};
use games::{Game, Turn, conformance};
use playbreed_luau::{LuauGame, State, rules_as_javascript};
use serde_json::{Value as Json, json};

use crate::generator;
use crate::lockstep::{LINE_OF_PLAY, rules};

/// In the place of `return game`, it has moves named after all that is in the state's `seen`.
const NAME_BY_SEEN: &str = "
local function digest(hash, value)
    if type(value) == 'table' then
        for key, part in next, value do hash = digest(digest(hash, key), part) end
        return hash
    end
    local text = if type(value) == 'function' then 'function' else tostring(value)
    for place = 1, #text do hash = (hash * 257 + text:byte(place)) % 1000000007 end
    return hash + 1
end
function game.move_name(state) return digest(0, state.seen) end
return game";

/// These differ in their last bit from one library of mathematics to another.
const INEXACT: [&str; 7] = ["atan2", "cos", "exp", "log", "pow", "sin", "tanh"];
const ROUGHLY: &str = "local function roughly(f, ...) return f(...) * 1024 // 1 end ";

fn load(source: &str) -> LuauGame {
    LuauGame::load("test.luau", source, &mut Options::default(), false).unwrap()
}

/// All that `replay.js` asks of a position.
fn observe(game: &LuauGame, state: &State) -> Json {
    let about = game.description();
    let (turn, seat) = match game.turn(state) {
        Turn::Seat(seat) => (json!(seat), seat),
        Turn::Chance => (json!("dice"), 0),
        Turn::Over => (json!("over"), 0),
    };
    let mut moves = Vec::new();
    if game.turn(state) != Turn::Over {
        game.moves(state, &mut moves);
    }
    json!({
        "turn": turn,
        "cells": conformance::view(game, state, if about.has_secrets() { seat } else { 0 }),
        "scores": game.scores(state)[..about.seats.len()],
        "roller": game.roller(state).map_or(-1, |seat| seat as i64),
        "names": Vec::from_iter(moves.iter().map(|&chosen| game.move_name(state, chosen))),
        "odds": Vec::from_iter(moves.iter().map(|&chosen| game.odds(state, chosen))),
        "shapes": game.shapes(state, seat).unwrap(),
    })
}

/// The script, and random games up to any error in the rules. Nothing if the rules do not compile.
fn case(label: &str, source: &str, plies: usize) -> Option<Json> {
    let game = load(source);
    let script = rules_as_javascript(game.description()).ok()?.into_text();
    let mut rng = Stream::new(1).rng();
    let mut state = game.start();
    let mut steps = Vec::new();
    for _ in 0..plies {
        let seen = observe(&game, &state);
        let count = seen["names"].as_array().unwrap().len();
        let chosen = (count > 0).then(|| rng.below(count));
        match chosen {
            Some(chosen) => game.play(&mut state, chosen as u32),
            None => state = game.start(),
        }
        if game.take_fault().is_err() {
            break;
        }
        steps.push(json!({ "seen": seen, "chosen": chosen }));
    }
    Some(json!({ "label": label, "script": script, "steps": steps }))
}

fn replay(cases: &[Json]) {
    let mut node = Command::new("node")
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/compiled/replay.js"))
        .stdin(Stdio::piped())
        .spawn()
        .expect("node is on the path");
    node.stdin.take().unwrap().write_all(json!(cases).to_string().as_bytes()).unwrap();
    assert!(node.wait().unwrap().success(), "JavaScript differs from the interpreter");
}

fn named_by_seen(source: &str) -> String {
    source.strip_suffix("return game").unwrap().to_owned() + NAME_BY_SEEN
}

#[test]
#[ignore = "it needs Node"]
fn every_rules_file_of_the_project_plays_the_same_in_javascript() {
    let mut files = crate::rules_files();
    let cases = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/cases/rules");
    for name in ["board-of-rows", "move-holds-a-piece", "shared-table", "three-dice", "three-seats"] {
        files.push(cases.join(name).with_extension("luau"));
    }
    let case = |file: &std::path::PathBuf| {
        let label = file.display().to_string();
        case(&label, &std::fs::read_to_string(file).unwrap(), 150).expect(&label)
    };
    replay(&Vec::from_iter(files.iter().map(case)));
}

/// `FIRST_SEED=1000 PROGRAMS=500` tries others.
#[test]
#[ignore = "it needs Node"]
fn generated_programs_play_the_same_in_javascript() {
    let setting = |name, usual| std::env::var(name).map_or(usual, |number| number.parse().unwrap());
    let (first, count) = (setting("FIRST_SEED", 0), setting("PROGRAMS", 16));
    let case = |seed| {
        let mut source = named_by_seen(&generator::program(seed));
        for name in INEXACT {
            source = source.replace(&format!("math.{name}("), &format!("roughly(math.{name}, "));
        }
        case(&format!("program {seed}"), &(ROUGHLY.to_owned() + &source), 60)
    };
    let cases: Vec<Json> = (first..first + count).filter_map(case).collect();
    println!("{} of {count} programs compiled", cases.len());
    assert!(2 * cases.len() as u64 > count, "so few compiled that the test says little");
    replay(&cases);
}

#[test]
#[ignore = "it needs Node"]
fn what_authors_write_plays_the_same_in_javascript() {
    let case = |(top, play)| case(play, &named_by_seen(&rules(top, play)), 42).expect(play);
    replay(&crate::WHAT_AUTHORS_WRITE.map(case));
}

/// `draw` is never run as native code, so it may use what that leaves to the interpreter.
#[test]
#[ignore = "it needs Node"]
fn the_library_gives_the_interpreters_answers_in_javascript() {
    let case = |values: &str| {
        let draw = format!(
            "game.drawing = {{ canvas = {{ 1, 1 }} }}
            local function show(...)
                local shapes = {{}}
                for place = 1, select('#', ...) do
                    local text = '<' .. tostring((select(place, ...))):gsub('[%c ]', '_') .. '>'
                    shapes[place] = {{ shape = 'text', x = 0, y = 0, text = text }}
                end
                return shapes
            end
            local function each(...) local all = '' for a, b in ... do all ..= `{{a}}={{b}},` end return all end
            function game.draw(state) local n = state.n return show({values}) end"
        );
        case(values, &rules(&draw, ""), 21).expect(values)
    };
    let lines = include_str!("library.txt").lines();
    replay(&Vec::from_iter(lines.map(case)));
}

#[test]
fn rules_that_cannot_run_in_javascript_are_refused_with_the_line() {
    let cases = [
        ("", "see(n == 250 and pcall(error, 'no'))", "an error is raised"),
        ("", "if n > 99 then see(math.noise(n)) end", "`math.noise`"),
        ("local pack = string.pack", "see(pack('b', 1))", "`string.pack`"),
        ("", "see(('b'):packsize())", "`string.packsize`"),
    ];
    for (top, play, cause) in cases {
        let game = load(&rules(top, play).replace("n == 20 ", "n == 300 "));
        let refusal = rules_as_javascript(game.description()).err().expect(play).to_string();
        assert!(refusal.starts_with(&format!("test.luau, line {LINE_OF_PLAY}: ")), "{refusal}");
        assert!(refusal.contains(cause), "{refusal}");
    }
}
