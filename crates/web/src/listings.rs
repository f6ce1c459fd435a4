//! What there is to choose from: the runs, the games, and each game's players.

use std::path::Path;

use base::{Cancel, Domain, Result};

use crate::api::{Choice, Control, Index, ListedGame, ListedRun, Offer, OfferedPlayer, RunSummary, Setting};
use crate::library::Library;
use crate::loaded_game::LoadedGame;
use crate::{board, players, run_pages, terms};

/// The game of the manual's first example. It has a built-in recipe of the same name.
const DEFAULT_GAME: &str = "othello";

/// Every run, broken ones too, and every game. Games that only a run has come last.
pub fn index(library: &Library) -> Result<Index> {
    let catalogue = library.catalogue();
    let mut games = Vec::new();
    for name in library.registry.games.names() {
        let spec = library.game(name, "")?.rules.description().spec.clone();
        games.push(ListedGame { id: name.to_owned(), name: name.to_owned(), spec: Some(spec) });
    }
    for name in catalogue.rules.keys() {
        games.push(ListedGame { id: format!("file:{name}"), name: name.clone(), spec: None });
    }

    let mut runs = Vec::new();
    for (name, folder) in &catalogue.runs {
        let summary =
            match run_pages::summary(name, folder).and_then(|summary| whole(library, summary, folder)) {
                Ok(summary) => summary,
                Err(error) => {
                    runs.push(ListedRun::Broken { name: name.clone(), broken: error.to_string() });
                    continue;
                }
            };
        if summary.playable
            && let Some(spec) = &summary.game
            && !games.iter().any(|game| game.spec == summary.game)
        {
            games.push(ListedGame {
                id: format!("run:{name}"),
                name: spec.clone(),
                spec: Some(spec.clone()),
            });
        }
        runs.push(ListedRun::Readable(Box::new(summary)));
    }
    Ok(Index { runs, games, default_game: DEFAULT_GAME, folder: library.folder_name.clone() })
}

/// The same summary, unless its run is damaged. A live one changes too often to be read through.
fn whole(library: &Library, summary: RunSummary, folder: &Path) -> Result<RunSummary> {
    if !summary.live {
        library.check_once(folder, run_pages::check_whole)?;
    }
    Ok(summary)
}

/// A game with everyone who can play it: runs, then player files, then built-in players.
pub fn offer(library: &Library, game: &LoadedGame) -> Result<Offer> {
    let about = game.rules.description();
    let catalogue = library.catalogue();
    let mut players = Vec::new();
    for (name, folder) in catalogue.runs {
        if let Ok(run) = run_pages::summary(&name, &folder)
            && run.game.as_ref() == Some(&about.spec)
            && !run.champions.is_empty()
        {
            let summary = terms::champion(&run);
            players.push(OfferedPlayer {
                id: format!("run:{name}"),
                name,
                generations: run.champions,
                summary,
            });
        }
    }
    for name in catalogue.players.into_keys() {
        let choice = Choice { id: format!("file:{name}"), ..Choice::default() };
        if players::load(library, game, &choice, Cancel::never()).is_ok() {
            let summary = "A saved player.".to_owned();
            players.push(OfferedPlayer { id: choice.id, name, generations: Vec::new(), summary });
        }
    }
    let is_solvable = game.solvability();
    for name in players::built_in(&library.registry, about, is_solvable == Some(true)) {
        let summary = terms::player(&library.registry, Some(about), &name).unwrap_or_default().to_owned();
        players.push(OfferedPlayer { id: name.clone(), name, generations: Vec::new(), summary });
    }
    Ok(Offer {
        game: board::layout(about, game.naming()),
        players,
        max_depth: players::max_depth(about),
        options: game.settings.iter().filter_map(setting).collect(),
        version: game.version.clone(),
        is_solving: is_solvable.is_none(),
    })
}

/// An option as a control, unless it can have only one value.
fn setting((name, value, domain): &(String, String, Domain)) -> Option<Setting> {
    let control = match domain.clone() {
        Domain::Number { low, high, .. } if low == high => return None,
        Domain::Number { low, high, is_whole } => Control::Number { low, high, is_whole },
        Domain::Flag => Control::Flag,
        Domain::Choice(choices) => Control::Choice { choices },
    };
    Some(Setting { name: name.clone(), value: value.clone(), control })
}
