//! The ask-and-tell interface that all optimisers share, and the choice among them.

use std::sync::Arc;

use base::{Error, Result, Stream};
use serde::{Deserialize, Serialize};

use crate::vector::Space;
use crate::{Genes, Genome, blend, cma, ga, random_search, strategy};

#[derive(Clone, Debug)]
pub struct Candidate {
    pub genes: Arc<Genes>,
    /// Candidates with the same group are compared directly, so they should face the same trials.
    pub group: usize,
}

impl Candidate {
    /// Candidates that are all compared with one another.
    pub fn rivals(genes: impl IntoIterator<Item = Arc<Genes>>) -> Vec<Self> {
        genes.into_iter().map(|genes| Self { genes, group: 0 }).collect()
    }
}

/// One optimiser. Its settings are `self`; all that it has learned is in the state, which can be saved.
pub trait Optimiser {
    type State;

    /// Checks the settings and makes the state of generation 0, around `start` if there is one.
    fn begin(&self, genome: &dyn Genome, start: Option<&Genes>, stream: Stream) -> Result<Self::State>;

    /// The next generation. Asking changes nothing, so a generation can be abandoned.
    fn ask(&self, state: &Self::State, genome: &dyn Genome, stream: Stream) -> Vec<Candidate>;

    /// Learns from the fitness of the candidates last asked for. Higher is better.
    fn tell(&self, state: &mut Self::State, genome: &dyn Genome, candidates: &[Candidate], fitness: &[f64]);

    /// Takes in genes from elsewhere. A population scores them with its next generation, and a centre moves to them.
    fn adopt(&self, state: &mut Self::State, genome: &dyn Genome, genes: Arc<Genes>);

    /// The best guess so far, once there has been a generation.
    fn best(&self, state: &Self::State, genome: &dyn Genome) -> Arc<Genes>;
}

/// The space that a strategy moves in, or the reason that there is none.
pub(crate) fn space_of(genome: &dyn Genome) -> Result<&Space> {
    let reason = "this optimiser adjusts a fixed list of real numbers, which this genome is not; use `ga`";
    genome.space().ok_or_else(|| Error::input(reason).under("kind"))
}

pub(crate) fn checked_space(genome: &dyn Genome) -> &Space {
    space_of(genome).expect("checked when the run began")
}

macro_rules! methods {
    ($($variant:ident $name:literal $module:ident),*) => {
        /// The settings of any optimiser.
        #[derive(Clone, Debug, Serialize)]
        #[serde(tag = "kind")]
        pub enum Method {
            $(#[serde(rename = $name)] $variant($module::Settings)),*
        }

        /// The state of any optimiser.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        pub enum Progress {
            $(#[serde(rename = $name)] $variant($module::State)),*
        }

        impl Method {
            /// Reads a recipe's `[optimiser]` section.
            pub fn decode(mut section: serde_json::Value) -> Result<Self> {
                let kinds = [$($name),*];
                match kinds[base::settings::take_kind(&mut section, &kinds)?] {
                    $($name => base::settings::decode(section).map(Self::$variant),)*
                    _ => unreachable!("the kind is one of those listed"),
                }
            }
        }

        impl Optimiser for Method {
            type State = Progress;

            fn begin(&self, genome: &dyn Genome, start: Option<&Genes>, stream: Stream) -> Result<Progress> {
                match self {
                    $(Self::$variant(method) => method.begin(genome, start, stream).map(Progress::$variant)),*
                }
            }

            fn ask(&self, state: &Progress, genome: &dyn Genome, stream: Stream) -> Vec<Candidate> {
                match (self, state) {
                    $((Self::$variant(method), Progress::$variant(state)) => method.ask(state, genome, stream),)*
                    _ => unreachable!("{MISMATCH}"),
                }
            }

            fn tell(&self, state: &mut Progress, genome: &dyn Genome, candidates: &[Candidate], fitness: &[f64]) {
                match (self, state) {
                    $((Self::$variant(method), Progress::$variant(state)) => {
                        method.tell(state, genome, candidates, fitness)
                    })*
                    _ => unreachable!("{MISMATCH}"),
                }
            }

            fn adopt(&self, state: &mut Progress, genome: &dyn Genome, genes: Arc<Genes>) {
                match (self, state) {
                    $((Self::$variant(method), Progress::$variant(state)) => method.adopt(state, genome, genes),)*
                    _ => unreachable!("{MISMATCH}"),
                }
            }

            fn best(&self, state: &Progress, genome: &dyn Genome) -> Arc<Genes> {
                match (self, state) {
                    $((Self::$variant(method), Progress::$variant(state)) => method.best(state, genome),)*
                    _ => unreachable!("{MISMATCH}"),
                }
            }
        }
    };
}

impl Method {
    /// Whether it breeds individuals, and not a centre that they are drawn around.
    pub fn keeps_individuals(&self) -> bool {
        matches!(self, Self::Ga(_) | Self::Random(_))
    }
}

impl Progress {
    /// The population that it keeps from one generation to the next, if it keeps one.
    pub fn members(&self) -> &[Arc<Genes>] {
        if let Self::Ga(state) = self { &state.members } else { &[] }
    }
}

const MISMATCH: &str = "a state is only used with the method that began it";

methods!(Ga "ga" ga, Strategy "es" strategy, Cma "cma" cma, Blend "blend" blend, Random "random" random_search);
