//! The genes that games select: how sharp the policy is, the constants of its search, and what playouts favour.
//!
//! A gene of 0 leaves the learned weights as they are, or gives a constant a round value. A step of 1 in any gene
//! changes the play by about as much as in any other.

use std::ops::RangeInclusive;

use search::patterns::{Tuning, Vocabulary};

use super::knowledge::rounded;

/// A constant's name, its value at a gene of 0, the logarithm of its factor for a step of 1, and its range.
type Constant = (&'static str, f64, f64, RangeInclusive<f64>);

const CONSTANTS: [Constant; 8] = [
    ("shape_sharpness", 1.0, 0.3, 0.0..=100.0),
    ("feature_sharpness", 1.0, 0.3, 0.0..=100.0),
    ("prior_sharpness", 1.0, 0.35, 0.0..=100.0),
    ("exploration", 0.4, 0.7, 0.0..=1000.0),
    ("bias", 0.2, 0.7, 0.0..=1000.0),
    ("rave_equivalence", 1000.0, 0.8, 0.1..=1e7),
    ("rave_visits", 8.0, 0.8, 0.001..=1e5),
    ("rave_value", 0.5, 0.2, 0.0..=10.0),
];
/// What a step of 1 adds to an offset.
const OFFSET_STEP: f64 = 0.8;
const OFFSETS: RangeInclusive<f64> = -100.0..=100.0;

/// The name and the range of each value: the constants, and then an offset for each family.
pub fn parts(vocabulary: &Vocabulary) -> Vec<(&'static str, RangeInclusive<f64>)> {
    let offsets = vocabulary.families.iter().map(|&family| (family, OFFSETS));
    CONSTANTS.into_iter().map(|(name, _, _, range)| (name, range)).chain(offsets).collect()
}

pub fn values(genes: &[f32]) -> Vec<f32> {
    let value = |(index, &gene): (usize, &f32)| match CONSTANTS.get(index) {
        Some((_, neutral, step, range)) => {
            (neutral * libm::exp(step * f64::from(gene))).clamp(*range.start(), *range.end())
        }
        None => (OFFSET_STEP * f64::from(gene)).clamp(*OFFSETS.start(), *OFFSETS.end()),
    };
    genes.iter().enumerate().map(|gene| rounded(value(gene) as f32) as f32).collect()
}

/// The inverse of [`values`].
pub fn genes(values: &[f32]) -> impl Iterator<Item = f64> {
    values.iter().enumerate().map(|(index, &value)| match CONSTANTS.get(index) {
        Some((_, neutral, step, _)) => libm::log(f64::from(value) / neutral) / step,
        None => f64::from(value) / OFFSET_STEP,
    })
}

pub fn tuning(values: &[f32]) -> Tuning {
    let (constants, offsets) = values.split_first_chunk().expect("there is a value for each part");
    let [
        shape_sharpness,
        feature_sharpness,
        prior_sharpness,
        exploration,
        bias,
        rave_equivalence,
        rave_visits,
        rave_value,
    ] = *constants;
    Tuning {
        shape_sharpness,
        feature_sharpness,
        prior_sharpness,
        exploration,
        bias,
        rave_equivalence,
        rave_visits,
        rave_value,
        offsets: offsets.to_vec(),
    }
}
