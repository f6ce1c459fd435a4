//! A recipe as text, with the changes made on the command line. It knows where each setting came from.

use std::path::{Path, PathBuf};

use base::{Error, Options, Result, names, refuse, settings};
use serde_json::{Map, Value, json};

use super::{Recipe, VERSION};
use crate::document::{Document, tidy, tidy_keys};
use crate::run::Setup;
use crate::{Registry, files};

const MOST_KEY_PARTS: usize = 8;

#[derive(Clone, Debug)]
pub struct Source {
    document: Document,
    /// The recipe's name unless it states one.
    name: String,
    /// The folder that its paths are relative to.
    pub home: PathBuf,
    /// Options added to its game, each after a comma.
    game_options: String,
    changes: Vec<Change>,
}

#[derive(Clone, Debug)]
struct Change {
    key: String,
    value: Value,
    /// What errors call it.
    label: String,
}

impl Source {
    pub fn new(label: impl Into<String>, name: &str, text: &str, home: &Path) -> Self {
        let document = Document { label: label.into(), text: text.to_owned() };
        Self {
            document,
            name: name.to_owned(),
            home: home.to_owned(),
            game_options: String::new(),
            changes: Vec::new(),
        }
    }

    /// A built-in recipe, a recipe file, or a game's default recipe. Options go to the game.
    pub fn find(registry: &Registry, what: &str) -> Result<Self> {
        let (name, _) = Options::split(what);
        let known: Vec<&str> = registry.recipes.iter().map(|recipe| recipe.name).collect();
        let path = Path::new(name);
        let is_game_without_recipe =
            names::find("", name, &known).is_err() && names::find("", name, &registry.game_names()).is_ok();
        if files::is_rules_file(path) || is_game_without_recipe {
            let (stem, text) = (
                path.file_stem().unwrap_or_default().to_string_lossy(),
                super::derived::recipe(&*registry.game(what)?, what)?,
            );
            return Ok(Self::new(format!("the default recipe of {name}"), &stem, &text, Path::new("")));
        }
        let mut source = match names::find("recipe or game", name, &known) {
            Ok(index) => Self::new(
                format!("recipe {}", known[index]),
                known[index],
                registry.recipes[index].text,
                Path::new(""),
            ),
            Err(_) if path.is_dir() => {
                refuse!("{name} is a folder. To go on with a run, use `playbreed resume {name}`")
            }
            Err(_) if path.exists() || files::looks_like_a_path(name) => Self::read(path)?,
            Err(unknown) => return Err(unknown),
        };
        Options::tail(what).clone_into(&mut source.game_options);
        Ok(source)
    }

    pub fn read(path: &Path) -> Result<Self> {
        let (name, home) =
            (path.file_stem().unwrap_or_default().to_string_lossy(), path.parent().unwrap_or(path));
        Ok(Self::new(path.display().to_string(), &name, &files::read_text(path, files::MIB)?, home))
    }

    pub fn text(&self) -> &str {
        &self.document.text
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
        let key = key.split('.').map(tidy).collect::<Vec<_>>().join(".");
        self.changes.push(Change { key, value: tidy_keys(value), label });
    }

    fn recipe(&self) -> Result<Recipe> {
        let mut value = self.document.parse("recipe", VERSION)?;
        // A new kind empties its section, so kinds go first.
        let (kinds, others): (Vec<_>, Vec<_>) =
            self.changes.iter().partition(|change| change.key.ends_with(".kind"));
        for change in kinds.into_iter().chain(others) {
            apply(&mut value, change).map_err(|error| error.at(&change.label))?;
        }
        // TOML has no other way to say that a section is absent.
        if value["learning"] == false {
            value["learning"] = Value::Null;
        }
        let mut recipe: Recipe = settings::decode(value).map_err(|error| self.locate(error))?;
        recipe.game += &self.game_options;
        if recipe.name.is_empty() {
            recipe.name.clone_from(&self.name);
        }
        Ok(recipe)
    }

    /// The recipe, checked and ready to run.
    pub fn setup(&self, registry: &Registry) -> Result<Setup> {
        Setup::new(registry, self.recipe()?, &self.home).map_err(|error| self.locate(error))
    }

    /// Says where the setting that an error blames was written.
    fn locate(&self, error: Error) -> Error {
        let key = format!("{}.", error.key());
        let touches = |change: &&Change| {
            key.starts_with(&format!("{}.", change.key)) || key != "." && change.key.starts_with(&key)
        };
        match self.changes.iter().rfind(touches) {
            _ if error.is_fault() => error,
            // The error names its place in the table.
            _ if error.key() == "data" => error.without_key(),
            Some(change) => error.at(&change.label),
            _ if error.key() == "game" && !self.game_options.is_empty() => error.without_key(),
            None => self.document.locate(error),
        }
    }
}

fn apply(recipe: &mut Value, change: &Change) -> Result<()> {
    let parts: Vec<&str> = change.key.split('.').collect();
    let Some((last, sections)) = parts.split_last().filter(|_| parts.len() <= MOST_KEY_PARTS) else {
        refuse!("no setting is nested so deeply");
    };
    let mut table = recipe.as_object_mut().expect("a TOML document is a table");
    for &section in sections {
        match table.entry(section).or_insert_with(|| json!({})) {
            Value::Object(inner) => table = inner,
            _ => refuse!("`{section}` is a value, not a section with keys of its own"),
        }
    }
    let spelled = |kind: &Value| kind.as_str().map(tidy);
    if *last == "kind" && table.get("kind").is_some_and(|kind| spelled(kind) != spelled(&change.value)) {
        table.clear();
    }
    table.insert((*last).to_owned(), change.value.clone());
    Ok(())
}
