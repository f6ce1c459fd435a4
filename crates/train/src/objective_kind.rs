//! How an objective other than a game is named in recipes and player files.

use std::any::Any;
use std::path::Path;
use std::sync::Arc;

use arena::AnyGame;
use base::Result;
use genomes::{Kind, PlayerFile};
use serde_json::Value;

use crate::objective::{Labels, Objective};
use crate::verdict::Verdict;

/// One kind of objective, as the registry knows it.
pub struct ObjectiveKind {
    /// What its player files have in place of a game.
    pub name: &'static str,
    /// The section of a recipe that asks for it, in place of `game`.
    pub section: &'static str,
    pub input: InputKey,
    /// The one genome that it takes, if there is just one, and the optimiser that this gets by default.
    pub own_genome: Option<(Kind, &'static str)>,
    /// The files that its verdict leaves in a run folder.
    pub artifacts: &'static [&'static str],
    pub labels: Labels<'static>,
    /// The message for someone who asks one of its champions to play.
    pub not_a_player: &'static str,
    pub build: fn(ObjectiveRequest<'_>) -> Result<Box<dyn Objective>>,
    pub load: LoadSolution,
    /// A verdict as people read it, which needs nothing of the objective itself.
    pub describe: fn(&Verdict) -> String,
}

/// The key in an objective's section that may name a file, of which a run keeps a copy.
#[derive(Clone, Copy)]
pub enum InputKey {
    File(&'static str),
    /// A game with its options, which is a file unless it is built in.
    Game(&'static str),
}

impl InputKey {
    pub fn key(self) -> &'static str {
        let (Self::File(key) | Self::Game(key)) = self;
        key
    }
}

/// Reads a champion from its file, given the kinds of genome that there are.
type LoadSolution = fn(PlayerFile, &[Kind]) -> Result<Box<dyn Solution>>;

/// What a recipe says about its objective.
pub struct ObjectiveRequest<'a> {
    /// The objective's section, to which it adds the defaults.
    pub section: &'a mut Value,
    /// The recipe's `[genome]` section.
    pub genome: &'a Value,
    /// The folder that paths are relative to.
    pub home: &'a Path,
    /// For a stored run that reads its own copy of the file, the path of its champion.
    pub stored_champion: Option<&'a Path>,
    pub find_game: &'a dyn Fn(&str) -> Result<Arc<dyn AnyGame>>,
    /// Refuses a command line, unless the user lets recipes start programs.
    pub permit: &'a dyn Fn(&str) -> Result<()>,
    /// Whether the recipe is only being read. No program may then be started, whatever is permitted.
    pub is_only_read: bool,
}

/// The champion of an objective other than a game.
pub trait Solution: Any {
    /// The kind of its genome.
    fn kind(&self) -> &'static str;

    /// What it computes, as a person reads it.
    fn describe(&self) -> String;

    /// The same as source code.
    fn export(&self, request: &export::Request<'_>) -> Result<String>;
}
