//! The commands, one in each file. What several of them need is in `shared`.

mod balance;
mod bench;
mod best;
mod check;
mod completions;
mod engine;
mod evolve;
mod experiment;
mod export;
mod forecast;
mod funge;
mod levels;
mod r#match;
mod new;
mod perft;
mod play;
mod rate;
mod recipes;
mod replay;
mod resume;
#[cfg(feature = "server")]
mod serve;
mod shared;
mod show;
mod solve;
mod tune;

use std::process::ExitCode;

use base::Result;
pub use shared::context::Context;

/// Declares the commands, in the order of `--help`. Each module has an `Args` and a `run`.
macro_rules! commands {
    ($($(#[$condition:meta])? $variant:ident $module:ident),* $(,)?) => {
        #[derive(clap::Subcommand)]
        pub enum Command {
            $($(#[$condition])? $variant($module::Args)),*
        }

        impl Command {
            pub fn run(self, context: &Context) -> Result<ExitCode> {
                match self {
                    $($(#[$condition])? Self::$variant(args) => $module::run(args, context)),*
                }
            }
        }
    };
}

commands! {
    Evolve evolve,
    Resume resume,
    Recipes recipes,
    Show show,
    Match r#match,
    Rate rate,
    Tune tune,
    Best best,
    Play play,
    #[cfg(feature = "server")]
    Serve serve,
    Engine engine,
    Replay replay,
    Solve solve,
    Perft perft,
    New new,
    Check check,
    Balance balance,
    Levels levels,
    Export export,
    Experiment experiment,
    Forecast forecast,
    Funge funge,
    Bench bench,
    Completions completions,
}
