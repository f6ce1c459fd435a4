//! The search itself, and its nodes at which a seat moves.

use std::marker::PhantomData;

use base::Stream;
use games::{FastPaths, Game, Move, Turn};

use crate::analysis::RatedMove;
use crate::guide::Guide;
use crate::lookahead::{Lookahead, Ties};
use crate::placements::{PlacementEvaluator, Ranker, pick};
use crate::value::{MAX_EVAL, Value, any_best};
use crate::workspace::Workspace;

/// Where ranks are outputs, a won game ranks at least this high.
const WIN: f64 = 1e200;

pub struct AlphaBeta<'a, G: Game, F> {
    pub(super) game: &'a G,
    pub(super) guide: Guide<'a>,
    pub(super) lookahead: Lookahead,
    owner: usize,
    pub(super) work: &'a mut Workspace,
    fast_paths: PhantomData<F>,
}

impl<'a, G: Game, F: FastPaths<G>> AlphaBeta<'a, G, F> {
    #[inline(always)]
    pub fn new(
        game: &'a G,
        guide: Guide<'a>,
        lookahead: Lookahead,
        owner: usize,
        work: &'a mut Workspace,
    ) -> Self {
        Self { game, guide, lookahead, owner, work, fast_paths: PhantomData }
    }

    /// One of the best moves. `random_bits` breaks ties.
    #[inline(always)]
    pub fn choose(&mut self, state: &G::State, random_bits: u32) -> Move {
        if self.lookahead.mistakes > 0 {
            return self.choose_carelessly(state, random_bits);
        }
        let tiebreak = if self.lookahead.ties == Ties::First { 0 } else { random_bits };
        // One ply over placements is where nearly all breeding time goes, so it stays in integers.
        if self.lookahead.depth == 1
            && let Some(scorer) = self.guide.placement_scorer(self.owner, self.owner)
        {
            let best = self.best_placements(state, scorer);
            if best != 0 {
                return self.work.placements.moves[self.work.simd.any_bit(best, tiebreak) & 63];
            }
        }
        self.choose_by_search(state, random_bits, tiebreak)
    }

    /// A bit for each of the best of the workspace's placements, or none where it takes a search to tell.
    #[inline(always)]
    fn best_placements(&mut self, state: &G::State, scorer: &dyn PlacementEvaluator) -> u64 {
        let game = self.game;
        let endings = self.lookahead.endings;
        let Workspace { simd, placements, gains, batch, .. } = &mut *self.work;
        let simd = *simd;
        match scorer.ranker(game.clock(state, &mut batch.spare) + 1) {
            Some(Ranker::Squares(squares)) => pick::<G, F>(
                simd,
                game,
                state,
                endings,
                &mut placements.moves,
                #[inline(always)]
                |_, cell, turned| squares.gain(cell, turned),
            ),
            Some(Ranker::Pairs(pairs)) => pick::<G, F>(
                simd,
                game,
                state,
                endings,
                &mut placements.moves,
                #[inline(always)]
                move |pieces, cell, turned| pairs.gain(simd, pieces, cell, turned),
            ),
            None if !F::placements(game, state, endings, placements) => 0,
            None if placements.count == 1 => 1,
            None if placements.endings != 0 => 0,
            None => {
                scorer.score_placements(placements, gains);
                simd.highest(gains, placements.count)
            }
        }
    }

    /// Each move is as likely as the next better one, times the rate of mistakes.
    #[cold]
    fn choose_carelessly(&mut self, state: &G::State, random_bits: u32) -> Move {
        let mut rated = self.rate(state, random_bits);
        let mut rng = Stream::new(random_bits.into()).rng();
        rng.shuffle(&mut rated);
        rated.sort_by(|a, b| b.1.total_cmp(&a.1));
        let odds =
            std::iter::successors(Some(1.0), |odds| Some(odds * f64::from(self.lookahead.mistakes) / 100.0));
        let odds: Vec<f64> = odds.take(rated.len().max(1)).collect();
        rated.get(rng.weighted(&odds)).map_or(0, |&(chosen, _)| chosen)
    }

    /// The evaluator's output for a position that the owner's move has led to.
    pub fn static_eval(&mut self, state: &G::State) -> f64 {
        let viewer = self.guide.inputs.viewer(self.game, state, self.owner, self.owner);
        self.work.batch.push_after(self.game, state, self.owner, viewer, self.guide.inputs);
        self.guide.evaluator.score(&self.work.batch, &mut self.work.outputs);
        self.work.batch.clear();
        bounded(self.work.outputs.pop().unwrap_or(f64::NAN), viewer != self.owner)
    }

    fn choose_by_search(&mut self, state: &G::State, random_bits: u32, tiebreak: u32) -> Move {
        // A forced pass is common enough to be worth not judging.
        if self.guide.placements.is_some() {
            self.list_moves(state);
            let only = (self.work.moves.len() == 1).then(|| self.work.moves[0]);
            self.truncate(0);
            if let Some(only) = only {
                return only;
            }
        }
        self.search_root(state, random_bits, false);
        let chosen = self.work.moves.get(any_best(&self.work.values, tiebreak)).copied().unwrap_or(0);
        self.truncate(0);
        chosen
    }

    /// Every sensible move with its exact rank.
    pub fn rate(&mut self, state: &G::State, random_bits: u32) -> Vec<(Move, f64)> {
        self.search_root(state, random_bits, true);
        self.work.moves.drain(..).zip(self.work.values.drain(..)).collect()
    }

    /// The same, as people are shown it.
    pub fn rate_moves(&mut self, state: &G::State, random_bits: u32) -> Vec<RatedMove> {
        let ranks = self.rate(state, random_bits);
        let rated = |(chosen, rank)| RatedMove {
            chosen,
            rank: self.in_units(rank),
            value: Some(self.value_of(rank)),
            visits: None,
        };
        ranks.into_iter().map(rated).collect()
    }

    /// `first`, and then the best replies to it, up to the depth of the search or any dice.
    pub fn expected_line(&mut self, state: &G::State, first: Move) -> Vec<Move> {
        let mut line = vec![first];
        let mut state = games::child(self.game, state, first);
        let mut moves = Vec::new();
        for depth in (1..self.lookahead.depth).rev() {
            let Turn::Seat(seat) = self.game.turn(&state) else { break };
            let sign = if seat == self.owner { 1.0 } else { -1.0 };
            moves.clear();
            self.game.sensible_moves(&state, &mut moves);
            self.work.dice.faces_left = u64::MAX;
            let mut ranks = Vec::new();
            for &reply in &moves {
                let child = games::child(self.game, &state, reply);
                ranks.push(sign * self.value(&child, seat, depth - 1, f64::NEG_INFINITY, f64::INFINITY, 0));
            }
            let Some(&best) = moves.get(any_best(&ranks, 0)) else { break };
            line.push(best);
            self.game.play(&mut state, best);
        }
        line
    }

    /// Every move that [`Self::choose`] might return, if it makes no mistakes.
    pub fn possible_moves(&mut self, state: &G::State) -> Vec<Move> {
        let rated = self.rate(state, 0);
        let best = rated.iter().map(|&(_, rank)| rank).fold(f64::NEG_INFINITY, f64::max);
        let count = if self.lookahead.ties == Ties::First { 1 } else { rated.len() };
        rated.into_iter().filter(|&(_, rank)| rank == best).map(|(chosen, _)| chosen).take(count).collect()
    }

    /// Whether ranks are values, and not the evaluator's outputs.
    #[inline(always)]
    fn ranks_are_values(&self) -> bool {
        let about = self.game.description();
        about.has_dice || about.seats.len() == 1
    }

    /// The value that a rank stands for.
    fn value_of(&self, rank: f64) -> Value {
        let seats = self.game.description().seats.len();
        if self.ranks_are_values() {
            Value(rank)
        } else if rank.abs() >= WIN {
            Value::of_result(f64::from(rank > 0.0), seats)
        } else {
            Value::of_estimate(rank / self.guide.evaluator.unit(), seats)
        }
    }

    /// A rank as people are shown it: an output is put in the evaluator's units, unless it is a lead in the score.
    fn in_units(&self, rank: f64) -> f64 {
        let is_output = !self.ranks_are_values() && rank.abs() < MAX_EVAL;
        let is_lead = self.guide.inputs.lead && !self.guide.inputs.cells;
        if is_output && !is_lead { rank / self.guide.evaluator.unit() } else { rank }
    }

    /// Leaves the root's moves and values in the workspace. Unless `exact`, only the best values are exact.
    fn search_root(&mut self, state: &G::State, random_bits: u32, exact: bool) {
        // The low bits, because the high ones break ties.
        self.work.batch.luck = random_bits.rotate_left(16);
        if self.game.description().has_dice {
            self.search_over_dice(state, random_bits, exact);
        } else {
            self.search_moves(state, exact);
        }
    }

    pub(super) fn search_moves(&mut self, state: &G::State, exact: bool) {
        let depth = self.lookahead.depth;
        self.expand(state, self.owner, 1);
        let count = self.work.moves.len();
        if depth == 1 || count == 1 && !exact {
            return;
        }
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by(|&a, &b| self.work.values[b].total_cmp(&self.work.values[a]));
        let mut alpha = f64::NEG_INFINITY;
        for index in order {
            let child = games::child(self.game, state, self.work.moves[index]);
            let value = self.value(&child, self.owner, depth - 1, alpha, f64::INFINITY, 0);
            self.work.values[index] = value;
            if !exact {
                // Just below the best, so that an equal move is still seen to be equal.
                alpha = alpha.max(value.next_down());
            }
        }
    }

    /// The rank of the position after a move by `mover`, when dice have been rolled `rolls` times since.
    pub(super) fn value(
        &mut self,
        state: &G::State,
        mover: usize,
        depth: u32,
        alpha: f64,
        beta: f64,
        rolls: u32,
    ) -> f64 {
        match self.game.turn(state) {
            _ if self.work.cancel.is_cancelled() => 0.0,
            Turn::Over if self.lookahead.endings => self.result(state, depth),
            Turn::Chance if self.rolls_dice(depth, rolls) => self.average(state, mover, depth, rolls),
            Turn::Seat(seat) if depth > 0 => self.best_reply(state, seat, depth, alpha, beta),
            _ => {
                let slot = self.work.values.len();
                self.work.values.push(0.0);
                self.work.enqueue(self.game, state, self.guide.inputs, self.owner, mover, slot);
                self.score_queue();
                self.work.values.pop().unwrap_or_default()
            }
        }
    }

    /// The rank of a position in which `seat` is to move. Beyond `alpha` and `beta` it is only a bound.
    fn best_reply(
        &mut self,
        state: &G::State,
        seat: usize,
        depth: u32,
        mut alpha: f64,
        mut beta: f64,
    ) -> f64 {
        let sign = if seat == self.owner { 1.0 } else { -1.0 };
        let first = self.work.moves.len();
        self.expand(state, seat, depth);
        let end = self.work.moves.len();
        let mut best = f64::NEG_INFINITY;
        for index in first..end {
            let Workspace { moves, values, .. } = &mut *self.work;
            if depth == 1 {
                best = best.max(sign * values[index]);
                continue;
            }
            // The move that looks best one ply ahead goes next.
            let next = (index..end).reduce(|a, b| if sign * values[b] > sign * values[a] { b } else { a });
            moves.swap(index, next.unwrap_or(index));
            values.swap(index, next.unwrap_or(index));
            let child = games::child(self.game, state, self.work.moves[index]);
            let value = self.value(&child, seat, depth - 1, alpha, beta, 0);
            best = best.max(sign * value);
            if seat == self.owner {
                alpha = alpha.max(value);
            } else {
                beta = beta.min(value);
            }
            if alpha >= beta {
                break;
            }
        }
        self.truncate(first);
        sign * best
    }

    /// Appends the moves of `seat` and their values one ply ahead.
    fn expand(&mut self, state: &G::State, seat: usize, depth: u32) {
        self.work.simd.run(
            #[inline(always)]
            || {
                if let Some(scorer) = self.guide.placement_scorer(seat, self.owner)
                    && F::placements(self.game, state, self.lookahead.endings, &mut self.work.placements)
                {
                    return self.expand_placements(state, scorer, seat, depth);
                }
                let first = self.list_moves(state);
                for index in first..self.work.moves.len() {
                    let child = games::child(self.game, state, self.work.moves[index]);
                    match self.game.turn(&child) {
                        Turn::Over if self.lookahead.endings => {
                            self.work.values[index] = self.result(&child, depth - 1)
                        }
                        Turn::Chance if self.rolls_dice(0, 0) => {
                            self.work.values[index] = self.average(&child, seat, 0, 0)
                        }
                        _ => self.work.enqueue(self.game, &child, self.guide.inputs, self.owner, seat, index),
                    }
                }
                self.score_queue();
            },
        );
    }

    #[inline(always)]
    fn expand_placements(
        &mut self,
        state: &G::State,
        scorer: &dyn PlacementEvaluator,
        seat: usize,
        depth: u32,
    ) {
        let Workspace { moves, values, placements, gains, .. } = &mut *self.work;
        let first = moves.len();
        let count = placements.count;
        let sign = if seat == self.owner { 1.0 } else { -1.0 };
        scorer.score_placements(placements, gains);
        moves.extend(&placements.moves[..count]);
        values.extend(gains[..count].iter().map(|&gain| sign * f64::from(gain)));
        for ending in base::simd::bits(placements.endings) {
            let child = games::child(self.game, state, self.work.moves[first + ending]);
            self.work.values[first + ending] = self.result(&child, depth - 1);
        }
    }

    #[inline(always)]
    pub(super) fn list_moves(&mut self, state: &G::State) -> usize {
        let first = self.work.moves.len();
        self.game.sensible_moves(state, &mut self.work.moves);
        self.work.values.resize(self.work.moves.len(), 0.0);
        first
    }

    #[inline(always)]
    pub(super) fn truncate(&mut self, length: usize) {
        self.work.moves.truncate(length);
        self.work.values.truncate(length);
    }

    /// Scores the queued positions and puts each value in its slot.
    #[inline(always)]
    fn score_queue(&mut self) {
        let seats = self.game.description().seats.len();
        let ranks_are_values = self.ranks_are_values();
        let Guide { evaluator, inputs, .. } = self.guide;
        let Workspace { values, batch, rows, outputs, .. } = &mut *self.work;
        evaluator.score(batch, outputs);
        for (row, (&(slot, negated), &output)) in rows.iter().zip(&*outputs).enumerate() {
            let output = bounded(output, negated);
            values[slot] = if ranks_are_values {
                inputs.value(batch, row, output / evaluator.unit(), seats).get()
            } else {
                output
            };
        }
        self.work.clear_queue();
    }

    /// The rank of a finished game, found with `depth` plies to spare.
    fn result(&self, state: &G::State, depth: u32) -> f64 {
        let about = self.game.description();
        let scores = &self.game.scores(state)[..about.seats.len()];
        if self.ranks_are_values() {
            return Value::of_result(games::share(scores, self.owner), scores.len()).get();
        }
        let lead = games::lead(scores, self.owner);
        if lead == 0.0 {
            return 0.0;
        }
        // A wider win is better, and then a sooner one.
        WIN.copysign(lead) * (1.0 + lead.abs().min(1e6) + f64::from(depth) * 1e-6)
    }
}

#[inline(always)]
fn bounded(output: f64, is_negated: bool) -> f64 {
    let output = if is_negated { -output } else { output };
    if output.is_nan() { -MAX_EVAL } else { output.clamp(-MAX_EVAL, MAX_EVAL) }
}
