//! The `tune` command: tunes the numbers of an outside program.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use base::{Result, names, parallel};
use runs::{Engines, RecipeSource};
use serde_json::{Value, json};
use tuning::Parameter;

use crate::commands::shared::breeding;
use crate::commands::shared::context::Context;
use crate::commands::shared::run_flags::RunArgs;

/// Without a budget, a run has so many games for each parameter, and no fewer than the least.
const GAMES_A_PARAMETER: usize = 500;
const LEAST_GAMES: usize = 2000;
/// A generation is a multiple of this many pairs of games, so that a round number of games is met exactly.
const PAIRS: usize = 5;

/// Tune the numbers of your own program
///
/// It ends with a test against the start on fresh games, and keeps the start unless that is beaten.
#[derive(clap::Args)]
#[command(group = clap::ArgGroup::new("judge").required(true))]
#[command(group = clap::ArgGroup::new("parameters").required(true).multiple(true))]
#[command(after_help = "Example:\n  \
        playbreed tune --game connect4 --bot \"./bot --centre {centre}\" --param centre=3,0,10,int\n  \
        playbreed tune --referee \"./referee {a} {b} {seed}\" --bot \"./bot {x}\" --param x=0.5,0,1\n  \
        playbreed tune --score \"./simulate {x} {y} {seed}\" --param x=1,0,4 --param y=50,1,10000,log")]
pub struct Args {
    /// Play the bot against itself in this game
    #[arg(long, group = "judge", requires = "bot")]
    game: Option<String>,
    /// Have this command play each game between the bots {a} and {b}, and print a score for each
    #[arg(long, value_name = "COMMAND", group = "judge", requires = "bot")]
    referee: Option<String>,
    /// Maximise the number that this command prints last
    #[arg(long, value_name = "COMMAND", group = "judge", conflicts_with = "bot")]
    score: Option<String>,
    /// The bot's command line, with {NAME} for each parameter, or {params} for all as NAME=VALUE
    #[arg(long, value_name = "COMMAND")]
    bot: Option<String>,
    /// A parameter, with int or log after its range if need be; may be repeated
    #[arg(long, value_name = "NAME=START,LOWEST,HIGHEST", group = "parameters")]
    param: Vec<String>,
    /// A file with a parameter on each line, in that form or in OpenBench's
    #[arg(long, value_name = "FILE", group = "parameters")]
    params: Option<PathBuf>,
    /// How long a call may take, or with --game a move [default: 60s, or the bot's own]
    #[arg(long, value_name = "TIME", allow_hyphen_values = true)]
    timeout: Option<String>,
    /// With --game, the number of random plies to open with [default: about 4, or with dice the game's own]
    #[arg(long, value_name = "PLIES", requires = "game")]
    openings: Option<usize>,
    /// With --game, each side's chance of a random move
    #[arg(long, value_name = "P", requires = "game", allow_negative_numbers = true)]
    noise: Option<f64>,
    #[command(flatten)]
    run: RunArgs,
}

impl Args {
    fn parameters(&self) -> Result<Vec<Parameter>> {
        let mut parameters = self.params.as_deref().map(Parameter::read).transpose()?.unwrap_or_default();
        for text in &self.param {
            parameters.push(
                Parameter::parse(text).map_err(|error| error.at(format!("--param {}", names::clip(text))))?,
            );
        }
        Parameter::check_together(&parameters).map(|()| parameters)
    }
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    let parameters: Vec<String> = args.parameters()?.iter().map(ToString::to_string).collect();
    let games = LEAST_GAMES.max(GAMES_A_PARAMETER * parameters.len());
    // A generation must have work for every thread. The run's recipe keeps the number.
    let pairs = parallel::threads().next_multiple_of(PAIRS);
    let recipe = format!(
        "[tune]\n[budget]\ngames = {games}\n[optimiser]\nkind = \"surrogate\"\npairs = {pairs}\n[validation]\nevery = 1\n"
    );
    let mut source = RecipeSource::new("the recipe of tunings", "tune", &recipe, Path::new(""));
    source.change("genome.parameters", json!(parameters), "--param".to_owned());
    let flags = [
        ("game", json!(args.game)),
        ("referee", json!(args.referee)),
        ("score", json!(args.score)),
        ("bot", json!(args.bot)),
        ("timeout", json!(args.timeout)),
        ("openings", json!(args.openings)),
        ("noise", json!(args.noise)),
    ];
    for (key, value) in flags.into_iter().filter(|(_, value)| *value != Value::Null) {
        source.change(&format!("tune.{key}"), value, format!("--{key}"));
    }
    // The user has typed these commands, so they need no more leave.
    let registry = context.registry.with_engines(Engines::Allowed);
    breeding::finish(args.run.create_run(source, &registry)?, context)
}
