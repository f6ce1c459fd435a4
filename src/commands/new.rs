//! The `new` command: writes a rules file from a template.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use base::{Result, files, names, refuse};
use serde_json::json;

use crate::commands::shared::context::Context;

const TYPES_FILE: &str = "playbreed.d.luau";

/// Write a commented, working rules file to make your own game from
#[derive(clap::Args)]
#[command(after_help = "Example:\n  playbreed new harbour.luau --template dice")]
pub struct Args {
    /// The file to write
    file: PathBuf,
    #[arg(long, value_enum, ignore_case = true, default_value = "grid")]
    template: Template,
    /// Also write type definitions for editors beside it
    #[arg(long)]
    types: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Template {
    /// A placement game on a board
    Grid,
    /// Pig, for 2 to 4 seats
    Dice,
    /// One seat, with a score to maximise
    Puzzle,
    /// Two seats with hidden hands, draws and a look at the other's cards
    Cards,
    /// Goofspiel, in which both seats bid at once
    Bids,
    /// No game: cases, and how wrong an answer is
    Problem,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    let path =
        if files::is_rules_file(&args.file) { args.file } else { args.file.with_added_extension("luau") };
    let template = match args.template {
        Template::Grid => include_str!("../../templates/grid.luau"),
        Template::Dice => include_str!("../../templates/dice.luau"),
        Template::Puzzle => include_str!("../../templates/puzzle.luau"),
        Template::Cards => include_str!("../../templates/cards.luau"),
        Template::Bids => include_str!("../../templates/bids.luau"),
        Template::Problem => include_str!("../../templates/problem.luau"),
    };
    let name = names::clip(&path.file_name().unwrap_or_default().to_string_lossy());
    write_new(&path, &template.replace("FILE", &name))?;
    if args.types {
        files::write(&path.with_file_name(TYPES_FILE), include_bytes!("../../templates/playbreed.d.luau"))?;
    }
    let shown = path.display();
    context.report(
        &json!({"file": path.to_string_lossy()}),
        &format!(
            "Wrote {shown}. Edit it, then try:\n  playbreed check {shown}\n  playbreed evolve {shown}\n"
        ),
    )
}

/// Writes a file that must not exist yet, and any folders above it.
fn write_new(path: &Path, text: &str) -> Result<()> {
    if path.exists() {
        refuse!("{} already exists; choose another name", path.display());
    }
    let write = || {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        File::create_new(path)?.write_all(text.as_bytes())
    };
    write().map_err(|error| files::cannot_write(path, error))
}
