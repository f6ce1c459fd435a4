use crate::sandbox::{QUICK, Sandbox};

/// The players that Peng Xu printed, and the share of games that each wins as Black against `random`.
const PUBLISHED: [(&str, f64); 7] = [
    ("RPB:  ( +   black   black_edges )\nADF0: ( /   black_edges   white )", 0.66),
    ("combine min\n(* black_near_corners (- 10 white_edges))\n(/ black_edges white)", 0.66),
    (
        "(+ (+ black black) white)\n(+ white (/ black black))\nwhite_near_corners\n(- white_edges (+ white_near_corners black_edges))\n(/ 10 10)",
        0.43,
    ),
    (
        "(- black white)\n(+ (+ (* white white_near_corners) (- white_near_corners black)) white)\n10\n\
         (* white_near_corners white_corners)\n(- black_corners 10)",
        0.62,
    ),
    (
        "(+ white black)\n(* black_edges (* black_edges white))\n\
         (+ (* black_corners (+ black_edges white_near_corners)) white_near_corners)\n\
         (* (+ white_corners black_edges) black_corners)\n(* black_corners black_near_corners)",
        0.66,
    ),
    (
        "(+ (+ black white) black)\n(- black_edges black)\n(- 10 (+ white_corners 10))\n\
         (+ white_near_corners (* black_near_corners black_corners))\n\
         (+ (- (+ 10 white) (+ white_near_corners black_edges)) white_near_corners)",
        0.52,
    ),
    ("(ifstart black black_edges)", 0.68),
];

#[test]
fn the_published_players_have_their_known_scores() {
    let sandbox = Sandbox::new();
    for (trees, known) in PUBLISHED {
        sandbox.write("xu.trees", trees);
        let score = sandbox.score("othello xu.trees,ties=first random --seat 0 --openings 0 --games 10000");
        println!("{score:.3}, known as {known}");
        assert!((score - known).abs() < 0.05, "{score} for {trees}");
    }
}

#[test]
fn what_show_prints_loads_as_the_same_player_in_any_game() {
    for (game, combine) in
        [("othello", "phase"), ("kalah", "min"), ("connect4", "random"), ("tictactoe", "single")]
    {
        let sandbox = Sandbox::new();
        let settings = format!(
            "--set game={game} --set genome.combine={combine} --set optimiser.population=20 --set verdict.sims=0"
        );
        sandbox.text(&format!("evolve othello-trees --generations 4 --out run {QUICK} {settings}"));
        sandbox.write("shown.trees", sandbox.text("show run/champion.json"));
        assert_eq!(
            sandbox.score(&format!("{game} shown.trees random")),
            sandbox.score(&format!("{game} run random"))
        );
    }
}

#[test]
fn mistakes_get_their_line_and_column() {
    let sandbox = Sandbox::new();
    let cases = [
        ("black\n(+ black whte)", "line 2, column 10", "Did you mean `white`?"),
        ("(+ black (* white 10)\nblack", "line 1, column 22", "`)` is missing"),
        ("(+ black white))", "line 1, column 16", "closes nothing"),
        ("(+ black)", "line 1, column 9", "takes two"),
        ("combine max\nblack", "line 1", "phase, min, random"),
        ("(+ nan 1)", "column 4", "unknown name"),
        ("", "bad.trees", "0 trees"),
        (&"(+ 1 ".repeat(100_000), "line 1", "nested 200 deep"),
    ];
    for (text, place, mend) in cases {
        sandbox.write("bad.trees", text);
        sandbox.refuses("match othello bad.trees random", &[place, mend]);
    }
}

#[test]
fn overflow_is_no_better_than_having_no_opinion() {
    let sandbox = Sandbox::new();
    sandbox.write("huge.trees", "(* (* 1e300 1e300) (+ black_corners 1))");
    sandbox.write("blank.trees", "(/ 0 0)");
    let [huge, blank] =
        ["huge", "blank"].map(|name| sandbox.score(&format!("othello {name}.trees,endings=false swh")));
    assert_eq!(huge, blank);
    let wild =
        "--set genome.primitives=['*','/','-','1e308','0','black_corners'] --set optimiser.population=30";
    sandbox.text(&format!("evolve othello-trees --generations 3 --out run {QUICK} {wild}"));
    assert_eq!(sandbox.json("resume run --generations 6")["generations"], 6);
    assert!(sandbox.score("othello run random") > 0.55);
}

#[test]
fn the_original_method_stops_at_a_target_fitness_that_it_really_reaches() {
    let sandbox = Sandbox::new();
    sandbox.write("original.toml", include_str!("../../experiments/original-trees.toml"));
    let outcome = sandbox.json(&format!("evolve original.toml --out run --set budget.fitness=-36 {QUICK}"));
    assert_eq!(outcome["stopped_by"], "fitness");
    let history = sandbox.json("show run")["history"].take();
    assert!(history.as_array().unwrap().last().unwrap()["best_fitness"].as_f64() >= Some(-36.0));
}

#[test]
fn trees_read_cells_as_they_lie_or_turned_for_each_move() {
    let sandbox = Sandbox::new();
    let choice = |trees: &str, moves: &str| {
        sandbox.write("mine.trees", trees);
        sandbox.write("game.txt", moves);
        sandbox.json("replay tictactoe game.txt --with mine.trees")["choice"].take()
    };
    assert_eq!(choice("(max @c1 (< @c3 0))", "b2 a2"), "c1");
    // Every corner is turned to a1, and only one is left.
    assert_eq!(choice("turned\n@a1", "a1 a3 c1"), "c3");
    let shown = sandbox.text("show mine.trees --game tictactoe");
    assert_eq!(choice(&shown, "c3 a1 c1"), "a3");
}
