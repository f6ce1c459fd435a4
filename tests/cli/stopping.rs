//! Every stage that these runs stop in would take hours, so a stop that is ignored shows as a test that hangs.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command, Stdio};

use serde_json::Value;

use crate::sandbox::{QUICK, Running, Sandbox};

const SMALL: &str = "evolve othello-squares --set optimiser.population=4 --out run --json";
/// Each makes one stage endless.
const GENERATION_0: &str = "--set player.depth=20";
const VALIDATION: &str = "--set validation.every=2 --set contest.kind=fixed --set contest.opponents=['random','mcts,sims=10000000'] --set contest.weights=[1,0.001] --set contest.games=2 --set validation.games=100000";
const VERDICT: &str = "--set verdict.opponents=['greedy,depth=20']";

fn send(child: &Child, signal: &str) {
    Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
}

fn wait_for(child: &mut Child, phrase: &str) {
    // A byte at a time, so that nothing after the line is lost.
    let mut lines = BufReader::with_capacity(1, child.stderr.as_mut().unwrap()).lines();
    assert!(lines.any(|line| line.unwrap().contains(phrase)), "it never said `{phrase}`");
}

fn outcome(Running(child): &mut Running) -> Value {
    let mut text = String::new();
    child.stdout.as_mut().unwrap().read_to_string(&mut text).unwrap();
    assert!(child.wait().unwrap().success());
    serde_json::from_str(&text).unwrap()
}

fn start(sandbox: &Sandbox, flags: &str, phrase: &str) -> Running {
    let mut run = Running(sandbox.command(&format!("{SMALL} {QUICK} {flags}")).spawn().unwrap());
    wait_for(&mut run.0, phrase);
    run
}

#[test]
fn a_signal_stops_generation_0_and_the_run_can_go_on() {
    for (signal, reason) in [("INT", "interrupt"), ("TERM", "terminate")] {
        let sandbox = Sandbox::new();
        let mut run = start(&sandbox, GENERATION_0, "Breeding");
        send(&run.0, signal);
        wait_for(&mut run.0, "A second Ctrl-C quits");
        let outcome = outcome(&mut run);
        assert_eq!((&outcome["generations"], &outcome["stopped_by"]), (&0.into(), &reason.into()));
        assert_eq!(
            (&outcome["verdict"]["improved"], &outcome["verdict"]["cut_short"]),
            (&false.into(), &true.into())
        );
        assert_eq!(sandbox.json("resume run --set player.depth=1 --generations 2")["generations"], 2);
    }
}

#[test]
fn time_stops_generation_0() {
    let outcome =
        outcome(&mut start(&Sandbox::new(), &format!("{GENERATION_0} --time 0.1s"), "before generation 0"));
    assert_eq!((&outcome["generations"], &outcome["stopped_by"]), (&0.into(), &"time".into()));
}

#[test]
fn time_stops_a_validation_and_undoes_its_generation() {
    let outcome = outcome(&mut start(&Sandbox::new(), &format!("{VALIDATION} --time 2s"), "Breeding"));
    assert!(outcome["generations"].as_u64() <= Some(1) && outcome["stopped_by"] == "time", "{outcome}");
}

#[test]
fn ctrl_c_and_time_both_cut_a_verdict_short() {
    let sandbox = Sandbox::new();
    let mut run = start(&sandbox, &format!("{VERDICT} --generations 2"), "Testing");
    send(&run.0, "INT");
    let interrupted = outcome(&mut run);
    assert_eq!(
        (&interrupted["stopped_by"], &interrupted["verdict"]["cut_short"]),
        (&"generations".into(), &true.into())
    );
    assert_eq!(sandbox.json("resume run --set verdict.opponents=[]")["verdict"]["cut_short"], false);

    let timed = outcome(&mut start(&Sandbox::new(), &format!("{VERDICT} --time 0.5s"), "Testing"));
    assert_eq!(timed["verdict"]["tests"][0]["opponent"], "start");
    assert!(timed["verdict"]["summary"].as_str().unwrap().contains("cut short"));
}

#[test]
fn a_second_ctrl_c_quits() {
    let sandbox = Sandbox::new();
    let mut run = start(&sandbox, &format!("{VERDICT} --time 1h"), "games/s");
    send(&run.0, "INT");
    wait_for(&mut run.0, "Testing");
    std::thread::sleep(std::time::Duration::from_millis(100));
    send(&run.0, "INT");
    assert_eq!(run.0.wait().unwrap().code(), Some(130));
    assert!(sandbox.text("show run").contains("No verdict yet"));
}

#[test]
fn a_run_that_was_stopped_anywhere_resumes_to_the_same_champion() {
    let sandbox = Sandbox::new();
    // Validation and migration take most of the time, so that is where the stops fall.
    let evolve = format!(
        "evolve othello-league {QUICK} --islands 2 --set optimiser.pairs=1 --set validation.every=1 --set validation.games=3000"
    );
    sandbox.text(&format!("{evolve} --time 0.2s --out parts"));
    sandbox.text("resume parts --time 0.1s");
    let generations = sandbox.json("resume parts --time 0.1s")["generations"].as_u64().unwrap() + 2;
    sandbox.text(&format!("resume parts --generations {generations}"));
    sandbox.text(&format!("{evolve} --generations {generations} --out whole"));
    assert_eq!(sandbox.read("parts/champion.json"), sandbox.read("whole/champion.json"));
    assert_eq!(sandbox.json("show parts")["verdict"], sandbox.json("show whole")["verdict"]);
}

#[test]
fn nohup_protects_a_run() {
    let sandbox = Sandbox::new();
    let mut command = Command::new("nohup");
    command.arg(env!("CARGO_BIN_EXE_playbreed")).args(format!("{SMALL} {QUICK} --time 2s").split(' '));
    command.current_dir(sandbox.path("")).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut run = Running(command.spawn().unwrap());
    wait_for(&mut run.0, "Breeding");
    send(&run.0, "HUP");
    assert_eq!(outcome(&mut run)["stopped_by"], "time");
}
