//! From the name of a game to the game: the built-in ones, a caller's own, and rules files.

use std::path::Path;
use std::sync::Arc;

use base::simd::Simd;
use base::{Options, Result, files, names, refuse};
use games::in_a_row::{ConnectFour, TicTacToe};
use games::kalah::Kalah;
use games::nim::Nim;
use games::othello::Othello;
use games::{Game, go};
use luau::LuauGame;
use search::Agent;

use crate::any_game::{AnyGame, any_game, any_game_described_as, any_game_with_fast_paths};
use crate::poker;

/// Builds a game from its options.
type GameMaker = Arc<dyn Fn(&mut Options) -> Result<Arc<dyn AnyGame>> + Send + Sync>;

#[derive(Clone)]
pub struct GameCatalogue {
    /// The games that a caller added, and then the built-in ones.
    games: Vec<(&'static str, GameMaker)>,
    added: usize,
}

impl Default for GameCatalogue {
    /// The built-in games.
    fn default() -> Self {
        let entry =
            |name, make: fn(&mut Options) -> Result<Arc<dyn AnyGame>>| (name, Arc::new(make) as GameMaker);
        let games = vec![
            entry("othello", |_| Ok(any_game_with_fast_paths(Othello::new(Simd::detect())))),
            entry("nim", |options| Nim::new(options).map(any_game)),
            entry("kalah", |options| Kalah::new(options).map(any_game)),
            entry("tictactoe", |_| Ok(any_game_with_fast_paths(TicTacToe::default()))),
            entry("connect4", |_| Ok(any_game_with_fast_paths(ConnectFour::default()))),
            entry("go", make_go),
            entry("kuhn", poker::kuhn),
            entry("leduc", poker::leduc),
        ];
        Self { games, added: 0 }
    }
}

fn make_go(options: &mut Options) -> Result<Arc<dyn AnyGame>> {
    let rules = go::Rules::new(options)?;
    Ok(if rules.size <= 9 {
        any_game_with_fast_paths(go::SmallGo::new(rules))
    } else {
        any_game_with_fast_paths(go::LargeGo::new(rules))
    })
}

impl GameCatalogue {
    /// Adds a game, which takes the place of any other of that name.
    pub fn add<G: Game>(&mut self, name: &'static str, make: fn(&mut Options) -> Result<G>) {
        let make = move |options: &mut Options| {
            let game = make(options)?;
            let mut description = game.description().clone().with_implied_declarations();
            // A run finds its game again by the spec, so without the options it would train under the defaults.
            if !options.is_empty() && Options::tail(&description.spec).is_empty() {
                description.spec = options.spell(&description.spec);
            }
            Ok(any_game_described_as(game, description))
        };
        self.games.insert(0, (name, Arc::new(make)));
        self.added += 1;
    }

    /// Whether a caller added the game of this name.
    pub fn is_added(&self, name: &str) -> bool {
        names::find("game", name, &self.names()).is_ok_and(|index| index < self.added)
    }

    pub fn names(&self) -> Vec<&str> {
        self.games.iter().map(|&(name, _)| name).collect()
    }

    /// The game called `NAME,key=value,...`. The name may be that of a rules file, relative to `home`.
    ///
    /// With `is_new`, rules are first tried out. Without it they open even if they would be refused today, as
    /// those of a stored run must.
    pub fn find(&self, spec: &str, home: &Path, is_new: bool) -> Result<Arc<dyn AnyGame>> {
        let (name, mut options) = Options::split(spec);
        self.find_with(name, &mut options, home, is_new)
    }

    /// The same, with the options apart. Afterwards they say which ones the game has.
    pub fn find_with(
        &self,
        name: &str,
        options: &mut Options,
        home: &Path,
        is_new: bool,
    ) -> Result<Arc<dyn AnyGame>> {
        if files::is_rules_file(Path::new(name)) {
            let path = files::locate(home, name).unwrap_or_else(|| home.join(name));
            return read_rules(&path, options, is_new).map_err(|error| error.with_file(&path));
        }
        let index = names::find("game", name, &self.names());
        if index.is_err() && files::locate(home, &format!("{name}.luau")).is_some() {
            refuse!("unknown game `{name}`. Did you mean `{name}.luau`?");
        }
        let (name, make) = &self.games[index?];
        let place = |error: base::Error| error.at(format!("game {name}"));
        let game = make(options).map_err(place)?;
        options.finish().map_err(place)?;
        Ok(game)
    }

    /// The game that this text of a rules file describes. Errors call the text `name`.
    pub fn from_rules(name: &str, rules: &str, options: &mut Options) -> Result<Arc<dyn AnyGame>> {
        LuauGame::new(name, rules, options).map(any_game)
    }
}

fn read_rules(path: &Path, options: &mut Options, is_new: bool) -> Result<Arc<dyn AnyGame>> {
    let file = files::plain_name(path);
    let game = LuauGame::new(&file, &files::read_text(path, files::MIB)?, options)?;
    if is_new {
        check_player_names(&game.description().players).map_err(|error| error.at(&file))?;
        game.survey()?;
    }
    Ok(any_game(game))
}

/// Refuses strategies of the rules' own that another player would answer for.
fn check_player_names(scripted: &[String]) -> Result<()> {
    let mut taken = Agent::GENERAL.to_vec();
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
