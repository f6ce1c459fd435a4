//! Tuples that evolve beside learning.

use serde_json::Value;

use crate::own_games::with_games;
use crate::runs::kill_after_a_checkpoint;
use crate::sandbox::{QUICK, Sandbox};

/// A round in every other generation, each of a few hundredths of a second.
pub const OFTEN: &str = "--set learning.games=128 --set genome.evolution.every=2 --set genome.evolution.slowing=0 \
     --set genome.evolution.positions=3000 --set genome.evolution.winners=3 --set verdict.sims=0";

fn genome(sandbox: &Sandbox, run: &str) -> Value {
    serde_json::from_str::<Value>(&sandbox.read(&format!("{run}/champion.json"))).unwrap()["genome"].take()
}

fn found(genome: &Value) -> usize {
    let tuples = genome["shape"]["tuples"].as_array().unwrap();
    tuples.iter().filter(|tuple| tuple["origin"]["generation"].as_u64() > Some(0)).count()
}

#[test]
fn evolved_tuples_beat_the_single_cells_that_they_began_as() {
    let sandbox = Sandbox::new();
    let evolve = format!("evolve connect4 --generations 20 {QUICK} {OFTEN}");
    sandbox.text(&format!("{evolve} --out evolved"));
    sandbox.text(&format!("{evolve} --set genome.evolution=false --out fixed"));
    assert!(found(&genome(&sandbox, "evolved")) > 5 && found(&genome(&sandbox, "fixed")) == 0);
    assert!(sandbox.score("connect4 evolved fixed --openings 6 --games 400") > 0.7);

    let shown = sandbox.text("show evolved/champion.json");
    let shares: Vec<f64> = shown
        .lines()
        .filter_map(|line| line.strip_prefix("It joined in generation ")?.split(" explained ").nth(1))
        .map(|share| share.split('%').next().unwrap().parse().unwrap())
        .collect();
    assert!(shares.len() == 6 && shares.is_sorted_by(|a, b| a >= b), "{shown}");
    assert!(shown.contains(" for mine on ") && shown.contains("#  "), "{shown}");
    assert!(!sandbox.text("show fixed").contains("Evolution found"));
}

#[test]
fn a_run_is_the_same_on_any_threads_and_through_a_kill() {
    let sandbox = with_games();
    for (game, method) in [("connect4.luau", "replay"), ("othello", "per-game")] {
        let evolve = format!("evolve {game} {QUICK} {OFTEN} --set learning.method={method}");
        kill_after_a_checkpoint(&sandbox, &format!("{evolve} --time 1h --threads 1"), method);
        let generations = sandbox.json(&format!("show {method}"))["history"].as_array().unwrap().len() + 5;
        sandbox.text(&format!("resume {method} --generations {generations} --threads 3"));
        let mut whole =
            sandbox.command(&format!("{evolve} --generations {generations} --out whole-{method}"));
        assert!(whole.env("PLAYBREED_SIMD", "off").output().unwrap().status.success());

        let [resumed, whole] = [method.to_owned(), format!("whole-{method}")];
        assert!(
            found(&genome(&sandbox, &whole)) > 0 && genome(&sandbox, &resumed) == genome(&sandbox, &whole),
            "{game}"
        );
        let ancestry = |run: &str| sandbox.text(&format!("show {run} --lineage"));
        assert_eq!(ancestry(&resumed), ancestry(&whole));
    }
}

#[test]
fn a_limit_on_size_holds_and_one_that_cannot_is_refused() {
    let sandbox = with_games();
    let evolve = format!("evolve connect4.luau --generations 16 {QUICK} {OFTEN}");
    sandbox.text(&format!(
        "{evolve} --set genome.evolution.max_weights=600 --set genome.evolution.max_lookups=40 --out small"
    ));
    let small = genome(&sandbox, "small");
    let rows = small["weights"].as_array().unwrap().iter();
    let weights: usize = rows.map(|row| row.as_str().unwrap().split(' ').count()).sum();
    let tuples = small["shape"]["tuples"].as_array().unwrap().iter();
    let lookups: usize = tuples.map(|tuple| tuple["images"].as_array().unwrap().len()).sum();
    assert!(found(&small) > 0 && weights <= 600 && lookups <= 40, "{weights}, {lookups}");

    sandbox.refuses(
        &format!("{evolve} --set genome.evolution.max_weights=10"),
        &["max_weights", "begins with 72 weights"],
    );
    sandbox.refuses("resume small --set genome.evolution.max_weights=100", &["rule out"]);
    sandbox.refuses(&format!("{evolve} --set genome.evolution.winers=1"), &["winners"]);
}

#[test]
fn what_cannot_evolve_tuples_still_runs_and_says_so() {
    let sandbox = Sandbox::new();
    let evolve = format!("evolve tictactoe --generations 4 {QUICK} --set learning.games=10");
    let genetic = "--set optimiser.kind=ga --set optimiser.population=4";
    for changes in [
        "--set learning=false --set optimiser.kind=es",
        genetic,
        &format!("{genetic} --set genome.reshape=0.5"),
    ] {
        sandbox.fails(0, &format!("{evolve} {changes}"), &["the tuples stay as they are"]);
    }
    let general =
        sandbox.run(&format!("evolve general --generations 2 {QUICK} --set learning.games=10 {genetic}"), "");
    assert!(general.status.success() && !String::from_utf8_lossy(&general.stderr).contains("warning"));
}

#[test]
fn starts_that_cannot_race_say_so() {
    let sandbox = Sandbox::new();
    let evolve = format!("evolve othello-league --generations 1 {QUICK} --set optimiser.pairs=2");
    for change in ["start=swh", "contest.kind=peers"] {
        sandbox.fails(0, &format!("{evolve} --set {change}"), &["there is no race of starts"]);
    }
}

#[test]
fn islands_with_tuples_of_their_own_trade_and_a_champion_can_be_bred_on() {
    let sandbox = Sandbox::new();
    let evolve = format!("evolve connect4 --generations 10 {QUICK} {OFTEN}");
    let outcome = sandbox.json(&format!("{evolve} --islands 3 --out first"));
    assert!(outcome["verdict"]["improved"] == true && sandbox.json("show first")["migrants_received"] == 9);
    sandbox.text(&format!(
        "{evolve} --set start=first --set learning.games=1000 --set validation.games=1000 --out second"
    ));
    assert!(sandbox.score("connect4 second first --openings 6 --games 400") > 0.55);
}
