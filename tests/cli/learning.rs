use serde_json::Value;

use crate::sandbox::{QUICK, Sandbox};

#[test]
fn weights_learn() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "mine.toml",
        "game = 'othello'\ngenome = { kind = 'weights', variation.spread = 0 }\noptimiser.kind = 'blend'\n\
        learning = { games = 200, rate = 0.05, heredity = 0.2 }\ntraining.noise = 0.1",
    );
    sandbox.text(&format!("evolve mine.toml --generations 9 --out run {QUICK}"));
    assert!(sandbox.score("othello run random") > 0.7);
}

#[test]
fn wins_over_a_partner_teach_only_if_they_are_studied() {
    let sandbox = Sandbox::new();
    // Whoever moves second wins, so a defeat lowers one weight and a win raises another.
    sandbox.write(
        "mine.toml",
        "game = 'nim,pile=2,take=1,last=wins'\ngenome = { tuples = ['cells'], variation.spread = 0 }\noptimiser.kind = 'blend'\n\
        learning = { games = 20, partners = ['random'], sparring = 1.0 }",
    );
    let signs = |share: &str| {
        let flags = format!("--set learning.wins_studied={share} --generations 3 --out run{share} {QUICK}");
        sandbox.text(&format!("evolve mine.toml {flags}"));
        let saved: Value = serde_json::from_str(&sandbox.read(&format!("run{share}/champion.json"))).unwrap();
        let weights = saved["genome"]["weights"][0].as_str().unwrap().split(' ');
        weights.map(|weight| weight.parse::<i16>().unwrap().signum()).collect::<Vec<_>>()
    };
    assert_eq!([signs("1"), signs("0")], [[0, -1, 1], [0, -1, 0]]);
}

#[test]
fn tuples_change_their_cells_on_any_number_of_threads() {
    let sandbox = Sandbox::new();
    sandbox.write("mine.toml", "game = 'connect4'\ngenome = { tuples = ['snakes 6x4'], reshape = 1.0, variation = { spread = 0, rate = 0 } }\n\
        optimiser.population = 6\nlearning = { games = 100, heredity = 0.2 }\ntraining.noise = 0.1");
    for threads in [1, 3] {
        sandbox
            .text(&format!("evolve mine.toml --generations 9 --threads {threads} --out {threads} {QUICK}"));
    }
    assert_eq!(sandbox.read("1/champion.json"), sandbox.read("3/champion.json"));
    let tuples = |player: &str| {
        let text = sandbox.json(&format!("show {player}"))["genome"].as_str().unwrap().to_owned();
        text.lines().skip(3).take(6).map(|line| line[..11].to_owned()).collect::<Vec<_>>()
    };
    assert_ne!(tuples("1"), tuples("1,generation=0"));
    assert!(sandbox.score("connect4 1 random") > 0.8);
}

#[test]
fn a_stalled_strategy_restarts_and_keeps_its_champion() {
    let sandbox = Sandbox::new();
    let evolve =
        format!("evolve othello-league --generations 12 {QUICK} --set start=swh --set optimiser.pairs=2");
    for restart in [0, 1] {
        sandbox.text(&format!("{evolve} --set validation.restart={restart} --out {restart}"));
    }
    let last_fitness =
        |run: &str| sandbox.json(&format!("show {run}"))["history"][11]["mean_fitness"].clone();
    assert_ne!(last_fitness("0"), last_fitness("1"));
    assert_eq!(sandbox.read("0/champion.json"), sandbox.read("1/champion.json"));
}

#[test]
fn only_the_league_recipes_and_the_classic_trees_train_against_swh() {
    let sandbox = Sandbox::new();
    for recipe in sandbox.json("recipes")["recipes"].as_array().unwrap() {
        let name = recipe["name"].as_str().unwrap();
        let text = sandbox.text(&format!("recipes {name}"));
        let trains = text
            .lines()
            .take_while(|&line| line != "[progress]" && line != "[verdict]")
            .any(|line| line.contains("\"swh"));
        assert_eq!(trains, name.starts_with("othello-league") || name == "othello-trees-classic", "{name}");
    }
}
