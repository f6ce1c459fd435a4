//! What imitation has found, and how it is laid out in genes.
//!
//! The weights follow the tuning among the real genes. The code is the number of large shapes, four words for each,
//! and then the genes of any program.

use evolve::Genes;
use games::stones::SURROUNDINGS;
use search::patterns::{LargeShape, Vocabulary};
use serde::{Deserialize, Serialize};

pub const MAX_WEIGHT: f32 = 30.0;
pub const MAX_LARGE_SHAPES: usize = 2000;

/// Checkpoints store its fields by name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Knowledge {
    /// One for each feature of the vocabulary, and then for each large shape.
    #[serde(with = "evolve::packed")]
    pub(super) weights: Vec<f32>,
    pub(super) large_shapes: Vec<LargeShape>,
    /// The genes of a register program. It is empty where there is none.
    pub(super) program: Vec<u32>,
}

/// A number as a player file has it, and so as it is played with.
pub fn rounded(number: f32) -> f64 {
    (f64::from(number) * 1000.0).round() / 1000.0
}

impl Knowledge {
    pub(super) fn blank(vocabulary: &Vocabulary) -> Self {
        Self {
            weights: vec![0.0; vocabulary.shape_features().end],
            large_shapes: Vec::new(),
            program: Vec::new(),
        }
    }

    /// What genes hold after this many of tuning, if it is whole and sound.
    pub(super) fn of_genes(genes: &Genes, tuned: usize, vocabulary: &Vocabulary) -> Option<Self> {
        let (&count, rest) = genes.code.split_first()?;
        let (shapes, program) = rest.split_at_checked(4 * count as usize)?;
        let word = |low: u32, high: u32| u64::from(high) << 32 | u64::from(low);
        let shape = |&[a, b, c, d]: &[u32; 4]| LargeShape { mask: word(a, b), colours: word(c, d) };
        let large_shapes: Vec<LargeShape> = shapes.as_chunks().0.iter().map(shape).collect();
        let weights = genes.reals.get(tuned..)?;
        let is_tidy = |shape: &LargeShape| {
            *shape
                == shape
                    .conditions()
                    .fold(LargeShape::default(), |tidy, (place, colour)| tidy.with(place, Some(colour)))
                && shape.mask >> (2 * SURROUNDINGS.len()) == 0
        };
        let is_sound = weights.len() == vocabulary.shape_features().end + large_shapes.len()
            && weights[0] == 0.0
            && weights.iter().all(|weight| weight.abs() <= MAX_WEIGHT)
            && large_shapes.len() <= MAX_LARGE_SHAPES
            && large_shapes.iter().all(is_tidy);
        is_sound.then(|| Self { weights: weights.to_vec(), large_shapes, program: program.to_vec() })
    }

    /// The genes of an individual that has this tuning.
    pub(super) fn to_genes(&self, tuning: &[f32]) -> Genes {
        let words = self.large_shapes.iter().flat_map(|shape| [shape.mask, shape.colours]);
        let mut code = vec![self.large_shapes.len() as u32];
        code.extend(words.flat_map(|word| [word as u32, (word >> 32) as u32]));
        code.extend(&self.program);
        Genes { code, ..Genes::from_reals([tuning, &self.weights].concat()) }
    }
}
