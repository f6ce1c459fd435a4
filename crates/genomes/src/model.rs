//! The trait of finished genomes: what plays, and is saved and shown.
#![warn(missing_docs)]

use std::any::Any;
use std::sync::Arc;

use arena::AnyGame;
use base::Result;
use games::Description;
use games::position::Line;
use search::{Agent, Lookahead, Player, Policy};
use serde_json::Value;

use crate::picture::Picture;

/// What genes become: a player, but for its search. What a model saves is exactly what it plays with.
pub trait Model: Any + Send + Sync {
    /// The name of the model's [`Kind`](crate::Kind), by which a player file finds its loader.
    fn kind(&self) -> &'static str;

    /// What the model knows of the game. For one that is an evaluator, this is `Policy::from_evaluator(self)`.
    ///
    /// Implement this or [`Self::player`]. By default it calls that.
    fn policy(self: Arc<Self>) -> Policy {
        Policy::from_player(move |lookahead| self.clone().player(lookahead))
    }

    /// The first release's form of [`Self::policy`], in which the model also names its search.
    ///
    /// # Panics
    ///
    /// Unless it is implemented. The built-in models implement only [`Self::policy`].
    fn player(self: Arc<Self>, _lookahead: Lookahead) -> Player {
        panic!("a model of kind `{}` must implement `Model::policy`", self.kind())
    }

    /// The `genome` table of a player file, without its kind. [`Kind::load`](crate::Kind::load) reads it back.
    fn save(&self, game: &Description) -> Value;

    /// The model as text for a person, which `playbreed show` prints.
    fn describe(&self, game: &Description) -> String;

    /// The text of [`Self::describe`], with whatever shows only when the model plays.
    #[doc(hidden)]
    fn describe_in_play(&self, arena: &dyn AnyGame) -> Result<String> {
        Ok(self.describe(arena.description()))
    }

    /// What the web page draws of the model. `sample` leads to a position in which the first seat is to move.
    #[doc(hidden)]
    fn inside(&self, _arena: &dyn AnyGame, _sample: &Line) -> Result<Vec<Picture>> {
        Ok(Vec::new())
    }

    /// The same model when it is shown nothing of the board but the move that it is scoring, if it can be.
    #[doc(hidden)]
    fn blinded(&self) -> Option<Arc<dyn Model>> {
        None
    }

    /// The same model with its integer weights rounded to multiples of `step`, if it has many such weights.
    #[doc(hidden)]
    fn rounded(&self, _step: i32, _game: &Description) -> Option<Arc<dyn Model>> {
        None
    }

    /// The model's value as one line of arithmetic over the features, if it is that simple.
    #[doc(hidden)]
    fn formula(&self, _game: &Description) -> Option<String> {
        None
    }
}

/// A model under these settings of search.
pub fn agent(model: &Arc<dyn Model>, lookahead: Lookahead) -> Agent {
    Agent::new(model.clone().policy(), lookahead)
}
