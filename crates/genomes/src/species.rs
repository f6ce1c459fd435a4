//! What a representation provides: genes to breed, and the finished players that they become.

use std::any::Any;
use std::sync::Arc;

use arena::{Lookahead, Player};
use base::{Options, Result};
use evolve::{Genes, Genome};
use games::Description;
use serde_json::Value;

use crate::learning::Learner;

/// A genome fitted to one game.
pub trait Species: Genome {
    /// The settings in force, defaults included.
    fn settings(&self) -> Value;

    /// Equal for species whose genes mean the same, however they are bred.
    fn shape(&self) -> Value {
        self.settings()
    }

    /// Compiles genes into a player.
    fn express(&self, genes: &Genes) -> Arc<dyn Model>;

    /// The genes of the player that the run starts from, if it has one.
    fn start(&self) -> Option<&Genes> {
        None
    }

    /// These genes as a player that learns, if this genome can.
    #[doc(hidden)]
    fn learner(&self, _genes: &Genes) -> Option<Box<dyn Learner + '_>> {
        None
    }

    /// Whether it asks the game's clock how far a game has got.
    #[doc(hidden)]
    fn has_phases(&self) -> bool {
        false
    }

    /// One line that shows what a population agrees on, if this genome has one.
    #[doc(hidden)]
    fn consensus(&self, _population: &[&Genes]) -> Option<String> {
        None
    }
}

/// A finished player. What it saves is exactly what it plays with.
pub trait Model: Any + Send + Sync {
    /// The name of its [`Kind`].
    fn kind(&self) -> &'static str;

    fn player(self: Arc<Self>, lookahead: Lookahead) -> Player;

    /// The `genome` table of a player file, without its kind.
    fn save(&self, game: &Description) -> Value;

    /// The genome as a person reads it.
    fn describe(&self, game: &Description) -> String;

    /// What the web page draws of it. `sample` leads to a position in which the first seat is to move.
    #[doc(hidden)]
    fn inside(
        &self,
        _arena: &dyn arena::Arena,
        _sample: &games::position::Line,
    ) -> Result<Vec<crate::picture::Picture>> {
        Ok(Vec::new())
    }

    /// Writes the statements that work out its value for the viewer, and returns that as a real expression.
    #[doc(hidden)]
    fn export(&self, _export: &mut crate::export::Export<'_>) -> Result<String> {
        Err(not_exportable(self.kind()))
    }

    /// Its value as one line of arithmetic over the features, if it is that simple.
    #[doc(hidden)]
    fn formula(&self, _game: &Description) -> Option<String> {
        None
    }

    /// The same, with whatever shows only when it plays.
    #[doc(hidden)]
    fn describe_in_play(&self, arena: &dyn arena::Arena) -> Result<String> {
        Ok(self.describe(arena.description()))
    }
}

/// What a recipe says about its genome.
pub struct Blueprint<'a> {
    pub game: &'a Description,
    /// The `[genome]` section without its kind.
    pub settings: Value,
    pub start: Option<&'a dyn Model>,
}

impl Blueprint<'_> {
    /// The starting player, if it is a `T`.
    pub(crate) fn start_as<T: Model>(&self) -> Option<&T> {
        (self.start? as &dyn Any).downcast_ref()
    }

    /// The starting player, if there is one. It is an error if it is not a `T`.
    pub(crate) fn own_start<T: Model>(&self) -> Result<Option<&T>> {
        match (self.start, self.start_as()) {
            (Some(other), None) => {
                let mend = format!("the run starts from a player of kind `{}`; use that kind", other.kind());
                Err(base::Error::input(mend).under("kind"))
            }
            (_, own) => Ok(own),
        }
    }
}

/// Reads a player from the bytes of a file in someone else's format.
pub type Import = fn(&[u8], &mut Options, &Description) -> Result<Imported>;

/// A player, and a warning if it cannot play quite as its file says.
pub type Imported = (Arc<dyn Model>, Option<String>);

#[derive(Clone, Copy)]
pub struct Format {
    pub extension: &'static str,
    /// What such a file may begin with, for those that have some other name.
    pub openings: &'static [&'static str],
    pub read: Import,
}

impl Format {
    pub const fn new(extension: &'static str, read: Import) -> Self {
        Self { extension, openings: &[], read }
    }
}

/// One representation, as the registry knows it.
#[derive(Clone, Copy)]
pub struct Kind {
    pub name: &'static str,
    pub species: fn(Blueprint<'_>) -> Result<Box<dyn Species>>,
    /// The inverse of [`Model::save`]. It checks everything, since the file may come from anywhere.
    pub load: fn(Value, &Description) -> Result<Arc<dyn Model>>,
    #[doc(hidden)]
    pub imports: &'static [Format],
}

impl Kind {
    /// A kind with no other people's files to import.
    pub const fn new(
        name: &'static str,
        species: fn(Blueprint<'_>) -> Result<Box<dyn Species>>,
        load: fn(Value, &Description) -> Result<Arc<dyn Model>>,
    ) -> Self {
        Self { name, species, load, imports: &[] }
    }
}

/// The positions among `names` of the parts that a recipe freezes.
pub(crate) fn frozen_genes(freeze: &[String], names: &[String], start: Option<&Genes>) -> Result<Vec<usize>> {
    if start.is_none() && !freeze.is_empty() {
        let mend = "frozen weights take their values from a starting player; name one with `start`";
        return Err(base::Error::input(mend).under("freeze"));
    }
    freeze
        .iter()
        .map(|name| base::names::find("name", name, names).map_err(|error| error.under("freeze")))
        .collect()
}

pub fn not_exportable(kind: &str) -> base::Error {
    base::Error::input(format!(
        "a genome of kind `{kind}` needs playbreed to run it, so it cannot be exported. Breed `ntuple`, `weights` or `trees` in its place, or call `playbreed engine` from your program"
    ))
}
