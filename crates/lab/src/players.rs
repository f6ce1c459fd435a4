//! From the name of a player to the player.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use arena::solver::{Limits, Solver};
use arena::{Arena, Greedy, Incident, Lookahead, Player};
use base::text::counted;
use base::{Options, Result, names, refuse};
use games::Description;
use genomes::Model;

use crate::saved::{self, SavedPlayer};
use crate::{Engines, Registry, files, gtp, run};

/// The players that suit any game.
const GENERAL: [&str; 4] = ["random", "greedy", "mcts", "perfect"];

/// The game of a player that does not say.
const DEFAULT_GAME: &str = "othello";

#[derive(Clone)]
pub struct Contestant {
    /// As the user wrote it.
    pub name: String,
    pub player: Player,
    /// The genome, for a player that has one.
    pub model: Option<Arc<dyn Model>>,
    pub warning: Option<String>,
    /// The name of a saved individual, and then its parents'.
    pub lineage: Vec<String>,
}

impl Contestant {
    fn without_genome(player: Player) -> Self {
        Self { name: String::new(), player, model: None, warning: None, lineage: Vec::new() }
    }

    pub fn incident_lines(&self) -> impl Iterator<Item = String> {
        incident_lines(&self.name, &self.player)
    }
}

/// A sentence or two for each way in which a player has misbehaved.
pub fn incident_lines(name: &str, player: &Player) -> impl Iterator<Item = String> {
    player.incidents().into_iter().map(move |Incident { what, count, detail }| {
        format!("{name} {what} {}. {detail}", counted(count, "time")).trim_end().to_owned()
    })
}

/// A player's name and its options. The commas in an engine's command line are the engine's.
pub fn split(spec: &str) -> (&str, Options) {
    if gtp::command_of(spec).is_none() {
        return Options::split(spec);
    }
    let (name, timeout) = gtp::split_timeout(spec);
    (name, Options::split(timeout).1)
}

/// What a player's name refers to.
enum Origin {
    General(&'static str),
    Named(usize),
    Scripted(usize),
    File(PathBuf),
    Engine(String),
}

/// Finds players for one game. Paths are relative to `home`, or failing that to the working folder.
#[derive(Clone, Copy)]
pub struct Roster<'a> {
    pub registry: &'a Registry,
    pub arena: &'a dyn Arena,
    pub home: &'a Path,
}

impl<'a> Roster<'a> {
    pub fn new(registry: &'a Registry, arena: &'a dyn Arena) -> Self {
        Self { registry, arena, home: Path::new("") }
    }

    pub fn find(&self, spec: &str) -> Result<Contestant> {
        let (name, mut options) = split(spec);
        let origin = origin(self.registry, &self.arena.description().players, name, self.home)?;
        let place = match &origin {
            Origin::File(path) => path.display().to_string(),
            _ => format!("player {name}"),
        };
        let picked = self.pick(&origin, name, &mut options)?;
        let saved = match &origin {
            _ if picked.is_some() => picked,
            Origin::File(path) if is_saved_player(self.registry, path) => Some(SavedPlayer::read(path)?),
            _ => None,
        };
        let found =
            self.build(origin, saved, &mut options).and_then(|found| options.finish().map(|()| found));
        let mut contestant = found.map_err(|error| error.at(&place))?;
        contestant.name = spec.trim().to_owned();
        contestant.warning = contestant.warning.map(|warning| format!("{place} {warning}"));
        Ok(contestant)
    }

    /// Like [`Self::find`], but it also has the player make a first move, so that one that cannot is refused now.
    pub fn find_ready(&self, spec: &str) -> Result<Contestant> {
        let contestant = self.find(spec)?;
        match (gtp::command_of(spec), self.registry.engines) {
            (Some(command), Engines::Refused) => refuse!(
                "this would start the program `{}`; if you trust it, add --allow-engines",
                names::clip(command)
            ),
            (_, Engines::Unused) => return Ok(contestant),
            // A search always finds a move, and a deep one would hold up the start for as long as that takes.
            _ if matches!(contestant.player, Player::Search(..) | Player::Mcts(_)) => return Ok(contestant),
            _ => {}
        }
        let first_move =
            self.arena.choose(&Default::default(), &contestant.player, &mut base::Stream::new(0).rng());
        first_move.map_err(|error| error.at(format!("player {}", contestant.name))).map(|_| contestant)
    }

    /// The past champion or the migrant that the options pick, if they pick one from a run folder.
    fn pick(&self, origin: &Origin, name: &str, options: &mut Options) -> Result<Option<SavedPlayer>> {
        let folder = files::locate(self.home, name)
            .filter(|folder| folder.is_dir() && matches!(origin, Origin::File(_)));
        folder.map_or(Ok(None), |folder| run::Archive::pick(self.registry, &folder, options))
    }

    /// The file that a player is read from, unless it is built in. One that has no file of its own comes with the
    /// text of one, and with its run folder in place of the file.
    pub fn file_of(&self, spec: &str) -> Result<Option<(PathBuf, Option<String>)>> {
        let (name, mut options) = split(spec);
        let origin = origin(self.registry, &self.arena.description().players, name, self.home)?;
        let text = self.pick(&origin, name, &mut options)?.map(|picked| picked.into_json());
        Ok(match origin {
            Origin::File(path) if text.is_some() => Some((path.with_file_name(""), text)),
            Origin::File(path) => Some((path, None)),
            _ => None,
        })
    }

    /// The perfect player, if the game can be solved in a moment.
    pub fn perfect_if_quick(&self) -> Result<Option<Player>> {
        match self.arena.solve(&Default::default(), &mut Solver::new(Limits::quick(self.arena.description())))
        {
            Err(error) if error.is_fault() => Err(error),
            Err(_) => Ok(None),
            Ok(_) => Ok(Some(self.find("perfect")?.player)),
        }
    }

    fn build(&self, origin: Origin, saved: Option<SavedPlayer>, options: &mut Options) -> Result<Contestant> {
        let game = self.arena.description();
        let lookahead = saved.as_ref().map(SavedPlayer::lookahead).unwrap_or_default();
        let lineage = saved
            .iter()
            .flat_map(|saved| saved.name.iter().chain(&saved.parents))
            .map(|name| names::clip(name))
            .collect();
        let (model, warning) = match (origin, saved) {
            (_, Some(saved)) => saved.fit(self.registry, game)?,
            (Origin::File(path), None) => self.import(&path, options)?,
            (Origin::Named(index), None) => {
                let named = self.registry.models[index];
                if named.game != game.name {
                    refuse!("this is a player for {}, not for {}", named.game, game.name);
                }
                ((named.make)(game), None)
            }
            (Origin::General(name), None) => {
                return general(name, game, options).map(Contestant::without_genome);
            }
            (Origin::Engine(command), None) => {
                return Ok(Contestant::without_genome(Player::Program(Arc::new(gtp::Outsider::new(
                    &command, options, game,
                )?))));
            }
            (Origin::Scripted(index), None) => {
                return Ok(Contestant::without_genome(Player::Scripted(index)));
            }
        };
        let player = match model.clone().player(lookahead) {
            Player::Search(evaluator, _) => Player::Search(evaluator, lookahead.with(options)?),
            program => program,
        };
        Ok(Contestant { name: String::new(), player, model: Some(model), warning, lineage })
    }

    fn import(&self, path: &Path, options: &mut Options) -> Result<genomes::Imported> {
        let read = importer(self.registry, path).expect("other files are read as saved players");
        read(&files::read(path, saved::SIZE_LIMIT)?, options, self.arena.description())
    }
}

/// Refuses strategies of the rules' own that another player would answer for.
pub(crate) fn check_names(scripted: &[String]) -> Result<()> {
    let mut taken = GENERAL.to_vec();
    for name in scripted {
        if let Ok(index) = names::find("", name, &taken) {
            refuse!(
                "players: the name `{name}` is taken by the player `{}`; choose another, such as `my-{name}`",
                taken[index]
            );
        }
        taken.push(name);
    }
    Ok(())
}

fn general(name: &str, game: &Description, options: &mut Options) -> Result<Player> {
    Ok(match name {
        "greedy" => {
            Player::Search(Arc::new(Greedy::new(game.seats.len())), Lookahead::default().with(options)?)
        }
        "mcts" => Player::Mcts(options.number("sims", 1000, 1..=10_000_000)?),
        "perfect" => Player::Perfect(Arc::new(Mutex::new(Solver::new(Limits::default())))),
        _ => Player::Random,
    })
}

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

fn is_saved_player(registry: &Registry, path: &Path) -> bool {
    importer(registry, path).is_none()
}

fn origin(registry: &Registry, scripted: &[String], name: &str, home: &Path) -> Result<Origin> {
    if let Some(command) = gtp::command_of(name) {
        return Ok(Origin::Engine(command.to_owned()));
    }
    let known: Vec<&str> = GENERAL
        .into_iter()
        // Before the published players, which are for other games.
        .chain(scripted.iter().map(String::as_str))
        .chain(registry.models.iter().map(|model| model.name))
        .collect();
    let first_named = GENERAL.len() + scripted.len();
    match (names::find("player", name, &known), files::locate(home, name)) {
        (Ok(index), _) if index < GENERAL.len() => Ok(Origin::General(GENERAL[index])),
        (Ok(index), _) if index < first_named => Ok(Origin::Scripted(index - GENERAL.len())),
        (Ok(index), _) => Ok(Origin::Named(index - first_named)),
        (_, Some(folder)) if folder.is_dir() => match folder.join(run::CHAMPION_FILE) {
            champion if champion.exists() => Ok(Origin::File(champion)),
            _ => refuse!("{} is not a run folder with a {}", folder.display(), run::CHAMPION_FILE),
        },
        (_, Some(file)) => Ok(Origin::File(file)),
        _ if files::looks_like_a_path(name) => Err(files::missing(&home.join(name))),
        (Err(unknown), None) => Err(unknown),
    }
}

/// The game that is named, or else the one that a player was made for.
pub fn game_for(registry: &Registry, spec: &str, game: Option<&str>) -> Result<Arc<dyn Arena>> {
    if let Some(game) = game {
        return registry.game(game);
    }
    match origin(registry, &[], Options::split(spec).0, Path::new(""))? {
        Origin::Named(index) => registry.game(registry.models[index].game),
        Origin::File(path) if is_saved_player(registry, &path) => {
            SavedPlayer::read(&path)?.arena(registry).map_err(|error| error.at(path.display()))
        }
        _ => registry.game(DEFAULT_GAME),
    }
}
