//! Nodes of a cluster, against a real server.

use std::collections::HashSet;
use std::io::{BufRead, BufReader, Write};
use std::net::{TcpListener, TcpStream};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::evolution::OFTEN;
use crate::sandbox::{QUICK, Running, Sandbox, succeeded};

const PATIENCE: Duration = Duration::from_secs(120);

#[track_caller]
fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !holds() {
        assert!(Instant::now() < deadline, "never saw {what}");
        std::thread::sleep(Duration::from_millis(500));
    }
}

fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

fn server(sandbox: &Sandbox, port: u16) -> Running {
    server_with(sandbox, port, "--user ann --pass s3cr@t")
}

/// A server whose one account has these limits on JetStream.
fn limited_server(sandbox: &Sandbox, port: u16, limits: &str) -> Running {
    let account =
        format!("jetstream {{ {limits}, max_mem: 0 }}, users: [{{user: ann, password: \"s3cr@t\"}}]");
    sandbox.write("nats.conf", format!("accounts {{ A {{ {account} }} }}"));
    server_with(sandbox, port, "-c nats.conf")
}

fn server_with(sandbox: &Sandbox, port: u16, arguments: &str) -> Running {
    let arguments = format!("-js -a 127.0.0.1 -p {port} -sd store {arguments}");
    let mut command = Command::new("nats-server");
    command.args(arguments.split(' ')).current_dir(sandbox.path("")).stderr(Stdio::null());
    let server = Running(command.spawn().expect("these tests need nats-server"));
    eventually("the server", || greeting(port).is_ok_and(|line| line.starts_with("INFO")));
    server
}

/// A connection alone proves nothing: a child of another test holds the listener of `free_port` until it starts its program.
fn greeting(port: u16) -> std::io::Result<String> {
    let client = TcpStream::connect(("127.0.0.1", port))?;
    client.set_read_timeout(Some(PATIENCE))?;
    let mut line = String::new();
    BufReader::new(client).read_line(&mut line)?;
    Ok(line)
}

fn url(port: u16) -> String {
    format!("nats://ann:s3cr%40t@127.0.0.1:{port}")
}

/// Speaks the server's own protocol.
fn client(port: u16) -> TcpStream {
    let mut client = TcpStream::connect(("127.0.0.1", port)).unwrap();
    client.set_read_timeout(Some(PATIENCE)).unwrap();
    write!(client, "CONNECT {{\"user\":\"ann\",\"pass\":\"s3cr@t\",\"verbose\":false}}\r\n").unwrap();
    client
}

#[track_caller]
fn await_line(client: &TcpStream, words: &str) {
    assert!(BufReader::new(client).lines().any(|line| line.unwrap().contains(words)), "never read {words}");
}

fn node(sandbox: &Sandbox, name: &str, command: &str) -> Running {
    let log = std::fs::File::create(sandbox.path(&format!("{name}.log"))).unwrap();
    Running(sandbox.command(&format!("{command} --threads 1 --time 10m")).stderr(log).spawn().unwrap())
}

fn shown(sandbox: &Sandbox, run: &str) -> Value {
    serde_json::from_slice(&sandbox.run(&format!("show {run} --json"), "").stdout).unwrap_or_default()
}

fn names_from(sandbox: &Sandbox, run: &str, host: &str) -> Vec<String> {
    let migrants = shown(sandbox, run)["migrants"].as_array().cloned().unwrap_or_default();
    migrants
        .iter()
        .filter(|migrant| migrant["origin"] == format!("{host}.1"))
        .map(|migrant| migrant["name"].to_string())
        .collect()
}

#[test]
#[ignore = "needs nats-server"]
fn a_late_node_catches_up_through_a_network_over_a_mebibyte() {
    let (sandbox, port) = (Sandbox::new(), free_port());
    let _server = server(&sandbox, port);
    let evolve = |name: &str| {
        format!(
            "evolve othello --seed 1 --cluster {} --node {name} --out {name} --set verdict.games=200 --set verdict.sims=0",
            url(port)
        )
    };
    for name in ["a", "b"] {
        sandbox.text(&format!("{} --generations 15", evolve(name)));
    }
    assert!(sandbox.read("a/champion.json") != sandbox.read("b/champion.json"));
    // So few lessons would leave it close to random by itself.
    let _late = node(
        &sandbox,
        "c",
        &format!(
            "{} --set learning.games=2 --set learning.rate=0.001 --set validation.every=1000000",
            evolve("c")
        ),
    );
    eventually("migrants from both", || {
        ["a", "b"].iter().all(|host| !names_from(&sandbox, "c", host).is_empty())
    });
    eventually("the late node's strength", || sandbox.score("othello c a --games 400") > 0.4);
    let best = sandbox.json(&format!("best a --cluster {} --games 100", url(port)));
    assert_eq!(best["players"].as_array().unwrap().len(), 4);
}

#[test]
#[cfg(unix)]
#[ignore = "needs nats-server"]
fn a_node_of_a_tuning_learns_from_the_results_of_another() {
    let sandbox = Sandbox::new();
    let port = free_port();
    let _server = server(&sandbox, port);
    sandbox.write("score.sh", format!("sleep 0.01; {}", crate::tuning::SCORE));
    let tune = |name: &str| {
        format!("{} --cluster {} --node {name} --out {name}", crate::tuning::BY_SCORE, url(port))
    };
    sandbox.text(&format!("{} --games 100", tune("a")));
    let text = sandbox.text(&format!("{} --games 100", tune("b")));
    assert!(text.contains("learned from 100 calls of other nodes"), "{text}");
}

#[test]
#[ignore = "needs nats-server"]
fn migration_outlives_the_server_a_node_and_rubbish() {
    let (sandbox, port) = (Sandbox::new(), free_port());
    let first_server = server(&sandbox, port);
    let evolve = |name: &str, game: &str| {
        format!("evolve {game} --cluster {} --node {name} --out {name} {QUICK}", url(port))
    };
    let [_a, b] = ["a", "b"].map(|name| node(&sandbox, name, &evolve(name, "othello-trees")));
    let count = || names_from(&sandbox, "a", "b").len();
    eventually("a migrant", || count() > 0);
    sandbox.text(&format!("{} --time 2s", evolve("foreign", "nim")));
    assert!(names_from(&sandbox, "foreign", "a").is_empty());

    drop(first_server);
    eventually("the warning", || sandbox.read("a.log").contains("does not answer"));
    let generations = || shown(&sandbox, "a")["history"].as_array().map_or(0, Vec::len);
    let reached = generations();
    eventually("progress without the server", || generations() > reached);
    let (_server, before) = (server(&sandbox, port), count());
    eventually("migration again", || count() > before + 1);

    drop(b);
    let kept = names_from(&sandbox, "b", "a");
    let (_b, before) = (node(&sandbox, "b", &format!("resume b --cluster {}", url(port))), count());
    eventually("the resumed node", || count() > before + 2);
    let names = names_from(&sandbox, "a", "b");
    assert_eq!(names.iter().collect::<HashSet<_>>().len(), names.len());
    assert!(names_from(&sandbox, "b", "a").starts_with(&kept));

    let subject = format!("playbreed.{}", shown(&sandbox, "a")["kinship"].as_str().unwrap());
    let mut client = client(port);
    write!(
        client,
        "PUB {subject}.head.x 3\r\nbad\r\nPUB {subject}.head.y 12\r\n{{\"parts\":[]}}\r\nPING\r\n"
    )
    .unwrap();
    await_line(&client, "PONG");
    eventually("the rubbish counted", || shown(&sandbox, "a")["migrants_dropped"] == 2);

    for file in ["a.log", "a/recipe.toml", "a/run.db", "a/run.db-wal", "a/champion.json"] {
        assert!(
            !String::from_utf8_lossy(&std::fs::read(sandbox.path(file)).unwrap()).contains("s3cr"),
            "{file}"
        );
    }
}

#[test]
#[ignore = "needs nats-server"]
fn a_node_that_is_refused_the_stream_for_a_moment_still_joins() {
    let (sandbox, port) = (Sandbox::new(), free_port());
    let _server = server(&sandbox, port);
    // A stream in the way gets the answer that the loser of a race to create one gets.
    let config = r#"{"name":"RIVAL","subjects":["playbreed.>"]}"#;
    let mut client = client(port);
    write!(client, "SUB made 1\r\nPUB $JS.API.STREAM.CREATE.RIVAL made {}\r\n{config}\r\n", config.len())
        .unwrap();
    await_line(&client, "stream_create_response");
    write!(client, "SUB $JS.EVENT.ADVISORY.API 2\r\nPING\r\n").unwrap();
    await_line(&client, "PONG");

    let _node = node(&sandbox, "a", &format!("evolve othello-squares --out a --cluster {}", url(port)));
    await_line(&client, "subjects overlap");
    write!(client, "PUB $JS.API.STREAM.DELETE.RIVAL gone 0\r\n\r\n").unwrap();
    eventually("the node at work", || sandbox.read("a.log").contains("Breeding"));
}

#[test]
#[ignore = "needs nats-server"]
fn a_wrong_login_is_an_error_and_the_environment_gives_the_right_one() {
    let (sandbox, port) = (Sandbox::new(), free_port());
    let _server = server(&sandbox, port);
    let evolve = format!("evolve nim --generations 2 --out run --cluster nats://127.0.0.1:{port}");
    sandbox.fails(1, &evolve, &["cannot use the cluster"]);
    succeeded(
        sandbox.command(&evolve).env("NATS_USER", "ann").env("NATS_PASSWORD", "s3cr@t").output().unwrap(),
    );
}

#[test]
fn an_unreachable_server_is_an_error_that_keeps_the_secret_and_leaves_no_folder() {
    let sandbox = Sandbox::new();
    let output = sandbox.run(&format!("evolve nim --out run --cluster {}", url(free_port())), "");
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(
        output.status.code() == Some(1) && message.contains("nats-server -js") && !message.contains("s3cr"),
        "{message}"
    );
    assert!(!sandbox.path("run").exists());
}

/// The command of a learner whose generations and rounds are short.
fn learner(port: u16, name: &str, out: &str) -> String {
    format!(
        "evolve connect4 --seed 1 --cluster {} --node {name} --out {out} {QUICK} {OFTEN} --set verdict.sims=0",
        url(port)
    )
}

/// The nodes that found the tuples of a run's champion.
fn finders(sandbox: &Sandbox, run: &str) -> HashSet<String> {
    let text = std::fs::read_to_string(sandbox.path(&format!("{run}/champion.json"))).unwrap_or_default();
    let champion: Value = serde_json::from_str(&text).unwrap_or_default();
    let tuples = champion["genome"]["shape"]["tuples"].as_array().cloned().unwrap_or_default();
    tuples
        .iter()
        .filter_map(|tuple| Some(tuple["origin"]["name"].as_str()?.split_once('.')?.0.to_owned()))
        .collect()
}

#[test]
#[ignore = "needs nats-server"]
fn nodes_pool_weights_and_tuples_through_a_restart_and_rubbish() {
    let (sandbox, port) = (Sandbox::new(), free_port());
    let first_server = limited_server(&sandbox, port, "max_file: 1G, max_bytes_required: true");
    let nodes = ["a", "b"].map(|name| node(&sandbox, name, &learner(port, name, name)));
    eventually("the other's tuples", || {
        finders(&sandbox, "a").contains("b") || finders(&sandbox, "b").contains("a")
    });

    drop(first_server);
    eventually("the warning", || sandbox.read("a.log").contains("does not answer"));
    let _server = server_with(&sandbox, port, "-c nats.conf");
    eventually("the server again", || sandbox.read("a.log").contains("is back"));

    let mut client = client(port);
    write!(client, "SUB playbreed.commons.*.head 1\r\n").unwrap();
    let lines = BufReader::new(&client).lines().map(Result::unwrap);
    let subject = lines
        .filter_map(|line| {
            Some(line.strip_prefix("HMSG ").or(line.strip_prefix("MSG "))?.split(' ').next()?.to_owned())
        })
        .next()
        .unwrap();
    let dropped =
        || ["a", "b"].iter().filter_map(|run| shown(&sandbox, run)["migrants_dropped"].as_u64()).sum::<u64>();
    let ledger = r#"{"line":1,"generations":1,"games":1,"last_round":0,"grant":null}"#;
    for rubbish in ["bad".to_owned(), format!(r#"{{"parts":[1,2],"ledger":{ledger},"holder":null}}"#)] {
        let before = dropped();
        write!(client, "UNSUB 1\r\nPUB {subject} {}\r\n{rubbish}\r\n", rubbish.len()).unwrap();
        eventually("the rubbish counted", || dropped() > before);
    }

    // A late node goes on from what the others have learned.
    drop(nodes);
    // One may have been killed while it held the commons, which keeps the next waiting for a while.
    let resumed = node(&sandbox, "a", &format!("resume a --cluster {}", url(port)));
    eventually("the resumed node", || {
        ["cluster again", "cluster's"].iter().any(|words| sandbox.read("a.log").contains(words))
    });
    drop(resumed);
    let _late = node(&sandbox, "c", &learner(port, "c", "c"));
    eventually("the others' tuples", || finders(&sandbox, "c").iter().any(|finder| finder != "c"));
}

#[test]
#[ignore = "needs nats-server"]
fn a_round_of_evolution_lengthens_none_of_a_nodes_generations() {
    let (sandbox, port) = (Sandbox::new(), free_port());
    let _server = server(&sandbox, port);
    // A round needs the positions of several generations.
    let command = format!("{} --set genome.evolution.positions=12000", learner(port, "a", "a"));
    let _node = node(&sandbox, "a", &command);
    eventually("its tuples", || finders(&sandbox, "a").contains("a"));
    let shown = shown(&sandbox, "a");
    let history = shown["history"].as_array().unwrap();
    let games: Vec<u64> = history.iter().map(|generation| generation["games"].as_u64().unwrap()).collect();
    assert!(games.len() > 4 && games.windows(2).all(|pair| pair[1] - pair[0] == 128), "{games:?}");
}

#[test]
#[ignore = "needs nats-server"]
fn a_second_node_of_one_name_is_told_and_trades_under_another() {
    let (sandbox, port) = (Sandbox::new(), free_port());
    let _server = server(&sandbox, port);
    // Nothing listens at the first of these.
    let servers = format!("{},127.0.0.1:{port}", url(free_port()));
    let evolve =
        |out: &str| format!("evolve othello-trees --cluster {servers} --node Twin --out {out} {QUICK}");
    let _nodes = ["a", "b"].map(|out| node(&sandbox, out, &evolve(out)));
    eventually("the warning", || ["a.log", "b.log"].iter().any(|log| sandbox.read(log).contains("`twin-2`")));
    eventually("migrants both ways", || {
        ["a", "b"]
            .iter()
            .all(|run| ["twin", "twin-2"].iter().all(|host| !names_from(&sandbox, run, host).is_empty()))
    });
}

#[test]
#[ignore = "needs nats-server"]
fn a_server_without_room_gives_its_reason_and_receiving_goes_on() {
    let (sandbox, port) = (Sandbox::new(), free_port());
    let _server = limited_server(&sandbox, port, "max_file: 200K");
    sandbox.text(&format!("{} --generations 1", learner(port, "small", "small")));
    // Its tables are too large for the server as soon as it has evolved some.
    let large = learner(port, "large", "large")
        + " --set genome.evolution.winners=20 --set genome.evolution.positions=40000";
    let _large = node(&sandbox, "large", &large);
    eventually("the reasons", || {
        let log = sandbox.read("large.log");
        ["pooled weights: resource limits exceeded", "migrants: resource limits exceeded"]
            .iter()
            .all(|reason| log.contains(reason))
    });
    sandbox.text(&format!("{} --generations 1", learner(port, "late", "late")));
    eventually("a migrant", || !names_from(&sandbox, "large", "late").is_empty());
    assert!(!sandbox.read("large.log").contains("does not answer"));
}
