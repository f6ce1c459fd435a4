//! The games, genomes, players and recipes that names can refer to. A caller can add its own.

use std::path::Path;
use std::sync::Arc;

use arena::{AnyGame, GameCatalogue};
use base::{Cancel, Options, Result, files, names, refuse};
use games::Description;
use genomes::{Kind, Model, PlayerFile};
use train::{ObjectiveKind, Solution};

use crate::folder::CHAMPION_FILE;
use crate::objective_kinds;

/// The one recipe that has no text of its own, since it is written for each game.
pub const GENERAL: &str = "general";
pub const GENERAL_SUMMARY: &str = "A learner for any game, sized to it. Every rules file gets this";

/// Makes the `report.html` of a run folder.
pub type Reporter = fn(&Registry, &Path, &Cancel) -> Result<String>;

/// Gives the past champion or the migrant that options pick from a run folder, if they pick one.
pub type PastPlayers = fn(&Registry, &Path, &mut Options) -> Result<Option<PlayerFile>>;

/// A published player for one game.
#[derive(Clone, Copy)]
pub struct NamedModel {
    pub name: &'static str,
    pub game: &'static str,
    /// What it is, in a sentence.
    pub summary: &'static str,
    pub make: fn(&Description) -> Arc<dyn Model>,
}

#[derive(Clone, Copy)]
pub struct BuiltInRecipe {
    pub name: &'static str,
    /// Commented TOML, whose first line sums it up.
    pub text: &'static str,
}

/// What becomes of a recipe that names an outside engine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Engines {
    /// Recipes get passed around, so one must not start a program unasked.
    Refused,
    Allowed,
    /// The recipe is only being read, and no game will be played.
    Unused,
}

impl Engines {
    /// Refuses to let a stored or passed-on file start this command line, unless that is allowed.
    pub fn permit(self, command: &str) -> Result<()> {
        if self == Self::Refused {
            refuse!(
                "this would start the program `{}`; if you trust it, add --allow-engines",
                names::clip(command)
            );
        }
        Ok(())
    }
}

#[derive(Clone)]
pub struct Registry {
    pub engines: Engines,
    /// Whether the recipe is that of a run that has begun, which opens even if it would be refused today.
    pub is_for_stored_run: bool,
    pub(crate) report: Option<Reporter>,
    /// A recipe names players, and a run's past players are read through its recipe. This unties that knot.
    pub(crate) past_players: PastPlayers,
    pub games: GameCatalogue,
    pub genomes: Vec<Kind>,
    pub models: Vec<NamedModel>,
    pub recipes: Vec<BuiltInRecipe>,
}

impl Registry {
    #[must_use]
    pub fn with_engines(&self, engines: Engines) -> Self {
        Self { engines, ..self.clone() }
    }

    #[must_use]
    pub fn with_report(self, report: Reporter) -> Self {
        Self { report: Some(report), ..self }
    }

    /// The name and the summary of each recipe, in order, and last those of `general`.
    pub fn recipe_summaries(&self) -> Vec<(&'static str, &'static str)> {
        let summary =
            |recipe: &BuiltInRecipe| recipe.text.lines().next().unwrap_or_default().trim_start_matches("# ");
        let written = self.recipes.iter().map(|recipe| (recipe.name, summary(recipe)));
        written.chain([(GENERAL, GENERAL_SUMMARY)]).collect()
    }

    /// The game called `NAME,key=value,...`, where the name may be a rules file.
    pub fn game(&self, spec: &str) -> Result<Arc<dyn AnyGame>> {
        self.game_from(spec, Path::new(""))
    }

    /// The same, for a path that is relative to `home`.
    pub fn game_from(&self, spec: &str, home: &Path) -> Result<Arc<dyn AnyGame>> {
        self.games.find(spec, home, !self.is_for_stored_run)
    }

    /// The game that a player was bred for.
    pub fn game_of(&self, file: &PlayerFile) -> Result<Arc<dyn AnyGame>> {
        self.game_of_with(file, &mut Options::split(&file.game).1)
    }

    /// The same game under these options.
    pub fn game_of_with(&self, file: &PlayerFile, options: &mut Options) -> Result<Arc<dyn AnyGame>> {
        if let Some(kind) = objective_kinds::of_player_file(file) {
            refuse!("{}", kind.not_a_player);
        }
        file.load_game(&self.games, options)
    }

    /// The champion in a file or a run folder, if it is that of an objective other than a game.
    pub fn solution(&self, path: &Path) -> Result<Option<(&'static ObjectiveKind, Box<dyn Solution>)>> {
        let path = if path.is_dir() { path.join(CHAMPION_FILE) } else { path.to_owned() };
        let Ok(text) = files::read_text(&path, files::MAX_FILE_BYTES) else { return Ok(None) };
        // A player's file may be large, or no JSON at all, so only a likely file is parsed.
        let names_a_kind =
            objective_kinds::KINDS.iter().any(|kind| text.contains(&format!("\"{}\"", kind.name)));
        if !(names_a_kind && text.trim_start().starts_with('{')) {
            return Ok(None);
        }
        let file = PlayerFile::parse(&text).map_err(|error| error.in_file(&path))?;
        let Some(kind) = objective_kinds::of_player_file(&file) else { return Ok(None) };
        let solution = (kind.load)(file, &self.genomes).map_err(|error| error.in_file(&path))?;
        Ok(Some((kind, solution)))
    }
}
