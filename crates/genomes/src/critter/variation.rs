//! The two ways of breeding code have this in common.

use base::Rng;

use super::code::Code;

pub trait Variation: Send + Sync {
    fn random(&self, rng: &mut Rng) -> Code;

    fn cross(&self, parent: Code, donor: &Code, rng: &mut Rng) -> Code;

    fn mutate(&self, parent: Code, rng: &mut Rng) -> Code;

    /// Whether code from outside can be bred from.
    fn admits(&self, code: &Code) -> bool;

    /// What a size penalty counts.
    fn size(&self, code: &Code) -> usize;
}
