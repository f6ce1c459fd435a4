//! The `check` command: looks for faults in a game's rules.

use std::path::Path;
use std::process::ExitCode;

use arena::AnyGame;
use base::text::{counted, listed};
use base::{Options, Result};
use games::inspection::Findings;
use games::{Description, NotCompiled, RulesLanguage};
use serde_json::json;

use crate::commands::shared::context::Context;
use crate::commands::shared::counts::games_count;
use crate::output;

/// Test a game's rules on random games, or a problem on its cases
///
/// It looks for errors, endless games, rules that depend on something outside the state, moves that go
/// otherwise on a copy, secrets that leak, and symmetries and views that do not hold. It warns of moves that
/// players cannot tell apart, and of what will make training slow. It says whether the rules run as
/// native code, and if not, what stands in the way.
#[derive(clap::Args)]
#[command(after_help = "Example:\n  playbreed check harbour.luau,seats=3")]
pub struct Args {
    /// The game or the problem, with any options
    game: String,
    /// How many random games to play
    #[arg(long, value_name = "N", default_value = "200")]
    #[arg(value_parser = games_count, allow_negative_numbers = true)]
    games: u64,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    let loaded = context.registry.game(&args.game);
    if loaded.is_err() && problems::is_problem(&args.game) {
        return check_problem(&args.game, context);
    }
    let rules =
        loaded.as_ref().ok().filter(|game| game.description().language == RulesLanguage::Luau).cloned();
    let Findings { problems, warnings } = match loaded {
        Ok(game) => inspect(&*game, args.games),
        // Rules that do not even load have failed the check.
        Err(problem) if Path::new(Options::split(&args.game).0).is_file() => {
            Findings { problems: vec![problem], warnings: Vec::new() }
        }
        Err(error) => return Err(error),
    };
    let problems: Vec<String> = problems.iter().map(ToString::to_string).collect();
    let mut text = if problems.is_empty() {
        format!("No problem found in {}.\n", counted(args.games, "random game"))
    } else {
        problems.iter().map(|problem| format!("Problem: {problem}\n")).collect()
    };
    let mut fields = json!({"ok": problems.is_empty(), "problems": problems, "warnings": warnings});
    // An error in the rules stops compiled code too, and has been reported in full.
    if let Some(rules) = rules.filter(|_| problems.is_empty()) {
        text += &who_sees_what(rules.description());
        let obstacle = rules.not_compiled().map(|obstacle| explain(&obstacle, &rules.description().name));
        text += &obstacle.as_ref().map_or_else(
            || "The rules run as native code.\n".to_owned(),
            |obstacle| {
                format!("The rules run in the interpreter, which is often ten times slower: {obstacle}.\n")
            },
        );
        fields["compiled"] = json!(obstacle.is_none());
        fields["not_compiled"] = json!(obstacle);
    }
    for warning in &warnings {
        output::warn(warning);
    }
    context.report(&fields, &text)?;
    Ok(if problems.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// In a game with secrets, which counts are open and which are private, since only its author knows which should be.
fn who_sees_what(game: &Description) -> String {
    if !game.has_secrets() {
        return String::new();
    }
    let (mut open, mut private) = (Vec::from_iter(game.grid().map(|_| "the board".to_owned())), Vec::new());
    for listing in game.secrets.listings.iter().filter(|listing| listing.owner.unwrap_or(0) == 0) {
        let names =
            if game.secrets.private.contains(&listing.cells.start) { &mut private } else { &mut open };
        names.push(format!("`{}`", listing.name));
    }
    let [open, private] =
        [open, private].map(|names| if names.is_empty() { "nothing".to_owned() } else { listed(&names) });
    format!("Open to every seat: {open}. Private to each: {private}.\n")
}

fn check_problem(spec: &str, context: &Context) -> Result<ExitCode> {
    let (text, faults, warnings) = match problems::Problem::open(spec) {
        Ok(problem) => (format!("No fault found. {}", problem.summary()), Vec::new(), problem.warnings()),
        Err(fault) => (format!("Problem: {fault}\n"), vec![fault.to_string()], Vec::new()),
    };
    for warning in &warnings {
        output::warn(warning);
    }
    context.report(&json!({"ok": faults.is_empty(), "problems": faults, "warnings": warnings}), &text)?;
    Ok(if faults.is_empty() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn explain(NotCompiled { line, cause, mend, .. }: &NotCompiled, file: &str) -> String {
    let place = line.map(|line| format!("{file}, line {line}: ")).unwrap_or_default();
    format!("{place}{cause}; {mend}")
}

fn inspect(game: &dyn AnyGame, games: u64) -> Findings {
    let mut findings = game.inspect(games);
    if findings.problems.is_empty() && game.description().language == RulesLanguage::Luau {
        match game.inefficiencies(games) {
            Ok(warnings) => findings.warnings.extend(warnings),
            Err(problem) => findings.problems.push(problem),
        }
    }
    findings
}
