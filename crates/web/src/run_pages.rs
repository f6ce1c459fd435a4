//! What the page is told about a run. Nothing here writes to one.

use std::path::Path;

use arena::Conditions;
use base::{Cancel, Error, Result, Stream};
use games::Description;
use genomes::PlayerFile;
use runs::{Archive, Registry, Store, objective_kinds, store_of};
use serde_json::Value;
use studies::rating::Standings;
use train::Labels;

use crate::api::{Grid, Migrants, Run, RunLabels, RunSummary};
use crate::{charts, terms};

/// The history is sampled down to between this many generations and twice as many.
const HISTORY_POINTS: u32 = 300;
const MAX_MIGRANTS_LISTED: usize = 12;
const MAX_GRID_CHAMPIONS: usize = 6;
/// A little noise keeps two fixed players from repeating one game.
const MIN_GRID_NOISE: f64 = 0.02;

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
        live: runs::is_being_written(folder),
        last: store.last_generation()?,
        findings: verdict.iter().flat_map(train::findings).collect(),
        verdict,
        champions: store.champions()?,
        labels: RunLabels { work: labels.work, speed: labels.speed, score: labels.score },
    })
}

/// Refuses a run whose store or champion is damaged in a place that its summary does not read.
pub fn check_whole(folder: &Path) -> Result<()> {
    let store = Store::read_only(&store_of(folder)?)?;
    store.check_whole()?;
    if store.verdict()?.is_some() {
        PlayerFile::read(&folder.join(runs::CHAMPION_FILE))?;
    }
    Ok(())
}

/// A run's summary, with its history, charts and migrants. `game` is its champion's, if it has one.
pub fn run(registry: &Registry, name: &str, folder: &Path, game: Option<&Description>) -> Result<Run> {
    let store = Store::read_only(&store_of(folder)?)?;
    let summary = summarise(name, folder, &store)?;
    let history = store.sampled_history(HISTORY_POINTS)?;
    let objective = objective_kinds::KINDS
        .iter()
        .find(|kind| !summary.playable && summary.game.as_deref() == Some(kind.name));
    let verdict = summary.verdict.as_ref();
    Ok(Run {
        charts: charts::of_history(&history),
        history,
        migrants: migrants(&store)?,
        seats: game.map(|game| game.seats.len()),
        verdict_rows: verdict.filter(|_| summary.playable).map(train::test_rows).unwrap_or_default(),
        verdict_text: objective.and_then(|kind| verdict.map(kind.describe)),
        amendments: store.amendments()?.iter().map(ToString::to_string).collect(),
        terms: terms::of_run(registry, &summary, game),
        summary,
    })
}

fn migrants(store: &Store) -> Result<Migrants> {
    let records = store.migrants()?;
    Ok(Migrants {
        received: records.iter().filter(|migrant| migrant.received).count(),
        dropped: store.migrants_dropped()?,
        latest: records.into_iter().rev().take(MAX_MIGRANTS_LISTED).collect(),
    })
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
    Ok(Some(Grid {
        generations,
        games,
        even: objective.game.description().even_share(),
        scores: standings.scores,
    }))
}
