//! Breeding forests. Each crossover or mutation changes one tree, and keeps it within the limits on depth and size.

use std::sync::Arc;

use base::{Error, Result, Rng, settings, within};
use evolve::{Genes, Genome};
use games::Description;
use search::Evaluator;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::forest::{Combine, Forest, MAX_TREES};
use super::operators;
use super::primitives::{self, Primitives};
use super::tree::{MAX_DEPTH, MAX_NODES, Node, Tree, decode, depth, encode};
use super::turned::turned_views;
use crate::move_view::MoveViews;
use crate::{Blueprint, Model, Representation};

/// An operator whose result breaks a limit is tried this often before the parent is kept.
const MAX_ATTEMPTS: usize = 10;

#[derive(Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Settings {
    combine: Combine,
    trees: usize,
    /// The names of the functions and terminals. With none, [`primitives::default_names`].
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
    /// The share of mutations that are small edits, and neither of those.
    small_edits: f64,
    /// The share of new terminals that read a cell.
    cells: f64,
    /// Whether cells are read from a board that the game's symmetries have turned to suit each move.
    turned: bool,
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
            small_edits: 0.0,
            cells: 0.0,
            turned: false,
        }
    }
}

impl Settings {
    fn check(&self) -> Result<()> {
        within("trees", self.trees, 1..=MAX_TREES)?;
        within("max_depth", self.max_depth, 1..=MAX_DEPTH)?;
        within("max_nodes", self.max_nodes, 1..=MAX_NODES)?;
        within("initial_depth", self.initial_depth, 1..=12)?;
        within("constants", self.constants, 0.0..=1e6)?;
        within("point_mutation", self.point_mutation, 0.0..=1.0)?;
        within("small_edits", self.small_edits, 0.0..=1.0)?;
        within("cells", self.cells, 0.0..=1.0)?;
        if !self.tree_primitives.is_empty() && self.tree_primitives.len() != self.trees {
            let message = format!("give one list for each of the {} trees, or none", self.trees);
            return Err(Error::input(message).under("tree_primitives"));
        }
        Ok(())
    }

    /// The primitive set of the tree with this index.
    fn primitives_of(&self, tree: usize, game: &Description) -> Result<Primitives> {
        let read = |names: &[String], key: &str| {
            Primitives::from_names(names, self.constants, self.cells, game).map_err(|error| error.under(key))
        };
        match self.tree_primitives.get(tree) {
            Some(own) if !own.is_empty() => read(own, &format!("tree_primitives.{tree}")),
            _ => read(&self.primitives, "primitives"),
        }
    }

    fn allows(&self, tree: &[Node]) -> bool {
        tree.len() <= self.max_nodes && depth(tree) <= self.max_depth
    }
}

struct Trees {
    settings: Settings,
    game: Description,
    /// The primitive set of each tree.
    primitives: Vec<Primitives>,
    views: Option<Arc<MoveViews>>,
    start: Option<Genes>,
}

pub fn build(blueprint: Blueprint<'_>) -> Result<Box<dyn Representation>> {
    let game = blueprint.game;
    let start = blueprint.own_start::<Forest>()?;
    let mut settings: Settings = settings::decode(blueprint.settings.clone())?;
    if let Some(start) = start {
        settings.combine = start.combine();
        settings.trees = start.trees().len();
        if start.inputs().cells {
            settings.turned = start.views().is_some();
        }
    }
    let is_single = settings.combine == Combine::Single;
    if is_single {
        settings.trees = 1;
    }
    settings.check()?;
    if settings.primitives.is_empty() {
        settings.primitives = primitives::default_names(game, is_single);
    }
    let primitives =
        (0..settings.trees).map(|tree| settings.primitives_of(tree, game)).collect::<Result<_>>()?;
    if let Some(start) = start
        && !start.trees().iter().all(|tree| settings.allows(tree))
    {
        let message = "the starting player has a tree beyond max_depth or max_nodes; raise them";
        return Err(Error::input(message).under("max_nodes"));
    }
    let start = start.map(|start| encode(start.trees()));
    let views = turned_views(settings.turned, game)?;
    Ok(Box::new(Trees { settings, game: game.clone(), primitives, views, start }))
}

impl Trees {
    /// The first result of `make` that is within the limits.
    fn attempt(&self, mut make: impl FnMut() -> Tree) -> Option<Tree> {
        (0..MAX_ATTEMPTS).map(|_| make()).find(|tree| self.settings.allows(tree))
    }
}

impl Genome for Trees {
    fn random(&self, rng: &mut Rng) -> Genes {
        let max_depth = self.settings.initial_depth.min(self.settings.max_depth);
        let min_depth = max_depth.min(2);
        let mut trees = Vec::new();
        for primitives in &self.primitives {
            let tree = self.attempt(|| operators::random_tree(primitives, min_depth, max_depth, rng));
            trees.push(tree.unwrap_or_else(|| vec![primitives.random_terminal(rng)]));
        }
        encode(&trees)
    }

    /// A subtree moves only to the same tree of the other parent, which has the same primitives.
    fn cross(&self, first: &Genes, second: &Genes, rng: &mut Rng) -> Genes {
        let mut trees = decode(first);
        let donors = decode(second);
        let which = rng.below(self.primitives.len());
        if let Some(child) = self.attempt(|| operators::subtree_crossover(&trees[which], &donors[which], rng))
        {
            trees[which] = child;
        }
        encode(&trees)
    }

    fn mutate(&self, genes: &mut Genes, rng: &mut Rng) {
        let mut trees = decode(genes);
        let which = rng.below(self.primitives.len());
        let tree = &mut trees[which];
        let primitives = &self.primitives[which];
        // No number is drawn for a recipe without them, so that its runs repeat.
        if self.settings.small_edits > 0.0 && rng.chance(self.settings.small_edits) {
            if let Some(mutant) = self.attempt(|| operators::small_edit(tree, primitives, rng)) {
                *tree = mutant;
            }
        } else if rng.chance(self.settings.point_mutation) {
            operators::point_mutation(tree, primitives, rng);
        } else if let Some(mutant) = self.attempt(|| operators::subtree_mutation(tree, primitives, rng)) {
            *tree = mutant;
        }
        *genes = encode(&trees);
    }

    fn admits(&self, genes: &Genes) -> bool {
        // A node takes at most three words. This spares us decoding something huge.
        if genes.code.len() > 3 * self.settings.max_nodes * self.settings.trees {
            return false;
        }
        let is_sound = |node: &Node| match *node {
            Node::Number(number) => number.is_finite(),
            Node::Input(input) => input < self.game.features.len() + self.game.cells.len(),
            _ => true,
        };
        let is_whole = |tree: &Tree| 2 * tree.iter().filter(|node| node.is_leaf()).count() == tree.len() + 1;
        let trees = decode(genes);
        trees.len() == self.settings.trees
            && trees
                .iter()
                .all(|tree| is_whole(tree) && tree.iter().all(is_sound) && self.settings.allows(tree))
    }

    /// The mean number of nodes in a tree.
    fn size(&self, genes: &Genes) -> f64 {
        decode(genes).iter().map(Vec::len).sum::<usize>() as f64 / self.primitives.len() as f64
    }
}

impl Representation for Trees {
    fn settings(&self) -> Value {
        settings::encode(&self.settings)
    }

    fn shape(&self) -> Value {
        let Settings { combine, trees, turned, .. } = self.settings;
        if turned { settings::encode(&(combine, trees, turned)) } else { settings::encode(&(combine, trees)) }
    }

    fn express(&self, genes: &Genes) -> Arc<dyn Model> {
        Arc::new(Forest::new(self.settings.combine, decode(genes), &self.game).seeing(self.views.clone()))
    }

    fn has_phases(&self) -> bool {
        let mut functions = self.primitives.iter().flat_map(|primitives| &primitives.functions);
        let has_tree_for_each_phase = self.settings.combine == Combine::Phase && self.settings.trees > 1;
        has_tree_for_each_phase || functions.any(|function| matches!(function, Node::Until(_)))
    }

    fn start(&self) -> Option<&Genes> {
        self.start.as_ref()
    }
}
