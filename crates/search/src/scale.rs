//! What an evaluator's outputs mean. `calibration` finds that out.

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scale {
    /// The output that stands for an even game.
    pub offset: f64,
    /// One over the temperature.
    pub gain: f64,
    /// By how much one more move typically changes a score.
    pub step: f64,
    /// The margin of every win, in a game that seems to have only the one.
    pub only_margin: Option<f64>,
}

impl Scale {
    /// For outputs that were learned from results.
    pub const LEARNED: Self = Self { offset: 0.0, gain: 1.0, step: 0.15, only_margin: None };

    /// The score of an output, which is in the evaluator's units.
    #[inline(always)]
    pub fn apply(self, output: f64) -> f64 {
        (output - self.offset) * self.gain
    }
}
