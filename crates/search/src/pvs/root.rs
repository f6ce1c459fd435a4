//! Iterative deepening at the root.

use base::Rng;
use games::{FastPaths, Game, Move, Turn};

use super::node::{Found, MAX_PLIES, Place, Pvs, Window, further_off};
use crate::analysis::{Analysis, RatedMove};
use crate::expansion::{Child, WIN, Wanted, score_of_margin};

/// The expected line is followed through the table for at most this many moves.
const MAX_LINE: usize = 60;

/// A move of the root.
struct Candidate<S> {
    chosen: Move,
    state: S,
    /// Its score with no search.
    guess: f64,
    /// Its latest result. Unless it is the best move, that may be only an upper bound.
    found: Found,
}

impl<G: Game, F: FastPaths<G>> Pvs<'_, G, F> {
    /// Deepens until the meter is spent. With `rates_moves`, it then takes as many nodes again and the rest of the time
    /// for the scores of the other moves.
    ///
    /// With `needs_proof` it rates none unless its choice is proven. `path` is a hash of the game so far. Without `shuffler`, the first of equal moves is chosen.
    pub fn think(
        &mut self,
        state: &G::State,
        path: u64,
        shuffler: Option<&mut Rng>,
        rates_moves: bool,
        needs_proof: bool,
    ) -> Analysis {
        let mut candidates = self.candidates(state, shuffler);
        let root = Place { depth: 1, ply: 0, path };
        // A lone move needs no thought, unless its value is wanted.
        let is_forced = candidates.len() == 1 && !rates_moves;
        let mut depth = 1;
        // With no time even for one ply, some moves may be missing.
        let mut is_solved =
            !self.expander.meter.is_late() && candidates.iter().all(|candidate| candidate.found.is_solved);
        while depth < self.full_width.unwrap_or(MAX_PLIES)
            && !is_forced
            && !is_solved
            && !self.has_won_outright(state, &candidates)
        {
            let Some(is_settled) = self.deepen(&mut candidates, Place { depth: depth + 1, ..root }) else {
                break;
            };
            is_solved = is_settled;
            depth += 1;
        }
        // An iteration that was cut short may have refuted the best move before it came to the others.
        if let Some(hopeful) = candidates.iter().position(|candidate| candidate.found.score > -WIN) {
            candidates[..=hopeful].rotate_right(1);
        }
        let Some(best) = candidates.first() else { return Analysis::default() };
        let mut analysis = Analysis {
            nodes: Some(self.expander.meter.judged()),
            depth: Some(depth),
            is_proven: is_solved || best.found.score.abs() >= WIN,
            ..Analysis::of_choice(Some(best.chosen))
        };
        if rates_moves && (analysis.is_proven || !needs_proof) {
            analysis.line = self.expected_line(best, root);
            self.expander.meter.allow(2.0, 1.0);
            self.rate_the_others(&mut candidates, root, depth, is_solved);
            let rate = |candidate: &Candidate<_>| {
                RatedMove::of_value(candidate.chosen, self.expander.value(candidate.found.score))
            };
            analysis.moves = candidates.iter().map(rate).collect();
        }
        analysis
    }

    /// The moves of the root after a search of one ply, the best first.
    fn candidates(&mut self, state: &G::State, shuffler: Option<&mut Rng>) -> Vec<Candidate<G::State>> {
        let mut children = Vec::new();
        let owner = self.expander.owner;
        self.expander.expand(state, owner, Wanted { states: true, without: None }, &mut children);
        if let Some(rng) = shuffler {
            rng.shuffle(&mut children);
        }
        children.sort_by(|a, b| (b.score + 0.0).total_cmp(&(a.score + 0.0)));
        let candidate = |Child { chosen, score, is_over, state: kept }| Candidate {
            chosen,
            state: kept.unwrap_or_else(|| games::child(self.expander.game, state, chosen)),
            guess: score,
            found: Found { score: further_off(score, 1.0), is_solved: is_over },
        };
        children.into_iter().map(candidate).collect()
    }

    /// Whether the best move is proven to win by as much as the game allows.
    fn has_won_outright(&self, state: &G::State, candidates: &[Candidate<G::State>]) -> bool {
        let hints = self.expander.game.solver_hints(state);
        let margin = self
            .expander
            .scale
            .only_margin
            .filter(|_| hints.reach.is_infinite())
            .unwrap_or(hints.banked + hints.reach);
        let widest = further_off(score_of_margin(margin), MAX_PLIES.into());
        self.full_width.is_none()
            && candidates.first().is_some_and(|best| best.found.score >= widest.max(WIN))
    }

    /// One iteration, which leaves the best move first. Says whether the root is solved, unless it was cut short.
    fn deepen(&mut self, candidates: &mut [Candidate<G::State>], root: Place) -> Option<bool> {
        let owner = self.expander.owner;
        let mut window = Window::ALL;
        let mut is_solved = true;
        for index in 0..candidates.len() {
            let Candidate { chosen, ref state, guess, found: earlier } = candidates[index];
            let place = root.after(chosen, root.depth - 1);
            let mut found = match index {
                0 => self.score_for(owner, state, place, window),
                _ => self.search_rival(state, place, guess, window, index as u32),
            };
            if self.expander.meter.is_spent() {
                return None;
            }
            // A win that is proven stands, though the table may have lost the proof.
            if index == 0 && earlier.score >= WIN && earlier.score > found.score {
                found = Found { is_solved: false, ..earlier };
            }
            is_solved &= found.is_solved;
            candidates[index].found = found;
            if found.score > window.alpha {
                window.alpha = found.score;
                candidates[..=index].rotate_right(1);
            }
        }
        Some(is_solved)
    }

    /// Finds the scores of the moves after the first, deeper and deeper, as far as the meter allows.
    fn rate_the_others(
        &mut self,
        candidates: &mut [Candidate<G::State>],
        root: Place,
        depth: u32,
        is_solved: bool,
    ) {
        let [best, others @ ..] = candidates else { return };
        let owner = self.expander.owner;
        let ceiling = best.found.score;
        let window = Window { beta: ceiling, ..Window::ALL };
        for other in others.iter_mut().filter(|other| other.found.score > -WIN) {
            other.found.is_solved = false;
            other.found.score = other.guess.min(ceiling);
        }
        // A move that was refuted at once may take longer to solve than the best did.
        let last = self.full_width.unwrap_or(if is_solved { MAX_PLIES } else { depth });
        for depth in 1..last {
            for other in others.iter_mut().filter(|other| !other.found.is_solved) {
                let found = self.score_for(owner, &other.state, root.after(other.chosen, depth), window);
                if self.expander.meter.is_spent() {
                    return;
                }
                other.found = Found { score: found.score.min(ceiling), ..found };
            }
        }
    }

    /// The best move, and then the table's moves.
    fn expected_line(&mut self, best: &Candidate<G::State>, root: Place) -> Vec<Move> {
        let mut line = vec![best.chosen];
        let mut state = best.state.clone();
        let mut place = root.after(best.chosen, 0);
        let mut keys = Vec::new();
        while let Turn::Seat(seat) = self.expander.game.turn(&state)
            && line.len() < self.full_width.map_or(MAX_LINE, |depth| depth as usize)
        {
            let key = self.key(&state, seat, place.path);
            let hint = self.table.probe(key).and_then(|entry| entry.best);
            let Some((chosen, _)) = self.legal(&state, hint).filter(|_| !keys.contains(&key)) else { break };
            keys.push(key);
            line.push(chosen);
            self.expander.game.play(&mut state, chosen);
            place = place.after(chosen, 0);
        }
        line
    }
}
