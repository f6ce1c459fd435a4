//! The registry of all that is built in.

use arena::GameCatalogue;

use crate::archive::Archive;
use crate::registry::{BuiltInRecipe, Engines, NamedModel, Registry};

/// Everything built in, with these recipes.
pub fn built_in_registry(recipes: &[BuiltInRecipe]) -> Registry {
    Registry {
        engines: Engines::Refused,
        is_for_stored_run: false,
        report: None,
        past_players: Archive::pick,
        games: GameCatalogue::default(),
        genomes: genomes::KINDS.to_vec(),
        models: vec![
            NamedModel {
                name: "swh",
                game: "othello",
                summary: "The standard weighted squares: a fixed worth for each square of the board.",
                make: genomes::weights::swh,
            },
            NamedModel {
                name: "kalah-classic",
                game: "kalah",
                summary: "A published Kalah bot, which weighs eight features of the board.",
                make: genomes::weights::kalah_classic,
            },
        ],
        recipes: recipes.to_vec(),
    }
}
