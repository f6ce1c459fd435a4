//! What there is to choose from: the runs, the games, and each game's players.

use base::Result;

use crate::api::{Choice, Index, ListedGame, ListedRun, Offer, OfferedPlayer};
use crate::library::{Library, max_depth};
use crate::{board, run_pages};

/// The game of the manual's first example. It has a built-in recipe of the same name.
const DEFAULT_GAME: &str = "othello";

/// Every run, broken ones too, and every game. Games that only a run has come last.
pub fn index(library: &Library) -> Result<Index> {
    let catalogue = library.catalogue();
    let mut games = Vec::new();
    for name in library.registry.games.names() {
        let spec = library.game(name)?.description().spec.clone();
        games.push(ListedGame { id: name.to_owned(), name: name.to_owned(), spec: Some(spec) });
    }
    for name in catalogue.rules.keys() {
        games.push(ListedGame { id: format!("file:{name}"), name: name.clone(), spec: None });
    }

    let mut runs = Vec::new();
    for (name, folder) in &catalogue.runs {
        let summary = match run_pages::summary(name, folder) {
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
    Ok(Index { runs, games, default_game: DEFAULT_GAME })
}

/// A game with everyone who can play it: runs, then player files, then built-in players.
pub fn offer(library: &Library, game_id: &str) -> Result<Offer> {
    let game = library.game(game_id)?;
    let about = game.description();
    let catalogue = library.catalogue();
    let mut players = Vec::new();
    for (name, folder) in catalogue.runs {
        if let Ok(summary) = run_pages::summary(&name, &folder)
            && summary.game.as_ref() == Some(&about.spec)
        {
            players.push(OfferedPlayer { id: format!("run:{name}"), name, generations: summary.champions });
        }
    }
    for name in catalogue.players.into_keys() {
        let choice = Choice { id: format!("file:{name}"), generation: None, depth: None, think: None };
        if library.player(game_id, &choice).is_ok() {
            players.push(OfferedPlayer { id: choice.id, name, generations: Vec::new() });
        }
    }
    for name in library.built_in_players(game_id, &*game)? {
        players.push(OfferedPlayer { id: name.clone(), name, generations: Vec::new() });
    }
    Ok(Offer { game: board::layout(about), players, max_depth: max_depth(about) })
}
