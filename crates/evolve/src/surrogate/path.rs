//! The best guess over the course of a run, in a bounded number of even steps.

use serde::{Deserialize, Serialize};

/// Beyond this many points, every other one is dropped.
const MAX_POINTS: usize = 200;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Waypoint {
    /// How many trials had been asked for, with or without a result.
    pub trials: usize,
    #[serde(with = "crate::packed")]
    pub genes: Vec<f32>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Path {
    earlier: Vec<Waypoint>,
    latest: Waypoint,
    /// The least number of trials between two of the earlier points.
    stride: usize,
}

impl Path {
    pub fn new(start: Vec<f32>) -> Self {
        Self { earlier: Vec::new(), latest: Waypoint { trials: 0, genes: start }, stride: 0 }
    }

    /// Adds the guess after some more trials.
    pub fn add(&mut self, trials: usize, genes: Vec<f32>) {
        let next = Waypoint { trials: self.latest.trials + trials, genes };
        let latest = std::mem::replace(&mut self.latest, next);
        if self.earlier.last().is_none_or(|last| latest.trials >= last.trials + self.stride) {
            self.earlier.push(latest);
        }
        if self.earlier.len() > MAX_POINTS {
            self.earlier = self.earlier.iter().step_by(2).cloned().collect();
            self.stride = self.earlier[1].trials;
        }
    }

    pub fn points(&self) -> Vec<Waypoint> {
        self.earlier.iter().chain([&self.latest]).cloned().collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_path_keeps_its_ends_and_even_steps() {
        let mut path = Path::new(vec![0.0]);
        (0..999).for_each(|_| path.add(5, vec![1.0]));
        let trials: Vec<usize> = path.points().iter().map(|point| point.trials).collect();
        assert_eq!(trials, (0..4995).step_by(40).chain([4995]).collect::<Vec<_>>());
    }
}
