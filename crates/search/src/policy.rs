//! What a genome contributes to an agent.
#![warn(missing_docs)]

use std::sync::Arc;

use crate::bot::BotFactory;
use crate::evaluator::Evaluator;
use crate::lookahead::Lookahead;
use crate::placements::PlacementEvaluator;
use crate::player::Player;

/// What a model knows of a game, apart from any search. A recipe or a player's options decide how it is searched.
#[derive(Clone)]
pub struct Policy(pub(crate) Knowledge);

#[derive(Clone)]
pub(crate) enum Knowledge {
    Values(ValueFunction),
    Moves(Arc<dyn BotFactory>),
    /// A genome that was written for the first release.
    Player(Arc<dyn Fn(Lookahead) -> Player + Send + Sync>),
}

/// An evaluator, with its fast path if it has one.
#[derive(Clone)]
pub(crate) struct ValueFunction {
    pub evaluator: Arc<dyn Evaluator>,
    pub placements: Option<Arc<dyn PlacementEvaluator>>,
    /// If given, dice are always sampled, so as to judge about this many positions a move.
    pub samples: Option<u32>,
}

impl ValueFunction {
    pub fn new(evaluator: Arc<dyn Evaluator>) -> Self {
        Self { evaluator, placements: None, samples: None }
    }
}

impl Policy {
    /// The policy of a model that scores positions.
    pub fn from_evaluator(evaluator: Arc<dyn Evaluator>) -> Self {
        Self(Knowledge::Values(ValueFunction::new(evaluator)))
    }

    /// The same, for an evaluator that may also be able to score placements.
    #[doc(hidden)]
    pub fn from_placement_evaluator<E: Evaluator + PlacementEvaluator + 'static>(evaluator: Arc<E>) -> Self {
        let placements =
            evaluator.scores_placements().then(|| evaluator.clone() as Arc<dyn PlacementEvaluator>);
        Self(Knowledge::Values(ValueFunction { evaluator, placements, samples: None }))
    }

    /// The policy of a program that chooses its own moves.
    #[doc(hidden)]
    pub fn from_bot(bot: Arc<dyn BotFactory>) -> Self {
        Self(Knowledge::Moves(bot))
    }

    #[doc(hidden)]
    pub fn from_player(player: impl Fn(Lookahead) -> Player + Send + Sync + 'static) -> Self {
        Self(Knowledge::Player(Arc::new(player)))
    }
}
