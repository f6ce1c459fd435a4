//! The `evolve` command: breeds a player from a recipe.

use std::process::ExitCode;

use base::{Result, names};
use export::Language;
use runs::RecipeSource;
use studies::shipping::fitting;

use crate::commands::shared::breeding;
use crate::commands::shared::context::Context;
use crate::commands::shared::run_flags::RunArgs;
use crate::output;

/// Breed a player
#[derive(clap::Args)]
#[command(after_help = "Example:\n  \
        playbreed evolve othello --time 2m\n  \
        playbreed evolve othello-squares --set optimiser.population=200")]
pub struct Args {
    /// A built-in recipe, a recipe file, a game, or a problem
    what: String,
    #[command(flatten)]
    run: RunArgs,
    /// Breed the strongest player whose exported bot will fit in this many bytes
    #[arg(long, value_name = "N", allow_negative_numbers = true)]
    max_bytes: Option<usize>,
    /// The language that it must fit in [default: all six]
    #[arg(long, value_name = "LANGUAGE", requires = "max_bytes")]
    lang: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    let mut source = args.run.change(RecipeSource::find(&context.registry, &args.what)?)?;
    if let Some(max_bytes) = args.max_bytes {
        let (names, mut languages): (Vec<&str>, Vec<Language>) = Language::NAMES.into_iter().unzip();
        if let Some(name) = &args.lang {
            languages = vec![languages[names::find("language", name, &names)?]];
        }
        let fit = fitting::fit(&context.registry, &source, max_bytes, &languages)?;
        output::note(&fit.note);
        source = fit.source;
    }
    breeding::finish(args.run.begin(&source, &context.registry)?, context)
}
