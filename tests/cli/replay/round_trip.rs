//! Whatever `match --record` writes replays to the same moves.

use base::{Rng, Stream};
use serde_json::{Value, json};

use super::{moves, with_cases};
use crate::sandbox::Sandbox;

const GAMES: usize = 2;

/// Records a seeded match, and checks that each game replays to the moves on its line and to the scores
/// in its heading. The game's options are left to the record. Returns what `replay` said of each game.
fn check_plain(sandbox: &Sandbox, game: &str, players_and_flags: &str) -> Vec<Value> {
    sandbox.text(&format!("match {game} {players_and_flags} --games {GAMES} --record games.txt"));
    let record = sandbox.read("games.txt");
    let name = game.split(',').next().unwrap();
    let headings = record.lines().filter(|line| line.starts_with("# game "));
    let move_lines = record.lines().filter(|line| !line.starts_with('#'));
    let mut reports = Vec::new();
    for (number, (heading, line)) in (1..).zip(headings.zip(move_lines)) {
        let report = sandbox.json(&format!("replay {name} games.txt --number {number}"));
        let names = report["moves"].as_array().unwrap();
        assert_eq!(names.len(), line.split_whitespace().count(), "{record}");
        for (word, name) in line.split_whitespace().zip(names) {
            let without_place = word.rsplit_once('~').map_or(word, |(name, _)| name);
            assert!(name == word || name == without_place, "{word} became {name} in {record}");
        }
        let scores = report["scores"].as_array().unwrap();
        assert!(
            scores.iter().all(|score| format!("{heading},").contains(&format!(") {score},"))),
            "{report} for {record}"
        );
        reports.push(report);
    }
    assert!(reports.len() >= GAMES && reports[0]["games"] == reports.len(), "{record}");
    reports
}

/// Also checks that the same match in SGF replays as its plain record does.
fn check_both(sandbox: &Sandbox, game: &str, players_and_flags: &str) -> Vec<Value> {
    let plain = check_plain(sandbox, game, players_and_flags);
    sandbox.text(&format!("match {game} {players_and_flags} --games {GAMES} --record games.sgf"));
    let name = game.split(',').next().unwrap();
    let mut reports = Vec::new();
    for (number, expected) in (1..).zip(plain) {
        let report = sandbox.json(&format!("replay {name} games.sgf --number {number}"));
        for field in ["game", "games", "moves", "scores", "legal", "to_move", "territory", "notes"] {
            assert_eq!(report[field], expected[field], "{field} in {}", sandbox.read("games.sgf"));
        }
        reports.push(report);
    }
    reports
}

#[test]
fn go_of_every_size() {
    let sandbox = Sandbox::new();
    for size in 2..=19 {
        let komi = f64::from(size) * 1.25 - 10.0;
        check_both(&sandbox, &format!("go,size={size},komi={komi}"), &format!("random random --seed {size}"));
    }
}

#[test]
fn every_other_built_in_game() {
    let sandbox = Sandbox::new();
    for seed in 1..=8 {
        let flags = format!("random greedy --seed {seed}");
        check_both(&sandbox, "othello", &flags);
        let kalah = format!("kalah,pits={seed},seeds={}", 9 - seed);
        let nim = format!("nim,pile={},take={}", 30 * seed, 3 * seed);
        for game in ["tictactoe", "connect4", &kalah, &nim] {
            check_plain(&sandbox, game, &format!("{flags} --openings 0"));
        }
    }
}

#[test]
fn games_from_a_book_or_a_set_up_position() {
    let sandbox = with_cases();
    check_both(&sandbox, "othello", "random random --openings othello-named-openings.txt");
    // The centre is empty, and White is to move.
    sandbox.write("book.txt", format!("-XO------OX{} O\n", "-".repeat(53)));
    check_both(&sandbox, "othello", "random random --openings book.txt");
    sandbox.write("book.txt", "pile=7\n");
    check_plain(&sandbox, "nim", "random random --openings book.txt");

    sandbox.write("handicap.sgf", "(;SZ[5]HA[2]AB[bb][dd];W[cc])");
    let reports = check_both(&sandbox, "go,size=5", "random random --openings handicap.sgf");
    assert!(moves(&reports[0]).starts_with("C3 ") && sandbox.read("games.sgf").contains("AB[bb][dd]PL[W]"));
    sandbox.write("edited.sgf", "(;SZ[5];B[aa];B[bb];AW[cc])");
    for book in ["edited.sgf", "suicide-nz.sgf", "repetition-japanese.sgf"] {
        check_both(&sandbox, "go,size=5", &format!("random random --openings {book}"));
    }
}

#[test]
fn forfeits_by_players_with_awkward_names() {
    let sandbox = Sandbox::new();
    // This critter only ever asks for one cell, so it soon forfeits.
    for name in ["a]b", "(;B[aa])", "#␣game␣7", "é]W[bb", "棋␣(x)␣3"] {
        sandbox.write(&format!("{}.b98", name.replace('␣', " ")), "11M");
        for game in ["go,size=3", "othello"] {
            let flags = format!("{name}.b98 random --openings 0 --games {GAMES} --record");
            for file in ["games.txt", "games.sgf"] {
                assert_eq!(sandbox.json(&format!("match {game} {flags} {file}"))["forfeits"], json!([2, 0]));
            }
            for (number, result) in [(1, "W+F"), (2, "B+F")] {
                let replay = |file: &str| sandbox.json(&format!("replay {game} {file} --number {number}"));
                let (plain, sgf) = (replay("games.txt"), replay("games.sgf"));
                assert_eq!((&plain["moves"], &plain["games"]), (&sgf["moves"], &json!(2)), "{name}");
                assert_eq!((&sgf["recorded_result"], &sgf["games"]), (&json!(result), &json!(2)), "{name}");
            }
        }
    }
}

/// Names that look like one another, or like the other things in a record.
const AWKWARD_NAMES: [&str; 32] = [
    "a", "A", "ab", "aB", "a b", "a-b", "a#b", "a1", "a10", "a~1", "a~2", "1", "10", "1.", "1.5", "2...",
    "-1", "", "#", "pass", "Pass", "pa", "--", "passing", "(;B[aa])", "[Event", "{", "1-0", "*", "é", "É",
    "~1",
];

/// A game whose scores depend on exactly which move was chosen at every ply.
fn rules_with_awkward_names(rng: &mut Rng) -> String {
    let lists: Vec<String> = (0..12)
        .map(|_| {
            let names: Vec<String> =
                (0..rng.between(1, 6)).map(|_| format!("'{}'", rng.pick(&AWKWARD_NAMES))).collect();
            format!("{{ {} }}", names.join(", "))
        })
        .collect();
    format!(
        "local lists, seats = {{ {} }}, {}
        local function names(state) return lists[state.ply % #lists + 1] end
        local function step(state, index) state.ply, state.sum = state.ply + 1, (state.sum * 31 + index) % 1000003 end
        return {{
            seats = seats,
            counts = {{ {{ name = 'ply', max = 60 }} }},
            start = function() return {{ ply = 0, sum = 0 }} end,
            turn = function(state)
                return if state.ply == 60 then 'over' elseif state.sum % 4 == 3 then 'dice' else state.sum % seats + 1
            end,
            moves = function(state)
                local moves = {{}}
                for index in names(state) do moves[index] = index end
                return moves
            end,
            move_name = function(state, index) return names(state)[index] end,
            play = step,
            dice = function(state) return names(state) end,
            roll = function(state, face) step(state, #face + (face:byte() or 0)) end,
            scores = function(state) return table.create(seats, state.sum) end,
        }}",
        lists.join(", "),
        rng.between(1, 4),
    )
}

#[test]
fn luau_games_with_dice_several_seats_and_awkward_move_names() {
    let sandbox = Sandbox::new();
    for seed in 0..25 {
        sandbox.write("odd.luau", rules_with_awkward_names(&mut Stream::new(seed).rng()));
        for report in check_plain(&sandbox, "odd.luau", &format!("random random --seed {seed}")) {
            assert_eq!(report["over"], true);
        }
    }
}
