//! The ancestry of a run, and `show --lineage`.

use serde_json::Value;

use crate::evolution::OFTEN;
use crate::sandbox::{QUICK, Sandbox, copy_in};

/// Checks that each of a line is the first parent of the next, and returns their operators.
fn operators(line: &Value) -> Vec<&str> {
    let line = line.as_array().unwrap();
    assert!(line[0]["parents"].as_array().unwrap().is_empty(), "{line:?}");
    for pair in line.windows(2) {
        assert_eq!(pair[0]["name"], pair[1]["parents"][0]);
        assert!(pair[0]["generation"].as_u64() <= pair[1]["generation"].as_u64());
    }
    line.iter().map(|birth| birth["operator"].as_str().unwrap()).collect()
}

#[test]
fn a_champions_line_leads_back_to_a_founder() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!(
        "evolve othello-trees --generations 9 --out run {QUICK} --set optimiser.population=20 --set optimiser.crossover=0.9"
    ));
    let line = sandbox.json("show run --lineage")["lineage"].take();
    let champion: Value = serde_json::from_str(&sandbox.read("run/champion.json")).unwrap();
    let last = line.as_array().unwrap().last().unwrap();
    assert_eq!((&last["name"], &last["parents"]), (&champion["name"], &champion["parents"]));
    assert!(last["fitness"].is_f64() && last["size"].as_f64() > Some(0.0));
    let operators = operators(&line);
    assert!(
        operators[0] == "founder" && operators[1..].iter().any(|operator| operator.starts_with("crossover"))
    );
    assert_eq!(sandbox.json("show run,generation=0 --lineage")["lineage"].as_array().unwrap().len(), 1);
    sandbox.refuses("show run/champion.json --lineage", &["name the run's folder"]);
}

#[test]
fn learners_and_their_tuples_have_lines_and_samples_have_none() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("evolve connect4 --generations 6 --out run {QUICK} {OFTEN}"));
    let shown = sandbox.json("show run --lineage");
    assert_eq!(
        operators(&shown["lineage"]),
        ["founder", "learning", "learning", "learning", "learning", "learning"]
    );
    let lines = shown["tuple_lineages"].as_array().unwrap();
    assert!(lines.len() > 2 && lines.iter().all(|line| ["founder", "random"].contains(&operators(line)[0])));

    sandbox.text(&format!("evolve othello-league --generations 3 --out strategy {QUICK}"));
    assert_eq!(operators(&sandbox.json("show strategy --lineage")["lineage"]), ["sample"]);
    let text = sandbox.text("show strategy --lineage");
    assert!(text.contains("is a mean") && text.contains("has 1,500 individuals"), "{text}");
}

#[test]
fn a_run_of_the_first_release_begins_its_record_when_it_is_resumed() {
    let sandbox = Sandbox::new();
    copy_in(&sandbox, "tests/fixtures/v1/trees", "run");
    assert!(sandbox.text("show run --lineage").contains("no record"));
    sandbox.text("resume run --generations 7");
    assert!(sandbox.text("show run --lineage").contains("The table `individuals`"));
}
