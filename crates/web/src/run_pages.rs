//! What the page is told about a run. Nothing here writes to one.

use std::path::Path;
use std::time::Duration;

use arena::{AnyGame, Conditions};
use base::{Cancel, Error, Result, Stream, files};
use games::Turn;
use games::position::Line;
use genomes::PlayerFile;
use runs::{Archive, Registry, Store, objective_kinds, store_of};
use search::Agent;
use serde_json::Value;
use studies::rating::Standings;
use studies::strategy::Strategy;
use train::Labels;

use crate::api::{Grid, Inside, Migrants, Run, RunLabels, RunSummary};
use crate::{board, charts};

/// The history is sampled down to between this many generations and twice as many.
const HISTORY_POINTS: u32 = 300;
const MAX_MIGRANTS_LISTED: usize = 12;
const MAX_GRID_CHAMPIONS: usize = 6;
/// A little noise keeps two fixed players from repeating one game.
const MIN_GRID_NOISE: f64 = 0.02;
/// A run that is still training saves more often than this.
const MAX_TIME_BETWEEN_SAVES: Duration = Duration::from_secs(30);

pub fn summary(name: &str, folder: &Path) -> Result<RunSummary> {
    let store = Store::read_only(&store_of(folder)?)?;
    summarise(name, folder, &store)
}

fn summarise(name: &str, folder: &Path, store: &Store) -> Result<RunSummary> {
    let recipe: Value =
        toml::from_str(&store.recipe()?).map_err(|_| Error::input("its recipe is damaged"))?;
    let verdict = store.verdict()?;
    let objective = objective_kinds::of_recipe(&recipe);
    let game = match objective {
        Some(kind) => Some(kind.name),
        // A run's recipe names the run's own copy of a rules file.
        None => recipe["game"].as_str().map(|game| game.strip_prefix("inputs/").unwrap_or(game)),
    };
    let labels = match objective {
        Some(kind) => kind.labels,
        None => {
            let yardstick = &recipe["progress"]["yardstick"];
            let given =
                recipe["given_names"].as_array().into_iter().flatten().find(|names| names[0] == *yardstick);
            Labels { yardstick: given.map_or(yardstick, |names| &names[1]).as_str(), ..Labels::GAMES }
        }
    };
    Ok(RunSummary {
        name: name.to_owned(),
        game: game.map(str::to_owned),
        playable: objective.is_none(),
        recipe: recipe["name"].as_str().map(str::to_owned),
        kind: recipe["genome"]["kind"].as_str().map(str::to_owned),
        seed: recipe["seed"].clone(),
        yardstick: labels.yardstick.map(str::to_owned),
        live: verdict.is_none() && was_saved_lately(folder),
        last: store.last_generation()?,
        findings: verdict.iter().flat_map(train::findings).collect(),
        verdict,
        champions: store.champions()?,
        labels: RunLabels { work: labels.work, speed: labels.speed, score: labels.score },
    })
}

/// Whether the store's write-ahead log has changed as recently as that of a run still training.
fn was_saved_lately(folder: &Path) -> bool {
    let Ok(saved) = folder.join("run.db-wal").metadata().and_then(|log| log.modified()) else {
        return false;
    };
    saved.elapsed().is_ok_and(|age| age < MAX_TIME_BETWEEN_SAVES)
}

/// A run's summary, with its history, charts and migrants.
pub fn run(name: &str, folder: &Path) -> Result<Run> {
    let store = Store::read_only(&store_of(folder)?)?;
    let summary = summarise(name, folder, &store)?;
    let history = store.sampled_history(HISTORY_POINTS)?;
    let charts = charts::of_history(&history);
    Ok(Run { summary, history, migrants: migrants(&store)?, charts })
}

fn migrants(store: &Store) -> Result<Migrants> {
    let records = store.migrants()?;
    Ok(Migrants {
        received: records.iter().filter(|migrant| migrant.received).count(),
        dropped: store.migrants_dropped()?,
        latest: records.into_iter().rev().take(MAX_MIGRANTS_LISTED).collect(),
    })
}

/// What a run's champion is made of, in words and pictures.
pub fn inside(registry: &Registry, folder: &Path) -> Result<Inside> {
    if let Some((kind, solution)) = registry.solution(folder)? {
        let chart_file = kind.artifacts.iter().find(|file| file.ends_with(".svg"));
        let chart = chart_file.and_then(|file| files::read_text(&folder.join(file), files::MIB).ok());
        return Ok(Inside::Solution { text: solution.describe(), chart, objective: kind.name });
    }
    let saved = PlayerFile::read(&folder.join(runs::CHAMPION_FILE))?;
    let game = registry.game_of(&saved)?;
    let about = game.description();
    let make_agent = saved.agent_maker();
    let (model, _) = saved.load_model(&registry.genomes, about)?;
    let sample = sample_line(&*game)?;
    let (text, parts) = if about.has_secrets() {
        let strategy = Strategy::of(&*game, &make_agent(&model), Cancel::never())?;
        (model.describe(about.for_players()) + &strategy.describe(&*game), Vec::new())
    } else {
        (model.describe(about), model.inside(&*game, &sample)?)
    };
    Ok(Inside::Player {
        text,
        game: Box::new(board::layout(about)),
        position: Box::new(board::position(&*game.position(&sample)?, 0)?),
        parts,
    })
}

/// Random moves into the middle of a game, up to a turn of the first seat. They are always the same.
fn sample_line(game: &dyn AnyGame) -> Result<Line> {
    let mut rng = Stream::new(1).rng();
    let mut position = game.position(&Line::default())?;
    let mut sample = Line::default();
    for _ in 0..=game.description().cells.len() / 3 {
        if position.turn() == Turn::Seat(0) {
            sample.clone_from(position.line());
        }
        let Some(chosen) = game.choose(position.line(), Agent::random(), &mut rng)? else { break };
        position.play(chosen)?;
    }
    Ok(sample)
}

/// A round robin among champions of several ages. It needs two champions, and a game of two seats or more.
pub fn grid(registry: &Registry, folder: &Path, cancel: &Cancel) -> Result<Option<Grid>> {
    if registry.solution(folder)?.is_some() {
        return Ok(None);
    }
    let archive = Archive::open(registry, folder)?;
    let champions = archive.store.champions()?;
    let generations: Vec<u64> = base::spread(&champions, MAX_GRID_CHAMPIONS).copied().collect();
    let Some(objective) = archive.setup.game() else { return Ok(None) };
    if objective.seats() < 2 || generations.len() < 2 {
        return Ok(None);
    }
    let mut players = Vec::new();
    for &generation in &generations {
        players.push(archive.setup.config.agent(&archive.champion_at(generation)?));
    }
    let games = (archive.setup.recipe.progress.games / 8).clamp(2, 100);
    let noise = objective.test_conditions.noise.max(MIN_GRID_NOISE);
    let conditions = Conditions { noise, ..objective.test_conditions.clone() };
    let stream = Stream::new(1).purpose("grid");
    let standings = Standings::play(&*objective.game, &players, &conditions, games, stream, cancel)?;
    // A match plays whole sets, with the seats rotated.
    let games = games.next_multiple_of(objective.seats() as u64);
    Ok(Some(Grid { generations, games, scores: standings.scores }))
}
