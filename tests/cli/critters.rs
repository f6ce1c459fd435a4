use crate::sandbox::{QUICK, Sandbox, succeeded};

#[test]
fn a_program_has_input_output_and_an_exit_status() {
    let sandbox = Sandbox::new();
    sandbox.write("double.b98", "&2*.v\r\n@,a <\r\n");
    assert_eq!(succeeded(sandbox.run("funge double.b98", "21\n")), "42 \n");
    sandbox.write("quit.b98", b"'\xffq");
    assert_eq!(sandbox.run("funge quit.b98", "").status.code(), Some(255));
    sandbox.write("loop.b98", ">");
    sandbox.fails(1, "funge loop.b98 --max-steps 1000", &["1,000 steps", "--max-steps"]);
    sandbox.write("bomb.b98", "t");
    sandbox.fails(1, "funge bomb.b98 --max-memory 1", &["--max-memory"]);
}

#[test]
fn a_critter_moves_with_m_and_forfeits_without() {
    let sandbox = Sandbox::new();
    sandbox.write("centre.b98", "11M");
    let result = sandbox.json("match tictactoe centre.b98 random --games 1 --seat 0 --record game.txt");
    assert_eq!(result["forfeits"], serde_json::json!([1, 0]));
    assert!(sandbox.read("game.txt").contains("\nb2 "));
    // Where moves have no cell, x is the move's number.
    sandbox.write("first.b98", "00M");
    assert_eq!(sandbox.json("match nim first.b98 random --games 20")["forfeits"][0], 0);
    sandbox.text("new pig.luau --template dice");
    assert_eq!(sandbox.json("match pig.luau first.b98,tokens=100000 random --games 4")["forfeits"][0], 0);
    sandbox.refuses("match nim first.b98,token=5 random", &["tokens"]);
}

#[test]
fn a_scorer_sees_distances_from_the_edges() {
    let sandbox = Sandbox::new();
    sandbox.write("middle.b98", "+@");
    sandbox.text("match tictactoe middle.b98,mode=scorer random --games 1 --seat 0 --record game.txt");
    assert!(sandbox.read("game.txt").contains("\nb2 "));
}

#[test]
fn a_scorer_can_be_told_how_many_replies_a_move_leaves() {
    let sandbox = Sandbox::new();
    // It drops the distances and negates what is left. From five, only taking three leaves fewer than three moves.
    sandbox.write("cramp.b98", "$$0\\-@");
    sandbox.text(
        "match nim,pile=5 cramp.b98,mode=scorer,replies=true random --games 8 --seat 0 --record games.txt",
    );
    assert_eq!(sandbox.read("games.txt").matches("\n3 ").count(), 8);
}

#[test]
fn blueprints_and_results_files_load() {
    let sandbox = Sandbox::new();
    sandbox.write("results-7", "generation=7\r\npopid=9\r\n[I1 D2 F3 Hx]@   \r\n[I2 D2 F90 Hx]11M      \r\n");
    assert_eq!(
        sandbox.text("show results-7 --game tictactoe --blueprint"),
        "[I0 D2 F1 Hplaybreed]11M      \n"
    );
    let shown = sandbox.text("show results-7 --game tictactoe");
    assert!(
        shown.contains("|11M|   |11M|") && shown.contains("|   |   |···|") && shown.contains("pushes"),
        "{shown}"
    );
    sandbox.write("short.blueprint", "[I1 D3 F1 Hx]11M");
    sandbox.refuses("show short.blueprint", &["line 1", "3 bytes", "no perfect power"]);
}

#[test]
fn a_champion_has_a_name_without_its_host_and_survives_a_blueprint() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("evolve othello-funge-classic --generations 6 --out run {QUICK}"));
    let saved: serde_json::Value = serde_json::from_str(&sandbox.read("run/champion.json")).unwrap();
    assert!(saved["name"].as_str().unwrap().starts_with("1-"));
    assert_eq!(saved["parents"].as_array().unwrap().len(), 2);
    sandbox.write("copy.blueprint", sandbox.text("show run --blueprint"));
    assert_eq!(sandbox.json("show copy.blueprint")["genome"], sandbox.json("show run")["genome"]);
}

#[test]
fn a_critter_of_the_original_system_plays_othello_in_its_mirror() {
    let sandbox = Sandbox::new();
    sandbox.write("original.blueprint", include_str!("../cases/players/original-othello-opening.blueprint"));
    sandbox.write("again.blueprint", sandbox.text("show original.blueprint --blueprint"));
    for critter in ["original.blueprint", "again.blueprint"] {
        sandbox.text(&format!(
            "match othello {critter} random --games 1 --seat 0 --openings 0 --record game.txt"
        ));
        // Its e3 is our d3.
        assert_eq!(sandbox.json("replay othello game.txt")["moves"][0], "d3");
    }
}
