use serde_json::Value;

use crate::sandbox::{QUICK, Sandbox, copy_in};

fn first_generation(sandbox: &Sandbox, flags: &str) -> Value {
    let run =
        sandbox.json(&format!("evolve {flags} --generations 1 {QUICK} --set verdict.games=2"))["run"].take();
    sandbox.json(&format!("show {}", run.as_str().unwrap()))["history"][0].take()
}

#[test]
fn identical_candidates_get_equal_fitness_with_three_seats() {
    let sandbox = Sandbox::new();
    copy_in(&sandbox, "tests/cases/rules", ".");
    sandbox.write(
        "same.toml",
        "game = 'three-seats.luau'\ngenome.variation.spread = 0\noptimiser.population = 5\ntraining.signal = 'margin'",
    );
    let unpooled = "round-robin --set training.pool_identical=false --set player.ties=first";
    for contest in ["peers", "fixed", "duels", "round-robin", "merge-sort", unpooled] {
        let generation = first_generation(&sandbox, &format!("same.toml --set contest.kind={contest}"));
        let [best, mean] = ["best_fitness", "mean_fitness"].map(|field| generation[field].as_f64().unwrap());
        assert!((best - mean).abs() < 1e-12, "{contest}: {generation}");
    }
}

#[test]
fn a_forfeit_is_worth_less_than_any_raw_score() {
    let sandbox = Sandbox::new();
    sandbox.text("new puzzle.luau --template puzzle");
    sandbox.write("quitter.b98", "@");
    sandbox.write(
        "quit.toml",
        "game = 'othello'\nstart = 'quitter.b98'\ngenome.kind = 'critter'\ncontest.kind = 'fixed'\n\
        optimiser.population = 1\ntraining.signal = 'opponent-score'",
    );
    for game in ["othello", "puzzle.luau"] {
        let generation = first_generation(&sandbox, &format!("quit.toml --set game={game}"));
        assert!(generation["best_fitness"].as_f64().unwrap() < -1e6, "{game}: {generation}");
    }
}

#[test]
fn a_fitness_target_must_hold_on_fresh_games() {
    let sandbox = Sandbox::new();
    // Of a hundred random players some win both their games, though none is nearly that good.
    sandbox.write(
        "lucky.toml",
        "game = 'othello'\ngenome.kind = 'weights'\ncontest = { kind = 'fixed', games = 2 }\nbudget.generations = 3",
    );
    let evolve = |target: f64| {
        let flags =
            format!("--set budget.fitness={target} --out {target} {QUICK} --set validation.games=200");
        let outcome = sandbox.json(&format!("evolve lucky.toml {flags}"));
        (outcome["generations"].as_u64().unwrap(), outcome["stopped_by"].as_str().unwrap().to_owned())
    };
    assert_eq!(evolve(1.0), (3, "generations".to_owned()));
    assert_eq!(sandbox.json("show 1")["history"][0]["best_fitness"], 1.0);
    assert_eq!(evolve(0.2), (1, "fitness".to_owned()));
}
