//! Runs that earlier releases wrote must open and go on. Add a folder for each new format, and never change one.

use crate::sandbox::{Sandbox, copy_in};

#[test]
fn every_stored_run_opens_plays_and_resumes() {
    ["v1", "v2", "replay", "search", "evolution", "compressed", "pooling", "patterns", "secrets"]
        .into_iter()
        .for_each(check_runs);
}

fn check_runs(version: &str) {
    let sandbox = Sandbox::new();
    copy_in(&sandbox, &format!("tests/fixtures/{version}"), version);
    let expected: serde_json::Value =
        serde_json::from_str(&sandbox.read(&format!("{version}/expected.json"))).unwrap();
    for (name, expected) in expected.as_object().unwrap() {
        let run = format!("{version}/{name}");
        let shown = sandbox.json(&format!("show {run}"));
        assert_eq!(
            (&shown["kind"], shown["history"].as_array().unwrap().len()),
            (&expected["kind"], 4),
            "{name}"
        );
        let options = expected["options"].as_str().unwrap_or_default();
        match expected["game"].as_str() {
            Some(game) => assert_eq!(
                expected["score"],
                sandbox.score(&format!("{game} {run}/champion.json{options} random --games 100")),
                "{name}"
            ),
            None => assert_eq!(
                expected["next"],
                sandbox.json(&format!("forecast {run}/inputs/series.csv --with {run}"))["next"]
            ),
        }
        let resumed = sandbox.run(&format!("resume {run} --generations 7"), "");
        assert!(!String::from_utf8_lossy(&resumed.stderr).contains("is kept in"), "{name} passes for edited");
        assert!(crate::sandbox::succeeded(resumed).starts_with("7 generations"), "{name}");
        sandbox.text(&format!("evolve {run}/recipe.toml --out again-{name}"));
        assert!(
            sandbox.read(&format!("{run}/champion.json"))
                == sandbox.read(&format!("again-{name}/champion.json")),
            "{name}"
        );
    }
}

#[test]
fn a_store_of_version_1_is_migrated_with_all_that_it_holds() {
    let sandbox = Sandbox::new();
    copy_in(&sandbox, "tests/fixtures/evolution/ntuple", "run");
    // SQLite keeps the format's version in bytes 60 to 63.
    let version = || std::fs::read(sandbox.path("run/run.db")).unwrap()[63];
    let contents = || {
        let shown = sandbox.json("show run");
        let export = |generation| sandbox.text(&format!("export run,generation={generation} --lang c"));
        let champions: Vec<String> = shown["champions"].as_array().unwrap().iter().map(export).collect();
        (shown, champions)
    };
    let before = contents();
    assert_eq!(version(), 1);
    // This opens the store for writing, and breeds nothing.
    sandbox.refuses("resume run --set nonsense=1", &["nonsense"]);
    assert_eq!(version(), 2);
    assert!(contents() == before);
}

#[test]
fn a_rounded_past_champion_is_the_same_player() {
    let sandbox = Sandbox::new();
    copy_in(&sandbox, "tests/fixtures/compressed/ntuple", "run");
    sandbox.text("resume run --generations 7");
    std::fs::copy(sandbox.path("run/champion.json"), sandbox.path("then.json")).unwrap();
    let score = |player: &str| sandbox.score(&format!("connect4 {player} random --games 200"));
    assert_eq!(score("run,generation=6"), score("then.json"));
    sandbox.text("best run -o stored.json");
    assert!(sandbox.read("stored.json") == sandbox.read("then.json"));
}

#[test]
fn an_export_of_a_first_release_player_takes_the_same_arguments() {
    let sandbox = Sandbox::new();
    copy_in(&sandbox, "tests/fixtures/v1", "v1");
    for name in ["bits", "ntuple", "trees", "weights"] {
        let code = sandbox.text(&format!("export v1/{name} --lang c"));
        assert!(
            code.contains("double evaluate(const int *cells, int seat, int to_move) {"),
            "{name}: {code}"
        );
    }
}

/// The first release read UTF-16 without a byte-order mark, so a run's copy of its rules may be in it.
#[test]
fn a_copy_in_an_encoding_that_is_no_longer_detected_is_migrated() {
    let sandbox = Sandbox::new();
    let rules = include_str!("../../templates/grid.luau");
    sandbox.write("grid.luau", rules);
    let small = format!("--set learning.games=2 {}", crate::sandbox::QUICK);
    sandbox.text(&format!("evolve grid.luau --generations 1 --out run {small}"));
    let unmarked: Vec<u8> = rules.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for command in ["show run", "resume run --generations 2"] {
        sandbox.write("run/inputs/grid.luau", &unmarked);
        sandbox.text(command);
        assert_eq!(sandbox.read("run/inputs/grid.luau"), rules);
    }
}

#[test]
fn a_run_whose_recipe_was_changed_opens_and_resumes() {
    let sandbox = Sandbox::new();
    copy_in(&sandbox, "tests/fixtures/v2/amended", "run");
    assert_eq!(sandbox.json("show run")["amendments"][0]["settings"][0], "optimiser.population=30");
    let output = sandbox.run("resume run --generations 7", "");
    assert!(output.status.success() && !String::from_utf8(output.stderr).unwrap().contains("warning"));
}
