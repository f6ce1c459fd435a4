//! Expanding a position: listing its moves and judging where each leads. Every search that thinks is made of this step.
//!
//! A position's *score* is for the owner of the search, the seat that is choosing. With one seat it is the final
//! score that is expected. With more it is the evaluator's output on its fitted [`Scale`], and a finished game
//! scores 0 for a draw and otherwise beyond [`WIN`].

use std::marker::PhantomData;

use games::{FastPaths, Game, Move, Turn};

use crate::guide::Guide;
use crate::meter::Meter;
use crate::placements::PlacementEvaluator;
use crate::scale::Scale;
use crate::value::{MAX_EVAL, Value};
use crate::workspace::Workspace;

/// No estimate scores as much as this, and every win scores more.
pub const WIN: f64 = (1u64 << 40) as f64;
/// What a win's score gains for each sixteenth of a point in its margin. Searches take 1 off for each ply.
const MARGIN_STEP: f64 = 1024.0;
/// Outputs beyond this are compressed, so that they keep their order and stay below a win.
const MAX_PLAIN_SCORE: f64 = 1e6;
/// The evaluator is given at most this many positions at once, so that the clock is read between them.
const MAX_ROWS: usize = 64;
/// For an evaluator that must see the dice, a move is judged by this many rolls,
const ROLLS_TO_JUDGE: u32 = 6;
/// each of which may be followed by this many more before a seat is to move.
pub const MAX_ROLLS_IN_A_ROW: u32 = 16;
/// Successive multiples of this, modulo 1, are spread as evenly as any sequence can be.
pub const GOLDEN_RATIO: f64 = 0.618_033_988_749_894_9;

/// A move, and where it leads.
pub struct Child<S> {
    pub chosen: Move,
    pub score: f64,
    pub is_over: bool,
    /// The position, if it had to be made and was asked for.
    pub state: Option<S>,
}

/// What an expansion gives besides the scores.
#[derive(Clone, Copy, Default)]
pub struct Wanted {
    /// Whether the positions are kept, so that searching them need not play their moves again.
    pub states: bool,
    /// A move to leave out.
    pub without: Option<Move>,
}

pub struct Expander<'a, G: Game, F> {
    pub game: &'a G,
    pub guide: Guide<'a>,
    pub owner: usize,
    pub scale: Scale,
    pub meter: &'a mut Meter,
    /// How many more plies the game may have before it is capped.
    pub plies_left: usize,
    seats: usize,
    /// Turns an output into the evaluator's units.
    per_unit: f64,
    pub work: &'a mut Workspace,
    fast_paths: PhantomData<F>,
}

impl<'a, G: Game, F: FastPaths<G>> Expander<'a, G, F> {
    pub fn new(
        game: &'a G,
        guide: Guide<'a>,
        owner: usize,
        scale: Scale,
        meter: &'a mut Meter,
        work: &'a mut Workspace,
    ) -> Self {
        let seats = game.description().seats.len();
        let per_unit = 1.0 / guide.evaluator.unit();
        Self {
            game,
            guide,
            owner,
            scale,
            meter,
            plies_left: usize::MAX,
            seats,
            per_unit,
            work,
            fast_paths: PhantomData,
        }
    }

    pub fn has_one_seat(&self) -> bool {
        self.seats == 1
    }

    /// 1 if `seat` wants the owner's score high, and -1 if it wants it low.
    #[inline(always)]
    pub fn sign(&self, seat: usize) -> f64 {
        if seat == self.owner { 1.0 } else { -1.0 }
    }

    /// The value that a score stands for.
    #[inline(always)]
    pub fn value(&self, score: f64) -> f64 {
        if self.seats > 1 && score.abs() >= WIN {
            return score.signum();
        }
        Value::of_estimate(score, self.seats).get()
    }

    /// The score that stands for a value.
    #[inline(always)]
    fn score_of(&self, value: f64) -> f64 {
        if self.seats == 1 { value } else { value / (1.0 - value * value).max(1e-8).sqrt() }
    }

    /// The score of a finished game. A wider win is better.
    #[inline(always)]
    pub fn result(&self, state: &G::State) -> f64 {
        if self.seats == 1 {
            return self.game.scores(state)[0];
        }
        score_of_margin(self.game.margin(state, self.owner))
    }

    /// The face that a draw from 0 to 1 falls on.
    #[inline(always)]
    pub fn face(&mut self, state: &G::State, draw: f64) -> Move {
        self.game.random_face(state, draw, &mut self.work.moves)
    }

    /// Appends a child for each sensible move of `seat`. If the meter is late, some may be missing.
    pub fn expand(
        &mut self,
        state: &G::State,
        seat: usize,
        wanted: Wanted,
        children: &mut Vec<Child<G::State>>,
    ) {
        self.work.simd.run(
            #[inline(always)]
            || match self.guide.placement_scorer(seat, self.owner) {
                Some(scorer) if F::placements(self.game, state, true, &mut self.work.placements) => {
                    self.expand_placements(state, scorer, seat, wanted, children);
                }
                _ => self.expand_by_playing(state, seat, wanted, children),
            },
        );
    }

    #[inline(always)]
    fn expand_placements(
        &mut self,
        state: &G::State,
        scorer: &dyn PlacementEvaluator,
        seat: usize,
        wanted: Wanted,
        children: &mut Vec<Child<G::State>>,
    ) {
        scorer.score_placements(&self.work.placements, &mut self.work.gains);
        let Workspace { placements, gains, .. } = &*self.work;
        let sign = self.sign(seat);
        for (index, (&chosen, &gain)) in placements.moves[..placements.count].iter().zip(gains).enumerate() {
            if wanted.without == Some(chosen) {
                continue;
            }
            let is_over = placements.endings >> index & 1 == 1;
            let score = if is_over {
                self.result(&games::child(self.game, state, chosen))
            } else {
                compress(sign * self.scale.apply(f64::from(gain) * self.per_unit))
            };
            children.push(Child { chosen, score, is_over, state: None });
        }
        self.meter.count(placements.count as u64);
    }

    #[inline(always)]
    fn expand_by_playing(
        &mut self,
        state: &G::State,
        seat: usize,
        wanted: Wanted,
        children: &mut Vec<Child<G::State>>,
    ) {
        let first = self.work.moves.len();
        self.game.sensible_moves(state, &mut self.work.moves);
        for index in first..self.work.moves.len() {
            let chosen = self.work.moves[index];
            if wanted.without == Some(chosen) {
                continue;
            }
            let child = games::child(self.game, state, chosen);
            let turn = self.game.turn(&child);
            let score = match turn {
                Turn::Over => self.result(&child),
                Turn::Chance if !self.guide.inputs.afterstates => {
                    self.score_queue(children);
                    self.score_after_rolling(&child, seat)
                }
                _ => {
                    self.work.enqueue(self.game, &child, self.guide.inputs, self.owner, seat, children.len());
                    0.0
                }
            };
            let state = wanted.states.then_some(child);
            children.push(Child { chosen, score, is_over: turn == Turn::Over, state });
            if self.work.rows.len() >= MAX_ROWS {
                self.score_queue(children);
            }
            self.meter.count(1);
            if self.meter.is_late() {
                break;
            }
        }
        self.score_queue(children);
        self.work.moves.truncate(first);
    }

    /// The score of a position that follows a move by `mover`, with no search.
    pub fn judge(&mut self, state: &G::State, mover: usize) -> f64 {
        match self.game.turn(state) {
            Turn::Over => self.result(state),
            _ => {
                let mut only = [Child { chosen: 0, score: 0.0, is_over: false, state: None }];
                self.work.enqueue(self.game, state, self.guide.inputs, self.owner, mover, 0);
                self.score_queue(&mut only);
                only[0].score
            }
        }
    }

    /// The score of the mean value over a few evenly spread rolls, which are the same for every move.
    #[inline(never)]
    fn score_after_rolling(&mut self, state: &G::State, mover: usize) -> f64 {
        let mut total = 0.0;
        for sample in 0..ROLLS_TO_JUDGE {
            if sample > 0 && self.meter.is_late() {
                return self.score_of(total / f64::from(sample));
            }
            let mut rolled = state.clone();
            let mut draw = (f64::from(sample) + 0.5) / f64::from(ROLLS_TO_JUDGE);
            for _ in 0..MAX_ROLLS_IN_A_ROW {
                let face = self.face(&rolled, draw);
                self.game.play(&mut rolled, face);
                if self.game.turn(&rolled) != Turn::Chance {
                    break;
                }
                draw = (draw * f64::from(ROLLS_TO_JUDGE - 1) + GOLDEN_RATIO).fract();
            }
            let score = self.judge(&rolled, mover);
            total += self.value(score);
            self.meter.count(1);
        }
        self.score_of(total / f64::from(ROLLS_TO_JUDGE))
    }

    /// Scores the queued positions, and gives each child its score.
    #[inline(always)]
    fn score_queue(&mut self, children: &mut [Child<G::State>]) {
        let Workspace { batch, rows, outputs, .. } = &mut *self.work;
        if rows.is_empty() {
            return;
        }
        self.guide.evaluator.score(batch, outputs);
        for (row, (&(slot, is_negated), &output)) in rows.iter().zip(&*outputs).enumerate() {
            let output = output * self.per_unit;
            let score = if self.seats == 1 {
                self.guide.inputs.value(batch, row, output, 1).get().clamp(-1e30, 1e30)
            } else {
                compress(if is_negated { -self.scale.apply(output) } else { self.scale.apply(output) })
            };
            children[slot].score = if score.is_nan() { -WIN / 2.0 } else { score };
        }
        self.work.clear_queue();
    }
}

/// The score of a finished game with two or more seats.
#[inline(always)]
pub fn score_of_margin(margin: f64) -> f64 {
    if margin == 0.0 {
        return 0.0;
    }
    (WIN + MARGIN_STEP * (16.0 * margin.abs().min(1e9)).ceil()).copysign(margin)
}

#[inline(always)]
fn compress(score: f64) -> f64 {
    if score.abs() <= MAX_PLAIN_SCORE {
        return score;
    }
    (MAX_PLAIN_SCORE * (1.0 + libm::log(score.abs().min(f64::MAX) / MAX_PLAIN_SCORE))).copysign(score)
}

/// The score that was compressed into this one.
pub fn decompress(score: f64) -> f64 {
    if score.abs() <= MAX_PLAIN_SCORE {
        return score;
    }
    (MAX_PLAIN_SCORE * libm::exp(score.abs() / MAX_PLAIN_SCORE - 1.0)).min(MAX_EVAL).copysign(score)
}
