//! Player files, such as a run's `champion.json`.

use std::path::Path;
use std::sync::Arc;

use arena::{AnyGame, GameCatalogue};
use base::{Error, Options, Result, files, names, refuse, settings, within};
use evolve::{Lineage, Name};
use games::Description;
use search::{Agent, Lookahead, Method, Ties};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::json_layout;
use crate::kind::{Kind, take_kind};
use crate::model::Model;

const FORMAT: &str = "playbreed-player";
const VERSION: u64 = 1;

/// A saved player: its game, its settings of search and its model.
///
/// The file holds no time, host or path, so that equal runs give equal bytes.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PlayerFile {
    format: String,
    version: u64,
    /// The game with all its options.
    pub game: String,
    depth: u32,
    #[serde(default = "usual_endings")]
    endings: bool,
    #[serde(default = "usual_ties")]
    ties: Ties,
    #[serde(default)]
    mistakes: u32,
    /// The search that was measured to spend an effort in nodes or in time best.
    #[serde(default, skip_serializing_if = "settings::is_default")]
    pub search: Method,
    /// If given, it thinks by default, and judges about this many positions a move.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
    /// Its place in a ladder of difficulty. Such a player is meant to be no stronger than its file says.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub level: Option<u32>,
    /// The individual's name, without its host.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// The names of the individual's parents, without their hosts.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parents: Vec<String>,
    /// What [`Model::save`] gave, with the model's kind.
    genome: Value,
    /// What an objective other than a game has fitted around the genome. Only that objective can read it, and
    /// the file has it under that objective's name, which is also its `game`.
    #[serde(
        rename = "forecast",
        alias = "problem",
        alias = "tuning",
        skip_serializing_if = "Option::is_none"
    )]
    pub fitting: Option<Value>,
    /// The text of rules that are not built in.
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<Arc<str>>,
}

fn usual_endings() -> bool {
    Lookahead::default().endings
}

fn usual_ties() -> Ties {
    Lookahead::default().ties
}

impl PlayerFile {
    pub fn new(model: &dyn Model, game: &Description, lookahead: Lookahead) -> Self {
        let Lookahead { depth, endings, ties, mistakes } = lookahead;
        let genome = settings::with_kind(model.kind(), model.save(game.for_players()));
        Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            game: game.spec.clone(),
            depth,
            endings,
            ties,
            mistakes,
            search: Method::default(),
            nodes: None,
            level: None,
            name: None,
            parents: Vec::new(),
            genome,
            fitting: None,
            rules: game.source.clone(),
        }
    }

    /// The same file with the names of an individual and its parents.
    #[must_use]
    pub fn of_lineage(self, lineage: &Lineage) -> Self {
        let name = lineage.name.as_ref().map(Name::without_host);
        let parents = lineage.parents.iter().map(Name::without_host).collect();
        Self { name, parents, ..self }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let text = files::read_text(path, files::MAX_FILE_BYTES)?;
        let mut file = Self::parse(&text).map_err(|error| error.in_file(path))?;
        // The first release's levels say what they are only by their names.
        file.level = file.level.or_else(|| path.file_stem()?.to_str()?.strip_prefix("level-")?.parse().ok());
        Ok(file)
    }

    /// Reads the text of a file. Its genome is not checked until [`Self::load_model`].
    pub fn parse(text: &str) -> Result<Self> {
        let mut value: Value = serde_json::from_str(text).map_err(syntax_error)?;
        if value["format"] != FORMAT {
            refuse!("this is not a player file: it lacks \"format\": \"{FORMAT}\"");
        }
        settings::check_version("player file", value["version"].as_u64().unwrap_or(VERSION), VERSION)?;
        // Decoding would copy the genome, which may be large.
        let genome = value.get_mut("genome").map(Value::take).unwrap_or_default();
        let saved = Self { genome, ..settings::decode(value)? };
        saved.lookahead().check()?;
        within("nodes", saved.nodes.unwrap_or(1), 1..=search::MAX_NODES)?;
        Ok(saved)
    }

    pub fn lookahead(&self) -> Lookahead {
        Lookahead { depth: self.depth, endings: self.endings, ties: self.ties, mistakes: self.mistakes }
    }

    /// What turns the file's model into an agent with the file's settings of search.
    pub fn agent_maker(&self) -> impl Fn(&Arc<dyn Model>) -> Agent + use<> {
        let Self { search, nodes, level, .. } = *self;
        let lookahead = self.lookahead();
        move |model| {
            let agent = crate::agent(model, lookahead);
            // A level searches only as its file says, even if its model would by default.
            let agent = if level.is_some() { agent.with_lookahead(lookahead) } else { agent };
            agent.with_search(search, nodes)
        }
    }

    /// The game that the player was bred for, under `options`. Its own are those of [`Self::game`].
    pub fn load_game(&self, games: &GameCatalogue, options: &mut Options) -> Result<Arc<dyn AnyGame>> {
        let (name, _) = Options::split(&self.game);
        if let Some(rules) = &self.rules {
            return GameCatalogue::from_rules(&names::clip(name), rules, options);
        }
        if files::is_rules_file(Path::new(name)) {
            refuse!("it is for {}, but lacks the rules", names::clip(name));
        }
        games.find_with(name, options, Path::new(""), true)
    }

    /// The model, for `game`, and a warning if it was bred under other options or rules.
    pub fn load_model(self, kinds: &[Kind], game: &Description) -> Result<(Arc<dyn Model>, Option<String>)> {
        let bred_for = names::clip(&self.game);
        let (name, _) = Options::split(&self.game);
        let has_same_rules = self.rules == game.source;
        let has_same_options = Options::tail(&self.game) == Options::tail(&game.spec);
        // Rules are the same game under another file name, and still the same game after an edit.
        let is_same_game = name.eq_ignore_ascii_case(&game.name) || (self.rules.is_some() && has_same_rules);
        if !is_same_game {
            refuse!("this is a player for {bred_for}, not for {}", game.name);
        }
        let warning = if !has_same_rules {
            Some(format!("was bred before {} was edited", game.name))
        } else if !has_same_options {
            Some(format!("was bred for {bred_for}, not for {}", game.spec))
        } else {
            None
        };
        match load_genome(kinds, self.genome, game).map_err(|error| error.under("genome")) {
            Ok(model) => Ok((model, warning)),
            Err(error) if warning.is_none() => Err(error),
            Err(error) => Err(error.at(format!("it was bred for {bred_for} and does not fit {}", game.spec))),
        }
    }

    /// The text of the file.
    pub fn into_json(mut self) -> String {
        // Encoding would copy the genome.
        let genome = self.genome.take();
        let fitting = self.fitting.take();
        let mut value = settings::encode(&self);
        value["genome"] = genome;
        if let Some(fitting) = fitting {
            value[&self.game] = fitting;
        }
        json_layout::to_text(&value)
    }
}

fn load_genome(kinds: &[Kind], mut genome: Value, game: &Description) -> Result<Arc<dyn Model>> {
    let kind = take_kind(kinds, &mut genome)?;
    kind.check_secrecy(game)?;
    (kind.load)(genome, game.for_players())
}

fn syntax_error(error: serde_json::Error) -> Error {
    let problem =
        if error.is_eof() { "the file is cut short; copy it again" } else { "this is not valid JSON" };
    // serde_json gives column 0 where nothing of the line has been read.
    let column = error.column().max(1);
    Error::input(format!("{problem} ({error})")).with_line(error.line(), Some(column))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn bad_json_records_its_line_and_column() {
        for (text, line, column) in [("{\n  \"format\" 1\n}", 2, 12), ("{\n", 2, 1), ("", 1, 1)] {
            let error = PlayerFile::parse(text).err().unwrap();
            assert_eq!(error.place().line, Some(line), "{error}");
            assert_eq!(error.place().column, Some(column), "{error}");
        }
    }
}
