//! The `recipes` command: lists the built-in recipes, or prints one.

use std::process::ExitCode;

use base::Result;
use base::text::table;
use runs::RecipeSource;
use serde_json::json;

use crate::commands::shared::context::Context;

/// List the built-in recipes, or print one to edit
#[derive(clap::Args)]
#[command(after_help = "Example:\n  playbreed recipes othello > mine.toml")]
pub struct Args {
    /// The recipe to print as commented TOML, or a rules file for its default recipe
    name: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    if let Some(name) = args.name {
        let text = RecipeSource::find(&context.registry, &name)?.text(&context.registry)?;
        return context.report(&json!({"name": name, "toml": text}), &text);
    }
    let mut rows = Vec::new();
    let mut listed = Vec::new();
    for (name, summary) in context.registry.recipe_summaries() {
        rows.push(vec![name.to_owned(), summary.to_owned()]);
        listed.push(json!({"name": name, "summary": summary}));
    }
    context.report(&json!({"recipes": listed}), &table(&rows, 2))
}
