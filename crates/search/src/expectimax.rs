//! Expectimax by iterative deepening, for games with dice or with one seat.
//!
//! Only the few moves that look best are followed. A roll with many faces is sampled (Kearns, Mansour and Ng, 2002),
//! evenly and alike for rival moves. A sample is noisy, so its mean is drawn towards the evaluator's own estimate of
//! the position before the roll. Each iteration takes more samples, or one more ply. With more than two seats, all
//! others play against the owner.

use base::{Rng, Stream};
use games::{FastPaths, Game, Turn};

use crate::analysis::{Analysis, RatedMove};
use crate::dice::{self, TRUST};
use crate::expansion::{Child, Expander, MAX_ROLLS_IN_A_ROW, WIN, Wanted};

const MAX_DEPTH: u32 = 100;
/// The samples of a line's first roll grow by this factor, from the first number to the second, before a ply is added.
const GROWTH: f64 = 4.0;
const FIRST_SAMPLES: f64 = 8.0;
const MAX_SAMPLES: f64 = 512.0;
/// Later rolls get fewer, but at least this many.
const MIN_SAMPLES: f64 = 4.0;
/// For each ply to go, one more move is followed, if it is within this many more steps of the best.
const MARGIN: f64 = 0.5;

pub struct Expectimax<'a, G: Game, F> {
    expander: Expander<'a, G, F>,
    /// How many outcomes are looked at for any roll but the first of a line.
    later_samples: f64,
    /// Whether this iteration has left out any face, and whether it has stopped short of the end anywhere.
    has_sampled: bool,
    has_estimated: bool,
}

/// Where a position lies in the search.
#[derive(Clone, Copy)]
struct Place {
    /// The moves still to be searched.
    depth: u32,
    /// How many outcomes the next roll may look at.
    samples: f64,
    /// Decides the next sample. It depends on the rolls so far, and not on the moves.
    stream: Stream,
}

impl<'a, G: Game, F: FastPaths<G>> Expectimax<'a, G, F> {
    pub fn new(expander: Expander<'a, G, F>) -> Self {
        Self { expander, later_samples: 1.0, has_sampled: false, has_estimated: false }
    }

    /// Deepens until the meter is spent, or `max_depth` is done. Without `shuffler`, the first of equal moves is chosen.
    pub fn think(
        &mut self,
        state: &G::State,
        stream: Stream,
        shuffler: Option<&mut Rng>,
        max_depth: Option<u32>,
        rates_moves: bool,
    ) -> Analysis {
        let owner = self.expander.owner;
        let mut children = Vec::new();
        self.expander.expand(state, owner, Wanted { states: true, without: None }, &mut children);
        if let Some(rng) = shuffler {
            rng.shuffle(&mut children);
        }
        children.sort_by(|a, b| b.score.total_cmp(&a.score));
        let mut values: Vec<f64> = children.iter().map(|child| self.expander.value(child.score)).collect();
        let mut followed = children.len();
        let wins_at_once =
            !self.expander.has_one_seat() && children.first().is_some_and(|best| best.score >= WIN);
        let mut analysis = Analysis { depth: Some(1), is_proven: wins_at_once, ..Analysis::default() };
        let mut place = Place { depth: 1, samples: FIRST_SAMPLES, stream };
        while place.depth < max_depth.unwrap_or(MAX_DEPTH)
            && !analysis.is_proven
            && (children.len() > 1 || rates_moves)
        {
            self.later_samples = (place.samples / FIRST_SAMPLES).max(MIN_SAMPLES);
            self.has_sampled = false;
            self.has_estimated = false;
            // The root widens with the samples too, since they make closer moves worth telling apart.
            let width = self.width(&children, 1.0, place.depth + 2 * (place.samples as u32).ilog2() / 3);
            let deeper: Vec<f64> =
                children[..width].iter().map(|child| self.value_of(state, child, place)).collect();
            if self.expander.meter.is_spent() {
                break;
            }
            values[..width].copy_from_slice(&deeper);
            followed = width;
            analysis.depth = Some(place.depth + 1);
            analysis.is_proven = !self.has_sampled && !self.has_estimated;
            place = if self.has_sampled && place.samples < MAX_SAMPLES {
                Place { samples: GROWTH * place.samples, ..place }
            } else {
                Place { depth: place.depth + 1, samples: GROWTH * FIRST_SAMPLES, stream }
            };
        }
        let known = (0..children.len()).filter(|&index| index < followed || children[index].is_over);
        let best = known.reduce(|best, index| if values[index] > values[best] { index } else { best });
        let Some(best) = best else { return analysis };
        analysis.choice = Some(children[best].chosen);
        analysis.line = vec![children[best].chosen];
        analysis.nodes = Some(self.expander.meter.judged());
        if rates_moves {
            // A move that was not followed keeps its distance behind the one that looked best.
            let change = values[0] - self.expander.value(children[0].score);
            let least = if self.expander.has_one_seat() { f64::NEG_INFINITY } else { -1.0 };
            for (value, _) in
                values.iter_mut().zip(&children).skip(followed).filter(|(_, child)| !child.is_over)
            {
                *value = (*value + change).max(least);
            }
            analysis.moves = children
                .iter()
                .zip(values)
                .map(|(child, value)| RatedMove::of_value(child.chosen, value))
                .collect();
        }
        analysis
    }

    /// How many of these moves, which are in order, are worth following with `depth` plies to go.
    fn width(&mut self, children: &[Child<G::State>], sign: f64, depth: u32) -> usize {
        let margin = self.expander.scale.step * MARGIN * f64::from(1 + depth);
        let is_near = |child: &&Child<_>| sign * (children[0].score - child.score) <= margin;
        let width = children.iter().take(1 + depth as usize).take_while(is_near).count();
        self.has_estimated |= children[width..].iter().any(|child| !child.is_over);
        width
    }

    /// The value of a child of `parent`.
    fn value_of(&mut self, parent: &G::State, child: &Child<G::State>, place: Place) -> f64 {
        let estimate = self.expander.value(child.score);
        match &child.state {
            _ if child.is_over => estimate,
            Some(state) => self.value(state, Some(estimate), place, 0),
            None => {
                self.value(&games::child(self.expander.game, parent, child.chosen), Some(estimate), place, 0)
            }
        }
    }

    /// The value of a position that follows `rolls` rolls in a row. Once the meter is spent it means nothing.
    fn value(&mut self, state: &G::State, estimate: Option<f64>, place: Place, rolls: u32) -> f64 {
        self.expander.meter.count(1);
        match self.expander.game.turn(state) {
            _ if self.expander.meter.is_spent() => 0.0,
            Turn::Seat(seat) => self.best_reply(state, seat, place, rolls),
            Turn::Chance if rolls < MAX_ROLLS_IN_A_ROW => self.average(state, estimate, place, rolls),
            turn => {
                self.has_estimated |= turn != Turn::Over;
                let score = self.expander.judge(state, self.expander.owner);
                self.expander.value(score)
            }
        }
    }

    fn best_reply(&mut self, state: &G::State, seat: usize, place: Place, rolls: u32) -> f64 {
        let sign = self.expander.sign(seat);
        let mut children = Vec::new();
        self.expander.expand(state, seat, Wanted { states: place.depth > 1, without: None }, &mut children);
        // After a fault there may be no move.
        if children.is_empty() {
            return 0.0;
        }
        if place.depth == 1 {
            self.has_estimated |= children.iter().any(|child| !child.is_over);
            let best = children.iter().map(|child| sign * child.score).fold(f64::NEG_INFINITY, f64::max);
            return self.expander.value(sign * best);
        }
        children.sort_by(|a, b| (sign * b.score).total_cmp(&(sign * a.score)));
        let samples = if rolls > 0 { self.later_samples } else { place.samples };
        let below = Place { depth: place.depth - 1, samples, ..place };
        let width = self.width(&children, sign, below.depth);
        let mut best = f64::NEG_INFINITY;
        for (index, child) in children.iter().enumerate() {
            if index < width || child.is_over {
                best = best.max(sign * self.value_of(state, child, below));
            }
        }
        sign * best
    }

    /// The mean value over the faces of the dice, or over a sample of them.
    fn average(&mut self, state: &G::State, estimate: Option<f64>, place: Place, rolls: u32) -> f64 {
        let game = self.expander.game;
        let mut faces = Vec::new();
        game.moves(state, &mut faces);
        let has_sampled_elsewhere =
            std::mem::replace(&mut self.has_sampled, faces.len() as f64 > place.samples);
        let weighted = if self.has_sampled {
            dice::sample_faces(place.samples as u32, place.stream, |draw| self.expander.face(state, draw))
        } else {
            faces.into_iter().map(|face| (face, game.odds(state, face))).collect()
        };
        let total: f64 = weighted.iter().map(|&(_, weight)| weight).sum();
        let mut mean = 0.0;
        for (&(face, weight), index) in weighted.iter().zip(0..).filter(|(face, _)| face.1 > 0.0) {
            if self.expander.meter.is_spent() {
                break;
            }
            // Rolls in a row share the outcomes that they may look at.
            let samples = (place.samples * weight / total).max(1.0);
            let below = Place { samples, stream: place.stream.at(index), ..place };
            mean += weight / total
                * self.value(&games::child(self.expander.game, state, face), None, below, rolls + 1);
        }
        if let Some(estimate) =
            estimate.filter(|_| self.has_sampled && self.expander.guide.inputs.afterstates)
        {
            mean += (estimate - mean) * TRUST / (TRUST + place.samples);
        }
        self.has_sampled |= has_sampled_elsewhere;
        mean
    }
}
