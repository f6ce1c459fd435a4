//! Looking ahead with an evaluator: alpha-beta, and expectimax over dice.
//!
//! Values are always for the seat that is choosing, the owner. A node maximises when the owner is to
//! move and minimises otherwise, which is right across extra turns and passes. With more than two seats
//! it assumes that all the others play against the owner.

use base::Cancel;
use base::simd::Simd;
use games::{Game, Move, Placements, Turn};

use crate::player::Ties;
use crate::ranker::{Ranker, pick};
use crate::{Batch, Evaluator, Inputs, Lookahead, Viewpoint, squash};

/// A real win is worth at least this.
pub const WIN: f64 = 1e200;
/// An evaluator's opinion stays within this, so that it never outranks a real result.
pub const MOST_OPINION: f64 = 1e190;
/// Dice that are rolled more often than this in a row are judged as they lie.
const MOST_ROLLS: u32 = 4;

/// Buffers that outlive one search, so that choosing a move allocates nothing.
pub struct Workspace {
    pub simd: Simd,
    /// Once it is cancelled a search returns at once, with a result that must not be used.
    pub cancel: Cancel,
    /// The moves of every node on the current path.
    pub moves: Vec<Move>,
    /// Their values, side by side with them.
    values: Vec<f64>,
    batch: Batch,
    /// For each row of the batch, where its value goes and whether it is negated.
    rows: Vec<(usize, bool)>,
    opinions: Vec<f64>,
    placements: Placements,
    gains: [i32; 64],
}

impl Workspace {
    pub fn new(cancel: &Cancel) -> Self {
        Self {
            simd: Simd::detect(),
            cancel: cancel.clone(),
            moves: Vec::new(),
            values: Vec::new(),
            batch: Batch::default(),
            rows: Vec::new(),
            opinions: Vec::new(),
            placements: Placements::default(),
            gains: [0; 64],
        }
    }
}

pub struct Search<'a, G: Game> {
    pub game: &'a G,
    pub evaluator: &'a dyn Evaluator,
    pub inputs: &'a Inputs,
    pub lookahead: Lookahead,
    pub owner: usize,
    pub work: &'a mut Workspace,
}

impl<G: Game> Search<'_, G> {
    /// One of the best moves. `luck` breaks ties.
    #[inline(always)]
    pub fn choose(&mut self, state: &G::State, luck: u32) -> Move {
        if self.lookahead.mistakes > 0 {
            return self.choose_carelessly(state, luck);
        }
        let tiebreak = if self.lookahead.ties == Ties::First { 0 } else { luck };
        // One ply over placements is where nearly all breeding time goes, so it stays in integers.
        if self.lookahead.depth == 1 && self.has_placements(self.owner) {
            let best = self.best_placements(state);
            if best != 0 {
                return self.work.placements.moves[self.work.simd.any_bit(best, tiebreak) & 63];
            }
        }
        self.choose_by_search(state, luck, tiebreak)
    }

    /// A bit for each of the best of the workspace's placements, or none where it takes a search to tell.
    #[inline(always)]
    fn best_placements(&mut self, state: &G::State) -> u64 {
        let (game, endings, Workspace { simd, placements, gains, batch, .. }) =
            (self.game, self.lookahead.endings, &mut *self.work);
        let simd = *simd;
        match self.evaluator.ranker(game.clock(state, &mut batch.spare) + 1) {
            Some(Ranker::Squares(squares)) => pick(
                simd,
                game,
                state,
                endings,
                &mut placements.moves,
                #[inline(always)]
                |_, cell, turned| squares.gain(cell, turned),
            ),
            Some(Ranker::Pairs(pairs)) => pick(
                simd,
                game,
                state,
                endings,
                &mut placements.moves,
                #[inline(always)]
                move |pieces, cell, turned| pairs.gain(simd, pieces, cell, turned),
            ),
            None if !game.placements(state, endings, placements) => 0,
            None if placements.count == 1 => 1,
            None if placements.endings != 0 => 0,
            None => {
                self.evaluator.score_placements(placements, gains);
                simd.highest(gains, placements.count)
            }
        }
    }

    /// Each move is as likely as the next better one, times the rate of mistakes.
    #[cold]
    fn choose_carelessly(&mut self, state: &G::State, luck: u32) -> Move {
        let (mut rated, mut rng) = (self.rate(state, luck), base::Stream::new(luck.into()).rng());
        rng.shuffle(&mut rated);
        rated.sort_by(|a, b| b.1.total_cmp(&a.1));
        let odds =
            std::iter::successors(Some(1.0), |odds| Some(odds * f64::from(self.lookahead.mistakes) / 100.0));
        let odds: Vec<f64> = odds.take(rated.len().max(1)).collect();
        rated.get(rng.weighted(&odds)).map_or(0, |&(chosen, _)| chosen)
    }

    /// The evaluator's own value of a position in which a seat is to move.
    pub fn opinion(&mut self, state: &G::State) -> f64 {
        let viewer = self.inputs.viewpoint.viewer(self.owner, self.owner, self.game.turn(state));
        self.work.batch.push(self.game, state, viewer, self.inputs);
        self.evaluator.score(&self.work.batch, &mut self.work.opinions);
        self.work.batch.clear();
        bounded(self.work.opinions.pop().unwrap_or(f64::NAN), viewer != self.owner)
    }

    fn choose_by_search(&mut self, state: &G::State, luck: u32, tiebreak: u32) -> Move {
        // A forced pass is common enough to be worth not judging.
        if self.inputs.placements {
            self.list_moves(state);
            let only = (self.work.moves.len() == 1).then(|| self.work.moves[0]);
            self.truncate(0);
            if let Some(only) = only {
                return only;
            }
        }
        self.weigh_moves(state, luck, false);
        let chosen = self.work.moves.get(crate::any_best(&self.work.values, tiebreak)).copied().unwrap_or(0);
        self.truncate(0);
        chosen
    }

    /// Every legal move with its exact value.
    pub fn rate(&mut self, state: &G::State, luck: u32) -> Vec<(Move, f64)> {
        self.weigh_moves(state, luck, true);
        self.work.moves.drain(..).zip(self.work.values.drain(..)).collect()
    }

    /// Leaves the root's moves and values in the workspace. Unless `exact`, only the best values are exact.
    fn weigh_moves(&mut self, state: &G::State, luck: u32, exact: bool) {
        // The low bits, because the high ones break ties.
        self.work.batch.luck = luck.rotate_left(16);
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
            let child = self.after(state, self.work.moves[index]);
            let value = self.value(&child, self.owner, depth - 1, alpha, f64::INFINITY, 0);
            self.work.values[index] = value;
            if !exact {
                // Just below the best, so that an equal move is still seen to be equal.
                alpha = alpha.max(value.next_down());
            }
        }
    }

    fn value(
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
            Turn::Chance if rolls < MOST_ROLLS => self.average(state, mover, depth, rolls),
            Turn::Seat(seat) if depth > 0 => self.best_reply(state, seat, depth, alpha, beta),
            _ => {
                let slot = self.work.values.len();
                self.work.values.push(0.0);
                self.enqueue(state, mover, slot);
                self.score_queue();
                self.work.values.pop().unwrap_or_default()
            }
        }
    }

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
            let child = self.after(state, self.work.moves[index]);
            let value = self.value(&child, seat, depth - 1, alpha, beta, 0);
            best = best.max(sign * value);
            (alpha, beta) =
                if seat == self.owner { (alpha.max(value), beta) } else { (alpha, beta.min(value)) };
            if alpha >= beta {
                break;
            }
        }
        self.truncate(first);
        sign * best
    }

    fn average(&mut self, state: &G::State, mover: usize, depth: u32, rolls: u32) -> f64 {
        let first = self.list_moves(state);
        let (mut sum, mut total) = (0.0, 0.0);
        for index in first..self.work.moves.len() {
            let face = self.work.moves[index];
            let (odds, child) = (self.game.odds(state, face), self.after(state, face));
            sum += odds * self.value(&child, mover, depth, f64::NEG_INFINITY, f64::INFINITY, rolls + 1);
            total += odds;
        }
        self.truncate(first);
        sum / total
    }

    /// Appends the moves of `seat` and their values one ply ahead.
    fn expand(&mut self, state: &G::State, seat: usize, depth: u32) {
        self.work.simd.run(
            #[inline(always)]
            || {
                if self.has_placements(seat)
                    && self.game.placements(state, self.lookahead.endings, &mut self.work.placements)
                {
                    return self.expand_placements(state, seat, depth);
                }
                let first = self.list_moves(state);
                for index in first..self.work.moves.len() {
                    let child = self.after(state, self.work.moves[index]);
                    match self.game.turn(&child) {
                        Turn::Over if self.lookahead.endings => {
                            self.work.values[index] = self.result(&child, depth - 1)
                        }
                        Turn::Chance => self.work.values[index] = self.average(&child, seat, 0, 0),
                        _ => self.enqueue(&child, seat, index),
                    }
                }
                self.score_queue();
            },
        );
    }

    #[inline(always)]
    fn expand_placements(&mut self, state: &G::State, seat: usize, depth: u32) {
        let Workspace { moves, values, placements, gains, .. } = &mut *self.work;
        let (first, count) = (moves.len(), placements.count);
        let sign = if seat == self.owner { 1.0 } else { -1.0 };
        self.evaluator.score_placements(placements, gains);
        moves.extend(&placements.moves[..count]);
        values.extend(gains[..count].iter().map(|&gain| sign * f64::from(gain)));
        for ending in base::simd::bits(placements.endings) {
            let child = self.after(state, self.work.moves[first + ending]);
            self.work.values[first + ending] = self.result(&child, depth - 1);
        }
    }

    /// Whether the evaluator can score the placements of this seat.
    #[inline(always)]
    fn has_placements(&self, mover: usize) -> bool {
        let shows_the_mover = match self.inputs.viewpoint {
            Viewpoint::Waiting => true,
            Viewpoint::Own => mover == self.owner,
            Viewpoint::First => mover == 0,
        };
        self.inputs.placements && shows_the_mover
    }

    #[inline(always)]
    fn list_moves(&mut self, state: &G::State) -> usize {
        let first = self.work.moves.len();
        self.game.sensible_moves(state, &mut self.work.moves);
        self.work.values.resize(self.work.moves.len(), 0.0);
        first
    }

    #[inline(always)]
    fn truncate(&mut self, length: usize) {
        self.work.moves.truncate(length);
        self.work.values.truncate(length);
    }

    #[inline(always)]
    fn after(&self, state: &G::State, chosen: Move) -> G::State {
        let mut child = state.clone();
        self.game.play(&mut child, chosen);
        child
    }

    #[inline(always)]
    fn enqueue(&mut self, state: &G::State, mover: usize, slot: usize) {
        let viewer = self.inputs.viewpoint.viewer(self.owner, mover, self.game.turn(state));
        self.work.batch.push(self.game, state, viewer, self.inputs);
        self.work.rows.push((slot, viewer != self.owner));
    }

    /// Scores the queued positions and puts each value in its slot.
    #[inline(always)]
    fn score_queue(&mut self) {
        let about = self.game.description();
        let Workspace { values, batch, rows, opinions, .. } = &mut *self.work;
        self.evaluator.score(batch, opinions);
        for (&(slot, negated), &opinion) in rows.iter().zip(&*opinions) {
            let opinion = bounded(opinion, negated);
            values[slot] = match (about.seats.len(), about.has_dice) {
                (1, _) => opinion / self.evaluator.unit(),
                (_, true) => squash(opinion / self.evaluator.unit()),
                (_, false) => opinion,
            };
        }
        batch.clear();
        rows.clear();
        opinions.clear();
    }

    /// The worth of a finished game, found with `depth` plies to spare.
    fn result(&self, state: &G::State, depth: u32) -> f64 {
        let about = self.game.description();
        let scores = &self.game.scores(state)[..about.seats.len()];
        let (share, lead) = (games::share(scores, self.owner), games::lead(scores, self.owner));
        match (about.seats.len(), about.has_dice) {
            (1, _) => share,
            (_, true) => 2.0 * share - 1.0,
            _ if lead == 0.0 => 0.0,
            // A wider win is better, and then a sooner one.
            _ => WIN.copysign(lead) * (1.0 + lead.abs().min(1e6) + f64::from(depth) * 1e-6),
        }
    }
}

#[inline(always)]
fn bounded(opinion: f64, is_negated: bool) -> f64 {
    let opinion = if is_negated { -opinion } else { opinion };
    if opinion.is_nan() { -MOST_OPINION } else { opinion.clamp(-MOST_OPINION, MOST_OPINION) }
}
