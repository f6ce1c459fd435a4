//! `tune`, on small scripts whose best values are known.

use serde_json::json;

use crate::bots::is_gone;
use crate::sandbox::{Sandbox, copy_in};

/// A bot is `my bot N`, and is strongest at 70.
const REFEREE: &str = r#"echo "$#" >> calls
a=${1#my bot } b=${2#my bot }; a=${a%.*} b=${b%.*}
echo thinking
echo $(( $3 % 4000 - (a - 70) * (a - 70) )) $(( 2000 - (b - 70) * (b - 70) ))"#;
/// It is highest where its two arguments are 13 and 4.
pub const SCORE: &str = "echo $(( $3 % 10 - ($1 - 13) * ($1 - 13) - 5 * ($2 - 4) * ($2 - 4) ))";
pub const BY_SCORE: &str = "tune --score sh␣score.sh␣{x}␣{y}␣{seed}␣{idle} --param x=2,0,20,int --param y=9,1,100,int,log --param idle=0.5,0,1";

fn with_scripts() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("referee.sh", REFEREE);
    sandbox.write("score.sh", SCORE);
    sandbox
}

fn by_referee(start: u32) -> String {
    format!(
        "tune --referee sh␣referee.sh␣{{a}}␣{{b}}␣{{seed}} --bot my␣bot␣{{x}} --param x={start},0,100,int"
    )
}

#[test]
fn a_referee_gets_each_bot_as_one_argument_and_every_call_is_counted() {
    let sandbox = with_scripts();
    let result = sandbox.json(&format!("{} --games 200", by_referee(30)));
    assert!((60..=80).contains(&result["values"]["x"].as_i64().unwrap()), "{result}");
    assert_eq!(result["verdict"]["outcome"], "improved");
    assert_eq!(result["games"], 200);
    let in_the_verdict = result["verdict"]["tests"][0]["games"].as_u64().unwrap() as usize;
    assert_eq!(sandbox.read("calls"), "3\n".repeat(200 + in_the_verdict));
}

#[test]
fn the_start_is_kept_unless_it_is_beaten() {
    let sandbox = with_scripts();
    let result = sandbox.json(&format!("{} --games 20 --out run", by_referee(70).replace(",int", "")));
    assert_ne!(result["found"]["x"], 70.0);
    assert_eq!((&result["values"], &result["verdict"]["improved"]), (&json!({"x": 70.0}), &json!(false)));
    assert!(sandbox.read("run/champion.json").contains("my bot 70"));
    assert!(sandbox.text("show run").contains("the start is kept"));
}

#[test]
fn a_referee_that_repeats_one_game_proves_nothing() {
    let sandbox = Sandbox::new();
    let text = sandbox.text("tune --referee echo␣{a}␣{b} --bot {x} --param x=0,0,1 --games 20");
    assert!(text.contains("the start is kept") && text.contains("{seed} for the referee"), "{text}");
}

#[test]
fn a_run_is_a_function_of_its_seed_and_resumes_from_any_folder() {
    let sandbox = with_scripts();
    let whole = sandbox.json(&format!("{BY_SCORE} --games 200 --out whole --threads 1"));
    assert_eq!([&whole["values"]["x"], &whole["values"]["y"]], [13, 4]);
    let parameters = whole["verdict"]["tuning"]["parameters"].as_array().unwrap();
    assert_eq!(
        parameters.iter().map(|parameter| &parameter["matters"]).collect::<Vec<_>>(),
        [true, true, false]
    );
    assert_eq!([&parameters[0]["path"][0], &parameters[0]["path"][20]], [2, 13]);

    sandbox.text(&format!("{BY_SCORE} --games 70 --out parts --threads 2"));
    sandbox.refuses("resume parts --games 200", &["score.sh", "--allow-engines"]);
    sandbox.refuses("resume parts --set tune.score=true␣{params} --allow-engines", &["cannot change"]);
    let mut resume = sandbox.command("resume . --games 200 --allow-engines --set tune.timeout=90s");
    assert!(resume.current_dir(sandbox.path("parts")).output().unwrap().status.success());
    assert_eq!(sandbox.json("show parts")["verdict"], whole["verdict"]);

    sandbox.refuses("evolve whole/recipe.toml --out again", &["--allow-engines"]);
    assert_eq!(
        sandbox.json("evolve whole/recipe.toml --out again --allow-engines")["verdict"],
        whole["verdict"]
    );
    assert!(sandbox.read("whole/paths.svg").contains("x: from 2 to 13"));
    assert!(sandbox.read("whole/report.html").contains("x: from 2 to 13"));
    sandbox.refuses("match nim whole random", &["outside program"]);
}

#[test]
fn islands_share_their_results_and_other_optimisers_work() {
    let sandbox = with_scripts();
    assert!(
        sandbox
            .text(&format!("{BY_SCORE} --games 100 --islands 2"))
            .contains("learned from 50 calls of other")
    );
    let result = sandbox.json(&format!("{BY_SCORE} --games 200 --set optimiser.kind=cma"));
    assert_eq!(result["verdict"]["outcome"], "improved");
}

#[test]
fn a_bot_is_tuned_in_games_of_one_two_and_three_seats() {
    let sandbox = Sandbox::new();
    // It rolls on until it has rolled so often in a turn.
    let bot = r#"n=0; while read -r keyword words; do case "$keyword $words" in
"roll 1") n=0;; "move "*hold) n=0;; roll*) n=$((n + 1));;
legal*hold*) [ $n -lt $1 ] && echo roll || echo hold;; legal*) echo roll;; esac; done"#;
    sandbox.write("bot.sh", bot);
    sandbox.text("new pig.luau --template dice");
    for game in ["pig.luau", "pig.luau,seats=3"] {
        let result =
            sandbox.json(&format!("tune --game {game} --bot sh␣bot.sh␣{{n}} --param n=1,1,8,int --games 60"));
        assert!(result["values"]["n"].as_i64() > Some(1), "{result}");
        assert!(sandbox.path(&format!("{}/inputs/pig.luau", result["run"].as_str().unwrap())).exists());
    }
    copy_in(&sandbox, "examples", "examples");
    sandbox.write("nth.sh", r#"n=$1; while read -r keyword words; do [ $keyword = legal ] && set -- $words && shift $((n < $# ? n : 0)) && echo $1; done"#);
    let alone = "tune --game examples/yahtzee.luau --bot sh␣nth.sh␣{n} --param n=0,0,3,int --games 10 --set tune.verdict_games=20";
    assert_eq!(sandbox.json(alone)["verdict"]["tuning"]["unit"], "score");
}

#[test]
fn open_bench_lines_give_the_same_run_however_they_were_saved() {
    let sandbox = with_scripts();
    let tune = |text: &str, out: &str| {
        sandbox.write("spsa.txt", text);
        sandbox
            .json(&format!("tune --score sh␣score.sh␣{{X}}␣{{Y}}␣1 --params spsa.txt --games 10 --out {out}"))
            ["verdict"]
            .take()
    };
    let saved = "\u{feff}X, int, 2.0, 0.0, 20.0, 1.0, 0.002\r\n\r\n# Comment\r\nY,int,9,1,10,0.5,0.002";
    assert_eq!(tune(saved, "saved"), tune("X=2,0,20,int\nY=9,1,10,int\n", "clean"));
    sandbox.write("spsa.txt", "X, int, 2, 0, 20, 1, 0.002\nY, int, 11, 1, 10, 1, 0.002");
    sandbox.refuses(
        "tune --score true␣{params} --params spsa.txt",
        &["spsa.txt", "line 2", "outside its range"],
    );
}

#[test]
fn mistakes_are_refused_before_any_call() {
    let sandbox = Sandbox::new();
    for (flags, phrases) in [
        (
            "--score touch␣called␣{x} --param x=1,0,2 --param y=1,0,2",
            ["--score", "never uses the parameter `y`"],
        ),
        ("--score touch␣called␣{x}␣{z} --param x=1,0,2", ["--score", "{z} is unknown"]),
        ("--score touch␣called␣{x} --param x=3,0,2", ["--param x=3,0,2", "outside its range"]),
        ("--score touch␣called␣{x} --param x=1,0,2 --param x=1,0,3", ["two parameters", "`x`"]),
        ("--referee touch␣called␣{a} --bot b␣{x} --param x=1,0,2", ["--referee", "{b}"]),
        ("--referee touch␣called␣{a}␣{b}␣{x} --bot b␣{x} --param x=1,0,2", ["--referee", "{x} is unknown"]),
        ("--game leduc --bot gtp:touch␣called␣{x} --param x=1,0,2", ["--bot", "secrets"]),
        ("--game conect4 --bot touch␣called␣{x} --param x=1,0,2", ["--game", "connect4"]),
    ] {
        sandbox.refuses(&format!("tune {flags}"), &phrases);
    }
    assert!(!sandbox.path("called").exists() && !sandbox.path("runs").exists());
}

#[test]
fn a_program_that_keeps_failing_stops_the_run_with_the_cause() {
    let sandbox = Sandbox::new();
    for (script, timeout, phrase) in [
        ("echo no memory >&2; exit 7", 60.0, "last words: no memory"),
        ("sleep 60 & echo $! > pid; wait", 0.3, "ran out of time"),
        ("yes $(printf %01000d 0)", 60.0, "flooded"),
        ("echo nan", 60.0, "`nan`"),
    ] {
        sandbox.write("score.sh", script);
        sandbox.fails(
            1,
            &format!("{BY_SCORE} --timeout {timeout}"),
            &["6 calls in a row", "sh score.sh", phrase],
        );
    }
    assert!(is_gone(&sandbox, "pid"));
    sandbox.fails(1, "tune --game nim --bot false␣{x} --param x=1,0,2", &["6 games in a row", "crashed"]);
}

#[test]
fn a_failure_now_and_then_is_shown_and_a_straggler_is_killed() {
    let sandbox = Sandbox::new();
    let script = "mkdir once 2>/dev/null && { sleep 60 & echo $! > pid; }\n[ $(($3 % 9)) = 0 ] && exit 3\n";
    sandbox.write("score.sh", script.to_owned() + SCORE);
    let text = sandbox.text(&format!("{BY_SCORE} --games 100"));
    assert!(
        ["beat the start", "The program crashed", "exit status: 3"]
            .iter()
            .all(|phrase| text.contains(phrase)),
        "{text}"
    );
    assert!(is_gone(&sandbox, "pid"));
}

#[test]
fn a_stored_tuning_opens_and_resumes() {
    let sandbox = with_scripts();
    copy_in(&sandbox, "tests/fixtures/tuning", "run");
    assert!(sandbox.text("show run").contains("sh score.sh"));
    let result = sandbox.json("resume run --games 200 --allow-engines");
    assert_eq!([&result["games"], &result["values"]["x"], &result["values"]["y"]], [200, 13, 4]);
}

#[test]
#[ignore = "needs Python"]
fn the_example_bot_gains_a_hundred_elo() {
    let sandbox = Sandbox::new();
    copy_in(&sandbox, "examples", "examples");
    let tune = "tune --game connect4 --bot python3␣examples/connect4_bot.py␣{params} --params examples/connect4_bot.params";
    let verdict = sandbox.json(&format!("{tune} --games 200"))["verdict"].take();
    assert!(verdict["improved"] == true && verdict["tests"][0]["score"].as_f64() > Some(0.64), "{verdict}");
}
