//! An n-tuple network plays by its weights rounded to 16 bits, so a past champion needs no more than those.

use std::any::Any;

use evolve::Genes;
use genomes::ntuple::Network;
use genomes::quantise::{quantise, to_real};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use train::TrainConfig;

/// Genes as a row holds them.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum StoredGenes {
    Rounded(Rounded),
    Exact(Genes),
}

#[derive(Serialize, Deserialize)]
pub struct Rounded {
    /// The genes without their reals.
    rest: Genes,
    scale: f64,
    /// A 32-bit word for each real, the form that a blob compresses best.
    integers: ByteBuf,
}

impl StoredGenes {
    /// The smallest form of some genes that gives the same player.
    pub fn of_player(genes: &Genes, config: &TrainConfig) -> Self {
        if !(&*config.model(genes) as &dyn Any).is::<Network>() {
            return Self::Exact(genes.clone());
        }
        let (integers, scale) = quantise(&genes.reals);
        let rounded = Rounded {
            rest: Genes { reals: Vec::new(), ..genes.clone() },
            scale,
            integers: ByteBuf::from(integers.iter().copied().flat_map(to_word).collect::<Vec<u8>>()),
        };
        // Rounding can carry the largest weight over the recipe's limit, or to another scale.
        let restored = rounded.genes();
        if config.representation.admits(&restored) && quantise(&restored.reals) == (integers, scale) {
            Self::Rounded(rounded)
        } else {
            Self::Exact(genes.clone())
        }
    }

    pub fn into_genes(self) -> Genes {
        match self {
            Self::Rounded(rounded) => rounded.genes(),
            Self::Exact(genes) => genes,
        }
    }
}

impl Rounded {
    fn genes(&self) -> Genes {
        let words = self.integers.as_chunks().0.iter();
        Genes {
            reals: words.map(|&word| to_real(from_word(word), self.scale)).collect(),
            ..self.rest.clone()
        }
    }
}

/// Zigzag coding: the sign is the lowest bit, so a small integer of either sign has only zeros above its first byte.
fn to_word(integer: i16) -> [u8; 4] {
    u32::from((integer << 1 ^ integer >> 15) as u16).to_le_bytes()
}

fn from_word(word: [u8; 4]) -> i16 {
    let zigzag = u32::from_le_bytes(word) as u16;
    (zigzag >> 1 ^ (zigzag & 1).wrapping_neg()) as i16
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_integer_comes_back() {
        assert!((i16::MIN..=i16::MAX).all(|integer| from_word(to_word(integer)) == integer));
    }
}
