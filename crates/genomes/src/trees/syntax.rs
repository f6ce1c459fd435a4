//! Trees as S-expressions, such as `(+ black (* 10 white))`: a printer and a recursive-descent parser.

use base::{Error, Result, names, refuse};
use games::Description;

use super::tree::{CLASSIC_FUNCTIONS, FUNCTIONS, MAX_DEPTH, MAX_NODES, Node, Tree, branches};

/// What trees call each of the game's features, and then each of its cells: `@` and its name, or where that would not
/// read back as one word, its number.
pub fn terminal_names(game: &Description) -> Vec<String> {
    let features = game
        .features
        .iter()
        .map(|feature| feature.classic_name.clone().unwrap_or_else(|| feature.name.clone()));
    let is_word = |name: &String| {
        name.starts_with(char::is_alphabetic)
            && name.chars().all(|c| c.is_alphanumeric() || "_.[]".contains(c))
    };
    let cell = |(index, name): (usize, &String)| {
        if is_word(name) { format!("@{name}") } else { format!("@{index}") }
    };
    features.chain(game.cells.iter().enumerate().map(cell)).collect()
}

/// A function, a number, a cell, or a feature under either of its names.
pub fn primitive(word: &str, game: &Description) -> Result<Node> {
    let word = word.trim().replace('\u{2212}', "-");
    let terminals = terminal_names(game);
    let known: Vec<&str> =
        FUNCTIONS.iter().map(|&(name, _)| name).chain(terminals.iter().map(String::as_str)).collect();
    let unknown = match names::find("name", &word, &known) {
        Ok(index) if index < FUNCTIONS.len() => return Ok(function_or_feature(index, &terminals)),
        Ok(index) => return Ok(Node::Input(index - FUNCTIONS.len())),
        Err(unknown) => unknown,
    };
    if let Ok(number) = word.parse::<f64>()
        && number.is_finite()
    {
        return Ok(Node::Number(number));
    }
    names::find("name", &word, &game.feature_names()).map(Node::Input).map_err(|_| unknown)
}

/// The function with this index, unless it is a later one and the game has a feature of the same name.
fn function_or_feature(index: usize, terminals: &[String]) -> Node {
    let (name, function) = FUNCTIONS[index];
    let feature = terminals.iter().position(|terminal| terminal.eq_ignore_ascii_case(name));
    feature.filter(|_| index >= CLASSIC_FUNCTIONS).map_or(function, Node::Input)
}

/// The word for one node. `terminals` are the [`terminal_names`].
pub fn spell_node(node: Node, terminals: &[String]) -> String {
    match node {
        // Plain digits would run to hundreds for these.
        Node::Number(number) if number != 0.0 && !(1e-6..1e15).contains(&number.abs()) => {
            format!("{number:e}")
        }
        Node::Number(number) => number.to_string(),
        Node::Input(feature) => terminals[feature].clone(),
        function => function.function_index().map_or("?", |index| FUNCTIONS[index].0).to_owned(),
    }
}

/// A tree as the S-expression that [`parse`] reads back.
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
    match parser.whole_line() {
        Ok(()) => Ok(parser.nodes),
        Err(error) => Err((line[..parser.start].chars().count() + 1, error)),
    }
}

struct Parser<'a> {
    line: &'a str,
    game: &'a Description,
    /// The offsets at which the last token starts and ends.
    start: usize,
    end: usize,
    nodes: Tree,
}

impl<'a> Parser<'a> {
    fn whole_line(&mut self) -> Result<()> {
        self.expression(1)?;
        match self.token() {
            "" => Ok(()),
            ")" => refuse!("this `)` closes nothing"),
            _ => refuse!("there is more after the tree; write one tree on each line"),
        }
    }

    /// The next token, which is empty at the end of the line.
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
        if depth > MAX_DEPTH || self.nodes.len() >= MAX_NODES {
            refuse!("a tree may be nested {MAX_DEPTH} deep and hold {MAX_NODES} nodes at most");
        }
        let is_call = token == "(";
        let word = if is_call { self.token() } else { token };
        match word {
            "" => refuse!("the line ends in the middle of a tree; a branch or a `)` is missing"),
            "(" | ")" if is_call => refuse!("a function must follow `(`, as in (+ a b)"),
            ")" => refuse!("a branch is missing: every function takes two"),
            _ => {}
        }
        let node = primitive(word, self.game)?;
        self.nodes.push(node);
        if !is_call {
            if !node.is_leaf() {
                refuse!("a `(` is missing before `{word}`");
            }
            return Ok(());
        }
        if !node.is_leaf() {
            self.expression(depth + 1)?;
            self.expression(depth + 1)?;
        }
        match self.token() {
            ")" => Ok(()),
            _ if node.is_leaf() => refuse!("`{word}` is not a function, so it takes no branches"),
            _ => refuse!("a `)` is missing here: `{word}` takes two branches"),
        }
    }
}
