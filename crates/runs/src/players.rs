//! From the name of a player to the player.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use arena::AnyGame;
use arena::outside::{self, Protocol};
use base::{Cancel, Options, Result, Stream, files, names, refuse};
use games::Turn;
use games::position::Line;
use genomes::{Model, PlayerFile};
use search::solver::{Limits, Solver};
use search::{Agent, Lookahead};
use train::{Contestant, FindPlayer, split_player};

use crate::folder::CHAMPION_FILE;
use crate::registry::{Engines, Registry};

/// The game of a player that does not say.
const DEFAULT_GAME: &str = "othello";

/// The options that pick a past player from a run.
pub(crate) const PAST_PLAYER_OPTIONS: [&str; 2] = ["generation", "migrant"];

/// The options that say how far a player searches.
const SEARCH_OPTIONS: [&str; 7] = ["depth", "nodes", "sims", "time", "mistakes", "samples", "endings"];

/// What a player's name refers to.
enum Origin {
    /// One of the players that suit any game.
    General(&'static str),
    /// A published player, by its index in the registry.
    Published(usize),
    /// One of the rules' own strategies, by its index.
    Scripted(usize),
    File(PathBuf),
    /// The command line of an outside program.
    Program(Protocol, String),
}

/// Finds players for one game. Paths are relative to `home`, or failing that to the working folder.
#[derive(Clone, Copy)]
pub struct Roster<'a> {
    pub registry: &'a Registry,
    pub game: &'a dyn AnyGame,
    pub home: &'a Path,
}

impl<'a> Roster<'a> {
    pub fn new(registry: &'a Registry, game: &'a dyn AnyGame) -> Self {
        Self { registry, game, home: Path::new("") }
    }

    pub fn find(&self, spec: &str) -> Result<Contestant> {
        let (name, mut options) = split_player(spec);
        let origin = self.origin(name)?;
        let mut file = self.past_player(&origin, name, &mut options)?;
        let mut place = format!("player {name}");
        let mut path = None;
        if let Origin::File(found) = &origin {
            place = found.display().to_string();
            path = Some(found.clone());
            if file.is_none() && importer(self.registry, found).is_none() {
                file = Some(PlayerFile::read(found)?);
            }
        }
        let built = match file {
            Some(file) => self.load(file, &mut options),
            None => self.build(origin, &mut options),
        };
        let game = self.game.description();
        let checked = built.and_then(|contestant| {
            contestant.agent.check_secrecy(game)?;
            options.finish().map(|()| contestant)
        });
        let contestant = checked.map_err(|error| match path {
            Some(path) => error.in_file(path),
            None => error.at(&place),
        })?;
        let warning = contestant.warning.map(|warning| format!("{place} {warning}"));
        if contestant.agent.reads_the_clock() {
            self.game.prepare(&contestant.agent)?;
        }
        // With secrets a bred player mixes its moves on purpose, which a search would undo.
        let mixes = game.has_secrets() && contestant.model.is_some();
        let may_think = contestant.may_think && !mixes && !SEARCH_OPTIONS.iter().any(|key| options.has(key));
        Ok(Contestant { name: spec.trim().to_owned(), warning, may_think, ..contestant })
    }

    /// The file that a player is read from, unless it is built in. A past player, which has no file of its own, comes
    /// with the text of one, and with its run folder in place of the file.
    pub fn file_of(&self, spec: &str) -> Result<Option<(PathBuf, Option<String>)>> {
        let (name, mut options) = split_player(spec);
        let origin = self.origin(name)?;
        let text = self.past_player(&origin, name, &mut options)?.map(PlayerFile::into_json);
        Ok(match origin {
            Origin::File(path) if text.is_some() => Some((path.with_file_name(""), text)),
            Origin::File(path) => Some((path, None)),
            _ => None,
        })
    }

    /// The perfect player, if the game can be solved in a moment.
    pub fn perfect_if_quick(&self, cancel: &Cancel) -> Result<Option<Agent>> {
        if self.game.description().has_secrets() {
            let is_small =
                self.game.description().seats.len() <= 2 && self.game.whole_game(cancel)?.is_some();
            return is_small.then(|| Ok(self.find("perfect")?.agent)).transpose();
        }
        let mut solver = Solver::new(Limits::quick(self.game.description()));
        match self.game.solve(&Line::default(), &mut solver, cancel) {
            Err(error) if error.is_fault() => Err(error),
            Err(_) => Ok(None),
            Ok(_) => Ok(Some(self.find("perfect")?.agent)),
        }
    }

    fn origin(&self, name: &str) -> Result<Origin> {
        origin(self.registry, &self.game.description().players, name, self.home)
    }

    /// The past champion or the migrant that the options pick, if they pick one from a run folder.
    fn past_player(&self, origin: &Origin, name: &str, options: &mut Options) -> Result<Option<PlayerFile>> {
        match files::locate(self.home, name) {
            Some(folder) if folder.is_dir() && matches!(origin, Origin::File(_)) => {
                (self.registry.past_players)(self.registry, &folder, options)
            }
            _ => Ok(None),
        }
    }

    fn load(&self, file: PlayerFile, options: &mut Options) -> Result<Contestant> {
        if let Some(kind) = crate::objective_kinds::of_player_file(&file) {
            refuse!("{}", kind.not_a_player);
        }
        let make_agent = file.agent_maker();
        let may_think = file.level.is_none() && file.nodes.is_none() && file.lookahead().mistakes == 0;
        let lineage = file.name.iter().chain(&file.parents).map(|name| names::clip(name)).collect();
        let (model, warning) = file.load_model(&self.registry.genomes, self.game.description())?;
        let model = blinded_if_asked(model, options)?;
        let agent = make_agent(&model).with_options(options)?;
        let may_think = may_think && agent.lookahead().is_some();
        Ok(Contestant { model: Some(model), warning, lineage, may_think, ..without_genome(agent) })
    }

    /// A player that is not in a player file.
    fn build(&self, origin: Origin, options: &mut Options) -> Result<Contestant> {
        let game = self.game.description();
        match origin {
            Origin::General(name) => {
                let agent = Agent::general(name, game, options)?;
                Ok(Contestant {
                    may_think: agent.evaluator().is_none() && agent.effort().is_some(),
                    ..without_genome(agent)
                })
            }
            Origin::Scripted(index) => Ok(without_genome(Agent::scripted(index))),
            Origin::Program(protocol, command) => {
                outside::player(protocol, &command, options, game, Path::new("")).map(without_genome)
            }
            Origin::Published(index) => {
                let published = self.registry.models[index];
                if published.game != game.name {
                    refuse!("this is a player for {}, not for {}", published.game, game.name);
                }
                with_genome((published.make)(game), options)
            }
            Origin::File(path) => {
                let import = importer(self.registry, &path).expect("other files are read as player files");
                let (model, warning) =
                    import(&files::read(&path, files::MAX_FILE_BYTES)?, options, game.for_players())?;
                Ok(Contestant { warning, ..with_genome(model, options)? })
            }
        }
    }
}

impl FindPlayer for Roster<'_> {
    fn find(&self, spec: &str) -> Result<Contestant> {
        Roster::find(self, spec)
    }

    fn find_ready(&self, spec: &str) -> Result<Contestant> {
        let contestant = Roster::find(self, spec)?;
        if let Some((_, command)) = outside::command_of(spec) {
            self.registry.engines.permit(command)?;
        }
        // A deep search would hold up the start, and would prove nothing.
        if self.registry.engines != Engines::Unused && !contestant.agent.always_finds_a_move() {
            let rng = &mut Stream::new(0).rng();
            let about = self.game.description();
            let mut position = self.game.position(&Line::default())?;
            // With secrets the first move most often comes after a deal.
            while about.has_secrets()
                && position.turn() == Turn::Chance
                && position.history().len() < about.ply_cap
            {
                position
                    .play(self.game.choose(position.line(), Agent::random(), rng)?.unwrap_or_default())?;
            }
            let first_move = self.game.choose(position.line(), &contestant.agent, rng);
            first_move.map_err(|error| error.at(format!("player {}", contestant.name)))?;
        }
        Ok(contestant)
    }
}

fn without_genome(agent: Agent) -> Contestant {
    Contestant {
        name: String::new(),
        agent,
        model: None,
        warning: None,
        lineage: Vec::new(),
        may_think: false,
    }
}

fn with_genome(model: Arc<dyn Model>, options: &mut Options) -> Result<Contestant> {
    let model = blinded_if_asked(model, options)?;
    let agent = genomes::agent(&model, Lookahead::default()).with_options(options)?;
    Ok(Contestant { model: Some(model), ..without_genome(agent) })
}

/// Reads the option `blind`, where the model can be blinded.
fn blinded_if_asked(model: Arc<dyn Model>, options: &mut Options) -> Result<Arc<dyn Model>> {
    match model.blinded() {
        Some(blinded) if options.flag("blind", false)? => Ok(blinded),
        _ => Ok(model),
    }
}

/// The reader of a file in someone else's format, by its extension or else by how it begins.
fn importer(registry: &Registry, path: &Path) -> Option<genomes::Import> {
    let formats = || registry.genomes.iter().flat_map(|kind| kind.imports);
    let by_content = || {
        let opening = files::opening(path).trim_start().to_lowercase();
        formats()
            .find(|format| format.openings.iter().any(|known| opening.starts_with(&known.to_lowercase())))
    };
    formats()
        .find(|format| format.extension == files::extension(path))
        .or_else(by_content)
        .map(|format| format.read)
}

fn origin(registry: &Registry, scripted: &[String], name: &str, home: &Path) -> Result<Origin> {
    if let Some((protocol, command)) = outside::command_of(name) {
        return Ok(Origin::Program(protocol, command.to_owned()));
    }
    let known: Vec<&str> = Agent::GENERAL
        .into_iter()
        // Before the published players, which are for other games.
        .chain(scripted.iter().map(String::as_str))
        .chain(registry.models.iter().map(|model| model.name))
        .collect();
    let first_published = Agent::GENERAL.len() + scripted.len();
    match (names::find("player", name, &known), files::locate(home, name)) {
        (Ok(index), _) if index < Agent::GENERAL.len() => Ok(Origin::General(Agent::GENERAL[index])),
        (Ok(index), _) if index < first_published => Ok(Origin::Scripted(index - Agent::GENERAL.len())),
        (Ok(index), _) => Ok(Origin::Published(index - first_published)),
        (_, Some(folder)) if folder.is_dir() => match folder.join(CHAMPION_FILE) {
            champion if champion.exists() => Ok(Origin::File(champion)),
            _ => refuse!("{} is not a run folder with a {}", folder.display(), CHAMPION_FILE),
        },
        (_, Some(file)) => Ok(Origin::File(file)),
        _ if ends_in_a_grouped_number(name) => {
            refuse!(
                "player {}: a comma begins the next option, so write numbers without any",
                names::clip(name)
            )
        }
        _ if name.contains(' ') && outside::program_file(name).is_some() => {
            refuse!("there is no player `{0}`; for a program, write \"bot:{0}\"", names::clip(name))
        }
        _ if files::looks_like_a_path(name) => Err(files::missing(&home.join(name))),
        (Err(unknown), None) => Err(unknown),
    }
}

/// Whether a name is what is left of a player whose last option is like `nodes=10,000`.
fn ends_in_a_grouped_number(name: &str) -> bool {
    let is_grouped =
        |value: &str| value.contains(',') && value.chars().all(|c| c == ',' || c.is_ascii_digit());
    name.rsplit_once('=').is_some_and(|(_, value)| is_grouped(value))
}

/// The game that is named, or else the one that a player was made for.
pub fn game_for(registry: &Registry, spec: &str, game: Option<&str>) -> Result<Arc<dyn AnyGame>> {
    if let Some(game) = game {
        return registry.game(game);
    }
    match origin(registry, &[], Options::split(spec).0, Path::new(""))? {
        Origin::Published(index) => registry.game(registry.models[index].game),
        Origin::File(path) if importer(registry, &path).is_none() => {
            registry.game_of(&PlayerFile::read(&path)?).map_err(|error| error.in_file(&path))
        }
        _ => registry.game(DEFAULT_GAME),
    }
}
