use std::path::{Path, PathBuf};
use std::process::ExitCode;

use base::text::grouped;
use base::{Error, Result, names, refuse};
use lab::export::{self, Language, Request};
use lab::forecast::Forecaster;
use lab::{files, outputs, players};
use serde_json::json;

use super::Context;
use crate::output;

/// Write a player or a forecaster as source code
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
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    tests: u32,
    /// The game, for a file that does not name its own [default: othello]
    #[arg(long)]
    game: Option<String>,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    let extension = args.out.as_deref().map(files::extension).unwrap_or_default();
    let language = match (&args.lang, Language::EXTENSIONS.iter().find(|(known, _)| *known == extension)) {
        (Some(name), _) => {
            Language::NAMES[names::find("language", name, &Language::NAMES.map(|(name, _)| name))?].1
        }
        (None, Some(&(_, language))) => language,
        (None, None) => refuse!("add --lang python, js, c or rust"),
    };
    let request = Request { language, prefix: &args.prefix, tests: args.tests as usize };
    let code = match Forecaster::read(&context.registry, Path::new(&args.player))? {
        Some(forecaster) => export::forecaster(&forecaster, &request)?,
        None => {
            let arena = players::game_for(&context.registry, &args.player, args.game.as_deref())?;
            let players::Contestant { model: Some(model), player, .. } =
                context.player(&*arena, &args.player)?
            else {
                refuse!("{} has no genome to export; name a run folder or a player file", args.player);
            };
            export::player(&*arena, &*model, &player, &request)?
        }
    };
    let bytes = code.len() as u64;
    if let Some(most) = args.max_bytes.filter(|&most| bytes > most) {
        let mend = "Breed a smaller genome, with fewer phases or shorter tuples";
        return Err(Error::fault(format!(
            "the code takes {} bytes, over the {} of --max-bytes. {mend}",
            grouped(bytes),
            grouped(most)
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
