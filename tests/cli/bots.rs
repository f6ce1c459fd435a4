//! The line protocol, spoken by small scripts.

use serde_json::json;

use crate::sandbox::{Sandbox, copy_in};

/// It runs its argument before each move, plays the first legal one, and logs all that it is told.
pub const BOT: &str = r#"set -f; while read -r keyword first rest; do
echo $keyword $first $rest >> told
case $keyword in legal) eval "$1"; echo $first;; end) eval "$2";; esac; done"#;

pub fn with_bot() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("bot.sh", BOT);
    sandbox
}

/// Whether the process whose number is in a file has ended.
pub fn is_gone(sandbox: &Sandbox, file: &str) -> bool {
    let has_ended = |_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        let state =
            std::process::Command::new("ps").args(["-o", "stat=", "-p", sandbox.read(file).trim()]).output();
        matches!(state.unwrap().stdout.trim_ascii().first(), None | Some(b'Z'))
    };
    (0..1000).any(has_ended)
}

fn told(sandbox: &Sandbox, game: &str, seat: usize) -> String {
    sandbox.write("told", "");
    let result =
        sandbox.json(&format!("match {game} bot:sh␣bot.sh random --games 1 --seat {seat} --record game.txt"));
    assert_eq!(result["incidents"], json!([{}, {}]), "{game}");
    sandbox.read("told")
}

#[test]
fn a_bot_is_told_every_move_and_roll_of_the_record() {
    let sandbox = with_bot();
    sandbox.text("new pig.luau --template dice");
    for (game, seat) in [("othello", 1), ("pig.luau,seats=3", 2)] {
        let told = told(&sandbox, game, seat);
        let events = told.lines().filter(|line| line.starts_with("move") || line.starts_with("roll"));
        let moves: Vec<&str> = events.filter_map(|line| line.split(' ').next_back()).collect();
        assert_eq!(Some(&*moves.join(" ")), sandbox.read("game.txt").lines().last());
        assert!(told.lines().last().unwrap().starts_with("end "));
    }
    let told = told(&sandbox, "tictactoe", 0);
    assert!(told.starts_with("game tictactoe 2 0 "), "{told}");
    assert!(
        told.contains("view 0 0 0 0 0 0 0 0 0\nlegal a1 b1 c1 a2 b2 c2 a3 b3 c3\nmove 0 a1\nmove 1 "),
        "{told}"
    );
}

#[test]
fn a_bot_is_told_no_secret_until_its_seat_sees_it() {
    let sandbox = with_bot();
    let rolls = |told: String| -> Vec<bool> {
        told.lines().filter(|line| line.starts_with("roll")).map(|line| line == "roll ?").collect()
    };
    assert_eq!(rolls(told(&sandbox, "kuhn", 0)), [false, true]);
    assert_eq!(rolls(told(&sandbox, "kuhn", 1)), [true, false]);

    sandbox.text("new bids.luau --template bids");
    let told = told(&sandbox, "bids.luau", 1);
    let (before, after) = told.split_once("legal").unwrap();
    assert!(before.contains("move 0 ?") && !before.contains("shown"), "{told}");
    let shown = after.lines().find_map(|line| line.strip_prefix("shown ")).unwrap();
    let (index, name) = shown.split_once(' ').unwrap();
    let record = sandbox.read("game.txt");
    assert_eq!(record.lines().last().unwrap().split(' ').nth(index.parse().unwrap()), Some(name));
}

#[test]
fn awkward_names_can_be_played() {
    let sandbox = with_bot();
    copy_in(&sandbox, "tests/games", "games");
    assert!(told(&sandbox, "games/awkward_names.luau", 0).contains("\nend "));
}

#[test]
fn misdeeds_are_forfeits_with_their_evidence() {
    let sandbox = with_bot();
    for (deed, incident, evidence) in [
        ("echo␣no␣memory␣>&2;␣exit␣7", "crashed", "last words: no memory"),
        ("sleep␣60␣&␣echo␣$!␣>␣pid;␣wait", "ran out of time", "first_move"),
        ("echo␣thinking", "played an illegal move", "`thinking`"),
        ("yes␣\"\"", "flooded its output", ""),
    ] {
        let result =
            sandbox.json(&format!("match nim bot:sh␣bot.sh␣'{deed}',first_move=2 random --games 1 --seat 0"));
        assert_eq!((&result["forfeits"], &result["incidents"][0]), (&json!([1, 0]), &json!({incident: 1})));
        assert!(
            result["incident_details"][0][incident].as_str().unwrap_or_default().contains(evidence),
            "{result}"
        );
    }
    assert!(is_gone(&sandbox, "pid"));
    sandbox.fails(1, "match nim bot:./missing random", &["./missing", "cannot start"]);
    sandbox.refuses("match nim bot:sh␣'open random", &["quotes"]);
}

#[test]
fn only_the_first_move_gets_the_longer_limit() {
    let result = with_bot().json("match nim bot:sh␣bot.sh␣'sleep␣0.3',timeout=0.1 random --games 1 --seat 0");
    assert!(result["incident_details"][0]["ran out of time"].as_str().unwrap().contains("0.1 s"), "{result}");
}

#[test]
fn a_bot_may_quit_after_each_game() {
    let result = with_bot().json("match nim bot:sh␣bot.sh␣true␣exit random --games 8");
    assert_eq!((&result["forfeits"], &result["incidents"]), (&json!([0, 0]), &json!([{}, {}])));
}

#[test]
#[ignore = "needs Python"]
fn the_manuals_bot_plays_every_kind_of_game() {
    let sandbox = Sandbox::new();
    let manual = include_str!("../../docs/outside-programs.md");
    let bot = manual.split("```python\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(bot.lines().count() <= 10);
    sandbox.write("bot.py", bot);
    copy_in(&sandbox, "examples", "examples");
    for game in ["connect4", "go,size=5", "leduc", "examples/whist.luau", "examples/2048.luau"] {
        let result = sandbox.json(&format!("match {game} bot:python3␣bot.py random --games 4"));
        assert_eq!(result["incidents"], json!([{}, {}]), "{game}");
    }
    assert!(
        sandbox.score("connect4 bot:python3␣examples/connect4_bot.py bot:python3␣bot.py --games 20") > 0.8
    );
}
