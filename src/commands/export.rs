//! The `export` command: writes a champion as source code.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use base::text::grouped;
use base::{Error, Result, files, names, refuse};
use export::{Language, Request};
use runs::{outputs, players};
use serde_json::json;

use crate::commands::shared::context::Context;
use crate::output;

/// Write a player or any other champion as source code
///
/// The file is ASCII, has no dependency, and carries a test of itself.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  playbreed export runs/othello-1 --lang python -o player.py")]
pub struct Args {
    /// A run folder, a player file, or a built-in player
    player: String,
    /// python, js, c or rust [default: from the file's extension]
    #[arg(long, value_name = "LANGUAGE", required_unless_present = "out")]
    lang: Option<String>,
    /// Where to write it [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Put this in front of every name
    #[arg(long, default_value = "")]
    prefix: String,
    /// Fail, and write nothing, if the code is larger than this
    #[arg(long, value_name = "N")]
    max_bytes: Option<u64>,
    /// How many cases its self-test holds
    #[arg(long, value_name = "N", default_value_t = 4)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..=100_000))]
    tests: u32,
    /// The game, for a file that does not name its own [default: othello]
    #[arg(long)]
    game: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    let request = Request { language: language(&args)?, prefix: &args.prefix, tests: args.tests as usize };
    let code = source_code(&args, &request, context)?;
    let bytes = code.len() as u64;
    if let Some(max_bytes) = args.max_bytes
        && bytes > max_bytes
    {
        let mend = "Breed a smaller genome, with genome.evolution.max_weights, or with fewer phases or shorter tuples";
        return Err(Error::fault(format!(
            "the code takes {} bytes, over the {} of --max-bytes. {mend}",
            grouped(bytes),
            grouped(max_bytes)
        )));
    }
    let Some(path) = &args.out else {
        output::note(&format!("{} bytes", grouped(bytes)));
        return context.report(&json!({"bytes": bytes, "code": code}), &code);
    };
    outputs::write(path, code.as_bytes())?;
    context.report(
        &json!({"bytes": bytes, "file": path.to_string_lossy()}),
        &format!("Wrote {} bytes to {}\n", grouped(bytes), path.display()),
    )
}

/// The language that `--lang` names, or else the one that the file's extension implies.
fn language(args: &Args) -> Result<Language> {
    if let Some(name) = &args.lang {
        let index = names::find("language", name, &Language::NAMES.map(|(name, _)| name))?;
        return Ok(Language::NAMES[index].1);
    }
    let extension = args.out.as_deref().map(files::extension).unwrap_or_default();
    match Language::EXTENSIONS.iter().find(|(known, _)| *known == extension) {
        Some(&(_, language)) => Ok(language),
        None => refuse!("add --lang python, js, c or rust"),
    }
}

fn source_code(args: &Args, request: &Request<'_>, context: &Context) -> Result<String> {
    if let Some((_, solution)) = context.registry.solution(Path::new(&args.player))? {
        return solution.export(request);
    }
    let game = players::game_for(&context.registry, &args.player, args.game.as_deref())?;
    let contestant = context.player(&*game, &args.player)?;
    let Some(model) = contestant.model else {
        refuse!("{} has no genome to export; name a run folder or a player file", args.player);
    };
    export::player(&*game, &*model, &contestant.agent, request)
}
