//! The flags of the commands that start or resume a run.

use std::path::PathBuf;
use std::time::Duration;

use base::{Result, parse_time, refuse, settings};
use runs::{RecipeSource, Registry, Run};
use train::{Budget, Cluster};

use crate::commands::shared::counts::work_limit;

/// The flags of a new run.
#[derive(clap::Args)]
pub struct RunArgs {
    /// The run folder [default: runs/RECIPE-SEED]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// The same recipe and seed give the same player [default: the lowest with no run folder]
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    seed: Option<u64>,
    #[command(flatten)]
    budget: BudgetArgs,
    /// Change one setting of the recipe; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// Breed this many populations, which trade their best or pool their learning
    #[arg(long, value_name = "N")]
    islands: Option<u32>,
    #[command(flatten)]
    cluster: ClusterArgs,
}

impl RunArgs {
    /// The last value that `--set` gives a key, in lower case and without quotes.
    pub fn setting(&self, key: &str) -> Option<String> {
        let mut assignments = self.set.iter().filter_map(|assignment| assignment.split_once('='));
        let (_, value) = assignments.rfind(|(name, _)| name.trim().eq_ignore_ascii_case(key))?;
        Some(value.trim_matches([' ', '"', '\'']).to_lowercase())
    }

    /// Makes a new run from a recipe, as these flags change it.
    pub fn create_run(&self, source: RecipeSource, registry: &Registry) -> Result<Run> {
        self.begin(&self.change(source)?, registry)
    }

    /// A recipe as these flags change it.
    pub fn change(&self, mut source: RecipeSource) -> Result<RecipeSource> {
        for assignment in &self.set {
            source.set(assignment)?;
        }
        if let Some(seed) = self.seed {
            source.change("seed", seed.into(), "--seed".to_owned());
        }
        if let Some(islands) = self.islands {
            source.change("migration.islands", islands.into(), "--islands".to_owned());
        }
        if let Some(budget) = self.budget.budget() {
            source.change("budget", settings::encode(&budget), "the budget".to_owned());
        }
        Ok(source)
    }

    /// Makes a new run from a recipe that has been changed already.
    pub fn begin(&self, source: &RecipeSource, registry: &Registry) -> Result<Run> {
        let membership = self.cluster.membership(None)?;
        Run::create(registry, source, self.out.as_deref(), membership.as_deref())
    }
}

/// The flags that put a run in a cluster.
#[derive(clap::Args)]
pub struct ClusterArgs {
    /// Share the work with other machines through this NATS server, such as nats://10.0.0.1:4222
    #[arg(long, value_name = "URL")]
    cluster: Option<String>,
    /// This machine's name in the cluster [default: its host name and a number]
    #[arg(long, value_name = "NAME")]
    node: Option<String>,
}

impl ClusterArgs {
    /// The cluster to join, if any. `last` is the address to use if none is given.
    pub fn membership(&self, last: Option<String>) -> Result<Option<Box<dyn Cluster>>> {
        match self.cluster.as_ref().or(last.as_ref()) {
            Some(url) => crate::membership::membership(url, self.node.clone()).map(Some),
            None if self.node.is_some() => refuse!("--node needs --cluster"),
            None => Ok(None),
        }
    }
}

/// The flags of a budget. Any of them replaces the recipe's whole budget.
#[derive(clap::Args)]
pub struct BudgetArgs {
    /// Train for this long, such as 90s or 10m
    #[arg(long, value_parser = parse_time, allow_hyphen_values = true)]
    time: Option<Duration>,
    /// Stop at this many generations in all
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = work_limit)]
    generations: Option<u64>,
    /// Stop at this many training games in all
    #[arg(long, value_name = "N", allow_negative_numbers = true, value_parser = work_limit)]
    games: Option<u64>,
}

impl BudgetArgs {
    /// The budget that the flags give, or `None` if none was used.
    pub fn budget(&self) -> Option<Budget> {
        let budget =
            Budget { time: self.time, generations: self.generations, games: self.games, ..Budget::NONE };
        (budget != Budget::NONE).then_some(budget)
    }
}
