use serde_json::json;

use super::{moves, with_cases};
use crate::sandbox::Sandbox;

const BLACK_MUST_PASS: &str = "e6f6c4c5c6d6g7f4g4g6e7h8h6g5g8f8";

#[test]
fn a_forced_pass_is_not_the_end() {
    let position = Sandbox::new().json(&format!("replay othello {BLACK_MUST_PASS}"));
    let fields = ["over", "to_move", "legal", "scores"].map(|field| position[field].clone());
    assert_eq!(fields, [json!(false), json!(0), json!(["pass"]), json!([17, 3])]);
}

#[test]
fn moves_are_read_as_people_write_them() {
    let sandbox = Sandbox::new();
    let expected = sandbox.json(&format!("replay othello {BLACK_MUST_PASS}passg3"));
    sandbox
        .write("game.txt", "\u{feff}1. E6 F6\r\n2. c4, c5 # a comment\r\nc6d6g7f4g4g6e7h8h6g5g8f8 -- G3\r\n");
    for record in [
        format!("{BLACK_MUST_PASS}g3"),
        format!("{} PASS G3", BLACK_MUST_PASS.to_uppercase()),
        "game.txt".into(),
    ] {
        assert_eq!(sandbox.json(&format!("replay othello {record}")), expected, "{record}");
    }
}

#[test]
fn the_first_illegal_move_is_named() {
    let sandbox = Sandbox::new();
    sandbox.refuses("replay othello f5d6a1b2", &["move 3, `a1`", "Black can play: c3"]);
    sandbox.refuses("replay othello f5 pass", &["move 2, `pass`"]);
    sandbox.refuses("replay othello f5é", &["move 2, `é`"]);
    sandbox.refuses("replay othello e6f4e3f6g5d6e7f5c5a1", &["move 10", "already over"]);
    sandbox.refuses("replay othello lost.txt", &["no file"]);
}

#[test]
fn connect_four_is_read_in_letters_with_rows_or_without() {
    let sandbox = with_cases();
    for record in ["connect4-letters.txt", "d1d2c1", "D D C", "ddc", "1. d1 d2 2. c"] {
        assert_eq!(moves(&sandbox.json(&format!("replay connect4 {record}"))), "4 4 3", "{record}");
    }
    sandbox.refuses("replay connect4 d1 d3", &["move 2, `d3`", "c1 d2 e1"]);
    sandbox.refuses("replay connect4 44 edge", &["move 3, `edge`"]);
}

#[test]
fn counting_from_zero_is_named_as_the_cause() {
    let sandbox = with_cases();
    sandbox.refuses("replay connect4 connect4-from-zero.txt", &["move 1, `0`", "columns count from 1"]);
    sandbox.refuses("replay connect4 3 3 0", &["move 3, `0`", "columns count from 1"]);
    sandbox.refuses("replay kalah 0", &["pits count from 1"]);
}

#[test]
fn a_record_names_its_rules_and_the_command_overrides_them() {
    let sandbox = Sandbox::new();
    sandbox
        .write("game.txt", "# game 1: Black (a) 25, White (b) 3\n# rules go,size=5,komi=3\nC3 pass pass\n");
    let report = sandbox.json("replay go game.txt");
    assert_eq!((&report["scores"], &report["recorded_result"]), (&json!([25, 3]), &json!("B+22")));
    assert_eq!(sandbox.json("replay go,komi=1 game.txt")["scores"], json!([25, 1]));
}

#[test]
fn a_record_without_a_line_for_its_rules_takes_the_commands() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "games.txt",
        "# game 1: First (a) 1, Second (b) 0\n3 1\n# game 2: First (b) 0, Second (a) 1\n# from pile=2\n2\n",
    );
    let report = sandbox.json("replay nim,pile=4 games.txt --number 2");
    assert_eq!((&report["over"], &report["games"], moves(&report).as_str()), (&json!(true), &json!(2), "2"));
    sandbox.refuses("replay nim games.txt --number 3", &["games.txt", "holds 2 games"]);
}
