//! The operators of genetic programming on one tree (Koza, 1992). None of them looks at limits on size.

use base::Rng;
use games::formula::Operator;

use super::primitives::Primitives;
use super::tree::{Node, Tree, branches, subtree};

/// Koza's bias towards cutting at a function, since half of all nodes are leaves.
const FUNCTION_CUT_CHANCE: f64 = 0.9;
/// The depth of the largest branch that a mutation grows.
const MAX_MUTATION_DEPTH: usize = 4;

/// Ramped half-and-half: a tree of a random depth in this range, by the full method or the grow method.
///
/// A full tree has all its leaves at that depth. A grown one may stop sooner.
pub fn random_tree(primitives: &Primitives, min_depth: usize, max_depth: usize, rng: &mut Rng) -> Tree {
    let depth = rng.between(min_depth, max_depth);
    let is_full = rng.chance(0.5);
    let choices = primitives.functions.len() + if is_full { 0 } else { primitives.terminals.len() };
    let mut tree = Vec::new();
    // For each branch that is still to grow, how deep it may be.
    let mut open_branches = vec![depth];
    while let Some(room) = open_branches.pop() {
        match primitives.functions.get(rng.below(choices)) {
            Some(&function) if room > 1 => {
                tree.push(function);
                open_branches.extend([room - 1; 2]);
            }
            _ => tree.push(primitives.random_terminal(rng)),
        }
    }
    tree
}

/// `tree` with one of its subtrees replaced by one of `donor`'s.
pub fn subtree_crossover(tree: &[Node], donor: &[Node], rng: &mut Rng) -> Tree {
    let cut = cut_point(tree, rng);
    let donor_cut = cut_point(donor, rng);
    graft(tree, cut, subtree(&donor[donor_cut..]))
}

/// `tree` with one of its subtrees replaced by a new random one.
pub fn subtree_mutation(tree: &[Node], primitives: &Primitives, rng: &mut Rng) -> Tree {
    let branch = random_tree(primitives, 1, MAX_MUTATION_DEPTH, rng);
    graft(tree, rng.below(tree.len()), &branch)
}

/// Replaces one node by another of the same arity, or nudges a number.
pub fn point_mutation(tree: &mut [Node], primitives: &Primitives, rng: &mut Rng) {
    let node = &mut tree[rng.below(tree.len())];
    if let Node::Number(number) = *node
        && primitives.has_constants()
        && rng.chance(0.5)
    {
        *node = primitives.constant(number + 0.1 * primitives.constant_range * rng.normal());
    } else if node.is_leaf() {
        *node = primitives.random_terminal(rng);
    } else if let Some(&function) = primitives.functions.get(rng.below(primitives.functions.len())) {
        *node = function;
    }
}

/// A small edit, which leaves most of what a tree computes as it was: it adds a term, drops one, or changes a number.
pub fn small_edit(tree: &[Node], primitives: &Primitives, rng: &mut Rng) -> Tree {
    let at = rng.below(tree.len());
    match rng.below(3) {
        0 => with_term(tree, if rng.chance(0.5) { 0 } else { at }, primitives, rng),
        1 => without_branch(tree, rng),
        _ => {
            with_number_changed(tree, primitives, rng).unwrap_or_else(|| with_term(tree, at, primitives, rng))
        }
    }
}

/// `tree` with the subtree at an index joined to a small new one. Where it can be, that is most often a weighted term
/// of a sum.
fn with_term(tree: &[Node], at: usize, primitives: &Primitives, rng: &mut Rng) -> Tree {
    let [add, multiply] = [Operator::Add, Operator::Multiply].map(Node::Arithmetic);
    let can_weigh =
        primitives.has_constants() && [add, multiply].iter().all(|node| primitives.functions.contains(node));
    let old = subtree(&tree[at..]);
    let new = random_tree(primitives, 1, 2, rng);
    let joined = if can_weigh && rng.chance(0.7) {
        // Inputs differ in scale, so weights are spread over orders of magnitude.
        let size = primitives.constant_range * libm::exp10(-2.0 * rng.unit());
        let weight = primitives.constant(if rng.chance(0.5) { size } else { -size });
        [&[add], old, &[multiply, weight], &new].concat()
    } else if let Some(&function) = primitives.functions.get(rng.below(primitives.functions.len())) {
        if rng.chance(0.5) {
            [&[function], old, &new].concat()
        } else {
            [&[function], &new[..], old].concat()
        }
    } else {
        new
    };
    graft(tree, at, &joined)
}

/// `tree` with one of its functions replaced by one of that function's branches, most often the larger.
fn without_branch(tree: &[Node], rng: &mut Rng) -> Tree {
    let at = cut_point(tree, rng);
    if tree[at].is_leaf() {
        return tree.to_vec();
    }
    let (left, right) = branches(subtree(&tree[at..]));
    graft(tree, at, if rng.below(left.len() + right.len()) < left.len() { left } else { right })
}

/// `tree` with one of its numbers a little larger or smaller, if it has numbers that may change.
fn with_number_changed(tree: &[Node], primitives: &Primitives, rng: &mut Rng) -> Option<Tree> {
    let number_at = |at: usize| if let Node::Number(number) = tree[at] { Some((at, number)) } else { None };
    let numbers: Vec<(usize, f64)> = (0..tree.len()).filter_map(number_at).collect();
    let &(at, number) = numbers.get(rng.below(numbers.len())).filter(|_| primitives.has_constants())?;
    // Steps of every size, so that a number can be both found and made exact.
    let step =
        number.abs().max(0.01 * primitives.constant_range) * libm::exp10(-2.0 * rng.unit() * rng.unit());
    Some(graft(tree, at, &[primitives.constant(number + step * rng.normal())]))
}

/// The index of the node at which crossover cuts a tree.
fn cut_point(tree: &[Node], rng: &mut Rng) -> usize {
    let at_leaf = tree.len() == 1 || !rng.chance(FUNCTION_CUT_CHANCE);
    // A binary tree has one more leaf than it has functions.
    let candidates = tree.len() / 2 + usize::from(at_leaf);
    let rank = rng.below(candidates);
    (0..tree.len()).filter(|&at| tree[at].is_leaf() == at_leaf).nth(rank).unwrap_or(0)
}

/// `tree` with `branch` in place of the subtree at an index.
fn graft(tree: &[Node], at: usize, branch: &[Node]) -> Tree {
    let end = at + subtree(&tree[at..]).len();
    [&tree[..at], branch, &tree[end..]].concat()
}
