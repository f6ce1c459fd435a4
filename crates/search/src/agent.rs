//! An agent: a model and a search.

use std::sync::{Arc, Mutex};

use base::{Options, Result, refuse};
use games::Description;
use games::profile::Profile;

use crate::bot::{BotFactory, Incident};
use crate::effort::{Effort, Method, USUAL_SIMULATIONS};
use crate::evaluator::{Batch, Evaluator};
use crate::greedy::Greedy;
use crate::lookahead::Lookahead;
use crate::pattern_player::PatternPlayer;
use crate::patterns::PatternPolicy;
use crate::player::Player;
use crate::policy::{Knowledge, Policy, ValueFunction};
use crate::secrets::cfr::Equilibrium;
use crate::secrets::sampled_greedy::USUAL_WORLDS;
use crate::solver::{Limits, Solver};
use crate::thinking::Thinking;

/// Why a program is refused in a game with secrets.
pub(crate) const CANNOT_KEEP_SECRETS: &str = "this player looks at the true position, and so would see the game's secrets. \
    Use `random`, `greedy`, `mcts`, `perfect`, or a bred player of kind `network`, `ntuple`, `weights`, `bits` or `trees`";

/// A way of choosing moves. It is immutable, cheap to clone, and shared among threads.
///
/// Other crates ask an agent what it can do, and never which search it has.
#[derive(Clone)]
pub struct Agent {
    /// Absent for a search that needs only the rules, and for a bot.
    pub(crate) model: Option<ValueFunction>,
    pub(crate) search: Search,
}

#[derive(Clone)]
pub(crate) enum Search {
    Random,
    /// With secrets, the softmax of the model's scores for the moves.
    AlphaBeta(Lookahead),
    Thinking(Thinking),
    /// Tree search with random playouts, which a program that scores moves may guide.
    Mcts(Effort, Option<Arc<dyn BotFactory>>),
    /// The same tree search under a pattern policy, or that policy alone.
    Patterns(PatternPlayer),
    /// Any of the moves that the solver finds best.
    Solver(Arc<Mutex<Solver>>),
    /// With secrets, `greedy` over this many worlds,
    SampledGreedy(u32),
    /// and `perfect`, which is worked out when it is first needed.
    Equilibrium(Arc<Mutex<Option<Equilibrium>>>),
    /// The strategy with this index among those that come with the rules.
    Scripted(usize),
    Bot(Arc<dyn BotFactory>),
}

impl Agent {
    /// The names of the agents that suit any game.
    pub const GENERAL: [&str; 4] = ["random", "greedy", "mcts", "perfect"];

    /// The agent that plays any legal move.
    pub fn random() -> &'static Self {
        static RANDOM: Agent = Agent::without_model(Search::Random);
        &RANDOM
    }

    /// A model under these settings of search. A program that chooses its own moves ignores them.
    pub fn new(policy: Policy, lookahead: Lookahead) -> Self {
        match policy.0 {
            Knowledge::Values(model) => Self { model: Some(model), search: Search::AlphaBeta(lookahead) },
            Knowledge::Moves(bot) => Self::bot(bot),
            Knowledge::Patterns(policy) => {
                Self::without_model(Search::Patterns(PatternPlayer::new(policy, lookahead)))
            }
            Knowledge::Player(player) => player(lookahead).into(),
        }
    }

    const fn without_model(search: Search) -> Self {
        Self { model: None, search }
    }

    /// Tree search with random playouts, and this many simulations for each move.
    pub fn mcts(simulations: u32) -> Self {
        Self::without_model(Search::Mcts(Effort::simulations(simulations), None))
    }

    /// One of the strategies that come with the rules, by its index among the description's `players`.
    pub fn scripted(index: usize) -> Self {
        Self::without_model(Search::Scripted(index))
    }

    pub fn bot(bot: Arc<dyn BotFactory>) -> Self {
        Self::without_model(Search::Bot(bot))
    }

    /// The agent with one of the [general names](Self::GENERAL), under a player's options.
    pub fn general(name: &str, game: &Description, options: &mut Options) -> Result<Self> {
        match name {
            "greedy" if game.has_secrets() => {
                let worlds = options.number("samples", USUAL_WORLDS, 1..=1_000_000)?;
                Ok(Self::without_model(Search::SampledGreedy(worlds)))
            }
            "perfect" if game.has_secrets() => Ok(Self::without_model(Search::Equilibrium(Arc::default()))),
            "greedy" => {
                let greedy = Policy::from_evaluator(Arc::new(Greedy::new(game.seats.len())));
                Self::new(greedy, Lookahead::default()).with_options(options)
            }
            "mcts" => match Effort::of_tree_search(options)? {
                effort if effort.is_unset() => Ok(Self::mcts(USUAL_SIMULATIONS)),
                effort => Ok(Self::without_model(Search::Mcts(effort, None))),
            },
            "perfect" => {
                let solver = Solver::new(Limits::default());
                Ok(Self::without_model(Search::Solver(Arc::new(Mutex::new(solver)))))
            }
            _ => Ok(Self::random().clone()),
        }
    }

    /// Refuses an agent that could not play a game without seeing its secrets.
    pub fn check_secrecy(&self, game: &Description) -> Result<()> {
        match &self.search {
            _ if !game.has_secrets() => Ok(()),
            Search::Bot(bot) if bot.keeps_secrets() => Ok(()),
            Search::Mcts(_, Some(_)) | Search::Patterns(_) | Search::Solver(_) | Search::Bot(_) => {
                refuse!("{CANNOT_KEEP_SECRETS}")
            }
            _ if self.lookahead().is_some_and(|lookahead| lookahead.depth > 1) => {
                refuse!("a search to a `depth` would see the game's secrets; use `sims`, `nodes` or `time`")
            }
            _ if self.evaluator().is_some_and(|evaluator| evaluator.inputs().lead) => {
                refuse!(
                    "the `lead` in the score may follow from the game's secrets; declare what shows of it as a count"
                )
            }
            _ => Ok(()),
        }
    }

    /// The same model under the search that a player's options ask for. What they do not say stays as it is.
    pub fn with_options(mut self, options: &mut Options) -> Result<Self> {
        if let Search::Patterns(player) = &mut self.search {
            return player.take_options(options).map(|()| self);
        }
        let Some(usual) = self.lookahead() else { return self.program_with_options(options) };
        let lookahead = usual.with(options)?;
        let samples = options.number("samples", 0, 0..=1_000_000_000)?;
        let method = Method::from_options(options, self.method())?;
        let effort = match Effort::from_options(options)? {
            effort if !effort.is_unset() => Some(effort),
            _ if options.has("depth") || options.has("mistakes") => None,
            _ => self.effort(),
        };
        self.search = match effort {
            Some(effort) => {
                Thinking::check(options, lookahead, method)?;
                let max_depth = options.has("depth").then_some(lookahead.depth);
                Search::Thinking(Thinking { max_depth, ..Thinking::new(effort, lookahead) })
            }
            None if options.has("search") => {
                refuse!("`search` says how `nodes` or `time` is spent; add one of them")
            }
            None => Search::AlphaBeta(lookahead),
        };
        if samples > 0 {
            self = self.with_samples(samples);
        }
        Ok(self.with_method(method))
    }

    fn program_with_options(self, options: &mut Options) -> Result<Self> {
        let Search::Bot(bot) = &self.search else { return Ok(self) };
        if bot.scores_moves() {
            let effort = Effort::from_options(options)?;
            return Ok(if effort.is_unset() { self } else { self.with_effort(effort) });
        }
        if ["nodes", "sims", "time"].iter().any(|key| options.has(key)) {
            refuse!(
                "this player names its move and scores none, so it cannot guide a search; drop `nodes`, `sims` and `time`"
            );
        }
        Ok(self)
    }

    /// The same agent, which samples dice so as to judge about this many positions a move.
    #[must_use]
    pub fn with_samples(mut self, samples: u32) -> Self {
        if let Some(model) = &mut self.model {
            model.samples = Some(samples);
        }
        self
    }

    /// The same agent, which varies its play when it thinks. A little noise on every estimate makes it choose among
    /// moves that seem about equal. A search evens most of that out, so in an opening without dice it also adds up to
    /// `spread` to the score of each move. Unlike a random move, neither throws away a result that it can see.
    #[must_use]
    pub fn with_variety(mut self, spread: f64) -> Self {
        if let Some(model) = &mut self.model {
            model.variety = Some(spread);
        }
        self
    }

    /// Whether it draws lots for more than breaking ties, so that two of its games are independent even if equal.
    pub fn samples_its_moves(&self) -> bool {
        match &self.search {
            Search::Random | Search::Mcts(..) | Search::SampledGreedy(_) | Search::Equilibrium(_) => true,
            Search::AlphaBeta(lookahead) => lookahead.mistakes > 0,
            Search::Patterns(player) => player.samples_its_moves(),
            Search::Thinking(_) => self.model.as_ref().is_some_and(|model| model.variety.is_some()),
            Search::Solver(_) | Search::Scripted(_) | Search::Bot(_) => false,
        }
    }

    /// What it scores positions with, if it does.
    pub fn evaluator(&self) -> Option<&dyn Evaluator> {
        self.model.as_ref().map(|model| &*model.evaluator)
    }

    /// Its pattern policy, if it has one.
    pub fn patterns(&self) -> Option<&PatternPolicy> {
        if let Search::Patterns(player) = &self.search { Some(&player.policy) } else { None }
    }

    /// The same agent, which resigns when its chance of winning is below this. Only a search by patterns knows that.
    #[must_use]
    pub fn resigning_below(mut self, chance: f64) -> Self {
        if let Search::Patterns(player) = &mut self.search {
            player.resigns_below = chance;
        }
        self
    }

    /// Its depth and its rate of mistakes, if it has such settings.
    pub fn lookahead(&self) -> Option<Lookahead> {
        match self.search {
            Search::AlphaBeta(lookahead)
            | Search::Thinking(Thinking { lookahead, .. })
            | Search::Patterns(PatternPlayer { lookahead, .. }) => Some(lookahead),
            _ => None,
        }
    }

    /// The same model at a fixed depth. An agent that has no such settings stays as it is.
    #[must_use]
    pub fn with_lookahead(mut self, wanted: Lookahead) -> Self {
        match &mut self.search {
            Search::AlphaBeta(_) | Search::Thinking(_) => self.search = Search::AlphaBeta(wanted),
            Search::Patterns(player) => player.set_lookahead(wanted),
            _ => {}
        }
        self
    }

    /// Its limits on the work for a move, if it searches until it reaches one.
    pub fn effort(&self) -> Option<Effort> {
        match self.search {
            Search::Thinking(Thinking { effort, .. }) | Search::Mcts(effort, _) => Some(effort),
            Search::Patterns(PatternPlayer { effort, .. }) => effort,
            _ => None,
        }
    }

    /// The same agent, thinking with this effort. One that cannot think stays as it is.
    #[must_use]
    pub fn with_effort(mut self, wanted: Effort) -> Self {
        match &mut self.search {
            Search::AlphaBeta(lookahead) => self.search = Search::Thinking(Thinking::new(wanted, *lookahead)),
            Search::Thinking(Thinking { effort, .. }) | Search::Mcts(effort, _) => *effort = wanted,
            Search::Patterns(player) => player.effort = Some(wanted),
            Search::Bot(bot) if bot.scores_moves() => self.search = Search::Mcts(wanted, Some(bot.clone())),
            _ => {}
        }
        self
    }

    /// The search that it thinks with, or would think with.
    pub fn method(&self) -> Method {
        self.model.as_ref().map_or_else(Method::default, |model| model.method)
    }

    #[must_use]
    fn with_method(mut self, method: Method) -> Self {
        if let Some(model) = &mut self.model {
            model.method = method;
        }
        self
    }

    /// The same agent with this search, which it uses unasked if it is given `nodes`.
    #[must_use]
    pub fn with_search(self, method: Method, nodes: Option<u64>) -> Self {
        match nodes {
            Some(nodes) => self.with_method(method).with_effort(Effort::nodes(nodes)),
            None => self.with_method(method),
        }
    }

    /// Roughly what one core takes for its move, by counts alone, so that it is the same on every machine.
    pub fn seconds_a_move(&self, profile: &Profile) -> f64 {
        const EVALUATION_SECONDS: f64 = 150e-9;
        /// Alpha-beta widens by about this power of the number of moves for each further ply.
        const PRUNED: f64 = 0.65;
        /// A playout by patterns takes about this many uniform ones.
        const PATTERN_PLAYOUT: f64 = 2.0;
        let position = profile.position_seconds + EVALUATION_SECONDS;
        let rolls = self.evaluator().is_some_and(|evaluator| !evaluator.inputs().afterstates);
        let width = if rolls { profile.outcomes } else { profile.afterstates } / profile.decisions;
        let limited = |effort: &Effort, simulation: f64| {
            let limits = [
                effort.nodes.map(|nodes| nodes as f64 * position),
                effort.simulations.map(|simulations| f64::from(simulations) * simulation),
                effort.time.map(|time| time.as_secs_f64()),
            ];
            limits.into_iter().flatten().fold(f64::INFINITY, f64::min)
        };
        match &self.search {
            Search::Random => 0.0,
            Search::AlphaBeta(lookahead) => {
                let samples =
                    self.model.as_ref().and_then(|model| model.samples).map_or(f64::INFINITY, f64::from);
                position * libm::pow(width, 1.0 + PRUNED * f64::from(lookahead.depth - 1)).min(samples)
            }
            Search::Thinking(thinking) => limited(&thinking.effort, width * position),
            Search::Mcts(effort, _) => {
                limited(effort, profile.position_seconds + profile.random_game_seconds / 2.0)
            }
            Search::Patterns(PatternPlayer { effort: Some(effort), .. }) => {
                limited(effort, PATTERN_PLAYOUT * profile.random_game_seconds / 2.0)
            }
            Search::SampledGreedy(worlds) => f64::from(*worlds) * (width + profile.plies) * position,
            Search::Solver(_)
            | Search::Equilibrium(_)
            | Search::Scripted(_)
            | Search::Bot(_)
            | Search::Patterns(_) => width * position,
        }
    }

    /// Whether its moves depend on the speed of the machine.
    pub fn reads_the_clock(&self) -> bool {
        self.effort().is_some_and(|effort| effort.time.is_some())
    }

    /// Whether its move is always [`games::Game::random_move`], so that its games can be played side by side.
    pub fn is_random(&self) -> bool {
        matches!(self.search, Search::Random)
    }

    /// Whether it must know a position's exact value before it moves, however long that takes.
    pub fn needs_exact_values(&self) -> bool {
        matches!(self.search, Search::Solver(_) | Search::Equilibrium(_))
    }

    /// Whether it gives a move in every position of sound rules.
    pub fn always_finds_a_move(&self) -> bool {
        matches!(
            self.search,
            Search::Random
                | Search::AlphaBeta(_)
                | Search::Thinking(_)
                | Search::Mcts(..)
                | Search::SampledGreedy(_)
                | Search::Patterns(_)
        )
    }

    /// The ways in which it has misbehaved so far.
    pub fn incidents(&self) -> Vec<Incident> {
        match &self.search {
            Search::Bot(bot) => bot.incidents(),
            _ => Vec::new(),
        }
    }

    /// Its model's number for each row of features, outside any game. An evaluator's is in its units.
    ///
    /// A row holds every feature of the description, and has a reading of the phase clock. `cells` has the
    /// description's cells for one row after another.
    pub fn predict(&self, rows: &[&[f64]], cells: &[games::Cell], clocks: &[i64]) -> Vec<f64> {
        if let Search::Bot(bot) = &self.search {
            return bot.predict(rows);
        }
        let Some(evaluator) = self.evaluator() else { return vec![f64::NAN; clocks.len()] };
        let wanted = &evaluator.inputs().features;
        let mut batch = Batch { clocks: clocks.to_vec(), to_move: vec![0; clocks.len()], ..Batch::default() };
        if evaluator.inputs().cells {
            batch.cells = cells.to_vec();
        }
        if evaluator.inputs().lead {
            batch.leads = vec![0.0; clocks.len()];
        }
        for row in rows {
            batch.features.extend(wanted.iter().map(|&feature| row[feature]));
        }
        let mut outputs = Vec::with_capacity(clocks.len());
        evaluator.score(&batch, &mut outputs);
        let unit = evaluator.unit();
        for output in &mut outputs {
            *output /= unit;
        }
        outputs
    }
}

impl From<Player> for Agent {
    fn from(player: Player) -> Self {
        match player {
            Player::Random => Self::random().clone(),
            Player::Search(evaluator, lookahead) => Self::new(Policy::from_evaluator(evaluator), lookahead),
            Player::Mcts(simulations) => Self::mcts(simulations),
            Player::Perfect(solver) => Self::without_model(Search::Solver(solver)),
            Player::Scripted(index) => Self::scripted(index),
            Player::Program(bot) => Self::bot(bot),
        }
    }
}
