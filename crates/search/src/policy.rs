//! What a genome contributes to an agent.
#![warn(missing_docs)]

use std::sync::{Arc, OnceLock};

use games::{FastPaths, Game};

use crate::bot::BotFactory;
use crate::calibration::fit_scale;
use crate::effort::Method;
use crate::evaluator::Evaluator;
use crate::guide::Guide;
use crate::lookahead::Lookahead;
use crate::patterns::PatternPolicy;
use crate::placements::PlacementEvaluator;
use crate::player::Player;
use crate::scale::Scale;

/// What a model knows of a game, apart from any search. A recipe or a player's options decide how it is searched.
#[derive(Clone)]
pub struct Policy(pub(crate) Knowledge);

#[derive(Clone)]
pub(crate) enum Knowledge {
    Values(ValueFunction),
    Moves(Arc<dyn BotFactory>),
    Patterns(Arc<PatternPolicy>),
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
    /// The search that spends an effort in nodes or in time.
    pub method: Method,
    /// If given, it varies its play when it thinks. Its first moves may then score this much less than the best.
    pub variety: Option<f64>,
    /// It is fitted when it is first needed, once for all clones.
    scale: Arc<OnceLock<Scale>>,
}

impl ValueFunction {
    pub fn new(evaluator: Arc<dyn Evaluator>) -> Self {
        Self {
            evaluator,
            placements: None,
            samples: None,
            method: Method::default(),
            variety: None,
            scale: Arc::default(),
        }
    }

    pub fn guide(&self) -> Guide<'_> {
        let evaluator = &*self.evaluator;
        Guide {
            evaluator,
            inputs: evaluator.inputs(),
            placements: self.placements.as_deref(),
            samples: self.samples,
        }
    }

    pub fn scale<G: Game, F: FastPaths<G>>(&self, game: &G) -> Scale {
        *self.scale.get_or_init(|| fit_scale::<G, F>(game, self.guide()))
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
        Self(Knowledge::Values(ValueFunction { placements, ..ValueFunction::new(evaluator) }))
    }

    /// The policy of a program that chooses its own moves.
    #[doc(hidden)]
    pub fn from_bot(bot: Arc<dyn BotFactory>) -> Self {
        Self(Knowledge::Moves(bot))
    }

    /// The policy of a model that gives tree search its priors and its playouts.
    #[doc(hidden)]
    pub fn from_patterns(patterns: Arc<PatternPolicy>) -> Self {
        Self(Knowledge::Patterns(patterns))
    }

    #[doc(hidden)]
    pub fn from_player(player: impl Fn(Lookahead) -> Player + Send + Sync + 'static) -> Self {
        Self(Knowledge::Player(Arc::new(player)))
    }
}
