//! Playouts: moves drawn in proportion to the product of their features' factors.
//!
//! What depends on a point's own surroundings is kept for each seat, and worked out again only where the board reports a
//! change. What depends on the last moves is multiplied in for all points at once. Sums have a fixed order, so every
//! processor draws the same moves.

use std::hint::select_unpredictable;

use base::Rng;
use games::Move;
use games::stones::{Choice, NOWHERE, Sight, Stones};

use super::policy::PatternPolicy;
use super::vocabulary::LANES;

#[derive(Clone)]
pub struct Playout<S> {
    pub board: S,
    /// Three rows of a number for each point: each seat's kept factors, and room for running sums.
    factors: Vec<f32>,
    width: usize,
    /// The kept factors that have been changed for one move, as they were.
    saved: Vec<(usize, f32)>,
}

/// A number from 0 to 1, so far below 1 that no product with it rounds up to its other factor.
#[inline(always)]
fn fraction(random_bits: u64) -> f32 {
    (random_bits & 0x3f_ffff) as i32 as f32 / 0x40_0000 as f32
}

impl<S: Stones> Playout<S> {
    pub fn new(board: S, policy: &PatternPolicy) -> Self {
        let width = policy.vocabulary.width;
        let mut playout = Self { board, factors: vec![0.0; 3 * width], width, saved: Vec::new() };
        playout.refresh(policy);
        playout
    }

    /// Brings the mover's kept factors up to date.
    #[inline(always)]
    pub fn refresh(&mut self, policy: &PatternPolicy) {
        let Some(seat) = self.board.mover() else { return };
        let kept = &mut self.factors[seat * self.width..][..self.width];
        let (shapes, shape_factors) = (policy.vocabulary.shapes.numbering(), &policy.shape_factors[..]);
        self.board.refresh(
            #[inline(always)]
            |point, Sight { is_open, shape, tactics }| {
                let factor = |index: usize| policy.tactic_factors[usize::from(tactics[index])];
                let [a, b, c, d] = [factor(0), factor(1), factor(2), factor(3)];
                let factor = shape_factors[shapes(shape)] * ((a * b) * (c * d));
                kept[point] = factor * f32::from(is_open);
            },
        );
    }

    /// The moves that are worth searching, among `legal` if that is given.
    #[inline(always)]
    pub fn list(&self, legal: Option<&[Move]>, choices: &mut Vec<Choice>) {
        choices.clear();
        self.board.choices(choices);
        if let Some(legal) = legal {
            choices.retain(|choice| legal.contains(&choice.chosen));
        }
    }

    #[inline(always)]
    pub fn play(&mut self, choice: Choice) {
        self.close(choice.point.into());
        self.board.play(choice);
    }

    #[inline(always)]
    fn close(&mut self, point: usize) {
        self.factors[point] = 0.0;
        self.factors[self.width + point] = 0.0;
    }

    /// Draws a move in a game that is not over, plays it, and returns its point.
    #[inline(always)]
    pub fn step(&mut self, policy: &PatternPolicy, random_bits: u64) -> usize {
        self.refresh(policy);
        let point = self.draw(policy, random_bits);
        self.close(point);
        self.board.place(point, (random_bits >> 32) as u32);
        point
    }

    /// The same, with no move that would only break a stand-off.
    #[inline(always)]
    pub fn step_without_futile_moves(&mut self, policy: &PatternPolicy, rng: &mut Rng) {
        self.refresh(policy);
        let row = self.board.mover().unwrap_or(0) * self.width;
        let mut passed_over = Vec::new();
        let point = loop {
            let point = self.draw(policy, rng.bits());
            if point == NOWHERE || !self.board.is_futile(point) {
                break point;
            }
            passed_over.push((row + point, std::mem::take(&mut self.factors[row + point])));
        };
        passed_over.into_iter().for_each(|(place, factor)| self.factors[place] = factor);
        self.close(point);
        self.board.place(point, rng.bits() as u32);
    }

    #[inline(always)]
    fn draw(&mut self, policy: &PatternPolicy, random_bits: u64) -> usize {
        let Self { board, factors, width, saved } = self;
        let width = *width;
        let seat = board.mover().unwrap_or(0);
        let (kept, sums) = factors.split_at_mut(2 * width);
        let kept = &mut kept[seat * width..][..width];
        let barred = board.barred();
        let unbarred = std::mem::replace(&mut kept[barred], 0.0);
        board.replies(
            #[inline(always)]
            |point, tactic| {
                saved.push((point, kept[point]));
                kept[point] *= policy.tactic_factors[usize::from(tactic)];
            },
        );

        // The points lie in columns, one for each lane. A column is drawn by its total, and then a point of it.
        let layout = &policy.layouts[policy.vocabulary.layout_of[seat]];
        let rows = policy.vocabulary.rows(board.last_points(), board.room());
        let row = |index: usize| layout[rows[index]..][..width].as_chunks::<LANES>().0;
        let [last, before, zones] = [row(0), row(1), row(2)];
        let sums = sums.as_chunks_mut::<LANES>().0;
        let mut totals = [0.0; LANES];
        for ((((sum, kept), last), before), zones) in
            sums.iter_mut().zip(kept.as_chunks::<LANES>().0).zip(last).zip(before).zip(zones)
        {
            totals = std::array::from_fn(|lane| {
                totals[lane] + kept[lane] * (last[lane] * before[lane] * zones[lane])
            });
            *sum = totals;
        }
        while let Some((point, factor)) = saved.pop() {
            kept[point] = factor;
        }
        kept[barred] = unbarred;

        let mut running = totals;
        for lane in 1..LANES {
            running[lane] += running[lane - 1];
        }
        let draw = fraction(random_bits) * running[LANES - 1];
        let lane = running[..LANES - 1].iter().filter(|&&sum| sum <= draw).count();
        let draw = fraction(random_bits >> 22) * totals[lane % LANES];
        let mut rows_below = [0u32; LANES];
        for sum in sums.iter() {
            rows_below = std::array::from_fn(|lane| rows_below[lane] + u32::from(sum[lane] <= draw));
        }
        let point = LANES * rows_below[lane % LANES] as usize + lane;
        // With no open point the draw falls off the end. Weights that overflow may put it anywhere.
        let is_open = kept.get(point).is_some_and(|&factor| factor > 0.0) & (point != barred);
        select_unpredictable(is_open, point, NOWHERE)
    }
}
