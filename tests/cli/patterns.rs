//! The genome `patterns`: breeding it, its search, and its manners in Go.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, copy_in, succeeded};

/// A few short games in each generation, and hardly any besides.
const SMALL: &str = "--set imitation.games=4 --set imitation.sims=60 --set training.sims=10 --set validation.games=2 \
    --set progress.games=2 --set progress.yardstick=random --set verdict.games=2 --set verdict.sims=0 --set verdict.nodes=300";
const FEW_PAIRS: &str = "--set optimiser.pairs=2";

/// White has a dead stone at B5, and Black one at H5. Black is ahead by 45 points to 36.
const SETTLED: &str = "(;SZ[9]KM[7.5]AB[ea:ei][he][ca:ci][ac][bc][ag][bg]AW[fa:fi][be][gc:ic][gg:ig]PL[B])";
/// The chains on the upper side share their only two liberties, B9 and B8. A stone of either side there loses its chain.
const SEKI: &str = "(;SZ[9]KM[7.5]AB[aa][ab][ac][bc][da:dd][cd][ed:id][fa:fc][ha:hc]AW[ca:cc][ad][bd][ae:ie][ag:ig][cf][ff][ch:ci][fh:fi])";

fn with_champion() -> Sandbox {
    let sandbox = Sandbox::new();
    copy_in(&sandbox, "tests/cases/go", ".");
    sandbox
}

fn answers(sandbox: &Sandbox, arguments: &str, commands: &[&str]) -> Vec<String> {
    let output =
        succeeded(sandbox.run(&format!("engine go {arguments} --seed 1"), &(commands.join("\n") + "\n")));
    output
        .split("\n\n")
        .take(commands.len())
        .map(|answer| answer.trim_start_matches('=').trim().to_owned())
        .collect()
}

fn genome(sandbox: &Sandbox, run: &str) -> Value {
    serde_json::from_str::<Value>(&sandbox.read(&format!("{run}/champion.json"))).unwrap()["genome"].take()
}

#[test]
fn imitation_makes_a_stronger_player_from_nothing() {
    let sandbox = Sandbox::new();
    let sizes = "--set imitation.games=12 --set imitation.sims=200";
    let run =
        sandbox.json(&format!("evolve go,size=7 --generations 5 --out run {SMALL} {FEW_PAIRS} {sizes}"));
    assert_eq!(run["verdict"]["made_by"], "both");
    assert!(
        sandbox.text("show run,generation=0").contains("0 3x3 shapes, 0 large shapes and 0 other features")
    );
    assert!(sandbox.score("go,size=7 run,sims=50 run,generation=0,sims=50 --games 40") > 0.75);
    assert!(sandbox.score("go,size=7 run,depth=1 greedy --games 100") > 0.8);
    let learned = genome(&sandbox, "run");
    let weight = |name: &str| learned["features"][name].as_f64().unwrap();
    assert!(
        weight("captures to escape the last move's atari") > 0.0 && weight("self-atari of 2 stones") < 0.0
    );
}

#[test]
fn a_run_is_the_same_on_any_threads_and_processor_and_after_a_resume() {
    let sandbox = Sandbox::new();
    let evolve =
        format!("evolve go,size=6 {SMALL} {FEW_PAIRS} --set genome.program=true --set validation.every=2");
    sandbox.text(&format!("{evolve} --generations 4 --out whole"));
    sandbox.text(&format!("{evolve} --generations 2 --out parts --threads 1"));
    succeeded(sandbox.command("resume parts --generations 4").env("PLAYBREED_SIMD", "off").output().unwrap());
    assert!(sandbox.read("whole/champion.json") == sandbox.read("parts/champion.json"));
    assert!(!genome(&sandbox, "whole")["program"].as_array().unwrap().is_empty());
    assert!(sandbox.text("show whole").contains("The program that ranks the moves"));
}

#[test]
fn a_program_can_be_the_only_prior() {
    let sandbox = Sandbox::new();
    let alone = "--set genome.program=true --set genome.shapes=false --set genome.features=false --set genome.large_shapes=0";
    sandbox.text(&format!(
        "evolve go,size=7 --generations 4 --out run {SMALL} {FEW_PAIRS} {alone} --set imitation.games=8"
    ));
    let learned = genome(&sandbox, "run");
    assert_eq!((&learned["shapes"], &learned["large_shapes"]), (&json!({}), &json!({})));
    assert!(learned["features"].as_object().unwrap().keys().all(|name| name.starts_with("the program's")));
    assert!(sandbox.score("go,size=7 run,depth=1 random --games 200") > 0.65);
}

#[test]
fn any_optimiser_and_islands_take_patterns_and_a_champion_is_a_start() {
    let sandbox = Sandbox::new();
    let evolve = |run: &str, more: &str| {
        sandbox.json(&format!("evolve go,size=5 --generations 3 --out {run} {SMALL} {more}"))
    };
    for kind in ["ga", "cma", "random"] {
        evolve(
            kind,
            &format!(
                "--set optimiser.kind={kind} --set optimiser.population=4 --islands 2 --set migration.every=2"
            ),
        );
        assert_ne!(genome(&sandbox, kind)["shapes"], json!({}), "{kind}");
    }
    let alone = evolve(
        "alone",
        "--set optimiser.kind=averaging --set optimiser.population=1 --set genome.large_shapes=0 --set validation.games=40",
    );
    assert_eq!(alone["verdict"]["made_by"], "learning");
    assert_eq!(genome(&sandbox, "alone")["tuning"]["exploration"], 0.4);

    sandbox.text(&format!("evolve go,size=7 --generations 2 --out tuned {SMALL} {FEW_PAIRS} --set start=alone --set imitation=false"));
    assert_eq!(genome(&sandbox, "tuned")["shapes"], genome(&sandbox, "alone")["shapes"]);
}

#[test]
fn the_recipe_takes_another_game_and_another_genome() {
    let sandbox = Sandbox::new();
    copy_in(&sandbox, "examples", ".");
    sandbox
        .text(&format!("evolve go --set game=hex.luau,size=5 --generations 3 --out hex {SMALL} {FEW_PAIRS}"));
    assert!(sandbox.score("hex.luau,size=5 hex,sims=50 mcts,sims=50 --games 60") > 0.7);
    for game in ["hex.luau,size=4,swap=true", "connect4.luau", "breakthrough.luau", "ultimate.luau"] {
        let tiny =
            "--set imitation.games=1 --set imitation.sims=4 --set training.sims=2 --set optimiser.pairs=1";
        let run =
            sandbox.json(&format!("evolve {game} --set genome.kind=patterns --generations 2 {SMALL} {tiny}"));
        assert!(
            run["verdict"]["tests"].as_array().unwrap().iter().all(|test| test["forfeits"] == json!([0, 0])),
            "{run}"
        );
    }
    sandbox.refuses("evolve go --set game=kalah", &["genome.kind", "no grid"]);
    sandbox.refuses("evolve 2048.luau --set genome.kind=patterns", &["patterns are for"]);
    let other =
        sandbox.run(&format!("evolve go,size=4 --set genome.kind=weights --generations 1 {SMALL}"), "");
    assert!(
        String::from_utf8_lossy(&other.stderr).contains("only for the genome `patterns`")
            && other.status.success()
    );
}

#[test]
fn a_champion_searches_unless_it_is_told_not_to_and_plays_larger_boards() {
    let sandbox = with_champion();
    let visits = |player: &str| -> u64 {
        let analysis = sandbox.json(&format!("replay go E5 --with {player}"));
        analysis["choices"].as_array().unwrap().iter().filter_map(|choice| choice["visits"].as_u64()).sum()
    };
    assert_eq!(
        ["champion.json", "champion.json,sims=77", "champion.json,depth=1"].map(visits),
        [1000, 77, 0]
    );
    sandbox.refuses("match go champion.json,depth=2 random", &["no fixed depth", "`sims`"]);
    sandbox.refuses("match go champion.json,depth=1,sims=5 random", &["without search"]);
    for size in [13, 19] {
        assert_eq!(sandbox.score(&format!("go,size={size} champion.json,depth=1 greedy --games 4")), 1.0);
    }
    assert!(sandbox.score("go,size=13 champion.json,sims=20 mcts,sims=20 --games 2") > 0.9);
    sandbox.text("levels champion.json --count 3 --games 4 --nodes 500 --out levels");
    assert_eq!(visits("levels/level-1.json"), 0);
}

#[test]
fn show_draws_shapes_and_the_policy() {
    let shown = with_champion().text("show champion.json");
    for part in [
        "The best 3x3 shapes",
        "The worst 3x3 shapes",
        "large shapes",
        "rave_equivalence",
        "chance of each move for Black",
    ] {
        assert!(shown.contains(part), "{part}: {shown}");
    }
}

#[test]
fn a_damaged_file_is_refused_at_its_key() {
    let sandbox = with_champion();
    let cases = [
        ("shapes", "XX/.*", json!(1), "three rows of three"),
        ("shapes", "#../.*./...", json!(1), "cannot have the shape"),
        ("large_shapes", "*????X", json!(1), "too far"),
        ("features", "captures 1 stoat", json!(1), "Did you mean `captures 1 stone`"),
        ("features", "captures 1 stone", json!(1e9), "30"),
        ("tuning", "rave_visits", json!(0), "rave_visits"),
        ("tuning", "bias", json!("high"), "must have a number"),
    ];
    for (table, name, value, phrase) in cases {
        let mut file: Value = serde_json::from_str(&sandbox.read("champion.json")).unwrap();
        file["genome"][table][name] = value;
        sandbox.write("damaged.json", file.to_string());
        sandbox.refuses("show damaged.json", &["damaged.json", &format!("genome.{table}"), phrase]);
    }
}

#[test]
fn the_engine_counts_without_dead_stones_and_passes_when_all_is_settled() {
    let sandbox = with_champion();
    sandbox.write("settled.sgf", SETTLED);
    let commands = [
        "loadsgf settled.sgf",
        "final_status_list dead",
        "final_status_list seki",
        "final_score",
        "genmove w",
        "genmove b",
    ];
    assert_eq!(answers(&sandbox, "champion.json", &commands)[1..], ["B5\nH5", "", "B+1.5", "pass", "pass"]);
    assert_eq!(answers(&sandbox, "greedy", &commands)[1], "");

    let cleanup = ["loadsgf settled.sgf", "play w pass", "kgs-genmove_cleanup b"];
    assert_ne!(answers(&sandbox, "champion.json", &cleanup)[2], "pass");
    assert_ne!(
        answers(&sandbox, "champion.json --capture-all-dead", &["loadsgf settled.sgf", "genmove b"])[1],
        "pass"
    );
}

/// Black wins only by capturing A4 and A5, which are in atari, before the game ends.
#[test]
fn it_does_not_pass_while_the_strict_count_is_lost() {
    let sandbox = with_champion();
    sandbox.write(
        "game.sgf",
        "(;SZ[7]KM[2.5]AB[ba:bg][da:dg][ab][af][cb][cd][cf]AW[ea:eg][fb:gb][fd:gd][ff:gf][ad][ac]PL[B])",
    );
    for seed in 0..8 {
        let analysis =
            sandbox.json(&format!("replay go game.sgf --with champion.json,sims=200 --seed {seed}"));
        assert_ne!(analysis["choice"], "pass", "{analysis}");
    }
    sandbox.write("game.sgf", "(;SZ[7]KM[0.5]AB[da:dg]AW[ea:eg]PL[W];W[])");
    assert_eq!(sandbox.json("replay go game.sgf --with champion.json,sims=50")["choice"], "pass");
}

#[test]
fn a_move_that_wins_at_once_is_learned() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("evolve go --set game=connect4 --generations 4 --out run {SMALL} {FEW_PAIRS} --set imitation.games=12 --set validation.games=20"));
    assert!(genome(&sandbox, "run")["features"]["wins at once"].as_f64().unwrap() > 1.0);
    sandbox.refuses("evolve connect4 --set genome.kind=patterns", &["evolve go --set game="]);
}

#[test]
fn a_seki_is_left_standing() {
    let sandbox = with_champion();
    sandbox.write("seki.sgf", SEKI);
    let commands = ["loadsgf seki.sgf", "final_status_list seki", "final_status_list dead"];
    assert_eq!(answers(&sandbox, "champion.json", &commands)[1..], ["A9 A8 A7 B7\nC9 C8 C7", ""]);
}

#[test]
fn it_resigns_what_is_lost_but_not_in_a_match() {
    let sandbox = with_champion();
    sandbox.write("lost.sgf", "(;SZ[9]KM[7.5]AB[ca:ci][ea:ei][fa:fi]AW[be][he]PL[W])");
    let commands = ["loadsgf lost.sgf", "genmove w"];
    assert_eq!(answers(&sandbox, "champion.json", &commands)[1], "resign");
    assert_ne!(answers(&sandbox, "champion.json --never-resign", &commands)[1], "resign");
    assert_ne!(answers(&sandbox, "champion.json", &["fixed_handicap 9", "genmove w"])[1], "resign");
    let played = sandbox.json("match go champion.json,sims=100 champion.json,sims=30 --games 4");
    assert_eq!(played["forfeits"], json!([0, 0]));
}

#[test]
fn a_person_who_passes_is_not_kept_waiting() {
    let sandbox = with_champion();
    let output = sandbox
        .run("play go champion.json,sims=300 --seed 1 --json", &format!("A1\n{}", "pass\n".repeat(81)));
    assert!(String::from_utf8_lossy(&output.stderr).contains("(X)"));
    let end: Value = serde_json::from_str(&succeeded(output)).unwrap();
    assert_eq!(
        (&end["over"], &end["dead"], &end["scores"]),
        (&json!(true), &json!(["A1"]), &json!([0, 88.5]))
    );
    assert!((6..60).contains(&end["moves"].as_array().unwrap().len()), "{end}");
}
