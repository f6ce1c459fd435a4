//! Reads an experiment file into arms whose recipes are known to be sound.

use std::path::{Path, PathBuf};

use base::{Error, Options, Result, names, settings, within};
use evolve::Optimiser;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use crate::document::Document;
use crate::recipe::{Budget, Recipe, Source};
use crate::run::Setup;
use crate::{Registry, files};

const VERSION: u64 = 1;
const MOST_ARMS: usize = 64;
const MOST_SEEDS: u64 = 1000;
pub const CONTROL: &str = "random search";

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(rename = "version")]
    _version: Option<u64>,
    /// For arms that name none.
    recipe: Option<String>,
    seeds: Seeds,
    /// Training games for each run.
    games: u64,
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
    test: Test,
}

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

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Test {
    opponents: Vec<String>,
    games: Option<u64>,
    #[serde(default)]
    noise: f64,
    openings: Option<Value>,
}

pub struct Plan {
    pub name: String,
    pub games: u64,
    pub opponents: Vec<String>,
    pub arms: Vec<Arm>,
    pub warnings: Vec<String>,
}

pub struct Arm {
    pub name: String,
    pub seeds: Vec<u64>,
    /// For each test opponent.
    pub trained_against: Vec<bool>,
    /// Whether its scores lie between 0 and 1, as they do unless the game has one seat.
    pub(super) has_shares: bool,
    pub(super) recipe: Recipe,
    pub(super) home: PathBuf,
    /// It changes with the recipe, so that an edited experiment never reuses stale runs.
    pub(super) folder: String,
}

/// A setting, its value, and the key in the experiment file that asks for it.
type Change = (String, Value, String);

impl Seeds {
    fn list(&self) -> Result<Vec<u64>> {
        let mut seeds = match self {
            Self::Count(count) => (1..=*count.min(&(MOST_SEEDS + 1))).collect(),
            Self::List(seeds) => seeds.clone(),
        };
        seeds.sort_unstable();
        seeds.dedup();
        if !(2..=MOST_SEEDS).contains(&(seeds.len() as u64)) {
            return Err(Error::input(format!("a comparison needs from 2 to {MOST_SEEDS} different seeds"))
                .under("seeds"));
        }
        Ok(seeds)
    }
}

/// The settings in nested tables, by their dotted keys.
fn flatten(table: &Map<String, Value>, origin: &str) -> Vec<Change> {
    let entry = |(key, value): (&String, &Value)| match (value, format!("{origin}.{key}")) {
        (Value::Object(inner), origin) => flatten(inner, &origin)
            .into_iter()
            .map(|(inner_key, value, origin)| (format!("{key}.{inner_key}"), value, origin))
            .collect(),
        (_, origin) => vec![(key.clone(), value.clone(), origin)],
    };
    table.iter().flat_map(entry).collect()
}

/// Every combination of the varied settings.
fn combinations(vary: &Map<String, Value>) -> Result<Vec<Vec<Change>>> {
    let mut all = vec![Vec::new()];
    for (key, values, origin) in flatten(vary, "vary") {
        let values = values.as_array().filter(|values| (1..=MOST_ARMS).contains(&(values.len() * all.len())));
        let values = values.ok_or_else(|| {
            Error::input(format!("give a list of values, for at most {MOST_ARMS} arms in all")).under(&origin)
        })?;
        let extended = |front: &Vec<Change>, value: &Value| {
            [&front[..], &[(key.clone(), value.clone(), origin.clone())]].concat()
        };
        all = all.iter().flat_map(|front| values.iter().map(|value| extended(front, value))).collect();
    }
    Ok(all)
}

impl Plan {
    pub fn read(registry: &Registry, path: &Path) -> Result<Self> {
        let document = Document::read(path)?;
        let file: File = settings::decode(document.parse("experiment", VERSION)?)
            .map_err(|error| document.locate(error))?;
        let reader = Reader {
            registry,
            document: &document,
            file: &file,
            home: path.parent().unwrap_or(Path::new("")),
        };
        let mut plan = Self {
            name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            games: file.games,
            opponents: file.test.opponents.iter().map(|spec| names::clip(spec)).collect(),
            arms: Vec::new(),
            warnings: Vec::new(),
        };
        let mut first = None;
        for (name, seeds, source) in reader.sources().map_err(|error| document.locate(error))? {
            let setup = source.setup(registry)?;
            plan.add(&name, seeds, &setup, &source.home)
                .map_err(|error| document.locate(error.under("arms")))?;
            first.get_or_insert((setup, source.home));
        }
        if let Some((setup, home)) = first.filter(|_| file.control != Some(false)) {
            let control = Setup::new(registry, control_for(&setup)?, &home)
                .map_err(|error| document.locate(error.at(CONTROL).under("control")))?;
            plan.add(CONTROL, plan.arms[0].seeds.clone(), &control, &home)
                .map_err(|error| document.locate(error.under("arms")))?;
        }
        Ok(plan)
    }

    fn add(&mut self, name: &str, seeds: Vec<u64>, setup: &Setup, home: &Path) -> Result<()> {
        if setup.play().is_none() {
            base::refuse!("an experiment compares players of a game, and cannot take a forecast");
        }
        if self.arms.iter().any(|arm| arm.name == name) {
            base::refuse!("two arms are called `{name}`; give each its own name");
        }
        let trained_against: Vec<bool> = setup
            .recipe
            .verdict
            .opponents
            .iter()
            .flatten()
            .map(|spec| setup.play().is_some_and(|play| play.trains_against(spec)))
            .collect();
        for (opponent, _) in
            self.opponents.iter().zip(&trained_against).filter(|(_, is_trained)| **is_trained)
        {
            self.warnings.push(format!("`{name}` is tested on {opponent}, which it also trains against; that score says nothing about generalising"));
        }
        self.warnings.extend(setup.warnings.iter().cloned());
        // Without the format's version, so that an experiment carries on after an upgrade.
        let settings = Recipe { version: 1, ..setup.recipe.clone() }.to_toml();
        let identity = settings + name + setup.description().source.as_deref().unwrap_or_default();
        let folder = format!(
            "{}-{:08x}",
            files::tame(name),
            identity.bytes().map(u64::from).fold(0, base::mix) as u32
        );
        self.arms.push(Arm {
            name: name.to_owned(),
            seeds,
            trained_against,
            has_shares: setup.description().seats.len() > 1,
            recipe: setup.recipe.clone(),
            home: home.to_owned(),
            folder,
        });
        Ok(())
    }
}

/// The same genome and contest, with random search in place of the optimiser and of any learning.
fn control_for(setup: &Setup) -> Result<Recipe> {
    let (mut recipe, stream) = (setup.recipe.clone(), base::Stream::new(0));
    let population =
        setup.method.ask(&setup.method.begin(&*setup.species, None, stream)?, &*setup.species, stream).len();
    recipe.optimiser = json!({"kind": "random", "population": population.max(2)});
    // Learners begin blank and are hardly scored. Random search needs different candidates, and their games to score them.
    if let Some(learning) = recipe.learning.take() {
        recipe.contest["games"] = learning.games.into();
        recipe
            .genome
            .pointer_mut("/variation/spread")
            .filter(|spread| **spread == 0.0)
            .into_iter()
            .for_each(|spread| *spread = 0.1.into());
    }
    Ok(recipe)
}

struct Reader<'a> {
    registry: &'a Registry,
    document: &'a Document,
    file: &'a File,
    home: &'a Path,
}

impl Reader<'_> {
    /// Each arm's name, seeds and recipe. Errors blame a key of the experiment.
    fn sources(&self) -> Result<Vec<(String, Vec<u64>, Source)>> {
        let file = self.file;
        within("games", file.games, 1..=i64::MAX as u64)?;
        within("test.opponents", file.test.opponents.len(), 1..=16)
            .map_err(|_| Error::input("name from 1 to 16").under("test.opponents"))?;
        let (entries, combinations) = (
            if file.arms.is_empty() { &[ArmEntry::default()] } else { &file.arms[..] },
            combinations(&file.vary)?,
        );
        within("arms", entries.len() * combinations.len(), 1..=MOST_ARMS)?;
        let mut sources = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            let arm_key = format!("arms.{index}");
            let seeds = entry.seeds.as_ref().map_or_else(
                || file.seeds.list(),
                |seeds| seeds.list().map_err(|error| error.under(&arm_key)),
            )?;
            let recipe_key =
                if entry.recipe.is_some() { format!("{arm_key}.recipe") } else { "recipe".to_owned() };
            let what = entry
                .recipe
                .as_ref()
                .or(file.recipe.as_ref())
                .ok_or_else(|| Error::input("name a `recipe`, here or at the top").under(&arm_key))?;
            let mut base =
                Source::find(self.registry, &self.beside(what)).map_err(|error| error.under(&recipe_key))?;
            if base.home.as_os_str().is_empty() {
                self.home.clone_into(&mut base.home);
            }
            let own = flatten(&entry.set, &format!("{arm_key}.set"));
            for varied in &combinations {
                let mut source = base.clone();
                for (key, value, origin) in
                    flatten(&file.set, "set").iter().chain(&own).chain(varied).chain(&self.shared_changes())
                {
                    source.change(key, value.clone(), self.document.place_of(origin));
                }
                let spelled = own
                    .iter()
                    .filter(|_| entry.name.is_none())
                    .chain(varied)
                    .map(|(key, value, _)| format!("{key}={value}").replace('"', ""));
                let parts: Vec<String> =
                    entry.name.clone().or(entry.recipe.clone()).into_iter().chain(spelled).collect();
                let name = if parts.is_empty() { what.clone() } else { parts.join(" ") };
                sources.push((name.replace(char::is_control, " "), seeds.clone(), source));
            }
        }
        Ok(sources)
    }

    /// What makes the arms comparable: one budget, and one test as every run's verdict.
    fn shared_changes(&self) -> Vec<Change> {
        let test = &self.file.test;
        let opponents: Vec<String> = test.opponents.iter().map(|spec| self.beside(spec)).collect();
        let games = test.games.unwrap_or(2000);
        let verdict = json!({"opponents": opponents, "games": games, "mcts_games": games, "sims": 0, "noise": test.noise, "openings": test.openings});
        let budget = settings::encode(&Budget { games: Some(self.file.games), ..Budget::NONE });
        let changes = [
            ("budget", budget, "games"),
            ("progress.yardstick", json!(opponents[0]), "test.opponents"),
            ("verdict", verdict, "test"),
        ];
        changes.map(|(key, value, origin)| (key.to_owned(), value, origin.to_owned())).to_vec()
    }

    /// A file beside the experiment by its full path, and any other name as it is.
    fn beside(&self, spec: &str) -> String {
        let name = Options::split(spec).0;
        match std::fs::canonicalize(self.home.join(name)) {
            Ok(path) if files::looks_like_a_path(name) => {
                format!("{}{}", path.display(), Options::tail(spec))
            }
            _ => spec.to_owned(),
        }
    }
}
