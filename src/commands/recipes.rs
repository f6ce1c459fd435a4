use std::process::ExitCode;

use base::Result;
use base::text::table;
use lab::recipe::Source;
use serde_json::json;

use super::Context;

/// List the built-in recipes, or print one to edit
#[derive(clap::Args)]
#[command(after_help = "Example:\n  playbreed recipes othello > mine.toml")]
pub struct Args {
    /// The recipe to print as commented TOML, or a rules file for its default recipe
    name: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    let recipes = &context.registry.recipes;
    if let Some(name) = args.name {
        let source = Source::find(&context.registry, &name)?;
        return context.report(&json!({"name": name, "toml": source.text()}), source.text());
    }
    let summary = |text: &str| text.lines().next().unwrap_or_default().trim_start_matches("# ").to_owned();
    let rows: Vec<Vec<String>> =
        recipes.iter().map(|recipe| vec![recipe.name.to_owned(), summary(recipe.text)]).collect();
    let listed: Vec<_> = rows.iter().map(|row| json!({"name": row[0], "summary": row[1]})).collect();
    context.report(&json!({"recipes": listed}), &table(&rows, 2))
}
