//! An agent with a pattern policy. It searches unless it is told not to, and then plays the policy's favourite move.

use std::sync::Arc;

use base::{Cancel, Options, Result, Rng, refuse};
use games::{FastPaths, Game};

use crate::analysis::{Analysis, Question, RatedMove};
use crate::effort::{Effort, USUAL_SIMULATIONS};
use crate::lookahead::Lookahead;
use crate::mcts::LEAST_SIMULATIONS;
use crate::pattern_board::open_board;
use crate::patterns::PatternPolicy;

#[derive(Clone)]
pub struct PatternPlayer {
    pub policy: Arc<PatternPolicy>,
    /// Without one it does not search.
    pub effort: Option<Effort>,
    /// How it picks among the policy's moves when it does not search. The depth is always 1.
    pub lookahead: Lookahead,
    /// It resigns when its search gives it less than this chance of winning.
    pub resigns_below: f64,
}

impl PatternPlayer {
    pub fn new(policy: Arc<PatternPolicy>, lookahead: Lookahead) -> Self {
        let effort = (lookahead.mistakes == 0).then_some(Effort::simulations(USUAL_SIMULATIONS));
        Self { policy, effort, lookahead: Lookahead { depth: 1, ..lookahead }, resigns_below: 0.0 }
    }

    /// At depth 1 it does not search. It has no deeper fixed depth, and searches as usual in place of one.
    pub fn set_lookahead(&mut self, wanted: Lookahead) {
        self.effort =
            (wanted.depth > 1).then(|| self.effort.unwrap_or(Effort::simulations(USUAL_SIMULATIONS)));
        self.lookahead = Lookahead { depth: 1, ..wanted };
    }

    pub fn samples_its_moves(&self) -> bool {
        match self.effort {
            Some(effort) => effort.simulations.is_none_or(|simulations| simulations >= LEAST_SIMULATIONS),
            None => self.lookahead.mistakes > 0,
        }
    }

    pub fn take_options(&mut self, options: &mut Options) -> Result<()> {
        let lookahead = self.lookahead.with(options)?;
        let effort = Effort::from_options(options)?;
        let is_unsearched = options.has("depth") || options.has("mistakes") && lookahead.mistakes > 0;
        if lookahead.depth > 1 {
            refuse!(
                "a player of patterns has no fixed depth; use `sims`, `nodes` or `time`, or `depth=1` for no search"
            );
        }
        if is_unsearched && !effort.is_unset() {
            refuse!(
                "`depth=1` and `mistakes` play without search; drop them, or drop `sims`, `nodes` and `time`"
            );
        }
        self.lookahead = lookahead;
        self.effort = if effort.is_unset() { self.effort.filter(|_| !is_unsearched) } else { Some(effort) };
        Ok(())
    }

    pub fn think<G: Game, F: FastPaths<G>>(
        &self,
        question: &Question<'_, G>,
        rng: &mut Rng,
        cancel: &Cancel,
    ) -> Analysis {
        let board = open_board::<G, F>(question.game, question.state, question.line, &self.policy);
        if let Some(effort) = self.effort {
            let searched = board.search(effort, 0.0, question.rates_moves, rng, cancel);
            let resigns = searched.value.is_some_and(|value| (1.0 + value.get()) / 2.0 < self.resigns_below);
            return Analysis { choice: searched.analysis.choice.filter(|_| !resigns), ..searched.analysis };
        }
        let rate =
            |(chosen, prior): (_, f32)| RatedMove { chosen, rank: prior.into(), value: None, visits: None };
        let moves: Vec<RatedMove> = board.priors().into_iter().map(rate).collect();
        let odds = self.lookahead.odds(&moves);
        let chances: Vec<f64> = odds.iter().map(|&(_, chance)| chance).collect();
        // After a fault there may be no move, and that must not pass for a forfeit.
        let choice = if odds.is_empty() { 0 } else { odds[rng.weighted(&chances)].0 };
        Analysis { moves, odds, ..Analysis::of_choice(Some(choice)) }
    }
}
