//! Growing, crossing and mutating trees.

use std::collections::HashMap;
use std::sync::Arc;

use base::{Error, Result, Rng, settings, within};
use evolve::{Genes, Genome};
use games::Description;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::forest::{Combine, Forest, MOST_TREES};
use super::syntax;
use super::tree::{FUNCTIONS, Node, Tree, decode, depth, encode, subtree};
use crate::{Blueprint, Model, Species};

/// An operator whose result breaks a limit is tried this often before the parent is kept.
const ATTEMPTS: usize = 10;
/// Koza's bias towards cutting at a function, since half of all nodes are leaves.
const FUNCTION_CUTS: f64 = 0.9;
const MUTATION_DEPTH: usize = 4;

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    combine: Combine,
    trees: usize,
    /// By default the arithmetic, 10 and the game's features; for a single tree also `ifstart` and `ifend`.
    primitives: Vec<String>,
    /// A list of primitives for each tree, where an empty one means `primitives`.
    tree_primitives: Vec<Vec<String>>,
    /// Random constants within plus or minus this are one more terminal, unless it is 0.
    constants: f64,
    initial_depth: usize,
    max_depth: usize,
    max_nodes: usize,
    /// The share of mutations that change one node, instead of replacing a subtree.
    point_mutation: f64,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            combine: Combine::Phase,
            trees: 5,
            primitives: Vec::new(),
            tree_primitives: Vec::new(),
            constants: 0.0,
            initial_depth: 6,
            max_depth: 17,
            max_nodes: 200,
            point_mutation: 0.0,
        }
    }
}

struct Primitives {
    functions: Vec<Node>,
    terminals: Vec<Node>,
}

struct Trees {
    settings: Settings,
    game: Description,
    /// For each tree.
    primitives: Vec<Primitives>,
    start: Option<Genes>,
}

pub fn build(blueprint: Blueprint<'_>) -> Result<Box<dyn Species>> {
    let (game, start) = (blueprint.game, blueprint.own_start::<Forest>()?);
    let mut settings: Settings = settings::decode(blueprint.settings.clone())?;
    if let Some(start) = start {
        (settings.combine, settings.trees) = (start.combine, start.trees.len());
    }
    let is_single = settings.combine == Combine::Single;
    if is_single {
        settings.trees = 1;
    }
    within("trees", settings.trees, 1..=MOST_TREES)?;
    within("max_depth", settings.max_depth, 1..=syntax::DEEPEST)?;
    within("max_nodes", settings.max_nodes, 1..=syntax::MOST_NODES)?;
    within("initial_depth", settings.initial_depth, 1..=12)?;
    within("constants", settings.constants, 0.0..=1e6)?;
    within("point_mutation", settings.point_mutation, 0.0..=1.0)?;
    if ![0, settings.trees].contains(&settings.tree_primitives.len()) {
        return Err(Error::input(format!("give one list for each of the {} trees, or none", settings.trees))
            .under("tree_primitives"));
    }
    if settings.primitives.is_empty() {
        let functions = FUNCTIONS[..if is_single { 6 } else { 4 }].iter().map(|&(name, _)| name.to_owned());
        settings.primitives =
            functions.chain(["10".to_owned()]).chain(syntax::terminal_names(game)).collect();
    }
    let primitives = |tree: usize| match settings.tree_primitives.get(tree).filter(|own| !own.is_empty()) {
        Some(own) => {
            read_primitives(own, game).map_err(|error| error.under(&format!("tree_primitives.{tree}")))
        }
        None => read_primitives(&settings.primitives, game).map_err(|error| error.under("primitives")),
    };
    let primitives = (0..settings.trees).map(primitives).collect::<Result<_>>()?;
    let species =
        Trees { settings, game: game.clone(), primitives, start: start.map(|start| encode(&start.trees)) };
    if start.is_some_and(|start| !start.trees.iter().all(|tree| species.fits(tree))) {
        return Err(Error::input("the starting player has a tree beyond max_depth or max_nodes; raise them")
            .under("max_nodes"));
    }
    Ok(Box::new(species))
}

fn read_primitives(names: &[String], game: &Description) -> Result<Primitives> {
    // A forecast may have 100,000 features, too many to search for each name.
    let terminals = syntax::terminal_names(game);
    let functions = FUNCTIONS.iter().map(|&(name, function)| (name.to_owned(), function));
    let mut by_name = HashMap::new();
    for (name, node) in functions.chain(terminals.into_iter().zip((0..).map(Node::Feature))) {
        by_name.entry(name.to_ascii_lowercase()).or_insert(node);
    }
    let read = |(index, name): (usize, &String)| match by_name.get(&name.to_ascii_lowercase()) {
        Some(&node) => Ok(node),
        None => syntax::primitive(name, game).map_err(|error| error.under(&index.to_string())),
    };
    let (terminals, functions): (Vec<Node>, _) = names
        .iter()
        .enumerate()
        .map(read)
        .collect::<Result<Vec<_>>>()?
        .into_iter()
        .partition(|node| node.is_leaf());
    if terminals.is_empty() {
        base::refuse!("name at least one feature or number");
    }
    Ok(Primitives { functions, terminals })
}

impl Trees {
    fn fits(&self, tree: &[Node]) -> bool {
        tree.len() <= self.settings.max_nodes && depth(tree) <= self.settings.max_depth
    }

    /// The first result of `make` that is within the limits.
    fn attempt(&self, mut make: impl FnMut() -> Tree) -> Option<Tree> {
        (0..ATTEMPTS).map(|_| make()).find(|tree| self.fits(tree))
    }

    fn terminal(&self, from: &Primitives, rng: &mut Rng) -> Node {
        let choice = rng.below(from.terminals.len() + usize::from(self.settings.constants > 0.0));
        from.terminals
            .get(choice)
            .copied()
            .unwrap_or_else(|| self.constant(self.settings.constants * (2.0 * rng.unit() - 1.0)))
    }

    /// Rounded to a thousandth of the range or so, which keeps formulas readable.
    fn constant(&self, value: f64) -> Node {
        let precision = libm::exp10((3.0 - libm::log10(self.settings.constants).ceil()).max(0.0)).round();
        Node::Number(
            (value.clamp(-self.settings.constants, self.settings.constants) * precision).round() / precision
                + 0.0,
        )
    }

    /// A full tree has all its leaves at `depth`; any other may stop sooner.
    fn grow(&self, from: &Primitives, depth: usize, is_full: bool, rng: &mut Rng) -> Tree {
        let (mut tree, mut open) = (Vec::new(), vec![depth]);
        while let Some(room) = open.pop() {
            let choices = from.functions.len() + if is_full { 0 } else { from.terminals.len() };
            match from.functions.get(rng.below(choices)).filter(|_| room > 1) {
                Some(&function) => {
                    tree.push(function);
                    open.extend([room - 1; 2]);
                }
                None => tree.push(self.terminal(from, rng)),
            }
        }
        tree
    }

    fn change_one_node(&self, from: &Primitives, tree: &mut Tree, rng: &mut Rng) {
        let at = rng.below(tree.len());
        tree[at] = match tree[at] {
            Node::Number(number) if self.settings.constants > 0.0 && rng.chance(0.5) => {
                self.constant(number + 0.1 * self.settings.constants * rng.normal())
            }
            leaf if leaf.is_leaf() => self.terminal(from, rng),
            function => from.functions.get(rng.below(from.functions.len())).copied().unwrap_or(function),
        };
    }
}

fn cut_point(tree: &[Node], rng: &mut Rng) -> usize {
    let at_leaf = tree.len() == 1 || !rng.chance(FUNCTION_CUTS);
    let rank = rng.below(tree.len() / 2 + usize::from(at_leaf));
    (0..tree.len()).filter(|&at| tree[at].is_leaf() == at_leaf).nth(rank).unwrap_or(0)
}

fn graft(tree: &[Node], at: usize, branch: &[Node]) -> Tree {
    [&tree[..at], branch, &tree[at + subtree(&tree[at..]).len()..]].concat()
}

impl Genome for Trees {
    /// Ramped half-and-half.
    fn random(&self, rng: &mut Rng) -> Genes {
        let deepest = self.settings.initial_depth.min(self.settings.max_depth);
        let tree = |from: &Primitives| {
            let grown =
                self.attempt(|| self.grow(from, rng.between(deepest.min(2), deepest), rng.chance(0.5), rng));
            grown.unwrap_or_else(|| vec![self.terminal(from, rng)])
        };
        encode(&self.primitives.iter().map(tree).collect::<Vec<_>>())
    }

    /// A subtree moves only to the same tree of the other parent, which has the same primitives.
    fn cross(&self, first: &Genes, second: &Genes, rng: &mut Rng) -> Genes {
        let (mut trees, which) = (decode(first), rng.below(self.primitives.len()));
        let (tree, donor) = (&trees[which], &decode(second)[which]);
        if let Some(child) =
            self.attempt(|| graft(tree, cut_point(tree, rng), subtree(&donor[cut_point(donor, rng)..])))
        {
            trees[which] = child;
        }
        encode(&trees)
    }

    fn mutate(&self, genes: &mut Genes, rng: &mut Rng) {
        let (mut trees, which) = (decode(genes), rng.below(self.primitives.len()));
        let (tree, from) = (&mut trees[which], &self.primitives[which]);
        if rng.chance(self.settings.point_mutation) {
            self.change_one_node(from, tree, rng);
        } else if let Some(mutant) = self.attempt(|| {
            let branch = self.grow(from, rng.between(1, MUTATION_DEPTH), rng.chance(0.5), rng);
            graft(tree, rng.below(tree.len()), &branch)
        }) {
            *tree = mutant;
        }
        *genes = encode(&trees);
    }

    fn admits(&self, genes: &Genes) -> bool {
        if genes.code.len() > 3 * self.settings.max_nodes * self.settings.trees {
            return false;
        }
        let is_sound = |node: &Node| match *node {
            Node::Number(number) => number.is_finite(),
            Node::Feature(feature) => feature < self.game.features.len(),
            _ => true,
        };
        let is_whole = |tree: &Tree| 2 * tree.iter().filter(|node| node.is_leaf()).count() == tree.len() + 1;
        let trees = decode(genes);
        trees.len() == self.settings.trees
            && trees.iter().all(|tree| is_whole(tree) && tree.iter().all(is_sound) && self.fits(tree))
    }

    /// Nodes per tree.
    fn size(&self, genes: &Genes) -> f64 {
        decode(genes).iter().map(Vec::len).sum::<usize>() as f64 / self.primitives.len() as f64
    }
}

impl Species for Trees {
    fn settings(&self) -> Value {
        settings::encode(&self.settings)
    }

    fn shape(&self) -> Value {
        settings::encode(&(self.settings.combine, self.settings.trees))
    }

    fn express(&self, genes: &Genes) -> Arc<dyn Model> {
        Arc::new(Forest::new(self.settings.combine, decode(genes), &self.game))
    }

    fn has_phases(&self) -> bool {
        let mut functions = self.primitives.iter().flat_map(|primitives| &primitives.functions);
        self.settings.combine == Combine::Phase && self.settings.trees > 1
            || functions.any(|function| matches!(function, Node::Until(_)))
    }

    fn start(&self) -> Option<&Genes> {
        self.start.as_ref()
    }
}

#[cfg(test)]
mod tests {
    use arena::{Batch, Evaluator};
    use games::Game;
    use serde_json::json;

    use super::super::infix;
    use super::super::tree::branches;
    use super::*;

    fn othello() -> Description {
        games::othello::Othello::new(base::simd::Simd::OFF).description().clone()
    }

    fn species(settings: Value) -> Box<dyn Species> {
        build(Blueprint { game: &othello(), settings, start: None }).unwrap()
    }

    fn plain_value(tree: &[Node], features: &[f64], discs: i64) -> f64 {
        let branch = |second: bool| {
            plain_value(if second { branches(tree).1 } else { branches(tree).0 }, features, discs)
        };
        match tree[0] {
            Node::Number(number) => number,
            Node::Feature(feature) => features[feature],
            Node::Arithmetic(operator) => operator.apply(branch(false), branch(true)),
            Node::Until(19) => branch(discs > 24),
            Node::Until(_) => branch(discs > 48),
        }
    }

    #[test]
    fn limits_and_primitive_sets_hold_through_heavy_variation() {
        let species = species(
            json!({"trees": 2, "tree_primitives": [["+", "white"], []], "constants": 5, "point_mutation": 0.1}),
        );
        let mut rng = base::Stream::new(1).rng();
        let mut population: Vec<Genes> = (0..12).map(|_| species.random(&mut rng)).collect();
        let (mut deepest, mut largest) = (0, 0);
        for _ in 0..2000 {
            // Breeding for size presses against the limits.
            population.sort_by_key(|genes| {
                std::cmp::Reverse(
                    decode(genes).iter().map(|tree| tree.len() + 9 * depth(tree)).sum::<usize>(),
                )
            });
            for child in 4..12 {
                population[child] =
                    species.cross(&population[rng.below(4)], &population[rng.below(12)], &mut rng);
                (0..3).for_each(|_| species.mutate(&mut population[child], &mut rng));
                let trees = decode(&population[child]);
                assert!(trees[0].iter().all(
                    |node| matches!(node, Node::Number(_) | Node::Feature(1)) || *node == FUNCTIONS[0].1
                ));
                deepest = trees.iter().map(|tree| depth(tree)).fold(deepest, usize::max);
                largest = trees.iter().map(Vec::len).fold(largest, usize::max);
            }
        }
        assert_eq!((deepest, largest), (17, 199));
    }

    #[test]
    fn compiled_simplified_and_reread_trees_all_have_the_plain_value() {
        let primitives =
            ["+", "-", "*", "/", "ifstart", "ifend", "0", "1", "1e300", "black", "white_corners"];
        let (species, game, mut rng) = (
            species(json!({"trees": 3, "primitives": primitives, "constants": 3})),
            othello(),
            base::Stream::new(2).rng(),
        );
        for combine in [Combine::Phase, Combine::Min].repeat(1000) {
            let forest = Forest::new(combine, decode(&species.random(&mut rng)), &game);
            let text = syntax::spell(&forest.trees[0], &syntax::terminal_names(&game));
            assert_eq!(syntax::parse(&text, 0, &game).unwrap(), forest.trees[0]);

            let rows: Vec<(Vec<f64>, i64)> = (0..11)
                .map(|_| ((0..8).map(|_| rng.below(4) as f64).collect(), rng.between(5, 64) as i64))
                .collect();
            let features = rows
                .iter()
                .flat_map(|(features, _)| forest.inputs().features.iter().map(|&read| features[read]))
                .collect();
            let (batch, mut values) = (
                Batch {
                    features,
                    clocks: rows.iter().map(|row| row.1).collect(),
                    to_move: vec![1; 11],
                    ..Batch::default()
                },
                Vec::new(),
            );
            forest.score(&batch, &mut values);
            for ((features, discs), value) in rows.iter().zip(values) {
                let used = if combine == Combine::Min {
                    &forest.trees[..]
                } else {
                    &forest.trees[(*discs as usize - 5) * 3 / 60..][..1]
                };
                let plain: Vec<f64> = used.iter().map(|tree| plain_value(tree, features, *discs)).collect();
                let expected = plain
                    .iter()
                    .all(|value| value.is_finite())
                    .then(|| plain.into_iter().fold(f64::MAX, f64::min));
                assert_eq!(
                    Some(value).filter(|value| !value.is_nan()),
                    expected,
                    "{}",
                    forest.describe(&game)
                );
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
        ];
        for (tree, formula) in cases {
            assert_eq!(
                infix::spell(
                    &infix::simplify(&syntax::parse(tree, 0, &game).unwrap()),
                    &syntax::terminal_names(&game)
                ),
                formula
            );
        }
    }
}
