//! A model with its weights rounded just so far that their packed text is no longer than wanted.

use std::sync::Arc;

use games::Description;
use genomes::Model;
use search::Lookahead;

use crate::packing::Packed;
use crate::writers::weights_of;

/// What a bot's weights take at most, unless they are few. With the statements around their rows it is under 1.5.
pub const CHARACTERS_A_WEIGHT: f64 = 1.45;
/// Weights that take no more than this are small beside the code, and are kept as they are.
const FEW_CHARACTERS: usize = 600;
/// The largest weight stays at least this many steps from 0.
const FEWEST_STEPS: i32 = 16;

#[derive(Clone)]
pub struct Rounded {
    /// A model like any other, so playbreed can play just as its export will.
    pub model: Arc<dyn Model>,
    pub is_exact: bool,
    pub weights: usize,
    /// The length of their text.
    pub characters: usize,
}

impl Rounded {
    pub fn exact(model: &Arc<dyn Model>) -> Self {
        let weights = weights(model);
        let characters = if weights.is_empty() { 0 } else { Packed::new(&weights).characters() };
        Self { model: model.clone(), is_exact: true, weights: weights.len(), characters }
    }

    /// The finest rounding of an exact model that a bot has when no size is asked for.
    pub fn usual(&self, game: &Description) -> Self {
        self.within(self.usual_characters(), game)
    }

    /// The most that [`Self::usual`] takes, whatever the weights are.
    pub fn usual_characters(&self) -> usize {
        ((CHARACTERS_A_WEIGHT * self.weights as f64) as usize).max(FEW_CHARACTERS)
    }

    /// The finest rounding of an exact model that takes no more than so many characters, or else the coarsest.
    pub fn within(&self, characters: usize, game: &Description) -> Self {
        if self.characters <= characters {
            return self.clone();
        }
        let by_step = |step: i32| match self.model.rounded(step, game) {
            Some(model) if step > 1 => Self { is_exact: false, ..Self::exact(&model) },
            _ => self.clone(),
        };
        let largest = weights(&self.model).into_iter().map(i32::abs).max().unwrap_or(0);
        let steps: Vec<i32> = (1..=(largest / FEWEST_STEPS).max(1)).collect();
        let too_fine = steps.partition_point(|&step| by_step(step).characters > characters);
        by_step(steps[too_fine.min(steps.len() - 1)])
    }
}

fn weights(model: &Arc<dyn Model>) -> Vec<i32> {
    weights_of(&**model, &genomes::agent(model, Lookahead::default()))
}
