//! The critic: a network that values a move for its seat, and sees every hand. It is no part of the player.

use base::{Result, Stream};
use evolve::Genes;
use games::secrets::Survey;
use genomes::learning::{BatchLearner, StepHistory};
use genomes::{Blueprint, Representation, network};
use serde::{Deserialize, Serialize};
use serde_json::json;

/// What a critic has learned. Checkpoints store its fields by name.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct CriticState {
    /// Empty before it has learned anything.
    #[serde(with = "evolve::packed")]
    weights: Vec<f32>,
    history: StepHistory,
}

pub struct Critic(Box<dyn Representation>);

impl Critic {
    pub fn new(survey: &Survey, hidden: usize) -> Result<Self> {
        let game = &survey.for_critics;
        let settings = json!({"hidden": hidden, "steps": network::steps_for(game), "blank": true});
        (network::KIND.species)(Blueprint { game, settings, start: None }).map(Self)
    }

    /// The critic as it goes on from a state. It begins afresh if that is of another size.
    pub fn learner(&self, state: &CriticState, stream: Stream) -> Box<dyn BatchLearner + '_> {
        let fresh = self.0.random(&mut stream.rng());
        let learner = match fresh.reals.len() == state.weights.len() {
            true => self.0.batch_learner(&Genes::from_reals(state.weights.clone()), &state.history),
            false => self.0.batch_learner(&fresh, &StepHistory::default()),
        };
        learner.expect("a network learns in batches")
    }
}

impl CriticState {
    /// The state of a learner that is done. One that has broken down is forgotten.
    pub fn of(learner: Box<dyn BatchLearner + '_>) -> Self {
        let learned = learner.finish();
        if learned.has_broken {
            Self::default()
        } else {
            Self { weights: learned.genes.reals, history: learned.history }
        }
    }

    pub fn is_empty(&self) -> bool {
        self.weights.is_empty()
    }
}
