use std::process::ExitCode;

use base::Result;
use clap::CommandFactory;

use super::Context;

/// Print a script that completes commands and flags in a shell
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  playbreed completions bash > ~/.local/share/bash-completion/completions/playbreed"
)]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut crate::cli::Cli::command(), "playbreed", &mut script);
    let script = String::from_utf8_lossy(&script);
    context.report(&serde_json::json!({"script": script}), &script)
}
