use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::sandbox::{QUICK, Running, Sandbox};
use crate::thinking::with_blank_champion;

pub fn address_of(server: &mut Running) -> String {
    let line = BufReader::new(server.0.stdout.as_mut().unwrap()).lines().next().unwrap().unwrap();
    line.split("http://").nth(1).unwrap().trim_end_matches('/').to_owned()
}

struct Site {
    address: String,
    _server: Running,
}

impl Site {
    /// With one thread, which the server must leave free for its games.
    fn new(sandbox: &Sandbox) -> Self {
        let mut server = Running(sandbox.command("serve --port 0 --threads 1").spawn().unwrap());
        Self { address: address_of(&mut server), _server: server }
    }

    fn send(&self, request: &str, headers: &str, body: &str) -> (u16, Value) {
        let (mut stream, mut reply) = (TcpStream::connect(&self.address).unwrap(), Vec::new());
        let length = body.len();
        let request = format!(
            "{request} HTTP/1.1\r\n{headers}Connection: close\r\nContent-Type: application/json\r\nContent-Length: {length}\r\n\r\n{body}"
        );
        // The server may refuse a body, and hang up, before all of it is sent.
        let _ = stream.write_all(request.as_bytes());
        let _ = stream.read_to_end(&mut reply);
        let reply = String::from_utf8(reply).unwrap();
        (
            reply[9..12].parse().unwrap(),
            serde_json::from_str(reply.split_once("\r\n\r\n").unwrap().1).unwrap_or_default(),
        )
    }

    fn get(&self, route: &str) -> (u16, Value) {
        self.send(&format!("GET {route}"), "Host: localhost\r\n", "")
    }

    fn consult(&self, game: &str, player: Value) -> (u16, Value) {
        self.send(
            "POST /api/move",
            "Host: localhost\r\n",
            &json!({"game": game, "moves": [], "player": player}).to_string(),
        )
    }
}

#[test]
fn a_request_reaches_only_what_is_served() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("evolve nim --generations 4 --out outside {QUICK}"));
    sandbox.text("new outside.luau");
    let site = Site::new(&sandbox);
    assert_eq!(site.get("/api/index").1["runs"], json!([]));
    assert_eq!(site.send("GET /api/index", "Host: other.test\r\n", "").0, 403);
    assert_eq!(site.send("GET /api/index", "Host: localhost\r\nOrigin: http://other.test\r\n", "").0, 403);
    assert_eq!(site.get("/api/run?name=../outside").0, 400);
    assert_eq!(site.get("/..%2Foutside.luau").0, 404);
    for game in ["outside.luau", "file:../outside.luau", "run:../outside", "nim,pile=1000"] {
        assert_eq!(site.consult(game, json!({"id": "random"})).0, 400, "{game}");
    }
    for id in [
        "outside",
        "run:../outside",
        "file:../outside/champion.json",
        "gtp:touch started",
        "mcts,sims=10000000",
    ] {
        assert_eq!(site.consult("nim", json!({"id": id})).0, 400, "{id}");
    }
    assert!(!sandbox.path("started").exists());
    assert_eq!(site.consult("othello", json!({"id": "swh", "depth": 30})).0, 400);
    assert_eq!(site.send("POST /api/move", "Host: localhost\r\n", &" ".repeat(70_000)).0, 413);
}

#[test]
fn fifty_games_get_answers_a_broken_run_spoils_nothing_and_no_run_is_written_to() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("evolve othello-squares --generations 4 --out runs/good {QUICK}"));
    std::fs::create_dir(sandbox.path("runs/bad")).unwrap();
    sandbox.write("runs/bad/run.db", "not a database, though long enough to be taken for one");
    let files = || {
        let entries = std::fs::read_dir(sandbox.path("runs/good")).unwrap().map(Result::unwrap);
        entries
            .map(|entry| (entry.file_name(), entry.metadata().unwrap().modified().unwrap()))
            .collect::<std::collections::BTreeMap<_, _>>()
    };
    let (before, site) = (files(), Site::new(&sandbox));
    let runs = &site.get("/api/index").1["runs"];
    assert!(runs[0]["broken"].as_str().unwrap().contains("damaged") && runs[1]["last"]["generation"] == 3);
    for route in ["run", "inside", "grid"] {
        assert_eq!(site.get(&format!("/api/{route}?name=good")).0, 200);
    }
    std::thread::scope(|scope| {
        for _ in 0..50 {
            scope.spawn(|| {
                assert!(
                    site.consult("othello", json!({"id": "run:good", "generation": 0, "depth": 3})).1["move"]
                        .is_string()
                )
            });
        }
    });
    assert_eq!(files(), before);
}

#[test]
fn a_champion_thinks_only_when_it_is_asked_to() {
    let sandbox = with_blank_champion("runs/blank");
    let site = Site::new(&sandbox);
    let advice = |player: Value| site.consult("run:blank", player).1;
    assert_eq!(advice(json!({"id": "run:blank"}))["move"], "1");
    assert_eq!(advice(json!({"id": "run:blank", "think": true, "depth": 1}))["move"], "1");
    let thought = advice(json!({"id": "run:blank", "think": true}));
    assert_eq!((&thought["move"], &thought["values"][0]["value"]), (&json!("3"), &json!(1e200)));
}

#[test]
fn a_secret_is_not_sent_until_the_game_is_over() {
    let site = Site::new(&Sandbox::new());
    let cards_named = |reply: &Value| -> Vec<&str> {
        let words: Vec<String> =
            reply.to_string().split(|c: char| !c.is_alphanumeric()).map(str::to_owned).collect();
        ["J", "Q", "K"].into_iter().filter(|&card| words.iter().any(|word| word == card)).collect()
    };
    for seed in 0..6 {
        let ask = |route: &str, moves: &[Value], viewer: usize| {
            let request = json!({"game": "kuhn", "moves": moves, "viewer": viewer, "seed": seed, "player": {"id": "perfect"}});
            site.send(&format!("POST /api/{route}"), "Host: localhost\r\n", &request.to_string())
        };
        let mut moves = Vec::new();
        // The two cards, and the first seat's move.
        for _ in 0..3 {
            let advice = ask("move", &moves, 1).1;
            assert!(cards_named(&advice).is_empty() && advice["values"] == json!([]), "{advice}");
            moves.push(advice["move"].clone());
            assert_eq!(cards_named(&ask("position", &moves, 1).1).len(), usize::from(moves.len() > 1));
        }
        assert_eq!(ask("position", &moves, 0).0, 400);
        assert_eq!(ask("position", &[moves[0].clone(), json!("K")], 1).0, 400);
        moves.push(json!("pass"));
        assert_eq!(cards_named(&ask("position", &moves, 1).1).len(), 2);
    }
}

#[test]
fn options_and_settings_of_search_stay_within_their_limits() {
    let sandbox = Sandbox::new();
    sandbox.text("new outside.luau");
    let site = Site::new(&sandbox);
    let offer = site.get("/api/game?name=nim&options=pile=9,last=wins").1;
    assert_eq!(offer["game"]["spec"], "nim,pile=9,take=3,last=wins");
    assert_eq!(
        offer["options"][0],
        json!({"name": "pile", "value": "9", "kind": "number", "low": 1.0, "high": 1000.0, "is_whole": true})
    );
    for options in ["pile=1001", "pile", "x=../outside.luau", "pile=9/../outside.luau"] {
        assert_eq!(site.get(&format!("/api/game?name=nim&options={options}")).0, 400, "{options}");
    }
    for (setting, too_much) in [("milliseconds", 3001), ("level", 6), ("level", 0)] {
        assert_eq!(site.consult("nim", json!({"id": "greedy", setting: too_much})).0, 400, "{setting}");
    }
}

#[test]
fn what_a_move_changed_is_told_only_as_far_as_the_viewer_saw_it() {
    let site = Site::new(&Sandbox::new());
    let position = |moves: Value| {
        let request = json!({"game": "kuhn", "moves": moves, "viewer": 1});
        site.send("POST /api/position", "Host: localhost\r\n", &request.to_string()).1
    };
    let [with_jack, with_king] = ["J", "K"].map(|card| position(json!([card, "Q", "bet"])));
    assert_eq!(with_jack, with_king);
    assert_eq!(with_jack["contents"], json!([null, null, null, 0, 1, 0, 2, 1]));
    assert_eq!(with_jack["history"][1]["changes"], json!([[4, 0, 1]]));
    assert_eq!(position(json!(["J", "Q", "bet", "pass"]))["history"][0]["changes"], json!([[0, 0, 1]]));
}
