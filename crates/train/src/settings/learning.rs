//! A recipe's `[learning]` section.

use base::{Error, Result, settings, within};
use games::Description;
use search::{Inputs, Lookahead};
use serde::{Deserialize, Serialize};

use super::limits::MAX_GAMES;

/// Where a learner with replay must roll dice to choose a move, it judges about this many positions.
pub const LEARNING_SAMPLES: u32 = 256;
/// Why a game's gradient cannot be exact.
pub(crate) const NOT_SMALL: &str =
    "this game is too large to go through in each step; set learning.exact=false";
/// A game keeps all its trees, and these many simulations a move already make them large.
const MAX_LEARNING_SIMULATIONS: u32 = 1000;

/// Learning, in games that each candidate plays before it is scored.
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
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search: Option<SearchSettings>,
    /// The keys of the method `replay`. [`ReplaySettings`] says what each is.
    #[serde(skip_serializing_if = "Option::is_none")]
    plies: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    round: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    batch: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    replay: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    moves_kept: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    random_moves: Option<f64>,
    /// The keys that only the method `policy-gradient` has. [`GradientSettings`] says what each is.
    #[serde(skip_serializing_if = "Option::is_none")]
    entropy: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cooling: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    magnet: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    critic: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    exact: Option<bool>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum LearningMethod {
    /// Plain steps, after each game.
    #[default]
    PerGame,
    /// Adaptive steps, after each round of games, on those and on older ones.
    Replay,
    /// For a game with secrets: steps for a softmax policy, after each round of games.
    PolicyGradient,
}

/// The keys of [`LearningMethod::PolicyGradient`], with their defaults filled in.
pub struct GradientSettings {
    /// As for replay.
    pub plies: u64,
    /// The games for each step.
    pub round: u64,
    /// The pay for a nat of entropy at first, in standard deviations of the payoff of a random game.
    pub entropy: f64,
    /// It is divided by this power of 1 + generation / `decay`.
    pub cooling: f64,
    /// The cost of a nat of divergence from the policy of a few steps before, in the same units.
    pub magnet: f64,
    /// The hidden units of the critic.
    pub critic: usize,
    /// Whether the gradient is worked out over the whole game, and not sampled.
    pub exact: bool,
}

/// `[learning.search]`: games of self-play in which moves are chosen by tree search, and the whole tree is learned.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct SearchSettings {
    /// The simulations for each move.
    pub sims: u32,
    /// The share of the games of self-play that are played so.
    pub share: f64,
    /// The first generation that has any.
    pub after: u64,
    /// A position is learned only if this many simulations have passed through it, or its value is proven.
    pub visits: u32,
    /// The factor on the learning rate for their examples.
    pub rate: f64,
}

impl Default for SearchSettings {
    fn default() -> Self {
        Self { sims: 16, share: 1.0, after: 0, visits: 1, rate: 1.0 }
    }
}

/// The keys of [`LearningMethod::Replay`], with their defaults filled in.
pub struct ReplaySettings {
    /// A generation ends with the round that brings it to this many plies, if it has not had its games before.
    pub plies: u64,
    /// How many games are played with the same weights.
    pub round: u64,
    /// About how many lessons are learned side by side.
    pub batch: usize,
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
            search: None,
            plies: None,
            round: None,
            batch: None,
            replay: None,
            moves_kept: None,
            random_moves: None,
            entropy: None,
            cooling: None,
            magnet: None,
            critic: None,
            exact: None,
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
        let ReplaySettings { plies, round, batch, replay, moves_kept, random_moves } = self.replay_settings();
        within("plies", plies, 1..=u64::MAX)?;
        within("round", round, 1..=10_000)?;
        within("batch", batch, 1..=10_000)?;
        within("replay", replay, 0..=100_000)?;
        within("moves_kept", moves_kept, 1..=100)?;
        within("random_moves", random_moves, 0.0..=1e6)?;
        let GradientSettings { entropy, cooling, magnet, critic, .. } = self.gradient_settings();
        within("entropy", entropy, 0.0..=10.0)?;
        within("cooling", cooling, 0.0..=4.0)?;
        within("magnet", magnet, 0.0..=10.0)?;
        within("critic", critic, 1..=1024)?;
        if let Some(SearchSettings { sims, share, visits, rate, .. }) = self.search {
            within("search.sims", sims, 1..=MAX_LEARNING_SIMULATIONS)?;
            within("search.share", share, 0.0..=1.0)?;
            within("search.visits", visits, 1..=MAX_LEARNING_SIMULATIONS)?;
            within("search.rate", rate, 1e-9..=10.0)?;
        }
        Lookahead { depth: self.depth, ..Lookahead::default() }.check()
    }

    pub(crate) fn replay_settings(&self) -> ReplaySettings {
        ReplaySettings {
            plies: self.plies.unwrap_or(u64::MAX),
            round: self.round.unwrap_or(8),
            batch: self.batch.unwrap_or(1),
            replay: self.replay.unwrap_or(250),
            moves_kept: self.moves_kept.unwrap_or(4),
            random_moves: self.random_moves.unwrap_or(5.0),
        }
    }

    pub(crate) fn gradient_settings(&self) -> GradientSettings {
        GradientSettings {
            plies: self.plies.unwrap_or(u64::MAX),
            round: self.round.unwrap_or(128),
            entropy: self.entropy.unwrap_or(0.1),
            cooling: self.cooling.unwrap_or(0.4),
            magnet: self.magnet.unwrap_or(0.3),
            critic: self.critic.unwrap_or(128),
            exact: self.exact.unwrap_or(false),
        }
    }

    /// Refuses a method that does not suit the game's information, and the keys of another method.
    pub fn check_method(&self, game: &Description) -> Result<()> {
        let is_gradient = self.method == LearningMethod::PolicyGradient;
        if is_gradient != game.has_secrets() {
            let reason = match is_gradient {
                true => "`policy-gradient` is for a game with secrets; use `replay`",
                false => "TD learning would see the game's secrets; use `policy-gradient`",
            };
            return Err(Error::input(reason).under("method"));
        }
        let given_for_td = [
            ("depth", self.depth > 1),
            ("search", self.search.is_some()),
            ("batch", self.batch.is_some()),
            ("replay", self.replay.is_some()),
            ("moves_kept", self.moves_kept.is_some()),
            ("random_moves", self.random_moves.is_some()),
            ("wins_studied", self.wins_studied < 1.0),
        ];
        let given_for_gradient = [
            ("entropy", self.entropy.is_some()),
            ("cooling", self.cooling.is_some()),
            ("magnet", self.magnet.is_some()),
            ("critic", self.critic.is_some()),
            ("exact", self.exact.is_some()),
        ];
        let strangers: &[_] = if is_gradient { &given_for_td } else { &given_for_gradient };
        match strangers.iter().find(|&&(_, is_given)| is_given) {
            Some((key, _)) => {
                Err(Error::input("this method of learning has no such setting; drop it").under(key))
            }
            None => Ok(()),
        }
    }

    /// Refuses search in a game that it does not suit, and a method that would never show a model of afterstates the
    /// positions before the dice.
    pub fn check_inputs(&self, inputs: &Inputs, game: &Description) -> Result<()> {
        if self.search.is_some() && (game.has_dice || game.seats.len() != 2) {
            let reason = "learning from search is for two seats without dice; drop this section";
            return Err(Error::input(reason).under("search"));
        }
        if self.exact == Some(true) && !(inputs.features.is_empty() && self.partners.is_empty()) {
            let reason = "an exact gradient is for self-play by a genome that reads cells; set it to false";
            return Err(Error::input(reason).under("exact"));
        }
        if inputs.afterstates && game.has_dice && self.method == LearningMethod::PerGame {
            let reason = "a genome with `afterstates` needs method = \"replay\"; set that, or genome.afterstates = false";
            return Err(Error::input(reason).under("method"));
        }
        Ok(())
    }
}
