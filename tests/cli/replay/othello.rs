//! Othello's own formats, PGN and GGF, and its tournament score.

use serde_json::json;

use super::{moves, with_cases};
use crate::sandbox::Sandbox;

/// After these, Black must pass, and White may play g3.
const BEFORE_A_PASS: &str = "e6 f6 c4 c5 c6 d6 g7 f4 g4 g6 e7 h8 h6 g5 g8 f8";

#[test]
fn the_tournament_score_gives_the_winner_the_empty_squares() {
    let sandbox = with_cases();
    let report = sandbox.json("replay othello othello-early-end.txt");
    assert_eq!((&report["scores"], &report["tournament_scores"]), (&json!([13, 0]), &json!([64, 0])));
    assert!(sandbox.text("replay othello othello-early-end.txt").contains("64-0"));
    assert_eq!(sandbox.json("replay othello f5")["tournament_scores"], json!(null));
    sandbox.write("draw.ggf", format!("(;GM[Othello]BO[8 *{}O *];)", "-".repeat(62)));
    assert_eq!(sandbox.json("replay othello draw.ggf")["tournament_scores"], json!([32, 32]));
}

#[test]
fn a_pgn_file_holds_games_and_their_results() {
    let sandbox = with_cases();
    let first = sandbox.json("replay othello othello-tags.pgn");
    assert_eq!((&first["games"], &first["scores"]), (&json!(2), &json!([13, 0])));
    assert_eq!((&first["over"], &first["recorded_result"]), (&json!(true), &json!("64-0")));
    assert_eq!(moves(&sandbox.json("replay othello othello-tags.pgn --number 2")), "f5 d6 c3 d3");
}

#[test]
fn pgn_comments_variations_and_results_are_not_moves() {
    let sandbox = Sandbox::new();
    let games = format!(
        "Games of 2024\n[Event \"a \\\"b\\\"] (;B[c\"]\n\n1.F5! {{a comment\n[Event \"x\"] 1-0}} 1... D6 $2 (1... F6 {{)}} (F4)) ; C4\n\
         2. C3?! 33-31\n\n[Event \"no moves\"]\n\n[Event \"pass\"]\n[Result \"*\"]\n{BEFORE_A_PASS} g3 *\n1. F5 F6 1/2-1/2\n"
    );
    sandbox.write("games.txt", games);
    let with_pass = format!("{BEFORE_A_PASS} pass g3");
    let expected = [
        ("f5 d6 c3", json!("33-31")),
        ("", json!(null)),
        (&with_pass, json!(null)),
        ("f5 f6", json!("1/2-1/2")),
    ];
    for (number, (played, result)) in (1..).zip(expected) {
        let report = sandbox.json(&format!("replay othello games.txt --number {number}"));
        assert_eq!((moves(&report).as_str(), &report["recorded_result"]), (played, &result));
        assert_eq!(report["games"], 4);
    }
}

#[test]
fn a_broken_pgn_names_the_place() {
    let sandbox = Sandbox::new();
    sandbox.write("bad.pgn", "[Event \"a\"]\n1. F5 D6\n2. A1 D3\n");
    sandbox.refuses("replay othello bad.pgn", &["line 3, column 4", "move 3, `A1`"]);
    sandbox.write("bad.pgn", "[Event \"a\"]\n1. F5 {D6\n");
    sandbox.refuses("replay othello bad.pgn", &["line 2, column 7", "never closed"]);
}

#[test]
fn ggf_has_evaluations_passes_and_several_games() {
    let sandbox = with_cases();
    let report = sandbox.json("replay othello othello.ggf");
    assert_eq!((moves(&report).as_str(), &report["recorded_result"]), ("f5 d6", &json!("+2.000")));

    let played: String = BEFORE_A_PASS
        .split(' ')
        .zip(["B", "W"].iter().cycle())
        .map(|(square, colour)| format!("{colour}[{square}/0.5/1]"))
        .collect();
    let game = |pass: &str| format!("(;GM[Othello]TY[s8]{played}{pass}W[G3];)");
    sandbox.write("games.ggf", format!("2 {}{}\n1 {}\n", game("B[PA//0.01]"), game("B[pass]"), game("")));
    for number in 1..=3 {
        let report = sandbox.json(&format!("replay othello games.ggf --number {number}"));
        assert_eq!((moves(&report), &report["games"]), (format!("{BEFORE_A_PASS} pass g3"), &json!(3)));
    }
}

#[test]
fn ggf_and_sgf_may_begin_from_another_board() {
    let sandbox = Sandbox::new();
    let rows = "*------- -------- -------- ---*O--- ---O*--- -------- -------- --------";
    sandbox.write("mirror.ggf", format!("(;GM[Othello]TY[8r5]BO[8 {rows} O]W[f5];)"));
    sandbox.write("mirror.sgf", "(;GM[2]AB[aa][dd][ee]AW[ed][de];W[fe])");
    for file in ["mirror.ggf", "mirror.sgf"] {
        let report = sandbox.json(&format!("replay othello {file}"));
        assert_eq!((moves(&report).as_str(), &report["scores"]), ("f5", &json!([2, 4])), "{file}");
    }
    sandbox.write("large.ggf", "(;GM[Othello]TY[10]B[f4];)");
    sandbox.refuses("replay othello large.ggf", &["TY[10] does not fit"]);
    sandbox.refuses("replay go mirror.ggf", &["GM[Othello] is another game"]);
    sandbox.write("anti.ggf", "(;GM[Othello]TY[8a]B[f5];)");
    assert!(sandbox.text("replay othello anti.ggf").contains("anti-Othello"));
}
