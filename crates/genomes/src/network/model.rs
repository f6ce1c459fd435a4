//! A perceptron as a model: how it is saved and loaded.

use std::sync::Arc;

use arena::AnyGame;
use base::{Result, settings, under};
use games::Description;
use games::position::Line;
use search::Policy;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::describe;
use super::perceptron::Perceptron;
use super::shape::{Plan, Shape};
use crate::picture::Picture;
use crate::quantise::{check_scale, to_multiple};
use crate::{Model, rows};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    shape: Plan,
    scales: [f64; 2],
    /// The integers, as [`rows`] writes them.
    weights: Vec<String>,
}

pub fn load(saved: Value, game: &Description) -> Result<Arc<dyn Model>> {
    let Saved { shape, scales, weights } = settings::decode(saved)?;
    scales.into_iter().try_for_each(check_scale).map_err(under("scales"))?;
    let shape = Shape::new(shape, game).map_err(under("shape"))?;
    let weights = rows::read_exactly(&weights, shape.weight_count()).map_err(under("weights"))?;
    Ok(Arc::new(Perceptron::from_integers(Arc::new(shape), weights, scales)))
}

impl Model for Perceptron {
    fn kind(&self) -> &'static str {
        super::KIND.name
    }

    fn policy(self: Arc<Self>) -> Policy {
        Policy::from_evaluator(self)
    }

    fn save(&self, _: &Description) -> Value {
        settings::encode(&Saved {
            shape: self.shape.plan.clone(),
            scales: self.scales,
            weights: rows::write(&self.weights),
        })
    }

    /// Only the inputs' weights are rounded. The rest are few, and each counts in every position.
    fn rounded(&self, step: i32, _: &Description) -> Option<Arc<dyn Model>> {
        let mut weights = self.weights.clone();
        for weight in &mut weights[self.shape.plan.hidden..self.shape.first_layer()] {
            *weight = to_multiple(*weight, step);
        }
        Some(Arc::new(Self::from_integers(self.shape.clone(), weights, self.scales)))
    }

    fn describe(&self, game: &Description) -> String {
        describe::summary(self, game)
    }

    fn describe_in_play(&self, arena: &dyn AnyGame) -> Result<String> {
        describe::text(self, arena)
    }

    fn inside(&self, arena: &dyn AnyGame, _: &Line) -> Result<Vec<Picture>> {
        describe::pictures(self, arena)
    }
}
