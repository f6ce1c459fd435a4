//! Runs that earlier releases wrote must open and go on. Add a folder for each new format, and never change one.

use crate::sandbox::{Sandbox, copy_in};

#[test]
fn every_stored_run_opens_plays_and_resumes() {
    let sandbox = Sandbox::new();
    copy_in(&sandbox, "tests/fixtures/v1", "v1");
    let expected: serde_json::Value = serde_json::from_str(&sandbox.read("v1/expected.json")).unwrap();
    for (name, expected) in expected.as_object().unwrap() {
        let run = format!("v1/{name}");
        let shown = sandbox.json(&format!("show {run}"));
        assert_eq!(
            (&shown["kind"], shown["history"].as_array().unwrap().len()),
            (&expected["kind"], 4),
            "{name}"
        );
        match expected["game"].as_str() {
            Some(game) => assert_eq!(
                expected["score"],
                sandbox.score(&format!("{game} {run}/champion.json random --games 100")),
                "{name}"
            ),
            None => assert_eq!(
                expected["next"],
                sandbox.json(&format!("forecast {run}/inputs/series.csv --with {run}"))["next"]
            ),
        }
        assert_eq!(sandbox.json(&format!("resume {run} --generations 7"))["generations"], 7, "{name}");
        sandbox.text(&format!("evolve {run}/recipe.toml --out again-{name}"));
        assert!(
            sandbox.read(&format!("{run}/champion.json"))
                == sandbox.read(&format!("again-{name}/champion.json")),
            "{name}"
        );
    }
}
