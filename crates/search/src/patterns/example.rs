//! The moves of a position with their features, to be learned from.

use games::Move;
use games::stones::{Choice, Stones};

use super::advice::Scene;
use super::large::surroundings;
use super::policy::PatternPolicy;
use super::priors::placings;

#[derive(Clone, Default)]
pub struct Example {
    pub moves: Vec<Move>,
    /// The place of a move among those, with one of its features.
    pub features: Vec<(u32, u32)>,
    /// For each move that places a stone, its place and its surroundings.
    pub placings: Vec<(u32, u64)>,
    pub scene: Scene,
}

impl Example {
    /// That of a board that has been refreshed.
    pub(crate) fn new(policy: &PatternPolicy, board: &impl Stones, choices: &[Choice]) -> Self {
        let mut features = Vec::with_capacity(8 * choices.len());
        let mut keep = |index: usize, feature: usize| {
            if feature != 0 {
                features.push((index as u32, feature as u32));
            }
        };
        policy.quick_features(board, choices, &mut keep);
        policy.dear_features(board, choices, &mut keep);
        let seat = board.mover().unwrap_or(0);
        let placing = |(index, point)| (index as u32, surroundings(board, &policy.vocabulary, seat, point));
        Self {
            moves: choices.iter().map(|choice| choice.chosen).collect(),
            features,
            placings: placings(choices).map(placing).collect(),
            scene: policy.scene(board, choices),
        }
    }
}
