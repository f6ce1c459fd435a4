//! Counts that go with a board's undeclared symmetries, and flags.

use serde_json::Value;

use crate::evolution::OFTEN;
use crate::sandbox::{QUICK, Sandbox};

const ULTIMATE: &str = include_str!("../../examples/ultimate.luau");

fn with_ultimate() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("ultimate.luau", ULTIMATE);
    sandbox
}

fn shape(sandbox: &Sandbox, run: &str) -> Value {
    let mut champion: Value = serde_json::from_str(&sandbox.read(&format!("{run}/champion.json"))).unwrap();
    champion["genome"]["shape"].take()
}

#[test]
fn only_counts_that_follow_the_board_are_listed() {
    let sandbox = with_ultimate();
    sandbox.write("towers.luau", include_str!("../games/towers.luau"));
    // `open` is the same in a mirror image, `last` is a place that is counted from 0, and `idle` never changes.
    let more = ULTIMATE
        .replace("{ name = \"target\"", "{ name = \"open\", max = 9 }, { name = \"last\", max = 9 }, { name = \"idle\", max = 3 }, { name = \"target\"")
        .replace("target = 0,", "target = 0, last = 9, idle = 0,")
        .replace("state.seat = 3 - seat", "state.seat, state.last = 3 - seat, small - 1");
    sandbox.write("more.luau", more);
    for (game, counts) in [
        ("ultimate.luau", r#"["my_won 3x3", "their_won 3x3", "target 3x3"]"#),
        ("more.luau", r#"["my_won 3x3", "their_won 3x3", "open", "target 3x3"]"#),
        ("towers.luau", r#"["height 5x1"]"#),
    ] {
        let recipe = sandbox.text(&format!("recipes {game}"));
        assert!(recipe.contains(&format!("\nsymmetric_counts = {counts}\n")), "{recipe}");
    }
}

#[test]
fn tuples_get_the_images_that_declaring_the_symmetries_would_give() {
    let sandbox = with_ultimate();
    let declared = ULTIMATE
        .replace("height = 9 }", "height = 9, symmetries = { \"all\" } }")
        .replace("length = 9 }", "width = 3, height = 3 }")
        .replace("\"target\", max = 9", "\"target\", index = true, width = 3, height = 3");
    sandbox.write("declared.luau", declared);
    let images = |game: &str, flag: &str, first_flag: u64| {
        let tuples = format!("['b1␣my_won_2␣their_won_9␣{flag}6']");
        sandbox.text(&format!(
            "evolve {game}.luau --generations 1 --out {game} {QUICK} {OFTEN} --set genome.tuples={tuples}"
        ));
        let mut images: Vec<Vec<u64>> =
            serde_json::from_value(shape(&sandbox, game)["tuples"][0]["images"].take()).unwrap();
        images.iter_mut().for_each(|image| image[3] -= first_flag);
        images.sort();
        images
    };
    let found = images("ultimate", "target=", 101);
    assert!(found.len() == 8 && found == images("declared", "target_", 99), "{found:?}");
    assert!(sandbox.text("show ultimate").contains("b1 my_won_2 their_won_9 target=6"));
    // Either way, a small board is read with the flag that sends play there.
    assert!(sandbox.text("recipes declared.luau").contains("\"d1 e1 f1 d2 e2 f2 d3 e3 f3 target_2\""));
}

#[test]
fn a_player_is_bred_on_with_the_flags_that_it_has() {
    let sandbox = with_ultimate();
    let evolve = format!("evolve ultimate.luau --generations 5 {QUICK} {OFTEN}");
    let without = "--set genome.symmetric_counts=[] --set genome.tuples=['cells']";
    sandbox.text(&format!("{evolve} --out flagged"));
    sandbox.text(&format!("{evolve} --out plain {without}"));
    sandbox.text(&format!("{evolve} --out from-plain --set start=plain"));
    sandbox.text(&format!("{evolve} --out from-flagged --set start=flagged {without}"));
    assert!(shape(&sandbox, "from-plain")["flags"].is_null());
    assert_eq!(shape(&sandbox, "from-flagged")["flags"][9], serde_json::json!({"cell": 99, "value": 9}));
    assert!(sandbox.score("ultimate.luau from-flagged random --games 100") > 0.8);
}

#[test]
fn an_entry_that_does_not_fit_is_refused() {
    let sandbox = with_ultimate();
    for (entry, words) in [
        ("my_won␣2x2", "a list of 9"),
        ("target␣4x2", "goes up to 9"),
        ("target␣9x1", "only a square grid"),
        ("targte␣3x3", "target"),
        ("my_won", "`my_won 3x3`"),
        ("target␣9", "`target 3x3`"),
        ("a1", "count"),
    ] {
        let evolve = format!("evolve ultimate.luau --set genome.symmetric_counts=['{entry}']");
        sandbox.refuses(&evolve, &["symmetric_counts", words]);
    }
    sandbox.text(&format!("evolve ultimate.luau --generations 1 --out run {QUICK} {OFTEN}"));
    sandbox
        .write("edited.json", sandbox.read("run/champion.json").replacen("\"cell\":99", "\"cell\":100", 1));
    sandbox.refuses("show edited.json", &["flags", "one of the game's counts"]);
}

#[test]
fn the_clock_may_go_by_the_pieces_alone() {
    let sandbox = with_ultimate();
    assert!(sandbox.text("recipes ultimate.luau").contains("\nclock_by_pieces = true"));
    // One table reads the centre, and has entries for an even clock and then for an odd one.
    let evolve = format!("evolve ultimate.luau --generations 1 --out run {QUICK} {OFTEN}");
    sandbox.text(&format!("{evolve} --set genome.tuples=['e5'] --set genome.parity=true"));
    let mut player: Value = serde_json::from_str(&sandbox.read("run/champion.json")).unwrap();
    player["genome"]["weights"] = serde_json::json!(["0 0 0 0 100 0"]);
    sandbox.write("odd.json", player.to_string());
    // The first move makes one piece, and a `target` that is not 0.
    sandbox.text("match ultimate.luau odd.json random --seat 0 --openings 0 --games 5 --record games.txt");
    let games = sandbox.read("games.txt");
    let openings: Vec<&str> =
        games.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.get(..2)).collect();
    assert_eq!(openings, ["e5"; 5]);
}
