use std::io::{BufRead, BufReader};
use std::process::Child;
use std::time::Duration;

use serde_json::Value;

use crate::sandbox::{QUICK, Sandbox, succeeded};

/// Starts a long run, and returns once it has finished a generation.
pub fn running(sandbox: &Sandbox, arguments: &str) -> Child {
    let mut child = sandbox.command(arguments).spawn().unwrap();
    let lines = BufReader::new(child.stderr.as_mut().unwrap()).lines();
    assert!(lines.map(Result::unwrap).any(|line| line.contains("games/s")));
    child
}

fn recipe_names(sandbox: &Sandbox) -> Vec<String> {
    let listed = sandbox.json("recipes");
    listed["recipes"]
        .as_array()
        .unwrap()
        .iter()
        .map(|recipe| recipe["name"].as_str().unwrap().to_owned())
        .collect()
}

/// At its own sizes the recipe `go` takes longer than all the others together.
const SMALL_SEARCHES: &str = "--set imitation.sims=150 --set training.sims=10 --set optimiser.pairs=4 \
    --set validation.games=8 --set progress.games=2 --set progress.yardstick=mcts,sims=30";

#[test]
fn every_recipe_is_a_function_of_its_seed() {
    for name in recipe_names(&Sandbox::new()) {
        let sandbox = Sandbox::new();
        let small = if name == "go" { SMALL_SEARCHES } else { "" };
        let evolve = format!(
            "evolve {name} --seed 5 {QUICK} --set verdict.opponents=[] --set verdict.games=20 {small}"
        );
        sandbox.text(&format!("{evolve} --generations 4 --threads 2 --out whole"));
        let mut portable = sandbox.command(&format!("{evolve} --generations 2 --threads 7 --out parts"));
        succeeded(portable.env("PLAYBREED_SIMD", "off").output().unwrap());
        sandbox.text("resume parts --generations 4 --threads 1");
        assert!(sandbox.read("whole/champion.json") == sandbox.read("parts/champion.json"), "{name}");
        assert_eq!(sandbox.json("show whole")["verdict"], sandbox.json("show parts")["verdict"], "{name}");
    }
}

#[test]
fn a_printed_recipe_and_a_runs_recipe_repeat_the_run() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", sandbox.text("recipes othello-squares"));
    let first = sandbox.json(&format!("evolve othello-squares --games 20000 {QUICK}"));
    assert_eq!(
        (first["run"].as_str(), first["generations"].as_u64()),
        (Some("runs/othello-squares-1"), Some(3))
    );
    sandbox.text(&format!("evolve mine.toml --generations 3 {QUICK}"));
    sandbox.text("evolve runs/othello-squares-1/recipe.toml --out again");
    let champion = sandbox.read("runs/othello-squares-1/champion.json");
    assert_eq!(sandbox.read("runs/mine-1/champion.json"), champion);
    assert_eq!(sandbox.read("again/champion.json"), champion);
    assert_eq!(
        sandbox.json(&format!("evolve othello-squares --generations 1 {QUICK}"))["run"],
        "runs/othello-squares-2"
    );
}

pub fn kill_after_a_checkpoint(sandbox: &Sandbox, evolve: &str, run: &str) {
    let mut child = running(sandbox, &format!("{evolve} --out {run}"));
    sandbox.refuses(&format!("resume {run}"), &["another playbreed process"]);
    // The champion's file first appears just after a checkpoint has been saved.
    while !sandbox.path(&format!("{run}/champion.json")).exists() {
        assert!(child.try_wait().unwrap().is_none(), "the run ended before its first checkpoint");
        std::thread::sleep(Duration::from_millis(20));
    }
    child.kill().unwrap();
    child.wait().unwrap();
}

#[test]
fn a_killed_run_resumes_to_the_same_champion() {
    let sandbox = Sandbox::new();
    kill_after_a_checkpoint(
        &sandbox,
        &format!("evolve othello-league --time 1h --threads 1 {QUICK}"),
        "killed",
    );

    let killed = sandbox.json("show killed");
    let saved = killed["history"].as_array().unwrap();
    assert!(
        !saved.is_empty() && killed["verdict"].is_null(),
        "it was killed between a checkpoint and its verdict"
    );
    let generations = saved.len() + 12;
    assert_eq!(
        sandbox.json(&format!("resume killed --generations {generations}"))["generations"],
        generations
    );
    let history = sandbox.json("show killed")["history"].as_array().unwrap().clone();
    // The times in these rows show that they were not bred again.
    assert_eq!((history.len(), &history[..saved.len()]), (generations, &saved[..]));

    sandbox.text(&format!("evolve othello-league --generations {generations} --out whole {QUICK}"));
    assert_eq!(sandbox.read("killed/champion.json"), sandbox.read("whole/champion.json"));
}

#[test]
fn the_first_names_of_recipe_keys_mean_what_the_present_ones_do() {
    let sandbox = Sandbox::new();
    let recipe = |hall: &str, adaptation: &str, kind: &str| {
        format!(
            "game = 'tictactoe'\ncontest.{hall} = 3\nlearning = {{ games = 20, {adaptation} = 0.3 }}\noptimiser.kind = '{kind}'"
        )
    };
    sandbox.write("first.toml", recipe("famous", "heredity", "blend"));
    sandbox.write("present.toml", recipe("hall_of_fame", "self_adaptation", "averaging"));
    for (name, key) in [("first", "hall_of_fame"), ("present", "famous")] {
        sandbox
            .text(&format!("evolve {name}.toml --set contest.{key}=1 --generations 3 --out {name} {QUICK}"));
        let written = sandbox.read(&format!("{name}/recipe.toml"));
        assert!(
            written.contains("hall_of_fame = 1") && written.contains("self_adaptation = 0.3"),
            "{written}"
        );
    }
    assert_eq!(sandbox.read("first/champion.json"), sandbox.read("present/champion.json"));

    sandbox.write("both.toml", "game = 'nim'\ncontest = { famous = 1, hall_of_fame = 2 }");
    sandbox.refuses("evolve both.toml", &["both.toml, line 2", "another name for `hall_of_fame`"]);
}

#[cfg(unix)]
#[test]
fn ctrl_c_ends_a_run_with_its_verdict() {
    let sandbox = Sandbox::new();
    let child = running(&sandbox, &format!("evolve othello-league --time 1h --json {QUICK}"));
    std::process::Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status().unwrap();
    let outcome: Value = serde_json::from_str(&succeeded(child.wait_with_output().unwrap())).unwrap();
    assert_eq!(outcome["verdict"]["tests"][0]["opponent"], "start");
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_checkpoint_whole() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("evolve othello-league --generations 2 --out run {QUICK}"));
    // A limit on the size of files makes writes fail as a full disk does.
    let script = format!(
        "trap '' XFSZ; ulimit -f 8; exec '{}' resume run --generations 6",
        env!("CARGO_BIN_EXE_playbreed")
    );
    let output = std::process::Command::new("sh")
        .args(["-c", &script])
        .current_dir(sandbox.path(""))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("run.db"));
    sandbox.text("resume run --generations 6");
    sandbox.text(&format!("evolve othello-league --generations 6 --out whole {QUICK}"));
    assert_eq!(sandbox.read("run/champion.json"), sandbox.read("whole/champion.json"));
}

#[test]
fn the_verdict_tells_improvement_from_none() {
    let sandbox = Sandbox::new();
    let verdict = sandbox.json(&format!("evolve othello-league --generations 30 {QUICK}"))["verdict"].take();
    assert_eq!(verdict["improved"], true);
    let trained = verdict["tests"].as_array().unwrap().iter().filter(|test| test["trained_against"] == true);
    assert_eq!(trained.map(|test| &test["opponent"]).collect::<Vec<_>>(), ["swh,endings=false"]);
    assert!(
        sandbox
            .text(&format!("evolve othello-league --generations 1 {QUICK}"))
            .contains("no evidence of improvement")
    );
}

#[test]
fn every_optimiser_works_with_every_contest() {
    let sandbox = Sandbox::new();
    for optimiser in ["ga", "es", "cma", "random"] {
        for contest in ["fixed", "peers", "duels", "round-robin"] {
            let kinds = format!("--set optimiser.kind={optimiser} --set contest.kind={contest}");
            let outcome = sandbox.json(&format!("evolve othello-squares --generations 6 {kinds} {QUICK}"));
            assert_eq!(outcome["generations"], 6);
            // Random search keeps whoever last won a duel, which is hardly a selection at all.
            let is_blind = (optimiser, contest) == ("random", "duels");
            assert!(is_blind || outcome["verdict"]["tests"][1]["score"].as_f64().unwrap() > 0.6, "{kinds}");
        }
    }
}

#[test]
fn a_starting_player_is_kept_unless_beaten() {
    let sandbox = Sandbox::new();
    let hopeless = "--set start=swh --set optimiser.kind=random --set optimiser.population=2";
    let outcome =
        sandbox.json(&format!("evolve othello-squares --generations 9 --out run {hopeless} {QUICK}"));
    assert_eq!(outcome["verdict"]["improved"], false);
    assert_eq!(sandbox.json("show run")["genome"], sandbox.json("show swh")["genome"]);
}

#[test]
fn frozen_weights_stay_and_the_run_keeps_a_copy_of_its_start() {
    let sandbox = Sandbox::new();
    sandbox.write("flat.wpc", "0.25 ".repeat(64));
    let start = "--set start=flat.wpc --set genome.freeze=['B1','d4'] --set validation.games=2000";
    sandbox.text(&format!("evolve othello-squares --generations 2 --out run {QUICK} {start}"));
    std::fs::remove_file(sandbox.path("flat.wpc")).unwrap();
    assert_eq!(sandbox.json("resume run --generations 12")["verdict"]["improved"], true);
    let champion: Value = serde_json::from_str(&sandbox.read("run/champion.json")).unwrap();
    let weight = |square: usize| {
        champion["genome"]["weights"][square].as_f64().unwrap()
            / champion["genome"]["scale"].as_f64().unwrap()
    };
    assert_eq!([1, 8, 62, 27].map(weight), [0.25; 4]);
    assert!(weight(0) > 0.25);
}

#[test]
fn a_network_can_start_from_square_weights() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("evolve othello-league --generations 1 --set start=swh --out run {QUICK}"));
    let [network, squares] = ["run", "swh"].map(|player| sandbox.score(&format!("othello {player} greedy")));
    assert_eq!(network, squares);
}
