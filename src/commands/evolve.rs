use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use base::text::counted;
use base::{Result, settings};
use lab::cluster::Address;
use lab::recipe::{Budget, Source, parse_time};
use lab::run::{Membership, Run};

use super::{Context, work_limit};
use crate::output;
use crate::progress::Progress;
use crate::signals::{self, Work};

/// Breed a player
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  playbreed evolve othello --time 2m\n  playbreed evolve othello-squares --set optimiser.population=200"
)]
pub struct Args {
    /// A built-in recipe, a recipe file, or a game
    what: String,
    #[command(flatten)]
    run: RunArgs,
}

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
    /// Breed this many populations, which trade their best
    #[arg(long, value_name = "N")]
    islands: Option<u32>,
    #[command(flatten)]
    cluster: ClusterArgs,
}

#[derive(clap::Args)]
pub struct ClusterArgs {
    /// Trade migrants with other machines through this NATS server, such as nats://10.0.0.1:4222
    #[arg(long, value_name = "URL")]
    cluster: Option<String>,
    /// This machine's name in the cluster [default: its host name and a number]
    #[arg(long, value_name = "NAME")]
    node: Option<String>,
}

impl ClusterArgs {
    /// `last` is the address to use if none is given.
    pub fn membership(&self, last: Option<String>) -> Result<Option<Membership>> {
        match self.cluster.as_ref().or(last.as_ref()) {
            Some(url) => Ok(Some(Membership { address: Address::parse(url)?, node: self.node.clone() })),
            None if self.node.is_some() => base::refuse!("--node needs --cluster"),
            None => Ok(None),
        }
    }
}

/// Any of these replaces the recipe's whole budget.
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
    pub fn budget(&self) -> Option<Budget> {
        Some(Budget { time: self.time, generations: self.generations, games: self.games, fitness: None })
            .filter(|&budget| budget != Budget::NONE)
    }
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    args.run.breed(Source::find(&context.registry, &args.what)?, context)
}

impl RunArgs {
    /// The last value that `--set` gives a key, in lower case and without quotes.
    pub fn setting(&self, key: &str) -> Option<String> {
        let mut assignments = self.set.iter().filter_map(|assignment| assignment.split_once('='));
        let (_, value) = assignments.rfind(|(name, _)| name.trim().eq_ignore_ascii_case(key))?;
        Some(value.trim_matches([' ', '"', '\'']).to_lowercase())
    }

    pub fn breed(self, mut source: Source, context: &Context) -> Result<ExitCode> {
        self.set.iter().try_for_each(|assignment| source.set(assignment))?;
        if let Some(seed) = self.seed {
            source.change("seed", seed.into(), "--seed".to_owned());
        }
        if let Some(islands) = self.islands {
            source.change("migration.islands", islands.into(), "--islands".to_owned());
        }
        if let Some(budget) = self.budget.budget() {
            source.change("budget", settings::encode(&budget), "the budget".to_owned());
        }
        finish(
            Run::create(
                &context.registry,
                &source,
                self.out.as_deref(),
                self.cluster.membership(None)?.as_ref(),
            )?,
            context,
        )
    }
}

pub fn finish(run: Run, context: &Context) -> Result<ExitCode> {
    let interrupt = signals::stop_cleanly(Work::Run);
    let recipe = &run.setup.recipe;
    run.warnings().iter().for_each(|warning| output::warn(warning));
    output::note(&format!(
        "Breeding {} with seed {} in {}, on {} ({}). Ctrl-C stops cleanly.",
        recipe.name,
        recipe.seed.unwrap_or(1),
        run.path().display(),
        counted(rayon::current_num_threads() as u64, "thread"),
        base::simd::Simd::detect().name(),
    ));
    let mut progress = Progress::new(&run.setup);
    let outcome = run.finish(interrupt, &mut progress)?;
    let chart = outcome.run.join(lab::forecast::CHART_FILE);
    let forecast = outcome
        .forecast
        .as_ref()
        .map(|report| format!("\n{report}The chart is in {}\n", chart.display()))
        .unwrap_or_default();
    let mend = match outcome.generations {
        generations @ 1.. if outcome.verdict.cut_short => {
            format!(
                "For the whole verdict, use `playbreed resume {} --generations {generations}`.\n",
                outcome.run.display()
            )
        }
        _ => String::new(),
    };
    let text = format!(
        "{} and {} in {:.1} s. It was stopped by {}.\n\n{}{mend}{forecast}The champion is in {}\n",
        counted(outcome.generations, "generation"),
        counted(outcome.games, if outcome.forecast.is_some() { "scored row" } else { "training game" }),
        outcome.seconds,
        outcome.stopped_by,
        outcome.verdict,
        outcome.champion.display(),
    );
    context.report(&outcome, &text)
}
