//! The weights of a pattern policy, and the constants of its search.

use std::sync::Arc;

use super::advice::Adviser;
use super::large::LargeShape;
use super::vocabulary::Vocabulary;

/// In a playout no feature makes a move more than e to this power more likely, or less, so that products stay finite.
const MAX_LOG_FACTOR: f32 = 10.0;

/// How the weights are used. Imitation cannot see what these should be, since they matter only to the search.
#[derive(Clone, Debug, PartialEq)]
pub struct Tuning {
    /// The inverse temperatures: of the 3x3 shapes in playouts, of the other features there, and of the priors.
    pub shape_sharpness: f32,
    pub feature_sharpness: f32,
    pub prior_sharpness: f32,
    /// The constants of the formula in `mcts::rave`.
    pub exploration: f32,
    pub bias: f32,
    pub rave_equivalence: f32,
    pub rave_visits: f32,
    pub rave_value: f32,
    /// What playouts add to the weight of each of the vocabulary's families.
    pub offsets: Vec<f32>,
}

pub struct PatternPolicy {
    pub vocabulary: Arc<Vocabulary>,
    /// A weight for each feature of the vocabulary, and then for each large shape. A 3x3 shape with flags has its own
    /// weight and that of the same shape without them.
    pub weights: Vec<f32>,
    pub large_shapes: Vec<LargeShape>,
    pub adviser: Option<Arc<dyn Adviser>>,
    pub tuning: Tuning,
    /// The images of each large shape, repeated to make eight.
    pub(super) images: Vec<[LargeShape; 8]>,
    /// In playouts, the factor on a move's chance for each tactic and each 3x3 shape, and the vocabulary's layouts with
    /// each feature's factor in its place.
    pub(super) tactic_factors: [f32; 256],
    pub(super) shape_factors: Vec<f32>,
    pub(super) layouts: Vec<Vec<f32>>,
}

impl PatternPolicy {
    pub fn new(
        vocabulary: Arc<Vocabulary>,
        weights: Vec<f32>,
        large_shapes: Vec<LargeShape>,
        adviser: Option<Arc<dyn Adviser>>,
        tuning: Tuning,
    ) -> Self {
        let factor = |weight: f32| libm::expf(weight.clamp(-MAX_LOG_FACTOR, MAX_LOG_FACTOR));
        let named = |(weight, family): (&f32, &Option<usize>)| {
            factor(tuning.feature_sharpness * weight + family.map_or(0.0, |family| tuning.offsets[family]))
        };
        let factors: Vec<f32> = weights.iter().zip(&vocabulary.family_of).map(named).collect();
        let of_shapes = &weights[vocabulary.shape_features()];
        let shape = |(number, &plain): (usize, &u16)| {
            let unflagged = if usize::from(plain) == number { 0.0 } else { of_shapes[usize::from(plain)] };
            factor(tuning.shape_sharpness * (of_shapes[number] + unflagged))
        };
        let images = |shape: &LargeShape| {
            let images = shape.images(&vocabulary);
            std::array::from_fn(|index| images[index % images.len()])
        };
        let layout =
            |features: &Vec<u16>| features.iter().map(|&feature| factors[usize::from(feature)]).collect();
        Self {
            images: large_shapes.iter().map(images).collect(),
            tactic_factors: std::array::from_fn(|tactic| factors.get(tactic).copied().unwrap_or(1.0)),
            shape_factors: vocabulary.shapes.plain.iter().enumerate().map(shape).collect(),
            layouts: vocabulary.layouts.iter().map(layout).collect(),
            vocabulary,
            weights,
            large_shapes,
            adviser,
            tuning,
        }
    }
}
