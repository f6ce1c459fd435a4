//! The plan of an experiment: its arms, with recipes that are known to be sound, and random search as a control.

use std::path::{Path, PathBuf};

use base::{Result, Stream, files, names, refuse};
use evolve::Optimiser;
use runs::document::Document;
use runs::{Recipe, Registry, Setup};
use serde_json::json;

use crate::experiment::allowance::Allowance;
use crate::experiment::file::ExperimentFile;

/// The name of the arm that the others must beat to show that their optimiser does anything.
const CONTROL: &str = "random search";

/// All that an experiment is to run.
pub struct Plan {
    pub name: String,
    pub allowance: Allowance,
    /// The test opponents, as reports name them.
    pub opponents: Vec<String>,
    pub arms: Vec<Arm>,
    pub warnings: Vec<String>,
}

/// One of the methods that are compared.
pub struct Arm {
    pub name: String,
    pub seeds: Vec<u64>,
    /// For each test opponent, whether the arm also trains against it.
    pub trained_against: Vec<bool>,
    /// Whether its scores lie between 0 and 1, as they do unless the game has one seat.
    pub(super) has_shares: bool,
    pub(super) recipe: Recipe,
    /// The folder that the recipe's paths are relative to.
    pub(super) home: PathBuf,
    /// The name of the arm's folder. It changes with the recipe, so that an edited experiment never reuses stale runs.
    pub(super) folder: String,
}

impl Plan {
    /// Reads an experiment file, and checks the recipe of every arm.
    pub fn read(registry: &Registry, path: &Path) -> Result<Self> {
        let document = Document::read(path)?;
        let file = ExperimentFile::parse(&document)?;
        let home = path.parent().unwrap_or(Path::new(""));
        let sources = file.arm_sources(registry, &document, home).map_err(|error| document.locate(error))?;
        let mut plan = Self {
            name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            allowance: file.allowance()?,
            opponents: file.test.opponents.iter().map(|spec| names::clip(spec)).collect(),
            arms: Vec::new(),
            warnings: Vec::new(),
        };
        let mut first = None;
        for arm in sources {
            let setup = arm.recipe.setup(registry)?;
            plan.add(&arm.name, arm.seeds, &setup, &arm.recipe.home)
                .map_err(|error| document.locate(error.under("arms")))?;
            first.get_or_insert((setup, arm.recipe.home));
        }
        if file.has_control()
            && let Some((setup, home)) = first
        {
            let control = Setup::new(registry, control_for(&setup)?, &home)
                .map_err(|error| document.locate(error.at(CONTROL).under("control")))?;
            plan.add(CONTROL, plan.arms[0].seeds.clone(), &control, &home)
                .map_err(|error| document.locate(error.under("arms")))?;
        }
        Ok(plan)
    }

    fn add(&mut self, name: &str, seeds: Vec<u64>, setup: &Setup, home: &Path) -> Result<()> {
        let Some(game) = setup.game() else {
            let kind = &setup.config.objective.description().name;
            refuse!("an experiment compares players of a game, and cannot take a {kind}");
        };
        if self.arms.iter().any(|arm| arm.name == name) {
            refuse!("two arms are called `{name}`; give each its own name");
        }
        let trained_against: Vec<bool> =
            setup.recipe.verdict.opponents.iter().flatten().map(|spec| game.trains_against(spec)).collect();
        for (opponent, &is_trained) in self.opponents.iter().zip(&trained_against) {
            if is_trained {
                self.warnings.push(format!(
                    "`{name}` is tested on {opponent}, which it also trains against; \
                     that score says nothing about generalising"
                ));
            }
        }
        self.warnings.extend(setup.warnings.iter().cloned());
        self.arms.push(Arm {
            name: name.to_owned(),
            seeds,
            trained_against,
            has_shares: setup.config.objective.description().seats.len() > 1,
            recipe: setup.recipe.clone(),
            home: home.to_owned(),
            folder: folder_name(name, setup),
        });
        Ok(())
    }
}

/// The arm's name and a hash of what it runs. The hash is the same in every release, so that an experiment
/// carries on after an upgrade.
fn folder_name(name: &str, setup: &Setup) -> String {
    let rules = setup.config.objective.description().source.as_deref().unwrap_or_default();
    let identity = setup.recipe.identity() + name + rules;
    let hash = identity.bytes().map(u64::from).fold(0, base::mix) as u32;
    format!("{}-{hash:08x}", files::tame(name))
}

/// The same genome and contest, with random search in place of the optimiser and of any learning.
fn control_for(setup: &Setup) -> Result<Recipe> {
    let method = &setup.config.method;
    let representation = &*setup.config.representation;
    let stream = Stream::new(0);
    let state = method.begin(representation, None, stream)?;
    let population = method.ask(&state, representation, stream).len();

    let mut recipe = setup.recipe.clone();
    recipe.optimiser = json!({"kind": "random", "population": population.max(2)});
    // Learners begin blank and are hardly scored. Random search needs different candidates, and their games to
    // score them.
    if let Some(learning) = recipe.learning.take() {
        recipe.contest["games"] = learning.games.into();
        if let Some(spread) = recipe.genome.pointer_mut("/variation/spread")
            && *spread == 0.0
        {
            *spread = 0.1.into();
        }
    }
    Ok(recipe)
}
