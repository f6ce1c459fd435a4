//! Trees as people write formulas. Simplifying changes no value, not even in its last bit, so no move changes.

use games::formula::Operator::{self, Add, Divide, Multiply, Subtract};

use super::syntax::spell_node;
use super::tree::{Node, Tree, branches};

/// Whether a tree is sure not to overflow, as rules such as x - x = 0 require.
fn is_tame(tree: &[Node]) -> bool {
    let is_plain = |node: &Node| !matches!(node, Node::Number(number) if *number != 0.0 && !(1e-3..1e6).contains(&number.abs()));
    tree.len() <= 31 && tree.iter().all(is_plain)
}

pub fn simplify(tree: &[Node]) -> Tree {
    if tree[0].is_leaf() {
        return tree.to_vec();
    }
    let (left, right) = branches(tree);
    let (left, right) = (simplify(left), simplify(right));
    let number = |value: f64| vec![Node::Number(value + 0.0)];
    let Node::Arithmetic(operator) = tree[0] else {
        return if left == right { left } else { [&tree[..1], &left, &right].concat() };
    };
    match (operator, &left[..], &right[..]) {
        (_, &[Node::Number(a)], &[Node::Number(b)]) if operator.apply(a, b).is_finite() => {
            number(operator.apply(a, b))
        }
        (Add | Subtract, _, [Node::Number(0.0)]) | (Multiply | Divide, _, [Node::Number(1.0)]) => left,
        (Add, [Node::Number(0.0)], _) | (Multiply, [Node::Number(1.0)], _) => right,
        (Divide, _, [Node::Number(0.0)]) => number(1.0),
        (Multiply, [Node::Number(0.0)], other) | (Multiply, other, [Node::Number(0.0)]) if is_tame(other) => {
            number(0.0)
        }
        (Subtract, ..) if left == right && is_tame(&left) => number(0.0),
        (Divide, ..) if left == right && is_tame(&left) => number(1.0),
        (Add, ..) if left == right => [&[Node::Arithmetic(Multiply), Node::Number(2.0)], &left[..]].concat(),
        // Swapping these is exact, and puts numbers in front and saves brackets.
        (Multiply, _, [Node::Number(_)]) => [&tree[..1], &right, &left].concat(),
        (Add | Multiply, ..)
            if binding(right[0]) == binding(tree[0])
                && binding(left[0]) > binding(tree[0])
                && !matches!(left[..], [Node::Number(_)]) =>
        {
            [&tree[..1], &right, &left].concat()
        }
        _ => [&tree[..1], &left, &right].concat(),
    }
}

fn binding(node: Node) -> u8 {
    match node {
        Node::Arithmetic(Operator::Add | Operator::Subtract) => 1,
        Node::Arithmetic(_) => 2,
        _ => 3,
    }
}

/// With only the brackets that reading from left to right needs.
pub fn spell(tree: &[Node], terminals: &[String]) -> String {
    let head = spell_node(tree[0], terminals);
    if tree[0].is_leaf() {
        return head;
    }
    let (left, right) = branches(tree);
    let operand = |branch: &[Node], weakest: u8| match spell(branch, terminals) {
        text if binding(branch[0]) < weakest => format!("({text})"),
        text => text,
    };
    match tree[0] {
        Node::Until(_) => format!("{head}({}, {})", operand(left, 0), operand(right, 0)),
        operator => {
            format!("{} {head} {}", operand(left, binding(operator)), operand(right, binding(operator) + 1))
        }
    }
}
