//! A program's ranking of the moves as one more feature. Its scores have no scale, so only their order counts.

use games::Cell;

/// The features that a ranking gives. Moves that tie all take the last of their places.
pub const RANKS: [&str; 8] = [
    "the program's first choice",
    "the program's second choice",
    "the program's third or fourth choice",
    "the program's fifth to eighth choice",
    "the program's better half",
    "the program's worse half",
    "the program's worst quarter",
    "the program's worst tenth",
];

/// A position as a program is shown it.
#[derive(Clone, Default)]
pub struct Scene {
    /// The grid in the mover's view.
    pub cells: Vec<Cell>,
    /// The cells of the last two moves, the earlier first.
    pub log: [Option<usize>; 2],
    /// The cell of each move that places a stone.
    pub targets: Vec<usize>,
}

pub trait Adviser: Send + Sync {
    /// The score of each of the scene's targets.
    fn scores(&self, scene: &Scene) -> Vec<f32>;
}

/// The place among [`RANKS`] of each score.
pub fn ranks(scores: &[f32]) -> impl Iterator<Item = usize> {
    let count = scores.len();
    scores.iter().map(move |score| {
        let better = scores.iter().filter(|&other| other > score).count();
        let worse = scores.iter().filter(|&other| other < score).count();
        match count - worse {
            1 => 0,
            2 => 1,
            3..=4 => 2,
            5..=8 => 3,
            _ if 10 * better >= 9 * count => 7,
            _ if 4 * better >= 3 * count => 6,
            _ if better > worse => 5,
            _ => 4,
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_lone_best_move_is_the_first_choice() {
        let falling: Vec<f32> = (0..20).map(|place| -place as f32).collect();
        assert_eq!(
            ranks(&falling).collect::<Vec<_>>(),
            [0, 1, 2, 2, 3, 3, 3, 3, 4, 4, 5, 5, 5, 5, 5, 6, 6, 6, 7, 7]
        );
        assert_eq!(ranks(&[1.0, 1.0, 0.0]).collect::<Vec<_>>(), [1, 1, 2]);
        assert!(ranks(&[f32::NAN; 20]).all(|rank| rank == 4));
    }
}
