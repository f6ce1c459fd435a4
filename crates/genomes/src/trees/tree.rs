//! A tree is a list of nodes in prefix order, so every subtree is a slice.

use evolve::Genes;
use games::formula::Operator;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Node {
    Number(f64),
    /// One of the game's features, or after those one of its cells.
    Input(usize),
    /// One of `+`, `-`, `*`, protected `/`, `max`, `<` and `=`.
    Arithmetic(Operator),
    /// The first branch until this many sixtieths of the game have passed, then the second.
    Until(u32),
}

pub type Tree = Vec<Node>;

/// The limits on any tree, whatever a recipe or a file says.
pub const MAX_DEPTH: usize = 200;
pub const MAX_NODES: usize = 20_000;

/// The nodes with two branches. In Othello `ifstart` and `ifend` switch after 24 and after 48 discs.
pub const FUNCTIONS: [(&str, Node); 9] = [
    ("+", Node::Arithmetic(Operator::Add)),
    ("-", Node::Arithmetic(Operator::Subtract)),
    ("*", Node::Arithmetic(Operator::Multiply)),
    ("/", Node::Arithmetic(Operator::Divide)),
    ("ifstart", Node::Until(19)),
    ("ifend", Node::Until(43)),
    ("max", Node::Arithmetic(Operator::Max)),
    ("<", Node::Arithmetic(Operator::Less)),
    ("=", Node::Arithmetic(Operator::Equal)),
];
/// How many of those the original system has.
pub const CLASSIC_FUNCTIONS: usize = 6;

/// In genes, the functions come first, then the mark of a number, whose bits fill the next two words, then the inputs.
const NUMBER_CODE: u32 = 64;

impl Node {
    pub fn is_leaf(self) -> bool {
        matches!(self, Self::Number(_) | Self::Input(_))
    }

    /// How tightly the node binds in infix notation. Leaves, calls and tests bind tightest.
    pub(super) fn precedence(self) -> u8 {
        match self {
            Self::Arithmetic(Operator::Add | Operator::Subtract) => 1,
            Self::Arithmetic(Operator::Multiply | Operator::Divide) => 2,
            _ => 3,
        }
    }

    /// The node's place in [`FUNCTIONS`].
    pub fn function_index(self) -> Option<usize> {
        FUNCTIONS.iter().position(|&(_, function)| function == self)
    }
}

/// The subtree that `nodes` begins with, or all of them if they end before it does.
pub fn subtree(nodes: &[Node]) -> &[Node] {
    let mut open_branches = 1;
    for (index, node) in nodes.iter().enumerate() {
        open_branches += if node.is_leaf() { -1 } else { 1 };
        if open_branches == 0 {
            return &nodes[..=index];
        }
    }
    nodes
}

/// The two branches of a tree that is not a leaf.
pub fn branches(tree: &[Node]) -> (&[Node], &[Node]) {
    tree[1..].split_at(subtree(&tree[1..]).len())
}

/// The depth of a tree, where a lone leaf has depth 1.
pub fn depth(tree: &[Node]) -> usize {
    let mut depths: Vec<usize> = Vec::new();
    for node in tree.iter().rev() {
        let below = if node.is_leaf() { None } else { depths.pop().max(depths.pop()) };
        depths.push(1 + below.unwrap_or(0));
    }
    depths.pop().unwrap_or(0)
}

/// Trees as genes, one after another.
pub fn encode(trees: &[Tree]) -> Genes {
    let mut code = Vec::new();
    for &node in trees.iter().flatten() {
        match node {
            Node::Number(number) => {
                let bits = number.to_bits();
                code.extend([NUMBER_CODE, (bits >> 32) as u32, bits as u32]);
            }
            Node::Input(feature) => code.push(NUMBER_CODE + 1 + feature as u32),
            function => code.extend(function.function_index().map(|index| index as u32)),
        }
    }
    Genes::from_code(code)
}

/// The inverse of [`encode`]. Any genes decode, but those from outside may give NaN or an unfinished tree.
pub fn decode(genes: &Genes) -> Vec<Tree> {
    let nodes = decode_nodes(&genes.code);
    let mut rest = &nodes[..];
    let mut trees = Vec::new();
    while !rest.is_empty() {
        let tree = subtree(rest);
        trees.push(tree.to_vec());
        rest = &rest[tree.len()..];
    }
    trees
}

fn decode_nodes(code: &[u32]) -> Vec<Node> {
    let mut words = code.iter().copied();
    let mut nodes = Vec::with_capacity(code.len());
    while let Some(word) = words.next() {
        let node = match word {
            ..NUMBER_CODE => match FUNCTIONS.get(word as usize) {
                Some(&(_, function)) => function,
                None => Node::Number(f64::NAN),
            },
            NUMBER_CODE => {
                let bits = words.by_ref().take(2).fold(0, |bits, half| bits << 32 | u64::from(half));
                Node::Number(f64::from_bits(bits))
            }
            _ => Node::Input((word - NUMBER_CODE - 1) as usize),
        };
        nodes.push(node);
    }
    nodes
}
