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

/// Takes the first line of three that a move completes, through the turned view: a corner is at a1, an edge at b1.
const ROW_OF_THREE: &str = "00g10g+20g+2`@";

#[test]
fn a_scorer_sees_the_board_after_its_move_and_turned_and_can_be_blinded() {
    let sandbox = Sandbox::new();
    sandbox.write("row.b98", ROW_OF_THREE);
    let critter = "row.b98,mode=scorer,board=relative,after_move=true,turned=true";
    // The gap is at the bottom, and then at the right.
    for (moves, gap) in [("a3 a1 c3 b2", "b3"), ("c1 a1 c3 b2", "c2")] {
        sandbox.write("game.txt", moves);
        let ask = |player: &str| sandbox.json(&format!("replay tictactoe game.txt --with {player}"));
        let seen = ask(critter);
        assert_eq!((&seen["choice"], &seen["choices"][0]["value"]), (&gap.into(), &1.0.into()));
        assert_eq!(ask(&format!("{critter},blind=true"))["choices"][0]["value"], 0.0);
    }
    let shown = sandbox.text(&format!("show {critter} --game tictactoe"));
    assert!(shown.contains("score = [a1 + b1 + c1 > 2]") && shown.contains("It reads the board"), "{shown}");
    sandbox.write("middle.b98", "+@");
    assert!(sandbox.text("show middle.b98,mode=scorer").contains("It does not read the board"));
    sandbox.refuses("match othello swh,blind=true random", &["`blind`"]);
    sandbox.refuses("match nim row.b98,mode=scorer,window=1 random", &["needs a grid"]);
}

#[test]
fn tapes_learn_to_read_the_board_and_run_as_whole_programs() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("evolve othello-funge --generations 40 --out run {QUICK}"));
    assert!(sandbox.score("othello run random") > 0.8);
    assert!(sandbox.score("othello run run,blind=true") > 0.6);
    assert!(sandbox.text("export run --lang python").contains("def score_move(cells, seat, target)"));

    // After Black's d3, which the view turns to the same place. Each cell has 1 added, and then come X and Y.
    let mut view = [1; 64];
    for (cell, content) in [(19, 2), (27, 2), (28, 2), (35, 2), (36, 0)] {
        view[cell] = content;
    }
    let input = view.map(|cell| cell.to_string()).join(" ") + " 3 2";
    sandbox.write("whole.b98", sandbox.text("show run --funge"));
    let stack = succeeded(sandbox.run("funge whole.b98 --stack", &input));
    sandbox.write("start.txt", "");
    let choices = sandbox.json("replay othello start.txt --with run")["choices"].take();
    let of_d3 = choices.as_array().unwrap().iter().find(|choice| choice["move"] == "d3").unwrap();
    assert_eq!(stack.split_whitespace().next().unwrap().parse().ok(), of_d3["value"].as_f64());
}

#[test]
fn a_recipe_of_tapes_takes_movers_other_shapes_and_a_start_that_is_no_tape() {
    let sandbox = Sandbox::new();
    let evolve = format!("evolve tictactoe-funge --generations 2 --set optimiser.population=10 {QUICK}");
    sandbox.text(&format!("{evolve} --out mover --set genome.rules.mode=mover"));
    assert_eq!(sandbox.json("match tictactoe mover random")["forfeits"][0], 0);
    sandbox.text(&format!("{evolve} --out cube --set genome.dimensions=3 --set genome.side=3"));
    sandbox.write("centre.b98", "11M");
    sandbox.text(&format!("{evolve} --out old --set start=centre.b98"));
    assert!(sandbox.read("cube/recipe.toml").contains("phrases = false"));
    assert!(sandbox.read("old/recipe.toml").contains("mode = \"mover\""));
    // A traced scorer's choices are known, so its verdict has the solver's audit.
    assert_eq!(sandbox.json(&format!("{evolve} --out scorer"))["verdict"]["audit"]["perfect"], false);
}
