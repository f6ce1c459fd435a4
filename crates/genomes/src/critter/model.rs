//! A critter as a model: the bots that it gives, and how it is saved, loaded and shown.

use std::sync::Arc;

use arena::AnyGame;
use base::{Error, Result, Stream, settings};
use funge::{Cell, Vector};
use games::Description;
use games::position::Line;
use search::{Bot, BotFactory, Policy};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::bot::CritterBot;
use super::cached_bot::CachedBot;
use super::code::Code;
use super::program::Critter;
use super::rules::{Mode, Rules};
use super::{profile, trace};
use crate::Model;
use crate::picture::Picture;

impl BotFactory for Critter {
    fn begin(&self, seat: usize) -> Result<Box<dyn Bot + '_>> {
        Ok(match self.rules.mode {
            Mode::Mover => Box::new(CachedBot::new(self, seat)),
            Mode::Scorer => Box::new(CritterBot::new(self, seat, ())),
        })
    }

    /// The features are on the stack in hundredths, the first on top. The critter begins afresh on every row.
    fn predict(&self, features: &[f64]) -> f64 {
        let stack = features.iter().rev().map(|feature| (100.0 * feature).round() as Cell);
        let hundredths =
            CritterBot::new(self, 0, ()).score(stack, Vector::default(), &mut Stream::new(0).rng());
        f64::from(hundredths) / 100.0
    }

    fn scores_moves(&self) -> bool {
        self.rules.mode == Mode::Scorer
    }

    fn remembers(&self) -> bool {
        true
    }
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Saved {
    rules: Rules,
    dimensions: usize,
    rows: Vec<String>,
}

pub fn load(saved: Value, game: &Description) -> Result<Arc<dyn Model>> {
    let Saved { rules, dimensions, rows } = settings::decode(saved)?;
    rules.check().map_err(|error| error.under("rules"))?;
    let Ok(bytes) = rows.concat().chars().map(u8::try_from).collect() else {
        return Err(Error::input("each cell must be a character from 0 to 255").under("rows"));
    };
    Ok(Arc::new(Critter::new(Code::new(dimensions, bytes)?, rules, game)?))
}

impl Model for Critter {
    fn kind(&self) -> &'static str {
        super::KIND.name
    }

    fn policy(self: Arc<Self>) -> Policy {
        Policy::from_bot(self)
    }

    fn save(&self, _: &Description) -> Value {
        settings::encode(&Saved {
            rules: self.rules,
            dimensions: self.code.dimensions,
            rows: self.code.rows(),
        })
    }

    fn describe(&self, _: &Description) -> String {
        format!("{}\n\n{}", self.heading(), self.code.draw(None))
    }

    fn describe_in_play(&self, arena: &dyn AnyGame) -> Result<String> {
        profile::describe(self, arena)
    }

    fn inside(&self, arena: &dyn AnyGame, sample: &Line) -> Result<Vec<Picture>> {
        Ok(vec![trace::picture(self, arena, sample)?])
    }
}
