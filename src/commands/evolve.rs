//! The `evolve` command: breeds a player from a recipe.

use std::process::ExitCode;

use base::Result;
use runs::RecipeSource;

use crate::commands::shared::breeding;
use crate::commands::shared::context::Context;
use crate::commands::shared::run_flags::RunArgs;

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
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    let source = RecipeSource::find(&context.registry, &args.what)?;
    breeding::finish(args.run.create_run(source, &context.registry)?, context)
}
