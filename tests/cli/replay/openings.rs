use serde_json::json;

use super::{moves, with_cases};
use crate::sandbox::Sandbox;

/// Checks that a match from a book plays these openings in turn, and then the first again.
#[track_caller]
fn assert_opens(sandbox: &Sandbox, game: &str, book: &str, openings: &[&str]) {
    let games = 8 * openings.len();
    sandbox.text(&format!(
        "match {game} random random --seat 0 --games {games} --openings {book} --record out.txt"
    ));
    let record = sandbox.read("out.txt");
    let played: Vec<Vec<&str>> =
        record.lines().filter(|line| !line.starts_with('#')).map(|line| line.split(' ').collect()).collect();
    for (index, opening) in openings.iter().enumerate() {
        // Random games from one opening have just that much in common.
        let games: Vec<_> = played.iter().skip(index).step_by(openings.len()).collect();
        let shared = (0..).take_while(|&ply| games.iter().all(|game| game[ply] == games[0][ply])).count();
        assert_eq!(games[0][..shared].join(" "), *opening, "{}", sandbox.read(book));
    }
}

#[test]
fn the_names_of_openings_are_ignored() {
    let sandbox = with_cases();
    assert_opens(&sandbox, "othello", "othello-named-openings.txt", &["f5 d6 c3", "f5 f6 e6 f4"]);
    let layouts = [
        "f5d6c3 Tiger",
        "- Tiger: f5 d6 c3",
        "Tiger, d3 line\tF5D6C3",
        "Tiger Opening f5 d6 c3",
        "\"Tiger\",\"f5d6c3\",+2",
        "7;f5d6c3;Tiger 2",
        "f5, d6, c3 (Tiger)",
        "1. f5 d6  2. c3 - 虎定石",
        "Pass the Tiger = f5d6c3",
        "F5d6C3    D3 variation",
    ];
    sandbox.write("book.csv", format!("Our book\nName,Moves\n,\n{}\n", layouts.join("\n")));
    assert_opens(&sandbox, "othello", "book.csv", &["f5 d6 c3"; 10]);
    sandbox.write("book.txt", "443 Edge\nLine 2: 4 4 3\nOpening 1    443\nd1 d2 c1  Face\nddc\tBad idea\n");
    assert_opens(&sandbox, "connect4", "book.txt", &["4 4 3"; 5]);
}

#[test]
fn a_mistyped_move_is_not_taken_for_a_name() {
    let sandbox = Sandbox::new();
    for line in [
        "f5 d6 a1  Tiger",
        "f5 d6 cc3",
        "f5 d6 x c3 Tiger",
        "f5d6c3x",
        "f5 d6 oops c3",
        "Tiger",
        "Tiger f5, f5",
        "f5 d6  c3 Tiger",
    ] {
        sandbox.write("book.txt", format!("f5\n{line}\n"));
        sandbox.refuses("match othello random random --openings book.txt", &["book.txt, line 2", "illegal"]);
    }
}

#[test]
fn each_game_of_a_collection_is_an_opening() {
    let sandbox = with_cases();
    assert_opens(&sandbox, "othello", "othello.ggf", &["f5 d6"]);
    sandbox.write("book.pgn", "[Event \"a\"]\n1. F5 D6 *\n[Event \"b\"]\n1. C4 *\n");
    assert_opens(&sandbox, "othello", "book.pgn", &["f5 d6", "c4"]);
    sandbox.write("book.sgf", "(;SZ[5];B[cc];W[bb])(;SZ[5];B[aa])");
    assert_opens(&sandbox, "go,size=5", "book.sgf", &["C3 B4", "A5"]);
    sandbox
        .refuses("match go random random --openings book.sgf", &["book.sgf, game 1", "SZ[5] does not fit"]);
    sandbox.refuses("match othello random random --openings othello-tags.pgn", &["game 1", "already over"]);
}

#[test]
fn a_plain_record_keeps_its_set_up_position_as_an_opening() {
    let sandbox = Sandbox::new();
    sandbox.write("book.txt", "# game 1: First (a) 0, Second (b) 0\n# from pile=4\n3\n");
    sandbox.text("match nim random random --games 2 --openings book.txt --record out.txt");
    let report = sandbox.json("replay nim out.txt");
    assert_eq!((moves(&report).as_str(), &report["over"]), ("3 1", &json!(true)));
}
