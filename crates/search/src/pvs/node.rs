//! The search of one position.

use games::{FastPaths, Game, Move, Turn};

use super::table::{Bound, Entry, SOLVED, Table};
use crate::expansion::{Child, Expander, WIN, Wanted};

/// No line is followed further than this.
pub const MAX_PLIES: u32 = 250;
/// A move loses a ply for each step that its score lies outside the window, and this many for each doubling of the
/// moves before it,
const LATENESS: f64 = 0.5;
/// up to this many, so that deepening reaches every line in the end.
const MAX_REDUCTION: f64 = 40.0;
/// So many moves are picked out one at a time, since a cutoff mostly comes before more. The rest are then sorted.
const PICKED: usize = 8;

pub struct Pvs<'a, G: Game, F> {
    pub(super) expander: Expander<'a, G, F>,
    pub(super) table: &'a mut Table,
    /// The depth at which a search of every move in full stops. Without one, the search is selective.
    pub(super) full_width: Option<u32>,
    /// The children of every position on the current path.
    children: Vec<Child<G::State>>,
    /// One over the scale's step.
    per_step: f64,
}

/// Where a position lies in the search.
#[derive(Clone, Copy)]
pub struct Place {
    /// The plies still to be searched.
    pub depth: u32,
    /// The plies from the root.
    pub ply: u32,
    /// A hash of the moves of the game so far, which stands in for the key of a game that has none.
    pub path: u64,
}

impl Place {
    pub fn after(self, chosen: Move, depth: u32) -> Self {
        Self { depth, ply: self.ply + 1, path: base::mix(self.path, chosen.into()) }
    }
}

/// The scores that matter to the side to move. Beyond them a result is only a bound.
#[derive(Clone, Copy)]
pub struct Window {
    pub alpha: f64,
    pub beta: f64,
}

impl Window {
    pub const ALL: Self = Self { alpha: f64::NEG_INFINITY, beta: f64::INFINITY };

    /// The window that only tells whether a score is above alpha.
    pub fn null(self) -> Self {
        Self { beta: self.alpha.next_up(), ..self }
    }

    fn is_null(self) -> bool {
        self.beta <= self.alpha.next_up()
    }

    fn negated(self) -> Self {
        Self { alpha: -self.beta, beta: -self.alpha }
    }
}

/// A score, or a bound on one.
#[derive(Clone, Copy)]
pub struct Found {
    pub score: f64,
    /// Whether it rests on finished games alone.
    pub is_solved: bool,
}

impl Found {
    pub const NOTHING: Self = Self { score: f64::NEG_INFINITY, is_solved: true };

    fn estimate(score: f64) -> Self {
        Self { score, is_solved: false }
    }
}

/// The moves of a position that have been searched so far.
struct Progress {
    window: Window,
    best: Found,
    best_move: Option<Move>,
    searched: u32,
}

impl Progress {
    /// Takes in a move's result, and says whether it ends the search of the position.
    #[inline(always)]
    fn add(&mut self, chosen: Move, found: Found) -> bool {
        self.searched += 1;
        self.best = Found {
            score: self.best.score.max(found.score),
            is_solved: self.best.is_solved && found.is_solved,
        };
        if found.score > self.window.alpha {
            self.window.alpha = found.score;
            self.best_move = Some(chosen);
        }
        let is_cutoff = found.score >= self.window.beta;
        if is_cutoff {
            self.best.is_solved = found.is_solved;
        }
        is_cutoff
    }
}

/// A result that lies this many plies further off. A later win is worth less, and a later loss more.
#[inline(always)]
pub fn further_off(score: f64, plies: f64) -> f64 {
    if score.abs() >= WIN { score - plies * score.signum() } else { score }
}

impl<'a, G: Game, F: FastPaths<G>> Pvs<'a, G, F> {
    pub fn new(expander: Expander<'a, G, F>, table: &'a mut Table, full_width: Option<u32>) -> Self {
        let per_step = 1.0 / expander.scale.step;
        Self { expander, table, full_width, children: Vec::new(), per_step }
    }

    /// What tells a position from all others. The game's key may leave out the seat, and what is banked.
    #[inline(always)]
    pub(super) fn key(&self, state: &G::State, seat: usize, path: u64) -> u64 {
        let game = self.expander.game;
        let besides = game.solver_hints(state).banked.to_bits()
            ^ (seat * games::MAX_SEATS + self.expander.owner) as u64;
        base::mix(game.key(state).unwrap_or(path), besides)
    }

    /// The table's move, if it is legal. Two positions may share a key.
    #[inline(always)]
    pub(super) fn legal(&mut self, state: &G::State, wanted: Option<Move>) -> Option<(Move, bool)> {
        let wanted = wanted?;
        let moves = &mut self.expander.work.moves;
        self.expander.game.sensible_moves(state, moves);
        let found = moves.contains(&wanted).then_some((wanted, moves.len() == 1));
        moves.clear();
        found
    }

    /// The score of `state` for `mover`, whose move has led there. Once the meter is spent it means nothing.
    #[inline(always)]
    pub(super) fn score_for(
        &mut self,
        mover: usize,
        state: &G::State,
        place: Place,
        window: Window,
    ) -> Found {
        let sign = self.expander.sign(mover);
        match self.expander.game.turn(state) {
            // A capped game is a draw, but the same position may be reached sooner, so nothing is solved.
            Turn::Seat(_) if place.ply as usize >= self.expander.plies_left => Found::estimate(0.0),
            Turn::Seat(_) if place.depth == 0 || place.ply >= MAX_PLIES => {
                self.expander.meter.count(1);
                Found::estimate(sign * self.expander.judge(state, mover))
            }
            Turn::Seat(seat) if self.expander.sign(seat) == sign => self.search(state, seat, place, window),
            Turn::Seat(seat) => {
                let found = self.search(state, seat, place, window.negated());
                Found { score: -found.score, ..found }
            }
            _ => Found {
                score: further_off(sign * self.expander.result(state), place.ply.into()),
                is_solved: true,
            },
        }
    }

    /// The score of `state` for `seat`, who is to move.
    fn search(&mut self, state: &G::State, seat: usize, place: Place, window: Window) -> Found {
        self.expander.meter.count(1);
        if self.expander.meter.is_spent() {
            return Found::estimate(0.0);
        }
        let key = self.key(state, seat, place.path);
        let known = self.table.probe(key);
        if let Some(found) = known.and_then(|entry| self.settled_by(entry, place, window)) {
            return found;
        }
        let mut progress = Progress { window, best: Found::NOTHING, best_move: None, searched: 0 };
        // At the last ply, judging every move at once costs less than trying one first.
        let hint = self.legal(state, known.and_then(|entry| entry.best).filter(|_| place.depth > 1));
        let is_cutoff = hint.is_some_and(|(chosen, is_forced)| {
            let child = games::child(self.expander.game, state, chosen);
            let below = place.after(chosen, self.depth_below(place, is_forced));
            let found = self.score_for(seat, &child, below, window);
            progress.add(chosen, found) || is_forced
        });
        let hint = hint.map(|(chosen, _)| chosen);
        if !is_cutoff {
            self.search_children(state, seat, place, hint, &mut progress);
        }
        let Progress { best, best_move, searched, .. } = progress;
        // After a fault there may be no move.
        if self.expander.meter.is_spent() || searched == 0 {
            return Found::estimate(0.0);
        }
        let bound = match best.score {
            score if score >= window.beta => Bound::Lower,
            score if score <= window.alpha => Bound::Upper,
            _ => Bound::Exact,
        };
        let entry = Entry {
            score: further_off(best.score, -f64::from(place.ply)),
            bound,
            depth: if best.is_solved && self.full_width.is_none() { SOLVED } else { place.depth as u8 },
            best: best_move.or(hint),
        };
        self.table.store(key, entry, place.depth);
        best
    }

    /// The result of a search, if an entry of the table already gives it.
    #[inline(always)]
    fn settled_by(&self, entry: Entry, place: Place, window: Window) -> Option<Found> {
        let is_solved = entry.depth == SOLVED;
        let is_deep_enough = match self.full_width {
            Some(_) => u32::from(entry.depth) == place.depth,
            None => u32::from(entry.depth) >= place.depth,
        };
        let score = further_off(entry.score, place.ply.into());
        let is_decisive = match entry.bound {
            Bound::Lower => score >= window.beta,
            Bound::Upper => score <= window.alpha,
            Bound::Exact => true,
        };
        (is_deep_enough && is_decisive).then_some(Found { score, is_solved })
    }

    /// A move that is forced costs a selective search no depth.
    #[inline(always)]
    fn depth_below(&self, place: Place, is_forced: bool) -> u32 {
        place.depth - u32::from(!is_forced || self.full_width.is_some())
    }

    /// Searches every move but `tried`, the most promising first, until one is good enough.
    #[inline(always)]
    fn search_children(
        &mut self,
        state: &G::State,
        seat: usize,
        place: Place,
        tried: Option<Move>,
        progress: &mut Progress,
    ) {
        let first = self.children.len();
        let wanted = Wanted { states: place.depth > 1, without: tried };
        self.expander.expand(state, seat, wanted, &mut self.children);
        let end = self.children.len();
        let depth = self.depth_below(place, tried.is_none() && end == first + 1);
        let sign = self.expander.sign(seat);
        for index in first..end {
            let children = &mut self.children[index..end];
            if index < first + PICKED {
                let promise = |at: usize| sign * children[at].score;
                let next = (1..children.len())
                    .fold(0, |best, at| if promise(at) > promise(best) { at } else { best });
                children.swap(0, next);
            } else if index == first + PICKED {
                children.sort_by(|a, b| (sign * b.score).total_cmp(&(sign * a.score)));
            }
            let Child { chosen, score, is_over, state: ref mut kept } = children[0];
            let kept = kept.take();
            let score = sign * score;
            let reduced = depth.saturating_sub(self.reduction(score, progress));
            let found = if is_over {
                Found { score: further_off(score, f64::from(place.ply + 1)), is_solved: true }
            } else if reduced == 0 && (depth == 0 || self.is_as_expected(score, score, progress.window)) {
                // The moves that are left score no more than this one, and would be reduced no less.
                progress.add(chosen, Found::estimate(score));
                break;
            } else {
                let child = kept.unwrap_or_else(|| games::child(self.expander.game, state, chosen));
                self.search_move(seat, &child, place.after(chosen, depth), reduced, score, progress)
            };
            if progress.add(chosen, found) || self.expander.meter.is_spent() {
                break;
            }
        }
        self.children.truncate(first);
    }

    /// Searches a move of the root, after `searched` others have set the window.
    pub(super) fn search_rival(
        &mut self,
        child: &G::State,
        place: Place,
        guess: f64,
        window: Window,
        searched: u32,
    ) -> Found {
        let progress = Progress { window, best: Found::NOTHING, best_move: None, searched };
        // Every move of the root gets at least half of the depth, so that none is overlooked for good.
        let reduced = place.depth - self.reduction(guess, &progress).min(place.depth / 2);
        self.search_move(self.expander.owner, child, place, reduced, guess, &progress)
    }

    /// Searches one move, to the `reduced` depth first. `guess` is its score with no search.
    #[inline(always)]
    fn search_move(
        &mut self,
        seat: usize,
        child: &G::State,
        place: Place,
        reduced: u32,
        guess: f64,
        progress: &Progress,
    ) -> Found {
        let window = progress.window;
        if (1..place.depth).contains(&reduced) {
            let found = self.score_for(seat, child, Place { depth: reduced, ..place }, window.null());
            if self.is_as_expected(guess, found.score, window)
                || found.is_solved && (found.score <= window.alpha || window.is_null())
            {
                return found;
            }
        }
        if progress.searched > 0 && !window.is_null() {
            let found = self.score_for(seat, child, place, window.null());
            if found.score <= window.alpha || found.score >= window.beta {
                return found;
            }
        }
        self.score_for(seat, child, place, window)
    }

    /// Whether a reduced search has found a score outside the window, and one that needs no second look.
    #[inline(always)]
    fn is_as_expected(&self, guess: f64, score: f64, window: Window) -> bool {
        score <= window.alpha || window.is_null() && guess >= window.beta
    }

    /// By how many plies the search of a move with this score is shortened.
    #[inline(always)]
    fn reduction(&self, score: f64, progress: &Progress) -> u32 {
        let window = progress.window;
        // Only the end of the game can tell one win from another.
        if self.full_width.is_some() || window.alpha.abs() >= WIN {
            return 0;
        }
        let plies = if score <= window.alpha {
            (window.alpha - score) * self.per_step + LATENESS * f64::from((1 + progress.searched).ilog2())
        } else if window.is_null() && progress.searched == 0 {
            (score - window.beta) * self.per_step
        } else {
            0.0
        };
        plies.min(MAX_REDUCTION) as u32
    }
}
