//! A game with its type erased. Everything that depends on the type is compiled once for each game, behind this.

use std::marker::PhantomData;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use base::{Cancel, Result, Rng, Stream, refuse};
use games::inspection::confusion::{self, Confusion};
use games::inspection::layout::Layout;
use games::inspection::{self, Findings, efficiency, symmetric_counts, symmetry};
use games::position::{self, Line, Position};
use games::profile::Profile;
use games::secrets::Survey;
use games::{Description, FastPaths, Game, Move, NoFastPaths, NotCompiled, Turn};
use search::patterns::PatternPolicy;
use search::solver::{Solution, Solver};
use search::{
    Agent, Analysis, Audit, PatternBoard, RatedMove, SearchMemory, Searcher, SeatedAgent, SecretSearcher,
    Strategy, WholeGame,
};

use crate::match_config::{GameResult, MatchConfig};
use crate::perft;
use crate::referee::{Experience, Practice, Practised, Referee, Rollouts, Studied, TreeSettings};

/// A request for an agent's move.
pub struct Consultation<'a> {
    pub line: &'a Line,
    pub agent: &'a Agent,
    /// What the same agent kept from its earlier moves under the same rules, and keeps from this one.
    pub memory: &'a mut SearchMemory,
    /// Whether the value of every move and the expected line are wanted too.
    pub rates_moves: bool,
    pub cancel: &'a Cancel,
}

impl<'a> Consultation<'a> {
    /// A request for the move alone, which is never cancelled.
    pub fn new(line: &'a Line, agent: &'a Agent, memory: &'a mut SearchMemory) -> Self {
        Self { line, agent, memory, rates_moves: false, cancel: Cancel::never() }
    }

    #[must_use]
    pub fn rating_moves(self) -> Self {
        Self { rates_moves: true, ..self }
    }
}

pub trait AnyGame: Send + Sync {
    fn description(&self) -> &Description;

    /// The position at the end of a line.
    fn position(&self, line: &Line) -> Result<Box<dyn Position + '_>>;

    /// Plays one set of games for each trial on this thread, and appends the results.
    fn play(&self, config: &MatchConfig<'_>, trials: Range<u64>, results: &mut Vec<GameResult>)
    -> Result<()>;

    /// Plays one practice game on this thread.
    fn practise(&self, practice: &Practice<'_>) -> Result<Practised>;

    /// Plays one game of self-play by tree search on this thread.
    fn study(&self, practice: &Practice<'_>, settings: TreeSettings) -> Result<Studied>;

    /// Plays some games of a softmax policy on this thread, in a game with secrets.
    fn roll_out(&self, rollouts: &Rollouts<'_>) -> Result<Experience>;

    /// An agent's whole strategy in a game with secrets, if that is small and no search decides the agent's moves.
    fn strategy(&self, agent: &Agent, cancel: &Cancel) -> Result<Option<Strategy>>;

    /// All the decisions of a game with secrets, if it is small. They are found only once.
    fn whole_game(&self, cancel: &Cancel) -> Result<Option<&WholeGame>>;

    /// Shows `work` the end of a line under a pattern policy for this game.
    fn with_patterns(
        &self,
        line: &Line,
        policy: &PatternPolicy,
        work: &mut dyn FnMut(&mut dyn PatternBoard),
    ) -> Result<()>;

    /// How long, wide and costly the game is, by a few random games.
    fn profile(&self) -> Result<Profile>;

    /// The next move: the agent's choice, or a roll of the dice. `None` is a forfeit, or a game that is over.
    fn choose(&self, line: &Line, agent: &Agent, rng: &mut Rng) -> Result<Option<Move>> {
        let memory = &mut SearchMemory::default();
        Ok(self.consult(Consultation::new(line, agent, memory), rng)?.choice)
    }

    /// The same, with the agent's reasons.
    fn consult(&self, consultation: Consultation<'_>, rng: &mut Rng) -> Result<Analysis>;

    /// Does now what an agent needs before it first thinks, so that it is not done against the clock.
    fn prepare(&self, agent: &Agent) -> Result<()>;

    /// The moves as the agent rates them. Empty for an agent that rates none.
    fn rate_moves(&self, line: &Line, agent: &Agent, cancel: &Cancel) -> Result<Vec<RatedMove>>;

    /// The output of the agent's evaluator for a seat, with no search. `None` if it has no evaluator.
    fn static_eval(&self, line: &Line, agent: &Agent, seat: usize) -> Result<Option<f64>>;

    fn solve(&self, line: &Line, solver: &mut Solver, cancel: &Cancel) -> Result<Solution>;

    /// Whether the agent is perfect, where its moves are a known set and the game is small enough to tell.
    fn audit(&self, agent: &Agent, cancel: &Cancel) -> Result<Option<Audit>>;

    /// Everything wrong with the rules that this many random games bring to light.
    fn inspect(&self, games: u64) -> Findings;

    /// Moves that look alike and are not, as far as this many random games find them.
    fn confusions(&self, games: u64) -> Result<Vec<Confusion>>;

    /// The names of the board's symmetries that hold in this many random games, if the game declares none.
    fn undeclared_symmetries(&self, games: u64) -> Result<Vec<&'static str>>;

    /// The counts that go with those symmetries in this many random games.
    fn symmetric_counts(&self, symmetries: &[&str], games: u64) -> Result<Vec<String>>;

    /// What this many random games show of the board's layout, besides what is declared.
    fn undeclared_layout(&self, games: u64) -> Result<Layout>;

    /// A warning for each thing in a rules file that will make training slow.
    fn inefficiencies(&self, games: u64) -> Result<Vec<String>>;

    /// Why a rules file runs in the interpreter, if it does so far.
    fn not_compiled(&self) -> Option<NotCompiled>;

    /// The number of leaves of the game tree at this depth.
    fn perft(&self, depth: u32) -> Result<u64>;
}

/// Compiles everything that plays `game`.
pub fn any_game<G: Game>(game: G) -> Arc<dyn AnyGame> {
    let description = game.description().clone();
    any_game_described_as(game, description)
}

/// The same, with a description that fills in what the game's own leaves out.
pub fn any_game_described_as<G: Game>(game: G, description: Description) -> Arc<dyn AnyGame> {
    if description.has_secrets() {
        // Those who have only the description need it too.
        Survey::of(&game);
    }
    Arc::new(Compiled::<G, NoFastPaths> {
        game,
        description,
        whole_game: OnceLock::new(),
        fast_paths: PhantomData,
    })
}

/// The same, for a game that has fast paths.
pub fn any_game_with_fast_paths<G: Game + FastPaths<G>>(game: G) -> Arc<dyn AnyGame> {
    let description = game.description().clone();
    Arc::new(Compiled::<G, G> { game, description, whole_game: OnceLock::new(), fast_paths: PhantomData })
}

struct Compiled<G, F> {
    game: G,
    description: Description,
    whole_game: OnceLock<Option<WholeGame>>,
    fast_paths: PhantomData<F>,
}

impl<G: Game, F: FastPaths<G>> Compiled<G, F> {
    fn searcher(&self, cancel: &Cancel) -> Searcher<'_, G, F> {
        Searcher::new(&self.game, cancel)
    }

    /// Refuses work that looks at the true position, in a game with secrets. `what` names it.
    fn refuse_secrets(&self, what: &str) -> Result<()> {
        if self.description.has_secrets() {
            refuse!("{what} would see the secrets of {}", self.description.name);
        }
        Ok(())
    }

    /// An answer, unless the rules broke while it was worked out.
    fn checked<T>(&self, answer: T) -> Result<T> {
        self.game.take_fault()?;
        Ok(answer)
    }
}

impl<G: Game, F: FastPaths<G>> AnyGame for Compiled<G, F> {
    fn description(&self) -> &Description {
        &self.description
    }

    fn position(&self, line: &Line) -> Result<Box<dyn Position + '_>> {
        position::open_as(&self.game, &self.description, line)
    }

    fn play(
        &self,
        config: &MatchConfig<'_>,
        trials: Range<u64>,
        results: &mut Vec<GameResult>,
    ) -> Result<()> {
        Referee::<G, F>::new(&self.game, config.cancel).play(config, trials, results)
    }

    fn practise(&self, practice: &Practice<'_>) -> Result<Practised> {
        self.refuse_secrets("TD learning")?;
        Referee::<G, F>::new(&self.game, practice.cancel).practise(practice)
    }

    fn study(&self, practice: &Practice<'_>, settings: TreeSettings) -> Result<Studied> {
        self.refuse_secrets("learning from search")?;
        Referee::<G, F>::new(&self.game, practice.cancel).study(practice, settings)
    }

    fn roll_out(&self, rollouts: &Rollouts<'_>) -> Result<Experience> {
        Referee::<G, F>::new(&self.game, rollouts.cancel).roll_out(rollouts)
    }

    fn whole_game(&self, cancel: &Cancel) -> Result<Option<&WholeGame>> {
        if self.whole_game.get().is_none() {
            // Two threads may both find it, and then find the same.
            let _ = self.whole_game.set(WholeGame::of(&self.game, cancel)?);
        }
        Ok(self.whole_game.get().and_then(Option::as_ref))
    }

    fn strategy(&self, agent: &Agent, cancel: &Cancel) -> Result<Option<Strategy>> {
        SecretSearcher::new(&self.game, cancel).strategy(agent)
    }

    fn with_patterns(
        &self,
        line: &Line,
        policy: &PatternPolicy,
        work: &mut dyn FnMut(&mut dyn PatternBoard),
    ) -> Result<()> {
        self.refuse_secrets("a player of patterns")?;
        work(&mut *search::open_board::<G, F>(&self.game, &line.state(&self.game)?, line, policy));
        self.game.take_fault()
    }

    fn profile(&self) -> Result<Profile> {
        Profile::of(&self.game)
    }

    fn consult(&self, consultation: Consultation<'_>, rng: &mut Rng) -> Result<Analysis> {
        let Consultation { line, agent, memory, rates_moves, cancel } = consultation;
        let state = line.state(&self.game)?;
        let analysis = match self.game.turn(&state) {
            Turn::Over => Analysis::default(),
            Turn::Chance => Analysis::of_choice(Some(games::roll(&self.game, &state, rng, &mut Vec::new()))),
            Turn::Seat(seat) => {
                let mut seated = SeatedAgent::new(agent, seat, Stream::new(rng.bits()).rng())?;
                let mut searcher = self.searcher(cancel);
                let random_bits = rng.bits() as u32;
                seated.memory = std::mem::take(memory);
                let analysis = if rates_moves {
                    searcher.analyse(line, &mut seated, random_bits)?
                } else {
                    Analysis::of_choice(searcher.choose_after(line, &mut seated, random_bits)?)
                };
                *memory = seated.memory;
                analysis
            }
        };
        let analysis = self.checked(analysis)?;
        cancel.check().map(|()| analysis)
    }

    fn prepare(&self, agent: &Agent) -> Result<()> {
        self.searcher(Cancel::never()).prepare(agent);
        self.game.take_fault()
    }

    fn rate_moves(&self, line: &Line, agent: &Agent, cancel: &Cancel) -> Result<Vec<RatedMove>> {
        self.checked(self.searcher(cancel).rate_moves(line, agent)?)
            .and_then(|moves| cancel.check().map(|()| moves))
    }

    fn static_eval(&self, line: &Line, agent: &Agent, seat: usize) -> Result<Option<f64>> {
        let state = line.state(&self.game)?;
        self.checked(self.searcher(Cancel::never()).static_eval(&state, agent, seat))
    }

    fn solve(&self, line: &Line, solver: &mut Solver, cancel: &Cancel) -> Result<Solution> {
        self.refuse_secrets("the solver")?;
        solver.solve(&self.game, &line.state(&self.game)?, line, cancel)
    }

    fn audit(&self, agent: &Agent, cancel: &Cancel) -> Result<Option<Audit>> {
        self.searcher(cancel).audit(agent)
    }

    fn inspect(&self, games: u64) -> Findings {
        inspection::inspect(&self.game, games)
    }

    fn confusions(&self, games: u64) -> Result<Vec<Confusion>> {
        confusion::find(&self.game, games)
    }

    fn undeclared_symmetries(&self, games: u64) -> Result<Vec<&'static str>> {
        symmetry::undeclared(&self.game, games)
    }

    fn symmetric_counts(&self, symmetries: &[&str], games: u64) -> Result<Vec<String>> {
        symmetric_counts::find(&self.game, symmetries, games)
    }

    fn undeclared_layout(&self, games: u64) -> Result<Layout> {
        Layout::of(&self.game, games)
    }

    fn inefficiencies(&self, games: u64) -> Result<Vec<String>> {
        efficiency::warnings(&self.game, games)
    }

    fn not_compiled(&self) -> Option<NotCompiled> {
        self.game.not_compiled()
    }

    fn perft(&self, depth: u32) -> Result<u64> {
        perft::leaves(&self.game, &Line::default(), depth)
    }
}
