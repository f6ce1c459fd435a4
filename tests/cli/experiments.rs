use std::io::{BufRead, BufReader};

use crate::sandbox::Sandbox;

const NIM: &str = "recipe = 'nim'\nseeds = 5\ngames = 3000\nset.optimiser.population = 60\nset.validation.games = 100\n\
                   test = { opponents = ['greedy,depth=4'], games = 400 }\n";

#[test]
fn evolution_is_told_from_its_control_and_names_stay_text() {
    let sandbox = Sandbox::new();
    sandbox.write("nim.toml", format!("{NIM}[[arms]]\nname = '=<b>\"bits\"'"));
    assert_eq!(sandbox.json("experiment nim.toml --dry-run")["runs"], 10);
    assert!(!sandbox.path("runs").exists());
    let report = sandbox.json("experiment nim.toml");
    let pair = &report["pairs"][0];
    assert_eq!((&pair["b"], &pair["different"]), (&"random search".into(), &true.into()));
    assert!(pair["effect"].as_f64().unwrap() > 1.0);
    let csv = sandbox.read("runs/nim/results.csv");
    assert_eq!(csv.lines().count(), 11);
    assert!(csv.contains("\n\"'=<b>\"\"bits\"\"\",1,\"greedy,depth=4\",false,3000,"), "{csv}");
    assert!(sandbox.read("runs/nim/curves.svg").contains(">=&#60;b&#62;&#34;bits&#34;<"));
}

#[test]
fn an_interval_of_shares_stays_between_0_and_1() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "few.toml",
        "recipe = 'nim'\nseeds = 2\ngames = 100\ntest = { opponents = ['random'], games = 4 }",
    );
    let mean = sandbox.json("experiment few.toml")["arms"][0]["tests"][0].take();
    assert_eq!([&mean["low"], &mean["high"]], [0.0, 1.0]);
}

#[test]
fn a_budget_may_be_a_time_and_the_champions_may_think() {
    let sandbox = Sandbox::new();
    let common = "recipe = 'nim,pile=12'\nseeds = 2\ncontrol = false\ntest = { opponents = ['perfect'], games = 4, nodes = 10000 }\n";
    sandbox.write("timed.toml", format!("{common}time = '100ms'"));
    let report = sandbox.json("experiment timed.toml");
    assert_eq!((&report["seconds"], &report["arms"][0]["tests"][0]["score"]), (&0.1.into(), &0.5.into()));
    assert!(sandbox.read("runs/timed/curves.svg").contains("seconds of training"));
    assert_eq!(sandbox.json("experiment timed.toml"), report);
    sandbox.write("both.toml", format!("{common}time = '1s'\ngames = 10"));
    sandbox.refuses("experiment both.toml", &["line 5", "either `games` or `time`"]);
}

#[test]
fn an_interrupted_experiment_ends_as_a_whole_one_does() {
    let sandbox = Sandbox::new();
    sandbox.write("nim.toml", format!("{NIM}vary.genome.rate = [0.002, 0.02]"));
    sandbox.text("experiment nim.toml --out whole --threads 3");
    let mut child = sandbox.command("experiment nim.toml --out parts").spawn().unwrap();
    BufReader::new(child.stderr.as_mut().unwrap()).lines().nth(2);
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(sandbox.text("experiment nim.toml --out parts").contains("genome.rate=0.02"));
    assert_eq!(sandbox.read("parts/results.csv"), sandbox.read("whole/results.csv"));
}

#[test]
fn a_failed_run_is_shown() {
    let sandbox = Sandbox::new();
    sandbox.write("nim.toml", format!("control = false\n{NIM}"));
    sandbox.text("experiment nim.toml");
    let arm = std::fs::read_dir(sandbox.path("runs/nim"))
        .unwrap()
        .flatten()
        .find(|entry| entry.path().is_dir())
        .unwrap();
    std::fs::write(arm.path().join("seed-2/run.db"), "not a store").unwrap();
    let output = sandbox.run("experiment nim.toml", "");
    let text = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(text.contains("4 (1 failed)") && text.contains("Failed: nim, seed 2"), "{text}");
    assert!(sandbox.read("runs/nim/results.csv").contains("damaged"));
}

#[test]
fn mistakes_get_their_line() {
    let sandbox = Sandbox::new();
    let cases = [
        ("[[arms]]\nset.optimiser.elit = 1", "line 8", "Did you mean `elite`?"),
        ("[[arms]]\nrecipe = 'nimm'", "line 8", "Did you mean `nim`?"),
        ("[[arms]]\nseeds = [3, 3]", "line 8", "different seeds"),
        ("[[arms]]\n[[arms]]", "bad.toml", "own name"),
        ("contrl = false", "line 7", "Did you mean `control`?"),
    ];
    for (text, place, mend) in cases {
        sandbox.write("bad.toml", format!("{NIM}{text}"));
        sandbox.refuses("experiment bad.toml", &[place, mend]);
    }
}

#[test]
fn the_shipped_experiments_are_ready_and_own_up_to_training_opponents() {
    for name in ["combining-trees", "mixing-opponents", "steady-state"] {
        let path = format!("{}/experiments/{name}.toml", env!("CARGO_MANIFEST_DIR")).replace(' ', "␣");
        Sandbox::new().fails(
            0,
            &format!("experiment {path} --dry-run"),
            &["tested on swh, which it also trains against"],
        );
    }
}
