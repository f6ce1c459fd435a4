//! The games, genomes, players and recipes that names can refer to. A caller can add its own.

use std::path::Path;
use std::sync::Arc;

use arena::{Arena, host};
use base::simd::Simd;
use base::{Cancel, Options, Result, names};
use games::in_a_row::{ConnectFour, TicTacToe};
use games::kalah::Kalah;
use games::luau::LuauGame;
use games::nim::Nim;
use games::othello::Othello;
use games::{Description, Game, go};
use genomes::{Kind, Model};

use crate::{files, players};

/// Builds a game from its options.
pub type GameMaker = Arc<dyn Fn(&mut Options) -> Result<Arc<dyn Arena>> + Send + Sync>;

pub type Reporter = fn(&Registry, &Path, &Cancel) -> Result<String>;

/// A published player for one game.
#[derive(Clone, Copy)]
pub struct NamedModel {
    pub name: &'static str,
    pub game: &'static str,
    pub make: fn(&Description) -> Arc<dyn Model>,
}

#[derive(Clone, Copy)]
pub struct BuiltInRecipe {
    pub name: &'static str,
    /// Commented TOML, whose first line sums it up.
    pub text: &'static str,
}

/// What becomes of a recipe that names an outside engine.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Engines {
    /// Recipes get passed around, so one must not start a program unasked.
    Refused,
    Allowed,
    /// The recipe is only being read, and no game will be played.
    Unused,
}

#[derive(Clone)]
pub struct Registry {
    pub engines: Engines,
    /// Whether the recipe is that of a run that has begun, which opens even if it would be refused today.
    pub is_for_stored_run: bool,
    /// Makes the `report.html` of a run folder.
    pub report: Option<Reporter>,
    pub games: Vec<(&'static str, GameMaker)>,
    pub genomes: Vec<Kind>,
    pub models: Vec<NamedModel>,
    pub recipes: Vec<BuiltInRecipe>,
}

impl Registry {
    /// Everything built in, with these recipes.
    pub fn new(recipes: &[BuiltInRecipe]) -> Self {
        let game =
            |name, make: fn(&mut Options) -> Result<Arc<dyn Arena>>| (name, Arc::new(make) as GameMaker);
        Self {
            engines: Engines::Refused,
            is_for_stored_run: false,
            report: None,
            games: vec![
                game("othello", |_| Ok(host(Othello::new(Simd::detect())))),
                game("nim", |options| Nim::new(options).map(host)),
                game("kalah", |options| Kalah::new(options).map(host)),
                game("tictactoe", |_| Ok(host(TicTacToe::default()))),
                game("connect4", |_| Ok(host(ConnectFour::default()))),
                game("go", |options| {
                    go::Rules::new(options).map(|rules| {
                        if rules.size <= 9 {
                            host(go::SmallGo::new(rules))
                        } else {
                            host(go::LargeGo::new(rules))
                        }
                    })
                }),
            ],
            genomes: genomes::KINDS.to_vec(),
            models: vec![
                NamedModel { name: "swh", game: "othello", make: genomes::weights::swh },
                NamedModel { name: "kalah-classic", game: "kalah", make: genomes::weights::kalah_classic },
            ],
            recipes: recipes.to_vec(),
        }
    }

    #[must_use]
    pub fn with_engines(&self, engines: Engines) -> Self {
        Self { engines, ..self.clone() }
    }

    pub fn game_names(&self) -> Vec<&str> {
        self.games.iter().map(|&(name, _)| name).collect()
    }

    /// The game called `NAME,key=value,...`, where the name may be a rules file.
    pub fn game(&self, spec: &str) -> Result<Arc<dyn Arena>> {
        self.game_from(spec, Path::new(""))
    }

    /// The same, for a path that is relative to `home`.
    pub fn game_from(&self, spec: &str, home: &Path) -> Result<Arc<dyn Arena>> {
        let (name, mut options) = Options::split(spec);
        if files::is_rules_file(Path::new(name)) {
            let path = files::locate(home, name).unwrap_or_else(|| home.join(name));
            let file = files::plain_name(&path);
            let game = LuauGame::new(&file, &files::read_text(&path, files::MIB)?, &mut options)?;
            if !self.is_for_stored_run {
                players::check_names(&game.description().players).map_err(|error| error.at(&file))?;
                game.survey()?;
            }
            return Ok(host(game));
        }
        if files::locate(home, &format!("{name}.luau")).is_some()
            && names::find("game", name, &self.game_names()).is_err()
        {
            base::refuse!("unknown game `{name}`. Did you mean `{name}.luau`?");
        }
        let (name, make) = &self.games[names::find("game", name, &self.game_names())?];
        let arena = make(&mut options).and_then(|arena| options.finish().map(|()| arena));
        arena.map_err(|error| error.at(format!("game {name}")))
    }

    /// Takes the kind out of a genome's table, and finds it.
    pub fn take_genome(&self, section: &mut serde_json::Value) -> Result<Kind> {
        let kinds: Vec<&str> = self.genomes.iter().map(|kind| kind.name).collect();
        Ok(self.genomes[base::settings::take_kind(section, &kinds)?])
    }
}
