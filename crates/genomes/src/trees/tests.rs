//! Tests that span breeding, printing and evaluating trees.

use std::cmp::Reverse;

use base::simd::Simd;
use base::{Rng, Stream};
use evolve::Genes;
use games::othello::Othello;
use games::{Description, Game};
use search::{Batch, Evaluator};
use serde_json::{Value, json};

use super::forest::{Combine, Forest};
use super::simplify::simplify;
use super::tree::{FUNCTIONS, Node, branches, decode, depth};
use super::{infix, representation, syntax};
use crate::{Blueprint, Model, Representation};

fn othello() -> Description {
    Othello::new(Simd::OFF).description().clone()
}

fn build(settings: Value) -> Box<dyn Representation> {
    representation::build(Blueprint { game: &othello(), settings, start: None }).unwrap()
}

/// What a tree can see of an Othello position.
struct Row {
    features: Vec<f64>,
    discs: i64,
}

impl Row {
    fn random(rng: &mut Rng) -> Self {
        Self { features: (0..8).map(|_| rng.below(4) as f64).collect(), discs: rng.between(5, 64) as i64 }
    }
}

/// A tree's value by plain recursion.
fn tree_value(tree: &[Node], row: &Row) -> f64 {
    let left = || tree_value(branches(tree).0, row);
    let right = || tree_value(branches(tree).1, row);
    match tree[0] {
        Node::Number(number) => number,
        Node::Input(feature) => row.features[feature],
        Node::Arithmetic(operator) => operator.apply(left(), right()),
        Node::Until(sixtieths) => {
            let last_early_disc = if sixtieths == 19 { 24 } else { 48 };
            if row.discs <= last_early_disc { left() } else { right() }
        }
    }
}

/// The value of a forest of three trees, unless it overflows.
fn forest_value(forest: &Forest, row: &Row) -> Option<f64> {
    let phase = (row.discs as usize - 5) * 3 / 60;
    let used = if forest.combine() == Combine::Min { forest.trees() } else { &forest.trees()[phase..=phase] };
    let values: Vec<f64> = used.iter().map(|tree| tree_value(tree, row)).collect();
    values.iter().all(|value| value.is_finite()).then(|| values.into_iter().fold(f64::MAX, f64::min))
}

fn batch_of(rows: &[Row], forest: &Forest) -> Batch {
    let mut batch = Batch::default();
    for row in rows {
        batch.features.extend(forest.inputs().features.iter().map(|&read| row.features[read]));
        batch.clocks.push(row.discs);
        batch.to_move.push(1);
    }
    batch
}

#[test]
fn limits_and_primitive_sets_hold_through_heavy_variation() {
    let settings =
        json!({"trees": 2, "tree_primitives": [["+", "white"], []], "constants": 5, "point_mutation": 0.1});
    let representation = build(settings);
    let is_in_first_set =
        |node: &Node| matches!(node, Node::Number(_) | Node::Input(1)) || *node == FUNCTIONS[0].1;
    let bulk = |genes: &Genes| decode(genes).iter().map(|tree| tree.len() + 9 * depth(tree)).sum::<usize>();
    let mut rng = Stream::new(1).rng();
    let mut population: Vec<Genes> = (0..12).map(|_| representation.random(&mut rng)).collect();
    let mut deepest = 0;
    let mut largest = 0;
    for _ in 0..2000 {
        // Breeding for size presses against the limits.
        population.sort_by_key(|genes| Reverse(bulk(genes)));
        for slot in 4..12 {
            let mut child =
                representation.cross(&population[rng.below(4)], &population[rng.below(12)], &mut rng);
            for _ in 0..3 {
                representation.mutate(&mut child, &mut rng);
            }
            let trees = decode(&child);
            assert!(trees[0].iter().all(is_in_first_set));
            deepest = trees.iter().map(|tree| depth(tree)).fold(deepest, usize::max);
            largest = trees.iter().map(Vec::len).fold(largest, usize::max);
            population[slot] = child;
        }
    }
    assert_eq!(deepest, 17);
    assert_eq!(largest, 199);
}

#[test]
fn compiled_simplified_and_reread_trees_all_have_the_plain_value() {
    let primitives = ["+", "-", "*", "/", "ifstart", "ifend", "0", "1", "1e300", "black", "white_corners"];
    let representation = build(json!({"trees": 3, "primitives": primitives, "constants": 3}));
    let game = othello();
    let mut rng = Stream::new(2).rng();
    for combine in [Combine::Phase, Combine::Min].repeat(1000) {
        let forest = Forest::new(combine, decode(&representation.random(&mut rng)), &game);
        let text = syntax::spell(&forest.trees()[0], &syntax::terminal_names(&game));
        assert_eq!(syntax::parse(&text, 0, &game).unwrap(), forest.trees()[0]);

        let rows: Vec<Row> = (0..11).map(|_| Row::random(&mut rng)).collect();
        let mut values = Vec::new();
        forest.score(&batch_of(&rows, &forest), &mut values);
        for (row, value) in rows.iter().zip(values) {
            let value = (!value.is_nan()).then_some(value);
            assert_eq!(value, forest_value(&forest, row), "{}", forest.describe(&game));
        }
    }
}

#[test]
fn infix_is_simplified_and_keeps_the_brackets_that_matter() {
    let game = othello();
    let cases = [
        ("(+ (+ black black) white)", "2 * black + white"),
        ("(+ white (/ black black))", "white + 1"),
        ("(- black (- white (* black_edges (/ 10 10))))", "black - (white - black_edges)"),
        ("(ifend (* (+ black 1) 10) (/ 0 white))", "ifend(10 * (black + 1), 0 / white)"),
        ("(- (+ black (* -3 white)) -2)", "black - 3 * white + 2"),
        ("(* (+ 0.1 0.2) (- black (+ -1 white)))", "0.3 * (black - (-1 + white))"),
    ];
    for (text, formula) in cases {
        let tree = simplify(&syntax::parse(text, 0, &game).unwrap());
        assert_eq!(infix::spell(&tree, &syntax::terminal_names(&game)), formula);
    }
}
