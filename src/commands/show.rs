//! The `show` command: prints a player's genome, and a run's history and verdict.

use std::any::Any;
use std::path::Path;
use std::process::ExitCode;

use base::text::{grouped, table};
use base::{Cancel, Options, Result, refuse};
use genomes::Model;
use genomes::critter::Critter;
use runs::{Archive, MigrantRecord, players, store_of};
use serde_json::{Value, json};
use studies::lineage::Lineage;
use studies::strategy::Strategy;
use train::Generation;

use crate::commands::shared::context::Context;

const MAX_TABLE_ROWS: usize = 12;

/// Show a player's genome, and for a run also its history and verdict
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  playbreed show runs/othello-1\n  playbreed show runs/othello-1 --lineage\n  playbreed show swh"
)]
pub struct Args {
    /// A run folder, a player file, or a built-in player
    player: String,
    /// The game, for a file that does not name its own [default: othello]
    #[arg(long)]
    game: Option<String>,
    /// Print a critter as a blueprint line of AI::Evolve::Befunge
    #[arg(long)]
    blueprint: bool,
    /// Print a critter as a whole Funge-98 program, which scores one move
    #[arg(long, conflicts_with_all = ["blueprint", "lineage"])]
    funge: bool,
    /// Print the ancestry of a run's champion, and of the tuples that evolution found
    #[arg(long, conflicts_with = "blueprint")]
    lineage: bool,
}

/// What is to be shown, in both forms.
struct Report {
    fields: Value,
    text: String,
}

pub fn run(args: Args, context: &Context) -> Result<ExitCode> {
    if args.lineage {
        return show_lineage(&args.player, context);
    }
    let path = Path::new(Options::split(&args.player).0);
    let mut report = match context.registry.solution(path)? {
        Some((objective, _)) if args.funge => {
            refuse!("--funge is for players, and this is a {}", objective.name)
        }
        Some((objective, solution)) => {
            let text = solution.describe();
            Report { fields: json!({"game": objective.name, "kind": solution.kind(), "genome": text}), text }
        }
        None => describe_player(&args, context)?,
    };
    if store_of(path).is_ok() && !args.blueprint && !args.funge {
        add_run(&mut report, &Archive::open(&context.registry, path)?, path)?;
    }
    context.report(&report.fields, &report.text)
}

fn show_lineage(run: &str, context: &Context) -> Result<ExitCode> {
    let (name, mut options) = Options::split(run);
    let path = Path::new(name);
    if path.is_file() {
        refuse!("{name} is a file, and only a run keeps an ancestry; name the run's folder");
    }
    let generation = options.number("generation", u64::MAX, 0..=u64::MAX)?;
    options.finish()?;
    let archive = Archive::open(&context.registry, path)?;
    let ancestry = archive.store.ancestry()?;
    let lineage = Lineage::of(&archive, &ancestry, generation)?;
    context.report(&json!(lineage), &lineage.text())
}

fn describe_player(args: &Args, context: &Context) -> Result<Report> {
    let game = players::game_for(&context.registry, &args.player, args.game.as_deref())?;
    let contestant = context.player(&*game, &args.player)?;
    let Some(model) = contestant.model else {
        if game.description().has_secrets() {
            let strategy = Strategy::of(&*game, &contestant.agent, Cancel::never())?;
            let spec = &game.description().spec;
            let text = format!("# {} for {spec}{}", contestant.name, strategy.describe(&*game));
            return Ok(Report { fields: json!({"game": spec, "strategy": strategy}), text });
        }
        refuse!("{} has no genome to show; name a run folder or a player file", args.player);
    };
    if args.blueprint {
        return describe_blueprint(&*model, &contestant.lineage);
    }
    if args.funge {
        let text = as_critter(&*model, "is a Funge program")?.standalone()?;
        return Ok(Report { fields: json!({"funge": text}), text });
    }
    let spec = &game.description().spec;
    let has_secrets = game.description().has_secrets();
    let genome = if has_secrets {
        model.describe(game.description().for_players())
    } else {
        model.describe_in_play(&*game)?
    };
    let mut heading = format!("# A player for {spec}");
    if let Some((name, parents)) = contestant.lineage.split_first() {
        heading += &format!(": {name}");
        if !parents.is_empty() {
            heading += &format!(", a child of {}", parents.join(" and "));
        }
    }
    let mut fields = json!({"game": spec, "kind": model.kind(), "genome": genome});
    let mut text = format!("{heading}\n{genome}");
    if has_secrets {
        let strategy = Strategy::of(&*game, &contestant.agent, Cancel::never())?;
        text += &strategy.describe(&*game);
        fields["strategy"] = json!(strategy);
    }
    Ok(Report { fields, text })
}

/// The model as a critter. `privilege` is the end of a sentence on what only a critter is or has.
fn as_critter<'a>(model: &'a dyn Model, privilege: &str) -> Result<&'a Critter> {
    match (model as &dyn Any).downcast_ref() {
        Some(critter) => Ok(critter),
        None => refuse!("only a critter {privilege}, and this player is of kind `{}`", model.kind()),
    }
}

fn describe_blueprint(model: &dyn Model, lineage: &[String]) -> Result<Report> {
    let critter = as_critter(model, "has a blueprint")?;
    // An individual's name ends in its number.
    let number = lineage.first().and_then(|name| name.rsplit('-').next()?.parse().ok());
    let text = critter.blueprint(number.unwrap_or(0))?;
    Ok(Report { fields: json!({"blueprint": text.trim_end_matches('\n')}), text })
}

/// Adds a run's history, migrants, amendments and verdict.
fn add_run(report: &mut Report, archive: &Archive, folder: &Path) -> Result<()> {
    let Report { fields, text } = report;
    let Archive { store, setup } = archive;
    let objective = &setup.config.objective;
    let history = store.history()?;
    let verdict = store.verdict()?;
    let migrants = store.migrants()?;
    let received = migrants.iter().filter(|migrant| migrant.received).count();
    let dropped = store.migrants_dropped()?;
    let amendments = store.amendments()?;

    text.push('\n');
    if history.iter().any(|row| row.yardstick.is_some()) {
        *text += &format!("{}\n", history_table(&history, objective.labels().yardstick));
    }
    if !migrants.is_empty() || dropped > 0 {
        *text += &format!(
            "Migrants: {received} received, {dropped} dropped as unfit. The latest:\n{}\n",
            migrant_table(&migrants)
        );
    }
    for amendment in &amendments {
        *text += &format!("{amendment}\n");
    }
    *text += &match &verdict {
        Some(verdict) => objective.describe(verdict),
        None => format!(
            "No verdict yet. If the run is not going on, finish it with `playbreed resume {}`.\n",
            folder.display()
        ),
    };

    fields["amendments"] = json!(amendments);
    fields["migrants"] = json!(migrants);
    fields["migrants_dropped"] = json!(dropped);
    fields["champions"] = json!(store.champions()?);
    fields["kinship"] = json!(format!("{:016x}", setup.config.compatibility_hash()));
    fields["history"] = json!(history);
    fields["verdict"] = json!(verdict);
    fields["migrants_received"] = json!(received);
    Ok(())
}

/// An even sample of the generations in which the champion was measured.
fn history_table(history: &[Generation], yardstick: Option<&str>) -> String {
    let measured: Vec<_> = history.iter().filter_map(|row| Some((row, row.yardstick?))).collect();
    let strength = yardstick.map_or("champion's score".to_owned(), |name| format!("champion against {name}"));
    let header = ["generation", "games", "seconds", "diversity", &strength];
    let mut rows = vec![header.map(str::to_owned).to_vec()];
    for (row, strength) in base::spread(&measured, MAX_TABLE_ROWS) {
        rows.push(vec![
            grouped(row.generation),
            grouped(row.games),
            format!("{:.1}", row.seconds),
            format!("{:.2}", row.diversity),
            strength.to_string(),
            row.consensus.clone().unwrap_or_default(),
        ]);
    }
    table(&rows, 0)
}

/// The latest migrants.
fn migrant_table(migrants: &[MigrantRecord]) -> String {
    let mut rows = vec![["name", "from", "time", "its generation"].map(str::to_owned).to_vec()];
    for migrant in &migrants[migrants.len().saturating_sub(MAX_TABLE_ROWS)..] {
        rows.push(vec![
            migrant.name.clone(),
            migrant.origin.clone(),
            migrant.time.clone(),
            grouped(migrant.generation),
        ]);
    }
    table(&rows, 3)
}
