//! A recipe as text, with the changes made on the command line. It knows where each setting came from.

use std::path::{Path, PathBuf};

use base::{Error, Options, Result, files, names, refuse, settings};
use serde_json::{Map, Value};

use crate::change::{Change, apply, last_value, lift_limits_on_games};
use crate::document::{Document, tidy, tidy_keys};
use crate::general::{self, Wishes};
use crate::players::Roster;
use crate::recipe::{Recipe, VERSION};
use crate::registry::{GENERAL, Registry};
use crate::setup::Setup;
use crate::{objective_kinds, released_keys};

#[derive(Clone, Debug)]
pub struct RecipeSource {
    document: Document,
    /// What the recipe is written for, if the document is written when it is needed, to go with the changes.
    subject: Option<Subject>,
    /// The recipe's name unless it states one.
    name: String,
    /// The folder that its paths are relative to.
    pub home: PathBuf,
    /// Options added to its game, each after a comma.
    game_options: String,
    changes: Vec<Change>,
}

/// What a default recipe is written for, with its options.
#[derive(Clone, Debug)]
enum Subject {
    Game(String),
    Problem(String),
}

impl RecipeSource {
    pub fn new(label: impl Into<String>, name: &str, text: &str, home: &Path) -> Self {
        Self::from_document(Document::new(label, text), name, home)
    }

    fn from_document(document: Document, name: &str, home: &Path) -> Self {
        Self {
            document,
            subject: None,
            name: name.to_owned(),
            home: home.to_owned(),
            game_options: String::new(),
            changes: Vec::new(),
        }
    }

    /// A built-in recipe, a recipe file, or a game's default recipe. Options go to the game.
    pub fn find(registry: &Registry, what: &str) -> Result<Self> {
        let (name, _) = Options::split(what);
        let known: Vec<&str> = registry.recipe_summaries().into_iter().map(|(name, _)| name).collect();
        let path = Path::new(name);
        let is_game_without_recipe =
            names::find("", name, &known).is_err() && names::find("", name, &registry.games.names()).is_ok();
        if files::is_rules_file(path) || is_game_without_recipe {
            let subject = match registry.game(what) {
                Ok(_) => Subject::Game(what.to_owned()),
                Err(_) if problems::is_problem(what) => Subject::Problem(what.to_owned()),
                // A game that does not load is refused in its own words, and not as a setting.
                Err(error) => return Err(error),
            };
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            return Ok(Self::written_for(subject, format!("the default recipe of {name}"), &stem));
        }
        let mut source = match names::find("recipe or game", name, &known) {
            Ok(index) => {
                let label = format!("recipe {}", known[index]);
                match registry.recipes.get(index) {
                    Some(recipe) => Self::new(label, recipe.name, recipe.text, Path::new("")),
                    None => {
                        Self::written_for(Subject::Game(general::EXAMPLE_GAME.to_owned()), label, GENERAL)
                    }
                }
            }
            Err(_) if path.is_dir() => {
                refuse!("{name} is a folder. To go on with a run, use `playbreed resume {name}`")
            }
            Err(_) if path.exists() || files::looks_like_a_path(name) => Self::read(path)?,
            Err(unknown) => {
                // A game that has no recipe is worth suggesting too.
                let games = registry.games.names().into_iter().filter(|game| !known.contains(game));
                let all: Vec<&str> = games.chain(known.iter().copied()).collect();
                return Err(names::find("recipe or game", name, &all).err().unwrap_or(unknown));
            }
        };
        Options::tail(what).clone_into(&mut source.game_options);
        Ok(source)
    }

    pub fn read(path: &Path) -> Result<Self> {
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        Ok(Self::from_document(Document::read(path)?, &name, path.parent().unwrap_or(path)))
    }

    fn written_for(subject: Subject, label: String, name: &str) -> Self {
        Self { subject: Some(subject), ..Self::new(label, name, "", Path::new("")) }
    }

    /// The recipe as it was written, without the changes.
    pub fn text(&self, registry: &Registry) -> Result<String> {
        let game = match &self.subject {
            None => return Ok(self.document.text.clone()),
            Some(Subject::Problem(problem)) => {
                let word = |key: &str| last_value(&self.changes, key).and_then(Value::as_str);
                let (file, tail) = (Options::split(problem).0, Options::tail(problem));
                let options = word("problem.options").unwrap_or(tail).trim_start_matches(',');
                return problems::recipe(word("problem.file").unwrap_or(file), options, word("genome.kind"));
            }
            Some(Subject::Game(game)) => game,
        };
        let game = last_value(&self.changes, "game").and_then(Value::as_str).unwrap_or(game);
        let rules = registry.game_from(&format!("{game}{}", self.game_options), &self.home);
        let rules = rules.map_err(|error| self.locate(error.under("game")))?;
        general::recipe(&*rules, game, &Wishes::of(&self.changes, &Roster::new(registry, &*rules)))
    }

    /// Applies `path.key=value`. The value is TOML, or else taken as text.
    pub fn set(&mut self, assignment: &str) -> Result<()> {
        let label = format!("--set {}", names::clip(assignment));
        let Some((key, text)) = assignment.split_once('=') else {
            refuse!("{label}: write KEY=VALUE, such as training.noise=0.1");
        };
        let parsed = toml::from_str::<Map<String, Value>>(&format!("value = {text}")).ok();
        let value = parsed.and_then(|mut table| table.remove("value")).unwrap_or_else(|| text.trim().into());
        self.change(key, value, label);
        Ok(())
    }

    /// Replaces one setting. Errors about it are blamed on `label`.
    pub fn change(&mut self, key: &str, value: Value, label: String) {
        let key = released_keys::present_name(&key.split('.').map(tidy).collect::<Vec<_>>().join("."));
        self.changes.push(Change { key, value: tidy_keys(value), label });
    }

    fn recipe(&self) -> Result<Recipe> {
        let mut value = self.document.parse("recipe", VERSION)?;
        released_keys::update(&mut value).map_err(|error| self.document.locate(error))?;
        // A new kind empties its section, so kinds go first.
        let (kinds, others): (Vec<_>, Vec<_>) =
            self.changes.iter().partition(|change| change.key.ends_with(".kind"));
        for change in kinds.into_iter().chain(others) {
            let changed = apply(&mut value, change).and_then(|()| released_keys::update(&mut value));
            changed.map_err(|error| error.at(&change.label))?;
        }
        lift_limits_on_games(&mut value, &self.changes);
        // TOML has no other way to say that a section is absent.
        for section in ["/learning", "/learning/search", "/imitation"] {
            if let Some(absent) = value.pointer_mut(section).filter(|section| **section == false) {
                *absent = Value::Null;
            }
        }
        for (section, mend) in [
            ("player", "use `depth`"),
            ("training", "use `player.depth`, or `budget.time` for the length of the run"),
            ("learning", "use `learning.search.sims`"),
        ] {
            if !value[section]["time"].is_null() {
                let refusal = Error::input(format!("{}; {mend}", train::NO_CLOCK_IN_TRAINING));
                return Err(self.locate(refusal.under("time").under(section)));
            }
        }
        let mut recipe: Recipe = settings::decode(value).map_err(|error| self.locate(error))?;
        match recipe.problem.as_mut().and_then(|problem| problem.get_mut("file")) {
            Some(Value::String(file)) => *file += &self.game_options,
            _ => recipe.game += &self.game_options,
        }
        if recipe.name.is_empty() {
            recipe.name.clone_from(&self.name);
        }
        Ok(recipe)
    }

    /// The recipe, checked and ready to run.
    pub fn setup(&self, registry: &Registry) -> Result<Setup> {
        if self.subject.is_some() {
            let document = Document::new(&self.document.label, &self.text(registry)?);
            return Self { document, subject: None, ..self.clone() }.setup(registry);
        }
        Setup::new(registry, self.recipe()?, &self.home).map_err(|error| self.locate(error))
    }

    /// Says where the setting that an error blames was written.
    fn locate(&self, error: Error) -> Error {
        let key = format!("{}.", error.key());
        let touches = |change: &&Change| {
            key.starts_with(&format!("{}.", change.key)) || key != "." && change.key.starts_with(&key)
        };
        if error.is_fault() {
            return error;
        }
        // An error about a whole objective names its own place, in the file that the objective reads.
        if objective_kinds::KINDS.iter().any(|kind| kind.section == error.key()) {
            return error.without_key();
        }
        if let Some(change) = self.changes.iter().rfind(touches) {
            return error.at(&change.label);
        }
        if error.key() == "game" && !self.game_options.is_empty() {
            return error.without_key();
        }
        match released_keys::first_name(error.key()) {
            Some(written) if self.document.has(&written) => self.document.locate_at(error, &written),
            _ => self.document.locate(error),
        }
    }
}
