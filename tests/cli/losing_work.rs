use std::fs;

use serde_json::json;

use crate::runs::running;
use crate::sandbox::{QUICK, Running, Sandbox, copy_in};

fn with_run(flags: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.text(&format!(
        "evolve othello-squares --generations 2 --out run {QUICK} --set optimiser.population=8 {flags}"
    ));
    sandbox
}

#[test]
fn no_output_replaces_an_input_or_a_part_of_a_run() {
    let sandbox = with_run("");
    copy_in(&sandbox, "tests/fixtures/v1/forecast", "forecast");
    sandbox.text("new rules.luau");
    sandbox.write("data.csv", sandbox.read("forecast/inputs/series.csv"));
    sandbox.write("player.json", sandbox.read("run/champion.json"));
    sandbox.write("book.txt", "f5\n");
    fs::hard_link(sandbox.path("book.txt"), sandbox.path("same-book.txt")).unwrap();
    for (command, file) in [
        ("match rules.luau random random --record", "./rules.luau"),
        ("match othello swh swh --openings book.txt --record", "same-book.txt"),
        ("match othello player.json swh --record", "player.json"),
        ("match othello swh swh --record", "run/run.db"),
        ("forecast data.csv --with forecast --chart", "data.csv"),
        ("export run --lang c -o", "run/champion.json"),
        ("export swh --lang c -o", "forecast/inputs/series.csv"),
        ("best run -o", "run/../run/champion.json"),
    ] {
        let before = fs::read(sandbox.path(file)).unwrap();
        sandbox.refuses(&format!("{command} {file}"), &["would be lost"]);
        assert!(fs::read(sandbox.path(file)).unwrap() == before, "{command}");
    }
    sandbox.write("player.c.new", "mine");
    for _ in 0..2 {
        sandbox.text("export run -o player.c");
        sandbox.text("export run -o run/player.c");
    }
    sandbox.fails(1, "match othello swh gtp:no-such-engine --record player.c.new", &["cannot start"]);
    assert_eq!(sandbox.read("player.c.new"), "mine");
}

#[test]
fn a_killed_run_is_whole_without_its_log() {
    let sandbox = Sandbox::new();
    let run = Running(running(&sandbox, &format!("evolve othello-league --time 1h --out run {QUICK}")));
    while !sandbox.path("run/champion.json").exists() {
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
    drop(run);
    fs::remove_file(sandbox.path("run/run.db-wal")).unwrap();
    assert!(!sandbox.json("show run")["history"].as_array().unwrap().is_empty());
}

#[test]
fn a_store_that_is_behind_its_folder_gets_a_warning_and_the_champion_is_kept() {
    let sandbox = with_run("");
    let mut earlier = fs::read(sandbox.path("run/run.db")).unwrap();
    // SQLite marks a file that has a log in bytes 18 and 19.
    earlier[18..20].fill(2);
    sandbox.text("resume run --generations 9");
    let champion = sandbox.read("run/champion.json");
    sandbox.write("run/run.db", earlier);
    sandbox.fails(0, "resume run --generations 3", &["9 generations", "holds only 2", "run.db-wal"]);
    assert_eq!(sandbox.read("run/champion.generation-9.json"), champion);
}

#[test]
fn an_edited_recipe_is_kept_and_the_warning_names_the_mend() {
    let sandbox = with_run("");
    assert!(!String::from_utf8(sandbox.run("resume run", "").stderr).unwrap().contains("warning"));
    // A refused command must not leave the store looking as if it had lost its log.
    sandbox.refuses("resume run --set nonsense=1", &["nonsense"]);
    let edits = [
        ("generations = 2", "generations = 50", "(budget.generations)", "edited"),
        ("population = 8", "population = 9", "(optimiser.population)", "edited-2"),
        ("[budget]", "# my note\n[budget]", "edited, but", "edited-3"),
        ("[budget]", "[budget", "edited, but", "edited-4"),
    ];
    for (old, new, phrase, copy) in edits {
        let edited = sandbox.read("run/recipe.toml").replace(old, new);
        sandbox.write("run/recipe.toml", &edited);
        sandbox.fails(0, "resume run", &[phrase, "--set KEY=VALUE"]);
        assert_eq!(sandbox.read(&format!("run/recipe.{copy}.toml")), edited);
    }
    let deeper = sandbox.read("run/champion.json").replace("\"depth\": 1", "\"depth\": 3");
    sandbox.write("run/champion.json", &deeper);
    sandbox.fails(0, "resume run", &["champion.json has been edited"]);
    assert_eq!(sandbox.read("run/champion.edited.json"), deeper);
}

#[test]
fn resume_changes_settings_and_records_that() {
    let sandbox = with_run("--set contest.kind=fixed --set contest.opponents=['swh']");
    sandbox.write("flat.wpc", "1 ".repeat(64));
    let games = |flags: &str| sandbox.json(&format!("resume run {flags}"))["games"].as_u64().unwrap();
    assert_eq!(
        games("--generations 3 --set optimiser.population=30 --set contest.opponents=['flat.wpc']"),
        20 * (8 + 8 + 30)
    );
    fs::remove_file(sandbox.path("flat.wpc")).unwrap();
    assert_eq!(
        games("--generations 4 --set optimiser.kind=es --set optimiser.pairs=2"),
        20 * (8 + 8 + 30 + 4)
    );

    let shown = sandbox.json("show run");
    assert_eq!(
        shown["amendments"][1],
        json!({"generation": 3, "settings": ["optimiser.kind=es", "optimiser.pairs=2"]})
    );
    let against_swh =
        shown["verdict"]["tests"].as_array().unwrap().iter().find(|test| test["opponent"] == "swh");
    assert_eq!(against_swh.unwrap()["trained_against"], true);
    assert!(sandbox.read("run/recipe.toml").contains("# From generation 2: optimiser.population=30"));

    for (setting, phrase) in [
        ("genome.symmetric=false", "shape cannot change"),
        ("start=swh", "cannot change"),
        ("migration.islands=2", "islands cannot change"),
        ("genome.variation={limit=0.01,spread=0.01,step=0.01}", "rule out"),
        ("optimiser.sigm=1", "Did you mean `sigma`?"),
    ] {
        sandbox.refuses(&format!("resume run --set {setting}"), &[phrase]);
    }
    assert_eq!(sandbox.json("show run"), shown);
}

#[test]
fn a_run_that_fails_at_once_leaves_nothing_in_the_way() {
    let sandbox = Sandbox::new();
    for key in ["training.openings", "verdict.openings"] {
        sandbox.refuses(&format!("evolve othello-squares --set {key}=100"), &[key, "shorter openings"]);
    }
    // This opponent only fails once its game is under way.
    sandbox.text("new pig.luau --template dice");
    let rules = sandbox.read("pig.luau").replace(
        "return game",
        "game.players.late = function(s, moves) assert(s.total < 9) return moves[1] end return game",
    );
    sandbox.write("pig.luau", rules);
    fs::create_dir(sandbox.path("mine")).unwrap();
    for out in ["", "--out mine", "--out deep/er"] {
        sandbox.fails(
            1,
            &format!("evolve pig.luau --set contest.kind=fixed --set contest.opponents=['late'] {out}"),
            &["assert"],
        );
    }
    assert!(!sandbox.path("runs").exists() && !sandbox.path("deep").exists());
    assert_eq!(fs::read_dir(sandbox.path("mine")).unwrap().count(), 0);
}
