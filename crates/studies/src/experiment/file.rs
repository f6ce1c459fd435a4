//! The format of an experiment file, and its expansion into a recipe for each arm.

use std::path::Path;

use base::{Error, Options, Result, files, parse_time, settings, under, within};
use runs::document::Document;
use runs::{RecipeSource, Registry};
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::experiment::allowance::Allowance;

const VERSION: u64 = 1;
const MAX_ARMS: usize = 64;
const MAX_SEEDS: u64 = 1000;
const MAX_OPPONENTS: usize = 16;
const DEFAULT_TEST_GAMES: u64 = 2000;

/// An experiment as it is written.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExperimentFile {
    #[serde(rename = "version")]
    _version: Option<u64>,
    /// The recipe of arms that name none.
    recipe: Option<String>,
    seeds: Seeds,
    /// Training games for each run.
    games: Option<u64>,
    /// Or else its training time.
    time: Option<Value>,
    /// Whether to add random search as an arm. It is added unless this is false.
    control: Option<bool>,
    /// Settings for every arm.
    #[serde(default)]
    set: Map<String, Value>,
    /// Lists of values. Every arm is run with every combination.
    #[serde(default)]
    vary: Map<String, Value>,
    #[serde(default)]
    arms: Vec<ArmEntry>,
    pub test: Test,
}

/// One entry of `arms`. What it leaves out comes from the top of the file.
#[derive(Clone, Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct ArmEntry {
    name: Option<String>,
    recipe: Option<String>,
    seeds: Option<Seeds>,
    #[serde(default)]
    set: Map<String, Value>,
}

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "give the number of seeds, or a list of them")]
enum Seeds {
    Count(u64),
    List(Vec<u64>),
}

/// How every champion is tested.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Test {
    pub opponents: Vec<String>,
    games: Option<u64>,
    #[serde(default)]
    noise: f64,
    openings: Option<Value>,
    nodes: Option<u64>,
}

/// An arm whose recipe has yet to be checked.
pub struct ArmSource {
    pub name: String,
    pub seeds: Vec<u64>,
    pub recipe: RecipeSource,
}

/// A new value for one setting of a recipe.
#[derive(Clone)]
struct Change {
    key: String,
    value: Value,
    /// The key of the experiment file that asks for the change.
    origin: String,
}

impl ExperimentFile {
    pub fn parse(document: &Document) -> Result<Self> {
        settings::decode(document.parse("experiment", VERSION)?).map_err(|error| document.locate(error))
    }

    pub fn allowance(&self) -> Result<Allowance> {
        match (self.games, &self.time) {
            (Some(games), None) => {
                within("games", games, 1..=i64::MAX as u64).map(|()| Allowance::Games(games))
            }
            (None, Some(time)) => {
                let text = time.as_str().map_or_else(|| time.to_string(), str::to_owned);
                parse_time(&text).map(Allowance::Time).map_err(under("time"))
            }
            (None, None) => {
                Err(Error::input("missing field `games`; give each run's training games, or its `time`"))
            }
            (Some(_), Some(_)) => Err(Error::input("give either `games` or `time`").under("time")),
        }
    }

    pub fn has_control(&self) -> bool {
        self.control.unwrap_or(true)
    }

    /// Every entry of `arms` with every combination of `vary`. `home` is the folder that holds the file.
    /// Errors blame a key of the experiment.
    pub fn arm_sources(
        &self,
        registry: &Registry,
        document: &Document,
        home: &Path,
    ) -> Result<Vec<ArmSource>> {
        let allowance = self.allowance()?;
        if !(1..=MAX_OPPONENTS).contains(&self.test.opponents.len()) {
            return Err(Error::input(format!("name from 1 to {MAX_OPPONENTS}")).under("test.opponents"));
        }
        let entries = if self.arms.is_empty() { &[ArmEntry::default()] } else { &self.arms[..] };
        let combinations = combinations(&self.vary)?;
        within("arms", entries.len() * combinations.len(), 1..=MAX_ARMS)?;
        let common = flatten(&self.set, "set");
        let budget_and_test = self.budget_and_test(allowance, home);

        let mut sources = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            let arm_key = format!("arms.{index}");
            let seeds = match &entry.seeds {
                Some(seeds) => seeds.list().map_err(|error| error.under(&arm_key))?,
                None => self.seeds.list()?,
            };
            let (recipe_name, recipe_key) = self.recipe_of(entry, &arm_key)?;
            let unchanged =
                find_recipe(registry, home, recipe_name).map_err(|error| error.under(&recipe_key))?;
            let own = flatten(&entry.set, &format!("{arm_key}.set"));
            for varied in &combinations {
                let mut recipe = unchanged.clone();
                for change in common.iter().chain(&own).chain(varied).chain(&budget_and_test) {
                    recipe.change(&change.key, change.value.clone(), document.place_of(&change.origin));
                }
                let name = entry.full_name(recipe_name, &own, varied);
                sources.push(ArmSource { name, seeds: seeds.clone(), recipe });
            }
        }
        Ok(sources)
    }

    /// The name of an entry's recipe, and the key that gives it.
    fn recipe_of<'a>(&'a self, entry: &'a ArmEntry, arm_key: &str) -> Result<(&'a str, String)> {
        if let Some(name) = &entry.recipe {
            return Ok((name, format!("{arm_key}.recipe")));
        }
        match &self.recipe {
            Some(name) => Ok((name, "recipe".to_owned())),
            None => Err(Error::input("name a `recipe`, here or at the top").under(arm_key)),
        }
    }

    /// What makes the arms comparable: one budget, and one test as every run's verdict.
    fn budget_and_test(&self, allowance: Allowance, home: &Path) -> [Change; 3] {
        let opponents: Vec<String> = self.test.opponents.iter().map(|spec| resolve(home, spec)).collect();
        let games = self.test.games.unwrap_or(DEFAULT_TEST_GAMES);
        let verdict = json!({
            "opponents": opponents,
            "games": games,
            "mcts_games": games,
            "sims": 0,
            "noise": self.test.noise,
            "openings": self.test.openings,
            "nodes": self.test.nodes,
        });
        let budget = settings::encode(&allowance.budget());
        [
            Change::new("budget", budget, "games"),
            Change::new("progress.yardstick", json!(opponents[0]), "test.opponents"),
            Change::new("verdict", verdict, "test"),
        ]
    }
}

impl ArmEntry {
    /// The entry's name, or else its recipe and settings, and then the varied settings.
    fn full_name(&self, recipe_name: &str, own: &[Change], varied: &[Change]) -> String {
        let mut parts = Vec::new();
        if let Some(name) = &self.name {
            parts.push(name.clone());
        } else {
            parts.extend(self.recipe.clone());
            parts.extend(own.iter().map(Change::label));
        }
        parts.extend(varied.iter().map(Change::label));
        if parts.is_empty() {
            parts.push(recipe_name.to_owned());
        }
        parts.join(" ").replace(char::is_control, " ")
    }
}

impl Seeds {
    /// The different seeds, in order.
    fn list(&self) -> Result<Vec<u64>> {
        let mut seeds = match self {
            // One too many is enough to be refused, and a huge count allocates nothing.
            Self::Count(count) => (1..=*count.min(&(MAX_SEEDS + 1))).collect(),
            Self::List(seeds) => seeds.clone(),
        };
        seeds.sort_unstable();
        seeds.dedup();
        if !(2..=MAX_SEEDS).contains(&(seeds.len() as u64)) {
            let problem = format!("a comparison needs from 2 to {MAX_SEEDS} different seeds");
            return Err(Error::input(problem).under("seeds"));
        }
        Ok(seeds)
    }
}

impl Change {
    fn new(key: &str, value: Value, origin: &str) -> Self {
        Self { key: key.to_owned(), value, origin: origin.to_owned() }
    }

    /// The change as part of an arm's name.
    fn label(&self) -> String {
        format!("{}={}", self.key, self.value).replace('"', "")
    }
}

/// The settings in nested tables, by their dotted keys.
fn flatten(table: &Map<String, Value>, origin: &str) -> Vec<Change> {
    let mut changes = Vec::new();
    for (key, value) in table {
        let origin = format!("{origin}.{key}");
        if let Value::Object(inner) = value {
            for change in flatten(inner, &origin) {
                changes.push(Change { key: format!("{key}.{}", change.key), ..change });
            }
        } else {
            changes.push(Change::new(key, value.clone(), &origin));
        }
    }
    changes
}

/// Every combination of the varied settings.
fn combinations(vary: &Map<String, Value>) -> Result<Vec<Vec<Change>>> {
    let mut all = vec![Vec::new()];
    for Change { key, value, origin } in flatten(vary, "vary") {
        let values = match value {
            Value::Array(values) if (1..=MAX_ARMS).contains(&(values.len() * all.len())) => values,
            _ => {
                let problem = format!("give a list of values, for at most {MAX_ARMS} arms in all");
                return Err(Error::input(problem).under(&origin));
            }
        };
        let mut extended = Vec::new();
        for earlier in &all {
            for value in &values {
                let mut combination = earlier.clone();
                combination.push(Change::new(&key, value.clone(), &origin));
                extended.push(combination);
            }
        }
        all = extended;
    }
    Ok(all)
}

/// Finds a recipe. One with no folder of its own gets the experiment's.
fn find_recipe(registry: &Registry, home: &Path, name: &str) -> Result<RecipeSource> {
    let mut recipe = RecipeSource::find(registry, &resolve(home, name))?;
    if recipe.home.as_os_str().is_empty() {
        recipe.home = home.to_owned();
    }
    Ok(recipe)
}

/// A file beside the experiment by its full path, and any other name as it is.
fn resolve(home: &Path, spec: &str) -> String {
    let (name, _) = Options::split(spec);
    match std::fs::canonicalize(home.join(name)) {
        Ok(path) if files::looks_like_a_path(name) => format!("{}{}", path.display(), Options::tail(spec)),
        _ => spec.to_owned(),
    }
}
