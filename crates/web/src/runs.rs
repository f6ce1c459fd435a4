//! What the page is told about a run. Nothing here writes to one.

use std::path::Path;
use std::time::Duration;

use arena::{Conditions, Player};
use base::{Cancel, Error, Result, Stream};
use games::position::Line;
use lab::forecast::{self, Forecaster};

use lab::rating::Standings;
use lab::run::{Archive, Store, store_of};
use lab::{Registry, files};
use serde_json::{Value, json};

const HISTORY_POINTS: u32 = 300;
const MIGRANTS_LISTED: usize = 12;
const GRID_SIDE: usize = 6;
/// A run that is going on saves more often than this.
const QUIET: Duration = Duration::from_secs(30);

fn summarise(name: &str, folder: &Path, store: &Store) -> Result<Value> {
    let recipe: Value =
        toml::from_str(&store.recipe()?).map_err(|_| Error::input("its recipe is damaged"))?;
    let (verdict, last) = (store.verdict()?, store.last_generation()?);
    let age = |file: &str| folder.join(file).metadata().ok()?.modified().ok()?.elapsed().ok();
    let is_live = verdict.is_none() && age("run.db-wal").is_some_and(|age| age < QUIET);
    // A run names its own copy of its rules.
    let game =
        recipe["game"].as_str().map_or(forecast::GAME, |game| game.strip_prefix("inputs/").unwrap_or(game));
    Ok(json!({
        "name": name,
        "game": game,
        "recipe": recipe["name"],
        "kind": recipe["genome"]["kind"],
        "seed": recipe["seed"],
        "yardstick": recipe["progress"]["yardstick"].as_str().filter(|_| game != forecast::GAME).unwrap_or("persistence"),
        "live": is_live,
        "last": last,
        "verdict": verdict,
        "champions": store.champions()?,
    }))
}

/// Enough for a line in the list.
pub fn summary(name: &str, folder: &Path) -> Result<Value> {
    summarise(name, folder, &Store::read_only(&store_of(folder)?)?)
}

pub fn page(name: &str, folder: &Path) -> Result<Value> {
    let store = Store::read_only(&store_of(folder)?)?;
    let (mut page, migrants) = (summarise(name, folder, &store)?, store.migrants()?);
    page["history"] = json!(store.sampled_history(HISTORY_POINTS)?);
    page["migrants"] = json!({
        "received": migrants.iter().filter(|migrant| migrant.received).count(),
        "dropped": store.migrants_dropped()?,
        "latest": migrants.iter().rev().take(MIGRANTS_LISTED).collect::<Vec<_>>(),
    });
    Ok(page)
}

/// Inside the champion, and a position from the middle of a game to see it work on.
pub fn champion(registry: &Registry, folder: &Path) -> Result<Value> {
    if let Some(forecaster) = Forecaster::read(registry, folder)? {
        let chart = files::read_text(&folder.join(forecast::CHART_FILE), files::MIB).ok();
        return Ok(json!({"text": forecaster.describe(), "chart": chart}));
    }
    let saved = lab::saved::SavedPlayer::read(&folder.join(lab::run::CHAMPION_FILE))?;
    let arena = saved.arena(registry)?;
    let game = arena.description();
    let (model, _) = saved.fit(registry, game)?;
    let (mut position, mut rng) = (arena.position(&Line::default())?, Stream::new(1).rng());
    let mut line = Line::default();
    for _ in 0..=game.cells.len() / 3 {
        if position.turn() == games::Turn::Seat(0) {
            line.clone_from(position.line());
        }
        let Some(chosen) = arena.choose(position.line(), &Player::Random, &mut rng)? else { break };
        position.play(chosen)?;
    }
    Ok(json!({
        "text": model.describe(game),
        "game": crate::table::layout(game),
        "position": crate::table::position(&*arena.position(&line)?)?,
        "parts": model.inside(&*arena, &line)?,
    }))
}

/// Champions of several ages against one another. Null when there are not two, or nobody to play against.
pub fn grid(registry: &Registry, folder: &Path, cancel: &Cancel) -> Result<Value> {
    if Forecaster::read(registry, folder)?.is_some() {
        return Ok(Value::Null);
    }
    let archive = Archive::open(registry, folder)?;
    let generations: Vec<u64> = base::spread(&archive.store.champions()?, GRID_SIDE).copied().collect();
    let Some(play) = archive.setup.play().filter(|play| play.seats() > 1 && generations.len() > 1) else {
        return Ok(Value::Null);
    };
    let players = generations
        .iter()
        .map(|&at| Ok(archive.setup.player(&archive.champion_at(at)?)))
        .collect::<Result<Vec<_>>>()?;
    let games = (archive.setup.recipe.progress.games / 8).clamp(2, 100);
    // A little noise keeps two fixed players from repeating one game.
    let conditions = Conditions { noise: play.testing.noise.max(0.02), ..play.testing.clone() };
    let standings =
        Standings::play(&*play.arena, &players, &conditions, games, Stream::new(1).purpose("grid"), cancel)?;
    Ok(
        json!({"generations": generations, "games": games.next_multiple_of(play.seats() as u64), "scores": standings.scores}),
    )
}
