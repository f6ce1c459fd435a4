//! The primitive set of a tree: the functions and terminals that it may be made of.

use std::collections::HashMap;
use std::ops::Range;

use base::{Result, Rng, refuse};
use games::Description;

use super::syntax;
use super::tree::{CLASSIC_FUNCTIONS, FUNCTIONS, Node};

pub struct Primitives {
    pub functions: Vec<Node>,
    /// At least one.
    pub terminals: Vec<Node>,
    /// Ephemeral random constants within plus or minus this are one more terminal, unless it is 0.
    pub constant_range: f64,
    /// The inputs that are the game's cells, and the share of new terminals that are one of those.
    cells: Range<usize>,
    cell_share: f64,
}

/// The arithmetic, 10 and the game's features, and for a single tree also the functions that branch on time.
pub fn default_names(game: &Description, is_single_tree: bool) -> Vec<String> {
    let mut names = Vec::new();
    for &(name, function) in &FUNCTIONS[..CLASSIC_FUNCTIONS] {
        if is_single_tree || matches!(function, Node::Arithmetic(_)) {
            names.push(name.to_owned());
        }
    }
    names.push("10".to_owned());
    names.extend(syntax::terminal_names(game).into_iter().take(game.features.len()));
    names
}

/// The classic functions and the inputs by their names in lower case. A forecast may have 100,000 features, too many to
/// search for each name.
fn index_by_name(game: &Description) -> HashMap<String, Node> {
    let mut by_name = HashMap::new();
    for &(name, function) in &FUNCTIONS[..CLASSIC_FUNCTIONS] {
        by_name.insert(name.to_owned(), function);
    }
    for (feature, name) in syntax::terminal_names(game).iter().enumerate() {
        by_name.entry(name.to_ascii_lowercase()).or_insert(Node::Input(feature));
    }
    by_name
}

impl Primitives {
    pub fn from_names(
        names: &[String],
        constant_range: f64,
        cell_share: f64,
        game: &Description,
    ) -> Result<Self> {
        let by_name = index_by_name(game);
        let mut functions = Vec::new();
        let mut terminals = Vec::new();
        for (index, name) in names.iter().enumerate() {
            let node = match by_name.get(&name.to_ascii_lowercase()) {
                Some(&node) => node,
                None => syntax::primitive(name, game).map_err(|error| error.under(&index.to_string()))?,
            };
            if node.is_leaf() {
                terminals.push(node);
            } else {
                functions.push(node);
            }
        }
        if terminals.is_empty() {
            refuse!("name at least one feature or number");
        }
        let cells = game.features.len()..game.features.len() + game.cells.len();
        let cell_share = if cells.is_empty() { 0.0 } else { cell_share };
        Ok(Self { functions, terminals, constant_range, cells, cell_share })
    }

    pub fn has_constants(&self) -> bool {
        self.constant_range > 0.0
    }

    pub fn random_terminal(&self, rng: &mut Rng) -> Node {
        if self.cell_share > 0.0 && rng.chance(self.cell_share) {
            return Node::Input(rng.between(self.cells.start, self.cells.end - 1));
        }
        let choice = rng.below(self.terminals.len() + usize::from(self.has_constants()));
        match self.terminals.get(choice) {
            Some(&terminal) => terminal,
            None => self.constant(self.constant_range * (2.0 * rng.unit() - 1.0)),
        }
    }

    /// The constant nearest to `value`. It is rounded to a thousandth of the range or so, which keeps formulas readable.
    pub fn constant(&self, value: f64) -> Node {
        let range = self.constant_range;
        let decimals = (3.0 - libm::log10(range).ceil()).max(0.0);
        let precision = libm::exp10(decimals).round();
        let rounded = (value.clamp(-range, range) * precision).round() / precision;
        // Adding 0 turns -0 into 0.
        Node::Number(rounded + 0.0)
    }
}
