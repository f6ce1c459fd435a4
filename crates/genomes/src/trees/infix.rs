//! Trees as people write formulas.

use games::formula::Operator;

use super::syntax::spell_node;
use super::tree::{Node, branches};

/// A tree in infix notation, with only the brackets that reading from left to right needs.
pub fn spell(tree: &[Node], terminals: &[String]) -> String {
    let root = tree[0];
    let head = spell_node(root, terminals);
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
    format!("{left} {head} {right}")
}

/// A branch, in brackets if it binds less tightly than `min_precedence`.
fn operand(branch: &[Node], min_precedence: u8, terminals: &[String]) -> String {
    let text = spell(branch, terminals);
    if branch[0].precedence() < min_precedence { format!("({text})") } else { text }
}
