//! Shapes that see beyond the 3x3 square. Each asks for certain colours at a few of the surrounding points.

use games::stones::{SURROUNDINGS, Stones, swap_sides};
use serde::{Deserialize, Serialize};

use super::vocabulary::Vocabulary;

/// Both fields have two bits for each of the [`SURROUNDINGS`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct LargeShape {
    /// Both bits are set for the points that it asks about.
    pub mask: u64,
    pub colours: u64,
}

impl LargeShape {
    /// The same shape, which asks for this colour at one of the surroundings, or nothing there.
    #[must_use]
    pub fn with(self, place: usize, colour: Option<u8>) -> Self {
        let bits = 3 << (2 * place);
        match colour {
            Some(colour) => Self {
                mask: self.mask | bits,
                colours: self.colours & !bits | u64::from(colour) << (2 * place),
            },
            None => Self { mask: self.mask & !bits, colours: self.colours & !bits },
        }
    }

    /// The places that it asks about, each with its colour.
    pub fn conditions(self) -> impl Iterator<Item = (usize, u8)> {
        let places = (0..SURROUNDINGS.len()).filter(move |place| self.mask >> (2 * place) & 1 == 1);
        places.map(move |place| (place, (self.colours >> (2 * place) & 3) as u8))
    }

    /// The different shapes that the game's symmetries make of it, in order. The first stands for them all.
    pub fn images(self, vocabulary: &Vocabulary) -> Vec<Self> {
        let image = |permutation: &[usize; SURROUNDINGS.len()]| {
            self.conditions()
                .fold(Self::default(), |image, (place, colour)| image.with(permutation[place], Some(colour)))
        };
        let mut images: Vec<Self> = vocabulary.permutations.iter().map(image).collect();
        images.sort_unstable();
        images.dedup();
        images
    }

    #[inline(always)]
    pub fn fits(self, surroundings: u64) -> bool {
        surroundings & self.mask == self.colours
    }
}

/// The colours of a point's surroundings, as a seat sees them.
#[inline(always)]
pub fn surroundings(board: &impl Stones, vocabulary: &Vocabulary, seat: usize, point: usize) -> u64 {
    let around = vocabulary.lattice.surroundings[seat][point].iter().rev();
    let colours = around.fold(0, |colours, &near| colours << 2 | u64::from(board.colour(near.into())));
    if seat == 0 {
        return colours;
    }
    u64::from(swap_sides((colours >> 32) as u32)) << 32 | u64::from(swap_sides(colours as u32))
}
