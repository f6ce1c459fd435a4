//! A tree is a list of nodes in prefix order, so every subtree is a slice.

use evolve::Genes;
use games::formula::Operator;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Node {
    Number(f64),
    Feature(usize),
    Arithmetic(Operator),
    /// The first branch until this many sixtieths of the game have passed, then the second.
    Until(u32),
}

pub type Tree = Vec<Node>;

/// The nodes with two branches. In Othello the last two switch after 24 and after 48 discs.
pub const FUNCTIONS: [(&str, Node); 6] = [
    ("+", Node::Arithmetic(Operator::Add)),
    ("-", Node::Arithmetic(Operator::Subtract)),
    ("*", Node::Arithmetic(Operator::Multiply)),
    ("/", Node::Arithmetic(Operator::Divide)),
    ("ifstart", Node::Until(19)),
    ("ifend", Node::Until(43)),
];

/// In genes, the functions come first, then the mark of a number, whose bits fill the next two words, then the features.
const NUMBER_CODE: u32 = 64;

impl Node {
    pub fn is_leaf(self) -> bool {
        matches!(self, Self::Number(_) | Self::Feature(_))
    }

    pub fn function_index(self) -> Option<usize> {
        FUNCTIONS.iter().position(|&(_, function)| function == self)
    }
}

/// The subtree that `nodes` begins with.
pub fn subtree(nodes: &[Node]) -> &[Node] {
    let mut open = 1;
    let last = nodes.iter().position(|node| {
        open += if node.is_leaf() { -1 } else { 1 };
        open == 0
    });
    &nodes[..last.map_or(nodes.len(), |last| last + 1)]
}

/// The two branches of a tree that is not a leaf.
pub fn branches(tree: &[Node]) -> (&[Node], &[Node]) {
    tree[1..].split_at(subtree(&tree[1..]).len())
}

/// A lone leaf has depth 1.
pub fn depth(tree: &[Node]) -> usize {
    let mut depths: Vec<usize> = Vec::new();
    for node in tree.iter().rev() {
        let below = if node.is_leaf() { None } else { depths.pop().max(depths.pop()) };
        depths.push(1 + below.unwrap_or(0));
    }
    depths.pop().unwrap_or(0)
}

pub fn encode(trees: &[Tree]) -> Genes {
    let mut code = Vec::new();
    for &node in trees.iter().flatten() {
        match node {
            Node::Number(number) => {
                code.extend([NUMBER_CODE, (number.to_bits() >> 32) as u32, number.to_bits() as u32])
            }
            Node::Feature(feature) => code.push(NUMBER_CODE + 1 + feature as u32),
            function => code.extend(function.function_index().map(|index| index as u32)),
        }
    }
    Genes::from_code(code)
}

pub fn decode(genes: &Genes) -> Vec<Tree> {
    let (mut words, mut nodes) = (genes.code.iter().copied(), Vec::with_capacity(genes.code.len()));
    while let Some(word) = words.next() {
        nodes.push(match word {
            ..NUMBER_CODE => {
                FUNCTIONS.get(word as usize).map_or(Node::Number(f64::NAN), |&(_, function)| function)
            }
            NUMBER_CODE => Node::Number(f64::from_bits(
                words.by_ref().take(2).fold(0, |bits, half| bits << 32 | u64::from(half)),
            )),
            _ => Node::Feature((word - NUMBER_CODE - 1) as usize),
        });
    }
    let (mut rest, mut trees) = (&nodes[..], Vec::new());
    while !rest.is_empty() {
        trees.push(subtree(rest).to_vec());
        rest = &rest[subtree(rest).len()..];
    }
    trees
}
