//! An agent: a model and a search.

use std::sync::{Arc, Mutex};

use base::{Options, Result};
use games::Description;

use crate::bot::{BotFactory, Incident};
use crate::evaluator::{Batch, Evaluator};
use crate::greedy::Greedy;
use crate::lookahead::Lookahead;
use crate::player::Player;
use crate::policy::{Knowledge, Policy, ValueFunction};
use crate::solver::{Limits, Solver};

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
    AlphaBeta(Lookahead),
    Mcts {
        simulations: u32,
    },
    /// Any of the moves that the solver finds best.
    Solver(Arc<Mutex<Solver>>),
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
            Knowledge::Player(player) => player(lookahead).into(),
        }
    }

    const fn without_model(search: Search) -> Self {
        Self { model: None, search }
    }

    /// Tree search with random playouts, and this many simulations for each move.
    pub fn mcts(simulations: u32) -> Self {
        Self::without_model(Search::Mcts { simulations })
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
            "greedy" => {
                let greedy = Policy::from_evaluator(Arc::new(Greedy::new(game.seats.len())));
                Self::with_options(greedy, Lookahead::default(), options)
            }
            "mcts" => Ok(Self::mcts(options.number("sims", 1000, 1..=10_000_000)?)),
            "perfect" => {
                let solver = Solver::new(Limits::default());
                Ok(Self::without_model(Search::Solver(Arc::new(Mutex::new(solver)))))
            }
            _ => Ok(Self::random().clone()),
        }
    }

    /// A model under the search that a player's options ask for. Those that are not given are as in `usual`.
    pub fn with_options(policy: Policy, usual: Lookahead, options: &mut Options) -> Result<Self> {
        let mut agent = Self::new(policy, usual);
        if let Search::AlphaBeta(lookahead) = &mut agent.search {
            *lookahead = usual.with(options)?;
            let samples = options.number("samples", 0, 0..=1_000_000_000)?;
            if samples > 0 {
                agent = agent.with_samples(samples);
            }
        }
        Ok(agent)
    }

    /// The same agent, which samples dice so as to judge about this many positions a move.
    #[must_use]
    pub fn with_samples(mut self, samples: u32) -> Self {
        if let Some(model) = &mut self.model {
            model.samples = Some(samples);
        }
        self
    }

    /// What it scores positions with, if it does.
    pub fn evaluator(&self) -> Option<&dyn Evaluator> {
        self.model.as_ref().map(|model| &*model.evaluator)
    }

    /// Its depth and its rate of mistakes, if it has such settings.
    pub fn lookahead(&self) -> Option<Lookahead> {
        match self.search {
            Search::AlphaBeta(lookahead) => Some(lookahead),
            _ => None,
        }
    }

    /// The same model under other settings. An agent that has none stays as it is.
    #[must_use]
    pub fn with_lookahead(mut self, wanted: Lookahead) -> Self {
        if let Search::AlphaBeta(lookahead) = &mut self.search {
            *lookahead = wanted;
        }
        self
    }

    /// Whether its move is always [`games::Game::random_move`], so that its games can be played side by side.
    pub fn is_random(&self) -> bool {
        matches!(self.search, Search::Random)
    }

    /// How many games it plays out to choose one move.
    pub fn playouts_per_move(&self) -> u32 {
        match self.search {
            Search::Mcts { simulations } => simulations,
            _ => 0,
        }
    }

    /// Whether it must know a position's exact value before it moves, however long that takes.
    pub fn needs_exact_values(&self) -> bool {
        matches!(self.search, Search::Solver(_))
    }

    /// Whether it gives a move in every position of sound rules.
    pub fn always_finds_a_move(&self) -> bool {
        matches!(self.search, Search::Random | Search::AlphaBeta(_) | Search::Mcts { .. })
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
    /// A row holds every feature of the description, and has a reading of the phase clock.
    pub fn predict<'a>(&self, rows: impl Iterator<Item = &'a [f64]>, clocks: &[i64]) -> Vec<f64> {
        if let Search::Bot(bot) = &self.search {
            return rows.map(|row| bot.predict(row)).collect();
        }
        let Some(evaluator) = self.evaluator() else { return vec![f64::NAN; clocks.len()] };
        let wanted = &evaluator.inputs().features;
        let mut batch = Batch { clocks: clocks.to_vec(), to_move: vec![0; clocks.len()], ..Batch::default() };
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
