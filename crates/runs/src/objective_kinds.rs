//! The objectives other than a game.

use serde_json::Value;
use train::ObjectiveKind;

pub const KINDS: &[&ObjectiveKind] = &[&forecast::KIND, &problems::KIND, &tuning::KIND];

/// The kind whose section a recipe has, unless it is a recipe for a game.
pub fn of_recipe(recipe: &Value) -> Option<&'static ObjectiveKind> {
    KINDS.iter().copied().find(|kind| !recipe[kind.section].is_null())
}

/// The kind whose champion a player file holds, unless it holds a player.
pub fn of_player_file(file: &genomes::PlayerFile) -> Option<&'static ObjectiveKind> {
    KINDS.iter().copied().find(|kind| file.fitting.is_some() && file.game == kind.name)
}
