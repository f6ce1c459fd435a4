//! A model as searches use it.

use crate::evaluator::{Evaluator, Inputs, Viewpoint};
use crate::placements::PlacementEvaluator;

/// A model, with its inputs looked up once.
#[derive(Clone, Copy)]
pub struct Guide<'a> {
    pub evaluator: &'a dyn Evaluator,
    pub inputs: &'a Inputs,
    pub placements: Option<&'a dyn PlacementEvaluator>,
    pub samples: Option<u32>,
}

impl<'a> Guide<'a> {
    /// The fast path of the evaluator, if it can score the placements of `mover` in a search for `owner`.
    #[inline(always)]
    pub fn placement_scorer(&self, mover: usize, owner: usize) -> Option<&'a dyn PlacementEvaluator> {
        let shows_the_mover = match self.inputs.viewpoint {
            Viewpoint::Waiting => true,
            Viewpoint::Own => mover == owner,
            Viewpoint::First => mover == 0,
        };
        self.placements.filter(|_| shows_the_mover)
    }
}
