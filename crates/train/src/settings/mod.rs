//! The sections of a recipe that decide training, with their defaults and limits.

mod imitation;
mod learning;
mod limits;

use arena::{Conditions, Ending, GameResult, Openings};
use base::{Result, settings, within};
use games::Description;
use search::{Agent, Effort};
use serde::{Deserialize, Serialize};

pub use self::imitation::Imitation;
pub use self::learning::{LEARNING_SAMPLES, Learning, LearningMethod};
pub(crate) use self::learning::{NOT_SMALL, ReplaySettings};
use self::limits::MAX_GAMES;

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
    /// The one seat that a candidate takes. A set is then a single game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seat: Option<usize>,
    pub signal: Signal,
    pub margin_scale: f64,
    /// Taken from the fitness for each unit of the genome's size.
    pub size_penalty: f64,
    /// Whether candidates with the same genes share their fitness. The default depends on the recipe's version.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pool_identical: Option<bool>,
    /// For players of patterns: the simulations for each move, and the chance of winning below which they resign.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub sims: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resign: Option<f64>,
}

impl Default for Training {
    fn default() -> Self {
        Self {
            noise: 0.0,
            openings: None,
            varied_starts: false,
            seat: None,
            signal: Signal::Result,
            margin_scale: 8.0,
            size_penalty: 0.0,
            pool_identical: None,
            sims: None,
            resign: None,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Signal {
    /// Win, draw or loss.
    Result,
    /// 1 for a win, and 0 for a draw or a loss.
    Win,
    /// The hyperbolic tangent of the lead over `margin_scale`, which says more about each game.
    Margin,
    /// The best other seat's final score, negated.
    OpponentScore,
}

impl Training {
    /// Checks the settings and fills in the game's defaults.
    pub(crate) fn settle(&mut self, game: &Description) -> Result<Conditions> {
        within("margin_scale", self.margin_scale, 1e-6..=1e9)?;
        within("sims", self.sims.unwrap_or(1), 1..=search::MAX_SIMULATIONS)?;
        within("resign", self.resign.unwrap_or(0.0), 0.0..=0.5)?;
        within("seat", self.seat.unwrap_or(0), 0..=game.seats.len() - 1)?;
        let openings = self.openings.get_or_insert(Plies::Between(0, game.opening_plies));
        let usual = Conditions { seat: self.seat, ..conditions(self.noise, openings, game)? };
        Ok(if self.varied_starts { Conditions { openings: Openings::Varied, ..usual } } else { usual })
    }

    /// An agent as it searches in training, in validation and against the yardstick.
    pub(crate) fn limit(&self, agent: Agent) -> Agent {
        match self.sims.filter(|_| agent.patterns().is_some()) {
            Some(sims) => agent.with_effort(Effort::simulations(sims)),
            None => agent,
        }
    }

    /// What a game is worth to `seat`: from 0 to 1, unless there is one seat or the signal is a raw score.
    pub(crate) fn worth(&self, game: &GameResult, seat: usize, seats: usize) -> f64 {
        let scores = &game.scores[..seats];
        match self.signal {
            Signal::Margin if seats > 1 && game.ending == Ending::Finished => {
                0.5 + 0.5
                    * libm::tanh(
                        games::with_bonus(game.scoring.lead(scores, seat), game.bonus) / self.margin_scale,
                    )
            }
            _ if seats == 1 => result_of(game, seats),
            Signal::OpponentScore if game.ending == Ending::Forfeit(seat) => -FORFEIT_COST,
            Signal::OpponentScore => games::lead(scores, seat) - scores[seat],
            Signal::Win => game.first_place_of(seat, seats).floor(),
            _ => game.share_of(seat, seats),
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
    /// Whether learners pool what they learn, instead of adopting migrants. The default depends on how they learn.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pool: Option<bool>,
}

impl Default for Migration {
    fn default() -> Self {
        Self { islands: 1, every: None, games: 200, pool: None }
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

/// Many short evolutions in one run, each from new founders. gpjpp calls each of them a run.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Restarts {
    /// One ends after this many generations.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub generations: Option<u64>,
    /// One ends, and is a good run, when the best training fitness of a generation reaches this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub fitness: Option<f64>,
}

impl Restarts {
    pub fn check(&self) -> Result<()> {
        within("generations", self.generations.unwrap_or(1), 1..=i64::MAX as u64)?;
        within("fitness", self.fitness.unwrap_or(0.0), f64::MIN..=f64::MAX)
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
    /// The most games against each opponent.
    pub games: u64,
    /// Whether all of them are played, even if the verdict then takes longer than its share of the time.
    #[serde(skip_serializing_if = "settings::is_default")]
    pub in_full: bool,
    /// Fewer games are played where they would take more plies than this.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub plies: Option<u64>,
    /// The simulations of `mcts`, which joins every verdict. With 0 it does not, and no level is sought.
    pub sims: u32,
    /// The games against `mcts`, and any other that thinks, which are slow.
    pub mcts_games: u64,
    /// If given, the champion and the start think, and judge about this many positions a move.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
    pub noise: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub openings: Option<Plies>,
}

impl Default for VerdictSettings {
    fn default() -> Self {
        Self {
            opponents: None,
            games: 2000,
            in_full: false,
            plies: None,
            sims: 200,
            mcts_games: 200,
            nodes: None,
            noise: 0.0,
            openings: None,
        }
    }
}

impl VerdictSettings {
    pub(crate) fn settle(&mut self, game: &Description) -> Result<Conditions> {
        within("games", self.games, 2..=MAX_GAMES)?;
        within("mcts_games", self.mcts_games, 2..=MAX_GAMES)?;
        within("nodes", self.nodes.unwrap_or(1), 1..=search::MAX_NODES)?;
        within("sims", self.sims, 0..=10_000_000)?;
        self.opponents.get_or_insert_with(|| [&["random".to_owned()], &game.yardsticks[..]].concat());
        conditions(self.noise, self.openings.get_or_insert(Plies::Exactly(game.opening_plies)), game)
    }
}
