//! Linear weights as a model: how they are saved, loaded and shown.

use std::sync::Arc;

use arena::AnyGame;
use base::{Error, Result, settings};
use games::position::Line;
use games::{Description, diagram};
use search::Policy;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::linear::{Linear, Over};
use crate::Model;
use crate::picture::{Map, Picture, View};
use crate::quantise::{check_scale, readable};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    /// The names of the weighed features. With none, the weights are over the cells.
    features: Vec<String>,
    scale: f64,
    weights: Vec<i16>,
}

pub fn load(saved: Value, game: &Description) -> Result<Arc<dyn Model>> {
    let Saved { features, scale, weights } = settings::decode(saved)?;
    check_scale(scale)?;
    let over = Over::from_names(&features, game)?;
    let needed = over.names(game).len();
    if weights.len() != needed {
        let message = format!("there are {}, and {} needs {needed}", weights.len(), game.spec);
        return Err(Error::input(message).under("weights"));
    }
    Ok(Arc::new(Linear::from_integers(game, over, weights, scale)))
}

impl Model for Linear {
    fn kind(&self) -> &'static str {
        super::KIND.name
    }

    fn policy(self: Arc<Self>) -> Policy {
        Policy::from_placement_evaluator(self)
    }

    fn save(&self, game: &Description) -> Value {
        let features = self.over().feature_names(game);
        settings::encode(&Saved { features, scale: self.scale, weights: self.weights().to_vec() })
    }

    fn describe(&self, game: &Description) -> String {
        if *self.over() != Over::Cells {
            let lines: String = terms(self, game).iter().map(|term| format!("  {term}\n")).collect();
            return format!("value =\n{lines}");
        }
        let meaning = if game.contents.pieces > 0 {
            "The value is the sum of these weights under my pieces, less the sum under theirs."
        } else {
            "The value is the sum of each count times its weight."
        };
        let board = diagram::draw(game, |cell| readable(self.weights()[cell], self.scale));
        format!("{meaning}\n\n{board}")
    }

    fn inside(&self, arena: &dyn AnyGame, _: &Line) -> Result<Vec<Picture>> {
        let game = arena.description();
        let weights = self.reals().into_iter().map(f64::from);
        let view = if *self.over() == Over::Cells && game.grid().is_some() {
            View::Heat {
                maps: vec![Map { title: String::new(), values: weights.map(Some).collect() }],
                left_out: 0,
            }
        } else {
            View::Bars { bars: self.over().names(game).into_iter().zip(weights).collect() }
        };
        Ok(vec![view.titled("Weights")])
    }

    fn formula(&self, game: &Description) -> Option<String> {
        if *self.over() == Over::Cells {
            return None;
        }
        Some(terms(self, game).join(" ").trim_start_matches("+ ").to_owned())
    }
}

/// Each term of the sum, such as `- 0.25 * my_store`.
fn terms(linear: &Linear, game: &Description) -> Vec<String> {
    let term = |(&weight, name): (&i16, String)| {
        let sign = if weight < 0 { '-' } else { '+' };
        format!("{sign} {} * {name}", readable(weight.saturating_abs(), linear.scale))
    };
    linear.weights().iter().zip(linear.over().names(game)).map(term).collect()
}
