//! From the player that a request names to an agent, within the limits on what a move may cost.

use std::path::{Path, PathBuf};
use std::time::Duration;

use base::{Cancel, Options, Result, files, names, refuse, within};
use games::{Description, RulesLanguage};
use runs::players::Roster;
use runs::{CHAMPION_FILE, Registry};
use search::{Agent, Effort, Lookahead};
use train::Contestant;

use crate::api::{Choice, Seated};
use crate::catalogue::look_up;
use crate::library::{Library, version_of};
use crate::loaded_game::LoadedGame;

const PERFECT: &str = "perfect";
/// Luau rules are slow, so there MCTS gets fewer simulations than usual.
const MCTS_FOR_LUAU: &str = "mcts,sims=200";
/// A player file may ask for any number of nodes, but a request must be answered.
const MAX_THOUGHT: Duration = Duration::from_secs(3);
/// The rate of mistakes at each level of difficulty. At the level after these a player is at full strength.
const MISTAKES: [u32; 4] = [75, 50, 25, 0];

/// The names of the players that come with the program or with the game's rules.
pub fn built_in(registry: &Registry, game: &Description, is_solvable: bool) -> Vec<String> {
    let published = registry.models.iter().filter(|model| model.game == game.name).map(|model| model.name);
    let general = ["mcts", "greedy", "random"].into_iter().chain(is_solvable.then_some(PERFECT));
    published.chain(general).map(str::to_owned).chain(game.players.iter().cloned()).collect()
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

/// The chosen player, searching no deeper than [`max_depth`], and thinking no longer than [`MAX_THOUGHT`].
pub fn agent(library: &Library, game: &LoadedGame, choice: &Choice, cancel: &Cancel) -> Result<Agent> {
    let deepest = max_depth(game.rules.description());
    within("depth", choice.depth.unwrap_or(1), 1..=deepest)?;
    within("level", choice.level.unwrap_or(1), 1..=MISTAKES.len() + 1)?;
    within("milliseconds", choice.milliseconds.unwrap_or(1), 1..=MAX_THOUGHT.as_millis() as u64)?;
    let mut player = load(library, game, choice, cancel)?;
    if let (Some(mistakes), Some(usual)) = (mistakes(choice), player.agent.lookahead()) {
        return Ok(player.agent.with_lookahead(Lookahead { depth: 1, mistakes, ..usual }));
    }
    if choice.depth.is_none() {
        if let Some(milliseconds) = choice.milliseconds {
            return Ok(player.agent.with_effort(Effort::time(Duration::from_millis(milliseconds))));
        } else if choice.think == Some(true) {
            player = player.against_a_person(false);
        }
    }
    let agent = player.agent;
    let Some(usual) = agent.lookahead() else { return Ok(agent) };
    if let Some(effort) = agent.effort().filter(|_| choice.depth.is_none()) {
        return Ok(agent.with_effort(effort.within(MAX_THOUGHT)));
    }
    let depth = choice.depth.unwrap_or(usual.depth.min(deepest));
    Ok(agent.with_lookahead(Lookahead { depth, ..usual }))
}

fn mistakes(choice: &Choice) -> Option<u32> {
    MISTAKES.get(choice.level?.checked_sub(1)?).copied()
}

/// What a record calls whoever is in a seat, and which of a choice's settings it takes.
pub fn seated(
    library: &Library,
    game: &LoadedGame,
    choice: Option<&Choice>,
    cancel: &Cancel,
) -> (String, Seated) {
    let Some(choice) = choice else { return ("a person".to_owned(), Seated::default()) };
    let seated = match load(library, game, choice, cancel) {
        Ok(Contestant { agent, warning, .. }) => Seated {
            has_levels: agent.lookahead().is_some(),
            can_think: agent.with_effort(Effort::time(MAX_THOUGHT)).effort().is_some(),
            warning: warning.map(|warning| library.shortened(&warning)),
        },
        Err(error) => Seated { warning: Some(library.shortened(&error.to_string())), ..Seated::default() },
    };
    let name = choice.id.split_once(':').map_or(choice.id.as_str(), |(_, name)| name);
    let generation = choice.generation.map(|generation| format!(",generation={generation}"));
    let search = match (mistakes(choice), choice.depth, choice.milliseconds) {
        (Some(mistakes), ..) if seated.has_levels => format!(",depth=1,mistakes={mistakes}"),
        (_, Some(depth), _) if seated.has_levels => format!(",depth={depth}"),
        (_, _, Some(milliseconds)) if seated.can_think => format!(",time={milliseconds}ms"),
        _ => String::new(),
    };
    (format!("{name}{}{search}", generation.unwrap_or_default()), seated)
}

/// The chosen player, as its own file or name has it.
pub fn load(library: &Library, game: &LoadedGame, choice: &Choice, cancel: &Cancel) -> Result<Contestant> {
    let (spec, file) = source(library, game, choice, cancel)?;
    let key = format!("{} {spec} {:?}", game.key, file.as_deref().map(version_of));
    library.players.get_or_make(key, || Roster::new(&library.registry, &*game.rules).find(&spec))
}

/// A player as the roster names it, and the file that it comes from, if any.
fn source(
    library: &Library,
    game: &LoadedGame,
    choice: &Choice,
    cancel: &Cancel,
) -> Result<(String, Option<PathBuf>)> {
    match choice.id.split_once(':') {
        Some(("run", name)) => {
            let folder = library.run_folder(name)?;
            let mut spec = spec_of(&folder)?;
            if let Some(generation) = choice.generation {
                spec += &format!(",generation={generation}");
            }
            Ok((spec, Some(folder.join(CHAMPION_FILE))))
        }
        Some(("file", name)) => {
            let path = look_up(&library.catalogue().players, "player file", name)?;
            Ok((spec_of(&path)?, Some(path)))
        }
        _ => {
            let about = game.rules.description();
            let wants_perfect = choice.id.trim().eq_ignore_ascii_case(PERFECT);
            let known = built_in(
                &library.registry,
                about,
                wants_perfect && game.is_solvable(&library.registry, cancel)?,
            );
            let name = known[names::find("player", &choice.id, &known)?].as_str();
            let is_slow_mcts = name == "mcts" && about.language == RulesLanguage::Luau;
            Ok((if is_slow_mcts { MCTS_FOR_LUAU } else { name }.to_owned(), None))
        }
    }
}

/// A path as the name of a player. It is absolute, so it cannot be taken for a command.
fn spec_of(path: &Path) -> Result<String> {
    let spec = path.to_string_lossy().into_owned();
    if !Options::tail(&spec).is_empty() {
        refuse!(
            "{} cannot be played here, because its name looks like options; rename it",
            files::plain_name(path)
        );
    }
    Ok(spec)
}
