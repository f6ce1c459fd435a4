//! Players with `nodes`, `sims` and `time`, and the commands that use them.

use serde_json::{Value, json};

use crate::own_games::with_games;
use crate::sandbox::{QUICK, Sandbox, copy_in, succeeded};

const EFFORTS: [&str; 3] = ["nodes=300,search=deepening", "nodes=300,search=tree", "sims=40"];

fn names(choices: &Value) -> Vec<&str> {
    choices.as_array().unwrap().iter().map(|choice| choice["move"].as_str().unwrap()).collect()
}

#[test]
fn thinking_beats_not_thinking_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    for effort in EFFORTS {
        for (game, player) in [("othello", "swh"), ("kalah", "kalah-classic")] {
            let [one, three] = [1, 3].map(|threads| {
                sandbox.score(&format!("{game} {player},{effort} {player} --games 60 --threads {threads}"))
            });
            assert!(one == three && one > 0.65, "{game} {effort}: {one}, {three}");
        }
    }
}

#[test]
fn compiled_and_interpreted_rules_are_searched_alike() {
    let sandbox = Sandbox::new();
    copy_in(&sandbox, "examples", "examples");
    for (game, effort) in
        ["dots", "checkers", "yahtzee"].into_iter().flat_map(|game| EFFORTS.map(|effort| (game, effort)))
    {
        let replay = format!("replay examples/{game}.luau ␣ --with greedy,{effort} --json");
        let interpreted = sandbox.command(&replay).env("PLAYBREED_COMPILE", "off").output().unwrap();
        assert_eq!(sandbox.text(&replay), succeeded(interpreted), "{game} {effort}");
    }
}

#[test]
fn the_size_of_an_evaluators_outputs_does_not_matter() {
    let sandbox = Sandbox::new();
    let weights = |factor: f64| {
        let weight = |cell: usize| {
            factor * [9.0, -3.0, 2.0, 1.0][(cell % 8).min(7 - cell % 8).max((cell / 8).min(7 - cell / 8))]
        };
        (0..64).map(|cell| weight(cell).to_string()).collect::<Vec<_>>().join(" ")
    };
    let value = |factor: f64| {
        sandbox.write("squares.wpc", weights(factor));
        let found = sandbox.json("replay othello f5d6c3 --with squares.wpc,sims=200");
        (found["choice"].clone(), found["choices"][0]["value"].as_f64().unwrap())
    };
    let [small, large] = [1e-4, 1e20].map(value);
    assert!(small.0 == large.0 && (small.1 - large.1).abs() < 0.02, "{small:?} {large:?}");
}

#[test]
fn searches_over_dice_find_known_values() {
    let sandbox = with_games();
    for search in ["deepening", "tree"] {
        for (odds, best, value) in [(3, "gamble", 0.2), (1, "settle", 0.0)] {
            let found = sandbox
                .json(&format!("replay gamble.luau,odds={odds} ␣ --with greedy,nodes=5000,search={search}"));
            assert_eq!(found["choice"], best, "{search}");
            assert!((found["choices"][0]["value"].as_f64().unwrap() - value).abs() < 0.02, "{found}");
        }
        // In the last round a first 4 is worth 4, and rolling again 4.25.
        let found = sandbox
            .json(&format!("replay reroll.luau 1␣keep␣1␣keep␣4 --with greedy,nodes=50000,search={search}"));
        assert_eq!(names(&found["choices"]), ["again", "keep"], "{search}");
        assert!((found["choices"][0]["value"].as_f64().unwrap() - 6.25).abs() < 0.05, "{found}");
    }
}

#[test]
fn a_move_that_ends_the_game_is_not_overlooked() {
    let sandbox = with_games();
    for search in ["deepening", "tree"] {
        let found = sandbox.json(&format!("replay bait.luau ␣ --with greedy,nodes=1000,search={search}"));
        assert_eq!((&found["choice"], &found["proven"]), (&json!("stop"), &json!(true)), "{search}");
    }
}

#[test]
fn a_win_beyond_the_limit_on_length_is_no_win() {
    let sandbox = with_games();
    for effort in EFFORTS {
        assert_eq!(
            sandbox.json(&format!("replay late_win.luau ␣ --with greedy,{effort}"))["choice"],
            "now",
            "{effort}"
        );
    }
}

#[test]
fn a_proven_win_ends_the_search_where_all_wins_are_alike() {
    let found = with_games().json("replay connect4.luau 1␣2␣1␣2␣1␣2 --with greedy,nodes=1000000");
    assert_eq!((&found["choice"], &found["nodes"]), (&json!("1"), &json!(7)));
}

#[test]
fn after_a_proof_the_rest_of_the_effort_goes_to_the_margin() {
    let sandbox = Sandbox::new();
    let choice = |player: &str| {
        sandbox.json(&format!("replay kalah,pits=3,seeds=3 1␣2 --with {player}"))["choice"].clone()
    };
    assert_eq!(choice("greedy,nodes=10000,search=tree"), choice("greedy,depth=30"));
}

#[test]
fn any_game_gets_legal_moves_from_any_effort() {
    let sandbox = with_games();
    sandbox.write("three.luau", include_str!("../cases/rules/three-dice.luau"));
    sandbox.write("seats.luau", include_str!("../cases/rules/three-seats.luau"));
    for game in ["three.luau,faces=1000", "seats.luau", "puzzle.luau", "quarry.luau", "go,size=5", "nim"] {
        for player in [
            "greedy,time=1ns",
            "greedy,nodes=50",
            "greedy,nodes=50,search=tree",
            "greedy,sims=5",
            "mcts,time=1ns",
        ] {
            let result = sandbox.json(&format!("match {game} {player} random --games 1"));
            assert_eq!(result["forfeits"], json!([0, 0]), "{game} {player}");
        }
    }
}

#[test]
fn replay_shows_each_moves_value_and_the_expected_line() {
    let sandbox = Sandbox::new();
    for player in
        ["greedy,depth=5", "greedy,nodes=10000", "greedy,nodes=10000,search=tree", "greedy,sims=5000"]
    {
        // Only 1 leaves a pile of 5, from which the other seat must take the last.
        let found = sandbox.json(&format!("replay nim,pile=9 3 --with {player}"));
        assert_eq!(found["choice"], "1", "{player}");
        assert_eq!(found["choices"][0]["value"], 1.0, "{player}");
        assert_eq!(found["choices"][0]["probability"], 1.0, "{player}");
        assert_eq!(found["choices"].as_array().unwrap().len(), 3);
        let line: Vec<&str> =
            found["line"].as_array().unwrap().iter().map(|name| name.as_str().unwrap()).collect();
        assert!(line.len() >= 3, "{found}");
        sandbox.text(&format!("replay nim,pile=9 3 {}", line.join(" ")));
    }
    let text = sandbox.text("replay nim,pile=9 3 --with greedy,nodes=10000");
    assert!(
        ["would play 1.", "is proven", "-1.000", "Expected line: 1 "]
            .iter()
            .all(|phrase| text.contains(phrase)),
        "{text}"
    );
    let over = sandbox.json("replay nim,pile=3 3 --with greedy,nodes=10");
    assert_eq!((&over["choice"], &over["choices"]), (&Value::Null, &json!([])));
}

#[test]
fn replay_gives_the_chance_of_each_move() {
    let sandbox = Sandbox::new();
    let chances = |arguments: &str| {
        let found = sandbox.json(&format!("replay {arguments}"));
        let mut chances: Vec<f64> = found["choices"]
            .as_array()
            .unwrap()
            .iter()
            .map(|choice| choice["probability"].as_f64().unwrap())
            .collect();
        chances.sort_by(f64::total_cmp);
        chances
    };
    assert_eq!(chances("nim,take=4 1 --with random"), [0.25; 4]);
    assert_eq!(chances("nim,pile=9 3 --with perfect"), [0.0, 0.0, 1.0]);
    assert_eq!(
        chances("nim,pile=9 3 --with greedy,depth=6,mistakes=50"),
        [3.0 / 14.0, 3.0 / 14.0, 4.0 / 7.0]
    );
    assert_eq!(chances("nim,take=2 1 --with greedy"), [0.5, 0.5]);
    assert_eq!(chances("nim,take=2 1 --with greedy,ties=first"), [0.0, 1.0]);
}

#[test]
fn options_that_do_not_go_together_are_refused() {
    let sandbox = Sandbox::new();
    for (player, phrase) in [
        ("swh,time=100", "100ms or 100s"),
        ("swh,time=soon", "such as 100ms"),
        ("swh,time=0ms", "above 0"),
        ("swh,nodes=0", "must be from 1"),
        ("swh,nodes=1k", "in plain digits"),
        ("swh,nodes=10,000", "write numbers without any"),
        ("swh,sims=10,depth=3", "no depth"),
        ("swh,sims=10,search=deepening", "`sims` is for tree search"),
        ("swh,search=tree", "`nodes` or `time`"),
        ("swh,nodes=10,mistakes=20", "fixed depth"),
        ("swh,node=10", "Did you mean `nodes`?"),
        ("random,time=1s", "time"),
    ] {
        sandbox.refuses(&format!("match othello {player} random"), &[phrase]);
    }
}

#[test]
fn a_clock_is_refused_in_training_and_allowed_in_the_verdict() {
    let sandbox = Sandbox::new();
    for (recipe, key, value) in [
        ("othello", "player.time", "10ms"),
        ("othello", "training.time", "10ms"),
        ("othello", "learning.time", "10ms"),
        ("othello", "learning.partners", "['swh,time=10ms']"),
        ("othello-league", "contest.opponents", "['mcts,time=10ms']"),
    ] {
        sandbox.refuses(&format!("evolve {recipe} --set {key}={value}"), &[key, "could not be repeated"]);
    }
    sandbox.text(&format!("evolve nim --generations 2 {QUICK} --set verdict.opponents=['mcts,time=1ms']"));
}

#[test]
fn a_run_measures_its_search_and_the_champion_keeps_it() {
    let sandbox = Sandbox::new();
    let small = "--set genome.tuples=['lines␣4'] --set learning.games=20000";
    let outcome = sandbox.json(&format!("evolve connect4 --generations 3 --out run {QUICK} {small}"));
    let trial = &outcome["verdict"]["search"];
    assert_eq!(trial["method"], "tree", "{trial}");
    assert!(trial["tree_score"]["score"].as_f64().unwrap() > 0.5);
    for player in ["run", "run/champion.json", "run,generation=2"] {
        let choice =
            |options: &str| sandbox.json(&format!("replay connect4 44 --with {player},nodes=2000{options}"));
        assert_eq!(choice(""), choice(",search=tree"));
        assert_ne!(choice(""), choice(",search=deepening"));
    }
    let resumed = sandbox.run("resume run --generations 3", "");
    assert!(!String::from_utf8_lossy(&resumed.stderr).contains("edited"));
}

/// A champion that has learned nothing, and so wins at Nim only by thinking.
pub fn with_blank_champion(folder: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write(
        "blank.toml",
        "game = 'nim,pile=20'\ngenome.variation.spread = 0\noptimiser.population = 2\nplayer.ties = 'first'",
    );
    sandbox.text(&format!("evolve blank.toml --generations 1 --out {folder} {QUICK}"));
    sandbox
}

#[test]
fn a_champion_thinks_against_a_person_and_a_level_does_not() {
    let sandbox = with_blank_champion("run");
    sandbox.write("level-3.json", sandbox.read("run/champion.json"));
    let first_move = |player: &str| {
        let position =
            succeeded(sandbox.run(&format!("play nim,pile=20 {player} --seat 1 --seed 1 --json"), "quit\n"));
        serde_json::from_str::<Value>(&position).unwrap()["moves"][0].clone()
    };
    assert_eq!(
        ["run", "run/champion.json", "run,depth=1", "level-3.json"].map(first_move),
        ["3", "3", "1", "1"]
    );
}

#[test]
fn an_engine_thinks_once_it_has_a_clock() {
    let sandbox = with_blank_champion("run");
    let answer = |player: &str, commands: &str| {
        let text = succeeded(
            sandbox.run(&format!("engine nim,pile=20 {player}"), &format!("{commands}\ngenmove b\n")),
        );
        text.trim_end().lines().last().unwrap().to_owned()
    };
    assert_eq!(answer("run", ""), "= 1");
    assert_eq!(answer("run", "time_settings 0 1 0"), "= 1");
    assert_eq!(answer("run,depth=1", "time_settings 600 0 0"), "= 1");
    // It proves the win long before any of these times is up.
    for clock in ["time_settings 6000 0 0", "time_left b 600 1", "kgs-time_settings byoyomi 0 600 3"] {
        assert_eq!(answer("run", clock), "= 3", "{clock}");
    }
    assert!(answer("mcts,sims=10000000", "time_left b 0 0").starts_with("= "));
    assert_eq!(succeeded(sandbox.run("engine nim run", "time_left b soon 0\n")), "? syntax error\n\n");
}

#[test]
fn the_top_level_thinks() {
    let sandbox = Sandbox::new();
    let ladder = sandbox.json("levels swh --count 3 --deeper 0 --nodes 400 --games 200 --out ladder");
    assert_eq!(ladder["levels"][2]["nodes"], 400);
    let score = |player: &str| sandbox.score(&format!("othello {player} swh --games 40"));
    assert_eq!(score("ladder/level-3.json"), score("swh,nodes=400"));
    assert_eq!(score("ladder/level-3.json,depth=1"), score("swh"));
}

#[test]
fn a_critter_that_scores_moves_guides_a_search_and_a_mover_cannot() {
    let sandbox = Sandbox::new();
    let small = format!("--generations 1 --set optimiser.population=4 {QUICK}");
    sandbox.text(&format!("evolve othello-funge-scorer --out scorer {small}"));
    assert!(sandbox.score("othello scorer,sims=30 scorer --games 20") > 0.7);
    sandbox.text(&format!("evolve tictactoe-funge --out mover {small} --set genome.rules.mode=mover"));
    sandbox.refuses("match tictactoe mover,sims=30 random", &["cannot guide a search"]);
}

#[test]
fn both_methods_learn_from_search_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    for method in ["per-game", "replay"] {
        sandbox.write(
            "mine.toml",
            format!(
                "game = 'tictactoe'\ngenome = {{ tuples = ['all'], variation.spread = 0 }}\noptimiser = {{ kind = 'averaging', population = 2 }}\n\
                learning = {{ method = '{method}', games = 100, rate = 1.0, search = {{ sims = 20, visits = 1 }} }}\ntraining.noise = 0.3"
            ),
        );
        let [one, three] = [1, 3].map(|threads| {
            let run = format!("{method}{threads}");
            let outcome = sandbox
                .json(&format!("evolve mine.toml --generations 9 --threads {threads} --out {run} {QUICK}"));
            assert_eq!(outcome["verdict"]["audit"]["can_lose"], json!([false, false]), "{method}");
            sandbox.read(&format!("{run}/champion.json"))
        });
        assert!(one == three);
    }
    with_games().refuses("evolve reroll.luau --set learning.search.sims=8", &["two seats without dice"]);
}

#[test]
fn learning_from_search_can_be_left_out() {
    let sandbox = Sandbox::new();
    copy_in(&sandbox, "examples", "examples");
    for (run, recipe) in [("built-in", "connect4"), ("general", "examples/hex.luau")] {
        let changes = "--set learning.search=false --set learning.games=4";
        sandbox.text(&format!("evolve {recipe} --generations 1 --out {run} {changes} {QUICK}"));
        let recipe = sandbox.read(&format!("{run}/recipe.toml"));
        assert!(recipe.contains("[learning]") && !recipe.contains("[learning.search]"), "{recipe}");
    }
}
