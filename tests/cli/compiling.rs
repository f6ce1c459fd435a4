//! Rules files give the same results compiled and interpreted, and `check` says which they are.

use crate::sandbox::{QUICK, Sandbox, succeeded};

fn rules_of(game: &str) -> String {
    std::fs::read_to_string(format!("{}/{game}.luau", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

#[test]
fn records_and_champions_are_the_same_in_the_interpreter() {
    let sandbox = Sandbox::new();
    for (game, players) in
        [("examples/checkers", "greedy random"), ("tests/games/styles/shut_the_box", "fewest greedy")]
    {
        sandbox.write("game.luau", rules_of(game));
        let results = ["on", "off"].map(|setting| {
            let evolve = format!(
                "evolve game.luau --seed 3 --generations 2 --set learning.games=16 {QUICK} --set verdict.games=6 --set verdict.opponents=[] --out {setting}"
            );
            for arguments in [format!("match game.luau {players} --games 12 --record {setting}.txt"), evolve] {
                succeeded(sandbox.command(&arguments).env("PLAYBREED_COMPILE", setting).output().unwrap());
            }
            let files = [".txt", "/recipe.toml", "/champion.json"].map(|file| sandbox.read(&format!("{setting}{file}")));
            std::fs::remove_dir_all(sandbox.path(setting)).unwrap();
            files
        });
        assert!(results[0] == results[1], "{game}");
    }
}

#[test]
fn check_says_whether_rules_are_compiled_and_names_what_stands_in_the_way() {
    let sandbox = Sandbox::new();
    let rules = rules_of("examples/connect4");
    sandbox.write("four.luau", &rules);
    let checked = sandbox.json("check four.luau --games 5");
    assert!(
        checked["compiled"] == true && checked["not_compiled"].is_null() && checked["warnings"].is_array()
    );
    assert!(sandbox.text("check four.luau --games 5").contains("run as native code"));
    let turned_off = sandbox.command("check four.luau --games 5").env("PLAYBREED_COMPILE", "off").output();
    assert!(succeeded(turned_off.unwrap()).contains("PLAYBREED_COMPILE is off"));

    let line = rules.lines().position(|line| line.contains("state.filled += 1")).unwrap() + 1;
    sandbox.write("four.luau", rules.replace("state.filled += 1", "state.filled += '1'"));
    let checked = sandbox.json("check four.luau --games 5");
    assert!(checked["ok"] == true && checked["compiled"] == false);
    let expected =
        format!("four.luau, line {line}: a string is used as a number; convert it with `tonumber`");
    assert_eq!(checked["not_compiled"], expected);
}
