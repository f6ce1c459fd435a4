//! A forest as a model: how it is saved, loaded and shown.

use std::sync::Arc;

use arena::AnyGame;
use base::{Result, settings};
use games::Description;
use games::position::Line;
use search::{Evaluator, Policy};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::forest::{Combine, Forest};
use super::simplify::simplify;
use super::tree::{Node, branches};
use super::turned::turned_views;
use super::{infix, syntax};
use crate::Model;
use crate::picture::{Branch, Picture, View};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    combine: Combine,
    /// Each tree as an S-expression.
    trees: Vec<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    turned: bool,
}

pub fn load(saved: Value, game: &Description) -> Result<Arc<dyn Model>> {
    let saved: Saved = settings::decode(saved)?;
    let mut trees = Vec::new();
    for (index, text) in saved.trees.iter().enumerate() {
        let tree = syntax::parse(text, 0, game).map_err(|(column, error)| {
            error.at(format!("column {column}")).under(&format!("trees.{index}"))
        })?;
        trees.push(tree);
    }
    Ok(Arc::new(Forest::checked(saved.combine, trees, game)?.seeing(turned_views(saved.turned, game)?)))
}

impl Model for Forest {
    fn kind(&self) -> &'static str {
        super::KIND.name
    }

    fn policy(self: Arc<Self>) -> Policy {
        if self.views().is_some() { Policy::from_bot(self) } else { Policy::from_evaluator(self) }
    }

    fn save(&self, game: &Description) -> Value {
        let terminals = syntax::terminal_names(game);
        let trees = self.trees().iter().map(|tree| syntax::spell(tree, &terminals)).collect();
        settings::encode(&Saved { combine: self.combine(), trees, turned: self.views().is_some() })
    }

    /// The text is also a valid `.trees` file.
    fn describe(&self, game: &Description) -> String {
        let terminals = syntax::terminal_names(game);
        let count = self.trees().len();
        let role = if self.combine() == Combine::Phase && count > 1 { "phase" } else { "tree" };
        let mut text = format!("combine {}\n", self.combine().name());
        if self.views().is_some() {
            text += "turned  # the board is turned so that the move is as early a cell as it can be\n";
        }
        for (tree, number) in self.trees().iter().zip(1..) {
            let formula = infix::spell(&simplify(tree), &terminals);
            let expression = syntax::spell(tree, &terminals);
            text += &format!("\n# {role} {number} of {count}: {formula}\n{expression}\n");
        }
        text += "\n# The highest value is played, and x / 0 is 1.";
        if self.inputs().cells {
            text += " A cell, after `@`, is 1 for its own piece and -1 for another's.";
        }
        for feature in &game.features {
            if let Some(classic_name) = &feature.classic_name {
                text += &format!(" `{classic_name}` is {}, and so on.", feature.name);
                break;
            }
        }
        text + "\n"
    }

    fn inside(&self, arena: &dyn AnyGame, _: &Line) -> Result<Vec<Picture>> {
        let terminals = syntax::terminal_names(arena.description());
        let role = if self.combine() == Combine::Phase { "Phase" } else { "Tree" };
        let mut pictures = Vec::new();
        for (tree, number) in self.trees().iter().zip(1..) {
            let tree = simplify(tree);
            let view = View::Tree { formula: infix::spell(&tree, &terminals), tree: draw(&tree, &terminals) };
            pictures.push(view.titled(format!("{role} {number} of {}", self.trees().len())));
        }
        Ok(pictures)
    }

    fn formula(&self, game: &Description) -> Option<String> {
        let [tree] = self.trees() else { return None };
        Some(infix::spell(&simplify(tree), &syntax::terminal_names(game)))
    }
}

fn draw(tree: &[Node], terminals: &[String]) -> Branch {
    let label = syntax::spell_node(tree[0], terminals);
    if tree[0].is_leaf() {
        return Branch { label, branches: Vec::new() };
    }
    let (left, right) = branches(tree);
    Branch { label, branches: vec![draw(left, terminals), draw(right, terminals)] }
}
