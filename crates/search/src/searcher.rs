//! Runs an agent's search on a game. It dispatches on the kind of search, or in a game with secrets has
//! `secret_searcher` do so.

use std::marker::PhantomData;
use std::sync::PoisonError;
use std::time::Duration;

use base::simd::Simd;
use base::{Cancel, Result, Rng, Stream};
use games::position::Line;
use games::{Cell, FastPaths, Game, Move, Turn};

use crate::agent::{Agent, Search};
use crate::alpha_beta::AlphaBeta;
use crate::analysis::{Analysis, Question, RatedMove};
use crate::audit::{self, Audit};
use crate::bot::{Bot, BotFactory, GameQuery, Observation};
use crate::effort::Effort;
use crate::expansion::Expander;
use crate::guide::Guide;
use crate::mcts::{self, Uniform};
use crate::meter::Meter;
use crate::policy::ValueFunction;
use crate::scale::Scale;
use crate::secret_searcher::SecretSearcher;
use crate::thinking::SearchMemory;
use crate::tree::Study;
use crate::workspace::Workspace;

const WARM_UP_PLIES: u64 = 20_000;
const WARM_UP_TIME: Duration = Duration::from_millis(40);

/// An agent in one seat of one game, with all that it remembers there.
pub struct SeatedAgent<'a> {
    search: &'a Search,
    model: Option<&'a ValueFunction>,
    guide: Option<Guide<'a>>,
    bot: Option<Box<dyn Bot + 'a>>,
    seat: usize,
    /// Its own random stream, so that its draws never shift another agent's.
    pub rng: Rng,
    pub memory: SearchMemory,
}

impl<'a> SeatedAgent<'a> {
    pub fn new(agent: &'a Agent, seat: usize, rng: Rng) -> Result<Self> {
        let bot = match &agent.search {
            Search::Bot(factory) => Some(factory.begin(seat)?),
            _ => None,
        };
        let model = agent.model.as_ref();
        let memory = SearchMemory::default();
        Ok(Self {
            search: &agent.search,
            model,
            guide: model.map(ValueFunction::guide),
            bot,
            seat,
            rng,
            memory,
        })
    }
}

/// Chooses moves in one game for any agent. It keeps its buffers, so that a move allocates nothing.
pub struct Searcher<'a, G: Game, F> {
    game: &'a G,
    work: Workspace,
    secret: SecretSearcher<'a, G>,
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
            secret: SecretSearcher::new(game, cancel),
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
            _ if game.description().has_secrets() => {
                return Ok(self.analyse_in_secret(state, line, agent, random_bits, false)?.choice);
            }
            Search::SampledGreedy(_) | Search::Equilibrium(_) => {
                unreachable!("these are only made for secrets")
            }
            Search::AlphaBeta(lookahead) => {
                let guide = agent.guide.expect("alpha-beta is only made with a model");
                let mut search = AlphaBeta::<G, F>::new(game, guide, lookahead, agent.seat, &mut self.work);
                search.choose(state, random_bits)
            }
            Search::Thinking(_) | Search::Mcts(..) | Search::Patterns(_) => {
                return Ok(self.think(state, line, agent, false)?.choice);
            }
            Search::Scripted(index) => game.scripted_move(state, index),
            Search::Solver(ref solver) => {
                let mut solver = solver.lock().unwrap_or_else(PoisonError::into_inner);
                *agent.rng.pick(&solver.solve(game, state, line, &self.work.cancel)?.best)
            }
            Search::Bot(_) => return self.ask_seated_bot(state, line, agent),
        };
        Ok(Some(chosen))
    }

    fn analyse_in_secret(
        &mut self,
        state: &G::State,
        line: &Line,
        agent: &mut SeatedAgent<'_>,
        random_bits: u32,
        rates_moves: bool,
    ) -> Result<Analysis> {
        if matches!(agent.search, Search::Bot(bot) if bot.keeps_secrets()) {
            return self.ask_seated_bot(state, line, agent).map(Analysis::of_choice);
        }
        let question = &Question { game: self.game, state, line, seat: agent.seat, rates_moves };
        self.secret.analyse(question, agent.search, agent.model, &mut agent.rng, random_bits)
    }

    /// The analysis of an agent that has an effort to spend.
    #[inline(never)]
    fn think(
        &mut self,
        state: &G::State,
        line: &Line,
        agent: &mut SeatedAgent<'_>,
        rates_moves: bool,
    ) -> Result<Analysis> {
        let question = &Question { game: self.game, state, line, seat: agent.seat, rates_moves };
        let SeatedAgent { search, model, memory, rng, .. } = agent;
        match (*search, *model) {
            (Search::Thinking(thinking), Some(model)) => {
                Ok(thinking.think::<G, F>(model, question, memory, &mut self.work, rng))
            }
            (Search::Mcts(effort, None), _) => {
                let uniform = &mut Uniform::new(self.game, state, None);
                Ok(mcts::choose(uniform, *effort, rates_moves, rng, &self.work.cancel).0)
            }
            (Search::Patterns(player), _) => Ok(player.think::<G, F>(question, rng, &self.work.cancel)),
            (Search::Mcts(effort, Some(scorer)), _) => {
                self.think_with_scorer(question, *effort, &**scorer, rng)
            }
            _ => unreachable!("only an agent with an effort is asked to think"),
        }
    }

    /// Tree search with playouts, guided by a program that scores moves. It is begun afresh for each position.
    #[cold]
    fn think_with_scorer(
        &mut self,
        question: &Question<'_, G>,
        effort: Effort,
        scorer: &dyn BotFactory,
        rng: &mut Rng,
    ) -> Result<Analysis> {
        let cancel = self.work.cancel.clone();
        let mut own_rng = Stream::new(rng.bits()).rng();
        let mut failure = Ok(());
        let mut score = |state: &G::State, moves: &[Move]| {
            let Turn::Seat(seat) = self.game.turn(state) else { return Vec::new() };
            let mut line = question.line.clone();
            line.moves.extend(moves);
            let scores = scorer.begin(seat).and_then(|mut bot| {
                self.ask_bot(state, &line, &mut *bot, seat, &mut own_rng)?;
                Ok(bot.values().to_vec())
            });
            scores.unwrap_or_else(|error| {
                failure = Err(error);
                Vec::new()
            })
        };
        let guided = &mut Uniform::new(question.game, question.state, Some(&mut score));
        let (analysis, _) = mcts::choose(guided, effort, question.rates_moves, rng, &cancel);
        failure.map(|()| analysis)
    }

    /// Does now what would make the first move by the clock late: fits the scale of the agent's evaluator, and plays
    /// random games, in which rules that are compiled as they run get compiled.
    pub fn prepare(&mut self, agent: &Agent) {
        if let Some(model) = agent.model.as_ref().filter(|_| !self.game.description().has_secrets()) {
            model.scale::<G, F>(self.game);
        }
        let game = self.game;
        let mut rng = Stream::new(0).rng();
        let mut meter = Meter::start(Effort::nodes(WARM_UP_PLIES).within(WARM_UP_TIME), &self.work.cancel);
        while !meter.is_spent() {
            let mut state = game.start();
            for _ in 0..game.description().ply_cap {
                if game.turn(&state) == Turn::Over || meter.is_spent() {
                    break;
                }
                let chosen = games::any_move(game, &state, &mut rng);
                game.play(&mut state, chosen);
                meter.count(1);
            }
            meter.count(1);
        }
    }

    /// A learner's best move by a tree search, which `study` keeps for the question's seat. That need not be the seat
    /// to move. `worth` is the value of a finished game for it.
    pub fn study(
        &mut self,
        question: &Question<'_, G>,
        learner: &Agent,
        worth: &dyn Fn(&G::State) -> f64,
        study: &mut Study,
        rng: &mut Rng,
    ) -> Option<Move> {
        let guide = learner.model.as_ref()?.guide();
        let meter = &mut Meter::start(Effort::default(), &self.work.cancel);
        let expander =
            Expander::<G, F>::new(self.game, guide, question.seat, Scale::LEARNED, meter, &mut self.work);
        study.search(expander, question.state, question.line, worth, rng)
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
                self.ask_seated_bot(&state, &so_far, agent)?;
            }
            game.play(&mut state, chosen);
            so_far.moves.push(chosen);
        }
        self.choose(&state, line, agent, random_bits)
    }

    fn ask_seated_bot(
        &mut self,
        state: &G::State,
        line: &Line,
        agent: &mut SeatedAgent<'_>,
    ) -> Result<Option<Move>> {
        let bot = agent.bot.as_mut().expect("a bot is begun when its agent is seated");
        self.ask_bot(state, line, &mut **bot, agent.seat, &mut agent.rng)
    }

    fn ask_bot(
        &mut self,
        state: &G::State,
        line: &Line,
        bot: &mut dyn Bot,
        seat: usize,
        rng: &mut Rng,
    ) -> Result<Option<Move>> {
        let Self { game, work, cells, legal, targets, .. } = self;
        cells.resize(game.description().cells.len(), 0);
        game.view(state, seat, cells);
        legal.clear();
        if bot.wants_every_move() {
            game.moves(state, legal);
        } else {
            game.sensible_moves(state, legal);
        }
        targets.clear();
        if bot.wants_landings() {
            let mut after = Vec::new();
            targets.extend(
                legal.iter().map(|&chosen| games::landing(*game, state, (seat, chosen), cells, &mut after)),
            );
        } else {
            targets.extend(legal.iter().map(|&chosen| game.target(state, chosen)));
        }
        game.take_fault()?;
        let rules = &GameQuery { game: *game, state, line, seat, cancel: &work.cancel };
        let index = bot.choose(&Observation { cells, legal, targets, rules }, rng)?;
        Ok(index.and_then(|index| legal.get(index).copied()))
    }

    /// Shows an agent a game that has been played to its end.
    #[inline(always)]
    pub fn finish(&self, state: &G::State, line: &Line, agent: &mut SeatedAgent<'_>) -> Result<()> {
        let Some(bot) = &mut agent.bot else { return Ok(()) };
        bot.finish(&GameQuery { game: self.game, state, line, seat: agent.seat, cancel: &self.work.cancel })
    }

    /// The agent's move at the end of a line that it has not played, with its values and the line that it expects.
    pub fn analyse(
        &mut self,
        line: &Line,
        agent: &mut SeatedAgent<'_>,
        random_bits: u32,
    ) -> Result<Analysis> {
        let state = line.state(self.game)?;
        if self.game.description().has_secrets() {
            let mut analysis = self.analyse_in_secret(&state, line, agent, random_bits, true)?;
            analysis.sort();
            return Ok(analysis);
        }
        let mut analysis = match *agent.search {
            Search::Thinking(_) | Search::Mcts(..) | Search::Patterns(_) => {
                self.think(&state, line, agent, true)?
            }
            _ => Analysis::of_choice(self.choose_after(line, agent, random_bits)?),
        };
        if let (&Search::AlphaBeta(lookahead), Some(guide)) = (agent.search, agent.guide) {
            let mut search = AlphaBeta::<G, F>::new(self.game, guide, lookahead, agent.seat, &mut self.work);
            analysis.moves = search.rate_moves(&state, random_bits);
            analysis.odds = lookahead.odds(&analysis.moves);
            analysis.depth = Some(lookahead.depth);
            analysis.line =
                analysis.choice.map_or_else(Vec::new, |choice| search.expected_line(&state, choice));
        } else if agent.bot.is_some() {
            analysis.moves = self.ratings_of_bot(&state, agent);
        }
        let equals = match agent.search {
            Search::Random => {
                let mut moves = Vec::new();
                self.game.moves(&state, &mut moves);
                moves
            }
            Search::Solver(solver) => {
                let mut solver = solver.lock().unwrap_or_else(PoisonError::into_inner);
                solver.solve(self.game, &state, line, &self.work.cancel)?.best
            }
            _ => Vec::new(),
        };
        analysis.odds.extend(equals.iter().map(|&chosen| (chosen, 1.0 / equals.len() as f64)));
        analysis.sort();
        Ok(analysis)
    }

    /// The sensible moves at the end of `line`, as the agent rates them. Empty for an agent that rates none.
    pub fn rate_moves(&mut self, line: &Line, agent: &Agent) -> Result<Vec<RatedMove>> {
        let state = line.state(self.game)?;
        let Turn::Seat(seat) = self.game.turn(&state) else { return Ok(Vec::new()) };
        let mut seated = SeatedAgent::new(agent, seat, Stream::new(0).rng())?;
        if matches!(agent.search, Search::Thinking(_) | Search::Patterns(_))
            || self.game.description().has_secrets()
        {
            return Ok(self.analyse(line, &mut seated, 0)?.moves);
        }
        if let Some(mut search) = self.alpha_beta(agent, seat) {
            return Ok(search.rate_moves(&state, 0));
        }
        if seated.bot.is_none() {
            return Ok(Vec::new());
        }
        self.choose_after(line, &mut seated, 0)?;
        Ok(self.ratings_of_bot(&state, &seated))
    }

    /// The scores that a bot gave the moves of `state`, in which it has just chosen.
    fn ratings_of_bot(&self, state: &G::State, agent: &SeatedAgent<'_>) -> Vec<RatedMove> {
        let mut moves = Vec::new();
        self.game.sensible_moves(state, &mut moves);
        let ranks = agent.bot.iter().flat_map(|bot| bot.values());
        moves
            .into_iter()
            .zip(ranks)
            .map(|(chosen, &rank)| RatedMove { chosen, rank, value: None, visits: None })
            .collect()
    }

    /// The output of the agent's evaluator for a seat, with no search. `None` if it has no evaluator.
    pub fn static_eval(&mut self, state: &G::State, agent: &Agent, seat: usize) -> Option<f64> {
        self.alpha_beta(agent, seat).map(|mut search| search.static_eval(state))
    }

    /// Whether the agent is perfect. `None` if the game is too big, or the agent's moves are not a known set.
    pub fn audit(&mut self, agent: &Agent) -> Result<Option<Audit>> {
        match (&agent.search, agent.model.as_ref().map(ValueFunction::guide)) {
            _ if self.game.description().has_secrets() => Ok(None),
            (&Search::AlphaBeta(lookahead), Some(guide)) if !guide.inputs.luck && lookahead.mistakes == 0 => {
                let game = self.game;
                let cancel = self.work.cancel.clone();
                let mut possible_moves = |state: &G::State, seat: usize| {
                    AlphaBeta::<G, F>::new(game, guide, lookahead, seat, &mut self.work).possible_moves(state)
                };
                audit::audit(game, &mut possible_moves, &cancel)
            }
            (Search::Bot(scorer), _) if scorer.scores_by_position() => {
                let game = self.game;
                let cancel = self.work.cancel.clone();
                let mut failure = Ok(());
                let mut possible_moves = |state: &G::State, seat: usize| {
                    self.best_scored_moves(state, &**scorer, seat).unwrap_or_else(|error| {
                        failure = Err(error);
                        Vec::new()
                    })
                };
                let audit = audit::audit(game, &mut possible_moves, &cancel);
                failure.and(audit)
            }
            _ => Ok(None),
        }
    }

    /// The moves that a program which scores by the position alone might play.
    fn best_scored_moves(
        &mut self,
        state: &G::State,
        scorer: &dyn BotFactory,
        seat: usize,
    ) -> Result<Vec<Move>> {
        let mut bot = scorer.begin(seat)?;
        self.ask_bot(state, &Line::default(), &mut *bot, seat, &mut Stream::new(0).rng())?;
        let values = bot.values();
        let best = values.iter().copied().fold(f64::NAN, f64::max);
        // A forced move has no score.
        let is_best = |&(index, _): &(usize, &Move)| best.is_nan() || values[index] == best;
        Ok(self.legal.iter().enumerate().filter(is_best).map(|(_, &chosen)| chosen).collect())
    }

    fn alpha_beta<'b>(&'b mut self, agent: &'b Agent, seat: usize) -> Option<AlphaBeta<'b, G, F>> {
        let guide = agent.model.as_ref().filter(|_| !self.game.description().has_secrets())?.guide();
        Some(AlphaBeta::new(self.game, guide, agent.lookahead()?, seat, &mut self.work))
    }
}
