//! From the names in a request to games and players, which are kept until their files change.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use arena::{Arena, Lookahead, Player};
use base::{Result, names, refuse, within};
use games::Description;
use lab::players::{Contestant, Roster};
use lab::run::CHAMPION_FILE;
use lab::saved::SavedPlayer;
use lab::{Registry, files};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::catalogue::{Catalogue, look_up};
use crate::runs;

const MOST_KEPT: usize = 32;

pub struct Cache<T>(Mutex<HashMap<String, T>>);

impl<T: Clone> Cache<T> {
    fn get_or(&self, key: String, make: impl FnOnce() -> Result<T>) -> Result<T> {
        let lock = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(kept) = lock().get(&key) {
            return Ok(kept.clone());
        }
        let (made, mut kept) = (make()?, lock());
        if kept.len() >= MOST_KEPT {
            kept.clear();
        }
        kept.insert(key, made.clone());
        Ok(made)
    }
}

/// A built-in name, `run:NAME` or `file:NAME`.
#[derive(Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Choice {
    id: String,
    generation: Option<u64>,
    depth: Option<u32>,
}

pub struct Library {
    pub registry: Registry,
    root: PathBuf,
    arenas: Cache<Arc<dyn Arena>>,
    players: Cache<Contestant>,
    pages: Cache<Value>,
}

fn changed(file: Option<&Path>) -> Option<SystemTime> {
    file?.metadata().ok()?.modified().ok()
}

/// So deep a search answers within a second or two.
fn deepest(game: &Description) -> u32 {
    match game.slowness {
        1 => 6,
        _ if game.cells.len() > 100 => 1,
        _ if game.cells.len() > 50 => 2,
        _ => 3,
    }
}

impl Library {
    pub fn new(registry: Registry, root: PathBuf) -> Self {
        Self {
            registry,
            root,
            arenas: Cache(Mutex::default()),
            players: Cache(Mutex::default()),
            pages: Cache(Mutex::default()),
        }
    }

    pub fn catalogue(&self) -> Catalogue {
        Catalogue::scan(&self.registry, &self.root)
    }

    pub fn run(&self, name: &str) -> Result<PathBuf> {
        look_up(&self.catalogue().runs, "run", name).map(Path::to_owned)
    }

    /// Something that takes a while to work out from a run, and changes only with its champion.
    pub fn of_run(
        &self,
        what: &str,
        name: &str,
        make: fn(&Registry, &Path) -> Result<Value>,
    ) -> Result<Value> {
        let folder = self.run(name)?;
        self.pages.get_or(format!("{what} {name} {:?}", changed(Some(&folder.join(CHAMPION_FILE)))), || {
            make(&self.registry, &folder)
        })
    }

    /// A built-in game, the game of `run:NAME`, or `file:NAME`.
    pub fn game(&self, id: &str) -> Result<Arc<dyn Arena>> {
        match id.split_once(':') {
            Some(("run", name)) => {
                let champion = self.run(name)?.join(CHAMPION_FILE);
                self.arenas.get_or(format!("{id} {:?}", changed(Some(&champion))), || {
                    SavedPlayer::read(&champion)?.arena(&self.registry)
                })
            }
            Some(("file", name)) => {
                let path = look_up(&self.catalogue().rules, "rules file", name)?.to_owned();
                self.arenas.get_or(format!("{id} {:?}", changed(Some(&path))), || {
                    self.registry.game(&spec_of(&path)?)
                })
            }
            _ => names::find("game", id, &self.registry.game_names())
                .and_then(|_| self.arenas.get_or(id.to_owned(), || self.registry.game(id))),
        }
    }

    fn built_in(&self, id: &str, arena: &dyn Arena) -> Result<Vec<String>> {
        let game = arena.description();
        let is_small = self.pages.get_or(format!("solvable {id} {}", game.spec), || {
            Ok(Roster::new(&self.registry, arena).perfect_if_quick()?.is_some().into())
        })?;
        let named =
            self.registry.models.iter().filter(|model| model.game == game.name).map(|model| model.name);
        let general = ["mcts", "greedy", "random"].into_iter().chain((is_small == true).then_some("perfect"));
        Ok(named.chain(general).map(str::to_owned).chain(game.players.clone()).collect())
    }

    /// The game with everyone who can play it.
    pub fn offer(&self, id: &str) -> Result<Value> {
        let (arena, catalogue) = (self.game(id)?, self.catalogue());
        let (game, mut players) = (arena.description(), Vec::new());
        for (name, folder) in &catalogue.runs {
            let is_ours = |summary: &Value| summary["game"] == game.spec;
            if let Some(summary) = runs::summary(name, folder).ok().filter(is_ours) {
                players.push(
                    json!({"id": format!("run:{name}"), "name": name, "generations": summary["champions"]}),
                );
            }
        }
        let files = catalogue.players.keys().map(|name| (format!("file:{name}"), name.clone()));
        let fitting = files.filter(|(file, _)| {
            self.player(id, &Choice { id: file.clone(), generation: None, depth: None }).is_ok()
        });
        let others = fitting.chain(self.built_in(id, &*arena)?.into_iter().map(|name| (name.clone(), name)));
        players.extend(others.map(|(id, name)| json!({"id": id, "name": name, "generations": []})));
        Ok(json!({"game": crate::table::layout(game), "players": players, "deepest": deepest(game)}))
    }

    pub fn player(&self, game_id: &str, choice: &Choice) -> Result<Player> {
        let arena = self.game(game_id)?;
        let game = arena.description();
        within("depth", choice.depth.unwrap_or(1), 1..=deepest(game))?;
        let (spec, file) = match choice.id.split_once(':') {
            Some(("run", name)) => {
                let (folder, past) = (
                    self.run(name)?,
                    choice.generation.map(|generation| format!(",generation={generation}")),
                );
                (spec_of(&folder)? + &past.unwrap_or_default(), Some(folder.join(CHAMPION_FILE)))
            }
            Some(("file", name)) => {
                let path = look_up(&self.catalogue().players, "player file", name)?.to_owned();
                (spec_of(&path)?, Some(path))
            }
            _ => {
                let known = self.built_in(game_id, &*arena)?;
                let name = known[names::find("player", &choice.id, &known)?].as_str();
                (
                    if name == "mcts" && game.source.is_some() { "mcts,sims=200" } else { name }.to_owned(),
                    None,
                )
            }
        };
        let key = format!("{:p} {} {spec} {:?}", Arc::as_ptr(&arena), game.spec, changed(file.as_deref()));
        Ok(match self.players.get_or(key, || Roster::new(&self.registry, &*arena).find(&spec))?.player {
            Player::Search(evaluator, usual) => Player::Search(
                evaluator,
                Lookahead { depth: choice.depth.unwrap_or(usual.depth.min(deepest(game))), ..usual },
            ),
            other => other,
        })
    }
}

/// A path as the name of a game or player. It is absolute, so it cannot be taken for a command.
fn spec_of(path: &Path) -> Result<String> {
    let spec = path.to_string_lossy().into_owned();
    if !base::Options::tail(&spec).is_empty() {
        refuse!(
            "{} cannot be played here, because its name looks like options; rename it",
            files::plain_name(path)
        );
    }
    Ok(spec)
}
