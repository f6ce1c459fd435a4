//! The chance nodes of expectimax. An evaluator of afterstates is asked before the last ply's dice, and any other
//! after them. [`dice`] bounds what they cost.

use games::{FastPaths, Game};

use super::minimax::AlphaBeta;
use crate::dice::{self, Dice};
use crate::workspace::Workspace;

/// Dice that are rolled more often than this in a row are judged as they lie.
const MAX_ROLLS: u32 = 4;
/// The same for an evaluator of afterstates, which has never seen dice half rolled.
const MAX_ROLLS_TO_AN_AFTERSTATE: u32 = 16;

impl<G: Game, F: FastPaths<G>> AlphaBeta<'_, G, F> {
    /// Searches the root's moves with every face of the dice or with samples, as the agent and the cost decide.
    pub(super) fn search_over_dice(&mut self, state: &G::State, random_bits: u32, exact: bool) {
        let depth = self.lookahead.depth;
        let afterstates = self.guide.inputs.afterstates;
        let turns_of_dice = depth - u32::from(afterstates);
        if turns_of_dice > 0 {
            if self.guide.samples.is_none() && !afterstates && self.search_every_face(state, exact) {
                return;
            }
            self.list_moves(state);
            let width = self.work.moves.len().max(2);
            self.truncate(0);
            let samples = self.guide.samples.unwrap_or(dice::USUAL_SAMPLES);
            self.work.dice = Dice::sampled(samples, width, depth, turns_of_dice, random_bits);
        }
        self.search_moves(state, exact);
    }

    /// Searches with every face of the dice, unless that proves too much. Returns whether it finished.
    fn search_every_face(&mut self, state: &G::State, exact: bool) -> bool {
        if self.search_within(state, exact, dice::FEW_FACES) {
            return true;
        }
        let size = dice::typical_size(self.game, state, self.lookahead.depth, MAX_ROLLS);
        size <= dice::MAX_EXACT_FACES as f64 && self.search_within(state, exact, dice::MAX_EXACT_FACES)
    }

    fn search_within(&mut self, state: &G::State, exact: bool, faces: u64) -> bool {
        self.work.dice = Dice::exact(faces);
        self.search_moves(state, exact);
        let has_finished = self.work.dice.faces_left > 0;
        if !has_finished {
            self.truncate(0);
        }
        has_finished
    }

    /// Whether dice are rolled with `depth` plies to go, when they have just been rolled `rolls` times.
    #[inline(always)]
    pub(super) fn rolls_dice(&self, depth: u32, rolls: u32) -> bool {
        if self.guide.inputs.afterstates {
            return depth > 0 && rolls < MAX_ROLLS_TO_AN_AFTERSTATE;
        }
        rolls < MAX_ROLLS
    }

    /// The expectimax step: the mean rank over the faces of the dice, or over a sample of them.
    pub(super) fn average(&mut self, state: &G::State, mover: usize, depth: u32, rolls: u32) -> f64 {
        let Dice { outcomes, faces_left, stream } = self.work.dice;
        if faces_left == 0 {
            return 0.0;
        }
        let first = self.list_moves(state);
        let Workspace { moves, values, outcomes_left, .. } = &mut *self.work;
        let faces = moves.len() - first;
        // Rolls in a row share the outcomes that they may look at.
        let allowed = if rolls == 0 { outcomes } else { *outcomes_left };
        for (weight, &face) in values[first..].iter_mut().zip(&moves[first..]) {
            *weight = self.game.odds(state, face);
        }
        dice::sample(&mut values[first..], allowed, stream);
        self.work.dice.faces_left = faces_left.saturating_sub(faces as u64);
        let mut sum = 0.0;
        let mut total = 0.0;
        let mut taken = 0;
        for index in first..first + faces {
            let weight = self.work.values[index];
            if weight > 0.0 {
                self.work.outcomes_left = (allowed / faces as f64).max(1.0);
                self.work.dice.stream = stream.at(taken);
                let child = games::child(self.game, state, self.work.moves[index]);
                sum += weight * self.value(&child, mover, depth, f64::NEG_INFINITY, f64::INFINITY, rolls + 1);
                total += weight;
                taken += 1;
            }
        }
        self.work.dice.stream = stream;
        self.truncate(first);
        sum / total
    }
}
