use serde_json::{Value, json};

use super::{moves, with_cases};
use crate::sandbox::Sandbox;

fn replay(sgf: impl AsRef<[u8]>) -> Value {
    let sandbox = Sandbox::new();
    sandbox.write("game.sgf", sgf);
    sandbox.json("replay go game.sgf")
}

fn notes(report: &Value) -> String {
    report["notes"].as_array().unwrap().iter().map(|note| note.as_str().unwrap()).collect()
}

#[test]
fn the_samples_give_their_moves_size_and_komi() {
    let sandbox = with_cases();
    for (file, game, expected) in [
        ("go-point-pa.sgf", "go,size=19,komi=7.5", "Q19 D16"),
        ("big5-backslash.sgf", "go,size=19,komi=6.5", "R16 D17 Q3 P17"),
        ("fox-km375.sgf", "go,size=19,komi=7.5", "Q4 D3 Q17 C16"),
        ("no-sz-no-gm.sgf", "go,size=19,komi=5.5", "R16 D17 Q3 P17"),
        ("mail-header.sgf", "go,size=9,komi=7.5", "E5 C7"),
    ] {
        let report = sandbox.json(&format!("replay go {file}"));
        assert_eq!((&report["game"], moves(&report).as_str()), (&json!(game), expected), "{file}");
        assert_eq!(notes(&report), "", "{file}");
    }
}

#[test]
fn only_an_empty_value_and_tt_are_passes() {
    assert_eq!(moves(&replay("(;;B[pa];W[ps];B[tt];W[ss];B[])")), "Q19 Q1 pass T1 pass");
    let sandbox = Sandbox::new();
    sandbox.write("large.sgf", "(;SZ[21];B[tt])");
    sandbox.refuses("replay go large.sgf", &["column 3", "SZ[21]", "19x19"]);
    sandbox.write("oblong.sgf", "(;SZ[9:13];B[aa])");
    sandbox.refuses("replay go oblong.sgf", &["SZ[9:13]", "square"]);
}

#[test]
fn each_game_of_a_collection_has_its_own_encoding() {
    // Each text has one character that ends in the byte of `]`, and then one that ends in that of `\`.
    let texts: [(&str, &[u8]); 7] = [
        ("Shift_JIS", b"\x95]\x95\\"),
        ("GBK", b"\x81]\x81\\"),
        ("gb2312", b"\x81]\x81\\"),
        ("Big5", b"\xa5]\xa5\\"),
        ("ISO-2022-JP", b"\x1b$BI]I\\\x1b(B"),
        // Here the last character is one byte, which must not take the `]` with it.
        ("ISO-8859-1", b"caf\xe9"),
        ("UTF-8", "棋".as_bytes()),
    ];
    let mut file = Vec::new();
    for (label, text) in texts {
        let charset = format!("]CA[{label}]SZ[9];B[aa]C[");
        file.extend([b"(;PB[", text, charset.as_bytes(), text, b"];W[bb]C[ok];B[cc])\r\n"].concat());
    }
    let sandbox = Sandbox::new();
    sandbox.write("games.sgf", file);
    for number in 1..=texts.len() {
        let report = sandbox.json(&format!("replay go games.sgf --number {number}"));
        assert_eq!((moves(&report).as_str(), &report["games"]), ("A9 B8 C7", &json!(7)), "{number}");
    }
}

#[test]
fn a_file_saved_again_as_unicode_is_not_read_by_its_old_charset() {
    let text = "(;CA[GBK]SZ[9]RE[黑胜];B[aa]C[棋];W[bb]C[ok])";
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for report in [replay(text), replay(utf16)] {
        assert_eq!((moves(&report).as_str(), &report["recorded_result"]), ("A9 B8", &json!("黑胜")));
    }
}

#[test]
fn a_move_that_an_unnamed_encoding_hides_is_noted() {
    assert!(notes(&replay(b"(;SZ[9];B[aa]C[\x95\\];W[bb];B[cc])")).contains("CA[Shift_JIS]"));
}

#[test]
fn foxs_komi_is_converted_and_nobody_elses() {
    for (written, komi) in [
        (375.0, 7.5),
        (650.0, 6.5),
        (50.0, 0.5),
        (325.0, 6.5),
        (350.0, 7.0),
        (750.0, 7.5),
        (6.5, 6.5),
        (0.0, 0.0),
    ] {
        assert_eq!(replay(format!("(;KM[{written}]AP[foxwq])"))["komi"].as_f64(), Some(komi), "{written}");
    }
    assert_eq!(replay("(;KM[50]AP[CGoban:3]PB[foxwq])")["komi"], 50);
    let report = replay("(;KM[375])");
    assert!(report["komi"] == 375 && notes(&report).contains("hundredths"), "{report}");
    assert!(notes(&replay("(;KM[six])")).contains("KM[six] is not a komi"));
}

#[test]
fn the_records_result_and_territory_stand_beside_our_count() {
    let sandbox = with_cases();
    let report = sandbox.json("replay go dead-stones.sgf");
    assert_eq!((&report["scores"], &report["recorded_scores"]), (&json!([5, 11.5]), &json!([15, 10.5])));
    assert_eq!((&report["recorded_result"], &report["dead_stones"]), (&json!("B+4.5"), &json!(["A3"])));
    assert_eq!(
        report["recorded_territory"].as_array().unwrap()[..5],
        json!([0, 0, null, null, 1]).as_array().unwrap()[..]
    );
    let text = sandbox.text("replay go dead-stones.sgf");
    for phrase in ["every stone alive", "The record's result: B+4.5", "territory: Black 10, White 5"] {
        assert!(text.contains(phrase), "{text}");
    }
}

#[test]
fn suicide_and_repetition_are_played_with_a_note() {
    let sandbox = with_cases();
    let suicide = sandbox.json("replay go suicide-nz.sgf");
    assert_eq!((moves(&suicide).as_str(), &suicide["to_move"]), ("A5 C5 E1 B4 E2 A4 B5", &json!(1)));
    // The two points that Black gave up are White's.
    assert_eq!(suicide["scores"], json!([2, 12]));
    assert!(notes(&suicide).contains("Move 7, Black B5, is a suicide of 2 stones"), "{suicide}");
    assert!(sandbox.text("replay go suicide-nz.sgf").contains("Note: Move 7"));

    let repetition = sandbox.json("replay go repetition-japanese.sgf");
    assert_eq!(moves(&repetition), "D5 A5 C5 B5");
    assert!(notes(&repetition).contains("Move 4, Black B5, repeats an earlier position"), "{repetition}");

    let refilled = replay("(;SZ[5]AB[aa][ba][ca]AW[ab:db][ea];B[da];W[ba];B[ee])");
    assert!(notes(&refilled).contains("suicide of 4 stones") && moves(&refilled) == "D5 B5 E1", "{refilled}");
}

#[test]
fn a_handicap_gives_white_the_move() {
    let report = replay("(;SZ[9]HA[2]KM[0.5]AB[cg][gc])");
    assert_eq!((&report["to_move"], &report["scores"]), (&json!(1), &json!([81, 0.5])));
    for sgf in ["(;SZ[9]HA[2];AB[cg][gc];W[ee];B[aa])", "(;SZ[9]HA[2];B[cg];B[gc];W[ee];B[aa])"] {
        let report = replay(sgf);
        assert_eq!((&report["scores"], notes(&report).as_str()), (&json!([3, 8.5]), ""), "{sgf}");
    }
    assert!(notes(&replay("(;SZ[9]HA[2];W[ee])")).contains("HA[2] places no stones"));
}

#[test]
fn later_nodes_may_set_up_and_a_colour_may_move_twice() {
    let report = replay("(;SZ[5];B[aa];W[bb];AE[aa]AW[ca:db]AB[ee]PL[W])");
    assert_eq!((&report["to_move"], &report["scores"]), (&json!(1), &json!([1, 12.5])));
    let twice = replay("(;SZ[5];B[aa];B[bb];W[cc])");
    assert_eq!(moves(&twice), "A5 B4 C3");
    assert!(notes(&twice).contains("Move 2, Black B4, is the second move running"), "{twice}");
}

#[test]
fn a_third_pass_leaves_the_game_over_and_a_stone_resumes_it() {
    assert_eq!(replay("(;SZ[5];B[cc];W[];B[];W[])")["over"], true);
    let resumed = replay("(;SZ[5];B[cc];W[];B[];W[aa])");
    assert!(resumed["over"] == false && notes(&resumed).contains("resumes"), "{resumed}");
}

#[test]
fn old_names_line_breaks_and_variations_leave_the_main_line() {
    let nested = format!("(;SZ[9];B[aa]{};W[bb]{})", "(;C[x]".repeat(50_000), ")(;W[ee])".repeat(50_000));
    for sgf in [
        "(;GaMe[1]SiZe[9]CoPyright[x];Black[aa];White\n[bb]Comment[B[cc\\]])",
        "(;SZ[\\\r\n9]C[one\\\r\ntwo\\\\];B[a\\\na];W[b\nb])",
        "(\n ;GM[1];SZ[9](;B[aa](;W[bb])(;W[cc];B[dd]))(;B[ee]))",
        "(GM[1]SZ[9];B[aa];W[bb])",
        &nested,
    ] {
        assert_eq!(moves(&replay(sgf)), "A9 B8", "{sgf:.80}");
    }
}

#[test]
fn text_around_games_is_skipped_and_only_the_chosen_game_is_parsed() {
    let sandbox = Sandbox::new();
    let games = "Hi (;-) see [1] (below)\n(;SZ[9];B[aa])\nRound 2 :) (Kim[3d])\n(;SZ[9];B!)\n--\n(;SZ[5];B[bb])\n(bye";
    sandbox.write("mail.txt", games);
    assert_eq!(moves(&sandbox.json("replay go mail.txt --number 3")), "B4");
    assert!(sandbox.text("replay go mail.txt").starts_with("Game 1 of 3.\n"));
    sandbox.refuses("replay go mail.txt --number 2", &["line 4, column 9"]);
    sandbox.refuses("replay go mail.txt --number 4", &["holds 3 games"]);
}

#[test]
fn what_a_misplaced_bracket_hides_is_reported() {
    assert!(notes(&replay("(;SZ[9];B[aa]);W[bb])")).contains("Moves follow the `)`"));
    let unclosed = "(;SZ[9];B[aa])\n(;SZ[9];B[bb]\n(;SZ[9];B[cc])";
    assert!(notes(&replay(unclosed)).contains("may hold more games"));
    let sandbox = Sandbox::new();
    sandbox.write("games.sgf", unclosed);
    sandbox.refuses("replay go games.sgf --number 3", &["`)` is missing"]);
}
