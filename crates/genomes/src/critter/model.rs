//! A critter as a model: the bots that it gives, and how it is saved, loaded and shown.

use std::sync::Arc;

use arena::AnyGame;
use base::{Error, Result, settings};
use games::Description;
use games::position::Line;
use search::{Bot, BotFactory, Policy};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::bot::CritterBot;
use super::cached_bot::CachedBot;
use super::code::Code;
use super::lane_bot::LaneBot;
use super::program::Critter;
use super::rules::{Mode, Rules};
use super::{answers, blinding, profile, reading, stepper};
use crate::Model;
use crate::picture::Picture;

impl BotFactory for Critter {
    fn begin(&self, seat: usize) -> Result<Box<dyn Bot + '_>> {
        Ok(match (self.rules.mode, self.lanes()) {
            (Mode::Mover, _) => Box::new(CachedBot::new(self, seat)),
            (Mode::Scorer, Some(program)) => Box::new(LaneBot::new(self, program, seat)),
            (Mode::Scorer, None) => Box::new(CritterBot::new(self, seat, ())),
        })
    }

    fn predict(&self, rows: &[&[f64]]) -> Vec<f64> {
        answers::of(self, rows)
    }

    fn scores_moves(&self) -> bool {
        self.rules.mode == Mode::Scorer
    }

    fn scores_by_position(&self) -> bool {
        self.trace().is_some()
    }

    /// Code that can be traced keeps nothing. A critter without views goes through its earlier turns all the same, so
    /// that a seed breaks its ties as it always has.
    fn remembers(&self) -> bool {
        !(self.rules.has_move_views() && self.trace().is_some())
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

    fn describe(&self, game: &Description) -> String {
        // Outside a game, any other critter finds inputs on its stack, of which its trace knows nothing.
        let has_view = self.rules.has_move_views() && !game.cells.is_empty();
        let formula = if has_view { reading::describe(self, game) } else { String::new() };
        format!("{}\n\n{}{formula}", self.heading(), self.code.draw(None))
    }

    fn blinded(&self) -> Option<Arc<dyn Model>> {
        Some(Arc::new(blinding::blinded(self)))
    }

    fn formula(&self, game: &Description) -> Option<String> {
        reading::answer_formula(self, game)
    }

    fn describe_in_play(&self, arena: &dyn AnyGame) -> Result<String> {
        let formula = reading::describe(self, arena.description());
        Ok(format!("{}{formula}\n{}", profile::describe(self, arena)?, blinding::describe(self, arena)?))
    }

    fn inside(&self, arena: &dyn AnyGame, sample: &Line) -> Result<Vec<Picture>> {
        Ok(vec![stepper::picture(self, arena, sample)?])
    }
}
