//! From the names in a request to games and players, which are cached until their files change.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use arena::AnyGame;
use base::{Result, files, names, refuse, within};
use games::{Description, RulesLanguage};
use genomes::PlayerFile;
use runs::players::Roster;
use runs::{CHAMPION_FILE, Registry};
use search::{Agent, Lookahead};
use serde::Serialize;
use serde_json::Value;
use train::Contestant;

use crate::api::{Choice, to_json};
use crate::cache::Cache;
use crate::catalogue::{Catalogue, look_up};
use crate::veil::Veil;

/// Luau rules are slow, so there MCTS gets fewer simulations than usual.
const MCTS_FOR_LUAU: &str = "mcts,sims=200";
/// A player file may ask for any number of nodes, but a request must be answered.
const MAX_THOUGHT: Duration = Duration::from_secs(3);

/// The served folder, and what has been loaded from it.
pub struct Library {
    pub registry: Registry,
    pub veil: Veil,
    root: PathBuf,
    games: Cache<Arc<dyn AnyGame>>,
    players: Cache<Contestant>,
    /// Whether each game is small enough to have a perfect player.
    solvable: Cache<bool>,
    answers: Cache<Value>,
}

/// A player as the roster names it, and the file that it comes from, if any.
struct PlayerSource {
    spec: String,
    file: Option<PathBuf>,
}

impl Library {
    pub fn new(registry: Registry, root: PathBuf) -> Self {
        Self {
            registry,
            veil: Veil::default(),
            root,
            games: Cache::new(),
            players: Cache::new(),
            solvable: Cache::new(),
            answers: Cache::new(),
        }
    }

    pub fn catalogue(&self) -> Catalogue {
        Catalogue::scan(&self.registry, &self.root)
    }

    pub fn run_folder(&self, name: &str) -> Result<PathBuf> {
        look_up(&self.catalogue().runs, "run", name)
    }

    /// An answer about a run that takes a while to work out, and changes only with its champion.
    pub fn cached_answer<T: Serialize>(
        &self,
        route: &str,
        run: &str,
        make: impl FnOnce(&Registry, &Path) -> Result<T>,
    ) -> Result<Value> {
        let folder = self.run_folder(run)?;
        let key = format!("{route} {run} {:?}", modified(&folder.join(CHAMPION_FILE)));
        self.answers.get_or_make(key, || to_json(&make(&self.registry, &folder)?))
    }

    /// A built-in game, the game of `run:NAME`, or `file:NAME`.
    pub fn game(&self, id: &str) -> Result<Arc<dyn AnyGame>> {
        match id.split_once(':') {
            Some(("run", name)) => {
                let champion = self.run_folder(name)?.join(CHAMPION_FILE);
                let key = format!("{id} {:?}", modified(&champion));
                self.games.get_or_make(key, || self.registry.game_of(&PlayerFile::read(&champion)?))
            }
            Some(("file", name)) => {
                let path = look_up(&self.catalogue().rules, "rules file", name)?;
                let key = format!("{id} {:?}", modified(&path));
                self.games.get_or_make(key, || self.registry.game(&spec_of(&path)?))
            }
            _ => {
                // The registry would also take a path, which a request must not name.
                names::find("game", id, &self.registry.games.names())?;
                self.games.get_or_make(id.to_owned(), || self.registry.game(id))
            }
        }
    }

    /// The names of the players that come with the program or with the game's rules.
    pub fn built_in_players(&self, game_id: &str, game: &dyn AnyGame) -> Result<Vec<String>> {
        let about = game.description();
        let is_solvable = self.solvable.get_or_make(format!("{game_id} {}", about.spec), || {
            Ok(Roster::new(&self.registry, game).perfect_if_quick()?.is_some())
        })?;
        let models = self.registry.models.iter().filter(|model| model.game == about.name);
        let mut players: Vec<String> = models.map(|model| model.name.to_owned()).collect();
        players.extend(["mcts", "greedy", "random"].map(str::to_owned));
        if is_solvable {
            players.push("perfect".to_owned());
        }
        players.extend_from_slice(&about.players);
        Ok(players)
    }

    /// The chosen player, searching no deeper than [`max_depth`], and thinking no longer than [`MAX_THOUGHT`].
    pub fn player(&self, game_id: &str, choice: &Choice) -> Result<Agent> {
        let game = self.game(game_id)?;
        let about = game.description();
        within("depth", choice.depth.unwrap_or(1), 1..=max_depth(about))?;
        let PlayerSource { spec, file } = self.player_source(game_id, &*game, choice)?;
        // The game's address is in the key, so that a player is loaded again when its rules are.
        let version = file.as_deref().and_then(modified);
        let key = format!("{:p} {} {spec} {version:?}", Arc::as_ptr(&game), about.spec);
        let mut player = self.players.get_or_make(key, || Roster::new(&self.registry, &*game).find(&spec))?;
        if choice.think == Some(true) && choice.depth.is_none() {
            player = player.against_a_person(false);
        }
        let agent = player.agent;
        let Some(usual) = agent.lookahead() else { return Ok(agent) };
        if let Some(effort) = agent.effort().filter(|_| choice.depth.is_none()) {
            return Ok(agent.with_effort(effort.within(MAX_THOUGHT)));
        }
        let depth = choice.depth.unwrap_or(usual.depth.min(max_depth(about)));
        Ok(agent.with_lookahead(Lookahead { depth, ..usual }))
    }

    fn player_source(&self, game_id: &str, game: &dyn AnyGame, choice: &Choice) -> Result<PlayerSource> {
        match choice.id.split_once(':') {
            Some(("run", name)) => {
                let folder = self.run_folder(name)?;
                let mut spec = spec_of(&folder)?;
                if let Some(generation) = choice.generation {
                    spec += &format!(",generation={generation}");
                }
                Ok(PlayerSource { spec, file: Some(folder.join(CHAMPION_FILE)) })
            }
            Some(("file", name)) => {
                let path = look_up(&self.catalogue().players, "player file", name)?;
                Ok(PlayerSource { spec: spec_of(&path)?, file: Some(path) })
            }
            _ => {
                let known = self.built_in_players(game_id, game)?;
                let name = known[names::find("player", &choice.id, &known)?].as_str();
                let is_luau = game.description().language == RulesLanguage::Luau;
                let spec = if name == "mcts" && is_luau { MCTS_FOR_LUAU } else { name };
                Ok(PlayerSource { spec: spec.to_owned(), file: None })
            }
        }
    }
}

/// The deepest search that answers within a second or two.
pub fn max_depth(about: &Description) -> u32 {
    if about.has_secrets() {
        return 1;
    } else if about.slowness == 1 {
        return 6;
    }
    match about.cells.len() {
        0..=50 => 3,
        51..=100 => 2,
        _ => 1,
    }
}

fn modified(file: &Path) -> Option<SystemTime> {
    file.metadata().ok()?.modified().ok()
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
