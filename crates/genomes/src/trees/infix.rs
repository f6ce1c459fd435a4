//! Trees as people write formulas.

use games::formula::Operator;

use super::syntax::spell_node;
use super::tree::{Node, branches};

/// A tree in infix notation, with only the brackets that reading from left to right needs.
pub fn spell(tree: &[Node], terminals: &[String]) -> String {
    let root = tree[0];
    let head = spell_node(without_noise(root), terminals);
    if root.is_leaf() {
        return head;
    }
    let (left, right) = branches(tree);
    match root {
        Node::Until(_) | Node::Arithmetic(Operator::Max) => {
            return format!("{head}({}, {})", spell(left, terminals), spell(right, terminals));
        }
        Node::Arithmetic(Operator::Less | Operator::Equal) => {
            return format!("[{} {head} {}]", spell(left, terminals), spell(right, terminals));
        }
        _ => {}
    }
    let left = operand(left, root.precedence(), terminals);
    let right = operand(right, root.precedence() + 1, terminals);
    match (root, right.strip_prefix('-')) {
        (Node::Arithmetic(Operator::Add), Some(right)) => format!("{left} - {right}"),
        (Node::Arithmetic(Operator::Subtract), Some(right)) => format!("{left} + {right}"),
        _ => format!("{left} {head} {right}"),
    }
}

/// Folding constants leaves rounding errors in their last digits, as in 0.30000000000000004.
fn without_noise(node: Node) -> Node {
    match node {
        Node::Number(number) => Node::Number(format!("{number:.13e}").parse().unwrap_or(number)),
        _ => node,
    }
}

/// A branch, in brackets if it binds less tightly than `min_precedence`.
fn operand(branch: &[Node], min_precedence: u8, terminals: &[String]) -> String {
    let text = spell(branch, terminals);
    if branch[0].precedence() < min_precedence { format!("({text})") } else { text }
}
