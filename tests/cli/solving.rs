use serde_json::json;

use crate::sandbox::{QUICK, Sandbox};

#[test]
fn small_kalah_has_its_known_values() {
    let always = [&[2, -2, -2, -12][..], &[0, 4, 2, 2], &[2, 6, 8, 2], &[0, 0, 8]];
    let occupied = [&[2, -2, -2, -10][..], &[0, 4, 2, 2], &[2, 6, 6, 2], &[0, 2, 6]];
    let sandbox = Sandbox::new();
    for (capture, table) in [("always", always), ("occupied", occupied)] {
        for (pits, row) in (2..).zip(table) {
            for (seeds, &value) in (1..).zip(row) {
                let game = format!("kalah,pits={pits},seeds={seeds},capture={capture}");
                assert_eq!(sandbox.json(&format!("solve {game}"))["value"], value, "{game}");
            }
        }
    }
}

#[test]
fn all_the_best_moves_are_listed() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.json("solve tictactoe --moves b2"),
        json!({"value": 0, "best": ["a1", "c1", "a3", "c3"]})
    );
    assert_eq!(sandbox.json("solve nim"), json!({"value": -1, "best": ["1", "2", "3"]}));
    assert_eq!(sandbox.json("solve nim,pile=1000,take=6,last=wins"), json!({"value": 1, "best": ["6"]}));
}

#[test]
fn a_game_that_is_too_big_is_given_up() {
    Sandbox::new().refuses("solve othello --positions 100000", &["too big", "--positions"]);
}

#[test]
fn options_out_of_range_name_the_range() {
    let sandbox = Sandbox::new();
    sandbox.refuses("solve kalah,pits=0", &["pits", "from 1 to 8"]);
    sandbox.refuses("evolve nim,pile=1000000000", &["pile", "from 1 to 1000"]);
}

#[test]
fn nim_breeds_its_perfect_pattern() {
    let sandbox = Sandbox::new();
    let patterns = [
        ("nim", "100010001000100010001"),
        ("nim,pile=30,take=4,last=wins", "000010000100001000010000100001"),
    ];
    for (index, (game, pattern)) in patterns.into_iter().enumerate() {
        assert_eq!(
            sandbox.json(&format!("evolve {game} --out {index}"))["verdict"]["audit"]["perfect"],
            true
        );
        assert_eq!(
            sandbox.json(&format!("show {index}"))["genome"].as_str().unwrap().lines().next(),
            Some(pattern)
        );
    }
    let shorter = sandbox.run("match nim,pile=9 0 random", "");
    assert!(shorter.status.success() && String::from_utf8_lossy(&shorter.stderr).contains("warning"));
    sandbox.refuses("match nim,pile=22 0 random", &["does not fit", "22 are needed"]);
}

#[test]
fn the_audit_tells_perfect_from_flawed() {
    let sandbox = Sandbox::new();
    let audit = sandbox.json("evolve tictactoe --out good")["verdict"]["audit"].take();
    assert_eq!(audit["can_lose"], json!([false, false]));
    assert_eq!(sandbox.json("match tictactoe good perfect")["draws"], 1000);

    let audit = sandbox.json(&format!("evolve tictactoe --generations 1 {QUICK}"))["verdict"]["audit"].take();
    assert_eq!(audit["perfect"], false);
    let (before, mistake) = audit["example"].as_str().unwrap().rsplit_once(' ').unwrap();
    let best = sandbox.json(&format!("solve tictactoe --moves {}", before.replace(' ', ",")))["best"].take();
    assert!(!best.as_array().unwrap().contains(&json!(mistake)));
}

#[test]
fn combinations_that_make_no_sense_are_refused() {
    let sandbox = Sandbox::new();
    sandbox.refuses("evolve nim --set optimiser.kind=cma", &["real numbers"]);
    sandbox.refuses("evolve kalah-weights --set genome.kind=bits", &["one count"]);
    sandbox.refuses("evolve othello-league-open --set optimiser.kind=cma", &["diagonal"]);
    sandbox.refuses("evolve tictactoe --set learning=false", &["[learning]"]);
}
