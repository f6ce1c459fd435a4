use crate::evolution::OFTEN;
use crate::sandbox::{QUICK, Sandbox};

#[test]
fn islands_trade_and_are_a_function_of_the_seed() {
    for recipe in [
        "othello-squares",
        "othello-league",
        "tictactoe",
        "othello-funge",
        "othello-funge-classic",
        "othello-trees",
        "nim",
    ] {
        let sandbox = Sandbox::new();
        let evolve = format!("evolve {recipe} --islands 3 {QUICK} --set migration.every=2");
        sandbox.text(&format!("{evolve} --generations 5 --out whole"));
        sandbox.text(&format!("{evolve} --generations 2 --threads 5 --out parts"));
        sandbox.text("resume parts --generations 5 --threads 1");
        assert!(sandbox.read("whole/champion.json") == sandbox.read("parts/champion.json"), "{recipe}");
        assert!(sandbox.json("show whole")["migrants_received"].as_u64().unwrap() >= 3, "{recipe}");
    }
}

#[test]
fn migrants_and_past_champions_are_players() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("evolve othello-league --islands 2 --generations 6 --out run {QUICK}"));
    let shown = sandbox.json("show run");
    let name = shown["migrants"][0]["name"].as_str().unwrap();
    assert!(name.starts_with("local.1-") && sandbox.text("show run").contains(name));
    assert!(sandbox.score(&format!("othello run,migrant={name} run,generation=0 --games 100")) > 0.0);
    assert_eq!(
        sandbox.json("rate othello random --migrants run --games 10")["players"].as_array().unwrap().len(),
        5
    );
    sandbox.text(&format!(
        "evolve othello-league --set start=run,migrant={name} --generations 1 --out child {QUICK}"
    ));
    assert_eq!(
        sandbox.json("show child")["genome"],
        sandbox.json(&format!("show run,migrant={name}"))["genome"]
    );
    sandbox.refuses("show run,migrant=nobody", &["`nobody`"]);
    assert_eq!(sandbox.json("best run")["players"].as_array().unwrap().len(), 3);
    sandbox.text("show best.json");
}

#[test]
fn islands_that_pool_learn_from_all_their_games_and_beat_those_that_do_not() {
    let sandbox = Sandbox::new();
    let evolve = format!("evolve connect4 --islands 4 --generations 12 {QUICK} {OFTEN} --set verdict.sims=0");
    let pooled = sandbox.json(&format!("{evolve} --out pooled"));
    let apart = sandbox.json(&format!("{evolve} --out apart --set migration.every=0"));
    assert!(pooled["pooled_games"].as_u64() >= Some(4 * 11 * 128) && apart["pooled_games"].is_null());
    assert!(sandbox.score("connect4 pooled,depth=1 apart,depth=1 --openings 4 --games 2000") > 0.55);
    // Rounds go by the generations of all the islands.
    let champion: serde_json::Value = serde_json::from_str(&sandbox.read("pooled/champion.json")).unwrap();
    let tuples = champion["genome"]["shape"]["tuples"].as_array().unwrap();
    assert!(tuples.iter().any(|tuple| tuple["origin"]["generation"].as_u64() > Some(12)));
}

#[test]
fn islands_keep_as_many_learners_as_there_is_room_for() {
    let sandbox = Sandbox::new();
    // The limit counts a network at its widest, so these take little memory.
    let wide =
        "--set genome.evolution.max_weights=16000000 --set optimiser.population=8 --set verdict.sims=0";
    let output =
        sandbox.run(&format!("evolve tictactoe --islands 16 --generations 1 {wide} {QUICK} --out run"), "");
    assert!(String::from_utf8_lossy(&output.stderr).contains("`optimiser.population` is lowered"));
    crate::sandbox::succeeded(output);
    assert!(sandbox.read("run/recipe.toml").contains("population = 2\n"));
}

#[test]
fn only_learners_can_pool() {
    let sandbox = Sandbox::new();
    sandbox.refuses("evolve nim --islands 2 --set migration.pool=true", &["migration.pool", "`averaging`"]);
    let per_game =
        "evolve othello-league-open --islands 2 --generations 2 --set learning.games=2 --set verdict.sims=0";
    assert!(sandbox.json(&format!("{per_game} {QUICK} --out a"))["pooled_games"].is_null());
    assert!(
        sandbox.json(&format!("{per_game} {QUICK} --out b --set migration.pool=true"))["pooled_games"]
            .is_u64()
    );
}

#[test]
fn bench_times_the_stages_of_a_recipe() {
    let sandbox = Sandbox::new();
    let timing = sandbox.json(&format!("bench --recipe tictactoe --set budget.generations=5 {OFTEN}"));
    let stages = timing["stages"].as_array().unwrap();
    assert!(
        ["learning", "evolving tuples"].iter().all(|name| stages.iter().any(|stage| stage["stage"] == *name))
    );
    let work: f64 = stages.iter().map(|stage| stage["work_seconds"].as_f64().unwrap()).sum();
    assert!((work - timing["work_seconds"].as_f64().unwrap()).abs() < 1e-6);
    assert!(timing["generations"] == 5 && timing["parallelism"].as_f64() > Some(1.0));
    assert!(!sandbox.path("runs").exists());
    sandbox.refuses("bench --recipe otello", &["`othello`"]);
}
