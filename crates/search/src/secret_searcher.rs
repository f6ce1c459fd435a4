//! Runs an agent's search in a game with secrets. It hands a search the mover's trail, and never the state.

use std::sync::PoisonError;

use base::{Cancel, Result, Rng, refuse};
use games::position::Line;
use games::secrets::Trail;
use games::{Game, Move, Turn};

use crate::agent::{Agent, CANNOT_KEEP_SECRETS, Search};
use crate::analysis::{Analysis, Question, RatedMove};
use crate::effort::Effort;
use crate::evaluator::Evaluator;
use crate::meter::Meter;
use crate::policy::ValueFunction;
use crate::secrets::cfr::Equilibrium;
use crate::secrets::game_tree::GameTree;
use crate::secrets::softmax::{Softmax, place_of_draw};
use crate::secrets::{best_response, ismcts, sampled_greedy};
use crate::value::{Value, any_best};

/// How a player plays a whole small game.
pub struct Strategy {
    /// Half of NashConv, in payoffs.
    pub exploitability: f64,
    /// For each information set, the way to one of its positions, and the chance of each legal move there.
    pub decisions: Vec<(Line, Vec<f64>)>,
}

pub struct SecretSearcher<'a, G: Game> {
    game: &'a G,
    cancel: Cancel,
    softmax: Softmax,
    /// The legal moves of the position that it was last asked about.
    moves: Vec<Move>,
}

impl<'a, G: Game> SecretSearcher<'a, G> {
    pub fn new(game: &'a G, cancel: &Cancel) -> Self {
        Self { game, cancel: cancel.clone(), softmax: Softmax::default(), moves: Vec::new() }
    }

    #[inline(never)]
    pub(crate) fn analyse(
        &mut self,
        question: &Question<'_, G>,
        search: &Search,
        model: Option<&ValueFunction>,
        rng: &mut Rng,
        random_bits: u32,
    ) -> Result<Analysis> {
        let guide = model.map(|model| &*model.evaluator);
        let known_odds = self.odds(question, search, guide)?;
        let searched = match *search {
            _ if self.moves.len() < 2 => Vec::new(),
            Search::Thinking(thinking) => self.search_tree(question, guide, thinking.effort, rng)?,
            Search::Mcts(effort, None) => self.search_tree(question, None, effort, rng)?,
            Search::SampledGreedy(worlds) => {
                let trail = Trail::of(self.game, question.line, question.seat)?;
                let leads = sampled_greedy::mean_leads(self.game, &trail, worlds, rng, &self.cancel);
                let rate = |(&chosen, rank)| RatedMove { chosen, rank, value: None, visits: None };
                self.moves.iter().zip(leads).map(rate).collect()
            }
            _ => Vec::new(),
        };
        if !searched.is_empty() {
            let best = any_best(&searched.iter().map(|rated| rated.rank).collect::<Vec<_>>(), random_bits);
            let choice = Analysis::of_choice(Some(searched[best].chosen));
            return Ok(Analysis { moves: searched, ..choice });
        }
        // A search that has found no world plays as it would without searching.
        let odds = known_odds.unwrap_or_else(|| self.unsearched_odds(question, guide));
        let place = place_of_draw(&odds, f64::from(random_bits) / 2f64.powi(32));
        // After a fault there may be no move.
        let mut analysis = Analysis::of_choice(Some(self.moves.get(place).copied().unwrap_or_default()));
        if question.rates_moves {
            analysis.odds = self.moves.iter().copied().zip(odds).collect();
            let rate = |&(chosen, rank): &(Move, f64)| RatedMove { chosen, rank, value: None, visits: None };
            analysis.moves = analysis.odds.iter().map(rate).collect();
        }
        Ok(analysis)
    }

    /// Lists the legal moves, and gives the chance of each unless a search decides among them.
    fn odds(
        &mut self,
        question: &Question<'_, G>,
        search: &Search,
        guide: Option<&dyn Evaluator>,
    ) -> Result<Option<Vec<f64>>> {
        let Question { game, state, line, .. } = *question;
        self.moves.clear();
        game.moves(state, &mut self.moves);
        Ok(Some(match search {
            Search::Random => self.unsearched_odds(question, None),
            Search::AlphaBeta(lookahead) => {
                let carelessness = f64::from(lookahead.mistakes) / 100.0;
                let even = carelessness / self.moves.len() as f64;
                self.unsearched_odds(question, guide)
                    .iter()
                    .map(|chance| (1.0 - carelessness) * chance + even)
                    .collect()
            }
            &Search::Scripted(index) => {
                let chosen = game.scripted_move(state, index);
                self.moves.iter().map(|&legal| f64::from(legal == chosen)).collect()
            }
            Search::Equilibrium(known) => {
                let mut known = known.lock().unwrap_or_else(PoisonError::into_inner);
                let equilibrium = match known.take() {
                    Some(equilibrium) => equilibrium,
                    None => Equilibrium::of(game, &self.cancel)?,
                };
                known.insert(equilibrium).odds(game, line)?.to_vec()
            }
            Search::Thinking(_) | Search::Mcts(_, None) | Search::SampledGreedy(_) => return Ok(None),
            Search::Bot(bot) if bot.keeps_secrets() => return Ok(None),
            Search::Mcts(_, Some(_)) | Search::Patterns(_) | Search::Solver(_) | Search::Bot(_) => {
                refuse!("{CANNOT_KEEP_SECRETS}")
            }
        }))
    }

    fn unsearched_odds(&mut self, question: &Question<'_, G>, guide: Option<&dyn Evaluator>) -> Vec<f64> {
        match guide.filter(|_| self.moves.len() > 1) {
            Some(guide) => {
                self.softmax.odds(self.game, question.state, question.seat, &self.moves, guide).to_vec()
            }
            None => vec![1.0 / self.moves.len() as f64; self.moves.len()],
        }
    }

    /// The legal moves, ranked by their visits and then their payoffs. Empty if no simulation was finished.
    fn search_tree(
        &self,
        question: &Question<'_, G>,
        guide: Option<&dyn Evaluator>,
        effort: Effort,
        rng: &mut Rng,
    ) -> Result<Vec<RatedMove>> {
        let about = self.game.description();
        let meter = &mut Meter::start(effort, &self.cancel);
        let trail = Trail::of(self.game, question.line, question.seat)?;
        let edges = ismcts::search(self.game, &trail, guide, effort.simulations, meter, rng);
        if edges.iter().all(|edge| edge.visits == 0) {
            return Ok(Vec::new());
        }
        let rate = |(&chosen, edge): (&Move, &ismcts::Edge)| {
            let payoff = edge.total / f64::from(edge.visits.max(1));
            let value = match about.scoring.stakes() {
                Some(stakes) => Value(payoff / stakes),
                None => Value::of_result(payoff, about.seats.len()),
            };
            let rank = f64::from(edge.visits) + 0.25 * Value::of_estimate(value.get(), 2).get();
            RatedMove { chosen, rank, value: (edge.visits > 0).then_some(value), visits: Some(edge.visits) }
        };
        Ok(self.moves.iter().zip(&edges).map(rate).collect())
    }

    /// An agent's whole strategy, if the game is small and no search decides its moves.
    pub fn strategy(&mut self, agent: &Agent) -> Result<Option<Strategy>> {
        let game = self.game;
        let Some(tree) = GameTree::of(game, &self.cancel)? else { return Ok(None) };
        let mut decisions = Vec::new();
        for set in &tree.sets {
            self.cancel.check()?;
            let state = &set.line.state(game)?;
            debug_assert_eq!(game.turn(state), Turn::Seat(set.seat));
            let question = Question { game, state, line: &set.line, seat: set.seat, rates_moves: false };
            let Some(odds) = self.odds(&question, &agent.search, agent.evaluator())? else { return Ok(None) };
            decisions.push((set.line.clone(), odds));
        }
        game.take_fault()?;
        let chances: Vec<f64> = decisions.iter().flat_map(|(_, odds)| odds).copied().collect();
        Ok(Some(Strategy { exploitability: best_response::exploitability(&tree, &chances), decisions }))
    }
}
