//! The sections of a recipe that decide training, with their defaults and limits.

use arena::{Conditions, Ending, GameResult, Openings};
use base::{Error, Result, settings, within};
use games::Description;
use search::{Inputs, Lookahead};
use serde::{Deserialize, Serialize};

const MAX_GAMES: u64 = 10_000_000;
/// What a forfeit costs where games are worth a raw score. The score so far may well be better than any that
/// finishing the game could bring.
const FORFEIT_COST: f64 = 1e9;

/// The conditions of training and validation games, and what a training game is worth.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Training {
    pub noise: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub openings: Option<Plies>,
    /// Whether games begin from the game's own varied starts, instead of from openings.
    pub varied_starts: bool,
    pub signal: Signal,
    pub margin_scale: f64,
    /// Taken from the fitness for each unit of the genome's size.
    pub size_penalty: f64,
    /// Whether candidates with the same genes share their fitness. The default depends on the recipe's version.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pool_identical: Option<bool>,
}

impl Default for Training {
    fn default() -> Self {
        Self {
            noise: 0.0,
            openings: None,
            varied_starts: false,
            signal: Signal::Result,
            margin_scale: 8.0,
            size_penalty: 0.0,
            pool_identical: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Signal {
    /// Win, draw or loss.
    Result,
    /// The hyperbolic tangent of the lead over `margin_scale`, which says more about each game.
    Margin,
    /// The best other seat's final score, negated.
    OpponentScore,
}

impl Training {
    /// Checks the settings and fills in the game's defaults.
    pub(crate) fn settle(&mut self, game: &Description) -> Result<Conditions> {
        within("margin_scale", self.margin_scale, 1e-6..=1e9)?;
        let usual =
            conditions(self.noise, self.openings.get_or_insert(Plies::Between(0, game.opening_plies)), game)?;
        Ok(if self.varied_starts { Conditions { openings: Openings::Varied, ..usual } } else { usual })
    }

    /// What a game is worth to `seat`: from 0 to 1, unless there is one seat or the signal is a raw score.
    pub(crate) fn worth(&self, game: &GameResult, seat: usize, seats: usize) -> f64 {
        let scores = &game.scores[..seats];
        match self.signal {
            Signal::Margin if seats > 1 && game.ending == Ending::Finished => {
                0.5 + 0.5
                    * libm::tanh(games::with_bonus(games::lead(scores, seat), game.bonus) / self.margin_scale)
            }
            _ if seats == 1 => result_of(game, seats),
            Signal::OpponentScore if game.ending == Ending::Forfeit(seat) => -FORFEIT_COST,
            Signal::OpponentScore => games::lead(scores, seat) - scores[seat],
            _ => game.ending.share(scores, seat),
        }
    }
}

/// A's share of first place. With one seat it is its score, less the cost of a forfeit.
pub(crate) fn result_of(game: &GameResult, seats: usize) -> f64 {
    match game.ending {
        Ending::Forfeit(_) if seats == 1 => game.share - FORFEIT_COST,
        _ => game.share,
    }
}

/// Learning by temporal differences, in games that each candidate plays before it is scored.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Learning {
    #[serde(skip_serializing_if = "settings::is_default")]
    pub method: LearningMethod,
    /// The games of each candidate in each generation.
    pub games: u64,
    pub rate: f64,
    /// After this many generations the rate has halved. 0 keeps it.
    pub decay: u64,
    pub lambda: f64,
    /// The depth of search in those games.
    pub depth: u32,
    /// The opponents of the games that are not self-play.
    pub partners: Vec<String>,
    /// The share of the games that are against a partner.
    pub sparring: f64,
    /// The share of the wins over a partner that are learned from. Beating a weak one teaches it to count on blunders.
    pub wins_studied: f64,
    /// How far a child's learning rate and epsilon stray from its parent's, as the deviation of their logarithms.
    pub self_adaptation: f64,
    /// The keys of the method `replay`. [`ReplaySettings`] says what each is.
    #[serde(skip_serializing_if = "Option::is_none")]
    plies: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    round: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    replay: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves_kept: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    random_moves: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LearningMethod {
    /// Plain steps, after each game.
    #[default]
    PerGame,
    /// Adaptive steps, after each round of games, on those and on older ones.
    Replay,
}

/// The keys of [`LearningMethod::Replay`], with their defaults filled in.
pub struct ReplaySettings {
    /// A generation ends with the round that brings it to this many plies, if it has not had its games before.
    pub plies: u64,
    /// How many games are played with the same weights.
    pub round: u64,
    /// For each game, about how many moves of older games are learned again.
    pub replay: u64,
    /// How many of the best moves are kept at each step, for the best to be chosen among under later weights.
    pub moves_kept: usize,
    /// About how many moves of a game are random.
    pub random_moves: f64,
}

impl Default for Learning {
    fn default() -> Self {
        Self {
            method: LearningMethod::default(),
            games: 500,
            rate: 0.3,
            decay: 100,
            lambda: 0.5,
            depth: 1,
            partners: Vec::new(),
            sparring: 0.1,
            wins_studied: 1.0,
            self_adaptation: 0.0,
            plies: None,
            round: None,
            replay: None,
            moves_kept: None,
            random_moves: None,
        }
    }
}

impl Learning {
    pub fn check(&self) -> Result<()> {
        within("games", self.games, 1..=MAX_GAMES)?;
        within("rate", self.rate, 1e-9..=10.0)?;
        within("lambda", self.lambda, 0.0..=1.0)?;
        within("sparring", self.sparring, 0.0..=1.0)?;
        within("wins_studied", self.wins_studied, 0.0..=1.0)?;
        within("self_adaptation", self.self_adaptation, 0.0..=1.0)?;
        let ReplaySettings { plies, round, replay, moves_kept, random_moves } = self.replay_settings();
        within("plies", plies, 1..=u64::MAX)?;
        within("round", round, 1..=10_000)?;
        within("replay", replay, 0..=100_000)?;
        within("moves_kept", moves_kept, 1..=100)?;
        within("random_moves", random_moves, 0.0..=1e6)?;
        Lookahead { depth: self.depth, ..Lookahead::default() }.check()
    }

    pub(crate) fn replay_settings(&self) -> ReplaySettings {
        ReplaySettings {
            plies: self.plies.unwrap_or(u64::MAX),
            round: self.round.unwrap_or(8),
            replay: self.replay.unwrap_or(250),
            moves_kept: self.moves_kept.unwrap_or(4),
            random_moves: self.random_moves.unwrap_or(5.0),
        }
    }

    /// Refuses a method that would never show a model of afterstates the positions before the dice.
    pub fn check_inputs(&self, inputs: &Inputs, game: &Description) -> Result<()> {
        if inputs.afterstates && game.has_dice && self.method == LearningMethod::PerGame {
            let reason = "a genome with `afterstates` needs method = \"replay\"; set that, or genome.afterstates = false";
            return Err(Error::input(reason).under("method"));
        }
        Ok(())
    }
}

/// How many random plies open a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a number of plies, or [fewest, most]")]
pub enum Plies {
    Exactly(usize),
    Between(usize, usize),
}

fn conditions(noise: f64, plies: &Plies, game: &Description) -> Result<Conditions> {
    within("noise", noise, 0.0..=1.0)?;
    let (fewest, most) = match *plies {
        Plies::Exactly(plies) => (plies, plies),
        Plies::Between(fewest, most) => (fewest, most),
    };
    within("openings", most, 0..=game.ply_cap - 1)?;
    within("openings", fewest, 0..=most)?;
    Ok(Conditions { noise, openings: Openings::Plies(fewest..=most), seat: None })
}

/// Populations side by side, in a ring.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Migration {
    pub islands: u32,
    /// Each island sends its best to the next after this many generations, or with 0 never. By default as for validation.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub every: Option<u64>,
    /// The games of each choice in the test by which a strategy or a learner adopts a migrant.
    pub games: u64,
}

impl Default for Migration {
    fn default() -> Self {
        Self { islands: 1, every: None, games: 200 }
    }
}

impl Migration {
    pub fn check(&self) -> Result<()> {
        within("islands", self.islands, 1..=256)?;
        within("games", self.games, 2..=MAX_GAMES)
    }
}

/// How the champion is picked.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Validation {
    /// The optimiser's best challenges the champion after this many generations.
    pub every: u64,
    /// The games that each of the two plays.
    pub games: u64,
    /// How many past challengers the hall of fame keeps.
    pub hall: usize,
    /// After this many lost challenges in a row the optimiser begins afresh, unless it is 0. The champion stays.
    pub restart: u64,
    /// Fewer games are played where they would take more plies than this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plies: Option<u64>,
    /// The challenger takes the title unless it trails by more standard errors than this.
    #[serde(skip_serializing_if = "settings::is_default")]
    pub tolerance: f64,
}

impl Default for Validation {
    fn default() -> Self {
        Self { every: 10, games: 1000, hall: 20, restart: 0, plies: None, tolerance: 0.0 }
    }
}

impl Validation {
    pub fn check(&self) -> Result<()> {
        within("every", self.every, 1..=1_000_000)?;
        within("games", self.games, 2..=MAX_GAMES)?;
        within("tolerance", self.tolerance, 0.0..=10.0)?;
        within("hall", self.hall, 1..=1000)
    }
}

/// The yardstick shown during a run. It never affects selection.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ProgressSettings {
    /// The opponent. By default it is the game's strongest yardstick.
    pub yardstick: String,
    pub games: u64,
    /// Fewer games are played where they would take more plies than this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plies: Option<u64>,
}

impl Default for ProgressSettings {
    fn default() -> Self {
        Self { yardstick: String::new(), games: 400, plies: None }
    }
}

impl ProgressSettings {
    pub(crate) fn settle(&mut self, game: &Description) -> Result<()> {
        if self.yardstick.is_empty() {
            self.yardstick = game.yardsticks.last().map_or("random", String::as_str).to_owned();
        }
        within("games", self.games, 2..=MAX_GAMES)
    }
}

/// The games of the verdict.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct VerdictSettings {
    /// The opponents besides `start`. By default they are `random` and the game's yardsticks.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub opponents: Option<Vec<String>>,
    /// The games against each opponent.
    pub games: u64,
    /// Fewer games are played where they would take more plies than this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plies: Option<u64>,
    /// The simulations of `mcts`, which joins every verdict unless this is 0.
    pub sims: u32,
    /// The games against `mcts`, which is slow.
    pub mcts_games: u64,
    pub noise: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub openings: Option<Plies>,
}

impl Default for VerdictSettings {
    fn default() -> Self {
        Self {
            opponents: None,
            games: 2000,
            plies: None,
            sims: 200,
            mcts_games: 200,
            noise: 0.0,
            openings: None,
        }
    }
}

impl VerdictSettings {
    pub(crate) fn settle(&mut self, game: &Description) -> Result<Conditions> {
        within("games", self.games, 2..=MAX_GAMES)?;
        within("mcts_games", self.mcts_games, 2..=MAX_GAMES)?;
        within("sims", self.sims, 0..=10_000_000)?;
        self.opponents.get_or_insert_with(|| [&["random".to_owned()], &game.yardsticks[..]].concat());
        conditions(self.noise, self.openings.get_or_insert(Plies::Exactly(game.opening_plies)), game)
    }
}
