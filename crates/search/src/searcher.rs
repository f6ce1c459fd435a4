//! Runs an agent's search on a game. This is the one place that dispatches on the kind of search.

use std::marker::PhantomData;
use std::sync::PoisonError;

use base::simd::Simd;
use base::{Cancel, Result, Rng, Stream};
use games::position::Line;
use games::{Cell, FastPaths, Game, Move, Turn};

use crate::agent::{Agent, Search};
use crate::alpha_beta::{AlphaBeta, Guide};
use crate::audit::{self, Audit};
use crate::bot::{Bot, GameQuery, Observation};
use crate::mcts;
use crate::value::Value;
use crate::workspace::Workspace;

/// An agent in one seat of one game, with all that it remembers there.
pub struct SeatedAgent<'a> {
    search: &'a Search,
    guide: Option<Guide<'a>>,
    bot: Option<Box<dyn Bot + 'a>>,
    seat: usize,
    /// Its own random stream, so that its draws never shift another agent's.
    pub rng: Rng,
}

impl<'a> SeatedAgent<'a> {
    pub fn new(agent: &'a Agent, seat: usize, rng: Rng) -> Result<Self> {
        let bot = match &agent.search {
            Search::Bot(factory) => Some(factory.begin(seat)?),
            _ => None,
        };
        Ok(Self { search: &agent.search, guide: agent.model.as_ref().map(Guide::new), bot, seat, rng })
    }
}

/// What an agent makes of one legal move.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RatedMove {
    pub chosen: Move,
    /// The number by which the agent orders its moves. Only those of one position can be compared.
    pub rank: f64,
    /// Absent for a program, whose numbers have no scale.
    pub value: Option<Value>,
}

/// Chooses moves in one game for any agent. It keeps its buffers, so that a move allocates nothing.
pub struct Searcher<'a, G: Game, F> {
    game: &'a G,
    work: Workspace,
    /// What a bot is shown.
    cells: Vec<Cell>,
    legal: Vec<Move>,
    targets: Vec<Option<usize>>,
    fast_paths: PhantomData<F>,
}

impl<'a, G: Game, F: FastPaths<G>> Searcher<'a, G, F> {
    /// Once `cancel` is set a search returns at once, with a move that must not be used.
    pub fn new(game: &'a G, cancel: &Cancel) -> Self {
        Self {
            game,
            work: Workspace::new(cancel),
            cells: Vec::new(),
            legal: Vec::new(),
            targets: Vec::new(),
            fast_paths: PhantomData,
        }
    }

    #[inline(always)]
    pub fn simd(&self) -> Simd {
        self.work.simd
    }

    /// An empty list to lend to the rules, which must leave it empty.
    #[inline(always)]
    pub fn spare_moves(&mut self) -> &mut Vec<Move> {
        &mut self.work.moves
    }

    /// The agent's move in `state`, which is the end of `line`. `None` is a forfeit.
    #[inline(always)]
    pub fn choose(
        &mut self,
        state: &G::State,
        line: &Line,
        agent: &mut SeatedAgent<'_>,
        random_bits: u32,
    ) -> Result<Option<Move>> {
        let game = self.game;
        let chosen = match *agent.search {
            Search::Random => game.random_move(state, random_bits, &mut self.work.moves),
            Search::AlphaBeta(lookahead) => {
                let guide = agent.guide.expect("alpha-beta is only made with a model");
                let mut search = AlphaBeta::<G, F>::new(game, guide, lookahead, agent.seat, &mut self.work);
                search.choose(state, random_bits)
            }
            Search::Mcts { simulations } => {
                mcts::choose(game, state, simulations, &mut agent.rng, &self.work.cancel)
            }
            Search::Scripted(index) => game.scripted_move(state, index),
            Search::Solver(ref solver) => {
                let mut solver = solver.lock().unwrap_or_else(PoisonError::into_inner);
                *agent.rng.pick(&solver.solve(game, state, line, &self.work.cancel)?.best)
            }
            Search::Bot(_) => return self.ask_bot(state, line, agent),
        };
        Ok(Some(chosen))
    }

    /// The moves that the agent rates highest in `state`, at most `count`, the best first. Ties are in random order.
    pub fn best_moves(
        &mut self,
        state: &G::State,
        agent: &Agent,
        seat: usize,
        count: usize,
        rng: &mut Rng,
    ) -> Vec<Move> {
        let random_bits = rng.bits() as u32;
        let Some(mut search) = self.alpha_beta(agent, seat) else { return Vec::new() };
        if count == 1 {
            return vec![search.choose(state, random_bits)];
        }
        let mut rated = search.rate(state, random_bits);
        rng.shuffle(&mut rated);
        rated.sort_by(|a, b| b.1.total_cmp(&a.1));
        rated.into_iter().take(count).map(|(chosen, _)| chosen).collect()
    }

    /// The move at the end of a line that the agent has not played. A bot that remembers first goes through its
    /// earlier turns.
    pub fn choose_after(
        &mut self,
        line: &Line,
        agent: &mut SeatedAgent<'_>,
        random_bits: u32,
    ) -> Result<Option<Move>> {
        let game = self.game;
        let remembers = matches!(agent.search, Search::Bot(factory) if factory.remembers());
        let mut so_far = line.origin();
        let mut state = so_far.state(game)?;
        for &chosen in &line.moves {
            if remembers && !game.is_edit(chosen) && game.turn(&state) == Turn::Seat(agent.seat) {
                self.ask_bot(&state, &so_far, agent)?;
            }
            game.play(&mut state, chosen);
            so_far.moves.push(chosen);
        }
        self.choose(&state, line, agent, random_bits)
    }

    fn ask_bot(
        &mut self,
        state: &G::State,
        line: &Line,
        agent: &mut SeatedAgent<'_>,
    ) -> Result<Option<Move>> {
        let Self { game, work, cells, legal, targets, .. } = self;
        let bot = agent.bot.as_mut().expect("a bot is begun when its agent is seated");
        cells.resize(game.description().cells.len(), 0);
        game.view(state, agent.seat, cells);
        legal.clear();
        if bot.wants_every_move() {
            game.moves(state, legal);
        } else {
            game.sensible_moves(state, legal);
        }
        targets.clear();
        targets.extend(legal.iter().map(|&chosen| game.target(state, chosen)));
        game.take_fault()?;
        let rules = &GameQuery { game: *game, state, line, seat: agent.seat, cancel: &work.cancel };
        let index = bot.choose(&Observation { cells, legal, targets, rules }, &mut agent.rng)?;
        Ok(index.and_then(|index| legal.get(index).copied()))
    }

    /// Shows an agent a game that has been played to its end.
    #[inline(always)]
    pub fn finish(&self, state: &G::State, line: &Line, agent: &mut SeatedAgent<'_>) -> Result<()> {
        let Some(bot) = &mut agent.bot else { return Ok(()) };
        bot.finish(&GameQuery { game: self.game, state, line, seat: agent.seat, cancel: &self.work.cancel })
    }

    /// The sensible moves at the end of `line`, as the agent rates them. Empty for an agent that rates none.
    pub fn rate_moves(&mut self, line: &Line, agent: &Agent) -> Result<Vec<RatedMove>> {
        let state = line.state(self.game)?;
        let Turn::Seat(seat) = self.game.turn(&state) else { return Ok(Vec::new()) };
        if let Some(mut search) = self.alpha_beta(agent, seat) {
            let ranks = search.rate(&state, 0);
            let rated = ranks.into_iter().map(|(chosen, rank)| RatedMove {
                chosen,
                rank: search.in_units(rank),
                value: Some(search.value_of(rank)),
            });
            return Ok(rated.collect());
        }
        let mut seated = SeatedAgent::new(agent, seat, Stream::new(0).rng())?;
        if seated.bot.is_none() {
            return Ok(Vec::new());
        }
        self.choose_after(line, &mut seated, 0)?;
        let mut moves = Vec::new();
        self.game.sensible_moves(&state, &mut moves);
        let ranks = seated.bot.iter().flat_map(|bot| bot.values());
        Ok(moves
            .into_iter()
            .zip(ranks)
            .map(|(chosen, &rank)| RatedMove { chosen, rank, value: None })
            .collect())
    }

    /// The output of the agent's evaluator for a seat, with no search. `None` if it has no evaluator.
    pub fn static_eval(&mut self, state: &G::State, agent: &Agent, seat: usize) -> Option<f64> {
        self.alpha_beta(agent, seat).map(|mut search| search.static_eval(state))
    }

    /// Whether the agent is perfect. `None` if the game is too big, or the agent's moves are not a known set.
    pub fn audit(&mut self, agent: &Agent) -> Result<Option<Audit>> {
        match (&agent.search, agent.model.as_ref().map(Guide::new)) {
            (&Search::AlphaBeta(lookahead), Some(guide)) if !guide.inputs.luck && lookahead.mistakes == 0 => {
                let game = self.game;
                let cancel = self.work.cancel.clone();
                let mut possible_moves = |state: &G::State, seat: usize| {
                    AlphaBeta::<G, F>::new(game, guide, lookahead, seat, &mut self.work).possible_moves(state)
                };
                audit::audit(game, &mut possible_moves, &cancel)
            }
            _ => Ok(None),
        }
    }

    fn alpha_beta<'b>(&'b mut self, agent: &'b Agent, seat: usize) -> Option<AlphaBeta<'b, G, F>> {
        let guide = Guide::new(agent.model.as_ref()?);
        Some(AlphaBeta::new(self.game, guide, agent.lookahead()?, seat, &mut self.work))
    }
}
