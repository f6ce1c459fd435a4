use crate::sandbox::{Sandbox, succeeded};

#[test]
fn looking_further_plays_better() {
    let sandbox = Sandbox::new();
    assert!(sandbox.score("kalah greedy,depth=5 greedy --games 200") > 0.8);
    assert!(sandbox.score("connect4 mcts,sims=400 mcts,sims=20 --games 100") > 0.8);
    assert_eq!(sandbox.json("match tictactoe greedy,depth=9 perfect --games 40")["draws"], 40);
}

#[test]
fn ratings_are_in_order_and_finite_for_a_perfect_score() {
    let rated = Sandbox::new().json("rate nim random perfect greedy,depth=4 --games 200")["players"].take();
    let rated = rated.as_array().unwrap();
    assert_eq!(
        rated.iter().map(|player| &player["name"]).collect::<Vec<_>>(),
        ["perfect", "greedy,depth=4", "random"]
    );
    for player in rated {
        assert!(player["low"].as_f64().unwrap() < player["elo"].as_f64().unwrap());
        assert!(player["elo"].as_f64().unwrap() < player["high"].as_f64().unwrap());
    }
}

#[test]
fn the_sequential_test_stops_early_and_needs_distinct_games() {
    let sandbox = Sandbox::new();
    let [stronger, on_one_thread] = ["", "--threads 1"]
        .map(|threads| sandbox.json(&format!("match othello swh greedy --sprt 0,20 {threads}")));
    assert_eq!(stronger["sprt"]["accepted"], "H1");
    assert!(stronger["games"].as_u64() < Some(500) && stronger["games"] == on_one_thread["games"]);
    assert_eq!(sandbox.json("match othello random random --sprt 0,50")["sprt"]["accepted"], "H0");
    let repeated =
        sandbox.json("match othello swh,ties=first greedy,ties=first --openings 0 --sprt 0,20 --games 2000");
    assert!(repeated["sprt"]["accepted"].is_null());
}

#[test]
fn a_person_can_mistype_undo_redo_and_ask_for_a_hint() {
    let sandbox = Sandbox::new();
    let play = "play nim,pile=6 perfect --seed 1";
    let text = succeeded(sandbox.run(play, "4\nhnt\nundo\n3\nundo\nredo\nundo\nhint\n1\n"));
    for phrase in
        ["`4` is not a legal move", "Did you mean `hint`?", "nothing to take back", "perfect would play 1."]
    {
        assert!(text.contains(phrase), "no `{phrase}` in {text}");
    }
    let json = succeeded(sandbox.run(&format!("{play} --json"), "3\nundo\nredo\n1\n"));
    let position: serde_json::Value = serde_json::from_str(&json).unwrap();
    assert_eq!((&position["moves"], &position["over"]), (&serde_json::json!(["3", "2", "1"]), &true.into()));
}

#[test]
fn weights_over_features_are_shown_as_a_formula() {
    assert!(
        Sandbox::new().text("show kalah-classic").contains("  + 6.45 * my_store\n  - 8.10 * their_store\n")
    );
}
