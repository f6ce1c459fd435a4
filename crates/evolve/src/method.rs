//! The choice among optimisers, as a recipe names it and as a checkpoint stores it.

use std::sync::Arc;

use base::{Result, Stream, settings};
use serde::{Deserialize, Serialize, Serializer};
use serde_json::Value;

use crate::selection::Selection;
use crate::{Candidate, Genes, Genome, Optimiser, averaging, cma, ga, random_search, strategy, surrogate};

/// What `optimiser.kind` may be. The first is the default, and `blend` is the first release's name for `averaging`.
const KINDS: [&str; 7] = ["ga", "es", "cma", "averaging", "blend", "random", "surrogate"];

/// The settings of any optimiser. It is written as a recipe's `[optimiser]` section.
#[derive(Clone, Debug)]
pub enum Method {
    Ga(ga::Settings),
    Strategy(strategy::Settings),
    Cma(cma::Settings),
    Averaging(averaging::Settings),
    Random(random_search::Settings),
    Surrogate(surrogate::Settings),
}

/// The state of any optimiser. Checkpoints hold these tags, so they must not change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum MethodState {
    #[serde(rename = "ga")]
    Ga(ga::State),
    #[serde(rename = "es")]
    Strategy(strategy::State),
    #[serde(rename = "cma")]
    Cma(cma::State),
    #[serde(rename = "blend")]
    Averaging(averaging::State),
    #[serde(rename = "random")]
    Random(random_search::State),
    #[serde(rename = "surrogate")]
    Surrogate(surrogate::State),
}

impl Method {
    /// Reads a recipe's `[optimiser]` section.
    pub fn decode(mut section: Value) -> Result<Self> {
        Ok(match KINDS[settings::take_kind(&mut section, &KINDS)?] {
            "ga" => Self::Ga(settings::decode(section)?),
            "es" => Self::Strategy(settings::decode(section)?),
            "cma" => Self::Cma(settings::decode(section)?),
            "averaging" => Self::Averaging(settings::decode(section)?),
            "blend" => {
                Self::Averaging(averaging::Settings { is_called_blend: true, ..settings::decode(section)? })
            }
            "random" => Self::Random(settings::decode(section)?),
            "surrogate" => Self::Surrogate(settings::decode(section)?),
            _ => unreachable!("the kind is one of those listed"),
        })
    }

    /// The optimiser's name, as its recipe spells it.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Ga(_) => "ga",
            Self::Strategy(_) => "es",
            Self::Cma(_) => "cma",
            Self::Averaging(method) if method.is_called_blend => "blend",
            Self::Averaging(_) => "averaging",
            Self::Random(_) => "random",
            Self::Surrogate(_) => "surrogate",
        }
    }

    /// Whether it selects by each candidate's error on each case, which [`Self::tell_errors`] must then give it.
    pub fn selects_by_cases(&self) -> bool {
        matches!(self, Self::Ga(method) if method.selection == Selection::Lexicase)
    }

    /// Follows [`Optimiser::tell`], with the same fitness and a row of errors for each candidate.
    pub fn tell_errors(&self, state: &mut MethodState, fitness: &[f64], errors: &[Vec<f32>], stream: Stream) {
        if let (Self::Ga(method), MethodState::Ga(state)) = (self, state)
            && self.selects_by_cases()
        {
            method.draw_mating_pool(state, fitness, errors, stream);
        }
    }

    /// Whether the optimiser breeds individuals, and not a centre that they are drawn around.
    pub fn keeps_individuals(&self) -> bool {
        matches!(self, Self::Ga(_) | Self::Random(_))
    }
}

impl Serialize for Method {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let section = match self {
            Self::Ga(method) => settings::encode(method),
            Self::Strategy(method) => settings::encode(method),
            Self::Cma(method) => settings::encode(method),
            Self::Averaging(method) => settings::encode(method),
            Self::Random(method) => settings::encode(method),
            Self::Surrogate(method) => settings::encode(method),
        };
        settings::with_kind(self.kind(), section).serialize(serializer)
    }
}

impl MethodState {
    /// The population that is kept from one generation to the next. Only the genetic algorithm has one.
    pub fn members(&self) -> &[Arc<Genes>] {
        if let Self::Ga(state) = self { &state.members } else { &[] }
    }

    pub fn surrogate(&self) -> Option<&surrogate::State> {
        if let Self::Surrogate(state) = self { Some(state) } else { None }
    }

    /// Gives the genes that weight averaging keeps another shape. No other optimiser can follow such a change.
    pub fn reshape(&mut self, change: impl Fn(&Genes) -> Genes + Sync) {
        if let Self::Averaging(state) = self {
            state.replace_genes(change);
        }
    }
}

/// Calls `$call` on the optimiser inside a [`Method`], with the state inside a [`MethodState`] as its first argument.
macro_rules! dispatch {
    ($method:expr, $state:expr, $call:ident($($argument:expr),*)) => {
        match ($method, $state) {
            (Method::Ga(method), MethodState::Ga(state)) => method.$call(state, $($argument),*),
            (Method::Strategy(method), MethodState::Strategy(state)) => method.$call(state, $($argument),*),
            (Method::Cma(method), MethodState::Cma(state)) => method.$call(state, $($argument),*),
            (Method::Averaging(method), MethodState::Averaging(state)) => method.$call(state, $($argument),*),
            (Method::Random(method), MethodState::Random(state)) => method.$call(state, $($argument),*),
            (Method::Surrogate(method), MethodState::Surrogate(state)) => method.$call(state, $($argument),*),
            _ => unreachable!("a state is only used with the method that began it"),
        }
    };
}

impl Optimiser for Method {
    type State = MethodState;

    fn begin(&self, genome: &dyn Genome, start: Option<&Genes>, stream: Stream) -> Result<MethodState> {
        match self {
            Self::Ga(method) => method.begin(genome, start, stream).map(MethodState::Ga),
            Self::Strategy(method) => method.begin(genome, start, stream).map(MethodState::Strategy),
            Self::Cma(method) => method.begin(genome, start, stream).map(MethodState::Cma),
            Self::Averaging(method) => method.begin(genome, start, stream).map(MethodState::Averaging),
            Self::Random(method) => method.begin(genome, start, stream).map(MethodState::Random),
            Self::Surrogate(method) => method.begin(genome, start, stream).map(MethodState::Surrogate),
        }
    }

    fn ask(&self, state: &MethodState, genome: &dyn Genome, stream: Stream) -> Vec<Candidate> {
        dispatch!(self, state, ask(genome, stream))
    }

    fn tell(&self, state: &mut MethodState, genome: &dyn Genome, candidates: &[Candidate], fitness: &[f64]) {
        dispatch!(self, state, tell(genome, candidates, fitness));
    }

    fn adopt(&self, state: &mut MethodState, genome: &dyn Genome, genes: Arc<Genes>) {
        dispatch!(self, state, adopt(genome, genes));
    }

    fn best(&self, state: &MethodState, genome: &dyn Genome) -> Arc<Genes> {
        dispatch!(self, state, best(genome))
    }
}
