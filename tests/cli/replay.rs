use serde_json::json;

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
