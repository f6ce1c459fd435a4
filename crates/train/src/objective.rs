//! An objective scores candidates. The loop, the store and the verdict know nothing else of what a run is for.

use std::any::Any;
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use arena::stats::Estimate;
use base::{Cancel, Result, Stream};
use evolve::{Candidate, Name, surrogate};
use games::Description;
use genomes::{Model, Representation};
use search::Agent;
use serde_json::{Map, Value};

use crate::game_objective::search_trial::SearchTrial;
use crate::imitation::Imitator;
use crate::td::{Memory, TdTrainer};
use crate::verdict::{Outcome, Verdict};

/// What a run is for.
///
/// Training, validation and the verdict must each use evidence of their own. Every method takes its randomness from
/// the stream that it is given, and fails once its token is cancelled.
pub trait Objective: Any + Send + Sync {
    /// What genomes are told of their inputs.
    fn description(&self) -> &Description;

    /// Text that is equal for objectives under which the same genes mean the same.
    fn identity(&self) -> String;

    fn labels(&self) -> Labels<'_>;

    /// What the user should know before training this representation.
    fn warnings(&self, representation: &dyn Representation) -> Vec<String>;

    /// The fitness of each candidate of a generation.
    fn score(&self, population: &Population<'_>) -> Result<Fitness>;

    /// Each entrant's score on the same validation evidence, of about `games` games if it is games.
    fn compare(
        &self,
        entrants: &[Arc<dyn Model>],
        hall_of_fame: &[Arc<dyn Model>],
        games: u64,
        stream: Stream,
        cancel: &Cancel,
    ) -> Result<Fitness>;

    /// Whether validation shows the challenger to be better than the champion.
    fn beats_champion(&self, challenge: &Challenge<'_>) -> Result<bool>;

    /// The champion against the yardstick. This is only shown, and never affects selection.
    fn measure(&self, champion: &Arc<dyn Model>, stream: Stream, cancel: &Cancel)
    -> Result<Option<Estimate>>;

    /// Tests the champion on fresh evidence. If it is cancelled, the verdict says that it was cut short.
    fn judge(&self, finalists: &Finalists, examination: &Examination<'_>) -> Result<Judgement>;

    /// One of this objective's verdicts, as people read it.
    fn describe(&self, verdict: &Verdict) -> String;

    /// Whether a candidate's fitness depends on the other candidates. Only then is there a hall of fame.
    fn is_competitive(&self) -> bool {
        false
    }

    /// Why [`Self::score`] gives no errors on single cases, if it does not, as the end of a sentence.
    fn lacks_cases(&self) -> Option<&'static str> {
        Some("this objective gives only their mean")
    }

    /// How many candidates it can score at once.
    fn population_sizes(&self) -> RangeInclusive<usize> {
        1..=usize::MAX
    }

    /// What lets the candidates of a generation learn before they are scored, if they do.
    fn td_trainer<'a>(
        &'a self,
        _representation: &'a dyn Representation,
        _memory: &'a Memory,
        _generation: u64,
        _cancel: &'a Cancel,
    ) -> Option<TdTrainer<'a>> {
        None
    }

    /// An agent with the effort that it has in training.
    fn limit(&self, agent: Agent) -> Agent {
        agent
    }

    /// What lets a genome of patterns learn from its own search, if it does.
    fn imitator<'a>(&'a self, _cancel: &'a Cancel) -> Option<Imitator<'a>> {
        None
    }

    /// Measures which search the champion should think with, after a run of this many games.
    fn try_searches(
        &self,
        _champion: &Arc<dyn Model>,
        _games: u64,
        _stream: Stream,
        _cancel: &Cancel,
    ) -> Result<Option<SearchTrial>> {
        Ok(None)
    }

    /// What a player file must hold besides the model, if anything.
    fn fitting(&self, _model: &Arc<dyn Model>) -> Option<Value> {
        None
    }

    /// The files that show how far the surrogate has come. They are written with every checkpoint.
    fn artifacts(&self, _surrogate: &surrogate::State) -> Vec<Artifact> {
        Vec::new()
    }

    /// What the user should be told now, and only once.
    fn take_warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// How outside programs have misbehaved so far, a sentence for each way.
    fn incidents(&self) -> Vec<String> {
        Vec::new()
    }
}

/// What reports call an objective's work, its result and its yardstick.
#[derive(Clone, Copy)]
pub struct Labels<'a> {
    /// One unit of work, such as "training game".
    pub work: &'static str,
    /// The unit in a speed, such as "games".
    pub speed: &'static str,
    /// What a test of the verdict measures, such as "score".
    pub score: &'static str,
    /// What progress is measured against, unless it is a plain score.
    pub yardstick: Option<&'a str>,
}

impl Labels<'static> {
    /// The labels of any game. The yardstick is the recipe's to name.
    pub const GAMES: Self = Self { work: "training game", speed: "games", score: "score", yardstick: None };
}

/// One island's candidates, ready to be scored.
pub struct Population<'a> {
    pub candidates: &'a [Candidate],
    pub representation: &'a dyn Representation,
    pub hall_of_fame: &'a [Arc<dyn Model>],
    /// Whether an individual was born on this island.
    pub is_local: &'a (dyn Fn(&Name) -> bool + Sync),
    pub stream: Stream,
    pub cancel: &'a Cancel,
}

/// Scores, and the work that they took.
pub struct Fitness {
    /// A score for each candidate. Higher is better.
    pub scores: Vec<f64>,
    /// Games, or whatever else the objective counts its work in.
    pub games: u64,
    /// For each candidate, its error on each case that they all met. Empty where there are no such cases.
    pub errors: Vec<Vec<f32>>,
}

/// An island's best against the champion.
pub struct Challenge<'a> {
    pub champion: Arc<dyn Model>,
    pub challenger: Arc<dyn Model>,
    /// Whether the champion is the user's own player, which gives way only to proof.
    pub needs_proof: bool,
    /// The games that each plays, if not those of a validation.
    pub games: Option<u64>,
    pub hall_of_fame: &'a [Arc<dyn Model>],
    pub stream: Stream,
    pub cancel: &'a Cancel,
}

/// The two models that a verdict compares.
pub struct Finalists {
    pub champion: Arc<dyn Model>,
    pub start: Arc<dyn Model>,
    /// Whether nothing ever beat the start.
    pub are_the_same: bool,
    /// The match that chose the search that the champion thinks with.
    pub search: Option<SearchTrial>,
    /// The model of all results, if the optimiser keeps one.
    pub surrogate: Option<surrogate::State>,
}

/// How a verdict is to be reached.
pub struct Examination<'a> {
    pub pacing: Pacing,
    pub thoroughness: Thoroughness,
    pub stream: Stream,
    pub cancel: &'a Cancel,
    /// Is told often what is being done, in a few words.
    pub progress: &'a dyn Fn(&str),
}

/// What decides how much a verdict plays.
#[derive(Clone, Copy)]
pub enum Pacing {
    /// It has this long.
    Clock(Duration),
    /// It is the same on every machine, unless it takes longer than the backstop.
    Counts { training_games: u64, backstop: Option<Duration> },
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Thoroughness {
    /// The recipe's games are the most that are played.
    InTime,
    /// All of them are played.
    InFull,
    /// All of them, just as the recipe says, and no others, so that the tests of different runs can be compared.
    ForComparison,
}

/// A verdict, and whatever else an objective reports at the end of a run.
pub struct Judgement {
    pub verdict: Verdict,
    /// Whether the start takes the champion's place.
    pub keeps_the_start: bool,
    /// Fields to add to the run's JSON.
    pub fields: Map<String, Value>,
    /// Text to follow the verdict.
    pub remarks: String,
    pub artifacts: Vec<Artifact>,
}

impl From<Verdict> for Judgement {
    fn from(verdict: Verdict) -> Self {
        let keeps_the_start = verdict.outcome == Outcome::Worse;
        Self { verdict, keeps_the_start, fields: Map::new(), remarks: String::new(), artifacts: Vec::new() }
    }
}

/// A file for the run folder.
pub struct Artifact {
    pub file: &'static str,
    /// What people call it, such as "chart".
    pub title: &'static str,
    pub contents: String,
}

impl Fitness {
    /// Scores without errors on single cases.
    pub fn new(scores: Vec<f64>, games: u64) -> Self {
        Self { scores, games, errors: Vec::new() }
    }

    /// Gives candidates with the same genes the mean of their scores, since only chance can have told them apart.
    pub fn pool_identical(&mut self, candidates: &[Candidate]) {
        // Adding 0 makes -0 and 0 the same.
        let reals = |index: usize| candidates[index].genes.reals.iter().map(|gene| (gene + 0.0).to_bits());
        let code = |index: usize| &candidates[index].genes.code;
        let compare = |&a: &usize, &b: &usize| code(a).cmp(code(b)).then_with(|| reals(a).cmp(reals(b)));
        let mut order: Vec<usize> = (0..candidates.len()).collect();
        order.sort_by(compare);
        for twins in order.chunk_by(|a, b| compare(a, b).is_eq()) {
            // Summing the differences leaves scores that are already equal exactly as they are.
            let first = self.scores[twins[0]];
            let excess: f64 = twins.iter().map(|&twin| self.scores[twin] - first).sum();
            if excess.is_finite() {
                for &twin in twins {
                    self.scores[twin] = first + excess / twins.len() as f64;
                }
            }
        }
    }
}
