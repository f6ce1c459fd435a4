//! Search and learning where there are dice.

use crate::own_games::with_games;
use crate::sandbox::{QUICK, Sandbox, spotless};

const FEW_TESTS: &str = "--set verdict.sims=0 --set verdict.opponents=[]";

#[test]
fn both_genomes_learn_the_best_play_of_a_solved_game() {
    let sandbox = with_games();
    for kind in ["network", "ntuple"] {
        let small = format!("--set genome.kind={kind} --set learning.games=100 {QUICK} {FEW_TESTS}");
        sandbox.text(&format!("evolve reroll.luau --games 2500 --out {kind} {small}"));
        for depth in [1, 2] {
            let score = sandbox.score(&format!("reroll.luau {kind},depth={depth} --games 4000"));
            assert!((13.85..14.15).contains(&score), "{kind} at depth {depth} scores {score}");
        }
    }
}

#[test]
fn a_player_of_afterstates_rolls_no_dice_to_choose() {
    let sandbox = with_games();
    sandbox.text(&format!(
        "evolve reroll.luau --generations 2 --set learning.games=8 --out run {QUICK} {FEW_TESTS}"
    ));
    let noisy = sandbox.read("reroll.luau").replace("state.die = face", "state.die = face print('rolled')");
    sandbox.write("reroll.luau", noisy);
    let rolls = |player: &str| {
        let output = sandbox.run(&format!("match reroll.luau {player} --games 100 --threads 1"), "");
        String::from_utf8(output.stderr).unwrap().matches("rolled").count()
    };
    // A game has nine rolls at most, and every command plays a few trial games first.
    assert!(rolls("run") < 1200, "{}", rolls("run"));
    assert!(rolls("greedy") > 3000);
}

/// The scores are those of the first release.
#[test]
fn released_players_still_weigh_every_face() {
    let sandbox = with_games();
    sandbox.write("cantstop.luau", include_str!("../../examples/cantstop.luau"));
    sandbox.write("yahtzee.luau", include_str!("../../examples/yahtzee.luau"));
    assert_eq!(sandbox.score("yahtzee.luau greedy --games 3"), 101.66666666666667);
    assert_eq!(sandbox.score("cantstop.luau,goal=1 greedy random --games 10"), 0.4);
    assert_eq!(sandbox.score("puzzle.luau greedy,depth=2 --games 20"), 12.35);
}

/// Without sampling, none of these would ever end.
#[test]
fn search_samples_dice_that_have_too_many_outcomes() {
    let sandbox = Sandbox::new();
    sandbox.write("three.luau", include_str!("../cases/rules/three-dice.luau"));
    for play in [
        "three.luau,faces=10 greedy,depth=4",
        "three.luau,faces=1000 greedy",
        "three.luau,dice=1000,faces=100,explode=true greedy,depth=3,samples=500",
    ] {
        let score = |threads: u32| sandbox.score(&format!("{play} random --games 2 --threads {threads}"));
        assert_eq!(score(1), score(2), "{play}");
    }
}

#[test]
fn the_verdicts_greedy_samples_dice_that_are_rolled_one_after_another() {
    let sandbox = Sandbox::new();
    sandbox.write("three.luau", include_str!("../cases/rules/three-dice.luau"));
    assert!(sandbox.text("recipes three.luau,dice=5").contains("yardstick = \"greedy,samples="));
    assert!(sandbox.text("recipes three.luau,dice=1").contains("yardstick = \"greedy\""));
}

#[test]
fn rival_moves_get_the_same_samples() {
    let sandbox = Sandbox::new();
    sandbox.write("three.luau", include_str!("../cases/rules/three-dice.luau"));
    // Attacking gives the other seat a point, which is little beside the luck of three large dice.
    sandbox
        .text("match three.luau,faces=100 greedy,samples=8 greedy,samples=8 --games 20 --record games.txt");
    let games = sandbox.read("games.txt");
    // The last move is left out, since by then the result is seldom in doubt.
    let moves = games
        .lines()
        .filter(|line| !line.starts_with('#'))
        .flat_map(|line| line.split(' ').step_by(4).take(3));
    assert_eq!(moves.collect::<Vec<_>>(), ["defend"; 60]);
}

#[test]
fn moves_that_differ_only_in_their_dice_are_still_learned() {
    let sandbox = with_games();
    assert!(sandbox.text("recipes two_dice.luau").contains("afterstates = false"));
    let evolve =
        format!("evolve two_dice.luau --games 600 --set learning.games=100 --out run {QUICK} {FEW_TESTS}");
    sandbox.fails(0, &evolve, &["`small` and `large`", "must roll the dice"]);
    assert!(sandbox.score("two_dice.luau run --games 500") > 7.0);
}

#[test]
fn a_player_of_afterstates_knows_whose_roll_it_is() {
    let sandbox = Sandbox::new();
    sandbox.write("turn.luau", include_str!("../games/turnabout.luau"));
    assert_eq!(sandbox.json("check turn.luau"), spotless());
    assert!(sandbox.text("recipes turn.luau").contains("afterstates = true"));
    for kind in ["network", "ntuple"] {
        let small = format!("--set genome.kind={kind} --set learning.games=100 {QUICK} {FEW_TESTS}");
        sandbox.text(&format!("evolve turn.luau --games 1000 --out {kind} {small}"));
        assert!(sandbox.score(&format!("turn.luau {kind} random --seat 0 --games 400")) > 0.98, "{kind}");
    }
    assert!(sandbox.text("export network --lang python").contains("state.holder"));
}

#[test]
fn the_helpers_give_every_throw_and_sum_with_its_weight() {
    let sandbox = with_games();
    let output = |call: &str, expression: &str| {
        let rules = sandbox.read("reroll.luau");
        sandbox.write("shown.luau", format!("local faces, weights = {call}\n{expression}\n{rules}"));
        String::from_utf8(sandbox.run("perft shown.luau 1", "").stderr).unwrap()
    };
    let totals = "local ways = 0 for _, weight in weights do ways += weight end print(#faces, ways)";
    let list = "for i, face in faces do print(if type(face) == 'table' then table.concat(face) else face, weights[i]) end";
    assert_eq!(output("dice_throws(5)", totals), "252\t7776\n");
    assert_eq!(output("dice_throws(19)", totals), "42504\t609359740010496\n");
    assert_eq!(output("dice_sums(3, 20)", totals), "58\t8000\n");
    assert_eq!(output("dice_throws(3, 2)", list), "111\t1\n112\t3\n122\t3\n222\t1\n");
    assert_eq!(output("dice_sums(2, 3)", list), "2\t1\n3\t2\n4\t3\n5\t2\n6\t1\n");
    assert!(output("dice_throws(2.5)", totals).contains("line 1: `dice_throws` takes a number of dice"));
    assert!(output("dice_sums(30)", totals).contains("too many ways"));
}
