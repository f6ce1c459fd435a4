//! Trees as S-expressions.

use base::{Error, Result, names};
use games::Description;

use super::tree::{FUNCTIONS, Node, Tree, branches};

pub const DEEPEST: usize = 200;
pub const MOST_NODES: usize = 20_000;

/// What trees call each of the game's features.
pub fn terminal_names(game: &Description) -> Vec<String> {
    game.features
        .iter()
        .map(|feature| feature.classic_name.clone().unwrap_or_else(|| feature.name.clone()))
        .collect()
}

/// A function, a number, or a feature under either of its names.
pub fn primitive(word: &str, game: &Description) -> Result<Node> {
    let word = word.trim().replace('\u{2212}', "-");
    let terminals = terminal_names(game);
    let known: Vec<&str> =
        FUNCTIONS.iter().map(|&(name, _)| name).chain(terminals.iter().map(String::as_str)).collect();
    let node = |index: usize| {
        FUNCTIONS.get(index).map_or_else(|| Node::Feature(index - FUNCTIONS.len()), |&(_, function)| function)
    };
    names::find("name", &word, &known).map(node).or_else(|unknown| match word.parse::<f64>() {
        Ok(number) if number.is_finite() => Ok(Node::Number(number)),
        _ => names::find("name", &word, &game.feature_names()).map(Node::Feature).map_err(|_| unknown),
    })
}

pub fn spell_node(node: Node, terminals: &[String]) -> String {
    match node {
        // Plain digits would run to hundreds for these.
        Node::Number(number) if number != 0.0 && !(1e-6..1e15).contains(&number.abs()) => {
            format!("{number:e}")
        }
        Node::Number(number) => number.to_string(),
        Node::Feature(feature) => terminals[feature].clone(),
        function => function.function_index().map_or("?", |index| FUNCTIONS[index].0).to_owned(),
    }
}

pub fn spell(tree: &[Node], terminals: &[String]) -> String {
    let head = spell_node(tree[0], terminals);
    if tree[0].is_leaf() {
        return head;
    }
    let (left, right) = branches(tree);
    format!("({head} {} {})", spell(left, terminals), spell(right, terminals))
}

/// Reads the one tree in `line` from byte `first` on. An error comes with its column.
pub fn parse(line: &str, first: usize, game: &Description) -> Result<Tree, (usize, Error)> {
    let mut parser = Parser { line, game, start: first, end: first, nodes: Vec::new() };
    let parsed = parser.expression(1).and_then(|()| match parser.token() {
        "" => Ok(()),
        ")" => Err(Error::input("this `)` closes nothing")),
        _ => Err(Error::input("there is more after the tree; write one tree on each line")),
    });
    parsed.map(|()| parser.nodes).map_err(|error| (line[..parser.start].chars().count() + 1, error))
}

struct Parser<'a> {
    line: &'a str,
    game: &'a Description,
    /// The last token.
    start: usize,
    end: usize,
    nodes: Tree,
}

impl<'a> Parser<'a> {
    /// Empty at the end of the line.
    fn token(&mut self) -> &'a str {
        let rest = self.line[self.end..].trim_start();
        let length = if rest.starts_with(['(', ')']) {
            1
        } else {
            rest.find(|c: char| c.is_whitespace() || "()".contains(c)).unwrap_or(rest.len())
        };
        self.start = self.line.len() - rest.len();
        self.end = self.start + length;
        &rest[..length]
    }

    fn expression(&mut self, depth: usize) -> Result<()> {
        let token = self.token();
        if depth > DEEPEST || self.nodes.len() >= MOST_NODES {
            base::refuse!("a tree may be nested {DEEPEST} deep and hold {MOST_NODES} nodes at most");
        }
        let is_call = token == "(";
        let word = if is_call { self.token() } else { token };
        match word {
            "" => base::refuse!("the line ends in the middle of a tree; a branch or a `)` is missing"),
            "(" | ")" if is_call => base::refuse!("a function must follow `(`, as in (+ a b)"),
            ")" => base::refuse!("a branch is missing: every function takes two"),
            _ => {}
        }
        let node = primitive(word, self.game)?;
        self.nodes.push(node);
        match (is_call, node.is_leaf()) {
            (false, true) => return Ok(()),
            (false, false) => base::refuse!("a `(` is missing before `{word}`"),
            (true, true) => {}
            (true, false) => (0..2).try_for_each(|_| self.expression(depth + 1))?,
        }
        match self.token() {
            ")" => Ok(()),
            _ if node.is_leaf() => base::refuse!("`{word}` is not a function, so it takes no branches"),
            _ => base::refuse!("a `)` is missing here: `{word}` takes two branches"),
        }
    }
}
