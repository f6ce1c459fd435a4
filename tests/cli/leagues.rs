//! `rate` as a league: names, records, a referee, and carrying on.

use serde_json::{Value, json};

use crate::bots::with_bot;
use crate::sandbox::{Running, Sandbox, copy_in};

/// Bots are numbers, and the higher mostly wins. While there is a file `hold`, the game after the 30th never ends.
const REFEREE: &str = r#"echo "$1 $2 $3" >> calls
if [ -e hold ] && [ $(wc -l < calls) -gt 30 ]; then touch held; while [ -e hold ]; do sleep 0.05; done; exit 1; fi
echo $(($1 + $3 % 3)) $(($2 + $3 / 3 % 3))"#;
const RATE: &str = "rate --referee sh␣referee.sh␣{a}␣{b}␣{seed}";
const FIVE: &str = "a=1 b=2 c=3 d=4 e=5";

fn with_referee() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("referee.sh", REFEREE);
    sandbox
}

/// A table without what differs from one session to the next.
fn results(mut table: Value) -> Value {
    for player in table["players"].as_array_mut().unwrap() {
        player["move_seconds"].take();
    }
    table["players"].take()
}

#[test]
fn a_league_that_is_killed_in_mid_pair_counts_every_game_once() {
    let sandbox = with_referee();
    sandbox.write("hold", "");
    // One game of a pair is over, and the other in play.
    sandbox.write("calls", "one\n");
    let command = format!("{RATE} {FIVE} --games 6 --out league --threads 1");
    let league = Running(sandbox.command(&command).spawn().unwrap());
    while !sandbox.path("held").exists() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    sandbox.refuses(&command, &["another playbreed process"]);
    drop(league);
    std::fs::remove_file(sandbox.path("hold")).unwrap();
    let stored = sandbox.read("league/games.jsonl");
    assert_eq!(stored.lines().count(), 29);
    sandbox.write("league/games.jsonl", stored + r#"{"pairing":4,"se"#);

    sandbox.write("calls", "");
    assert_eq!(sandbox.json(&format!("{RATE} --out league --no-play"))["games"], 28);
    let table = sandbox.json(&command);
    assert_eq!([&table["games"], &table["stored_games"]], [60, 29]);
    assert_eq!(
        [sandbox.read("calls").lines().count(), sandbox.read("league/games.jsonl").lines().count()],
        [31, 60]
    );
    assert!(table["players"].as_array().unwrap().iter().all(|player| player["games"] == 24));
    assert_eq!(results(table), results(sandbox.json(&format!("{RATE} {FIVE} --games 6"))));
}

#[test]
fn a_new_player_plays_only_its_own_games() {
    let sandbox = with_referee();
    sandbox.text(&format!("{RATE} {FIVE} --games 4 --out league"));
    sandbox.write("calls", "");
    sandbox.refuses(&format!("{RATE} f=9 --out league"), &["`a`", "--allow-engines"]);
    let table = sandbox.json(&format!("{RATE} f=9 --out league --allow-engines"));
    let best = &table["players"][0];
    assert_eq!(json!([best["name"], best["player"], best["wins"], best["losses"]]), json!(["f", "9", 20, 0]));
    assert_eq!(sandbox.json(&format!("{RATE} --out league --without a"))["games"], 40);
    assert_eq!(sandbox.read("calls").lines().count(), 20);

    sandbox.refuses(&format!("{RATE} f=8 --out league"), &["`f` is taken"]);
    sandbox.refuses(&format!("{RATE} --out league --seed 2"), &["--seed 1"]);
    sandbox.refuses("rate nim random greedy --out league", &["--referee"]);
    sandbox.refuses(&format!("{RATE} {FIVE} --out ."), &["neither a league"]);
    sandbox.write("league/games.jsonl", "nonsense\n".to_owned() + &sandbox.read("league/games.jsonl"));
    sandbox.refuses(&format!("{RATE} --out league"), &["games.jsonl", "line 1"]);
}

#[test]
fn stored_games_keep_their_moves_times_and_incidents() {
    let sandbox = with_bot();
    let rate = "rate nim mine=bot:sh␣bot.sh broken=bot:false greedy,depth=2";
    sandbox.text(&format!("{rate} --games 4 --out league"));
    let table = sandbox.json(&format!("{rate} --games 8 --out league --record stored.txt"));
    assert_eq!(
        results(table.clone()),
        results(sandbox.json(&format!("{rate} --games 8 --record fresh.txt")))
    );
    assert_eq!(sandbox.read("stored.txt"), sandbox.read("fresh.txt"));
    assert!(sandbox.read("stored.txt").contains("(mine)"));
    let broken = &table["players"][2];
    assert_eq!(
        json!([broken["name"], broken["forfeits"], broken["incidents"]]),
        json!(["broken", 16, {"crashed": 16}])
    );
    assert!(table["players"][0]["move_seconds"]["mean"].as_f64() > Some(0.0));
    sandbox.fails(1, &format!("{rate} new=bot:./typo --out league"), &["cannot start"]);
    assert_eq!(sandbox.json("rate nim --out league")["games"], 24);
    assert_eq!(sandbox.json(&format!("{rate} new=random --out league"))["games"], 48);
    assert!(sandbox.text("rate nim --out league --games 2").contains("36 games more"));
    sandbox.refuses(&format!("{rate} --out league --record league/games.jsonl"), &["would be lost"]);
}

#[test]
fn a_saved_player_that_has_changed_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.write("a=b.wpc", "1 ".repeat(64));
    let rate = "rate othello a=b.wpc random greedy --games 2 --out league";
    sandbox.text(rate);
    sandbox.write("a=b.wpc", "2 ".repeat(64));
    sandbox.refuses(rate, &["has changed", "--without"]);
    assert_eq!(sandbox.json("rate othello --out league --without a=b.wpc")["games"], 2);
}

#[test]
fn a_failed_call_leaves_its_set_out_until_it_is_played() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "referee.sh",
        r#"mkdir once 2>/dev/null && echo oops || echo '{"ranks": ['$1', '$2'], "errors": ['$1', '$2']}'"#,
    );
    let rate = format!("{RATE} good=0 bad=1 --games 10 --out league");
    let table = sandbox.json(&rate);
    assert_eq!(
        json!([table["games"], table["uncounted"], table["incidents"]]),
        json!([8, 2, {"gave no result": 1}])
    );
    let table = sandbox.json(&rate);
    assert_eq!([&table["games"], &table["players"][1]["forfeits"]], [10, 10]);
}

#[test]
fn a_league_of_version_1_opens_and_goes_on() {
    let sandbox = Sandbox::new();
    copy_in(&sandbox, "tests/fixtures/league", "league");
    let table = sandbox.json("rate tictactoe --out league --games 6 --record games.txt");
    assert_eq!([&table["games"], &table["stored_games"]], [18, 12]);
    let fresh = sandbox.json("rate tictactoe any=random greedy deep=greedy,depth=4 --games 6");
    assert_eq!(results(table), results(fresh));
}
