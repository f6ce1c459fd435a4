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
        assert_eq!(sandbox.json(&format!("replay tictactoe game.txt --with {critter}"))["choice"], gap);
    }
    let [seeing, blind] = ["", ",blind=true"]
        .map(|option| sandbox.score(&format!("tictactoe {critter}{option} random --games 4000")));
    assert!(seeing > 0.55 && (blind - 0.5).abs() < 0.03, "{seeing} {blind}");
    let shown = sandbox.text(&format!("show {critter} --game tictactoe"));
    assert!(shown.contains("score = [a1 + b1 + c1 > 2]") && shown.contains("It reads the board"), "{shown}");
    sandbox.write("middle.b98", "+@");
    assert!(sandbox.text("show middle.b98,mode=scorer").contains("It does not read the board"));
    sandbox.refuses("match othello swh,blind=true random", &["`blind`"]);
    sandbox.refuses("match nim row.b98,mode=scorer,window=1 random", &["needs a grid"]);
}

#[test]
fn tapes_learn_to_read_the_board() {
    let sandbox = Sandbox::new();
    sandbox.text(&format!("evolve othello-funge --generations 40 --out run {QUICK}"));
    assert!(sandbox.score("othello run random") > 0.8);
    let [seeing, blind] =
        ["run", "run,blind=true"].map(|player| sandbox.score(&format!("othello {player} swh")));
    assert!(seeing > blind + 0.1, "{seeing} {blind}");
    assert!(sandbox.text("show run").contains("It reads the board"));
    assert!(sandbox.text("export run --lang python").contains("def score_move(cells, seat, target)"));
}

#[test]
fn a_tape_runs_as_a_whole_program_and_ends_with_its_input() {
    let sandbox = Sandbox::new();
    sandbox.write("tape.b98", "10g9*v\nv+g11<\n>    v\nv    <\n>    v\n@    <\n");
    let rules = "mode=scorer,board=relative,after_move=true";
    sandbox.write("whole.b98", sandbox.text(&format!("show tape.b98,{rules} --game tictactoe --funge")));
    // Each cell has 1 added, so b1 is mine and b2 theirs. Then come X and Y.
    let stack = succeeded(sandbox.run("funge whole.b98 --stack", "1 2 1 1 0 1 1 1 1 1 0"));
    assert_eq!(stack.split_whitespace().next(), Some("8"));
    succeeded(sandbox.run("funge whole.b98 --max-steps 9999", "1 2"));
}

/// Three in a row on 4x3, where a move is a number and not a cell's name. The second seat sees the board upside down.
const UNNAMED_MOVES: &str = "
local game = { board = { width = 4, height = 3, symmetries = { 'left-right' }, second_seat_sees = 'top-bottom' } }
function game.start() return { board = table.create(12, 0), seat = 1, plies = 0, winner = 0 } end
function game.turn(state) return if state.winner > 0 or state.plies == 12 then 'over' else state.seat end
function game.moves(state)
    local moves = {}
    for cell = 1, 12 do if state.board[cell] == 0 then table.insert(moves, cell) end end
    return moves
end
function game.play(state, cell)
    local board, seat = state.board, state.seat
    board[cell] = seat
    for _, first in { 1, 2, 5, 6, 9, 10 } do
        if board[first] == seat and board[first + 1] == seat and board[first + 2] == seat then state.winner = seat end
    end
    state.seat, state.plies = 3 - seat, state.plies + 1
end
function game.scores(state) return { if state.winner == 1 then 1 else 0, if state.winner == 2 then 1 else 0 } end
return game
";

#[test]
fn a_window_lies_around_the_piece_that_a_move_puts_down_for_either_seat() {
    let sandbox = Sandbox::new();
    sandbox.write("numbers.luau", UNNAMED_MOVES);
    let naming =
        "function game.move_name(_, cell) return string.char(97 + (cell - 1) % 4) .. (cell + 3) // 4 end";
    sandbox.write("names.luau", UNNAMED_MOVES.replace("return game", &format!("{naming}\nreturn game")));
    // It plays between two pieces of the other side.
    sandbox.write("block.b98", "001g-21g-1`@");
    let critter = "block.b98,mode=scorer,board=relative,window=1";
    for (game, moves, gap) in
        [("numbers", "1 12 3", "2"), ("numbers", "5 9 1 11", "10"), ("names", "a1 d3 c1", "b1")]
    {
        sandbox.write("game.txt", moves);
        assert_eq!(sandbox.json(&format!("replay {game}.luau game.txt --with {critter}"))["choice"], gap);
    }
}

#[test]
fn a_rules_file_gets_a_recipe_for_each_kind_of_program() {
    let sandbox = Sandbox::new();
    sandbox.write("grid.luau", UNNAMED_MOVES);
    for template in ["dice", "puzzle"] {
        sandbox.text(&format!("new {template}.luau --template {template}"));
    }
    for kind in ["critter", "trees", "registers"] {
        let evolve = format!("--set genome.kind={kind} --set optimiser.population=20 {QUICK}");
        for game in ["dice", "puzzle"] {
            sandbox.text(&format!("evolve {game}.luau --generations 1 {evolve}"));
        }
        sandbox.text(&format!("evolve grid.luau --generations 15 --out {kind} {evolve}"));
        assert!(sandbox.score(&format!("grid.luau {kind} random")) > 0.6, "{kind}");
    }
    assert!(sandbox.text("export critter --lang python").contains("def score_move("));
}

#[test]
fn a_recipe_of_tapes_takes_movers_other_shapes_and_a_start_that_is_no_tape() {
    let sandbox = Sandbox::new();
    let evolve = format!("evolve tictactoe-funge --generations 2 --set optimiser.population=10 {QUICK}");
    sandbox.text(&format!("{evolve} --out mover --set genome.rules.mode=mover"));
    assert_eq!(sandbox.json("match tictactoe mover random")["forfeits"][0], 0);
    let cube = sandbox.run(&format!("{evolve} --out cube --set genome.dimensions=3 --set genome.side=3"), "");
    assert!(String::from_utf8_lossy(&cube.stderr).contains("are bred by boxes"));
    sandbox.write("centre.b98", "11M");
    sandbox.text(&format!("{evolve} --out old --set start=centre.b98"));
    assert!(sandbox.read("cube/recipe.toml").contains("phrases = false"));
    assert!(sandbox.read("old/recipe.toml").contains("mode = \"mover\""));
    // A traced scorer's choices are known, so its verdict has the solver's audit.
    assert_eq!(sandbox.json(&format!("{evolve} --out scorer"))["verdict"]["audit"]["perfect"], false);
}
