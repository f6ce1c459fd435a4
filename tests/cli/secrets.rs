//! Games with secrets: cards, hidden and simultaneous moves, teams and stakes.

use serde_json::{Value, json};

use crate::sandbox::{Sandbox, spotless, succeeded};

const QUICK: &str = "--set verdict={games=200,sims=0} --set validation.games=4 --set progress.games=2";
const KUHN: &str = include_str!("../../examples/kuhn.luau");

/// The first seat hides one of three cups, and the second wins by finding it. A seat that is told has a sure thing.
const CUPS: &str = r#"
local game = { counts = { { name = "hidden", max = 3, per_seat = true, private = true }, { name = "moves", max = 2 } } }
function game.start() return { hidden = { 0, 0 }, moves = 0, found = false } end
function game.turn(state) return if state.moves == 2 then "over" else state.moves + 1 end
function game.moves(state) return { 1, 2, 3 } end
function game.seen_by(state, move, seat) return if seat == 1 then 1 else nil end
function game.play(state, cup, seat)
	state.moves += 1
	if seat == 1 then state.hidden[1] = cup else state.found = cup == state.hidden[1] end
end
function game.scores(state) return if state.found then { 0, 1 } else { 1, 0 } end
return game
"#;

/// One seat guesses a card that was dealt face down, after a look at another from the same pile.
const GUESS: &str = r#"
local game = { seats = 1, cards = { "red", "blue" }, counts = { { name = "shown", cards = true, max = 1 } } }
function game.start()
	local state = { deck = { 3, 2 }, down = { 0, 0 }, shown = { 0, 0 }, guess = 0 }
	deal(state, state.deck, state.down)
	deal(state, state.deck, state.shown)
	return state
end
function game.turn(state) return if state.guess > 0 then "over" else 1 end
function game.moves(state) return { 1, 2 } end
function game.play(state, guess) state.guess = guess end
function game.scores(state) return { if state.guess > 0 then state.down[state.guess] else 0 } end
return game
"#;

fn with_games() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("cups.luau", CUPS);
    sandbox.write("guess.luau", GUESS);
    sandbox.write("whist.luau", include_str!("../../examples/whist.luau"));
    sandbox.text("new cards.luau --template cards");
    sandbox.text("new bids.luau --template bids");
    sandbox
}

#[track_caller]
fn edited(rules: &str, from: &str, to: &str) -> String {
    assert!(rules.contains(from), "no `{from}`");
    rules.replacen(from, to, 1)
}

fn exploitability(sandbox: &Sandbox, game: &str, player: &str) -> f64 {
    sandbox.json(&format!("show {player} --game {game}"))["strategy"]["exploitability"].as_f64().unwrap()
}

#[test]
fn the_examples_pass_the_check_and_have_their_known_sizes() {
    let sandbox = with_games();
    for game in ["kuhn", "leduc", "cups.luau", "guess.luau", "cards.luau", "bids.luau", "whist.luau,ranks=3"]
    {
        assert_eq!(sandbox.json(&format!("check {game}")), spotless(), "{game}");
    }
    // Goofspiel has an order of the prizes, and one of the bids for each seat.
    for (game, leaves) in [("kuhn", 30), ("leduc", 5520), ("bids.luau,cards=3", 6 * 6 * 6)] {
        assert_eq!(sandbox.json(&format!("perft {game} 30"))["leaves"], leaves, "{game}");
    }
}

#[test]
fn uniform_play_and_the_equilibrium_have_their_known_values() {
    let sandbox = with_games();
    assert!((exploitability(&sandbox, "kuhn", "random") - 11.0 / 24.0).abs() < 1e-9);
    assert!((exploitability(&sandbox, "leduc", "random") - 2.373_611_111).abs() < 1e-6);
    assert!(exploitability(&sandbox, "cups.luau", "random") < 1e-9);

    // Kuhn's second seat has one equilibrium: it bluffs a jack, and calls with a queen, one time in three.
    let strategy = &sandbox.json("show perfect --game kuhn")["strategy"];
    let bets = |seen: Value| {
        let decisions = strategy["decisions"].as_array().unwrap();
        let decision = decisions.iter().find(|decision| decision["seen"] == seen).unwrap();
        decision["choices"][1]["probability"].as_f64().unwrap()
    };
    assert!((bets(json!(["?", "J", "pass"])) - 1.0 / 3.0).abs() < 0.01);
    assert!((bets(json!(["?", "Q", "bet"])) - 1.0 / 3.0).abs() < 0.01);
}

#[test]
fn a_search_gains_nothing_from_a_hidden_move_and_wins_when_it_is_shown() {
    let sandbox = with_games();
    sandbox.write("open.luau", edited(CUPS, "then 1 else nil", "then { 1, 2 } else nil"));
    for player in ["greedy", "mcts,sims=100"] {
        // As the hider it wins 2 games in 3, and as a blind seeker 1.
        let score = |game: &str| sandbox.score(&format!("{game} {player} random --games 4000"));
        assert!((score("cups.luau") - 0.5).abs() < 0.025, "{player}");
        assert!((score("open.luau") - 5.0 / 6.0).abs() < 0.025, "{player}");
    }
}

#[test]
fn worlds_come_by_their_chance_given_what_was_seen() {
    // After a red card the other is as likely red as blue, and after a blue one it is red 3 times in 4. With one world
    // `greedy` guesses by those chances, and so is right 3/5 × 1/2 + 2/5 × 10/16 of the time.
    let sandbox = with_games();
    let score = |player: &str| sandbox.score(&format!("guess.luau {player} random --games 20000"));
    assert!((score("greedy,samples=1") - 0.55).abs() < 0.012);
    assert!((score("greedy,samples=64") - 0.6).abs() < 0.012);
}

#[test]
fn a_bred_player_of_kuhn_poker_is_hard_to_exploit() {
    let sandbox = Sandbox::new();
    let verdict = &sandbox.json(&format!("evolve kuhn --generations 3 --out run {QUICK}"))["verdict"];
    assert_eq!(verdict["exploitability"]["exact"], true);
    assert_eq!(verdict["exploitability"]["value"], exploitability(&sandbox, "kuhn", "run"));
    assert!(exploitability(&sandbox, "kuhn", "run") < 0.01);
    assert!(!sandbox.text("show run").contains("average worth"));
    let amount = &sandbox.json("match kuhn run random --games 20000")["amount"];
    assert!(amount["low"].as_f64().unwrap() > 0.1, "{amount}");
}

#[test]
fn no_level_is_claimed_with_stakes_or_beside_an_exact_exploitability() {
    let sandbox = with_games();
    let bids = sandbox.read("bids.luau");
    sandbox.write("chips.luau", edited(&bids, "game.players = {", "game.stakes = 28\ngame.players = {"));
    for (game, has_level) in [("cups.luau", false), ("chips.luau", false), ("bids.luau", true)] {
        let tests = "--set verdict={games=200,sims=2,mcts_games=10}";
        let verdict = &sandbox.json(&format!("evolve {game} --generations 1 {QUICK} {tests}"))["verdict"];
        assert_eq!(verdict["level"].is_object(), has_level, "{game}");
    }
}

#[test]
fn a_large_game_gets_a_lower_bound_on_exploitability() {
    let sandbox = with_games();
    let output = sandbox.text(&format!("evolve bids.luau --generations 1 --out run {QUICK}"));
    assert!(output.contains("lower bound"), "{output}");
    let found = &sandbox.json("show run")["verdict"]["exploitability"];
    // So young a player is nearly uniform, and loses most games to one that bids the prize.
    assert!(found["exact"] == false && found["range"][0].as_f64().unwrap() > 0.25, "{found}");
    // With no such opponent to go by, the exploiter must find that out.
    let verdict = &sandbox
        .json(&format!("evolve bids.luau --generations 1 {QUICK} --set verdict.opponents=[]"))["verdict"];
    let found = &verdict["exploitability"];
    assert!(found["games"].is_u64() && found["range"][0].as_f64().unwrap() > 0.03, "{found}");
}

#[test]
fn a_run_is_the_same_on_any_threads_in_parts_and_interpreted() {
    let sandbox = with_games();
    let small = "--set learning.games=64 --set learning.round=16 --set verdict={games=4,sims=0}";
    for (game, small) in [("cards.luau", small), ("kuhn", "--set learning.games=600")] {
        let evolve =
            |name: &str, rest: &str| format!("evolve {game} --out {game}-{name} {QUICK} {small} {rest}");
        sandbox.text(&evolve("whole", "--generations 3 --threads 2"));
        sandbox.text(&evolve("parts", "--generations 2 --threads 1"));
        sandbox.text(&format!("resume {game}-parts --generations 3"));
        let mut interpreted = sandbox.command(&evolve("slow", "--generations 3"));
        succeeded(interpreted.env("PLAYBREED_COMPILE", "off").output().unwrap());
        let champion = |name: &str| sandbox.read(&format!("{game}-{name}/champion.json"));
        assert!(champion("whole") == champion("parts") && champion("whole") == champion("slow"), "{game}");
    }
}

#[test]
fn partners_win_together_and_the_record_replays() {
    let sandbox = with_games();
    let report = sandbox.json("match whist.luau,ranks=3 mcts,sims=50 random --games 400 --record games.txt");
    assert!(report["low"].as_f64().unwrap() > 0.5, "{report}");
    assert!((sandbox.score("whist.luau,ranks=3 random random --games 4000") - 0.5).abs() < 0.03);
    sandbox.text("replay whist.luau,ranks=3 games.txt");
}

#[test]
fn a_person_sees_only_their_own_cards() {
    let sandbox = Sandbox::new();
    for seed in 0..6 {
        let play = format!("play kuhn random --seat 1 --seed {seed}");
        let said = succeeded(sandbox.run(&play, ""));
        let named = ["J", "Q", "K"]
            .iter()
            .filter(|&card| said.split_whitespace().any(|word| word.trim_end_matches('.') == *card));
        assert_eq!(named.count(), 1, "{said}");
        let unfinished: Value =
            serde_json::from_str(&succeeded(sandbox.run(&format!("{play} --json"), ""))).unwrap();
        assert_eq!((&unfinished["moves"][0], &unfinished["scores"]), (&json!("?"), &Value::Null));
    }
}

#[test]
fn the_check_names_each_kind_of_leak() {
    let sandbox = Sandbox::new();
    let leaks = [
        (edited(CUPS, ", private = true", ""), "can tell from `hidden`"),
        (
            edited(
                CUPS,
                "return { 1, 2, 3 }",
                "return if state.hidden[1] == 1 then { 1, 2 } else { 1, 2, 3 }",
            ),
            "whether Second may play `3` depends on what it has not seen",
        ),
        (
            edited(
                KUHN,
                "return game",
                "game.features = { theirs = function(state, seat) return state.hand[3 - seat][1] end }\nreturn game",
            ),
            "only their own seat's entry of a private count",
        ),
        (
            edited(
                GUESS,
                "return game",
                "game.players = { peek = function(state) return cards_in(state.down)[1] end }\nreturn game",
            ),
            "`state.down` is not among those",
        ),
    ];
    for (rules, phrase) in leaks {
        sandbox.write("leaky.luau", rules);
        let output = sandbox.run("check leaky.luau", "");
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(!output.status.success() && said.contains(phrase), "no `{phrase}` in: {said}");
    }
}

#[test]
fn a_count_that_is_meant_to_reveal_is_no_leak() {
    let sandbox = with_games();
    let hidden_bids = edited(
        &sandbox.read("bids.luau"),
        "game.players = {",
        "function game.seen_by() return {} end\ngame.players = {",
    );
    sandbox.write("bids.luau", &hidden_bids);
    assert!(sandbox.run("check bids.luau", "").status.code() == Some(1));
    sandbox.write("bids.luau", hidden_bids.replace("per_seat = true", "per_seat = true, reveals = true"));
    assert!(
        sandbox.text("check bids.luau,cards=4").contains("`hand` and `points`. Private to each: nothing.")
    );
}

#[test]
fn the_check_warns_of_a_private_count_that_all_can_work_out() {
    let sandbox = Sandbox::new();
    sandbox.write("open.luau", edited(CUPS, "then 1 else nil", "then nil else nil"));
    assert!(sandbox.json("check open.luau")["warnings"].to_string().contains("every seat sees every move"));
}

#[test]
fn the_check_warns_of_a_secret_that_is_not_declared() {
    let sandbox = Sandbox::new();
    let rules = r#"
        local game = { counts = { { name = "moves", max = 2 }, { name = "found", max = 1 } } }
        function game.start() return { cup = 0, moves = 0, found = 0 } end
        function game.turn(state) return if state.moves == 2 then "over" else state.moves + 1 end
        function game.moves(state) return { 1, 2, 3 } end
        function game.play(state, cup)
            state.moves += 1
            if state.cup == 0 then state.cup = cup elseif cup == state.cup then state.found = 1 end
        end
        function game.scores(state) return { 1 - state.found, state.found } end
        return game"#;
    sandbox.write("cups.luau", rules);
    let warnings = sandbox.json("check cups.luau")["warnings"].to_string();
    assert!(warnings.contains("depends on `state.cup`, which no seat is shown"), "{warnings}");
}

#[test]
fn what_would_see_a_secret_is_refused_by_name() {
    let sandbox = with_games();
    sandbox.text(&format!("evolve kuhn --generations 1 --out run {QUICK}"));
    for (command, phrase) in [
        ("match kuhn run,depth=2 random", "depth"),
        ("match kuhn gtp:true random", "engine"),
        ("match whist.luau perfect random", "perfect"),
        ("match kuhn run random --sprt 0,10", "stakes"),
        ("solve kuhn", "show perfect"),
        ("levels run --deeper 1", "--deeper"),
        ("evolve kuhn --set genome.kind=critter", "critter"),
        ("evolve cards.luau --set learning.method=replay", "policy-gradient"),
    ] {
        sandbox.refuses(command, &[phrase]);
    }
}

#[test]
fn a_wrong_declaration_is_refused_with_its_mend() {
    let sandbox = Sandbox::new();
    for (from, to, phrase) in [
        ("per_seat = true, private = true", "private = true", "needs `per_seat = true`"),
        (r#""J", "Q", "K""#, r#""J", "Q", "q""#, "listed twice"),
        ("game.stakes = 2", "game.stakes = 1", "stakes"),
        ("game.stakes = 2", "game.teams = { { 1 }, { 1 } }", "teams"),
        ("local deck = { 1, 1, 1 }", "local deck = { 1, 1 }", "a list of 3 numbers"),
        ("state.moves += 1", "move_cards(state.hand[1], state.hand[2], state.crad)", "was given nil"),
        ("else state.seat", "else { 1, 2 }", "`play_together`"),
    ] {
        sandbox.write("wrong.luau", edited(KUHN, from, to));
        let output = sandbox.run("check wrong.luau", "");
        let said = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
        assert!(!output.status.success() && said.contains(phrase), "no `{phrase}` in: {said}");
    }
}

#[test]
fn a_file_may_still_define_its_own_deal() {
    let sandbox = Sandbox::new();
    let pig = include_str!("../../templates/dice.luau");
    sandbox.write("pig.luau", pig);
    let helpers = "function deal(seat) return seat end\ncards_in = 1\nfunction game.start(";
    let own = edited(&edited(pig, "function game.start(", helpers), "seat = 1", "seat = deal(cards_in)");
    sandbox.write("own.luau", own);
    let score = |game: &str| sandbox.score(&format!("{game} hold-at-20 random --games 50"));
    assert_eq!(score("own.luau"), score("pig.luau"));
}

#[test]
fn balance_finds_no_edge_in_simultaneous_bids() {
    let report = with_games()
        .json("balance bids.luau,cards=3 --with mcts,sims=20 --with perfect --games 2000 --time 1s");
    let seats = &report["levels"].as_array().unwrap().last().unwrap()["seats"];
    assert!((seats[0]["score"].as_f64().unwrap() - 0.5).abs() < 0.05, "{report}");
}

#[test]
fn the_manuals_bluffing_game_has_the_equilibrium_that_can_be_worked_out_by_hand() {
    let sandbox = Sandbox::new();
    let page = include_str!("../../docs/cards.md");
    sandbox.write("cup.luau", page.split("```").find_map(|block| block.strip_prefix("lua")).unwrap());
    assert_eq!(sandbox.json("check cup.luau"), spotless());
    // A bluff must gain nothing over an honest loss of 1, so the claim is doubted 2 times in 3.
    let strategy = &sandbox.json("show perfect --game cup.luau")["strategy"];
    let doubt = &strategy["decisions"].as_array().unwrap().last().unwrap()["choices"][1];
    assert!((doubt["probability"].as_f64().unwrap() - 2.0 / 3.0).abs() < 0.01, "{doubt}");
}
