//! The served folder, and what has been loaded from it. Each thing is cached until its files change.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use base::{Error, Options, Result, files, names, refuse};
use genomes::PlayerFile;
use runs::{CHAMPION_FILE, LOG_FILE, RECIPE_FILE, Registry, Store, store_of};
use serde::Serialize;
use serde_json::Value;
use train::Contestant;

use crate::api::to_json;
use crate::cache::Cache;
use crate::catalogue::{Catalogue, look_up};
use crate::loaded_game::LoadedGame;
use crate::veil::Veil;

const MAX_QUOTED_CHARS: usize = 200;

pub struct Library {
    pub registry: Registry,
    pub veil: Veil,
    /// The folder as it was named.
    pub folder_name: String,
    pub players: Cache<Contestant>,
    root: PathBuf,
    games: Cache<Arc<LoadedGame>>,
    answers: Cache<Value>,
    /// For each run that has been found whole, the version of its files.
    whole_runs: Mutex<HashMap<PathBuf, String>>,
}

impl Library {
    /// The folder need not exist yet.
    pub fn new(registry: Registry, folder: &Path) -> Result<Self> {
        let root = std::path::absolute(folder).map_err(|_| files::missing(folder))?;
        Ok(Self {
            registry,
            veil: Veil::default(),
            folder_name: folder.display().to_string(),
            players: Cache::new(),
            root: root.canonicalize().unwrap_or(root),
            games: Cache::new(),
            answers: Cache::new(),
            whole_runs: Mutex::default(),
        })
    }

    pub fn catalogue(&self) -> Catalogue {
        Catalogue::scan(&self.registry, &self.root)
    }

    pub fn run_folder(&self, name: &str) -> Result<PathBuf> {
        look_up(&self.catalogue().runs, "run", name)
    }

    fn rules_file(&self, name: &str) -> Result<PathBuf> {
        look_up(&self.catalogue().rules, "rules file", name)
    }

    /// An answer about a run that takes a while to work out, and changes only with its champions.
    pub fn cached_answer<T: Serialize>(
        &self,
        route: &str,
        run: &str,
        make: impl FnOnce(&Registry, &Path) -> Result<T>,
    ) -> Result<Value> {
        let folder = self.run_folder(run)?;
        let champions = store_of(&folder).and_then(|store| Store::read_only(&store)?.champions()).ok();
        let key = format!("{route} {run} {champions:?} {}", version_of(&folder.join(CHAMPION_FILE)));
        self.answers.get_or_make(key, || to_json(&make(&self.registry, &folder)?))
    }

    /// Checks a run, unless it has passed since its files last changed.
    pub fn check_once(&self, folder: &Path, check: fn(&Path) -> Result<()>) -> Result<()> {
        let files = [store_of(folder)?, folder.join(LOG_FILE), folder.join(CHAMPION_FILE)];
        let version = files.map(|file| version_of(&file)).join(" ");
        let whole_runs = || self.whole_runs.lock().unwrap_or_else(PoisonError::into_inner);
        if whole_runs().get(folder) != Some(&version) {
            check(folder)?;
            whole_runs().insert(folder.to_owned(), version);
        }
        Ok(())
    }

    /// A text that changes whenever the rules of a game may have.
    pub fn version(&self, id: &str) -> String {
        let version = match id.split_once(':') {
            // `resume` may change the options, and the champion has the new ones by the time that it stops.
            Some(("run", name)) => self.run_folder(name).map(|folder| {
                format!("{} {}", version_of(&folder.join(RECIPE_FILE)), runs::is_being_written(&folder))
            }),
            Some(("file", name)) => self.rules_file(name).map(|path| version_of(&path)),
            _ => Ok(String::new()),
        };
        version.unwrap_or_default()
    }

    /// A built-in game, the game of `run:NAME`, or `file:NAME`, under options such as `size=9,swap=true`.
    pub fn game(&self, id: &str, options: &str) -> Result<Arc<LoadedGame>> {
        let version = self.version(id);
        let key = format!("{id:?} {options:?} {version}");
        self.games.get_or_make(key.clone(), || {
            let games = &self.registry.games;
            let (rules, options) = match id.split_once(':') {
                Some(("run", name)) => {
                    let champion = PlayerFile::read(&self.run_folder(name)?.join(CHAMPION_FILE))?;
                    let mut options = with_given(Options::split(&champion.game).1, options)?;
                    (self.registry.game_of_with(&champion, &mut options)?, options)
                }
                named => {
                    let name = match named {
                        Some(("file", name)) => self.rules_file(name)?.to_string_lossy().into_owned(),
                        // The registry would also take a path, which a request must not name.
                        _ => names::find("game", id, &games.names()).map(|_| id.to_owned())?,
                    };
                    let mut options = with_given(Options::default(), options)?;
                    (games.find_with(&name, &mut options, Path::new(""), true)?, options)
                }
            };
            Ok(Arc::new(LoadedGame::new(rules, &options, key, version)))
        })
    }

    /// A message whose paths begin at the served folder.
    pub fn shortened(&self, message: &str) -> String {
        message.replace(&self.root.join("").display().to_string(), "")
    }

    /// The number and the text of the line that an error names, if the game is a served rules file.
    pub fn line_to_blame(&self, id: &str, error: &Error) -> Option<(usize, String)> {
        let path = self.rules_file(id.strip_prefix("file:")?).ok()?;
        let place = error.place();
        let number =
            place.line.filter(|_| place.file.as_deref().and_then(Path::file_name) == path.file_name())?;
        let text = files::read_text(&path, files::MIB).ok()?;
        Some((
            number,
            text.lines().nth(number.checked_sub(1)?)?.trim().chars().take(MAX_QUOTED_CHARS).collect(),
        ))
    }
}

/// Adds a request's options. They are never joined to a name, so they cannot change which file is read.
fn with_given(mut options: Options, given: &str) -> Result<Options> {
    for option in given.split(',').filter(|option| !option.trim().is_empty()) {
        let Some((key, value)) = option.split_once('=') else {
            refuse!("write each option as NAME=VALUE, and not as `{}`", names::clip(option))
        };
        options.set(key, value);
    }
    Ok(options)
}

/// A text that changes whenever a file is written. It is empty for a file that does not exist.
pub fn version_of(file: &Path) -> String {
    let Ok(metadata) = file.metadata() else { return String::new() };
    let age = metadata.modified().ok().and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
    format!("{}-{}", age.unwrap_or_default().as_nanos(), metadata.len())
}
