//! Player files, such as a run's `champion.json`.

use std::path::Path;
use std::sync::Arc;

use arena::{Arena, Lookahead};
use base::{Error, Options, Result, refuse, settings};
use games::Description;
use games::luau::LuauGame;
use genomes::Model;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Registry, files};

const FORMAT: &str = "playbreed-player";
const VERSION: u64 = 1;
pub const SIZE_LIMIT: u64 = 256 * files::MIB;

/// It holds no time, host or path, so that equal runs give equal bytes.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SavedPlayer {
    format: String,
    version: u64,
    /// The game with all its options.
    pub game: String,
    depth: u32,
    #[serde(default = "usual_endings")]
    endings: bool,
    #[serde(default = "usual_ties")]
    ties: arena::Ties,
    #[serde(default)]
    mistakes: u32,
    /// An individual's name and its parents', without their hosts.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parents: Vec<String>,
    genome: Value,
    /// What turns the genome into a forecaster.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub forecast: Option<crate::forecast::Fitting>,
    /// The text of rules that are not built in.
    #[serde(skip_serializing_if = "Option::is_none")]
    rules: Option<Arc<str>>,
}

fn usual_endings() -> bool {
    Lookahead::default().endings
}

fn usual_ties() -> arena::Ties {
    Lookahead::default().ties
}

impl SavedPlayer {
    pub fn new(
        model: &dyn Model,
        game: &Description,
        Lookahead { depth, endings, ties, mistakes }: Lookahead,
    ) -> Self {
        let genome = settings::with_kind(model.kind(), model.save(game));
        Self {
            format: FORMAT.to_owned(),
            version: VERSION,
            game: game.spec.clone(),
            depth,
            endings,
            ties,
            mistakes,
            name: None,
            parents: Vec::new(),
            genome,
            forecast: None,
            rules: game.source.clone(),
        }
    }

    #[must_use]
    pub fn of_lineage(self, lineage: &evolve::Lineage) -> Self {
        let parents = lineage.parents.iter().map(evolve::Name::without_host).collect();
        Self { name: lineage.name.as_ref().map(evolve::Name::without_host), parents, ..self }
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::parse(&files::read_text(path, SIZE_LIMIT)?).map_err(|error| error.at(path.display()))
    }

    fn parse(text: &str) -> Result<Self> {
        let mut value: Value = serde_json::from_str(text).map_err(|error| {
            let problem = if error.is_eof() {
                "the file is cut short; copy it again"
            } else {
                "this is not valid JSON"
            };
            Error::input(format!("{problem} ({error})"))
        })?;
        if value["format"] != FORMAT {
            refuse!("this is not a player file: it lacks \"format\": \"{FORMAT}\"");
        }
        check_version("player file", value["version"].as_u64().unwrap_or(VERSION), VERSION)?;
        // Decoding would copy the genome, which may be large.
        let genome = value.get_mut("genome").map(Value::take).unwrap_or_default();
        let saved = Self { genome, ..settings::decode(value)? };
        saved.lookahead().check()?;
        Ok(saved)
    }

    pub fn lookahead(&self) -> Lookahead {
        Lookahead { depth: self.depth, endings: self.endings, ties: self.ties, mistakes: self.mistakes }
    }

    /// The game that it was bred for.
    pub fn arena(&self, registry: &Registry) -> Result<Arc<dyn Arena>> {
        let (name, mut options) = Options::split(&self.game);
        match &self.rules {
            Some(rules) => LuauGame::new(&base::names::clip(name), rules, &mut options).map(arena::host),
            None if files::is_rules_file(Path::new(name)) => {
                refuse!("it is for {}, but lacks the rules", base::names::clip(name))
            }
            None if self.forecast.is_some() => {
                refuse!("it is a forecaster, which plays no game; use `playbreed forecast --with`")
            }
            None => registry.game(&self.game),
        }
    }

    /// The player, for `game`, and a warning if it was bred under other options.
    pub fn fit(
        mut self,
        registry: &Registry,
        game: &Description,
    ) -> Result<(Arc<dyn Model>, Option<String>)> {
        let (bred, wanted) = (base::names::clip(&self.game), &game.spec);
        // Rules are the same game under another file name, and still the same game after an edit.
        let has_same_text = self.rules.is_some() && self.rules == game.source;
        let (name, has_same_options) =
            (Options::split(&self.game).0, Options::tail(&self.game) == Options::tail(wanted));
        if !name.eq_ignore_ascii_case(&game.name) && !has_same_text {
            refuse!("this is a player for {bred}, not for {}", game.name);
        }
        let loaded = registry.take_genome(&mut self.genome).and_then(|kind| (kind.load)(self.genome, game));
        match loaded.map_err(|error| error.under("genome")) {
            Ok(model) if self.rules != game.source => {
                Ok((model, Some(format!("was bred before {} was edited", game.name))))
            }
            Ok(model) => {
                Ok((model, (!has_same_options).then(|| format!("was bred for {bred}, not for {wanted}"))))
            }
            Err(error) if has_same_options && self.rules == game.source => Err(error),
            Err(error) => Err(error.at(format!("it was bred for {bred} and does not fit {wanted}"))),
        }
    }

    pub fn into_json(mut self) -> String {
        // Encoding would copy the genome.
        let (genome, mut text) = (self.genome.take(), String::new());
        let mut value = settings::encode(&self);
        value["genome"] = genome;
        lay_out(&value, 0, &mut text);
        text + "\n"
    }
}

/// Refuses what a later release wrote.
pub(crate) fn check_version(what: &str, found: u64, newest: u64) -> Result<()> {
    if found > newest {
        refuse!(
            "this {what} is in the newer format {found}, and this playbreed reads up to {newest}; upgrade playbreed"
        );
    }
    Ok(())
}

/// Indented JSON in which a list of numbers, or a table within a list, keeps to one line.
fn lay_out(value: &Value, depth: usize, text: &mut String) {
    let indent = "  ".repeat(depth);
    match value {
        Value::Object(table) if !table.is_empty() => {
            for (index, (key, value)) in table.iter().enumerate() {
                *text += &format!(
                    "{}\n{indent}  {}: ",
                    if index == 0 { '{' } else { ',' },
                    Value::from(key.as_str())
                );
                lay_out(value, depth + 1, text);
            }
            *text += &format!("\n{indent}}}");
        }
        Value::Array(items) if items.first().is_some_and(|item| !item.is_number()) => {
            let lines: Vec<String> = items.iter().map(|item| format!("{indent}  {item}")).collect();
            *text += &format!("[\n{}\n{indent}]", lines.join(",\n"));
        }
        _ => *text += &value.to_string(),
    }
}
