//! The five systems with their authors' settings, and what those need of the engine.

use crate::sandbox::{QUICK, Sandbox};

#[test]
fn a_fixed_seat_makes_a_set_a_single_game() {
    let sandbox = Sandbox::new();
    let small = format!("--generations 1 --set optimiser.population=10 {QUICK}");
    // Five duels; each against nine others as first player; each against two opponents.
    for (recipe, games) in [("nim-classic", 5), ("kalah-classic-ga", 90), ("othello-trees-classic", 20)] {
        assert_eq!(sandbox.json(&format!("evolve {recipe} {small}"))["games"], games, "{recipe}");
    }
    sandbox.refuses("evolve nim-classic --set training.seat=2", &["training.seat", "0 to 1"]);
    sandbox.refuses("evolve tictactoe --set training.seat=0", &["training.seat", "learning"]);
}

#[test]
fn a_candidate_is_scored_in_its_fixed_seat_alone() {
    let sandbox = Sandbox::new();
    // From a pile of 1, whoever begins must take the last match.
    sandbox.write(
        "one.toml",
        "game = 'nim,pile=1'\ngenome.kind = 'bits'\ncontest.kind = 'round-robin'\noptimiser.population = 4\n\
         training = { openings = 0, signal = 'win' }\nverdict.openings = 0\n",
    );
    for seat in [0, 1] {
        sandbox.text(&format!(
            "evolve one.toml --generations 1 --set training.seat={seat} --out {seat} {QUICK}"
        ));
        assert_eq!(sandbox.json(&format!("show {seat}"))["history"][0]["mean_fitness"], f64::from(seat));
    }
}

#[test]
fn restarts_go_on_until_enough_runs_are_good_and_survive_a_resume() {
    let sandbox = Sandbox::new();
    let evolve = format!(
        "evolve othello-trees-classic {QUICK} --set optimiser.population=20 --set restarts.generations=3 \
         --set restarts.fitness=-24"
    );
    let whole = sandbox.json(&format!("{evolve} --set budget.good_runs=2 --out whole"));
    assert_eq!((&whole["stopped_by"], &whole["good_runs"]), (&"good-runs".into(), &2.into()));
    let history = sandbox.json("show whole")["history"].take();
    let is_good = |row: &&serde_json::Value| row["best_fitness"].as_f64() >= Some(-24.0);
    assert_eq!(history.as_array().unwrap().iter().filter(is_good).count(), 2);
    assert!(whole["generations"].as_u64() > Some(4), "{whole}");

    sandbox.text(&format!("{evolve} --generations 4 --out parts"));
    assert_eq!(sandbox.json(&format!("resume parts --generations {}", whole["generations"]))["good_runs"], 2);
    assert_eq!(sandbox.read("whole/champion.json"), sandbox.read("parts/champion.json"));
    sandbox.refuses("evolve nim --set budget.good_runs=2", &["budget.good_runs", "`restarts.fitness`"]);
}

#[test]
fn the_recipes_for_go_breed_players_that_beat_random() {
    let sandbox = Sandbox::new();
    for recipe in ["go-registers", "go-registers-classic", "go-funge"] {
        let small = "--generations 12 --set optimiser.population=40 --set verdict.sims=0";
        sandbox.text(&format!("evolve {recipe},size=7 --out {recipe} {small} {QUICK}"));
        assert!(sandbox.score(&format!("go,size=7 {recipe} random --games 200")) > 0.7, "{recipe}");
    }
}

#[test]
fn lexicase_takes_bouts_as_cases_where_all_play_the_same() {
    let sandbox = Sandbox::new();
    let lexicase = format!("--set optimiser.selection=lexicase --generations 8 {QUICK}");
    assert_eq!(sandbox.json(&format!("evolve othello-squares {lexicase}"))["verdict"]["improved"], true);
    sandbox.refuses(&format!("evolve nim {lexicase}"), &["optimiser.selection", "`peers`"]);
}
