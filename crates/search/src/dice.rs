//! How search meets dice: every face while that is affordable, and otherwise a sample of them (sparse sampling:
//! Kearns, Mansour and Ng, 2002).
//!
//! Samples are stratified over the faces' weights, and rival moves get the same ones, so that luck hardly decides
//! between them.

use base::Stream;
use games::{Game, Move, Turn};

/// A search that samples judges about this many positions a move, unless its agent says otherwise.
pub const USUAL_SAMPLES: u32 = 16_384;
/// A search that expands every face gives way to sampling once it has rolled this many.
pub const MAX_EXACT_FACES: u64 = 250_000;
/// A search is tried with this many faces before its size is estimated, since most need no more.
pub const FEW_FACES: u64 = 256;
/// Where a search that thinks samples a roll, the evaluator's estimate before it counts as this many samples.
pub const TRUST: f64 = 8.0;
/// How many random lines of play the size of a search is estimated from.
const PROBES: usize = 5;

/// The state of one search's dealings with dice.
#[derive(Clone, Copy)]
pub struct Dice {
    /// How many outcomes of the rolls between two moves are looked at.
    pub outcomes: f64,
    /// How many more faces may be rolled. At 0 the search has been given up.
    pub faces_left: u64,
    /// Decides the next sample. It depends on the rolls so far, and not on the moves.
    pub stream: Stream,
}

impl Dice {
    /// Every face, up to this many in all.
    pub fn exact(faces: u64) -> Self {
        Self { outcomes: f64::INFINITY, faces_left: faces, stream: Stream::new(0) }
    }

    /// As many outcomes as keep a search of `depth` plies, with about `width` moves each and `turns` turns of the
    /// dice among them, to about `samples` positions.
    pub fn sampled(samples: u32, width: usize, depth: u32, turns: u32, random_bits: u32) -> Self {
        let for_dice = f64::from(samples) / libm::pow(width as f64, depth.into());
        Self {
            outcomes: libm::pow(for_dice, 1.0 / f64::from(turns.max(1))).max(1.0),
            faces_left: u64::MAX,
            stream: Stream::new(random_bits.into()).purpose("samples"),
        }
    }
}

/// Replaces the weights of a roll's faces by those of a sample, if there are more faces than `outcomes`.
///
/// That many points are spread evenly over the total weight, and a face weighs as many points as fall on it.
pub fn sample(weights: &mut [f64], outcomes: f64, stream: Stream) {
    if weights.len() as f64 <= outcomes {
        return;
    }
    let points = outcomes.floor();
    let total: f64 = weights.iter().sum();
    let offset = stream.rng().unit();
    let mut so_far = 0.0;
    let mut points_so_far = 0.0;
    for weight in weights {
        so_far += *weight;
        let reached = (so_far / total * points + offset).floor().min(points);
        *weight = reached - points_so_far;
        points_so_far = reached;
    }
}

/// The faces that `count` evenly spread draws fall on, each with how many do. It asks for no face's odds.
pub fn sample_faces(count: u32, stream: Stream, mut face_at: impl FnMut(f64) -> Move) -> Vec<(Move, f64)> {
    let offset = stream.rng().unit();
    let mut faces: Vec<(Move, f64)> = Vec::new();
    for index in 0..count {
        let face = face_at((f64::from(index) + offset) / f64::from(count));
        match faces.last_mut() {
            Some((last, draws)) if *last == face => *draws += 1.0,
            _ => faces.push((face, 1.0)),
        }
    }
    faces
}

/// About how many positions an exact search from `state` would judge: the median over a few random lines of the
/// product of their choices (Knuth, 1975). It follows at most `max_rolls` rolls in a row.
pub fn typical_size<G: Game>(game: &G, state: &G::State, depth: u32, max_rolls: u32) -> f64 {
    let mut rng = Stream::new(0).purpose("probes").rng();
    let mut moves = Vec::new();
    let mut sizes = [1.0; PROBES];
    for size in &mut sizes {
        let mut state = state.clone();
        let mut plies = 0;
        let mut rolls = 0;
        loop {
            match game.turn(&state) {
                Turn::Seat(_) if plies < depth => (plies, rolls) = (plies + 1, 0),
                Turn::Chance if rolls < max_rolls => rolls += 1,
                _ => break,
            }
            moves.clear();
            game.sensible_moves(&state, &mut moves);
            // After a fault there may be no move.
            if moves.is_empty() {
                break;
            }
            *size *= moves.len() as f64;
            game.play(&mut state, *rng.pick(&moves));
        }
    }
    sizes.sort_by(f64::total_cmp);
    sizes[PROBES / 2]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sample_is_unbiased_and_no_face_is_off_by_a_whole_point() {
        let odds = [1.0, 30.0, 4.0, 4.0, 0.5, 10.5];
        let mut totals = [0.0; 6];
        for trial in 0..4000 {
            let mut weights = odds;
            sample(&mut weights, 5.9, Stream::new(trial));
            assert_eq!(weights.iter().sum::<f64>(), 5.0);
            for ((total, points), odds) in totals.iter_mut().zip(weights).zip(odds) {
                assert!((points - odds / 10.0).abs() < 1.0);
                *total += points / 4000.0;
            }
        }
        assert!(
            totals.iter().zip(odds).all(|(total, odds)| (total - odds / 10.0).abs() < 0.02),
            "{totals:?}"
        );
    }
}
