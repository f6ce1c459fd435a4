//! Checks against published players and positions that cannot be shipped. `PLAYBREED_REFERENCE` names their folder.

use crate::sandbox::Sandbox;

fn reference(name: &str) -> String {
    let folder =
        std::env::var("PLAYBREED_REFERENCE").expect("set PLAYBREED_REFERENCE to the reference folder");
    std::fs::read_to_string(format!("{folder}/{name}")).unwrap()
}

#[test]
#[ignore = "needs PLAYBREED_REFERENCE"]
fn published_players_have_their_published_scores() {
    let sandbox = Sandbox::new();
    for name in ["league-record.player", "co-cma-es.player", "nash70.player"] {
        sandbox.write(name, reference(&format!("othello/{name}")));
    }
    let known = [
        ("league-record.player", 0.959, 0.07),
        ("co-cma-es.player", 0.735, 0.5),
        ("nash70.player,view=negate", 0.74, 0.24),
        ("swh", 0.5, 0.2),
    ];
    for (player, league, against_champion) in known {
        let rules = "swh,endings=false --noise 0.1 --openings 0 --games 40000";
        let score = sandbox.score(&format!("othello {player},endings=false {rules}"));
        assert!((score - league).abs() < 0.01, "{player} scores {score} in the League");
        let score = sandbox
            .score(&format!("othello {player},endings=false co-cma-es.player,endings=false --games 40000"));
        assert!((score - against_champion).abs() < 0.015, "{player} scores {score} against co-cma-es");
    }
}

#[test]
#[ignore = "needs PLAYBREED_REFERENCE"]
fn othello_endgames_have_their_values_and_best_moves() {
    let (sandbox, text) = (Sandbox::new(), reference("othello/endgames.obf"));
    assert_eq!(text.lines().count(), 19);
    for line in text.lines() {
        let moves: Vec<(&str, i64)> = line
            .split(';')
            .filter_map(|part| part.trim().split_once(':'))
            .map(|(name, value)| (name, value.parse().unwrap()))
            .collect();
        let mut best: Vec<String> =
            moves.iter().filter(|found| found.1 == moves[0].1).map(|found| found.0.to_lowercase()).collect();
        best.sort_by_key(|name| name.chars().rev().collect::<String>());
        let solution = sandbox.json(&format!("solve othello --position {}", line.replace(' ', "␣")));
        assert_eq!(solution, serde_json::json!({"value": moves[0].1, "best": best}), "{line}");
    }
}

#[test]
#[ignore = "needs PLAYBREED_REFERENCE"]
fn connect_four_endgames_have_their_results() {
    let (sandbox, text) = (Sandbox::new(), reference("connect4/endgames.txt"));
    assert_eq!(text.lines().count(), 1000);
    for (moves, score) in text.lines().map(|line| line.split_once(' ').unwrap()) {
        let value = sandbox.json(&format!("solve connect4 --memory 1 --moves {moves}"))["value"].take();
        assert_eq!(value, score.parse::<i64>().unwrap().signum(), "{moves}");
    }
}
