//! The features of the moves of a position, and the priors that they give.

use base::simd::Simd;
use games::Cell;
use games::stones::{Choice, NOWHERE, OFF_BOARD, Stones};

use super::advice::{Scene, ranks};
use super::large::surroundings;
use super::policy::PatternPolicy;

/// Which features are looked for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Detail {
    /// Those that playouts have.
    Quick,
    /// Also the large shapes, the dear tactics and the program's advice.
    Full,
}

/// Turns sums of weights into chances.
#[inline(always)]
pub fn softmax(sums: &mut [f32]) {
    let highest =
        sums.iter().copied().fold(f32::MIN, |highest, sum| if sum > highest { sum } else { highest });
    for sum in sums.iter_mut() {
        // (1 + x / 256) to the power 256 is near enough to e to the x, runs on vectors, and is the same everywhere.
        let mut power = 1.0 + (*sum - highest).max(-30.0) / 256.0;
        for _ in 0..8 {
            power *= power;
        }
        *sum = power;
    }
    let share = 1.0 / sums.iter().sum::<f32>();
    sums.iter_mut().for_each(|sum| *sum *= share);
}

/// The moves that place a stone, each with its place among the choices.
pub(super) fn placings(choices: &[Choice]) -> impl Iterator<Item = (usize, usize)> {
    choices.iter().map(|choice| usize::from(choice.point)).enumerate().filter(|&(_, point)| point != NOWHERE)
}

impl PatternPolicy {
    /// The chance of each choice on a board that has been refreshed.
    #[inline(always)]
    pub(crate) fn priors(
        &self,
        board: &impl Stones,
        choices: &[Choice],
        detail: Detail,
        priors: &mut Vec<f32>,
    ) {
        priors.clear();
        priors.resize(choices.len(), 0.0);
        let (sums, weights) = (&mut priors[..], &self.weights[..]);
        self.quick_features(
            board,
            choices,
            #[inline(always)]
            |index, feature| sums[index] += weights[feature],
        );
        if detail == Detail::Full {
            self.dear_features(board, choices, &mut |index, feature| priors[index] += self.weights[feature]);
        }
        priors.iter_mut().for_each(|sum| *sum *= self.tuning.prior_sharpness);
        softmax(priors);
    }

    /// Reports the place of a choice with each of its features that playouts have too. Some may be 0.
    #[inline(always)]
    pub(super) fn quick_features(
        &self,
        board: &impl Stones,
        choices: &[Choice],
        mut report: impl FnMut(usize, usize),
    ) {
        let vocabulary = &*self.vocabulary;
        let layout = &vocabulary.layouts[vocabulary.layout_of[board.mover().unwrap_or(0)]];
        let rows = vocabulary.rows(board.last_points(), board.room());
        let first_shape = vocabulary.names.len();
        for (index, choice) in choices.iter().enumerate() {
            let point = usize::from(choice.point);
            if point == NOWHERE {
                report(index, vocabulary.elsewhere);
                continue;
            }
            let sight = board.sight(point);
            let shape = vocabulary.shapes.number(sight.shape);
            let plain = usize::from(vocabulary.shapes.plain[shape]);
            report(index, first_shape + plain);
            report(index, if shape == plain { 0 } else { first_shape + shape });
            for tactic in sight.tactics {
                report(index, tactic.into());
            }
            for row in rows {
                report(index, layout[row + point].into());
            }
        }
        board.replies(|point, tactic| {
            if let Some(index) = choices.iter().position(|choice| usize::from(choice.point) == point) {
                report(index, tactic.into());
            }
        });
    }

    /// The same for the rest of the features.
    #[inline(never)]
    pub(super) fn dear_features(
        &self,
        board: &impl Stones,
        choices: &[Choice],
        report: &mut dyn FnMut(usize, usize),
    ) {
        let vocabulary = &*self.vocabulary;
        let seat = board.mover().unwrap_or(0);
        let first_large = vocabulary.shape_features().end;
        Simd::detect().run(
            #[inline(always)]
            || {
                for (index, &choice) in choices.iter().enumerate() {
                    board.consequences(choice, |tactic| report(index, tactic.into()));
                }
                for (index, point) in placings(choices).filter(|_| !self.images.is_empty()) {
                    let around = surroundings(board, vocabulary, seat, point);
                    for (shape, images) in self.images.iter().enumerate() {
                        if images.iter().fold(false, |fits, image| fits | image.fits(around)) {
                            report(index, first_large + shape);
                        }
                    }
                }
            },
        );
        if let Some(adviser) = &self.adviser {
            let scores = adviser.scores(&self.scene(board, choices));
            for ((index, _), rank) in placings(choices).zip(ranks(&scores)) {
                report(index, vocabulary.advice.start + rank);
            }
        }
    }

    pub(super) fn scene(&self, board: &impl Stones, choices: &[Choice]) -> Scene {
        let lattice = &self.vocabulary.lattice;
        let seat = board.mover().unwrap_or(0);
        let piece = |&point: &u16| -> Cell {
            match board.colour(point.into()) {
                0 | OFF_BOARD => 0,
                colour if usize::from(colour) == 1 + seat => 1,
                _ => 1 + self.vocabulary.kinds,
            }
        };
        let cell = |point: usize| lattice.cell_of[seat][point].map(usize::from);
        let [last, before] = board.last_points();
        Scene {
            cells: lattice.point_of[seat].iter().map(piece).collect(),
            log: [cell(before), cell(last)],
            targets: placings(choices).map(|(_, point)| cell(point).unwrap_or(0)).collect(),
        }
    }
}
