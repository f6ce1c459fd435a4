//! How a representation is registered: its name, and the functions that build, load and import it.
#![warn(missing_docs)]

use std::sync::Arc;

use base::{Options, Result, refuse, settings};
use games::Description;
use serde_json::Value;

use crate::blueprint::Blueprint;
use crate::model::Model;
use crate::representation::Representation;

/// One kind of genome, as recipes and player files name it.
#[derive(Clone, Copy)]
pub struct Kind {
    /// The value of `kind` in a recipe's `[genome]` section, and of [`Model::kind`].
    pub name: &'static str,
    /// Builds the [`Representation`] for a run, or says which setting is wrong. The field has its name from the
    /// first release, which called a representation a species.
    pub species: fn(Blueprint<'_>) -> Result<Box<dyn Representation>>,
    /// The inverse of [`Model::save`]. It checks everything, since the file may come from anywhere.
    pub load: fn(Value, &Description) -> Result<Arc<dyn Model>>,
    /// The formats of other programs that can be read as models of this kind.
    #[doc(hidden)]
    pub imports: &'static [Format],
}

impl Kind {
    /// A kind with these three fields, which imports no files of other programs.
    pub const fn new(
        name: &'static str,
        species: fn(Blueprint<'_>) -> Result<Box<dyn Representation>>,
        load: fn(Value, &Description) -> Result<Arc<dyn Model>>,
    ) -> Self {
        Self { name, species, load, imports: &[] }
    }

    /// Refuses a built-in kind that chooses its moves by looking at the true position, in a game with secrets.
    #[doc(hidden)]
    pub fn check_secrecy(&self, game: &Description) -> Result<()> {
        if game.has_secrets() && ["critter", "registers", "patterns"].contains(&self.name) {
            refuse!(
                "a genome of kind `{}` looks at the true position, and so would see the secrets of {}; use `network`, `ntuple`, `weights`, `bits` or `trees`",
                self.name,
                game.name
            );
        }
        Ok(())
    }
}

/// Takes the kind out of a genome's table, and finds it among `kinds`.
pub fn take_kind(kinds: &[Kind], section: &mut Value) -> Result<Kind> {
    let names: Vec<&str> = kinds.iter().map(|kind| kind.name).collect();
    Ok(kinds[settings::take_kind(section, &names)?])
}

/// Reads a model from the bytes of a file in another program's format.
pub type Import = fn(&[u8], &mut Options, &Description) -> Result<Imported>;

/// A model, and a warning if it cannot play quite as its file says.
pub type Imported = (Arc<dyn Model>, Option<String>);

/// Another program's format for players.
#[derive(Clone, Copy)]
pub struct Format {
    /// The extension of such files, without the dot.
    pub extension: &'static str,
    /// What such a file may begin with, by which one with another extension is known.
    pub openings: &'static [&'static str],
    /// The reader of such files.
    pub read: Import,
}

impl Format {
    /// A format that is known only by its extension.
    pub const fn new(extension: &'static str, read: Import) -> Self {
        Self { extension, openings: &[], read }
    }
}
