//! A network as a model: how it is saved and loaded.

use std::sync::Arc;

use arena::AnyGame;
use base::{Result, settings};
use games::Description;
use games::position::Line;
use search::Policy;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::network::Network;
use super::plan::Plan;
use super::shape::Shape;
use super::{describe, findings};
use crate::picture::Picture;
use crate::quantise::{check_scale, to_multiple};
use crate::{Model, rows};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    shape: Plan,
    scale: f64,
    /// The integers, as [`rows`] writes them.
    weights: Vec<String>,
}

pub fn load(saved: Value, game: &Description) -> Result<Arc<dyn Model>> {
    let Saved { shape, scale, weights } = settings::decode(saved)?;
    check_scale(scale)?;
    let shape = Shape::new(shape, game).map_err(|error| error.under("shape"))?;
    let weights =
        rows::read_exactly(&weights, shape.weight_count()).map_err(|error| error.under("weights"))?;
    Ok(Arc::new(Network::from_integers(Arc::new(shape), &weights, scale)))
}

impl Network {
    /// The names of the tuples that evolution found, the best first.
    pub fn evolved_names(&self) -> Vec<&str> {
        findings::ranking(&self.shape.plan.tuples)
            .into_iter()
            .map(|(_, origin)| origin.name.as_str())
            .collect()
    }
}

impl Model for Network {
    fn kind(&self) -> &'static str {
        super::KIND.name
    }

    fn policy(self: Arc<Self>) -> Policy {
        Policy::from_placement_evaluator(self)
    }

    fn save(&self, _: &Description) -> Value {
        let weights = rows::write(self.weights());
        settings::encode(&Saved { shape: self.shape.plan.clone(), scale: self.scale, weights })
    }

    fn rounded(&self, step: i32, _: &Description) -> Option<Arc<dyn Model>> {
        let weights: Vec<i16> = self.weights().iter().map(|&weight| to_multiple(weight, step)).collect();
        Some(Arc::new(Self::from_integers(self.shape.clone(), &weights, self.scale)))
    }

    fn describe(&self, game: &Description) -> String {
        describe::summary(self, game) + &describe::details(self, game)
    }

    fn describe_in_play(&self, arena: &dyn AnyGame) -> Result<String> {
        let game = arena.description();
        Ok(describe::summary(self, game) + &findings::text(self, arena)? + &describe::details(self, game))
    }

    fn inside(&self, arena: &dyn AnyGame, _: &Line) -> Result<Vec<Picture>> {
        Ok(findings::picture(self, arena)?
            .into_iter()
            .chain(describe::pictures(self, arena.description()))
            .collect())
    }
}
