//! What an island's learning keeps from one generation to the next. Checkpoints store its fields by name.

use std::collections::VecDeque;
use std::sync::Arc;

use arena::episode::Episode;
use base::Rng;
use genomes::learning::StepHistory;
use genomes::ntuple::evolution::Matching;
use serde::{Deserialize, Serialize};

use crate::policy_gradient::CriticState;

/// The replay buffer holds at most about this many numbers. Each takes four bytes in memory, and about one on disk.
const MAX_BUFFER_SIZE: usize = 6_000_000;
/// About how many games the mean length of a game is taken over.
const LENGTH_WINDOW: u64 = 50;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Memory {
    pub(super) buffer: ReplayBuffer,
    pub(super) history: Arc<StepHistory>,
    /// The largest result of any game so far, or the largest weight before any learning if that is larger.
    pub(super) scale: f64,
    /// How often learning has diverged.
    pub divergences: u64,
    #[serde(skip_serializing_if = "CriticState::is_empty")]
    pub(super) critic: Arc<CriticState>,
}

impl Memory {
    /// For weights that begin afresh, which steps that have adapted to the old ones would hardly move.
    pub fn forget_steps(&mut self) {
        self.history = Arc::default();
    }

    /// For weights that have changed their shape.
    pub fn follow(&mut self, matching: &Matching) {
        self.history = Arc::new(matching.apply_to_history(&self.history));
    }
}

/// The newest half of all the episodes so far, as far as there is room.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct ReplayBuffer {
    /// The oldest first.
    episodes: VecDeque<Arc<Episode>>,
    /// The sum of their sizes.
    size: usize,
    /// How many episodes have ever been added.
    added: u64,
    /// A running mean of their numbers of moves.
    mean_length: f64,
}

/// What is kept of an episode: its number of moves, and itself if it may be replayed.
#[derive(Clone)]
pub struct Memento {
    pub length: usize,
    pub episode: Option<Arc<Episode>>,
}

impl ReplayBuffer {
    pub fn add(&mut self, Memento { length, episode }: Memento) {
        self.added += 1;
        self.mean_length += (length as f64 - self.mean_length) / self.added.min(LENGTH_WINDOW) as f64;
        let Some(episode) = episode else { return };
        self.size += episode.size();
        self.episodes.push_back(episode);
        while self.episodes.len() as u64 > self.added.div_ceil(2) || self.size > MAX_BUFFER_SIZE {
            let Some(oldest) = self.episodes.pop_front() else { break };
            self.size -= oldest.size();
        }
    }

    /// About how many moves the latest games had, once there has been one.
    pub fn mean_length(&self) -> Option<f64> {
        (self.added > 0).then_some(self.mean_length.max(1.0))
    }

    /// Random episodes that have this many moves in all, on average.
    pub fn sample(&self, moves: u64, rng: &mut Rng) -> Vec<Arc<Episode>> {
        let Some(length) = self.mean_length().filter(|_| !self.episodes.is_empty()) else {
            return Vec::new();
        };
        let count = (moves as f64 / length + rng.unit()) as usize;
        (0..count).map(|_| self.episodes[rng.below(self.episodes.len())].clone()).collect()
    }
}

#[cfg(test)]
mod tests {
    use search::Batch;

    use super::*;

    #[test]
    fn it_keeps_the_newest_half_as_far_as_there_is_room() {
        let kept = |cells: usize| {
            let mut buffer = ReplayBuffer::default();
            for game in 0..10 {
                let batch = Batch { cells: vec![0; cells], ..Batch::default() };
                let episode = Episode { batch, result: game.into(), ..Episode::default() };
                buffer.add(Memento { length: 0, episode: Some(Arc::new(episode)) });
            }
            buffer.episodes.iter().map(|episode| episode.result).collect::<Vec<_>>()
        };
        assert_eq!(kept(1), [5.0, 6.0, 7.0, 8.0, 9.0]);
        assert_eq!(kept(MAX_BUFFER_SIZE / 2), [8.0, 9.0]);
    }
}
